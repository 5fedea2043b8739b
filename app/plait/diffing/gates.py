"""What the planner has proved must happen before each node can run."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_
from typing import NamedTuple

from plait_engine.node import ERROR_ROUTE
from plait_engine.planning import Plan
from plait_engine.planning.ways import Way, Ways


class Gate(NamedTuple):
    """Every run that reaches a node took all of `routes`, and passed all of `approvals`.

    It also passed at least one of `nearest`, if there are any. Those that it can do without are `optional`.
    """

    routes: frozenset[tuple[str, str]]
    approvals: frozenset[str]
    nearest: frozenset[str]
    optional: frozenset[str]


def _common(ways: Ways) -> Way:
    return reduce(and_, (yes for yes, _ in ways)), reduce(and_, (no for _, no in ways))


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (position := mask.bit_length())
        mask ^= 1 << position - 1


def gates_of(plan: Plan, named: Callable[[str], str] = str) -> dict[str, Gate]:
    """With each id as `named` gives it. A node that can never run has no gate."""
    proof = plan.proof
    if proof is None:
        return {}
    # A route is known by the last of the facts that taking it adds.
    by_fact: dict[tuple[bool, int], tuple[str, str]] = {}
    approving: dict[tuple[str, str], str] = {}
    for (name, key), facts in proof.takes.items():
        if facts.ways and proof.runs[name].ways:
            (yes, no), (had_yes, had_no) = _common(facts.ways), _common(proof.runs[name].ways)
            if (last := max(yes & ~had_yes, no & ~had_no)) and (key or ERROR_ROUTE in plan.nodes[name].data):
                by_fact[last == yes & ~had_yes, last.bit_length()] = route = named(name), key
                if plan.nodes[name].is_approval and proof.ending_of(name, key) == "succeeded":
                    approving[route] = route[0]
    gates: dict[str, Gate] = {}
    known: dict[tuple[Way, frozenset[str]], Gate] = {}

    def gate(common: Way, guards: frozenset[str]) -> Gate:
        facts = (
            (holds, bit) for holds, mask in zip((True, False), common, strict=True) for bit in _bits(mask)
        )
        routes = frozenset(filter(None, map(by_fact.get, facts)))
        sure = {approving[route] for route in routes if route in approving}
        nearest = frozenset(map(named, guards))
        # An approval that ends a loop leaves no fact outside it, so the guards are followed too.
        behind = [{name, *gates[name].approvals} for name in nearest if name in gates]
        approvals = frozenset(sure.union(set.intersection(*behind) if behind else ()))
        return Gate(routes, approvals, nearest, nearest - approvals)

    for name, runs in proof.runs.items():
        if runs.ways:
            if (state := (_common(runs.ways), runs.guards)) not in known:
                known[state] = gate(*state)
            gates[named(name)] = known[state]
    return gates
