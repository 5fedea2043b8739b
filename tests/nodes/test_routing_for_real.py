import json

import pytest

from support.real_services import llama_server
from support.skill_files import add_skill, skill

pytestmark = pytest.mark.real


@pytest.mark.timeout(600)
async def test_a_real_model_routes_and_follows_a_skill(bench):
    routes = {"weather": {"description": "Rain or sun", "params": {"city": "string"}}, "money": None}
    router = {
        "id": "pick",
        "type": "router",
        "input": "Will it rain in Oslo?",
        "routes": routes,
        "default": [],
    }
    schema = {"type": "object", "properties": {"polite": {"type": "boolean"}}, "required": ["polite"]}
    add_skill(bench, "tone", instructions="Judge whether the text is polite.", output_schema=schema)
    with llama_server("--temp", "0", "--predict", "200") as base_url:
        settings = {
            "providers": {"local": {"api": "openai", "base_url": base_url}},
            "models": {"default": {"provider": "local", "model": "any"}},
        }
        (bench.root / "plait.yaml").write_text(json.dumps(settings))
        nodes = [router | {"ask_from": 0.7}, skill("judge", "tone", args={"request": "Thank you so much."})]
        result = await bench.run(nodes)
    # The model is too small to judge, so this checks the shape of what it gave.
    assert result.error is None
    assert result.outputs["pick"]["route"] in ("weather", "money", "default")
    assert isinstance(result.outputs["judge"]["polite"], bool)
