"""Pauses a run where a person wants, and lets them look around and go on."""

import asyncio
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from plait_engine.errors import Failure, Invalid, listed
from plait_engine.events import Continued, Paused, PauseReason
from plait_engine.expressions import BadExpression, Formula, Variables
from plait_engine.expressions.operations import truth
from plait_engine.expressions.syntax import tokens_from
from plait_engine.language import tr
from plait_engine.scheduling import Stopped
from plait_engine.scheduling.watched import WatchedInstance
from plait_engine.values import Json, check

if TYPE_CHECKING:
    from plait_engine.hosts.embedded import EmbeddedHost

# A workflow file, by its path from the project root, and a node's id.
Place: TypeAlias = tuple[str, str]


class _Held(NamedTuple):
    instance: WatchedInstance
    reason: PauseReason
    released: asyncio.Future[None]


class Debugger:
    """Serves one run at a time, and is used on that run's event loop.

    While any node is paused, every other pauses before it starts. What is in flight goes on.
    """

    def __init__(self, *, stop_on_failure: bool = False) -> None:
        self.stop_on_failure = stop_on_failure
        self._breakpoints: dict[Place, str | None] = {}
        self._conditions: dict[Place, Formula] = {}
        self._held: dict[str, _Held] = {}
        self._host: EmbeddedHost | None = None
        # Where to pause once, and the run that this was asked of.
        self._next: PauseReason | None = None
        self._target: Place | None = None
        self._passed_over: tuple[str, ...] = ()
        self._asked_of: str | None = None

    @property
    def breakpoints(self) -> Mapping[Place, str | None]:
        return MappingProxyType(self._breakpoints)

    def set_breakpoint(self, file: str, node: str, condition: str | None = None) -> None:
        condition = (condition or "").strip() or None
        formula = _compile(condition) if condition else None
        self.remove_breakpoint(file, node)
        self._breakpoints[file, node] = condition
        if formula:
            self._conditions[file, node] = formula

    def remove_breakpoint(self, file: str, node: str) -> None:
        self._breakpoints.pop((file, node), None)
        self._conditions.pop((file, node), None)

    def clear_breakpoints(self) -> None:
        self._breakpoints.clear()
        self._conditions.clear()

    def pause(self) -> None:
        """Before the next node that starts."""
        self._aim("pause")

    def step(self, path: str | None = None, *, over: bool = False) -> None:
        """Lets one paused node run, and pauses at the next. With `over`, that is none inside it."""
        path = next(iter(self._held), "") if path is None else path
        self._find(path)
        self._aim("step")
        self._passed_over = (f"{path}/", f"{path}[") if over else ()
        self._release(path)

    def resume(self) -> None:
        self._aim(None)
        for path in list(self._held):
            self._release(path)

    def run_to(self, file: str, node: str) -> None:
        # A node that paused only because another did has been reached already.
        waiting = (held.instance for held in self._held.values() if held.reason == "pause")
        if len(self._held) == 1 or (file, node) not in map(_place, waiting):
            self.resume()
            self._target = file, node

    def evaluate(self, path: str, expression: str) -> Json:
        visible = self._find(path).visible
        try:
            check(value := _compile(expression).evaluate(visible))
        except Failure as failure:
            raise Invalid.because("bad-expression", str(failure)) from None
        return value

    def variables(self, path: str) -> dict[str, Json]:
        found: dict[str, Json] = {}
        scope: Variables | None = self._find(path).visible
        while scope is not None:
            # A hidden name has a space in it.
            found = {name: value for name, value in scope.items() if " " not in name} | found
            scope = scope.outer
        return found

    def change_input(self, path: str, changes: Mapping[str, Json]) -> None:
        """Gives whole fields new values. After a failure, the node is then tried again."""
        self._find(path).change(changes)
        assert self._host is not None
        self._host.commit()

    def attach(self, host: "EmbeddedHost") -> None:
        if self._host and self._host is not host:
            message = tr(
                "The debugger is in run {run_id}. Stop that, or let it end.", run_id=self._host.writer.run_id
            )
            raise Invalid.because("busy", message)
        if self._asked_of not in (None, host.writer.run_id):
            self._aim(None)
        self._host, self._asked_of = host, host.writer.run_id

    def detach(self) -> None:
        self._host = None
        self._held.clear()

    async def consider(self, instance: WatchedInstance, failure: str | None) -> None:
        reason: PauseReason | None
        if failure is None:
            reason, error = self._reason_before(instance)
        else:
            reason, error = "failure" if self.stop_on_failure else None, failure
        if reason is None:
            return
        host, path, region = instance.host, instance.path, instance.outer.region
        with region.interruptible(), region.clocks_stopped():
            held = self._held[path] = _Held(instance, reason, asyncio.get_running_loop().create_future())
            self._next = self._target = None
            host.emit(Paused(path, host.now(), reason, instance.input, error))
            try:
                await held.released
            finally:
                if self._held.get(path) is held:
                    self._release(path)
        if region.cause is not None:
            raise Stopped

    def _reason_before(self, instance: WatchedInstance) -> tuple[PauseReason | None, str | None]:
        place, error = _place(instance), instance.error
        if place in self._breakpoints:
            try:
                if place not in self._conditions or truth(self._conditions[place].evaluate(instance.visible)):
                    return "breakpoint", error
            except Failure as failure:
                return "breakpoint", f"The breakpoint's condition cannot be worked out: {failure}"
        if place == self._target:
            return "step", error
        if instance.path.startswith(self._passed_over):
            return None, None
        return self._next or ("pause" if self._held else None), error

    def _aim(self, reason: PauseReason | None) -> None:
        self._next, self._target, self._passed_over = reason, None, ()
        self._asked_of = self._host.writer.run_id if self._host else None

    def _find(self, path: str) -> WatchedInstance:
        if path not in self._held or self._held[path].released.done():
            others = [other for other in self._held if other != path]
            message = (
                tr("'{path}' is not paused. These are: {names}.", path=path, names=listed(others))
                if others
                else tr("Nothing is paused.")
            )
            raise Invalid.because("not-paused", message)
        return self._held[path].instance

    def _release(self, path: str) -> None:
        instance, _, released = self._held.pop(path)
        instance.host.emit(Continued(path, instance.host.now()))
        if not released.done():
            released.set_result(None)


def fault_in_condition(text: str) -> str | None:
    try:
        _compile(text)
    except Invalid as refusal:
        return refusal.diagnostics[0].message
    return None


def _place(instance: WatchedInstance) -> Place:
    return instance.outer.file, instance.planned.id


def _compile(text: str) -> Formula:
    """As in `if:`, but an expression with no `${…}` at all counts as one."""
    text = text if "${" in text else f"${{{text}}}"
    formula = Formula()
    try:
        formula.evaluate = formula.add(list(tokens_from(text, 0)), text, ())
    except BadExpression as problem:
        raise Invalid.because("bad-expression", str(problem)) from None
    return formula
