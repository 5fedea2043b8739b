"""A run's progress as a stream that a client can leave and pick up again."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, suppress
from typing import NamedTuple

from plait.runs import Carrier
from plait.server.service import ENDED, Service
from plait_engine import events
from plait_engine.errors import JournalError
from plait_engine.events import Event, Streamed
from plait_engine.hosts.embedded import EmbeddedHost
from plait_engine.values import Json


class News(NamedTuple):
    """`id` counts the run's stored events up to this one. Streamed text is not stored, and has none."""

    event: str
    data: Json
    id: int | None = None


class Follower:
    """Gives what happened after the event `after`, until the run has ended."""

    def __init__(self, service: Service, run_id: str, after: int = 0) -> None:
        self.service, self.run_id, self.position = service, run_id, after
        # The nodes whose text so far the client has.
        self._writing: set[str] = set()

    def has_had_all(self) -> bool:
        """The last stored event is the run's ending, whose id only the result has."""
        return self.position >= len(self.service.project.journal.events(self.run_id))

    async def news(self) -> AsyncGenerator[list[News], None]:
        project, seen = self.service.project, None
        while not self.service.is_closing:
            carrier = project.carrier(self.run_id)
            if carrier and not carrier.task.done():
                async with aclosing(self._live(carrier)) as batches:
                    async for batch in batches:
                        yield batch
                continue
            if (run := project.journal.find(self.run_id)) != seen:
                seen, batch = run, list(self._told(project.journal.events(self.run_id)[self.position :]))
                if run.status in (*ENDED, "waiting"):
                    batch.append(News("result", self.service.result(self.run_id), self.position))
                yield batch
                if run.status in ENDED:
                    return
            if project.carrier(self.run_id) in (None, carrier):
                await self.service.pause(self.run_id)

    async def _live(self, carrier: Carrier) -> AsyncGenerator[list[News], None]:
        fresh: list[Event] = []
        arrived = asyncio.Event()

        def take(event: Event) -> None:
            fresh.append(event)
            arrived.set()

        def wake(_: object) -> None:
            arrived.set()

        self._writing.clear()
        fresh += carrier.follow(take)[self.position :]
        carrier.task.add_done_callback(wake)
        try:
            while not carrier.task.done():
                arrived.clear()
                if _is_all_stored(carrier):
                    batch = list(self._told(fresh))
                    fresh.clear()
                    yield batch
                await arrived.wait()
        finally:
            carrier.host.listeners.remove(take)
            carrier.task.remove_done_callback(wake)

    def _told(self, happened: list[Event]) -> Iterator[News]:
        for event in happened:
            if isinstance(event, Streamed):
                is_first = event.path not in self._writing
                self._writing.add(event.path)
                yield News("text", {"path": event.path, "text": event.text, "first": is_first})
                continue
            self.position += 1
            if isinstance(event, events.StepStarted | events.Attempted | events.NodeEnded):
                self._writing.discard(event.path)
            if told := _public(event):
                yield News(told[0], {"path": event.path, "at": event.at, **told[1]}, self.position)


def _is_all_stored(carrier: Carrier) -> bool:
    """An id must never be given to an event that a crash could still lose."""
    if not isinstance(carrier.host, EmbeddedHost):
        return True
    if carrier.host.writer.batch:
        with suppress(JournalError):
            carrier.host.commit()
    return not carrier.host.writer.batch


def _public(event: Event) -> tuple[str, dict[str, Json]] | None:
    """Prompts, requests and the workflow's text stay on the server."""
    match event:
        case events.RunStarted():
            return "run_started", {"run_id": event.run_id, "workflow": event.workflow}
        case events.NodeStarted():
            return "node_started", {"type": event.type}
        case events.NodeEnded():
            ending = {"status": event.status, "value": event.value, "note": event.note}
            return "node_ended", {"type": event.type, **ending}
        case events.Asked():
            return "asked", {"number": event.number, "kind": event.kind, "message": event.message}
        case events.Answered():
            return "answered", {"choice": event.answer.choice, "by": event.answer.by}
    return None
