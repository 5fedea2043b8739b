"""The run that a sheet shows, and which part of it the user is looking at."""

from bisect import bisect_right
from collections.abc import Iterable

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from plait.debugging import stale_nodes
from plait_engine.errors import Invalid
from plait_engine.events import Event, NodeEnded, Paused
from plait_engine.language import tr
from plait_engine.paths import prefix_inside, segments
from plait_engine.planning import Plan, PlannedNode
from plait_engine.trace import Question, Span, Step, Trace
from plait_engine.values import Json


def _until(entry: Step | Question, moment: float) -> Step | Question:
    if isinstance(entry, Question):
        return entry if entry.ended and entry.ended <= moment else Question(entry.start)
    if entry.end and entry.end.at <= moment:
        return entry
    return Step(entry.start, attempts=tuple(event for event in entry.attempts if event.at <= moment))


class RunView(QObject):
    """`plan` is the workflow as it ran. `focus` is the path of the span that was last picked.

    `call` narrows that to one of its calls. With `moment`, the run shows as it stood at that time.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.plan: Plan | None = None
        self.live = False
        # A token for the run that has been asked for, until that shows.
        self.starting: object = None
        self.focus: str | None = None
        # Behind a run of one node, the runs that it took its values from, the newest first.
        self.earlier: list[tuple[Trace, Plan | None]] = []
        self.call: int | None = None
        self.moment: float | None = None
        self.question: str | None = None
        # Counts each time that the user asks to see the question.
        self.asks = 0
        # A colleague's run, which can only be looked at.
        self.exported = False
        # The pass that each frame shows, by the frame's path. Without an entry it shows its latest.
        self.passes: dict[str, int] = {}

    @property
    def run_id(self) -> str | None:
        return self.trace.run_id if self.trace else None

    @property
    def is_moving(self) -> bool:
        return self.live and not self.pause

    @property
    def pause(self) -> Paused | None:
        """Of the nodes that are paused, the one that was picked, or else the one that stopped the others."""
        if not (self.live and self.trace and (paused := self.trace.paused)):
            return None
        return paused.get(self.focus or "") or min(paused.values(), key=lambda event: event.reason == "pause")

    def require_own(self) -> None:
        if self.exported:
            raise Invalid.because(
                "exported", tr("This run is not in the project's history, so it can only be looked at.")
            )

    def show(self, trace: Trace | None, plan: Plan | None, *, live: bool = False) -> None:
        if trace is None or trace.run_id != self.run_id:
            origin = trace.origin if trace else None
            follows = origin and origin.alone and origin.source == self.run_id and self.trace
            self.earlier = [(self.trace, self.plan), *self.earlier] if follows and self.trace else []
            self.focus, self.passes, self.moment = None, {}, None
            self.turn_to(self.question or "")
        self.trace, self.plan, self.live = trace, plan, live
        self.starting = None if live else self.starting
        self._follow_questions()
        self.changed.emit()

    def advance(self, events: Iterable[Event]) -> None:
        assert self.trace is not None
        for event in events:
            self.trace.apply(event)
            if isinstance(event, NodeEnded) and event.status == "failed" and event.route is None:
                self.turn_to(event.path)
        self._follow_questions()
        self.changed.emit()

    def _follow_questions(self) -> None:
        pending = self.trace.pending if self.trace else {}
        if self.question not in pending:
            self.question = next(iter(pending), None)
            if self.question:
                self.turn_to(self.question)

    def ask(self, path: str) -> None:
        self.question, self.asks = path, self.asks + 1
        self.turn_to(path)
        self.changed.emit()

    def look_at(self, path: str, call: int | None = None) -> None:
        self.focus, self.call = path, call
        if self.trace and path in self.trace.pending:
            self.question = path
        self.turn_to(path)
        self.changed.emit()

    def turn_to(self, path: str) -> None:
        prefix = ""
        for name, index in segments(path)[:-1]:
            if index is not None:
                self.passes[prefix + name] = index
            prefix = prefix_inside(prefix + name, index)

    def travel(self, moment: float | None) -> None:
        self.moment, self.passes, self.focus = moment, {}, None
        self.changed.emit()

    def as_shown(self, span: Span | None) -> Span | None:
        """A span as it stood at the moment that is shown."""
        if span is None or (moment := self.moment) is None or (span.end and span.end.at <= moment):
            return span
        if span.started > moment:
            return None
        begun = (entry for entry in span.activity if entry.start.at <= moment)
        return replace(
            span, end=None, streamed=None, settled=False, activity=tuple(_until(e, moment) for e in begun)
        )

    def status_of(self, span: Span) -> str:
        assert self.trace is not None
        if self.moment is None and self.live and span.path in self.trace.paused:
            return "paused"
        if self.moment is None or span.end:
            return self.trace.status_of(span) if span.path else self.trace.status
        is_asking = any(isinstance(entry, Question) and entry.ended is None for entry in span.activity)
        return "waiting" if is_asking else "running"

    def pass_shown(self, container: Span) -> int | None:
        count = len(container.passes or ())
        if not count or None in (container.passes or ()):
            return None
        if self.moment is not None and container.path not in self.passes:
            begun = bisect_right(container.children, self.moment, key=lambda child: child.started)
            return segments(container.children[begun - 1].path)[-2][1] if begun else 0
        return min(self.passes.get(container.path, count), count - 1)

    def turn(self, container: Span, by: int) -> None:
        if (shown := self.pass_shown(container)) is not None:
            self.passes[container.path] = max(0, shown + by)
            self.changed.emit()

    def span_of(self, planned: PlannedNode) -> Span | None:
        """A node's span in the passes that its frames show."""
        for trace in (self.trace, *(trace for trace, _ in self.earlier)):
            if trace and (span := self._span_in(trace, planned)):
                return span
        return None

    def _span_in(self, trace: Trace, planned: PlannedNode) -> Span | None:
        prefix = ""
        if planned.scope.owner and not (trace.origin and trace.origin.alone == planned.id):
            if (outer := self._span_in(trace, planned.scope.owner)) is None:
                return None
            prefix = prefix_inside(outer.path, self.pass_shown(outer))
        return self.as_shown(trace.spans.get(prefix + planned.id))

    def stale_in(self, now: Plan) -> set[str]:
        """The nodes whose values, as shown, came from before an edit that bears on them."""
        stale: set[str] = set()
        for trace, ran in reversed([(self.trace, self.plan), *self.earlier]):
            found = stale_nodes(ran, now) if ran and ran.document.text != now.document.text else set()
            alone = trace.origin.alone if trace and trace.origin else None
            stale = (stale - {alone}) | (found & {alone}) if alone else found
        return stale

    def samples(self, plan: Plan, node_id: str | None) -> dict[str, Json]:
        """The values that a node could read in this run."""
        if self.trace is None:
            return {}
        values: dict[str, Json] = {"trigger": self.trace.root.input}
        planned = plan.nodes.get(node_id or "")
        for scope in reversed(list((planned.body or planned.scope).outward()) if planned else [plan.top]):
            if scope.owner and (outer := self.span_of(scope.owner)) and outer.passes:
                values |= outer.passes[self.pass_shown(outer)]
            for other in scope.nodes:
                span = self.span_of(other)
                if span and span.end and span.settled:
                    values[other.id] = (
                        {"error": span.end.note} if span.end.status == "failed" else span.end.value
                    )
        return values
