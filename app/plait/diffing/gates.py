"""What the planner has proved must happen before each node can run."""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import and_
from typing import NamedTuple

from plait_engine.planning import Plan
from plait_engine.planning.ways import Way, Ways


class Gate(NamedTuple):
    """Every run that reaches a node took all of `routes`, and was approved by all of `approvals`.

    It was also approved by at least one of `nearest`, if there are any, and by all of one of the `options`.
    """

    routes: frozenset[tuple[str, str]]
    approvals: frozenset[str]
    nearest: frozenset[str]
    options: frozenset[frozenset[str]]

    @property
    def optional(self) -> frozenset[str]:
        return self.nearest - self.approvals

    @property
    def is_exact(self) -> bool:
        """The planner merges very many ways into one, and an approval that ends a loop is in none."""
        return not self.nearest or (all(self.options) and self.nearest <= frozenset().union(*self.options))

    def lets_more_through(self, earlier: "Gate") -> bool:
        return any(not any(was <= now for was in earlier.options) for now in self.options)


def _common(ways: Ways) -> Way:
    return reduce(and_, (yes for yes, _ in ways)), reduce(and_, (no for _, no in ways))


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (position := mask.bit_length())
        mask ^= 1 << position - 1


class Gates:
    """With each id as `named` gives it. A node that can never run has no gate."""

    def __init__(self, plan: Plan, named: Callable[[str], str] = str) -> None:
        # A route is known by the last of the facts that taking it adds: one that holds, or one that does not.
        self._routes: tuple[dict[int, tuple[str, str]], ...] = {}, {}
        self._approving: dict[int, str] = {}
        self._mask = 0
        self._named, self._gate = named, cache(self._work_out)
        self.by_node: dict[str, Gate] = {}
        if (proof := plan.proof) is None:
            return
        for (name, key), facts in proof.takes.items():
            if facts.ways and proof.runs[name].ways:
                (yes, no), (had_yes, had_no) = _common(facts.ways), _common(proof.runs[name].ways)
                if last := max(yes & ~had_yes, no & ~had_no):
                    self._routes[not last & yes][last.bit_length()] = named(name), key
                    if plan.nodes[name].is_approval and proof.ending_of(name, key) == "succeeded":
                        self._approving[last.bit_length()] = named(name)
                        self._mask |= last
        for name, runs in proof.runs.items():
            if runs.ways:
                self.by_node[named(name)] = self._gate(runs.ways, runs.guards)

    def _approvals_in(self, facts: int) -> frozenset[str]:
        return frozenset(map(self._approving.__getitem__, _bits(facts & self._mask)))

    def _work_out(self, ways: Ways, guards: frozenset[str]) -> Gate:
        common, nearest = _common(ways), frozenset(map(self._named, guards))
        taken = (
            routes.get(bit)
            for routes, facts in zip(self._routes, common, strict=True)
            for bit in _bits(facts)
        )
        # An approval that ends a loop leaves no fact outside it, so the guards are followed too.
        behind = [self.by_node[name].approvals | {name} for name in nearest if name in self.by_node]
        sure = reduce(and_, behind) if behind else frozenset()
        options = frozenset(self._approvals_in(yes) | sure for yes, _ in ways)
        return Gate(frozenset(filter(None, taken)), reduce(and_, options), nearest, options)
