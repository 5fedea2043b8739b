"""Sets of runs, told apart by the branches that they take.

These are decision diagrams, in which equal sets are equal numbers. The planner's own sets may admit too
much, which suits a proof that something cannot happen. An import must also know that something always does.
"""

from collections.abc import Iterable
from functools import reduce
from typing import TypeAlias

When: TypeAlias = int
NEVER, ALWAYS = 0, 1


class Cases:
    def __init__(self) -> None:
        # For each set: the latest decision that matters to it, and the sets if that goes no and yes.
        self._parts: list[tuple[int, When, When]] = [(0, NEVER, NEVER), (0, ALWAYS, ALWAYS)]
        self._numbers: dict[tuple[int, When, When], When] = {}
        self._chosen: dict[tuple[When, When, When], When] = {}
        self._decisions = 0

    def split(self, runs: When) -> tuple[When, When]:
        """By a new decision: the runs in which it goes one way, and the rest."""
        self._decisions += 1
        return self._set(self._decisions, NEVER, runs), self._set(self._decisions, runs, NEVER)

    def both(self, first: When, second: When) -> When:
        return self._choose(first, second, NEVER)

    def without(self, runs: When, others: When) -> When:
        return self._choose(others, NEVER, runs)

    def any_of(self, sets: Iterable[When]) -> When:
        return reduce(lambda first, second: self._choose(first, ALWAYS, second), sets, NEVER)

    def exclusive(self, sets: Iterable[When]) -> bool:
        seen = NEVER
        for runs in sets:
            if self.both(seen, runs):
                return False
            seen = self.any_of([seen, runs])
        return True

    def _set(self, decision: int, no: When, yes: When) -> When:
        if no == yes:
            return no
        if (key := (decision, no, yes)) not in self._numbers:
            self._numbers[key] = len(self._parts)
            self._parts.append(key)
        return self._numbers[key]

    def _choose(self, test: When, then: When, otherwise: When) -> When:
        if test in (NEVER, ALWAYS) or then == otherwise:
            return then if test else otherwise
        if (key := (test, then, otherwise)) not in self._chosen:
            latest = max(self._parts[runs][0] for runs in key)
            no, yes = zip(*(self._halves(runs, latest) for runs in key), strict=True)
            self._chosen[key] = self._set(latest, self._choose(*no), self._choose(*yes))
        return self._chosen[key]

    def _halves(self, runs: When, decision: int) -> tuple[When, When]:
        latest, no, yes = self._parts[runs]
        return (no, yes) if latest == decision else (runs, runs)
