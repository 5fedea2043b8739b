"""Decides each node of a scope once, as soon as all that it waits for has settled."""

from plait_engine.budget import Budget
from plait_engine.errors import Failure, listed
from plait_engine.events import NodeEnded, RunEnded, ScopeFailing
from plait_engine.expressions import Variables
from plait_engine.language import keep_english
from plait_engine.node import ERROR_ROUTE
from plait_engine.paths import hidden_name
from plait_engine.planning import Plan, PlannedNode, Scope
from plait_engine.planning.offers import Offers
from plait_engine.planning.plan import TRIGGER, Result
from plait_engine.scheduling.host import Host
from plait_engine.scheduling.instance import Instance
from plait_engine.scheduling.regions import Branches, Clock, Region, Stopped
from plait_engine.scheduling.uses import SkillUses
from plait_engine.scheduling.watched import WatchedInstance, Watcher
from plait_engine.values import Json, check

STOPPED = "the run was stopped"
# Nodes that never wait would otherwise keep other branches, timers and Stop from their turn.
_NODES_PER_TURN = 128


class Scheduler:
    """One process's share of one run."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.spans = host.trace.spans
        self.region = Region()
        self.budgets: dict[str, tuple[Budget, Boundary]] = {}
        self.turn_left = _NODES_PER_TURN
        self.watcher: Watcher | None = None
        self.instance = Instance
        self.offers = Offers()

    def debug(self, watcher: Watcher | None) -> None:
        """From now on, nodes heed pins, changed inputs and the watcher. An ordinary run is spared that."""
        self.watcher, self.instance = watcher, WatchedInstance

    async def run(self, plan: Plan, inputs: dict[str, Json]) -> RunEnded:
        keep_english()
        self.offers = plan.skills
        root = Boundary(self, "", self.region)
        root.limit_time(plan.timeout, "The run", "'timeout' under 'workflow'")
        try:
            outputs, _ = await self.run_workflow(plan, inputs, "", root)
            if root.failure is None:
                return RunEnded("", self.host.now(), "succeeded", outputs)
        except Failure as failure:
            root.fail(str(failure))
        except Stopped:
            pass
        finally:
            self.region.close()
        return RunEnded("", self.host.now(), "failed" if root.failure else "cancelled", None, root.failure)

    def stop(self) -> None:
        """Ends the run as soon as its writes have settled, in a way that can be resumed."""
        self.region.stop(STOPPED)

    async def run_workflow(
        self, plan: Plan, inputs: dict[str, Json], prefix: str, boundary: "Boundary"
    ) -> tuple[dict[str, Json], bool]:
        """The outputs, and whether a node at the top was rejected with no `else`."""
        if plan.budget:
            self.budgets[boundary.path] = plan.budget, boundary
        variables = Variables()
        variables[TRIGGER] = inputs
        origin = self.host.trace.origin
        if origin and origin.alone and not prefix:
            variables.update(origin.values)
            alone = _Alone(self, plan.top, plan.file, prefix, variables, boundary, boundary.region)
            return await alone.run_only(plan.nodes[origin.alone]), False
        top = ScopeRun(self, plan.top, plan.file, prefix, variables, boundary, boundary.region)
        await top.run()
        if plan.outputs is None:
            return top.leaves(), top.rejected
        results = ((name, top.read(result, f"The output '{name}'")) for name, result in plan.outputs.items())
        outputs = {name: found[0] for name, found in results if found}
        check(outputs)
        return outputs, top.rejected

    def keep_to_budgets(self, path: str, number: int) -> bool:
        """Fails each workflow around a new model call that has spent its budget. Says whether any has."""
        if not self.budgets or ((step := self.spans[path].step(number)) and step.end):
            return False
        is_spent = False
        for span in self.host.trace.lineage(path):
            if span.path in self.budgets:
                budget, boundary = self.budgets[span.path]
                if overrun := budget.overrun(span.usage, span.retries + 1):
                    whose = f"'budget' of '{span.path}'" if span.path else "run's 'budget'"
                    boundary.fail(f"{path}: the {whose} allows no more model calls: {overrun}.")
                    is_spent = True
        return is_spent

    def open_scope(
        self, scope: Scope, file: str, prefix: str, variables: Variables, boundary: "Boundary", region: Region
    ) -> "ScopeRun":
        return ScopeRun(self, scope, file, prefix, variables, boundary, region)

    def open_skills(self, instance: Instance) -> SkillUses:
        return SkillUses(instance)

    def open_boundary(self, path: str, outer: Region) -> "Boundary":
        return Boundary(self, path, Region(outer))


class Boundary:
    """Where a failure stops spreading for now: one attempt of a container or a timed node, or the run."""

    __slots__ = ("host", "path", "region", "span")

    def __init__(self, scheduler: Scheduler, path: str, region: Region) -> None:
        self.host, self.path, self.region = scheduler.host, path, region
        self.span = scheduler.spans[path]
        if self.span.failing is not None:
            region.stop(self.span.failing)

    @property
    def failure(self) -> str | None:
        return self.span.failing

    def fail(self, error: str) -> None:
        if self.span.failing is None:
            self.host.emit(ScopeFailing(self.path, self.host.now(), error))
            self.region.stop(error)

    def limit_time(self, seconds: float, subject: str, setting: str) -> None:
        def expire() -> None:
            if self.region.cause is None:
                self.fail(f"{subject} timed out after {seconds:g} s. If it needs longer, raise {setting}.")

        self.region.clock = Clock(self.host, self.path, seconds, expire)


class ScopeRun:
    """One pass through one scope. Nodes that an earlier process or attempt settled are not run again."""

    __slots__ = (
        "boundary",
        "branches",
        "complete",
        "counts",
        "ends",
        "file",
        "prefix",
        "region",
        "scheduler",
        "scope",
        "variables",
    )

    def __init__(
        self,
        scheduler: Scheduler,
        scope: Scope,
        file: str,
        prefix: str,
        variables: Variables,
        boundary: Boundary,
        region: Region,
    ) -> None:
        self.scheduler, self.scope, self.file, self.prefix = scheduler, scope, file, prefix
        self.variables, self.boundary, self.region = variables, boundary, region
        self.counts = scope.wait_counts.copy()
        self.ends: dict[str, NodeEnded] = {}
        self.branches: Branches | None = None
        self.complete = True

    async def run(self) -> None:
        """Raises `Stopped` unless every node was decided, and none failed without a route."""
        if self.scope.roots:
            for root in self.scope.roots[1:]:
                self.branch(root)
            await self.follow(self.scope.roots[0])
        if self.branches:
            await self.branches.join()
        if not self.complete:
            raise Stopped

    def branch(self, planned: PlannedNode) -> None:
        self.branches = self.branches or Branches(self.scheduler.host, self.region)
        self.branches.start(self.follow, planned)

    async def follow(self, planned: PlannedNode | None) -> None:
        """Settles a node, then one that it frees, and so on. Only a fork costs a task."""
        scheduler, counts = self.scheduler, self.counts
        while planned is not None:
            scheduler.turn_left -= 1
            if scheduler.turn_left <= 0:
                scheduler.turn_left = _NODES_PER_TURN
                await scheduler.host.take_turn()
            await self.decide(planned)
            freed = None
            for dependant in planned.dependants:
                counts[dependant.position] -= 1
                if not counts[dependant.position]:
                    if freed is None:
                        freed = dependant
                    else:
                        self.branch(dependant)
            planned = freed

    async def decide(self, planned: PlannedNode) -> None:
        host, path = self.scheduler.host, self.prefix + planned.id
        span = self.scheduler.spans.get(path)
        earlier = span.end if span else None
        if span and earlier and span.settled:
            return self.settle(planned, earlier)
        visible = planned.view(self.variables)
        reason = self.why_skipped(planned, visible)
        # A node that began before the stop may hold a write, which has to be settled.
        if self.region.cause is not None and (earlier or not span) and not (reason and self.complete):
            self.complete = False
            if earlier or self.region.cause is STOPPED:
                return None
            reason = f"not started: {self.region.cause}"
        if reason is None:
            end = await self.scheduler.instance(self, planned, path).run(visible)
        else:
            end = NodeEnded(path, host.now(), planned.data["type"], "skipped", note=reason)
        if not (reason and earlier and earlier.note == reason):
            host.emit(end)
        return self.settle(planned, end)

    def settle(self, planned: PlannedNode, end: NodeEnded) -> None:
        self.ends[planned.id] = end
        if end.status == "succeeded":
            self.variables[planned.id] = end.value
        elif end.status == "rejected":
            self.variables[hidden_name(planned.id, "rejected")] = end.value
        elif end.route == ERROR_ROUTE:
            self.variables[hidden_name(planned.id, "failed")] = {"error": end.note}
        elif end.status != "skipped":
            self.complete = False

    def why_skipped(self, planned: PlannedNode, visible: Variables) -> str | None:
        if planned.routes_in:
            closed = [r for r in planned.routes_in if r[0] not in self.ends or self.ends[r[0]].route != r[1]]
            if len(closed) == len(planned.routes_in) or (closed and planned.data.get("join") == "all"):
                return f"route not taken: {listed(('.'.join(route) for route in closed), 3)}"
        if need := planned.unmet(visible):
            names = sorted(name for operand in need for name in operand if not visible.has(name))
            return listed((f"{name} {self.fate(name)}" for name in names), 3)
        return None

    def fate(self, name: str) -> str:
        for ending, words in (("rejected", "was rejected"), ("failed", "failed")):
            if self.variables.has(hidden_name(name, ending)):
                return words
        return "was skipped"

    def read(self, result: Result, subject: str) -> list[Json]:
        try:
            return result.read(self.variables)
        except Failure as failure:
            raise Failure(f"{subject} cannot be filled in: {failure}", final=True) from None

    def leaves(self) -> dict[str, Json]:
        return {leaf.id: self.variables[leaf.id] for leaf in self.scope.leaves if leaf.id in self.variables}

    @property
    def rejected(self) -> bool:
        for planned in self.scope.nodes:
            end = self.ends[planned.id]
            if end.status == "rejected" and not planned.reading.routes.get(end.route or ""):
                return True
        return False


class _Alone(ScopeRun):
    """Runs one node at the top, wherever it stands and whatever it would wait for."""

    async def run_only(self, planned: PlannedNode) -> dict[str, Json]:
        await self.decide(planned)
        if not self.complete:
            raise Stopped
        return {planned.id: self.variables[planned.id]} if planned.id in self.variables else {}

    def why_skipped(self, planned: PlannedNode, visible: Variables) -> None:
        return None
