"""A run that uses skills in every way is cut off at each event, paused, and run in parts."""

import os
from collections import Counter

import pytest
from msgspec import structs

import plait
from plait_engine.events import StepEnded, StepStarted
from support.skill_files import add_skill, call, calling, script, skill, tool

NODES = [
    {
        "id": "pick",
        "type": "router",
        "input": "refund",
        "skills": ["refund"],
        "then": "helper",
        "default": [],
    },
    {"id": "helper", "type": "agent", "prompt": "Tell them", "skills": ["notify"], "max_steps": 3},
    skill("last", "broken", after="helper"),
]


@pytest.fixture
def flow(bench):
    nodes = [tool("order", "read", value=20), tool("money", "pay", value="${order}")]
    add_skill(bench, "refund", nodes, side_effect="destructive")
    add_skill(bench, "notify", **calling("pay", "mail", value="sent"))
    ladder = ["retry", {"skill": "spare"}, "human"]
    add_skill(bench, "broken", **calling("read", "broken", failures=10**6), fallback_strategy=ladder)
    add_skill(bench, "spare", **calling("pay", "spare"), success_criteria=["${output} == 1"])
    routed = {"match": "You route", "json": {"choice": "refund", "confidence": 0.5}}
    script(bench, routed, {"match": "sent", "text": "Told."}, call("skill.notify"))
    return bench.write(NODES)


async def finish(project, run):
    result = await run
    while result.status == "waiting":
        (pending,) = result.pending
        choice = {"approval": "approve", "question": "answer", "in_doubt": "retry"}[pending.kind]
        data = {"data": "refund"} if choice == "answer" else {}
        result = await project.decide(result.run_id, pending.path, choice, **data)
    return result


@pytest.mark.real
@pytest.mark.parametrize("host", ["temporal"])
async def test_skills_run_on_temporal(bench, flow):
    result = await finish(bench.project, bench.project.run(flow))
    assert (result.outputs, bench.counts["money"], bench.counts["mail"]) == ({"last": "refund"}, 1, 1)


async def test_a_crash_at_every_event_repeats_no_finished_call(bench, flow):
    project = bench.project
    whole = await finish(project, project.run(flow))
    history, calls = project.journal.events(whole.run_id), bench.counts
    assert (whole.outputs, calls) == (
        {"last": "refund"},
        Counter(order=1, money=1, mail=1, broken=2, spare=1),
    )
    for position in range(1, len(history)):
        writer, done, open_steps = project.journal.claim(os.urandom(6).hex()), Counter(), {}
        for event in [structs.replace(history[0], run_id=writer.run_id), *history[1:position]]:
            writer.batch.append(event)
            writer.trace.apply(event)
            if type(event) is StepStarted:
                open_steps[event.path] = event
            elif type(event) is StepEnded and open_steps[event.path].kind == "tool":
                done[open_steps[event.path].request["args"]["name"]] += 1
        writer.commit()
        writer.close()
        bench.calls.clear()
        result = await finish(project, project.resume(writer.run_id))
        assert (result.outputs, result.nodes) == (whole.outputs, whole.nodes), position
        assert bench.counts + done == calls, position


async def test_a_breakpoint_inside_a_skill_pauses_there(bench, flow):
    debugger = plait.Debugger()
    debugger.set_breakpoint("skills/refund/workflow.yaml", "money")
    waiting = await bench.run([skill("a", "refund")])
    run = bench.project.decide(waiting.run_id, "a/refund", "approve", debugger=debugger)
    assert (list(await run.paused()), bench.calls) == (["a/refund/money"], ["order"])
    run.stop()
    await run
    assert (await bench.project.resume(waiting.run_id)).outputs == {"a": {"money": 20}}


async def test_a_destructive_skills_node_asks_even_when_it_runs_alone(bench, flow):
    result = await bench.project.run_node(bench.write([skill("a", "refund")]), "a")
    assert ([one.path for one in result.pending], bench.calls) == (["a/refund"], [])


async def test_a_pin_inside_a_skill_is_heeded(bench):
    add_skill(bench, "slow", [tool("look", "read")])
    pins = {"skills/slow/workflow.yaml": {"look": 1}}
    result = await bench.project.run(bench.write([skill("a", "slow")]), pins=pins)
    assert (result.outputs, bench.calls) == ({"a": {"look": 1}}, [])
