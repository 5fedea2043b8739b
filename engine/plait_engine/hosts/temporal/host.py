"""The host inside a workflow: Temporal's clock, timers and history stand in for a process and its disk."""

import asyncio

from temporalio import workflow

from plait_engine.errors import JournalError
from plait_engine.events import Event, NodeEnded, StepEnded, Stopping
from plait_engine.hosts.common import RunHost
from plait_engine.hosts.temporal.courier import ActivityCourier
from plait_engine.hosts.temporal.log import Log
from plait_engine.planning import Plan
from plait_engine.scheduling import Region
from plait_engine.trace import Trace

# The scheduler takes a turn after every hundred or so nodes. Only one in so many costs an activity.
_TURNS_A_TASK = 32


class TemporalHost(RunHost):
    def __init__(self, log: Log, trace: Trace, plan: Plan) -> None:
        self._courier = ActivityCourier(self, trace)
        super().__init__(trace, plan, self._courier)
        self._log = log
        self._has_advanced = self._is_released = False
        self._turns = 0
        self._between_tasks = asyncio.Lock()

    def now(self) -> float:
        return workflow.time()

    def jitter(self) -> float:
        return workflow.random().random()

    def emit(self, event: Event) -> None:
        if not self._is_released:
            self.trace.apply(event)
            self._log.append(event)
            self._has_advanced |= type(event) is NodeEnded or type(event) is StepEnded

    def commit(self, *, sync: bool = False) -> None:
        """Temporal starts no activity until the task that led to it is in the history."""
        if self._is_released:
            raise JournalError(f"This execution has let go of run {self.trace.run_id}.")

    def commit_soon(self) -> None:
        pass

    def release(self) -> None:
        self._is_released = True

    async def take_turn(self) -> None:
        await super().take_turn()
        async with self._between_tasks:
            self._turns += 1
            if self._turns % _TURNS_A_TASK == 0:
                await self._courier.take_turn()

    @property
    def is_full(self) -> bool:
        """Whether the history has grown so long that no further step may begin in this execution."""
        may_go_on = self._has_advanced and not self.trace.is_stopping
        return may_go_on and workflow.info().is_continue_as_new_suggested()

    def stop(self) -> None:
        # On record, since a write in doubt leaves the rest of the stop to the next execution.
        if self.carrying and not self.trace.is_stopping:
            self.emit(Stopping("", self.now()))
        super().stop()

    async def carry(self) -> None:
        """Once it `is_full`, and every step in flight has answered, it abandons the run."""
        self.spawn(self._let_go_when_full())
        await super().carry()

    async def _let_go_when_full(self) -> None:
        def is_drained() -> bool:
            return self.is_full and not self._courier.load

        while not is_drained():
            await workflow.wait_condition(is_drained)
        _pause_clocks(self._scheduler.region)
        self.abandon()


def _pause_clocks(region: Region) -> None:
    """Puts on record how much of each time limit is used."""
    if region.clock:
        region.clock.pause()
    for child in region.children:
        _pause_clocks(child)
