"""A run as it stands: the fold of its events. Views show it, and a resumed run answers from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct, structs

from plait_engine import events
from plait_engine.events import Answer, Asked, Event, NodeEnd, RunEnd, StepEnded, StepStarted
from plait_engine.paths import container_of, hidden_name
from plait_engine.ports import Usage
from plait_engine.values import Json

RunStatus: TypeAlias = RunEnd | Literal["running", "interrupted"]
NodeStatus: TypeAlias = NodeEnd | Literal["running", "waiting", "interrupted"]

NO_USAGE = Usage()


class Step(Struct, gc=False):
    """One call to a model or a tool. Once `superseded` by a retry, it is only history."""

    start: StepStarted
    end: StepEnded | None = None
    attempts: tuple[events.Attempted, ...] = ()
    superseded: bool = False

    @property
    def in_doubt(self) -> bool:
        return self.start.write and (self.end is None or self.end.state == "lost")

    @property
    def wrote(self) -> bool:
        return self.start.write and self.end is not None and self.end.state in ("answered", "vouched")


class Question(Struct, gc=False):
    start: Asked
    answer: Answer | None = None
    ended: float | None = None
    superseded: bool = False
    changes_before: int = 0


class Span(Struct, gc=False):
    """One node instance, or at path "" the run itself. `usage` takes in everything inside it."""

    path: str
    type: str
    started: float
    input: Json = None
    end: events.NodeEnded | None = None
    # Most spans have none of these, and a large run has many spans.
    children: "list[Span] | tuple[()]" = ()
    activity: tuple[Step | Question, ...] = ()
    passes: dict[int | None, dict[str, Json]] | None = None
    usage: Usage = NO_USAGE
    scripted: bool = False
    streamed: list[str] | None = None
    waiting: int = 0
    retries: int = 0
    failing: str | None = None
    time_used: float = 0.0
    # Whether `end` stands for good, so that the node is never run again.
    settled: bool = False
    pinned: bool = False
    # The fields that a person changed at a pause.
    changes: dict[str, Json] | None = None

    @property
    def reused(self) -> bool:
        """Whether all of its own steps and decisions came from an earlier run."""
        own = [one.start for one in self.activity if not (type(one) is Question and one.start.confirms)]
        return bool(own) and all(start.recorded for start in own)

    def step(self, number: int) -> Step | None:
        for entry in reversed(self.activity):
            if type(entry) is Step and entry.start.number == number and not entry.superseded:
                return entry
        return None

    def question(self, number: int) -> Question | None:
        for entry in reversed(self.activity):
            if type(entry) is Question and entry.start.number == number and not entry.superseded:
                return entry
        return None

    def walk(self) -> Iterator["Span"]:
        for child in self.children:
            yield child
            yield from child.walk()


class Trace:
    def __init__(self, history: Iterable[Event] = ()) -> None:
        self.run_id = self.workflow = self.file = ""
        self.temporal = ""
        self.texts: dict[str, str] = {}
        self.functions: tuple[str, ...] = ()
        self.root = Span("", "run", 0.0)
        self.spans = {"": self.root}
        self.status: RunStatus = "running"
        self.outputs: dict[str, Json] = {}
        self.error: str | None = None
        self.pending: dict[str, Question] = {}
        self.updated = 0.0
        # The stretches of time in which no process carried the run, or it lay paused.
        self.pauses: list[tuple[float, float]] = []
        self.paused: dict[str, events.Paused] = {}
        self.pins: dict[str, dict[str, Json]] = {}
        self.origin: events.Origin | None = None
        self.session: str | None = None
        self.via = ""
        self.is_stopping = False
        # What earlier runs left to this one, and the ids of what it has used.
        self.record: dict[str, events.Recorded] = {}
        self.taken: set[str] = set()
        # How often an input was changed by hand, and whether ever after an approval was asked for.
        self.changes = 0
        self.unapproved_change = self._has_approvals = False
        for event in history:
            # As in `apply`, without a call for each of a large run's events.
            _FOLDS[type(event)](self, event)
            self.updated = event.at

    @property
    def manner(self) -> str:
        """How it differs from a plain run of the whole workflow."""
        origin = self.origin or events.Origin()
        parts = (
            f"{origin.alone} alone" if origin.alone else origin.source and f"re-run of {origin.source[:6]}",
            origin.start and f"from {origin.start}",
            origin.model and f"with {origin.model}",
            "with pins" * any(self.pins.values()),
            "on Temporal" * bool(self.temporal),
        )
        return " ".join(filter(None, parts))

    def apply(self, event: Event) -> None:
        _FOLDS[type(event)](self, event)
        self.updated = event.at

    @property
    def family(self) -> str:
        return (self.origin and self.origin.family) or self.run_id

    def interrupt(self) -> None:
        """For a run whose process let go of it without a word."""
        self.status = "interrupted"
        self.paused.clear()

    def values_in(self, prefix: str, names: Iterable[str]) -> dict[str, Json]:
        """What the nodes of one pass came to. One that did not succeed is under its hidden name."""
        values = {}
        for name in names:
            span = self.spans.get(prefix + name)
            if span and (end := span.end) and end.status != "cancelled":
                values[hidden_name(name, end.status)] = (
                    {"error": end.note} if end.status == "failed" else end.value
                )
        return values

    def status_of(self, span: Span) -> NodeStatus:
        if span.end is not None:
            return span.end.status
        if span.path in self.pending or (span.waiting and self.status != "running"):
            return "waiting"
        return "running" if self.status == "running" else "interrupted"

    def working_time(self, start: float, end: float) -> float:
        """The seconds between two moments in which the run was being carried."""
        return end - start - sum(max(0.0, min(end, b) - max(start, a)) for a, b in self.pauses)

    def lineage(self, path: str) -> Iterator[Span]:
        """A span, then each span around it."""
        while path:
            yield self.spans[path]
            path = container_of(path)
        yield self.root

    def _run_started(self, event: events.RunStarted) -> None:
        self.run_id, self.workflow, self.file = event.run_id, event.workflow, event.file
        self.texts, self.root.input, self.root.started = event.texts, event.inputs, event.at
        self.functions, self.pins, self.origin = event.functions, event.pins, event.origin
        self.session = event.session
        self.temporal = event.temporal
        self._inherited(event)

    def _inherited(self, event: events.RunStarted | events.Inherited) -> None:
        self.record.update((entry.id, entry) for entry in event.record)
        self.taken.difference_update(entry.id for entry in event.record)

    def _served(self, event: events.Served) -> None:
        self.via = event.via

    def _stopping(self, event: events.Stopping) -> None:
        self.is_stopping = True

    def _run_resumed(self, event: events.RunResumed) -> None:
        self.pauses.append((self.updated, event.at))
        self.status, self.error = "running", None
        self.paused.clear()

    def _run_ended(self, event: events.RunEnded) -> None:
        self.status, self.outputs, self.error = event.status, event.outputs or {}, event.error
        self.is_stopping &= event.status == "waiting"
        self.paused.clear()

    def _paused(self, event: events.Paused) -> None:
        self.paused[event.path] = event

    def _input_changed(self, event: events.InputChanged) -> None:
        span, pause = self.spans[event.path], self.paused[event.path]
        self.pauses.append((self.updated, event.at))
        self.paused[event.path] = structs.replace(pause, input=event.input, error=event.error)
        span.input, span.changes = event.input, (span.changes or {}) | event.changes
        span.failing, span.time_used = None, 0.0
        for entry in span.activity:
            entry.superseded = True
        self.changes += 1
        self.unapproved_change = self._has_approvals

    def _continued(self, event: events.Continued) -> None:
        del self.paused[event.path]
        start = self.updated
        # Many nodes go on at once, and a stretch for each would slow down `working_time`.
        if self.pauses and self.pauses[-1][1] == start:
            start = self.pauses.pop()[0]
        self.pauses.append((start, event.at))

    def _open(self, path: str, node_type: str, at: float) -> Span:
        span = self.spans[path] = Span(path, node_type, at)
        parent = self.spans[container_of(path)] if "/" in path else self.root
        if isinstance(parent.children, list):
            parent.children.append(span)
        else:
            parent.children = [span]
        return span

    def _node_started(self, event: events.NodeStarted) -> None:
        span = self.spans.get(event.path) or self._open(event.path, event.type, event.at)
        if span.end is not None and span.end.status == "skipped":
            span.started = event.at
        span.input, span.end, span.pinned = event.input, None, event.pinned

    def _node_ended(self, event: events.NodeEnded) -> None:
        span = self.spans.get(event.path) or self._open(event.path, event.type, event.at)
        span.end, span.streamed = event, None
        span.settled = event.status != "skipped" and event.status != "cancelled"

    def _pass_started(self, event: events.PassStarted) -> None:
        span = self.spans[event.path]
        if span.passes is None:
            span.passes = {}
        span.passes[event.index] = event.variables

    def _scope_failing(self, event: events.ScopeFailing) -> None:
        self.spans[event.path].failing = event.error

    def _retrying(self, event: events.Retrying) -> None:
        span = self.spans[event.path]
        span.retries += 1
        _forget_failure(span, failed=True)

    def _clock_paused(self, event: events.ClockPaused) -> None:
        self.spans[event.path].time_used = event.used

    def _step_started(self, event: StepStarted) -> None:
        span = self.spans[event.path]
        for entry in span.activity:
            if entry.start.number == event.number:
                entry.superseded = True
        span.activity += (Step(event),)
        span.streamed = None
        if event.recorded:
            self.taken.add(event.recorded)
            if self.record[event.recorded].scripted:
                for outer in self.lineage(event.path):
                    outer.scripted = True

    def _step_ended(self, event: StepEnded) -> None:
        span = self.spans[event.path]
        last = span.activity[-1] if span.activity else None
        # It is nearly always the last, and a large run has many.
        if type(last) is Step and last.start.number == event.number and not last.superseded:
            last.end = event
        elif step := span.step(event.number):
            step.end = event

    def _attempted(self, event: events.Attempted) -> None:
        attempt = event.attempt
        if step := self.spans[event.path].step(event.number):
            step.attempts += (event,)
        if attempt.error:
            self.spans[event.path].streamed = None
        for span in self.lineage(event.path):
            span.usage += attempt.usage or NO_USAGE
            span.scripted |= attempt.scripted

    def add_streamed(self, event: events.Streamed) -> None:
        span = self.spans[event.path]
        if span.streamed is None:
            span.streamed = []
        span.streamed.append(event.text)

    def _asked(self, event: Asked) -> None:
        question = self.pending[event.path] = Question(event, changes_before=self.changes)
        self._has_approvals |= event.kind == "approval"
        if event.entry:
            self.taken.add(event.entry)
        self.spans[event.path].activity += (question,)
        for span in self.lineage(event.path):
            span.waiting += 1

    def _question_closed(self, event: events.Answered | events.Withdrawn) -> None:
        question = self.pending.pop(event.path)
        question.ended = event.at
        if self.paused:
            self.pauses.append((self.updated, event.at))
        question.answer = event.answer if isinstance(event, events.Answered) else None
        for span in self.lineage(event.path):
            span.waiting -= 1


def _forget_failure(span: Span, *, failed: bool) -> None:
    """Makes ready for another attempt, which repeats only what failed or did not finish."""
    span.failing, span.time_used, span.settled = None, 0.0, False
    if failed:
        # What led up to a finished write stands too, or the write would be asked for afresh.
        kept = max((entry.start.number for entry in _steps(span.activity) if entry.wrote), default=-1)
        last = max(_steps(span.activity), key=lambda step: step.start.number, default=None)
        if last and (last.end is None or last.end.error is not None):
            # It was this step that failed, so the ones before it are not paid for again.
            kept = max(kept, last.start.number - 1)
        for entry in span.activity:
            entry.superseded |= entry.start.number > kept
    for child in span.children:
        end = child.end
        # A failure that took its error route has had its consequences.
        unhandled = end is not None and end.status == "failed" and end.route is None
        if unhandled or not child.settled:
            child.retries = 0
            _forget_failure(child, failed=unhandled)


def _steps(activity: Sequence[Step | Question]) -> Iterator[Step]:
    return (entry for entry in activity if isinstance(entry, Step) and not entry.superseded)


def writes_in_doubt(trace: Trace) -> Iterator[Step]:
    for span in trace.spans.values():
        if span.end is None:
            yield from (step for step in _steps(span.activity) if step.in_doubt)


_FOLDS: dict[type, Callable[[Trace, Any], None]] = {
    events.RunStarted: Trace._run_started,
    events.Inherited: Trace._inherited,
    events.Paused: Trace._paused,
    events.InputChanged: Trace._input_changed,
    events.Continued: Trace._continued,
    events.Served: Trace._served,
    events.Stopping: Trace._stopping,
    events.RunResumed: Trace._run_resumed,
    events.RunEnded: Trace._run_ended,
    events.NodeStarted: Trace._node_started,
    events.NodeEnded: Trace._node_ended,
    events.PassStarted: Trace._pass_started,
    events.ScopeFailing: Trace._scope_failing,
    events.Retrying: Trace._retrying,
    events.ClockPaused: Trace._clock_paused,
    events.StepStarted: Trace._step_started,
    events.StepEnded: Trace._step_ended,
    events.Attempted: Trace._attempted,
    events.Streamed: Trace.add_streamed,
    events.Asked: Trace._asked,
    events.Answered: Trace._question_closed,
    events.Withdrawn: Trace._question_closed,
}
