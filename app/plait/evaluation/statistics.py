"""Intervals and paired tests. Scores run from 0 to 100."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import TypeAlias

# One row's repeats, each with a score for every measure.
Repeats: TypeAlias = Sequence[Sequence[float]]

_Z = 1.96
_SHUFFLES = 10_000


def interval(rows: Sequence[float]) -> tuple[float, float, float]:
    """The mean of the rows' own means, and its 95% interval.

    About two rows of 0 and two of 100 are added first, as Agresti and Coull do for a proportion, so that a
    few rows that agree do not pass for certainty.
    """
    added, mean = _Z**2 / 2, fmean(rows)
    count = len(rows) + 2 * added
    centre = (sum(rows) + 100 * added) / count
    squares = sum((row - centre) ** 2 for row in rows) + added * (centre**2 + (100 - centre) ** 2)
    reach = _Z * math.sqrt(squares) / count
    return mean, max(0.0, min(mean, centre - reach)), min(100.0, max(mean, centre + reach))


def chances(pairs: Sequence[tuple[Repeats, Repeats]]) -> list[float]:
    """For each measure, how often noise alone would move any measure as far in the same direction.

    If nothing has changed, a row's repeats could as well have fallen to either side. So they are dealt out
    afresh many times, within their row alone, and the change that was seen is ranked among those deals.
    """
    import numpy as np

    chance = np.random.default_rng(0)
    measures = len(pairs[0][0][0])
    seen, dealt = np.zeros(measures), np.zeros((_SHUFFLES, measures))
    deals = {}
    for old, new in pairs:
        if all(repeat == old[0] for repeat in (*old, *new)):
            continue
        shape, scores = (len(old), len(new)), np.array([*old, *new], float)
        weights = np.repeat([-1 / len(old), 1 / len(new)], shape)
        if shape not in deals:
            shuffled = chance.permuted(np.tile(weights, (_SHUFFLES // 2, 1)), axis=1)
            deals[shape] = np.vstack([shuffled, shuffled[:, ::-1]])
        seen += weights @ scores
        dealt += (deals[shape] @ scores).take(chance.integers(_SHUFFLES, size=_SHUFFLES), axis=0)
    spread = np.maximum(dealt.std(axis=0), 1e-6)
    seen, dealt = seen / spread, dealt / spread
    # Ranking against the most extreme measure keeps more scorers from bringing more false alarms.
    falls, rises = -dealt.min(axis=1), dealt.max(axis=1)
    return [
        (1 + int(((falls if move < 0 else rises) >= abs(move) - 1e-6).sum())) / (1 + _SHUFFLES)
        for move in seen
    ]
