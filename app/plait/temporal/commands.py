"""Gets a person's command to a run on Temporal, whether its workflow is open or has closed."""

from collections.abc import Callable

from msgspec import structs

from plait.debugging.relatives import check_turn
from plait.debugging.reruns import writes_beside
from plait.temporal.copies import Copy
from plait_engine.events import Answer, Recorded
from plait_engine.hosts.held import Steerable
from plait_engine.hosts.temporal.log import Log
from plait_engine.hosts.temporal.messages import Command
from plait_engine.journal import Journal
from plait_engine.questions import check_answer
from plait_engine.trace import Question, RunStatus, Trace, writes_in_doubt


class _Wish:
    """Stands in for a host, and notes what is asked of it."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.command = Command("resume")

    def answer(self, path: str, answer: Answer, number: int | None = None) -> None:
        asked = None
        # The run may ask something else, or lose the same write again, by the time that this arrives.
        if question := self.trace.pending.get(path):
            number = question.start.number if number is None else number
            asked = question.start.at if question.start.kind == "in_doubt" else None
        self.command = Command("answer", path, answer, number, asked)

    def stop(self) -> None:
        self.command = Command("stop")


async def deliver(
    copy: Copy,
    act: Callable[[Steerable], None] | None,
    ended: tuple[RunStatus, ...],
    journal: Journal,
) -> int:
    """Gives the number of events that the run has once the command is on record. Raises `Invalid`."""
    trace = copy.trace
    was_waiting, is_known = set(trace.pending), bool(copy.events)
    await copy.catch_up()
    news = writes_beside(journal, trace) if is_known else []
    command = _command_for(act, trace, news)
    if is_known and command.kind != "stop" and trace.status not in ("running", *ended):
        check_turn(journal, trace)
    if command.path in was_waiting and _timed_out(trace, command.path):
        # As on one machine, a decision that comes too late is no error, and changes nothing.
        return 0
    while True:
        is_open = copy.place.is_open
        # A workflow that was terminated has yet to ask about the writes that it cut off.
        is_cut_off = not is_open and any(step.start.path == command.path for step in writes_in_doubt(trace))
        if command.answer and not is_cut_off:
            # The workflow checks too, but by then it may ask what this person has never seen.
            check_answer(trace, command.path, command.answer, command.number)
        if is_open:
            if command.kind == "resume" and trace.status in ("running", *ended):
                return 0
            if (events := await copy.service.send(copy.place, command)) is not None:
                return events
        elif command.kind == "stop" or trace.status in ended:
            return 0
        else:
            events = await _reopen(copy, command.news)
            if not command.answer:
                return events
        await copy.catch_up()
        if is_cut_off:
            command = _command_for(act, trace, news)


def _command_for(act: Callable[[Steerable], None] | None, trace: Trace, news: list[Recorded]) -> Command:
    wish = _Wish(trace)
    if act:
        act(wish)
    return structs.replace(wish.command, news=tuple(news))


async def _reopen(copy: Copy, news: tuple[Recorded, ...]) -> int:
    """Starts the next workflow from Temporal's own journal of the last, and never from the copy."""
    place, lines = await copy.service.read(copy.place, 0)
    if place != copy.place:  # Someone else has resumed it.
        return len(lines)
    copy.place = place._replace(generation=place.generation + 1, is_open=True)
    await copy.service.start(copy.place, Command("resume", news=news), Log(lines), copy.trace)
    return len(lines) + 1


def _timed_out(trace: Trace, path: str) -> bool:
    last = trace.spans[path].activity[-1]
    return isinstance(last, Question) and last.answer is not None and last.answer.by is None
