import pytest

from plait.testing.running import run_tests

FLOW = """
    - {id: order, type: tool, tool: read, args: {name: order, value: teapot}}
    - {id: title, type: llm, prompt: Name this shop.}
    - {id: draft, type: llm, prompt: "Write to the customer.\\nBe brief.\\nAbout: ${order}"}
    - {id: polish, type: llm, prompt: Polish this., input: "${draft}"}
    - {id: review, type: approval, message: Send?, after: polish, then: send}
    - {id: send, type: tool, tool: pay, args: {name: send, value: "${polish}"}}
"""
OLD, NEW = "The old draft, which is long enough to be quoted by its name.", "A new draft."


@pytest.fixture
async def recorded(bench, cases):
    shop = {"match": "Name this", "text": "Tea"}
    cases.replies(shop, {"match": "Polish", "text": "old polish"}, {"text": OLD})
    result = await bench.run(FLOW)
    await cases.save(await bench.project.approve(result.run_id, "review"), "sends")
    cases.replies(shop, {"match": "Polish", "text": "new polish"}, {"text": NEW})
    cases.server.requests.clear()
    cases.edit("Be brief.", "Be warm.")


async def test_a_changed_prompt_is_named_with_its_difference(cases, recorded):
    assert (await cases.why()).split("\n") == [
        "The prompt of draft has changed since its reply was recorded.",
        "    Write to the customer.",
        "  - Be brief.",
        "  + Be warm.",
        "    About: teapot",
    ]


async def test_only_what_changed_is_asked_again_and_no_write_is_sent(bench, cases, recorded):
    cases.edit("  - name: sends\n", "  # Ours.\n  - name: sends # too\n", cases.file.name)
    cases.edit("    expect:\n", "    expect:\n      max_tokens: 330\n", cases.file.name)
    runs = len(bench.project.runs())
    (update,) = await cases.update()
    assert (update.asked, update.unsent, update.problem) == (["draft", "polish"], ["send"], None)
    assert (len(cases.server.requests), bench.counts) == (2, {"order": 1, "send": 1})
    assert await cases.why() == ""
    (case,) = cases.data
    assert case["answers"]["send"]["args"]["value"] == "new polish"
    assert case["expect"]["max_tokens"] == 330
    assert "  # Ours.\n  - name: sends # too\n" in cases.text
    assert (await cases.update(), len(bench.project.runs())) == ([], runs)


async def test_a_read_with_other_arguments_is_made_again(bench, cases, recorded):
    cases.edit("teapot", "cup")
    await cases.update()
    assert bench.counts == {"order": 2, "send": 1}
    assert cases.data[0]["answers"]["order"]["result"] == "cup"


async def test_a_model_that_fails_leaves_the_case_as_it_was(cases, recorded):
    before = cases.text
    cases.replies({"status": 401})
    (update,) = await cases.update()
    assert "draft could not be asked again" in update.problem
    assert cases.text == before


@pytest.mark.parametrize(
    "write",
    [
        "type: tool, tool: pay, args: {name: new}",
        "type: tool, tool: read, side_effect: write, args: {name: new}",
        "type: tool, tool: file.write, args: {path: new.txt, text: x}",
        "type: code, code: \"def main(): open('new.txt', 'w')\"",
        "type: http, method: POST, url: URL",
    ],
)
async def test_a_new_write_is_never_sent_and_what_was_paid_for_is_kept(bench, cases, recorded, write):
    node = f"- {{id: extra, after: send, {write.replace('URL', repr(cases.server.url))}}}"
    cases.edit("- {id: order", f"{node}\n    - {{id: order")
    (update,) = await cases.update()
    assert "A write is never sent" in update.problem
    assert ("new" in bench.calls, (bench.root / "new.txt").exists()) == (False, False)
    cases.edit("    answers:\n", "    answers:\n      extra: done\n", cases.file.name)
    await cases.update()
    assert (await cases.why(), len(cases.server.requests)) == ("", 2)


async def test_cases_that_share_a_prompt_pay_for_it_once(bench, cases, recorded):
    text = cases.text
    cases.file.write_text(text + text[text.index("  - name") :].replace("name: sends", "name: twin"), "utf-8")
    assert [update.problem for update in await cases.update()] == [None, None]
    assert (await cases.why(), len(cases.server.requests)) == ("", 2)


async def test_a_run_that_now_fails_is_not_made_the_expected_one(cases, recorded):
    cases.edit("- {id: order", '- {id: bad, type: set, value: "${send.nothing}"}\n    - {id: order')
    (update,) = await cases.update()
    assert update.problem.startswith("The run should succeed, but it failed: bad")
    assert "status" not in cases.data[0]["expect"]


async def test_an_agent_is_asked_afresh_from_its_first_turn_with_its_real_tools(bench, cases):
    def turns(amount):
        calls = [{"name": "read", "args": {"name": "r"}}, {"name": "pay", "args": {"value": amount}}]
        cases.replies({"calls": calls, "times": 1}, f"Paid {amount}")

    turns(1)
    result = await bench.run("- {id: help, type: agent, prompt: Help., tools: [read, pay], max_steps: 3}")
    await cases.save(await bench.project.approve(result.run_id, "help"))
    cases.edit("Help.", "Help more.")
    turns(2)
    (update,) = await cases.update()
    assert (update.problem, update.unsent, bench.counts) == (None, ["help"], {"r": 1, "": 1})
    assert "failures" in cases.server.requests[-1]
    assert cases.data[0]["expect"]["outputs"] == {"help": "Paid 2"}


async def test_a_case_by_hand_is_left_alone_and_one_without_answers_is_filled_in(bench, cases):
    cases.replies("hello")
    bench.write("- {id: a, type: llm, prompt: Greet.}")
    mine = "tests:\n  - {name: mine, answers: {a: bye}, expect: {outputs: {a: hello}}}\n"
    cases.file.write_text(mine + "  - name: new\n    expect: {outputs: {a: {$contains: ell}}}\n")
    first, second = await cases.update()
    assert ("by hand" in first.problem, second.asked) == (True, ["a"])
    assert cases.text.startswith(mine)
    assert cases.data[1]["expect"] == {"outputs": {"a": {"$contains": "ell"}}}
    assert [one.passed for one in (await run_tests(bench.root)).results] == [False, True]
