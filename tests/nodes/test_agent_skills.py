import pytest

from plait.conversations import Conversation
from support.skill_files import add_skill, call, calling, requests, script, skill, tool


def agent(*skills, **fields):
    return {"id": "helper", "type": "agent", "prompt": "Go", "skills": list(skills), "max_steps": 6, **fields}


def offered(bench, result):
    return [[one["name"] for one in request["tools"]] for request in requests(bench, result, "helper")]


def reading(bench, name, value, **fields):
    add_skill(bench, name, **calling("read", name, value=value), **fields)


async def test_it_sees_resident_skills_finds_others_and_is_offered_what_they_trigger(bench):
    reading(bench, "greet", "hello")
    reading(
        bench,
        "invite",
        {"id": 7, "rest": "long"},
        domain="hr",
        brief="Invitation ${output.id}",
        can_trigger="post",
        description="Writes an interview invitation",
    )
    reading(bench, "post", "posted")
    reading(bench, "unrelated", "never")
    script(
        bench,
        call("skill.post", "Invitation 7"),
        call("skill.invite", "skill.invite"),
        {"match": "posted", "text": "Done."},
        call("search_skills", query="interview invitation"),
    )
    result = await bench.run([agent("greet", "hr.*")])
    first = ["skill.greet", "search_skills"]
    assert offered(bench, result)[:3] == [
        first,
        [*first, "skill.invite"],
        [*first, "skill.invite", "skill.post"],
    ]
    assert "long" not in repr(requests(bench, result, "helper"))
    assert (result.outputs, result.nodes["helper[1]/post"]) == ({"helper": "Done."}, "succeeded")


@pytest.mark.parametrize(
    ("effect", "unasked", "asks"),
    [
        (None, [], True),
        ("write", [], True),
        ("write", "skill.bill", False),
        ("destructive", "skill.bill", True),
    ],
)
async def test_a_skill_that_writes_waits_for_approval(bench, effect, unasked, asks):
    add_skill(bench, "bill", **calling("pay", "bill", value="paid"), side_effect=effect)
    script(bench, {"match": "paid", "text": "Done."}, call("skill.bill"))
    assert bench.codes([agent("bill", auto_approve=unasked)]) == []
    result = await bench.run([agent("bill", auto_approve=unasked)])
    if asks:
        assert (result.pending[0].actions[0].name, bench.calls) == ("pay", [])
        await bench.restart()
        result = await bench.project.approve(result.run_id, "helper[0]/bill")
    assert (result.outputs, bench.calls) == ({"helper": "Done."}, ["bill"])


async def test_a_fallback_that_writes_asks_too(bench):
    add_skill(bench, "look", **calling("read", "look", failures=1), fallback_strategy=[{"skill": "bill"}])
    add_skill(bench, "bill", **calling("pay", "bill"))
    script(bench, {"match": "rejected", "text": "Sorry."}, call("skill.look"))
    result = await bench.run([agent("look", auto_approve="skill.look")])
    result = await bench.project.reject(result.run_id, "helper[0]/bill")
    assert (result.outputs, bench.calls) == ({"helper": "Sorry."}, ["look"])


async def test_a_retried_agent_does_not_repeat_a_skills_write(bench):
    add_skill(bench, "bill", **calling("pay", "bill", value="paid"))
    script(bench, {"match": "paid", "text": "not JSON"}, call("skill.bill"), {"text": "still not"})
    result = await bench.run([agent("bill", auto_approve="skill.bill", output_schema="json", retry=2)])
    assert (result.status, bench.calls) == ("failed", ["bill"])


@pytest.fixture
def payroll(bench):
    reading(bench, "salary", "52000", sensitivity="p3")
    add_skill(
        bench,
        "mail",
        **calling("read", "mail", value="sent"),
        input_schema={"body": "string"},
        sensitivity="p2",
    )
    script(bench)


def mail(body):
    return skill("send", "mail", args={"body": body})


def setting(node_id, value):
    return {"id": node_id, "type": "set", "value": value}


PAY = skill("pay", "salary")
CHAINS = {
    "directly": [PAY, mail("${pay}")],
    "through nodes": [
        PAY,
        {"id": "a", "type": "llm", "prompt": "${pay}"},
        setting("b", ["${a}"]),
        mail("${b[0] ?? ''}"),
    ],
    "as an item": [PAY, {"id": "each", "type": "parallel", "over": ["${pay}"], "nodes": [mail("${item}")]}],
    "out of a body": [{"id": "once", "type": "parallel", "nodes": [PAY]}, mail("${once}")],
    "as the previous output": [
        {
            "id": "again",
            "type": "loop",
            "over": [1, 2],
            "max_iterations": 2,
            "nodes": [mail("${previous}"), PAY],
            "output": "${pay}",
        }
    ],
    "into a call": [
        PAY,
        {"id": "call", "type": "workflow", "path": "mails.yaml", "args": {"body": "${pay}"}},
    ],
    "out of a call": [{"id": "call", "type": "workflow", "path": "gives.yaml"}, mail("${call.secret}")],
    "through a cleared skill": [PAY, skill("relay", "relay", args={"body": "${pay}"})],
    "through a fallback": [PAY, skill("store", "store", args={"body": "${pay}"})],
    "from a fallback": [skill("guess", "guess"), mail("${guess}")],
    "from inside a sensitive skill": [skill("report", "report")],
    "as an error": [PAY | {"on_error": "send"}, mail("${pay.error}")],
    "as a call's error": [
        {"id": "call", "type": "workflow", "path": "gives.yaml", "on_error": "send"},
        mail("${call.error}"),
    ],
    "through a router": [
        PAY,
        {"id": "pick", "type": "router", "input": "${pay}", "skills": "mail", "default": []},
    ],
    "as the error of a loop's test": [
        PAY,
        {
            "id": "again",
            "type": "loop",
            "until": "${int(pay)} > 1",
            "max_iterations": 2,
            "nodes": [setting("a", 1)],
            "on_error": "send",
        },
        mail("${again.error}"),
    ],
    "in a conversation's memory": {
        "inputs": {"memory": {"type": "object", "default": {}}},
        "nodes": [PAY, mail("${trigger.memory.last}")],
        "outputs": {"memory": {"last": "${pay}"}},
    },
    "from an agent": [agent("salary"), mail("${helper}")],
}


@pytest.fixture
def ways_round(bench, payroll):
    bench.write([mail("${trigger.body}")], "mails.yaml")
    bench.write({"nodes": [PAY], "outputs": {"secret": "${pay}", "plain": "hello"}}, "gives.yaml")
    add_skill(bench, "relay", [mail("${trigger.body}")], clearance="p3")
    reading(bench, "store", "", clearance="p3", fallback_strategy=[{"skill": "mail"}])
    reading(bench, "guess", "", fallback_strategy=[{"skill": "salary"}])
    add_skill(bench, "report", [tool("rows", "read"), mail("${rows}")], sensitivity="p3")


@pytest.mark.parametrize("chain", CHAINS)
async def test_salary_data_cannot_reach_a_mail_skill(bench, ways_round, chain):
    (problem,) = bench.problems(CHAINS[chain])
    assert (problem.severity, problem.code) == ("error", "sensitive-flow")
    assert "gives secret data, and 'mail' is cleared only for confidential data" in problem.message
    script(bench, allow_flows=[{"from": source, "to": "mail"} for source in ("salary", "report")])
    assert bench.problems(CHAINS[chain]) == []


@pytest.mark.parametrize(
    "nodes",
    [
        [PAY, mail("Your pay slip is ready.") | {"after": "pay"}],
        [{"id": "call", "type": "workflow", "path": "gives.yaml"}, mail("${call.plain}")],
        [
            PAY,
            {
                "id": "call",
                "type": "workflow",
                "path": "mails.yaml",
                "args": {"body": "hi", "other": "${pay}"},
            },
        ],
    ],
)
async def test_a_mail_that_holds_no_salary_data_is_fine(bench, ways_round, nodes):
    assert bench.problems(nodes) == []


@pytest.mark.parametrize("target", ["mail", "relay", "store"])
@pytest.mark.parametrize("is_given", [True, False])
async def test_an_agent_that_has_seen_salary_data_cannot_mail(bench, ways_round, target, is_given):
    sends = call(f"skill.{target}", "52000", body="It is 52000")
    script(bench, {"match": "refused", "text": "I cannot."}, sends, call("skill.salary"))
    nodes = [PAY, agent(target, input="${pay}")] if is_given else [agent("salary", target)]
    result = await bench.run(nodes)
    assert (result.outputs, bench.calls) == ({"helper": "I cannot."}, ["salary"])
    assert f"'{target}' was not called: 'salary' gives secret data" in result.notes["helper"]


async def test_an_agent_may_mail_before_it_has_seen_any_or_where_that_is_allowed(bench, payroll):
    done = {"match": "sent", "text": "Done."}
    script(bench, done, call("skill.mail", body="Hello"))
    assert (await bench.run([agent("salary", "mail")])).outputs == {"helper": "Done."}
    replies = done, call("skill.mail", "52000", body="52000"), call("skill.salary")
    script(bench, *replies, allow_flows=[{"from": "salary", "to": "mail"}])
    await bench.run([agent("salary", "mail")])
    assert bench.calls == ["mail", "salary", "mail"]


@pytest.mark.parametrize("is_allowed", [False, True])
async def test_a_later_turn_cannot_mail_what_an_earlier_one_said(bench, payroll, is_allowed):
    replies = (
        {"match": "sent", "text": "Done."},
        call("skill.mail", ["Mail that", "52000"], body="52000"),
        {"match": "Mail that", "text": "Mail what?"},
        {"match": "52000", "text": "It is 52000."},
        call("skill.salary"),
    )
    script(bench, *replies, allow_flows=[{"from": "salary", "to": "mail"}] * is_allowed)
    helper = agent("salary", "mail") | {"prompt": "${trigger.message}", "messages": "${trigger.history}"}
    inputs = {"message": "string", "history": {"type": "array", "default": []}}
    chat = Conversation(bench.project, bench.write({"inputs": inputs, "nodes": [helper]}), "one")
    await chat.say("What does Li earn?")
    await chat.say("Mail that")
    assert [turn.reply for turn in chat.turns()] == ["It is 52000.", "Done." if is_allowed else "Mail what?"]
    assert bench.counts["mail"] == is_allowed
