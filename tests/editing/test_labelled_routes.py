"""A router's routes stand one level further in than other nodes' do, and every edit must find them there."""

import pytest

from plait import editing
from plait.editing.draft import replan
from plait.editing.wires import Port
from plait.exporting.diagram import mermaid
from plait_engine.document.tree import Document
from plait_engine.planning import Link

FLOW = """\
workflow:
  id: flow
  nodes:
    - id: pick
      type: router
      input: ${trigger.text}
      routes:
        售后:  # refunds
          description: Returns
          then: [refund]
        v1.2:
          description: Old products  # keep
      default: [ask]
    - {id: refund, type: set, value: 1}
    - {id: ask, type: set, value: 2}
"""
PLAN = replan(Document(FLOW, "flow.yaml"))
REFUND = Link("pick", "refund", "route", "routes.售后")


@pytest.mark.parametrize(
    ("operation", "changes"),
    [
        (lambda: editing.connect(PLAN, Port("pick", "routes.售后"), "ask"), {"[refund]": "[refund, ask]"}),
        (
            lambda: editing.connect(PLAN, Port("pick", "routes.v1.2"), "ask"),
            {"# keep\n": "# keep\n          then: [ask]\n"},
        ),
        (lambda: editing.disconnect(PLAN, [REFUND]), {"          then: [refund]\n": ""}),
        (lambda: editing.disconnect(PLAN, [Link("pick", "ask", "route", "default")]), {"[ask]": "[]"}),
        (lambda: editing.rewire(PLAN, REFUND, Port("pick", "routes.售后"), "ask"), {"[refund]": "[ask]"}),
        (lambda: editing.rename(PLAN, "refund", "pay"), {"[refund]": "[pay]", "id: refund": "id: pay"}),
        (lambda: editing.rename_key(PLAN, "pick", ["routes", "售后"], "returns"), {"售后": "returns"}),
        (
            lambda: editing.remove_nodes(PLAN, ["refund"]),
            {"          then: [refund]\n": "", "    - {id: refund, type: set, value: 1}\n": ""},
        ),
    ],
)
def test_an_edit_changes_only_its_own_lines(operation, changes):
    expected = FLOW
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert operation().document.text == expected


def test_copies_route_to_copies_and_never_to_the_originals():
    plan = replan(editing.paste(PLAN, editing.copy(PLAN, ["pick", "refund"])).document)
    assert [link[1:] for link in plan.links if link.source == "pick_2"] == [("refund_2", *REFUND[2:])]
    assert plan.problems == []


def test_a_node_goes_onto_a_labelled_wire_and_a_router_into_a_frame():
    plan = replan(editing.add_on_wire(PLAN, "set", REFUND).document)
    assert (plan.nodes["set"].routes_in, plan.problems) == ([("pick", "routes.售后")], [])


def test_completion_and_mermaid_know_the_routes():
    def offered(after, more=""):
        index = FLOW.index(after) + len(after)
        text = FLOW[:index] + more + FLOW[index:]
        return {one.label for one in editing.yaml_completions(PLAN, text, index + len(more))}

    assert offered("then: [") == {"refund", "ask"}
    assert {"examples", "params"} <= offered("description: Returns", "\n          ")
    assert '-->|"售后"|' in mermaid(PLAN)
