"""A node instance in a run that is being debugged: it may be pinned, paused, or given another input."""

from collections.abc import Mapping
from typing import Protocol

from plait_engine.debugging.changes import changeable_fields, changed_parts, check_changes
from plait_engine.debugging.pinning import pinned_outcome
from plait_engine.document.tree import Keys
from plait_engine.errors import Failure, Invalid
from plait_engine.events import InputChanged, NodeStarted
from plait_engine.expressions import Variables
from plait_engine.expressions.parts import Part
from plait_engine.expressions.templates import constant_formula
from plait_engine.language import sayable, tr
from plait_engine.node import Outcome
from plait_engine.scheduling.instance import InnerFailure, Instance
from plait_engine.trace import Span, Step
from plait_engine.values import Json


class Watcher(Protocol):
    async def consider(self, instance: "WatchedInstance", failure: str | None) -> None:
        """Holds a node that is about to run, or has failed, until a person lets it go. Raises `Stopped`."""


class WatchedInstance(Instance):
    """`fault` is why its input could not be filled in. `is_new` holds until it is tried with this input."""

    __slots__ = ("fault", "is_new", "shown")
    fault: Failure | None
    shown: dict[str, Json]

    @property
    def span(self) -> Span:
        return self.host.trace.spans[self.path]

    @property
    def input(self) -> dict[str, Json]:
        """Each changeable field that has a value. One that could not be filled in is as it is written."""
        given = self.planned.data | self.shown
        return {key: given[key] for key in changeable_fields(self.planned) if key in given}

    @property
    def error(self) -> str | None:
        return str(self.fault) if self.fault else None

    def start(self, visible: Variables) -> None:
        trace = self.host.trace
        self.visible, self.is_new = visible, True
        self.guards = self._guard_paths()
        pinned = self.planned.id in trace.pins.get(self.outer.file, ())
        earlier = trace.spans.get(self.path)
        self._refill((earlier and earlier.changes) or {})
        if pinned:
            self.fault = None
        self.host.emit(NodeStarted(self.path, self.host.now(), self.planned.data["type"], self.shown, pinned))

    def _refill(self, changes: dict[str, Json]) -> None:
        filled = self.planned.reading.filled
        if changes:
            fields = changeable_fields(self.planned)
            typed = [(fields[key], constant_formula(value)) for key, value in changes.items()]
            filled = typed + [pair for pair in filled if pair[0].key not in changes]
        self.shown, self.fault = {}, None
        try:
            self.fill(filled, self.shown)
        except Failure as fault:
            self.fault = fault

    def change(self, changes: Mapping[str, Json]) -> None:
        """Raises `Invalid`. The node starts afresh, so it must have had no effect yet."""
        span = self.span
        if span.pinned:
            raise Invalid.because(
                "not-editable", tr("'{path}' is pinned, so it reads no input. Unpin it.", path=self.path)
            )
        if span.passes or any(type(entry) is Step and entry.wrote for entry in span.activity):
            message = (
                sayable("'{path}' has run its body, so it cannot start again. Edit the node, and re-run.")
                if span.passes
                else sayable(
                    "'{path}' has made a write, so it cannot start again. Edit the node, and re-run."
                )
            )
            raise Invalid.because("not-editable", tr(message, path=self.path))
        checked = check_changes(self.planned, changes, self.visible)
        self._refill((span.changes or {}) | checked)
        self.is_new = True
        self.host.emit(InputChanged(self.path, self.host.now(), checked, self.input, self.error))

    async def attempt(self) -> Json | Outcome:
        span, watcher = self.span, self.outer.scheduler.watcher
        # One that a resumed run finds under way has had its pause.
        if watcher and self.is_new and not span.passes and all(entry.superseded for entry in span.activity):
            await watcher.consider(self, None)
        self.is_new = False
        if span.pinned:
            return pinned_outcome(self.planned, self.host.trace.pins[self.outer.file][self.planned.id])
        if self.fault:
            raise self.fault
        return await super().attempt()

    async def prepare_retry(self, failure: Failure) -> None:
        if failure is not self.fault and self.may_retry(failure):
            await super().prepare_retry(failure)
            return
        watcher = self.outer.scheduler.watcher
        came_from_inside = isinstance(failure, InnerFailure) and self.span.passes
        if watcher and not came_from_inside and self.outer.region.cause is None:
            await watcher.consider(self, str(failure))
        if not self.is_new:
            raise failure
        self.is_new = False
        self.steps = self.gathered = 0
        self.region = self.outer.region

    def parts(self, key: str) -> dict[Keys, list[Part]]:
        if key in (changes := self.span.changes or {}):
            return changed_parts(self.planned.data.get(key), changes[key], self.visible)
        return super().parts(key)

    def _guard_paths(self) -> tuple[str, ...]:
        paths: list[str] = []
        prefix, unfound = self.path, set(self.planned.guards)
        for scope in self.planned.scope.outward():
            if not (prefix and unfound):
                break
            prefix = prefix.rpartition("/")[0]
            here = [planned.id for planned in scope.approvals if planned.id in unfound]
            paths += (f"{prefix}/{name}" if prefix else name for name in here)
            unfound.difference_update(here)
        return (*paths, "") if unfound else tuple(paths)
