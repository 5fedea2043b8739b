"""How results read, in the window and in the terminal alike."""

from plait import wording
from plait.evaluation.baselines import PASSED
from plait.evaluation.results import EvalResult, Summary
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
        gain = shift.new - shift.old
        return (
            f"{_AGAINST[change.verdict]} ({gain:+.1f})"
            if any(s.old != s.new for s in change.shifts)
            else "unchanged"
        )
    return ""


def headway(done: int, planned: int, errors: int, spent: Usage) -> str:
    parts = [f"{done:,} of {wording.count(planned, 'run')}"]
    return " · ".join(
        [*parts, *[wording.count(errors, "error")] * bool(errors), *wording.spending(spent, False)]
    )
