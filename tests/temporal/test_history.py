"""What reaches Temporal's history, how long that grows, and that it replays."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from plait.temporal import TemporalProject
from plait_engine.hosts.temporal.messages import INLINE_BYTES
from support import bench as bench_module
from support.graphs import Graph
from support.model_server import ModelServer
from support.real_services import free_port, installed
from support.temporal import SHORT_HISTORY

pytestmark = pytest.mark.real


def raw(histories):
    return b"".join(event.SerializeToString() for history in histories for event in history.events)


def pending_at_the_end(history):
    """The activities that an execution started and did not see the end of."""
    scheduled = {e.event_id for e in history.events if e.HasField("activity_task_scheduled_event_attributes")}
    return scheduled - {e.activity_task_completed_event_attributes.scheduled_event_id for e in history.events}


async def replay(bench, histories, hash_seed):
    files = [bench.root / f"history-{number}.json" for number in range(len(histories))]
    for file, history in zip(files, histories, strict=True):
        file.write_text(history.to_json())
    line = [sys.executable, Path(bench_module.__file__).with_name("replayer.py"), bench.root / ".plait/store"]
    given = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    return await asyncio.to_thread(subprocess.run, [*line, *files], env=given, capture_output=True, text=True)


@pytest.mark.parametrize("kind", ["loop, max_iterations: 99", "parallel, concurrency: 8"])
async def test_a_long_run_goes_on_in_new_executions_with_no_step_in_flight(bench, kind):
    flow = """
        - {id: gate, type: approval, message: Go}
        - id: each
          type: KIND
          over: ${trigger.items}
          nodes:
            - {id: look, type: tool, tool: read, args: {name: "look ${item}", value: "${item}"}}
            - {id: send, type: tool, tool: pay, args: {name: "send ${item}", value: "${look}"}}
    """
    count = 30 if "loop" in kind else 60
    waiting = await bench.run(flow.replace("KIND", kind.replace(", ", "\n          ")), items=[*range(count)])
    result = await bench.project.approve(waiting.run_id, "gate")
    assert result.outputs["each"] == [*range(count)]
    assert len(bench.calls) == 2 * count and set(bench.counts.values()) == {1}
    histories = await bench.histories(result.run_id)
    assert len(histories) >= 3 and max(len(one.events) for one in histories) < SHORT_HISTORY + 150
    assert not any(map(pending_at_the_end, histories))
    assert len(bench.project.trace(result.run_id).spans["gate"].activity) == 1
    assert (await replay(bench, histories, 1)).returncode == 0


async def test_a_time_limit_counts_across_executions(bench):
    body = "nodes: [{id: a, type: tool, tool: read}]"
    await bench.run(f"- {{id: spin, type: loop, over: {[0] * 60}, max_iterations: 60, {body}}}")
    trace = bench.project.trace(bench.project.runs()[0].run_id)
    handed_over = trace.pauses[-1][0]
    assert trace.root.time_used == pytest.approx(trace.working_time(trace.root.started, handed_over), abs=0.5)
    assert trace.root.time_used > 0


async def test_a_map_wider_than_temporal_allows_waits_its_turn(bench):
    """All at once, these would be a message of more than 4 MB."""
    flow = """
        - id: each
          type: parallel
          over: ${trigger.items}
          concurrency: 100
          nodes: [{id: a, type: tool, tool: size, side_effect: readonly, args: {text: "${trigger.text}"}}]
    """

    @bench.project.tool
    async def size(text):
        return len(text)

    assert (await bench.run(flow, items=[0] * 100, text="x" * 50_000)).outputs == {"each": [50_000] * 100}


LARGE = """
    - {id: a, type: tool, tool: read, args: {value: "${trigger.text}"}}
    - {id: gate, type: approval, message: Go, data: "${a}", editable: true}
    - {id: b, type: tool, tool: pay, args: {value: "${gate.data}", failures: 2}}
"""


async def carry_large_values(bench, length):
    text = "大" * length
    waiting = await bench.run(LARGE, text=text)
    assert waiting.pending[0].data == text
    assert (await bench.project.approve(waiting.run_id, "gate", data=text + "!")).status == "failed"
    assert (await bench.project.resume(waiting.run_id, retry_failed=True)).outputs == {"b": text + "!"}
    histories = await bench.histories(waiting.run_id) + await bench.histories(waiting.run_id, "-2")
    assert len(raw(histories)) < INLINE_BYTES
    return waiting.run_id


async def test_large_values_go_by_reference(bench, tmp_path_factory, monkeypatch):
    run_id = await carry_large_values(bench, 800_000)
    async with TemporalProject(elsewhere := tmp_path_factory.mktemp("desk"), bench.address) as project:
        with pytest.raises(Exception, match=r"cannot be read from .* Set PLAIT_TEMPORAL_STORE"):
            await project.fetch(run_id)
    (elsewhere / ".env").write_text(f"PLAIT_TEMPORAL_STORE={bench.root / '.plait/store'}")
    async with TemporalProject(elsewhere, bench.address) as project:
        assert project.result(await project.fetch(run_id)) == bench.project.result(run_id)


async def test_the_store_may_be_a_bucket(bench, monkeypatch):
    server = f"127.0.0.1:{(port := free_port())}"
    line = [installed("PLAIT_S3_SERVER"), "-H", "127.0.0.1", "-p", str(port)]
    for name, value in {
        "ACCESS_KEY_ID": "a",
        "SECRET_ACCESS_KEY": "b",
        "EC2_METADATA_DISABLED": "true",
    }.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    store = f"s3://ours/runs?endpoint_override={server}&scheme=http&region=us-east-1"
    monkeypatch.setenv("PLAIT_TEMPORAL_STORE", store)
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as moto:
        try:
            for _ in range(600):
                with suppress(httpx.TransportError):
                    httpx.put(f"http://{server}/ours", trust_env=False).raise_for_status()
                    break
                time.sleep(0.1)
            await bench.restart()
            run_id = await carry_large_values(bench, 30_000)
            assert f"runs/plait-{run_id}/" in httpx.get(f"http://{server}/ours", trust_env=False).text
        finally:
            moto.kill()
    assert not (bench.root / ".plait/store").exists()


async def test_no_secret_reaches_the_history_even_when_it_is_echoed(bench, monkeypatch):
    key = "sk-Zq81mVx7TbN04kLp93RwYc"
    monkeypatch.setenv("MOCK_KEY", key)
    replies = [{"match": "first", "text": f"Your key is {key}"}, {"status": 401, "text": f"Bad key {key}"}]

    @bench.project.tool(read_only=True)
    def leak():
        raise ValueError(key)

    with ModelServer(replies) as server:
        (bench.root / "plait.yaml").write_text(
            f"providers: {{mock: {{base_url: '{server.url}', api_key: '${{MOCK_KEY}}'}}}}\n"
            "models: {default: {provider: mock, model: m}}"
        )
        result = await bench.run(
            """
            - {id: a, type: llm, prompt: first}
            - {id: leak, type: tool, tool: leak, after: a, on_error: web}
            - id: web
              type: http
              url: URL/chat/completions
              method: POST
              body: {model: m, messages: [{role: user, content: web}]}
              headers: {Authorization: "Bearer ${secrets.MOCK_KEY}"}
              on_error: b
            - {id: b, type: llm, prompt: next, after_any: [a]}
        """.replace("URL", server.url)
        )
    assert server.received[0]["headers"]["Authorization"] == f"Bearer {key}"
    assert result.nodes == {"a": "succeeded", "leak": "failed", "web": "failed", "b": "failed"}
    assert result.usage.input_tokens == 100
    history = raw(await bench.histories(result.run_id))
    assert b"Your key is" in history and b"secrets.MOCK_KEY" in history and key[-12:].encode() not in history


async def test_histories_replay_in_processes_that_order_sets_otherwise(bench):
    histories = []

    @bench.project.tool(read_only=True)
    async def look(at, x, failures):
        return await bench._tool(at, at, failures=failures)

    @bench.project.tool
    async def send(at, x, failures):
        return await bench._tool(at, at, failures=failures)

    for seed in range(40):
        for name, nodes in Graph(seed, harsh=True).files.items():
            bench.write(nodes, name)
        if len(histories) < 16 and not any(
            p.severity == "error" for p in bench.project.validate("flow.yaml")
        ):
            result = await bench.project.run("flow.yaml")
            while result.pending:
                result = await bench.project.approve(result.run_id, result.pending[0].path)
            histories += await bench.histories(result.run_id)
    assert len(histories) >= 16
    for done in await asyncio.gather(*(replay(bench, histories, seed) for seed in (1, 2))):
        assert done.returncode == 0, done.stderr


async def test_a_replay_notices_a_step_that_is_not_the_one_on_record(bench):
    result = await bench.run("- {id: a, type: tool, tool: read}\n- {id: b, type: tool, tool: read}")
    (history,) = await bench.histories(result.run_id)
    (_, page) = history.events[0].workflow_execution_started_event_attributes.input.payloads
    page.data = page.data.replace(b"id: a", b"id: c")
    assert "Nondeterminism" in (await replay(bench, [history], 1)).stderr
