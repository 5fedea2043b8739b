"""Cases that are written by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plait.testing.matching import fits, literally, same_text
from plait.testing.quotes import Quotes
from plait_engine.values import equal

FLOW = """
    nodes:
      - {id: ask, type: llm, prompt: Risky?, output_schema: json}
      - {id: check, type: condition, if: "${ask.risk} > 0", then: review, else: fine}
      - {id: review, type: approval, message: Pay?, data: 5, editable: true, then: pay}
      - {id: pay, type: tool, tool: shop.pay, args: {amount: "${review.data}", note: 退款}}
      - {id: fine, type: set, value: fine}
    outputs: {result: "${pay ?? fine}"}
"""
PAYS = "answers: {ask: {reply: {risk: 1}, usage: {input: 90, output: 10}}, review: approve, shop.pay: paid}\n"


@pytest.mark.parametrize(
    ("expect", "why"),
    [
        ("outputs: {result: paid}, routes: {check: then}, ran: pay, skipped: fine, calls: {shop.pay: 1}", ""),
        ("max_tokens: 100, max_cost: 0.00011, values: {ask: {risk: {$at_least: 1}}}", ""),
        ("calls: {shop.pay: [{$has: {amount: 5}}]}", ""),
        ("outputs: {result: fine}", 'outputs.result is "paid", and should be "fine".'),
        ("outputs: {result: {$matches: ^f}}", 'outputs.result is "paid", and should match "^f".'),
        ("outputs: {result: {$matches: (}}", "outputs.result cannot be checked, as the pattern ("),
        ("outputs: {result: {$contain: p}}", "there is no matcher '$contain'. Did you mean '$contains'?"),
        ("outputs: {other: 1}", "The workflow has no output 'other'."),
        ("routes: {check: else}", "check took 'then', and should take 'else'."),
        ("ran: [fine]", "fine should run, but it did not (route not taken: check.else)."),
        ("skipped: [pay]", "pay should be skipped, but it ran."),
        ("skipped: [pya]", "'pya', which is no node of the workflow. Did you mean 'pay'?"),
        ("calls: {shop.pay: 0}", "shop.pay was called 1 time, and should be called 0."),
        ("calls: {shop.pay: [{amount: 6, note: 退款}]}", "[0].amount is 5, and should be 6."),
        ("max_tokens: 99", "The run used 100 tokens, and 'max_tokens' is 99."),
        ("max_cost: 0.0001", "The run cost $0.00011, and 'max_cost' is $0.0001."),
        ("error: broke", "The run should fail, but it succeeded."),
    ],
)
async def test_expectations(cases, expect, why):
    found = await cases.by_hand(FLOW, f"{PAYS}expect: {{{expect}}}")
    assert why in found and found.count("\n") == 0 and bool(found) == bool(why)


@pytest.mark.parametrize(
    ("answers", "why"),
    [
        ("", "ask calls a model, and the case has no answer for that."),
        (
            "ask: {reply: {risk: 1}}",
            "review asks \"Pay?\", and the case has no answer for that. Add 'approve'",
        ),
        ("ask: {reply: {risk: 1}}, review: approve", "pay calls shop.pay, and the case has no answer"),
        ("ask: {reply: {risk: 0}}, reveiw: approve", "1 answer under 'reveiw'. Did you mean 'review'?"),
        ("ask: [oops]", "ask calls a model, and the case has no further answer"),
        ("ask: {error: busy}", "The run should succeed, but it failed: ask: busy"),
        (
            "ask: {reply: {risk: 1}}, review: {decision: approve, data: 3}, "
            "pay: {args: {amount: 5}, result: 1}",
            "pay calls shop.pay, but args.amount is 3, and should be 5.",
        ),
    ],
)
async def test_answers_that_are_missing_unused_or_asked_otherwise(cases, answers, why):
    assert why in await cases.by_hand(FLOW, f"answers: {{{answers}}}")
    assert cases.server.requests == []


async def test_a_call_without_an_answer_fails_the_case_even_where_the_workflow_goes_on(bench, cases):
    flow = f'- {{id: get, type: http, url: "{cases.server.url}", on_error: continue}}'
    assert "get calls GET" in await cases.by_hand(flow, "")
    assert cases.server.requests == []
    assert not (bench.root / ".plait").exists()


async def test_a_lone_answer_repeats_a_list_is_given_in_turn_and_an_exact_path_wins(cases):
    flow = """
        - id: each
          type: parallel
          over: [1, 2, 3]
          output: ${a}${b}
          nodes: [{id: a, type: llm, prompt: A}, {id: b, type: llm, prompt: B, after: a}]
    """
    case = "answers: {a: x, 'each[1]/a': y, each/b: [p, q, r]}\nexpect: {outputs: {each: [xp, yq, xr]}}"
    assert await cases.by_hand(flow, case) == ""


async def test_http_and_retrievals_in_their_short_forms(cases):
    flow = """
        - {id: get, type: http, url: "https://shop.example/a", on_error: why}
        - {id: why, type: set, value: "${get.error}"}
        - {id: ok, type: http, url: "https://shop.example/b", accept_status: 404}
        - {id: find, type: retrieve, knowledge: docs, query: 退货}
    """
    case = """
        answers:
          get: {result: {status: 500, body: down}}
          ok: {result: {status: 404}}
          find: {result: [{source: a.md, text: 七天}]}
        expect:
          outputs: {why: {$contains: "500"}, ok: {$has: {status: 404}}}
          values: {find: {$has: {text: "[1] a.md\\n七天"}}}
    """
    assert await cases.by_hand(flow, case) == ""
    assert "Put its JSON under 'body'" in await cases.by_hand(
        flow, case.replace("status: 404}}\n", "n: 1}}\n")
    )


async def test_an_agents_unknown_tool_counts_as_a_write(cases):
    flow = "- {id: help, type: agent, prompt: Go, tools: shop.*, max_steps: 3}"
    case = "answers: {help: [%s{calls: [{tool: shop.look}]}, {result: 1}, Done]}"
    case += "\nexpect: {outputs: {help: Done}}"
    assert "Let the agent call shop.look?" in await cases.by_hand(flow, case % "")
    assert await cases.by_hand(flow, case % "{tools: {shop.look: readonly}}, ") == ""


async def test_an_edit_that_the_approval_does_not_allow_and_a_wrong_input(cases):
    flow = "inputs: {n: integer}\nnodes: [{id: ok, type: approval, message: Go}]"
    assert "The input 'n' is required" in await cases.by_hand(flow, "")
    why = await cases.by_hand(flow, "inputs: {n: 1}\nanswers: {ok: {decision: approve, data: 1}}")
    assert why.startswith("The case's answer for ok cannot be used") and "\n" not in why


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("- name: a", 1, "under 'tests:'"),
        ("version: 2\ntests: []", 1, "Upgrade Plait"),
        ("tests:\n  - name: a\n  - name: a", 3, "Another case is named 'a'"),
        ("tests:\n  - name: a\n    expected: {}", 3, "Did you mean 'expect'?"),
        ("tests:\n  - name: a\n    answers:\n      ask: {risk: 1}", 4, "under 'result'"),
        ("tests:\n  - name: a\n    answers:\n      ask: {replay: 1}", 4, "Did you mean 'reply'?"),
        ("tests:\n  - name: a\n    answers:\n      ask: {reply: 1, error: x}", 4, "both 'reply' and 'error'"),
        (
            "tests:\n  - name: a\n    answers:\n      ask:\n        usage: 1\n        reply: x",
            5,
            "usage' is a",
        ),
    ],
)
async def test_a_fault_in_the_file_names_its_line(bench, cases, text, line, words):
    bench.write(FLOW)
    cases.file.write_text(text)
    (problem,) = (await cases.report()).problems
    assert (problem.file, problem.line) == ("flow.tests.yaml", line) and words in problem.message


async def test_shared_answers_serve_every_case_and_untested_branches_are_named(bench, cases):
    bench.write(FLOW)
    shared = "answers: {ask: {reply: {risk: 1}}, pay: paid}\n"
    cases.file.write_text(shared + "tests: [{name: 'no', answers: {review: reject}}]")
    report = await cases.report()
    assert report.passed
    assert [(one.node, one.route) for one in report.untested] == [("check", "else"), ("review", "then")]
    assert report.unreached == {"flow.yaml": ["pay", "fine"]}


KEYS = st.sampled_from(["a", "$contains", "$equals", "$not", "$present"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 1.0, "", "a"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)
PIECES = st.lists(st.sampled_from(["x" * 48, "y" * 50, "${inputs.a}", "${", "}", " "]), max_size=5).map(
    "".join
)


@settings(derandomize=True, max_examples=80)
@given(VALUES, VALUES)
def test_a_recorded_value_fits_itself_and_nothing_else(value, other):
    assert fits(literally(value), value)
    assert fits(literally(value), other) == equal(value, other)


@settings(derandomize=True, max_examples=80)
@given(PIECES, PIECES)
def test_shortening_loses_nothing(given, text):
    quotes = Quotes({"a": given}, {})
    assert (short := quotes.shortened(text)) == text or quotes.spelt_out(short) == text


def test_a_hidden_secret_stands_for_any_text_and_nothing_around_it():
    assert same_text("a [secret] b [secret]", "a 123 b 4")
    assert not any(same_text("a [secret] a", text) for text in ("a a", "b 1 a", "a 1 b"))
