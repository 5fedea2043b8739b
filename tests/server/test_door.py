import asyncio
import stat
import sys

import pytest

import plait.server
from plait import Invalid
from plait.server.guard import Door
from support.served import refused

HELLO = "- {id: hello, type: set, value: 1}"


async def test_by_default_it_is_on_loopback_and_needs_a_token(served):
    served.write(HELLO)
    await served.start()
    assert served.url.startswith("http://127.0.0.1:")
    for token in ("", "Bearer", "Bearer wrong", f"Basic {served.tokens['caller']}", "Bearer 令牌".encode()):
        answer = await served.stranger.post("/v1/workflows/flow/runs", headers={"Authorization": token})
        assert refused(answer) == (401, "no-token")
    for path in ("/health", "/", "/docs", "/openapi.json"):
        assert (await served.stranger.get(path)).status_code == 200
    assert stat.S_IMODE((served.root / ".plait" / "approver.token").stat().st_mode) == 0o600
    tokens = served.tokens
    await served.stop()
    await served.start()
    assert served.tokens == tokens and tokens["caller"] != tokens["approver"]


async def test_tokens_from_the_environment(served, monkeypatch):
    monkeypatch.setenv("PLAIT_TOKEN", "")
    with pytest.raises(Invalid, match="PLAIT_TOKEN must be 16"):
        await served.start()
    served.write("- {id: review, type: approval, message: Go?}")
    for name in ("PLAIT_TOKEN", "PLAIT_APPROVER_TOKEN"):
        monkeypatch.setenv(name, "one-token-for-both-roles")
    run = await served.run()
    assert (await served.decide(run, client=served.caller)).json()["status"] == "succeeded"
    assert not list(served.root.glob(".plait/*.token"))


async def test_host_and_origin_are_checked_even_without_a_token(served):
    served.write(HELLO)
    await served.start(Door(allowed_hosts=["https://Plait.example:8443"], needs_token=False))

    async def status(**headers):
        return (await served.stranger.post("/v1/workflows/flow/runs", headers=headers)).status_code

    for host in ("other.example", "localhost.other.example", "[", ""):
        assert await status(Host=host) == 421
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", "http://localhost:1", "http://["):
        assert await status(Origin=origin) == 403
    assert served.project.runs() == []
    assert await status(Origin=served.url) == await status(Host="localhost:1") == 200
    assert await status(Host="plait.example") == await status(Origin="https://plait.example") == 200


async def test_size_rate_and_the_number_of_runs_are_limited(served):
    served.write("- {id: read, type: tool, tool: read, args: {name: a, hold: true}}")
    await served.start(Door(rate=5, body_megabytes=1), most_runs=1)

    async def chunks():
        for _ in range(20):
            yield b" " * 65536

    for content in (b" " * (2**20 + 1), chunks()):
        answer = await served.caller.post("/v1/workflows/flow/runs", content=content)
        assert refused(answer) == (413, "too-large")
    assert (await served.post(key="k", wait=0)).status_code == 202
    assert refused(await served.post(wait=0)) == (503, "full")
    assert (await served.post(key="k", wait=0)).status_code == 202
    answers = await asyncio.gather(*(served.stranger.get("/v1/runs") for _ in range(40)))
    assert {answer.status_code for answer in answers} == {401, 429}
    assert (await served.approver.get("/v1/pending")).status_code == 200


async def test_a_port_in_use_is_explained(served, command):
    served.write(HELLO)
    await served.start()
    answer = await asyncio.to_thread(command, "serve", "--port", served.url.rpartition(":")[2])
    assert answer.status == 2 and "Choose another --host or --port" in answer.err


def test_what_cannot_be_served_is_explained(command, monkeypatch):
    assert "There is no workflow in" in command("serve").err
    command.write(HELLO)
    assert "Did you mean 'flow'" in command("serve", "--only", "flwo").err
    assert "--only ID" in command("serve", "flow.yaml").err
    monkeypatch.setitem(sys.modules, "fastapi", None)
    answer = command("serve")
    assert answer.status == 2 and 'pip install ".[serve]"' in answer.err
    with pytest.raises(Invalid):
        plait.server.require_extra()
