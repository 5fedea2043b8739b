"""Runs one cell and scores it. A judge's call is a run too, so it is never paid for twice."""

from dataclasses import replace
from functools import partial

import yaml
from msgspec import UNSET

from plait.checking import check
from plait.evaluation.cases import Case, inputs_for
from plait.evaluation.datasets import main_output
from plait.evaluation.loading import Eval
from plait.evaluation.performing import Performed, Performer, Stage, steps_of
from plait.evaluation.results import Cell, Score
from plait.evaluation.scorers import Exhibit, Fails, Mark
from plait.evaluation.standins import script_of
from plait.project import Project
from plait.testing.player import Player
from plait_engine.document.tree import Document
from plait_engine.errors import Failure, Invalid
from plait_engine.inputs import check_inputs
from plait_engine.paths import without_passes
from plait_engine.ports import Attempt, Usage
from plait_engine.trace import Trace
from plait_engine.values import Json, as_text

# As much as a spreadsheet's cell holds.
_OUTPUT_CHARACTERS = 32_000


class Marker:
    def __init__(self, project: Project, spec: Eval, performer: Performer) -> None:
        self._project, self._eval, self._performer = project, spec, performer
        self._stages = {name: Stage(project, *variant) for name, variant in spec.variants.items()}
        self._scorer_stages: dict[str, Stage] = {}

    async def cell(self, case: Case, variant: str, repeat: int) -> tuple[Cell | None, bool]:
        """The cell, or None if it was stopped; and whether an earlier sitting had begun it."""
        stage, section, runs = self._stages[variant], self._eval.section, list[Performed]()
        scores: dict[str, Score] = {}
        try:
            inputs = check_inputs(stage.plan, inputs_for(stage.plan, case.inputs))
        except Invalid as refusal:  # Only a row that expects an error gets this far with such inputs.
            trace, trouble = Trace(), None
            trace.status, trace.error = "failed", " ".join(one.message for one in refusal.diagnostics)
        else:
            written = section.write_result if "write_result" in section.model_fields_set else UNSET
            standing_in = case.answers, section.approve, [] if written is UNSET else [written]

            def player() -> Player:
                script = script_of(case.answers)
                return Player(
                    stage.checked, script, live=stage.live, write_result=written, approves=section.approve
                )

            key = variant, case.heading.id, repeat, standing_in
            runs.append(await self._performer.perform(stage, key, inputs, player))
            trace, trouble = runs[0].trace, runs[0].trouble
        names = _names(case, trace, stage)
        for name in () if trouble else case.expected:
            before = len(runs)
            try:
                mark = await self._mark(name, case, names, trace, runs)
            except Failure as failure:
                trouble = f"The scorer '{name}' gave no score. {failure}"
                break
            score = round(mark.score, 2)
            passed = score >= self._eval.scorings[name].scorer.pass_mark and not mark.flagged
            run_id = runs[-1].trace.run_id if len(runs) > before else None
            scores[name] = Score(score, passed, mark.reason[:2000], mark.flagged, run_id)
        known = any(run.known for run in runs)
        if any(run.trace.status == "cancelled" for run in runs):
            return None, known
        own, all_ = _attempts(trace), [one for run in runs for one in _attempts(run.trace)]
        return Cell(
            row=case.heading.id,
            variant=variant,
            repeat=repeat,
            state="error"
            if trouble
            else "passed"
            if all(one.passed for one in scores.values())
            else "failed",
            run_id=trace.run_id,
            output=as_text(main_output(trace.outputs))[:_OUTPUT_CHARACTERS] if trace.outputs else "",
            error=trouble or trace.error,
            scores={} if trouble else scores,
            usage=_paid(own),
            judging=_paid(all_[len(own) :]),
            seconds=round(trace.working_time(trace.root.started, trace.updated), 4),
            scripted=any(one.scripted for one in all_),
            noisy=not all(one.scripted for one in all_),
            reused=bool(runs) and all(run.reused for run in runs),
        ), known

    async def _mark(
        self, name: str, case: Case, names: dict[str, Json], trace: Trace, runs: list[Performed]
    ) -> Mark:
        scorer, _, reading, _ = self._eval.scorings[name]
        expected = case.expected[name]
        if trace.status == "failed" and not isinstance(scorer, Fails):
            return Mark(0, "The run failed.")
        try:
            actual = (
                reading.filled(names)
                if reading
                else scorer.default_actual(main_output(trace.outputs), trace.outputs, expected)
            )
        except Failure as missing:
            return Mark(0, str(missing))
        folder = (self._eval.root / self._eval.file).parent
        return await scorer.mark(
            Exhibit(actual, expected, names, folder, partial(self._perform, name, trace, runs))
        )

    async def _perform(
        self, name: str, judged: Trace, runs: list[Performed], node: dict[str, Json], given: Json
    ) -> Json:
        stage = self._scorer_stages.get(name) or self._scorer_stages.setdefault(
            name, self._stage_for(name, node)
        )
        key, player = (
            (judged.run_id, self._eval.scorings[name].rule),
            partial(Player, stage.checked, {}, live=stage.live),
        )
        runs.append(
            run := await self._performer.perform(stage, key, {"given": given}, player, must_succeed=True)
        )
        if run.trace.status != "succeeded":
            raise Failure((run.trouble or run.trace.error or "").removeprefix("score: "))
        return run.trace.outputs["score"]

    def _stage_for(self, name: str, node: dict[str, Json]) -> Stage:
        """A workflow of one node, which sees the same models as the first variant."""
        fields = {"id": "score"} | {key: value for key, value in node.items() if value is not None}
        text = yaml.safe_dump(
            {"workflow": {"id": "scorer", "nodes": [fields]}}, allow_unicode=True, sort_keys=False
        )
        file, first = f"{self._eval.file} ({name})", next(iter(self._stages.values()))
        checked = check(self._eval.root, Document(text, file))
        return Stage(
            self._project, replace(checked, settings={file: first.checked.settings[first.plan.file]})
        )


def _attempts(trace: Trace) -> list[Attempt]:
    return [event.attempt for step in steps_of(trace) for event in step.attempts]


def _paid(attempts: list[Attempt]) -> Usage:
    return sum((one.usage for one in attempts if one.usage and not one.scripted), Usage())


def _names(case: Case, trace: Trace, stage: Stage) -> dict[str, Json]:
    """What a scorer's `actual` may read."""
    steps = sorted(
        (step.start for step in steps_of(trace) if step.start.kind == "tool"), key=lambda one: one.at
    )
    calls = [{"node": one.path, "tool": one.request["tool"], "args": one.request["args"]} for one in steps]
    ran = (path for path, span in trace.spans.items() if path and span.end and span.end.status == "succeeded")
    run = {
        "status": trace.status,
        "error": trace.error,
        "ran": list(dict.fromkeys(map(without_passes, ran))),
        "tools": [call["tool"] for call in calls],
        "calls": calls,
        "tokens": trace.root.usage.tokens,
        "cost_usd": trace.root.usage.cost_usd,
        "seconds": trace.working_time(trace.root.started, trace.updated),
    }
    nodes = trace.values_in("", (node.id for node in stage.plan.top.nodes))
    return {"outputs": trace.outputs, "nodes": nodes, "run": run, "inputs": case.inputs, "row": case.row}
