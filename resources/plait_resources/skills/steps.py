"""Local matching as a step of a run."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from plait_engine.ports import Call, Progress
from plait_engine.skills import RouteRequest
from plait_engine.values import Json
from plait_resources.loading import preload
from plait_resources.skills.entries import SkillSettings

if TYPE_CHECKING:
    from plait_resources.skills.routing import Routing

KINDS = ("route",)


class SkillSteps:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._routing: Routing | None = None

    def prepare(self, kind: str, request: RouteRequest, settings: SkillSettings) -> Call:
        async def send(progress: Progress) -> Json:
            await preload("plait_resources.skills.routing")
            from plait_resources.skills.routing import Routing

            self._routing = self._routing or Routing(self._root)
            return await asyncio.to_thread(self._routing.route, request, settings.embedding)

        return Call(True, send)
