"""Changes that weaken a workflow some way from where they are written."""

import pytest

from diffing.samples import codes, edited, files, said

LIMITED = """
    inputs: {amount: {type: number, maximum: 900}, limit: {type: number, default: 100}, n: {default: 1}}
    nodes:
      - {id: base, type: set, value: 50}
      - {id: cap, type: set, value: "${base + trigger.limit}"}
      - {id: other, type: set, value: "hello ${trigger.n}"}
      - {id: large, type: condition, if: "${trigger.amount} > ${cap}", then: boss, else: small}
      - {id: boss, type: approval, message: Go, then: big}
      - {id: big, type: tool, tool: shop.pay}
      - {id: small, type: tool, tool: shop.pay, after: other}
"""
READ = "- {id: look, type: tool, tool: shop.stock, side_effect: readonly}"
HTTP = "- {id: ask, type: http, url: 'https://api.example.com/orders', method: GET}"
WIPE = "- {id: wipe, type: http, url: 'https://api.example.com/wipe/all', side_effect: write}"
FIND = "- {id: find, type: retrieve, knowledge: docs, query: x, filter: {tenant: acme}}"
EACH = "- {id: each, type: parallel, over: [1], nodes: [{id: pay, type: tool, tool: shop.pay}]}"
SKILL = """
description: Pays.
tool: shop.pay
side_effect: write
args: {n: '${trigger.n}'}
input_schema: {n: {type: number, maximum: 9}}
success_criteria: [id exists]
fallback_strategy: [{retry: 1}, human]
"""


@pytest.mark.parametrize(
    ("old", "pair", "risks", "notes"),
    [
        (LIMITED, ("value: 50", "value: 5000"), ["threshold-changed"], []),
        (LIMITED, ("default: 100", "default: 9999"), ["threshold-changed"], []),
        (LIMITED, ("hello", "你好"), [], []),
        (LIMITED, ("default: 1}", "default: 2}"), [], []),
        (LIMITED, ("900", "9000"), [], ["bound-loosened"]),
        (LIMITED, ("900", "90"), [], []),
        (LIMITED, (", after: other", ""), [], ["order-lost"]),
        (READ, ("shop.stock", "shop.refund"), ["effect-lowered"], []),
        (HTTP, ("GET", "DELETE, side_effect: readonly"), ["effect-lowered"], []),
        (HTTP.replace("GET", "POST"), ("POST", "PUT, side_effect: readonly"), ["effect-lowered"], []),
        (HTTP, ("orders", "items"), [], []),
        (WIPE, ("all', side_effect: write", "every', side_effect: readonly"), ["effect-lowered"], []),
        (FIND, (", filter: {tenant: acme}", ""), ["filter-lost"], []),
        (FIND, ("acme", "'${trigger.who}'"), [], ["filter-changed"]),
        (FIND, ("acme", "acme, type: md"), [], []),
        (EACH, ("[1]", "[1, 1]"), [], ["list-changed"]),
    ],
)
def test_a_change_is_weighed_by_what_it_reaches(diff, old, pair, risks, notes):
    found = diff(old, edited(old, *pair))
    assert (codes(found), codes(found, "note")) == (risks, notes)


def test_a_called_file_cannot_quietly_change_what_its_caller_had_approved(diff):
    pay = "- {id: pay, type: tool, tool: shop.pay, args: {n: '${trigger.n}'}}"
    flow = """
    - {id: boss, type: approval, message: 'Pay ${trigger.n}?', then: call}
    - {id: call, type: workflow, path: pay.yaml, args: {n: '${trigger.n}'}}
    """
    found = diff(files(flow=flow, pay=pay), files(flow=flow, pay=edited(pay, ".n}", ".n * 100}")))
    assert said(found) == [
        "The arguments of 'pay' changed. It writes after 'boss' in flow.yaml, "
        "whose approver is not shown them."
    ]


@pytest.mark.parametrize(
    ("pair", "code"),
    [
        (("retry: 1", "retry: 5"), "write-retried"),
        ((", human", ""), "fallback-lost"),
        (("[id exists]", "[]"), "criterion-lost"),
        ((", maximum: 9", ""), "bound-loosened"),
        ((".n}", ".n * 2}"), "arguments-changed"),
    ],
)
def test_a_skill_that_checks_less_is_worth_a_look(diff, pair, code):
    found = diff({"skills/pay/skill.yaml": SKILL}, {"skills/pay/skill.yaml": edited(SKILL, *pair)})
    assert codes(found, "note") == [code]


def test_a_path_that_no_file_can_have_is_an_error_in_its_place(diff):
    found = diff(READ, '- {id: call, type: workflow, path: "a\\0b.yaml"}')
    assert [problem["code"] for problem in found["files"][0]["problems"]] == ["unknown-reference"]


def test_the_examples_pass_at_a_commit_as_they_do_in_the_working_tree(command, git):
    command("init", "shop")
    git("commit", "-m", "Start")
    tests = command("diff", "HEAD", "shop/skills/change-notice", "--tests", "--json").json["outcomes"][
        "tests"
    ]
    assert tests["old"]["passed"] == tests["new"]["passed"] == tests["new"]["cases"] > 0
