"""What the planner has proved must happen before each node can run.

Sets of routes are bit masks, since in a chain each node comes after all the routes of those before it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from plait_engine.planning import Plan
from plait_engine.planning.ways import Way, Ways

# The route on which an approval has approved.
APPROVED = "(approved)"


class Routes:
    """Gives each route, as a node and a key, one bit for both sides of a comparison."""

    def __init__(self) -> None:
        self._positions: dict[tuple[str, str], int] = {}
        self._routes: list[tuple[str, str]] = []
        self.approving = 0

    def bit(self, node: str, key: str = APPROVED) -> int:
        if (position := self._positions.setdefault((node, key), len(self._routes))) == len(self._routes):
            self._routes.append((node, key))
            self.approving |= (key == APPROVED) << position
        return 1 << position

    def of(self, approvals: Iterable[str]) -> int:
        return reduce(or_, map(self.bit, approvals), 0)

    def out_of(self, nodes: Iterable[str]) -> int:
        wanted = set(nodes)
        return reduce(or_, (self.bit(*route) for route in self._routes if route[0] in wanted), 0)

    def within(self, mask: int) -> Iterator[tuple[str, str]]:
        while mask:
            yield self._routes[position := mask.bit_length() - 1]
            mask ^= 1 << position

    def nodes(self, mask: int) -> set[str]:
        return {node for node, _ in self.within(mask)}


class Gate(NamedTuple):
    """Every run that reaches a node took all of `routes`, and was approved by all of `approvals`.

    It was also approved by at least one of `nearest`, if there are any, and by all of one of the `options`.
    """

    routes: int
    approvals: int
    nearest: int
    options: frozenset[int]

    @property
    def optional(self) -> int:
        return self.nearest & ~self.approvals

    @property
    def is_exact(self) -> bool:
        """The planner merges very many ways into one, and an approval that ends a loop is in none."""
        return not self.nearest or (all(self.options) and not self.nearest & ~reduce(or_, self.options))

    def shortcuts(self, earlier: "Gate") -> list[int]:
        """The sets of approvals that are enough now, and were not."""
        return [now for now in self.options if all(was & ~now for was in earlier.options)]


def _common(ways: Ways) -> Way:
    return (
        ways[0]
        if len(ways) == 1
        else (reduce(and_, (w[0] for w in ways)), reduce(and_, (w[1] for w in ways)))
    )


class _Translation:
    """From the planner's facts to routes. A mask mostly adds a fact or two to one that is known."""

    def __init__(self) -> None:
        self.routes: dict[int, int] = {}
        self._known: dict[tuple[int, int], int] = {(0, 0): 0}

    def __call__(self, facts: int) -> int:
        rest, found = facts, 0
        # The length is in the key because Python hashes long runs of ones alike.
        while (known := self._known.get((length := rest.bit_length(), rest))) is None:
            found |= self.routes.get(length, 0)
            rest ^= 1 << length - 1
        self._known[facts.bit_length(), facts] = found | known
        return found | known


def gates_of(plan: Plan, routes: Routes, named: Callable[[str], str] = str) -> dict[str, Gate]:
    """With each id as `named` gives it. A node that can never run has no gate."""
    if (proof := plan.proof) is None:
        return {}
    holding, failing = _Translation(), _Translation()
    for (name, key), facts in proof.takes.items():
        if facts.ways and proof.runs[name].ways:
            (yes, no), (had_yes, had_no) = _common(facts.ways), _common(proof.runs[name].ways)
            # A route is known by the last of the facts that taking it adds.
            if last := max(yes & ~had_yes, no & ~had_no):
                approves = plan.nodes[name].is_approval and proof.ending_of(name, key) == "succeeded"
                bit = routes.bit(named(name), APPROVED if approves else key)
                (holding if last & yes else failing).routes[last.bit_length()] = bit
    gates: dict[str, Gate] = {}
    for name, (ways, _, guards) in proof.runs.items():
        if ways:
            (yes, no), nearest = _common(ways), list(map(named, guards))
            # An approval that ends a loop leaves no fact outside it, so the guards are followed too.
            behind = [gates[guard].approvals | routes.bit(guard) for guard in nearest if guard in gates]
            sure = reduce(and_, behind) if behind else 0
            options = frozenset(holding(way[0]) & routes.approving | sure for way in ways)
            gates[named(name)] = Gate(
                holding(yes) | failing(no), reduce(and_, options), routes.of(nearest), options
            )
    return gates
