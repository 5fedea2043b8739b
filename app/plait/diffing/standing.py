"""Puts the changes in tests, scores and cost into words."""

from collections.abc import Iterator

from plait import wording
from plait.diffing.outcomes import Case, Outcomes, Tests
from plait.history.tables import dollars
from plait.wording import count

SCORE_HEADS = ("Eval", "Variant", "Passed", "Cost of a run", "Verdict")
_CAUSES = {
    "invalid": "It cannot start",
    "route": "It takes another route",
    "unanswered": "A call has no answer",
    "changed": "A prompt or code has changed since it was recorded",
    "arguments": "A call has other arguments",
    "unreached": "A node that should decide does not run",
    "unused": "An answer goes unused",
}
_VERDICTS = {"same": "no real change", "incomparable": "not comparable"}


def _shift(old: str, new: str) -> str:
    return new if old == new else f"{old} → {new}"


def _case(case: Case, *, is_there: bool) -> str:
    cause = _CAUSES.get(case.why, "It does not go as expected") + f" at '{case.path}'" * bool(case.path)
    return f"'{case.name}' in '{case.file}'." + f" {cause}." * bool(case.why and is_there)


def test_lines(tests: Tests) -> Iterator[tuple[int, str]]:
    """Each with how deep it stands in a list."""
    old, new = tests.old, tests.new
    if not (old.cases or new.cases or tests.problems):
        yield 0, "There are no tests. Save a run as one with 'plait test --from-run RUN'."
        return
    earlier = f"Before, {old.passed:,} of {old.cases:,} did." if old.cases else "None ran before."
    yield 0, f"{new.passed:,} of {new.cases:,} pass. {earlier}"
    groups = {
        "Passed before, and fail now": tests.broken,
        "New and failing, or still failing": tests.failing,
        "Removed": tests.removed,
        "Pass again": tests.mended,
        "New, and passing": tests.added,
    }
    if tests.problems:
        yield 0, "Some tests cannot run:"
        yield from ((1, f"'{problem.file}': {problem.message}") for problem in tests.problems)
    for title, cases in groups.items():
        if cases:
            yield 0, f"{title}:"
            yield from ((1, _case(case, is_there=cases is not tests.removed)) for case in cases)
    yield 0, f"Branches that no test takes: {_shift(f'{old.untested:,}', f'{new.untested:,}')}."
    yield from ((1, f"'{branch}'") for branch in tests.newly_untested)


def score_rows(outcomes: Outcomes) -> Iterator[tuple[str, ...]]:
    for score in outcomes.scores:
        change = score.change
        sides = [(change.old_score, change.old_cost_usd), (change.new_score, change.new_cost_usd)]
        passed = ["–" if value is None else f"{value:.1f}%" for value, _ in sides]
        cost = ["–" if value is None else dollars(cost) for value, cost in sides]
        moved = [str(shift) for shift in change.shifts if shift.verdict != "same"]
        verdict = [
            "not run again" if score.is_stale else _VERDICTS.get(change.verdict, change.verdict),
            *moved,
            *[wording.SCRIPTED] * change.scripted,
        ]
        yield (
            f"'{score.file}' '{change.eval}'",
            f"'{change.variant}'",
            _shift(*passed),
            _shift(*cost),
            ", ".join(verdict),
        )


def score_notes(outcomes: Outcomes) -> Iterator[str]:
    tests = outcomes.tests
    if not outcomes.scores:
        yield "No eval has a committed baseline, so there are no scores to compare."
    elif not outcomes.is_fresh:
        yield "These scores are those of the committed baselines. The evals were not run for this report."
    yield from (f"'{score.change.eval}': {note}" for score in outcomes.scores for note in score.change.notes)
    yield from (f"'{problem.file}': {problem.message}" for problem in outcomes.problems)
    if tests.old.tokens or tests.new.tokens:
        tokens = _shift(f"{tests.old.tokens:,}", f"{tests.new.tokens:,}")
        cost = _shift(dollars(tests.old.cost_usd), dollars(tests.new.cost_usd))
        cases = count(tests.costed, "test")
        yield f"As recorded for the {cases} passing on both sides: {tokens} tokens, {cost}."


def plain_lines(outcomes: Outcomes) -> Iterator[str]:
    yield from ("", "Tests", *(f"{'  ' * (depth + 1)}{words}" for depth, words in test_lines(outcomes.tests)))
    yield from ("", "Scores and cost")
    for name, variant, passed, cost, verdict in score_rows(outcomes):
        yield f"  {name} {variant}: {passed} passed, {cost} a run, {verdict}"
    yield from (f"  {note}" for note in score_notes(outcomes))
