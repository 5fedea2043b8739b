"""How results read, in the window and in the terminal alike."""

from plait import wording
from plait.evaluation.baselines import PASSED
from plait.evaluation.results import Cell, EvalResult, Summary
from plait_engine.language import counted, sayable, tr
from plait_engine.ports import Usage

_AGAINST = {"worse": sayable("worse"), "better": sayable("better"), "same": sayable("no clear change")}


def runs(number: int) -> str:
    return counted(number, tr("{n:,} run"), tr("{n:,} runs"))


def cost_of(summary: Summary) -> str:
    """For one run."""
    return wording.price(Usage(round(summary.tokens), 0, summary.cost_usd), summary.scripted)


def score_of(summary: Summary, measure: str = PASSED) -> str:
    return str(summary.measures.get(measure, "–"))


def against_first(summary: Summary) -> str:
    if summary.against_first == "same":
        return tr("no clear difference")
    return tr(_AGAINST[summary.against_first]) if summary.against_first else ""


def against_baseline(result: EvalResult, variant: str) -> str:
    for change in (change for change in result.changes if change.variant == variant):
        if not change.shifts:
            return tr("not in it") if change.verdict == "added" else tr("not comparable")
        shift = next(one for one in change.shifts if one.verdict == change.verdict)
        gain = f"{shift.measure} " * (shift.measure != PASSED) + f"{shift.new - shift.old:+.1f}"
        return (
            f"{tr(_AGAINST[change.verdict])} ({gain})"
            if any(s.old != s.new for s in change.shifts)
            else tr("unchanged")
        )
    return ""


def headway(done: int, planned: int, errors: int, spent: Usage) -> str:
    parts = [tr("{done:,} of {runs}", done=done, runs=runs(planned))]
    parts += [counted(errors, tr("{n:,} error"), tr("{n:,} errors"))] * bool(errors)
    return " · ".join([*parts, *wording.spending(spent, False)])


def headway_of(result: EvalResult) -> str:
    return headway(
        len(result.cells), result.planned, sum(one.errors for one in result.variants), result.spent
    )


def figures(result: EvalResult) -> list[list[str]]:
    """A table with a column for each variant, under its name."""
    variants = result.variants
    table = [
        ["", *(one.variant for one in variants)],
        [tr("passed, %"), *map(score_of, variants)],
        [tr("against the baseline"), *(against_baseline(result, one.variant) for one in variants)],
        [tr("against {variant}", variant=variants[0].variant), *map(against_first, variants)],
        *([name, *(score_of(one, name) for one in variants)] for name in result.scorers),
        [tr("cost of a run"), *map(cost_of, variants)],
        [tr("median time"), *(wording.duration(one.seconds) if one.runs else "–" for one in variants)],
    ]
    return [line for line in table if any(line[1:])]


def verdicts(result: EvalResult) -> dict[tuple[str, str], str]:
    """The verdicts among the `figures`, by their line's title and their variant."""
    baseline, first = tr("against the baseline"), tr("against {variant}", variant=result.variants[0].variant)
    found = {(first, one.variant): str(one.against_first) for one in result.variants if one.against_first}
    return found | {(baseline, one.variant): one.verdict for one in result.changes}


def scores_of(cell: Cell) -> list[str]:
    return [
        tr("{name} scored {score:g}.", name=name, score=one.score)
        for name, one in cell.scores.items()
        if one.passed
    ]


def verdict_of(result: EvalResult) -> list[str]:
    """For a result that has no problems to tell."""
    scores = ", ".join(
        f"{one.variant} {one.measures[PASSED].mean:.0f}%" for one in result.variants if one.runs
    )
    return [
        tr("Passed: {scores}.", scores=scores),
        *[tr("Nothing is worse than the baseline.")] * bool(result.changes),
    ] * result.ok
