import json

import pytest

from plait.editor.state import trust
from plait_engine.language import translate_with

SERVERS = {
    "shop": {"type": "stdio", "command": "shop", "args": ["a b"]},
    "crm": {"type": "sse", "url": "https://crm.example/sse", "auth": "client-credentials"}
    | {"issuer": "https://id.example", "client_id": "plait", "client_secret": "${CRM_SECRET}"},
}


@pytest.fixture
def needs(bench):
    models = {"default": {"provider": "local", "model": "m"}}
    settings = {"providers": {"local": {"base_url": "https://llm.example"}}, "models": models}
    (bench.root / "plait.yaml").write_text(json.dumps(settings | {"mcp": {"servers": SERVERS}}))
    return lambda **node: trust.for_run(bench.project.load(bench.write([{"id": "n", **node}])))


@pytest.mark.parametrize(
    ("node", "words"),
    [
        ({"type": "template", "template": "x"}, []),
        ({"type": "tool", "tool": "file.read"}, []),
        ({"type": "tool", "tool": "file.write"}, ["write files in this project"]),
        ({"type": "code", "code": "x = 1"}, ["run the Python code of 'n' in flow.yaml"]),
        ({"type": "code", "file": "a.py", "python": "bin/py"}, ["run the Python file a.py with bin/py"]),
        (
            {"type": "http", "url": "https://a.example/${trigger.x}", "body": {"k": ["${secrets.KEY}"]}},
            ["send GET requests to https://a.example, with KEY"],
        ),
        (
            {"type": "http", "url": "${trigger.x}", "allow_private": True},
            ["send GET requests to any address"],
        ),
        (
            {"type": "agent", "prompt": "", "max_steps": 1, "tools": ["shop.*", "crm.find", "file.*"]},
            [
                "send prompts to https://llm.example",
                "start shop 'a b'",
                "connect to https://crm.example/sse and https://id.example, with CRM_SECRET",
                "write files in this project",
            ],
        ),
    ],
)
async def test_what_a_node_needs(needs, node, words):
    assert [permission.words for permission in needs(**node)] == words


async def test_new_code_and_a_new_secret_are_asked_about_and_a_new_path_is_not(needs):
    assert needs(type="code", code="x = 1")[0].digest != needs(type="code", code="x = 2")[0].digest
    (plain,) = needs(type="http", url="https://a.example/a")
    assert needs(type="http", url="https://a.example/b") == [plain]
    assert needs(type="http", url="https://a.example/a?k=${secrets.KEY}")[0].digest != plain.digest


@pytest.mark.parametrize(
    "node",
    [
        {"type": "tool", "tool": "file.write"},
        {"type": "code", "file": "a.py", "python": "bin/py"},
        {"type": "http", "url": "${trigger.x}"},
        {"type": "http", "url": "https://a.example", "allow_private": True, "body": "${secrets.KEY}"},
        {"type": "agent", "prompt": "", "max_steps": 1, "tools": ["shop.*", "crm.find"]},
    ],
)
async def test_trust_outlasts_a_change_of_language(needs, node):
    english = needs(**node)
    translate_with(lambda text: f"«{text}»")
    try:
        translated = needs(**node)
    finally:
        translate_with(str)
    assert [one.digest for one in translated] == [one.digest for one in english] != []
    assert all(one.words.startswith("«") for one in translated)
