"""What an eval has come to, as programs, `--json` and the editor get it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean, median
from typing import Literal

import msgspec
from msgspec import Struct

from plait.evaluation.baselines import PASSED, Baseline, RowScores, Standing
from plait.evaluation.comparing import Change, Verdict
from plait.evaluation.statistics import interval
from plait_engine.errors import Invalid
from plait_engine.ports import Usage
from plait_engine.values import excerpt

FORMAT = 1
_MADE_ID = re.compile(r"[0-9a-f]{8}(-\d+)?")


class Score(Struct, frozen=True, gc=False):
    """`run_id` is that of the judge's or the function's own run."""

    score: float
    passed: bool
    reason: str = ""
    flagged: bool = False
    run_id: str | None = None


class Cell(Struct, frozen=True, kw_only=True):
    """One run of one row by one variant. With the state `error` it has no scores, and counts in no mean.

    `usage` is the run's own, and `judging` its judges'. `output` is the start of what it gave.
    In a conversation, `run_id` is the last turn's.
    """

    row: str
    variant: str
    repeat: int
    state: Literal["passed", "failed", "error"]
    run_id: str
    earlier_turns: list[str] = []
    output: str
    error: str | None
    scores: dict[str, Score]
    usage: Usage
    judging: Usage
    seconds: float
    scripted: bool
    noisy: bool
    reused: bool

    @property
    def reason(self) -> str:
        missed = ((name, one) for name, one in self.scores.items() if not one.passed)
        faults = (f"{name} scored {one.score:g}. {one.reason}".strip() for name, one in missed)
        return self.error if self.error and self.state != "passed" else " ".join(faults)


class Heading(Struct, frozen=True, gc=False):
    """A row: its id, a digest of what it gives and expects, and the start of its inputs."""

    id: str
    key: str
    label: str

    @property
    def title(self) -> str:
        """An id that the data did not give means nothing to a reader."""
        return f"'{excerpt(self.label, 40)}'" if _MADE_ID.fullmatch(self.id) else self.id


class Measure(Struct, frozen=True):
    """A mean over rows, from 0 to 100, with its 95% interval."""

    mean: float
    low: float
    high: float
    rows: int

    def __str__(self) -> str:
        return f"{self.mean:.1f} ({self.low:.0f}–{self.high:.0f})"


class Summary(Struct, frozen=True, kw_only=True):
    """One variant. `measures` has `passed` and each scorer. Cost, tokens and seconds are for one run."""

    variant: str
    runs: int
    errors: int
    flagged: int
    measures: dict[str, Measure]
    cost_usd: float | None
    tokens: float
    seconds: float
    scripted: bool
    against_first: Verdict | None = None


class EvalResult(Struct, frozen=True, kw_only=True):
    """It is `ok` unless it has `problems`. `spent` is what this sitting paid, judges included.

    It is `partial` if only some rows or variants were asked for. `changes` compares it with its baseline.
    """

    format: int = FORMAT
    file: str
    name: str
    ok: bool = True
    problems: list[str] = []
    notes: list[str] = []
    at: float
    planned: int
    partial: bool = False
    stopped: str | None = None
    spent: Usage = Usage()
    min_score: float | None = None
    tolerance: float = 0
    scorers: dict[str, str]
    variants: list[Summary]
    changes: list[Change] = []
    rows: list[Heading]
    cells: list[Cell]

    @property
    def is_whole(self) -> bool:
        """Whether every run that was asked for has its scores."""
        return sum(cell.state != "error" for cell in self.cells) == self.planned

    def as_baseline(self) -> Baseline:
        variants = {}
        for one in (one for one in self.variants if one.runs):
            cells = [cell for cell in self.cells if cell.variant == one.variant]
            scores = scores_by_row(cells)
            variants[one.variant] = Standing(
                score=one.measures[PASSED].mean,
                cost_usd=one.cost_usd,
                tokens=one.tokens,
                scripted=one.scripted,
                noisy=any(cell.noisy for cell in cells),
                rows={row.id: RowScores(row.key, scores[row.id]) for row in self.rows if row.id in scores},
            )
        return Baseline(self.scorers, variants)


def scores_by_row(cells: Iterable[Cell]) -> dict[str, dict[str, list[float]]]:
    """Each row's repeats go from best to worst, since their order means nothing and would only make diffs."""
    repeats: defaultdict[str, list[dict[str, float]]] = defaultdict(list)
    for cell in (cell for cell in cells if cell.state != "error"):
        scores = {name: one.score for name, one in cell.scores.items()}
        repeats[cell.row].append({PASSED: 100.0 * (cell.state == "passed")} | scores)
    for some in repeats.values():
        some.sort(key=lambda scores: list(scores.values()), reverse=True)
    return {row: {name: [one[name] for one in some] for name in some[0]} for row, some in repeats.items()}


def summarise(variant: str, scorers: Iterable[str], cells: list[Cell]) -> Summary:
    scored = [cell for cell in cells if cell.state != "error"]
    rows, measures = scores_by_row(scored).values(), {}
    for name in (PASSED, *scorers):
        if means := [fmean(row[name]) for row in rows if name in row]:
            mean, low, high = (round(figure, 2) for figure in interval(means))
            measures[name] = Measure(mean, low, high, len(means))
    total, runs = sum((cell.usage for cell in scored), Usage()), len(scored) or 1
    return Summary(
        variant=variant,
        runs=len(scored),
        errors=len(cells) - len(scored),
        flagged=sum(any(one.flagged for one in cell.scores.values()) for cell in scored),
        measures=measures,
        cost_usd=total.cost_usd and float(f"{total.cost_usd / runs:.4g}"),
        tokens=round(total.tokens / runs, 1),
        seconds=round(median([cell.seconds for cell in scored] or [0]), 4),
        scripted=any(cell.scripted for cell in cells),
    )


class _Printed(Struct):
    evals: list[EvalResult]


def read_results(text: str | bytes, name: str = "") -> list[EvalResult]:
    """From what `plait eval --json` printed."""
    try:
        results = msgspec.json.decode(text, type=_Printed).evals
    except (msgspec.DecodeError, RecursionError) as problem:
        message = f"This is not what `plait eval --json` prints: {problem}. Run that again."
        raise Invalid.because("syntax", message, name) from None
    if any(result.format > FORMAT for result in results):
        raise Invalid.because("newer-format", "A newer Plait wrote these results. Upgrade Plait.", name)
    return results
