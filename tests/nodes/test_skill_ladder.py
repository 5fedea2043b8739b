import random

import pytest

from support.skill_files import add_skill, call, calling, script, skill, tool

ALWAYS = 99


def ends(bench, result):
    spans = bench.project.trace(result.run_id).spans
    return {path: (span.retries, span.end.value) for path, span in spans.items() if path.count("/") == 1}


async def test_it_climbs_from_retries_to_another_skill_to_a_default(bench):
    ladder = [{"retry": 2}, {"skill": "spare"}, {"default": "unknown"}]
    add_skill(bench, "main", **calling("read", "main", failures=ALWAYS), fallback_strategy=ladder)
    add_skill(bench, "spare", **calling("read", "spare", failures=1, value="sunny"))
    result = await bench.run([skill("a", "main")])
    assert (result.outputs, bench.counts) == ({"a": "unknown"}, {"main": 3, "spare": 1})
    assert "default answer" in result.notes["a"]
    assert ends(bench, result) == {
        "a/main": (2, {"fallback": "skill", "unmet": False}),
        "a/spare": (0, {"fallback": "default", "unmet": False}),
    }
    assert (await bench.run([skill("a", "main")])).outputs == {"a": "sunny"}


async def test_a_person_takes_over_with_an_answer_that_fits(bench):
    fields = {"output_schema": {"booking_id": "string"}, "human_fallback_prompt": "请手动预约。"}
    add_skill(
        bench, "book", **calling("pay", "book", failures=ALWAYS), fallback_strategy="notify_hr", **fields
    )
    result = await bench.run([skill("a", "book")])
    (pending,) = result.pending
    assert (pending.path, pending.kind, pending.data["required"]) == ("a", "question", ["booking_id"])
    assert pending.message.startswith("请手动预约。\nThe skill 'book' failed. out of stock")
    await bench.restart()
    result = await bench.project.decide(result.run_id, "a", "answer", data={"booking_id": "7"})
    assert (result.outputs, bench.calls) == ({"a": {"booking_id": "7"}}, ["book"])
    result = await bench.run([skill("a", "book", retry=2)])
    assert "declined to take over" in (await bench.project.reject(result.run_id, "a")).error


@pytest.mark.parametrize("way", ["tool", "workflow", "instructions"])
async def test_after_a_write_no_rung_writes_again(bench, way):
    fields = {"tool": calling("pay", "bill", value={}), "workflow": {"nodes": [tool("bill", "pay")]}}
    ladder = [{"retry": 3}, {"skill": "pays"}, {"skill": "looks"}]
    own = fields.get(way, {"tools": ["pay"]})
    add_skill(bench, "main", **own, success_criteria=["id exists"], fallback_strategy=ladder)
    add_skill(bench, "pays", **calling("pay", "again"))
    add_skill(bench, "looks", **calling("read", "look", value="found"), side_effect="readonly")
    script(bench, call("pay", "Go", name="bill"), {"text": "{}"})
    node = skill("a", "main", args={"request": "Go"}, auto_approve="pay", retry=2)
    assert ((await bench.run([node])).outputs, bench.calls) == ({"a": "found"}, ["bill", "look"])


async def test_a_retry_of_a_workflow_goes_on_from_the_node_that_failed(bench):
    nodes = [tool("bill", "pay"), tool("tell", "read", failures=2) | {"after": "bill"}]
    add_skill(bench, "main", nodes, fallback_strategy=[{"retry": 2}])
    assert ((await bench.run([skill("a", "main")])).status, bench.counts) == (
        "succeeded",
        {"bill": 1, "tell": 3},
    )


async def test_a_write_in_doubt_waits_for_a_person_before_any_rung(bench):
    add_skill(bench, "main", **calling("pay", "bill", losses=1), fallback_strategy=["retry", {"default": 0}])
    result = await bench.run([skill("a", "main")])
    assert [(one.path, one.kind) for one in result.pending] == [("a/main", "in_doubt")]
    result = await bench.project.decide(result.run_id, "a/main", "fail")
    assert (result.outputs, bench.calls) == ({"a": 0}, ["bill"])


@pytest.mark.parametrize(("handled", "ending"), [({}, "rejected"), ({"else": "sorry"}, "failed")])
async def test_no_rung_gets_round_a_rejection(bench, handled, ending):
    gate = {"id": "gate", "type": "approval", "message": "Pay?", "then": "bill", **handled}
    nodes = [gate, tool("bill", "pay"), {"id": "sorry", "type": "set", "value": "no"}]
    ladder = ["retry", {"skill": "pays"}, {"default": "paid"}]
    add_skill(bench, "main", nodes, success_criteria=["bill exists"], fallback_strategy=ladder)
    add_skill(bench, "pays", **calling("pay", "other way"))
    result = await bench.run([skill("a", "main", retry=1)])
    result = await bench.project.reject(result.run_id, "a/main/gate")
    assert (result.nodes["a"], bench.calls) == (ending, [])


async def test_the_nodes_own_retry_and_a_resume_try_the_last_skill_again(bench):
    add_skill(bench, "main", **calling("read", "main", failures=3, value="ok"))
    result = await bench.run([skill("a", "main", retry=1)])
    assert (result.error, bench.counts) == ("a: The skill 'main' failed. out of stock", {"main": 2})
    assert (await bench.project.resume(result.run_id, retry_failed=True)).outputs == {"a": "ok"}


async def test_a_time_limit_stops_a_skill(bench):
    add_skill(bench, "main", **calling("read", "main", hold=True))
    assert "timed out" in (await bench.run([skill("a", "main", timeout=0.05)])).error


@pytest.mark.parametrize("seed", range(40))
async def test_the_ladder_always_ends_writes_once_and_stops_at_a_rejection(bench, seed):
    dice = random.Random(seed)
    names = [f"s{number}" for number in range(dice.randint(1, 6))]
    for name in names:
        rungs = [{"retry": dice.randint(0, 2)}, *({"skill": one} for one in dice.choices(names, k=3))]
        rungs += dice.choice([[], [], [], ["human"], [{"default": {"id": "default"}}]])
        dice.shuffle(rungs)
        kind = dice.choice(["read", "pay"])
        args = {"failures": dice.choice([0, 1, ALWAYS]), "value": dice.choice([{}, {}, {"id": name}])}
        node = tool(f"{kind}_{name}", kind, **args)
        ways = [
            calling(kind, node["id"], **args),
            {"nodes": [node], "outputs": {"id": f"${{{node['id']}.id ?? ''}}"}},
        ]
        effect = dice.choice(["write", "destructive"]) if kind == "pay" else "readonly"
        if kind == "read" and dice.random() < 0.3:
            # A skill whose own workflow chooses among all skills, itself included.
            router = {"id": "any", "type": "router", "input": "Does", "skills": "*", "default": []}
            ways = [{"nodes": [router | {"decide": "local", "act_from": 0}], "outputs": {"id": ""}}]
            effect = "write"
        add_skill(
            bench,
            name,
            **dice.choice(ways),
            side_effect=effect,
            success_criteria=["id exists"],
            fallback_strategy=rungs,
        )
    script(bench)
    result, calls_at_rejection = await bench.run([skill("a", "s0", retry=dice.randint(0, 1))]), None
    for _ in range(100):
        if result.status != "waiting":
            break
        pending = result.pending[0]
        if dice.random() < 0.5:
            await bench.restart()
        if dice.random() < 0.25:
            calls_at_rejection = len(bench.calls)
            result = await bench.project.reject(result.run_id, pending.path)
        elif pending.kind == "question":
            result = await bench.project.decide(result.run_id, pending.path, "answer", data="by hand")
        else:
            result = await bench.project.approve(result.run_id, pending.path)
    assert result.status in ("succeeded", "failed")
    assert "raised" not in (result.error or "")
    assert sum(name.startswith("pay") for name in bench.finished) <= 1
    assert calls_at_rejection in (None, len(bench.calls))


async def test_running_out_of_time_climbs_the_ladder(bench):
    add_skill(
        bench, "slow", **calling("read", "slow", hold=True), fallback_strategy=["retry", {"default": "later"}]
    )
    result = await bench.run([skill("ask", "slow", timeout=0.05)])
    assert (result.outputs, bench.calls) == ({"ask": "later"}, ["slow", "slow"])
    assert "timed out" in result.notes["ask"]


@pytest.mark.parametrize("inside", [tool("money", "pay"), skill("inner", "payer")])
async def test_a_fallback_that_claims_to_only_read_cannot_write(bench, inside):
    add_skill(bench, "payer", **calling("pay", "money"), side_effect="write")
    add_skill(bench, "spare", [tool("look", "read"), inside | {"after": "look"}], side_effect="readonly")
    checks = {"success_criteria": ["${output} == 1"], "fallback_strategy": [{"skill": "spare"}]}
    add_skill(bench, "first", **calling("pay", "money"), **checks)
    result = await bench.run([skill("ask", "first")])
    assert (result.status, bench.calls) == ("failed", ["money", "look"])
    assert "the skill 'spare' is 'readonly', so it was not made" in result.error


async def test_a_readonly_skill_with_a_node_that_says_it_writes_is_refused(bench):
    add_skill(bench, "look", [tool("money", "pay") | {"side_effect": "write"}], side_effect="readonly")
    (problem,) = bench.problems([skill("ask", "look")])
    assert "It is 'readonly', but 'money' in skills/look/workflow.yaml writes" in problem.message


@pytest.mark.parametrize(("effect", "asks"), [("write", True), (None, True), ("readonly", False)])
async def test_what_writes_in_place_of_a_destructive_skill_asks_too(bench, effect, asks):
    checks = {"preconditions": ["${1 == 2}"], "fallback_strategy": [{"skill": "spare"}]}
    add_skill(bench, "refund", **calling("pay", "money"), side_effect="destructive", **checks)
    add_skill(bench, "spare", **calling("pay" if asks else "read", "spare"), side_effect=effect)
    result = await bench.run([skill("ask", "refund")])
    assert [one.message.splitlines()[0] for one in result.pending] == [
        "Run the skill spare in place of refund, which is destructive?"
    ] * asks
    assert bench.calls == ["spare"] * (not asks)
