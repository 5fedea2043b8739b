"""Performs each step once. The record answers a finished one, and a person settles an unanswered write."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias

from plait_engine.errors import Failure, Inquiry, NoAnswer, StepFailed
from plait_engine.events import Asked, Attempted, StepEnd, StepEnded, StepStarted, Streamed
from plait_engine.ports import Attempt, Call
from plait_engine.questions import doubt_about
from plait_engine.scheduling import Region, StepOrder, Stopped, Vouched
from plait_engine.trace import Step
from plait_engine.values import Json, adopt

if TYPE_CHECKING:
    from plait_engine.hosts.embedded import EmbeddedHost

# Finds and connects to whatever will answer a step, as `Resources.prepare` does.
Preparer: TypeAlias = Callable[[StepOrder], Awaitable[Call]]
# Takes a step's file, kind and request, and gives a digest of whatever would answer it.
Answerer: TypeAlias = Callable[[str, str, Json], str]

# How long a write is waited for when its node has no `timeout`.
WRITE_SECONDS = 600
# A read that took less than this waits for the group commit: repeating it costs less than committing it.
_CHEAP_SECONDS = 0.001
_CUT_OFF = (
    "The call was cut off while its question waited. A retry calls the tool again from its start, "
    "and gives it your answer."
)


class _Progress:
    __slots__ = ("host", "order")

    def __init__(self, host: "EmbeddedHost", order: StepOrder) -> None:
        self.host, self.order = host, order

    def text(self, piece: str) -> None:
        self.host.show(Streamed(self.order.path, time.time(), piece))

    async def attempting(self) -> None:
        # The calls before this one in its provider's queue may have spent the budget.
        if self.host.keep_to_budgets(self.order.path, self.order.number):
            await asyncio.sleep(0)  # Lets the cancellation through.

    def attempted(self, attempt: Attempt) -> None:
        self.host.emit(Attempted(self.order.path, time.time(), self.order.number, attempt))


class Steps:
    def __init__(self, host: "EmbeddedHost", prepare: Preparer, answerer: Answerer) -> None:
        self.host = host
        self.spans = host.trace.spans
        self.prepare, self.answerer = prepare, answerer

    async def step(self, region: Region, order: StepOrder) -> Json:
        span, reuse = self.spans[order.path], self.host.reuse
        step = span.step(order.number) if span.activity else None
        if step and step.end is None and not step.start.write:
            step = None
        if reuse:
            order = reuse.redirected(order)
            if step is None and region.cause is None:
                step = reuse.give(order, self.answerer(order.file, order.kind, order.request))
        if step is None:
            with region.interruptible():
                try:
                    call = await self.prepare(order)
                except Failure as failure:
                    self._start(order)
                    self.host.emit(_unanswered(order, "unsent", failure))
                    raise
                is_read = order.effect == "readonly" if order.effect else call.read_only
                if is_read and not reuse:
                    return _result(await self._read(call, order))
            if reuse := self.host.reuse:
                answerer = self.answerer(order.file, order.kind, order.request)
                await self._confirm(region, order, reuse.misgiving(order, answerer, is_write=not is_read))
                if is_read:
                    with region.interruptible():
                        return _result(await self._read(call, order))
            if region.cause is not None:
                raise Stopped
            step = await self._write(call, order)
        while step.in_doubt:
            step = await self._settle(region, step, order)
        assert step.end is not None
        return _result(step.end)

    async def _confirm(self, region: Region, order: StepOrder, message: str | None) -> None:
        # A question that was put once must have its answer, even if it would not be put now.
        earlier = self.spans[order.path].question(order.number)
        if message := earlier.start.message if earlier else message:
            asked = Asked(
                order.path, time.time(), order.number, "approval", message, order.request, confirms=True
            )
            answer = await self.host.ask(region, asked)
            if answer.choice != "approve":
                reason = f" They said: {answer.comment}" if answer.comment else ""
                failure = StepFailed(
                    f"{answer.by} declined this call, so it was not sent.{reason}", final=True
                )
                self._start(order)
                self.host.emit(_unanswered(order, "declined", failure))
                raise failure

    def _start(self, order: StepOrder, write: bool = False) -> StepStarted:
        kind, request = order.kind, order.request
        answerer = self.answerer(order.file, kind, request)
        start = StepStarted(order.path, time.time(), order.number, kind, request, write, answerer)
        self.host.emit(start)
        return start

    async def _read(self, call: Call, order: StepOrder) -> StepEnded:
        host, started = self.host, self._start(order).at
        try:
            end = _answered(order, await call.send(_Progress(host, order)))
        except Inquiry as inquiry:
            end = _answered(order, vars(inquiry), "asked")
        except Failure as failure:
            end = _unanswered(order, "failed", failure)
        host.emit(end)
        if end.at - started > _CHEAP_SECONDS:
            host.commit()
        else:
            host.commit_soon()
        return end

    async def _write(self, call: Call | Failure, order: StepOrder, *, last_try: bool = False) -> Step:
        host, seconds = self.host, order.timeout or WRITE_SECONDS
        start = self._start(order, write=True)
        if host.reuse:
            host.reuse.notice(start)
        host.commit(sync=True)
        try:
            if isinstance(call, Failure):
                raise NoAnswer(f"It could not be sent again: {call}")
            if call.restarts and not last_try:
                raise NoAnswer(_CUT_OFF)
            async with asyncio.timeout(seconds):
                end = _answered(order, await call.send(_Progress(host, order)))
        except Inquiry as inquiry:
            end = _answered(order, vars(inquiry), "asked")
        except TimeoutError:
            end = _unanswered(order, "lost", Failure(f"It timed out after {seconds:g} s."))
        except NoAnswer as failure:
            end = _unanswered(order, "lost", failure)
        except Failure as failure:
            failure.final |= last_try
            end = _unanswered(order, "failed", failure)
        except Exception as fault:
            # Whatever broke, the request may have gone out.
            end = _unanswered(order, "lost", Failure(f"Sending it raised {type(fault).__name__}."))
        return self._end_write(end)

    def _end_write(self, end: StepEnded) -> Step:
        self.host.emit(end)
        self.host.commit()
        step = self.spans[end.path].step(end.number)
        assert step is not None
        return step

    async def _settle(self, region: Region, step: Step, order: StepOrder) -> Step:
        answer = await self.host.ask(region, doubt_about(step, time.time()))
        if answer.choice == "done":
            return self._end_write(StepEnded(order.path, time.time(), order.number, "vouched"))
        if answer.choice == "fail":
            failure = Failure(f"No answer came, and {answer.by} marked the write as failed.", final=True)
            return self._end_write(_unanswered(order, "failed", failure))
        call: Call | Failure
        try:
            call = await self.prepare(order)
        except Failure as failure:
            # The first try is as much in doubt as before.
            call = failure
        return await self._write(call, order, last_try=True)


def _answered(order: StepOrder, result: Json, state: StepEnd = "answered") -> StepEnded:
    try:
        return StepEnded(order.path, time.time(), order.number, state, adopt(result))
    except Failure as failure:
        return _unanswered(order, "answered", failure)


def _unanswered(order: StepOrder, state: StepEnd, failure: Failure) -> StepEnded:
    # A message from outside may hold half of a surrogate pair, which the journal could not store.
    message = str(failure).encode(errors="replace").decode()
    return StepEnded(order.path, time.time(), order.number, state, None, message, failure.final)


def _result(end: StepEnded) -> Json:
    if end.error is not None:
        raise (Failure if end.state == "unsent" else StepFailed)(end.error, final=end.final)
    if end.state == "vouched":
        raise Vouched
    if end.state == "asked":
        raise Inquiry(**end.value)
    return end.value
