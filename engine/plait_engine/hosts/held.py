"""What a program sees of a run that it carries, or follows while Temporal carries it."""

from collections.abc import Callable
from typing import Protocol

from plait_engine.debugging.debugger import Debugger
from plait_engine.events import Answer, Event
from plait_engine.planning import Plan
from plait_engine.trace import Trace


class Steerable(Protocol):
    """What a person's command acts on."""

    @property
    def trace(self) -> Trace: ...

    def answer(self, path: str, answer: Answer, number: int | None = None) -> None: ...

    def stop(self) -> None: ...


class Writing(Protocol):
    """`batch` holds the events that the journal does not have yet."""

    run_id: str
    batch: list[Event]


class Held(Steerable, Protocol):
    plan: Plan
    listeners: list[Callable[[Event], None]]

    @property
    def writer(self) -> Writing: ...

    @property
    def carrying(self) -> bool: ...

    async def carry(self) -> None: ...

    def watch(self, debugger: Debugger | None, *, at_once: bool = False) -> None: ...

    def abandon(self) -> None: ...

    def release(self) -> None: ...
