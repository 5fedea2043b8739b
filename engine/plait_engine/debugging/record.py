"""Turns runs into the record that a re-run answers from."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from urllib.parse import urlsplit

import msgspec

from plait_engine.events import Asked, Recorded, StepEnded, StepStarted
from plait_engine.node import ERROR_ROUTE
from plait_engine.paths import container_of, segments
from plait_engine.trace import Question, Span, Step, Trace
from plait_engine.values import Json

_encode = msgspec.json.Encoder(order="deterministic").encode
# These are never sent, and do not change the answer.
_INCIDENTAL = ("seconds", "must_only_read", "note", "unseen")
_PLACE_IN_LIST = ("index", "previous")


def digest(value: object) -> str:
    return sha256(_encode(value)).hexdigest()[:32]


def step_key(kind: str, answerer: str, request: Json) -> str:
    if isinstance(request, dict):
        request = {key: value for key, value in request.items() if key not in _INCIDENTAL}
    return digest((kind, answerer, request))


def action_of(kind: str, request: Json) -> tuple[str, str]:
    """The system that a step reaches, and what it does there."""
    if kind == "tool":
        return request["tool"].rpartition(".")[0], request["tool"]
    if kind == "http":
        try:
            host = urlsplit(request["url"]).netloc
        except ValueError:
            host = ""
        return f"//{host}", f"{request['method']} {host}"
    return "" if kind == "code" else kind, kind


class QuestionKeys:
    """A question is the same only for the same inputs and items, since it may say only "Go ahead?"."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._settings: dict[str, str] = {}

    def of(self, asked: Asked) -> str:
        return digest((asked.kind, asked.message, asked.data, asked.editable, self._around(asked.path)))

    def _around(self, path: str) -> str:
        prefix = path.rpartition("/")[0]
        if prefix not in self._settings:
            around: Json = self._trace.root.input
            if prefix:
                container = self._trace.spans[container_of(path)]
                given = (container.passes or {})[segments(prefix)[-1][1]]
                items = [value for name, value in given.items() if name not in _PLACE_IN_LIST]
                around = self._around(container.path), items
            self._settings[prefix] = digest(around)
        return self._settings[prefix]


def results_of(
    trace: Trace, is_afresh: Callable[[str], bool], asks_again: Callable[[str], bool]
) -> list[Recorded]:
    """The reads, decisions and survived failures of a run, with those that it inherited and never reached."""
    keys, found = QuestionKeys(trace), list[Recorded]()
    for span in trace.spans.values():
        live = [entry for entry in span.activity if not entry.superseded]
        wants_reads = bool(live) and not is_afresh(span.path)
        for entry in live:
            name = f"{trace.run_id}:{len(found)}"
            if isinstance(entry, Question):
                asked = entry.start
                if entry.answer and not (asked.confirms or asked.kind == "in_doubt" or asks_again(span.path)):
                    run = asked.recorded or trace.run_id
                    found.append(
                        Recorded(name, run, span.path, keys.of(asked), "decided", answer=entry.answer)
                    )
            elif wants_reads and _stands(trace, span, entry, entry is not live[-1]):
                found.append(_entry(trace, name, entry, write=False))
    for old in trace.record.values():
        there = trace.spans.get(old.path)
        reached = there and there.settled and not there.pinned
        is_dropped = asks_again if old.answer else is_afresh
        if not (old.write or reached or old.id in trace.taken or is_dropped(old.path)):
            found.append(old)
    return found


def _stands(trace: Trace, span: Span, step: Step, is_followed: bool) -> bool:
    """A failure is kept only where the run went on from it. Any other is what a re-run is there to mend."""
    if step.end is None or step.wrote:
        return False
    if step.end.state == "failed":
        ends = (outer.end for outer in trace.lineage(span.path) if outer.end)
        return is_followed or any(end.route == ERROR_ROUTE for end in ends)
    return step.end.state == "answered" or (
        step.end.state == "asked" and is_followed and not step.start.write
    )


def _entry(trace: Trace, name: str, step: Step, *, write: bool) -> Recorded:
    start, end, old = step.start, step.end, trace.record.get(step.start.recorded)
    return Recorded(
        name,
        old.run if old else trace.run_id,
        start.path,
        step_key(start.kind, start.answerer or (end.answerer if end else ""), start.request),
        end.state if end else "lost",
        end and end.value,
        end.error if end else "Plait was stopped while it waited.",
        scripted=old.scripted if old else any(event.attempt.scripted for event in step.attempts),
        write=(start.kind, start.request) if write else None,
        at=(end or start).at,
    )


def ending_from(entry: Recorded, start: StepStarted, now: float) -> StepEnded:
    assert entry.state != "decided"
    # A recorded failure is one that the earlier run's retries did not mend.
    return StepEnded(start.path, now, start.number, entry.state, entry.value, entry.error, bool(entry.error))


def own_writes(trace: Trace) -> Iterator[tuple[str, Step]]:
    """Each with its id, which it keeps when it is sent again from doubt, and down a chain of re-runs."""
    for span in trace.spans.values():
        doubts: dict[int, str] = {}
        for place, step in enumerate(span.activity):
            if type(step) is not Step or not step.start.write:
                continue
            start = step.start
            name = start.recorded or doubts.pop(start.number, "") or f"{trace.run_id}:{span.path}:{place}"
            if step.in_doubt:
                doubts[start.number] = name
            yield name, step


def _known_writes(trace: Trace) -> Iterator[Recorded]:
    for name, step in own_writes(trace):
        old = trace.record.get(step.start.recorded)
        if old and (step.end is None or step.end.state in (old.state, "lost")):
            yield msgspec.structs.replace(old, path=step.start.path)
        elif step.end and step.end.state == "asked" and not _went_on(trace.spans[step.start.path], step):
            yield msgspec.structs.replace(_entry(trace, name, step, write=True), state="failed", value=None)
        else:
            yield _entry(trace, name, step, write=True)
    yield from (old for old in trace.record.values() if old.write)


def _went_on(span: Span, step: Step) -> bool:
    """Whether a write that asked a question was made, or may have been, once it had its answers."""
    later = None if step.superseded else step
    while later and later.end and later.end.state == "asked":
        later = span.step(later.start.number + 2)
    return later is not None and (later.wrote or later.in_doubt)


def writes_of(traces: Iterable[Trace]) -> dict[str, Recorded]:
    """The most that these runs know of each write. Of two equal accounts, the earlier run's stands."""
    known: dict[str, Recorded] = {}
    for trace in traces:
        for entry in _known_writes(trace):
            if says_more(entry, known.get(entry.id)):
                known[entry.id] = entry
    return known


def says_more(entry: Recorded, other: Recorded | None) -> bool:
    return other is None or (entry.took_effect, entry.at) > (other.took_effect, other.at)
