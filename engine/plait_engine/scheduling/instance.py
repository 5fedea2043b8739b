"""Runs one instance of one node: fills in its fields, tries it as often as it may, and is its context."""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pydantic import ValidationError

from plait_engine import limits
from plait_engine.document.tree import Keys
from plait_engine.errors import Failure, Inquiry, Invalid, PlaitError
from plait_engine.events import Answer, Asked, NodeEnded, NodeStarted, PassStarted, Retrying
from plait_engine.expressions import Formula, Variables
from plait_engine.expressions.parts import Part, parts_in
from plait_engine.fields import SideEffect
from plait_engine.inputs import check_inputs
from plait_engine.node import ERROR_ROUTE, Node, NodeField, Outcome, Pass
from plait_engine.paths import prefix_inside
from plait_engine.planning import PlannedNode
from plait_engine.planning.plan import SKILL, TRIGGER
from plait_engine.scheduling.host import StepOrder, Vouched
from plait_engine.scheduling.regions import Branches, Region, Slot, Stopped
from plait_engine.validation import explain
from plait_engine.values import Json, check, check_length, excerpt

if TYPE_CHECKING:
    from plait_engine.scheduling.scheduler import Boundary, ScopeRun
    from plait_engine.scheduling.uses import SkillUses


class InnerFailure(Failure):
    """A failure inside a node, or of its time limit. Its message names the path already."""


class Instance:
    __slots__ = (
        "boundary",
        "gathered",
        "guards",
        "host",
        "node",
        "outer",
        "path",
        "planned",
        "region",
        "steps",
        "visible",
    )
    node: Node
    boundary: "Boundary"

    def __init__(self, outer: "ScopeRun", planned: PlannedNode, path: str) -> None:
        self.outer, self.planned, self.path = outer, planned, path
        self.host = outer.scheduler.host
        self.region = outer.region
        self.steps = self.gathered = 0
        self.guards: tuple[str, ...] = ()

    async def run(self, visible: Variables) -> NodeEnded:
        host, planned = self.host, self.planned
        kind = planned.data["type"]
        try:
            self.start(visible)
            while True:
                try:
                    result = await self.attempt()
                    break
                except Failure as failure:
                    await self.prepare_retry(failure)
            outcome = result if type(result) is Outcome else Outcome(result)
            check(outcome.value)
        except Failure as failure:
            route = ERROR_ROUTE if ERROR_ROUTE in planned.reading.routes else None
            if route is None:
                # Before the node's end, so that no crash leaves a failed node in a scope that goes on.
                named = isinstance(failure, InnerFailure)
                self.outer.boundary.fail(str(failure) if named else f"{self.path}: {failure}")
            return NodeEnded(self.path, host.now(), kind, "failed", None, route, str(failure))
        except Stopped:
            return NodeEnded(self.path, host.now(), kind, "cancelled", note=self.outer.region.cause)
        return NodeEnded(
            self.path, host.now(), kind, outcome.status, outcome.value, outcome.route, outcome.note
        )

    def start(self, visible: Variables) -> None:
        reading, self.visible = self.planned.reading, visible
        shown: dict[str, Json] = {}
        try:
            self.fill(reading.filled, shown)
        finally:
            self.host.emit(NodeStarted(self.path, self.host.now(), reading.data["type"], shown))

    def fill(self, formulas: list[tuple[NodeField, Formula]], shown: dict[str, Json]) -> None:
        """Makes `node`, a copy of the planned one with its templates filled in."""
        reading, visible = self.planned.reading, self.visible
        assert reading.node is not None
        changes: dict[str, Json] = {}
        try:
            for field, formula in formulas:
                if formula.holes:
                    shown |= formula.operands(visible)
                value = formula.evaluate(visible)
                check(value)
                shown[field.key] = value
                changes[field.attribute] = field.check(value)
        except ValidationError as invalid:
            _, fault = explain(invalid.errors()[0], type(reading.node), (field.key,))
            raise Failure(f"{fault} It came to {excerpt(value)}; check what it refers to.") from None
        self.node = reading.node.model_copy(update=changes) if changes else reading.node

    async def attempt(self) -> Json | Outcome:
        node, planned = self.node, self.planned
        holds_nodes = planned.body is not None or planned.callee is not None
        # A skill node's limit is for each try on its ladder, so that running out of time climbs it.
        timeout = None if node.is_approval or (node.type == SKILL and planned.skills) else node.timeout
        if not (holds_nodes or timeout):
            return await self.run_node()
        boundary = self.boundary = self.outer.scheduler.open_boundary(self.path, self.outer.region)
        self.region = boundary.region
        if timeout:
            boundary.limit_time(timeout, f"{self.path}: it", "its 'timeout'")
        try:
            result = await self.run_node()
            # A late answer to a write is still its answer, but a scope that ran out of time has failed.
            if not (holds_nodes and boundary.failure):
                return result
        except Stopped:
            if boundary.failure is None:
                raise
        finally:
            self.region.close()
        raise InnerFailure(boundary.failure)

    async def run_node(self) -> Json | Outcome:
        try:
            return await self.node.run(self)
        except Vouched:
            return Outcome(None, note="No answer came, and a person marked it as done.")
        except (PlaitError, Stopped):
            raise
        except Exception as fault:
            # Other packages add node types, and a fault in one must not take the run down with it.
            raise Failure(f"The node type '{self.node.type}' raised {fault!r}.") from fault

    def may_retry(self, failure: Failure) -> bool:
        return not failure.final and self.host.trace.spans[self.path].retries < self.node.retry

    async def prepare_retry(self, failure: Failure) -> None:
        if not self.may_retry(failure):
            raise failure
        retries = self.host.trace.spans[self.path].retries
        with self.outer.region.interruptible():
            self.host.emit(Retrying(self.path, self.host.now(), str(failure)))
            await self.host.back_off(retries)
        self.steps = self.gathered = 0

    async def step(self, kind: str, request: Json, effect: SideEffect | None = None) -> Json:
        if kind == "model" and self.outer.scheduler.budgets:
            self.outer.scheduler.keep_to_budgets(self.path, self.steps)
        may_write = kind != "model" and effect != "readonly"
        reader = self.skills().reader() if may_write and self.outer.scheduler.offers.versions else ""
        while True:
            self.steps += 1
            order = StepOrder(
                self.path,
                self.steps - 1,
                self.outer.file,
                kind,
                request,
                effect,
                self.node.timeout,
                self.guards,
                reader,
            )
            try:
                return await self.host.step(self.region, order)
            except Inquiry as inquiry:
                answer = await self.question(inquiry.message, inquiry.schema)
                reply = {"state": inquiry.state} | (
                    {"answer": answer.data} if answer.choice == "answer" else {}
                )
                request = {**request, "replies": [*request.get("replies", ()), reply]}

    async def question(self, message: str, schema: Json) -> Answer:
        self.steps += 1
        asked = Asked(self.path, self.host.now(), self.steps - 1, "question", message, schema, True)
        return await self.host.ask(self.region, asked)

    async def ask(self, message: str, data: Json, *, editable: bool) -> Answer:
        self.steps += 1
        now, timeout = self.host.now(), self.node.timeout if self.node.is_approval else None
        question = Asked(
            self.path, now, self.steps - 1, "approval", message, data, editable, timeout and now + timeout
        )
        return await self.host.ask(self.region, question)

    def skills(self) -> "SkillUses":
        return self.outer.scheduler.open_skills(self)

    def parts(self, key: str) -> dict[Keys, list[Part]]:
        return dict(parts_in(self.planned.data.get(key), self.visible))

    @property
    def exit_reads_approval(self) -> bool:
        return self.planned.body is not None and self.planned.body.exit_reads_approval

    async def run_body(
        self, index: int | None, variables: dict[str, Json], region: Region | None = None
    ) -> Pass:
        body, outer, region = self.planned.body, self.outer, region or self.region
        assert body is not None
        self.enter_pass(index, variables, region)
        inside = Variables(outer.variables)
        inside.update(variables)
        prefix = prefix_inside(self.path, index)
        run = outer.scheduler.open_scope(body, outer.file, prefix, inside, self.boundary, region)
        await run.run()
        outputs = run.read(body.output, "Its output") if body.output else list(run.leaves().values())
        size = len(check(outputs))
        if not self.node.gives_last_output(self.planned.data):
            # As they come, so that no more items are paid for once their list cannot be kept.
            self.gathered += size
            check_length(self.gathered)
        leaving = body.exit is not None and run.read(body.exit, "Its exit test") == [True]
        return Pass(tuple(outputs), leaving, index is None and run.rejected)

    def enter_pass(self, index: int | None, variables: dict[str, Json], region: Region) -> None:
        if index not in (self.boundary.span.passes or ()):
            if region.cause is not None:
                raise Stopped
            if len(self.host.trace.spans) > limits.INSTANCES:
                message = f"too-large: a run may hold {limits.INSTANCES:,} node instances. Work in batches."
                raise Failure(message, final=True)
            self.host.emit(PassStarted(self.path, self.host.now(), index, variables))

    async def run_bodies(self, each: Iterable[dict[str, Json]], concurrency: int) -> list[Pass]:
        return await _Workers(self, each, concurrency).run()

    async def call(self, inputs: dict[str, Json]) -> Outcome:
        callee, scheduler = self.planned.callee, self.outer.scheduler
        assert callee is not None
        try:
            inputs = check_inputs(callee, inputs)
        except Invalid as refusal:
            raise Failure(" ".join(problem.message for problem in refusal.diagnostics), final=True) from None
        self.enter_pass(None, {TRIGGER: inputs}, self.region)
        if self.region.clock is None and "timeout" in callee.document.data["workflow"]:
            self.boundary.limit_time(callee.timeout, f"{self.path}: it", f"'timeout' in {callee.file}")
        outputs, rejected = await scheduler.run_workflow(callee, inputs, f"{self.path}/", self.boundary)
        return Outcome(outputs, status="rejected" if rejected else "succeeded")


class _Workers:
    """Takes items in order, with a task for each slot and one more for each item that waits for a person."""

    def __init__(self, instance: Instance, each: Iterable[dict[str, Json]], concurrency: int) -> None:
        self.instance = instance
        self.items = enumerate(each)
        self.upcoming = next(self.items, None)
        self.passes: dict[int, Pass] = {}
        self.complete = True
        self.free = asyncio.Semaphore(concurrency)
        self.vacancies = concurrency
        self.made_way = False
        self.branches = Branches(instance.host, instance.region)

    async def run(self) -> list[Pass]:
        self.hire()
        await self.branches.join()
        if not self.complete:
            raise Stopped
        return [self.passes[index] for index in range(len(self.passes))]

    def hire(self) -> None:
        if self.upcoming and self.vacancies > 0:
            self.vacancies -= 1
            self.branches.start(self.work)

    async def work(self) -> None:
        region = Region(self.instance.region)
        slot = region.slot = Slot(self.free)
        replaced = False

        def make_way() -> None:
            nonlocal replaced
            slot.give_up()
            if not replaced:
                replaced = self.made_way = True
                self.vacancies += 1
                self.hire()

        region.on_idle = make_way
        try:
            await slot.take_again()
            while self.upcoming and not replaced:
                (index, variables), self.upcoming = self.upcoming, next(self.items, None)
                self.hire()
                await self.run_item(index, variables, region)
                if self.made_way:
                    # An item whose approval was decided goes before those that have not begun.
                    slot.give_up()
                    await slot.take_again()
        finally:
            slot.give_up()
            region.close()

    async def run_item(self, index: int, variables: dict[str, Json], region: Region) -> None:
        boundary = self.instance.boundary
        try:
            self.passes[index] = await self.instance.run_body(index, variables, region)
        except Failure as failure:
            self.complete = False
            boundary.fail(f"{self.instance.path}[{index}]: {failure}")
        except Stopped:
            self.complete = False
            if index not in (boundary.span.passes or ()):
                self.upcoming = None
