"""How results read, in the window and in the terminal alike."""

from plait import wording
from plait.evaluation.baselines import PASSED
from plait.evaluation.results import Cell, EvalResult, Summary
from plait_engine.ports import Usage

_AGAINST = {"worse": "worse", "better": "better", "same": "no clear change"}


def cost_of(summary: Summary) -> str:
    """For one run."""
    return wording.price(Usage(round(summary.tokens), 0, summary.cost_usd), summary.scripted)


def score_of(summary: Summary, measure: str = PASSED) -> str:
    return str(summary.measures.get(measure, "–"))


def against_first(summary: Summary) -> str:
    return {**_AGAINST, "same": "no clear difference"}.get(summary.against_first or "", "")


def against_baseline(result: EvalResult, variant: str) -> str:
    for change in (change for change in result.changes if change.variant == variant):
        if not change.shifts:
            return "not in it" if change.verdict == "added" else "not comparable"
        shift = next(one for one in change.shifts if one.verdict == change.verdict)
        gain = f"{shift.measure} " * (shift.measure != PASSED) + f"{shift.new - shift.old:+.1f}"
        return (
            f"{_AGAINST[change.verdict]} ({gain})"
            if any(s.old != s.new for s in change.shifts)
            else "unchanged"
        )
    return ""


def headway(done: int, planned: int, errors: int, spent: Usage) -> str:
    parts = [f"{done:,} of {wording.count(planned, 'run')}"]
    return " · ".join(
        [*parts, *[wording.count(errors, "error")] * bool(errors), *wording.spending(spent, False)]
    )


def headway_of(result: EvalResult) -> str:
    return headway(
        len(result.cells), result.planned, sum(one.errors for one in result.variants), result.spent
    )


def figures(result: EvalResult) -> list[list[str]]:
    """A table with a column for each variant, under its name."""
    variants = result.variants
    table = [
        ["", *(one.variant for one in variants)],
        ["passed, %", *map(score_of, variants)],
        ["against the baseline", *(against_baseline(result, one.variant) for one in variants)],
        [f"against {variants[0].variant}", *map(against_first, variants)],
        *([name, *(score_of(one, name) for one in variants)] for name in result.scorers),
        ["cost of a run", *map(cost_of, variants)],
        ["median time", *(wording.duration(one.seconds) if one.runs else "–" for one in variants)],
    ]
    return [line for line in table if any(line[1:])]


def scores_of(cell: Cell) -> list[str]:
    return [f"{name} scored {one.score:g}." for name, one in cell.scores.items() if one.passed]


def verdict_of(result: EvalResult) -> list[str]:
    """For a result that has no problems to tell."""
    scores = ", ".join(
        f"{one.variant} {one.measures[PASSED].mean:.0f}%" for one in result.variants if one.runs
    )
    return [f"Passed: {scores}.", *["Nothing is worse than the baseline."] * bool(result.changes)] * result.ok
