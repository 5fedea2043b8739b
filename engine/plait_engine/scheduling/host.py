"""All that the scheduler needs from whatever carries a run."""

from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from plait_engine.errors import Failure
from plait_engine.events import Answer, Asked, Event
from plait_engine.fields import SideEffect
from plait_engine.trace import Trace
from plait_engine.values import Json

if TYPE_CHECKING:
    from plait_engine.scheduling.regions import Region


class Vouched(Exception):
    """A write had no answer, and a person says that it was done. There is no result."""


class StepOrder(Struct, frozen=True, gc=False):
    """A call to a model or a tool. `file` is the workflow file whose settings apply.

    In a debugged run, `guards` has the paths of the approvals before it, and "" for any that it cannot place.
    `reader` names a skill around it that says that it only reads.
    """

    path: str
    number: int
    file: str
    kind: str
    request: Json
    effect: SideEffect | None
    timeout: float | None
    guards: tuple[str, ...] = ()
    reader: str = ""

    def is_read(self, *, says_so: bool) -> bool:
        """`says_so` is the word of whatever answers it. Raises `Failure` for a write inside a `reader`."""
        is_read = self.effect == "readonly" if self.effect else says_so
        if self.reader and not is_read:
            raise Failure(
                f"This call may write, and the skill '{self.reader}' is 'readonly', so it was not made. "
                "Give the skill 'side_effect: write', or if the call only reads, mark that as 'readonly'.",
                final=True,
            )
        return is_read


class Timer(Protocol):
    def cancel(self) -> None: ...


class Host(Protocol):
    @property
    def trace(self) -> Trace:
        """The fold of everything emitted, by this process and by those that carried the run before."""

    def emit(self, event: Event) -> None: ...

    async def step(self, region: "Region", order: StepOrder) -> Json:
        """The step's recorded result, or else a fresh one. Raises `Failure`, `Stopped` or `Vouched`."""

    async def ask(self, region: "Region", question: Asked) -> Answer:
        """The recorded answer, or else the one that a person gives. Raises `Stopped`."""

    async def back_off(self, retries: int) -> None:
        """Sleeps before a node's next attempt."""

    async def take_turn(self) -> None:
        """Lets other branches, timers and Stop in, between nodes that never wait."""

    def now(self) -> float: ...

    def after(self, seconds: float, callback: Callable[[], None]) -> Timer: ...

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Starts a task. If it raises, the host abandons the run."""
