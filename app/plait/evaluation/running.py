"""Carries an eval: several cells at a time, within its budget, and on from where it was cut off."""

import asyncio
import os
import time
from collections.abc import Callable, Collection
from contextlib import closing
from typing import Any

from msgspec import structs

from plait.evaluation.concluding import baseline_of, concluded, summaries
from plait.evaluation.loading import Eval, load
from plait.evaluation.marking import Marker
from plait.evaluation.performing import Performer
from plait.evaluation.places import evals_file
from plait.evaluation.results import Cell, EvalResult
from plait.evaluation.sections import MOST_RUNS
from plait.evaluation.store import Store
from plait.project import Project
from plait_engine.budget import Budget
from plait_engine.debugging.record import digest
from plait_engine.errors import Invalid, listed, suggest
from plait_engine.journal import Journal
from plait_engine.language import sayable, tr
from plait_engine.ports import Usage

# After so many errors in a row, something is wrong that more runs would only pay to find again.
_HOPELESS = 10


class Evaluation:
    """One eval, to be run once. The options replace those in its file, and `budget` is in US dollars.

    An unfinished eval is carried on, unless `resume` is False. With True, a finished one's runs are used too.
    """

    def __init__(
        self,
        project: Project,
        spec: Eval,
        *,
        variants: Collection[str] = (),
        limit: int | None = None,
        repeats: int | None = None,
        concurrency: int | None = None,
        budget: float | None = None,
        resume: bool | None = None,
    ) -> None:
        variants = [variants] if isinstance(variants, str) else variants
        for name in (name for name in variants if name not in spec.variants):
            mend = suggest(name, spec.variants, tr("It has {variants}.", variants=listed(spec.variants)))
            raise Invalid.because(
                "usage",
                tr(
                    "The eval '{name}' has no variant '{other}'. {mend}",
                    name=spec.name,
                    other=name,
                    mend=mend,
                ),
                spec.file,
            )
        if min(limit or 1, repeats or 1, concurrency or 1) < 1 or not (budget or 0) >= 0:
            raise Invalid.because("usage", tr("A limit, a budget and the like cannot be below 0."))
        self.project, self.spec, self._resume = project, spec, resume
        self.variants = [name for name in spec.variants if not variants or name in variants]
        self.cases, self.repeats = spec.cases[:limit], repeats or spec.section.repeats
        self.planned = len(self.cases) * len(self.variants) * self.repeats
        if self.planned > MOST_RUNS:
            raise Invalid.because(
                "too-large",
                tr("An eval may make {most_runs:,} runs. Ask for fewer repeats.", most_runs=MOST_RUNS),
            )
        self._concurrency = concurrency or spec.section.concurrency
        self._budget = spec.section.budget if budget is None else Budget(cost_usd=budget, tokens=None)
        self.cells: list[Cell] = []
        self.listeners: list[Callable[[Cell], None]] = []
        self.stopped: str | None = None
        self._performer: Performer | None = None
        self._paid_for = self._errors_in_a_row = 0
        # A baseline that cannot be read is found now, and not after paying.
        self._baseline = baseline_of(spec.root, spec.file, spec.name)

    @property
    def spent(self) -> Usage:
        return self._performer.spent if self._performer else Usage()

    def stop(self) -> None:
        """Starts no more runs, and lets those in hand end. A second call cancels those too."""
        if self.stopped and self._performer:
            self._performer.stop()
        self.stopped = self.stopped or sayable("It was stopped.")

    async def run(self) -> EvalResult:
        spec = self.spec
        store, wanted = (
            Store(spec.root, spec.file, spec.name),
            digest([self.variants, len(self.cases), self.repeats]),
        )
        with store.held():
            series = store.series()
            if series is None or self._resume is False or (series.finished and not self._resume):
                series = store.begin_series(wanted)
            elif series.finished:
                store.keep_series(series := structs.replace(series, wanted=wanted, finished=False))
            with closing(Journal(store.runs)) as journal:
                self._performer = Performer(journal, series.salt)
                await self._carry(Marker(self.project, spec, self._performer))
            result = await asyncio.to_thread(self._keep_result, store)
            # Trying out one part must not give up the runs of a larger eval that is unfinished.
            if result.is_whole and (wanted == series.wanted or not result.partial):
                store.keep_series(structs.replace(series, finished=True))
        return result

    async def _carry(self, marker: Marker) -> None:
        running: set[asyncio.Task[tuple[Cell | None, bool]]] = set()

        async def take_some() -> None:
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                running.remove(task)
                self._take(*task.result())

        # In this order, the variants of an eval that is cut short have met the same rows.
        jobs = ((c, v, r) for r in range(self.repeats) for c in self.cases for v in self.variants)
        try:
            for job in jobs:
                while running and not self._has_room(len(running)):
                    await take_some()
                if self._budget and (overrun := self._budget.overrun(self.spent, 1)):
                    self.stopped = self.stopped or f"Its budget allows no more: {overrun}."
                if self.stopped:
                    break
                running.add(asyncio.create_task(marker.cell(*job)))
            while running:
                await take_some()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _has_room(self, running: int) -> bool:
        """Each run in hand is reckoned at the mean so far, so the budget is passed by about one run."""
        if running >= self._concurrency or not self._budget:
            return running < self._concurrency
        if not self._paid_for:
            return False
        spent, factor = self.spent, 1 + running / self._paid_for
        likely = Usage(round(spent.tokens * factor), 0, spent.cost_usd and spent.cost_usd * factor)
        return self._budget.overrun(likely, 1) is None

    def _take(self, cell: Cell | None, was_begun: bool) -> None:
        if cell is None:
            return
        self.cells.append(cell)
        self._paid_for += not (cell.reused or was_begun)
        self._errors_in_a_row = (self._errors_in_a_row + (not was_begun)) * (cell.state == "error")
        if self._errors_in_a_row >= _HOPELESS:
            self.stopped = self.stopped or f"It was stopped after {_HOPELESS} errors in a row."
        for listener in self.listeners:
            listener(cell)

    def so_far(self) -> EvalResult:
        """Without verdicts. Any thread may ask."""
        spec, rows = self.spec, [case.heading for case in self.cases]
        places = {row.id: number for number, row in enumerate(rows)}
        cells = sorted(self.cells[:], key=lambda c: (places[c.row], self.variants.index(c.variant), c.repeat))
        return EvalResult(
            file=spec.file,
            name=spec.name,
            at=time.time(),
            planned=self.planned,
            partial=(len(self.variants), len(rows)) != (len(spec.variants), len(spec.cases)),
            stopped=self.stopped if len(cells) < self.planned else None,
            spent=self.spent,
            min_score=spec.section.min_score,
            tolerance=spec.section.tolerance,
            scorers={name: scoring.rule for name, scoring in spec.scorings.items()},
            variants=summaries(self.variants, spec.scorings, cells),
            rows=rows,
            cells=cells,
        )

    def _keep_result(self, store: Store) -> EvalResult:
        """Verdicts are not stored: they follow the baseline, and the reader's language."""
        store.keep_result(result := self.so_far())
        return concluded(result, *self._baseline)


async def evaluate(
    project: Project,
    file: str | os.PathLike[str],
    *names: str,
    on_cell: Callable[[Cell], None] | None = None,
    **options: Any,
) -> list[EvalResult]:
    """Runs a file's evals, or those that are named, in turn. `options` are those of `Evaluation`."""
    specs = await asyncio.to_thread(load, project, evals_file(project.root / file), names)
    for name in set(names).difference(spec.name for spec in specs):
        raise Invalid.because("usage", f"There is no eval '{name}' in this file. Check its name.", str(file))
    evaluations = [Evaluation(project, spec, **options) for spec in specs]
    for evaluation in evaluations:
        evaluation.listeners += [on_cell] if on_cell else []
    return [await evaluation.run() for evaluation in evaluations]
