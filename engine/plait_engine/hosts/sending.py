"""Sends one call and says how it ended: in the process that carries the run, or in a Temporal activity."""

import asyncio
import time

from plait_engine.errors import Failure, Inquiry, NoAnswer
from plait_engine.events import StepEnd, StepEnded
from plait_engine.ports import Call, Progress
from plait_engine.scheduling import StepOrder
from plait_engine.values import Json, adopt

# How long a write is waited for when its node has no `timeout`.
WRITE_SECONDS = 600
_CUT_OFF = (
    "The call was cut off while its question waited. A retry calls the tool again from its start, "
    "and gives it your answer."
)


async def send_read(call: Call, order: StepOrder, progress: Progress) -> StepEnded:
    try:
        return _answered(order, await call.send(progress))
    except Inquiry as inquiry:
        return _answered(order, vars(inquiry), "asked")
    except Failure as failure:
        return unanswered(order, "failed", failure, time.time())


async def send_write(call: Call, order: StepOrder, progress: Progress, last_try: bool) -> StepEnded:
    """`last_try` is for a write in doubt that a person has said to send again."""
    seconds = order.timeout or WRITE_SECONDS
    try:
        if call.restarts and not last_try:
            raise NoAnswer(_CUT_OFF)
        async with asyncio.timeout(seconds):
            return _answered(order, await call.send(progress))
    except Inquiry as inquiry:
        return _answered(order, vars(inquiry), "asked")
    except TimeoutError:
        return unanswered(order, "lost", Failure(f"It timed out after {seconds:g} s."), time.time())
    except NoAnswer as failure:
        return unanswered(order, "lost", failure, time.time())
    except Failure as failure:
        failure.final |= last_try
        return unanswered(order, "failed", failure, time.time())
    except Exception as fault:
        # Whatever broke, the request may have gone out.
        return unanswered(order, "lost", Failure(f"Sending it raised {type(fault).__name__}."), time.time())


def not_sent_again(order: StepOrder, failure: Failure, now: float) -> StepEnded:
    """The first try is as much in doubt as before."""
    return unanswered(order, "lost", Failure(f"It could not be sent again: {failure}"), now)


def _answered(order: StepOrder, result: Json, state: StepEnd = "answered") -> StepEnded:
    try:
        return StepEnded(order.path, time.time(), order.number, state, adopt(result))
    except Failure as failure:
        return unanswered(order, "answered", failure, time.time())


def unanswered(order: StepOrder, state: StepEnd, failure: Failure, now: float) -> StepEnded:
    # A message from outside may hold half of a surrogate pair, which the journal could not store.
    message = str(failure).encode(errors="replace").decode()
    return StepEnded(order.path, now, order.number, state, None, message, failure.final)
