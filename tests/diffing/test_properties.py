"""Seeded random workflows: what is no change is never reported, and what is one always is."""

import json
from copy import deepcopy
from itertools import product
from random import Random

import pytest
import yaml

from editing.flows import errors, plan_of
from editing.random_flows import random_operation, valid_plan
from plait.diffing.safety import concerns_in
from plait.diffing.workflows import Comparison
from plait.editing import rename
from plait_engine.errors import Invalid
from plait_resources.settings import read_settings
from support.graphs import every_node

SETTINGS = read_settings(None, None, [])
LISTS = ("then", "else", "on_error", "after", "after_any")


def restyled(random, value, key=None):
    if isinstance(value, dict):
        entries = random.sample(list(value.items()), len(value))
        defaults = {"retry": 0} if "type" in value and "id" in value and random.random() < 0.3 else {}
        return defaults | {name: restyled(random, item, name) for name, item in entries}
    if key in LISTS:
        names = [value] if isinstance(value, str) else random.sample(value, len(value))
        return names[0] if len(names) == 1 and random.random() < 0.5 else names
    if isinstance(value, list):
        items = [restyled(random, item) for item in value]
        return random.sample(items, len(items)) if key == "nodes" else items
    return value.replace("${", "${ ").replace(" ?? ", "??") if isinstance(value, str) else value


def rewritten(random, plan):
    data = restyled(random, plan.document.data)
    style = {"default_flow_style": random.choice([None, True, False]), "width": random.choice([30, 200])}
    text = yaml.safe_dump(data, sort_keys=False, allow_unicode=random.random() < 0.5, **style)
    return plan_of(
        random.choice([json.dumps(data), "# A comment\n" + text, "\ufeff" + text.replace("\n", "\r\n")])
    )


@pytest.mark.parametrize("seed", range(4))
def test_style_and_order_are_no_change_and_a_rename_is_only_that(seed):
    random = Random(seed)
    for _ in range(15):
        old = new = valid_plan(random)
        assert Comparison(old, rewritten(random, old)).changes == []
        chosen = random.sample(list(old.nodes), random.randint(1, min(4, len(old.nodes))))
        for number, name in enumerate(chosen):
            new = plan_of(rename(new, name, f"名{number}").document.text)
        found = Comparison(old, rewritten(random, new))
        assert sorted(change.renamed_from for change in found.changes) == sorted(chosen)
        assert not any(change.edits or change.moved for change in found.changes)
        assert not (found.added_links or found.removed_links or concerns_in(found, SETTINGS))


def essence(plan):
    """Each node's frame and fields, and the rest of the workflow, worked out apart from the comparison."""

    def fields(data):
        lists = {
            key: [data[key]] if isinstance(data[key], str) else data[key] for key in LISTS if key in data
        }
        sets = {key: sorted(set(names)) for key, names in lists.items() if names}
        if lists.get("on_error") in ([], ["continue"]):
            sets["on_error"] = []
        return {key: value for key, value in data.items() if key not in (*LISTS, "nodes")} | sets

    nodes = {
        name: (node.scope.owner and node.scope.owner.id, fields(node.data))
        for name, node in plan.nodes.items()
    }
    return nodes, fields(plan.document.data["workflow"])


@pytest.mark.parametrize("seed", range(4))
def test_no_edit_goes_unreported(seed):
    random, seen = Random(seed), 0
    for _ in range(12):
        old = valid_plan(random)
        for _ in range(6):
            operation, arguments = random_operation(random, old)
            try:
                new = plan_of(operation(old, *arguments).document.text)
            except Invalid:
                continue
            found = Comparison(old, new)
            concerns_in(found, SETTINGS)
            (before, header), (after, new_header) = essence(old), essence(new)
            differing = {name for name in {*before, *after} if before.get(name) != after.get(name)}
            seen += bool(differing)
            assert bool(found.changes) == bool(differing or header != new_header), (operation, arguments)
            if not (found.names or found.inputs):
                assert set(found.nodes) == differing, (operation, arguments)
    assert seen > 20


@pytest.mark.parametrize("seed", range(2))
def test_any_one_value_that_changes_under_a_rename_is_reported(seed):
    random = Random(seed)
    for _ in range(25):
        old = valid_plan(random)
        data = deepcopy(rename(old, random.choice(list(old.nodes)), "fresh").document.data)
        node = random.choice(list(every_node(data["workflow"]["nodes"])))
        key = random.choice([key for key in node if key not in ("id", "nodes")])
        node[key] = node[key] + "x" if isinstance(node[key], str) else [node[key], "x"]
        change = Comparison(old, plan_of(json.dumps(data))).nodes[node["id"]]
        assert change.status == "added" or any(edit.field.startswith(key) for edit in change.edits)


def random_wiring(random, kinds):
    nodes = []
    for number, kind in enumerate(kinds):
        own = {"approval": {"message": "Go"}, "condition": {"if": "${trigger.x}"}, "tool": {"tool": "a.b"}}[
            kind
        ]
        node = {"id": f"n{number}", "type": kind, "join": random.choice(["all", "any"]), **own}
        deciders = [other for other in nodes if other["type"] != "tool"]
        for source in random.sample(deciders, min(len(deciders), random.choice([0, 1, 1, 2, 2, 3]))):
            source.setdefault(random.choice(["then", "then", "else"]), []).append(node["id"])
        if writes := [other["id"] for other in nodes if other["type"] == "tool" and random.random() < 0.3]:
            node[random.choice(["after", "after_any"])] = writes
        nodes.append(node)
    return nodes


def approvals_given(nodes):
    """For each write, the approvals that said yes in each run that reaches it, by trying every run."""
    deciders = [node["id"] for node in nodes if node["type"] != "tool"]
    given = {node["id"]: set() for node in nodes if node["type"] == "tool"}
    for choices in product(["then", "else"], repeat=len(deciders)):
        taken, ran = dict(zip(deciders, choices, strict=True)), set()
        for node in nodes:
            routes = [
                (o["id"], key) for o in nodes for key in ("then", "else") if node["id"] in o.get(key, ())
            ]
            joined = all if node["join"] == "all" or not routes else any
            is_admitted = joined(name in ran and taken[name] == key for name, key in routes)
            if (
                is_admitted
                and ran >= {*node.get("after", ())}
                and ("after_any" not in node or ran & {*node["after_any"]})
            ):
                ran.add(node["id"])
        yes = frozenset(
            n["id"] for n in nodes if n["type"] == "approval" and n["id"] in ran and taken[n["id"]] == "then"
        )
        for name in ran & given.keys():
            given[name].add(yes)
    return given


@pytest.mark.parametrize("seed", range(3))
def test_a_write_that_fewer_approvals_can_reach_is_always_a_risk(seed):
    random, weakened = Random(seed), 0
    for _ in range(40):
        kinds = [*random.choices(["approval", "approval", "condition", "tool"], k=5), "tool"]
        sides = []
        while len(sides) < 2:
            nodes = random_wiring(random, kinds)
            if not errors(plan := plan_of(json.dumps({"workflow": {"id": "flow", "nodes": nodes}}))):
                sides.append((plan, approvals_given(nodes)))
        (old, before), (new, after) = sides
        weaker = {
            name for name in after if any(not any(was <= now for was in before[name]) for now in after[name])
        }
        reported = {
            one.node for one in concerns_in(Comparison(old, new), SETTINGS) if one.code == "approval-lost"
        }
        assert reported == weaker, (old.document.text, new.document.text)
        weakened += len(weaker)
    assert weakened > 5
