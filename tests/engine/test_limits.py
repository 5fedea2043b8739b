import re
from pathlib import Path

import pytest

import plait
from plait_engine import limits

ON_BOTH_HOSTS = True


@pytest.mark.parametrize(
    "value",
    [
        "x" * limits.FILE_BYTES,
        "[" * 100_000,
        "[&a0 [x, x], " + ", ".join(f"&a{n + 1} [*a{n}, *a{n}]" for n in range(40)) + "]",
        "'${" + "1 + " * 1000 + "1}'",
        "'${" + "1+" * 300 + "1}'",
        "'${" + "(" * 300 + "1" + ")" * 300 + "}'",
        "'${" + "9" * 1001 + "}'",
    ],
    ids=["file", "nesting", "aliases", "expression", "operations", "brackets", "digits"],
)
async def test_a_file_past_a_limit_is_refused_at_load(bench, value):
    assert bench.codes(f"- {{id: a, type: set, value: {value}}}") == ["too-large"]


@pytest.mark.parametrize(
    ("initial", "value"),
    [("x", "'${previous}${previous}'"), ("0", "['${previous}']"), ("9", "'${previous * previous}'")],
    ids=["size", "nesting", "digits"],
)
async def test_a_value_that_keeps_growing_fails_its_node(bench, monkeypatch, initial, value):
    monkeypatch.setattr(limits, "VALUE_BYTES", limits.MEGABYTE)
    fields = f"until: false, max_iterations: 5000, initial: {initial}"
    result = await bench.run(
        f"- {{id: grow, type: loop, {fields}, nodes: [{{id: a, type: set, value: {value}}}]}}"
    )
    assert "too-large" in result.error and len(result.nodes) < 110
    assert bench.project.result(result.run_id) == result


@pytest.mark.parametrize("kind", ["loop, max_iterations: 100", "parallel, concurrency: 1"])
async def test_no_more_items_run_once_their_outputs_are_too_large(bench, monkeypatch, kind):
    monkeypatch.setattr(limits, "VALUE_BYTES", 10_000)
    body = "[{id: a, type: tool, tool: read, args: {value: '${trigger.text}'}}]"
    flow = f"- {{id: each, type: {kind}, over: '${{trigger.items}}', nodes: {body}}}"
    result = await bench.run(flow, items=[0] * 100, text="x" * 3000)
    assert "too-large" in result.error and len(bench.calls) == 4


async def test_inputs_and_results_from_outside_have_the_same_limits(bench):
    deep = []
    for _ in range(limits.NESTING):
        deep = [deep]
    for value in (deep, "x" * limits.VALUE_BYTES):
        with pytest.raises(plait.Invalid, match=r"\[too-large\]"):
            await bench.run("- {id: a, type: set, value: 1}", value=value)
    bench.project.tool(lambda: deep, name="deep")
    assert "too-large" in (await bench.run("- {id: a, type: tool, tool: deep, retry: 3}")).error


async def test_too_many_items_fail_before_the_first(bench):
    flow = "- {id: each, type: parallel, over: '${trigger.items}', nodes: [{id: a, type: tool, tool: read}]}"
    assert "too-large" in (await bench.run(flow, items=[0] * (limits.ITEMS + 1))).error
    assert not bench.calls


async def test_nested_bodies_cannot_multiply_without_end(bench, monkeypatch):
    monkeypatch.setattr(limits, "INSTANCES", 500)
    inner = "{id: b, type: parallel, over: '${trigger.items}', nodes: [{id: c, type: set, value: 1}]}"
    flow = f"- {{id: a, type: parallel, over: '${{trigger.items}}', nodes: [{inner}]}}"
    result = await bench.run(flow, items=[0] * 100)
    assert "too-large" in result.error and len(result.nodes) < 600


async def test_calls_nest_up_to_their_limit(bench):
    for depth in range(limits.CALL_DEPTH + 1):
        bench.write(f"- {{id: call, type: workflow, path: f{depth}.yaml}}", f"f{depth + 1}.yaml")
    bench.write("- {id: a, type: tool, tool: read}", "f0.yaml")
    assert (await bench.project.run(f"f{limits.CALL_DEPTH}.yaml")).status == "succeeded"
    assert "too-large" in [p.code for p in bench.project.validate(f"f{limits.CALL_DEPTH + 1}.yaml")]


async def test_bodies_nest_as_deep_as_a_file_may(bench):
    node = {"id": "gate", "type": "approval", "message": "Go"}
    for depth in range(limits.NESTING // 2 - 2):
        node = {"id": f"n{depth}", "type": "loop", "over": [0], "max_iterations": 1, "nodes": [node]}
    waiting = await bench.run([node])
    assert (await bench.project.approve(waiting.run_id, waiting.pending[0].path)).status == "succeeded"


def test_the_docs_state_every_limit():
    stated = re.findall(
        r"^\|[^|]+\| ([\d,]+)( MB)?",
        Path(__file__, "../../../docs/limits.md").resolve().read_text("utf-8"),
        re.M,
    )
    figures = [int(figure.replace(",", "")) * (limits.MEGABYTE if unit else 1) for figure, unit in stated]
    assert {value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"} <= {
        *figures
    }
