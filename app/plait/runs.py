"""A run while this process carries it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator
from typing import Any

from plait.results import Result, result_of
from plait_engine.events import Event, Paused, Streamed
from plait_engine.hosts.held import Held
from plait_engine.journal import Journal


class Carrier:
    """A host and the task that drives it. Every `Run` of the same run shares one."""

    def __init__(self, journal: Journal, host: Held, *, finished: bool = False) -> None:
        self.journal, self.host, self.plan = journal, host, host.plan
        self.task = asyncio.create_task(self._carry(finished))

    async def _carry(self, finished: bool) -> None:
        if finished:
            self.host.release()
        else:
            await self.host.carry()

    def follow(self, listener: Callable[[Event], None]) -> list[Event]:
        """Gives the events so far, and passes each later one to `listener`."""
        writer = self.host.writer
        self.host.listeners.append(listener)
        trace = self.host.trace
        streaming = (span for span in trace.spans.values() if span.streamed and span.end is None)
        so_far = [Streamed(span.path, trace.updated, "".join(span.streamed or ())) for span in streaming]
        return [*self.journal.events(writer.run_id), *writer.batch, *so_far]


class Run:
    """Await it for its `Result`, which comes when it ends or waits for a person.

    `async for` gives its events from the very first. Both raise `Invalid` if it could not begin.
    """

    def __init__(self, opening: asyncio.Task[Carrier]) -> None:
        self._opening = opening

    async def opened(self) -> Carrier:
        return await asyncio.shield(self._opening)

    async def begun(self) -> str:
        """The run's id, as soon as its start, or the decision that carries it on, is on record."""
        return (await self.opened()).host.writer.run_id

    def __await__(self) -> Generator[Any, None, Result]:
        return self._result().__await__()

    async def _result(self) -> Result:
        try:
            carrier = await self.opened()
            await asyncio.wait([carrier.task])
        except asyncio.CancelledError:
            self.stop()
            raise
        if not carrier.task.cancelled():
            carrier.task.result()
        return result_of(carrier.host.trace, carrier.plan)

    async def __aiter__(self) -> AsyncIterator[Event]:
        carrier = await self.opened()
        queue: asyncio.Queue[Event | None] = asyncio.Queue()
        history = carrier.follow(queue.put_nowait)
        carrier.task.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            for earlier in history:
                yield earlier
            while event := await queue.get():
                yield event
        finally:
            carrier.host.listeners.remove(queue.put_nowait)

    async def paused(self) -> dict[str, Paused]:
        """The nodes that its debugger holds, as soon as there are any. Empty once it ends or waits."""
        carrier = await self.opened()
        host, news = carrier.host, asyncio.Event()

        def wake(_: object) -> None:
            news.set()

        host.listeners.append(wake)
        carrier.task.add_done_callback(wake)
        try:
            while not (host.trace.paused or carrier.task.done()):
                news.clear()
                await news.wait()
        finally:
            host.listeners.remove(wake)
            carrier.task.remove_done_callback(wake)
        return dict(host.trace.paused)

    def stop(self) -> None:
        """Cancels reads, lets writes finish, and leaves a run that can be resumed."""
        self._when_open(lambda carrier: carrier.host.stop())

    def abandon(self) -> None:
        """Lets go at once, as a crash would. A write in flight is left in doubt."""
        self._when_open(lambda carrier: carrier.host.abandon())

    def _when_open(self, act: Callable[[Carrier], None]) -> None:
        def opened(task: asyncio.Task[Carrier]) -> None:
            if not task.cancelled() and task.exception() is None:
                act(task.result())

        self._opening.add_done_callback(opened)
