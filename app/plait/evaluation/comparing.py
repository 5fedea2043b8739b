"""Whether two sets of scores on the same rows differ by more than noise."""

from collections.abc import Mapping
from statistics import fmean
from typing import Literal, TypeAlias

from msgspec import Struct

from plait.evaluation.baselines import PASSED, Baseline, RowScores, Standing
from plait.evaluation.statistics import Repeats, chances
from plait_engine.errors import listed
from plait_engine.language import counted, tr

Verdict: TypeAlias = Literal["worse", "better", "same"]

# The share of evals in which noise alone may be taken for a regression.
FALSE_ALARMS = 0.025


class Shift(Struct, frozen=True):
    """One measure, over the rows that both sides have. `chance` is how often noise would move it so far."""

    measure: str
    old: float
    new: float
    chance: float
    verdict: Verdict
    worse_rows: list[str]

    def __str__(self) -> str:
        return f"{self.measure} {self.old:.1f} → {self.new:.1f}"


class Change(Struct, frozen=True, kw_only=True):
    """One variant, before and after. `rows` counts those that were paired, and costs are for one run."""

    eval: str
    variant: str
    verdict: Verdict | Literal["added", "removed", "incomparable"]
    old_score: float | None
    new_score: float | None
    old_cost_usd: float | None
    new_cost_usd: float | None
    scripted: bool
    rows: int = 0
    shifts: list[Shift] = []
    notes: list[str] = []


def changes(old: Mapping[str, Baseline], new: Mapping[str, Baseline]) -> list[Change]:
    """For every variant of every eval on either side."""
    nothing = Baseline({}, {})
    return [
        change
        for name in {**new, **old}
        for change in changes_in(name, old.get(name, nothing), new.get(name, nothing))
    ]


def changes_in(name: str, old: Baseline, new: Baseline, tolerance: float = 0) -> list[Change]:
    measures = [scorer for scorer, rule in new.scorers.items() if old.scorers.get(scorer) == rule]
    if old.scorers == new.scorers:
        measures.insert(0, PASSED)
    altered = [scorer for scorer in new.scorers | old.scorers if scorer not in measures]
    tests = len(old.variants.keys() & new.variants.keys())
    found = []
    for variant in new.variants | old.variants:
        before, after = old.variants.get(variant), new.variants.get(variant)
        rows, shifts, notes = 0, list[Shift](), list[str]()
        if before and after:
            rows, shifts = compare(before, after, measures, tests, tolerance)
            notes = _notes(before, after, rows, altered)
        found.append(
            Change(
                eval=name,
                variant=variant,
                verdict=(verdict_of(shifts) if shifts else "incomparable")
                if before and after
                else ("added" if after else "removed"),
                old_score=before.score if before else None,
                new_score=after.score if after else None,
                old_cost_usd=before.cost_usd if before else None,
                new_cost_usd=after.cost_usd if after else None,
                scripted=any(side.scripted for side in (before, after) if side),
                rows=rows,
                shifts=shifts,
                notes=notes,
            )
        )
    return found


def verdict_of(shifts: list[Shift]) -> Verdict:
    verdicts = {shift.verdict for shift in shifts}
    return "worse" if "worse" in verdicts else "better" if "better" in verdicts else "same"


def compare(
    old: Standing, new: Standing, measures: list[str], tests: int = 1, tolerance: float = 0
) -> tuple[int, list[Shift]]:
    """How many rows pair up, and how each measure moved. `tests` comparisons share the false alarms."""
    pairs = {
        name: (before, after)
        for name, after in sorted(new.rows.items())
        if (before := old.rows.get(name)) and before.key == after.key
    }
    means: dict[str, dict[str, tuple[float, float]]] = {measure: {} for measure in measures}
    dealt: list[tuple[Repeats, Repeats]] = []
    for name, (before, after) in pairs.items():
        shared = before.scores.keys() & after.scores.keys() & means.keys()
        for measure in shared:
            means[measure][name] = fmean(before.scores[measure]), fmean(after.scores[measure])
        dealt.append((_repeats(before, measures, shared), _repeats(after, measures, shared)))
    if not any(means.values()):
        return len(pairs), []
    has_noise = old.noisy or new.noisy or any(len(set(side)) > 1 for pair in dealt for side in pair)
    shifts = []
    for measure, chance in zip(measures, chances(dealt) if has_noise else [0.0] * len(measures), strict=True):
        if rows := means[measure]:
            was, now = map(fmean, zip(*rows.values(), strict=True))
            is_real = abs(now - was) > tolerance + 1e-9 and chance * tests <= FALSE_ALARMS
            verdict: Verdict = "same" if not is_real else "worse" if now < was else "better"
            worse = [name for name, (a, b) in rows.items() if b < a - 1e-9]
            chance = 1.0 if abs(now - was) < 1e-9 else round(chance, 4)
            shifts.append(Shift(measure, round(was, 2), round(now, 2), chance, verdict, worse))
    return len(pairs), shifts


def _repeats(row: RowScores, measures: list[str], shared: set[str]) -> list[tuple[float, ...]]:
    unscored = [0.0] * len(row.scores[PASSED])
    return list(zip(*(row.scores[one] if one in shared else unscored for one in measures), strict=True))


def _rows(number: int) -> str:
    return counted(number, tr("{n:,} row"), tr("{n:,} rows"))


def _notes(old: Standing, new: Standing, paired: int, altered: list[str]) -> list[str]:
    notes = []
    if altered:
        notes.append(
            tr(
                "These scorers are not as in the baseline, so are not compared: {altered}.",
                altered=listed(altered),
            )
        )
    if unpaired := len(new.rows) - paired:
        notes.append(
            tr("Not compared, being new or changed since the baseline: {unpaired}.", unpaired=_rows(unpaired))
        )
    if gone := len(old.rows.keys() - new.rows.keys()):
        notes.append(tr("In the baseline, but not scored now: {gone}.", gone=_rows(gone)))
    if old.scripted != new.scripted:
        notes.append(tr("One side has scripted model replies, and the other has not."))
    return notes
