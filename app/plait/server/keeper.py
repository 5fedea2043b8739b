"""Carries on the runs that a server answers for: after a restart, and when an approval's time is up."""

import asyncio
import time
from collections.abc import Collection

from plait.server.service import Service, log
from plait_engine.errors import PlaitError
from plait_engine.journal import RunSummary

ROUND_SECONDS = 0.5
# How long a run that could not be carried on is left alone.
_REST_SECONDS = 60


class Keeper:
    """`vias` names the kinds of server whose runs it takes. A run from the editor or a command is left be."""

    def __init__(self, service: Service, vias: Collection[str]) -> None:
        self.service, self.vias = service, vias
        self._deadlines: dict[RunSummary, float | None] = {}
        self._tried: dict[str, float] = {}

    async def keep(self) -> None:
        complaint = ""
        while not self.service.is_closing:
            began = time.process_time()
            try:
                await self._round()
            except PlaitError as problem:
                if str(problem) != complaint:
                    log.error(complaint := str(problem))
            # However many runs wait, looking them over takes a small share of the time.
            await asyncio.sleep(min(max(ROUND_SECONDS, 20 * (time.process_time() - began)), 5))

    async def _round(self) -> None:
        service, now = self.service, time.time()
        self._tried = {run_id: at for run_id, at in self._tried.items() if now - at < _REST_SECONDS}
        runs = [run for run in service.project.journal.unfinished(service.carrying) if run.via in self.vias]
        self._deadlines = {run: self._deadlines[run] for run in runs if run in self._deadlines}
        for run in runs:
            if run.run_id in self._tried or service.room <= 0 or service.is_closing:
                continue
            try:
                if await self._is_due(run):
                    await service.resume(run.run_id)
            except PlaitError as problem:
                self._tried[run.run_id] = now
                log.warning("Run %s cannot be carried on: %s", run.run_id, problem)

    async def _is_due(self, run: RunSummary) -> bool:
        if run.status == "waiting" and run not in self._deadlines:
            await asyncio.sleep(0)
            asked = (question.start for question in self.service.trace(run.run_id).pending.values())
            self._deadlines[run] = min((one.deadline for one in asked if one.deadline), default=None)
        deadline = self._deadlines.get(run)
        if run.status == "interrupted" or (deadline is not None and deadline < time.time()):
            # It may have been stopped while the runs before it were seen to, and resuming would undo that.
            return self.service.project.journal.find(run.run_id) == run
        return False
