"""Everything that one open project is connected to. Each slow library is imported when first needed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plait_engine.ports import Call, Resources
from plait_engine.values import Json
from plait_resources.knowledge.steps import Searches
from plait_resources.loading import preload
from plait_resources.models.answer import Source
from plait_resources.models.entries import Provider
from plait_resources.models.router import Router
from plait_resources.models.traffic import Traffic
from plait_resources.secrets.scrubber import Scrubber
from plait_resources.settings import Settings
from plait_resources.skills.steps import KINDS, SkillSteps
from plait_resources.tools.entries import ToolInfo
from plait_resources.tools.toolbox import Toolbox, Tools

if TYPE_CHECKING:
    from plait_resources.knowledge.shelf import Shelf
    from plait_resources.models.pool import Pool

__all__ = ["Connections", "ToolInfo"]


class Connections:
    """Lives on one event loop, and is shared by all of a project's runs."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.keeps_wire = False  # whether later runs keep each attempt's raw request and reply
        self._scrubber = Scrubber()
        self.toolbox = Toolbox(root, self._scrubber)
        self.skills = SkillSteps(root)
        self._pool: Pool | None = None
        self._shelf: Shelf | None = None
        self._traffic = Traffic()

    def resources(self, settings: Settings) -> Resources:
        """Take a new one for each run: it keeps the variables and scripted replies that it has found."""
        return _Resources(self, settings)

    def add_function(self, name: str, function: Callable[..., Any], *, read_only: bool) -> None:
        self.toolbox.add_function(name, function, read_only=read_only)

    async def list_tools(self, settings: Settings, server: str) -> list[ToolInfo]:
        return await self.toolbox.list_tools(settings, server)

    async def list_models(self, settings: Settings, provider: str) -> list[str]:
        return await (await self._router(settings).source(provider)).models()

    async def knowledge(self) -> "Shelf":
        await preload("plait_resources.knowledge.shelf")
        from plait_resources.knowledge.shelf import Shelf

        self._shelf = self._shelf or Shelf(
            self.root,
            self._scrubber,
            lambda settings, name: self._router(settings).source(name),
            self.resources,
        )
        return self._shelf

    async def aclose(self) -> None:
        """Ends every connection and child process. They are made again if they are needed again."""
        await self.toolbox.aclose()
        if self._pool:
            await self._pool.aclose()

    def _router(self, settings: Settings) -> Router:
        return Router(settings, self.root, self._scrubber, self._traffic, self._endpoint, self.keeps_wire)

    async def _endpoint(self, written: Provider, provider: Provider) -> Source:
        await preload("plait_resources.models.endpoint")
        from plait_resources.models.endpoint import Endpoint
        from plait_resources.models.pool import Pool

        self._pool = self._pool or Pool()
        await self._pool.client(provider.base_url)
        return Endpoint(written, provider, self._pool, self._scrubber)


class _Resources:
    def __init__(self, connections: Connections, settings: Settings) -> None:
        self._router = connections._router(settings)
        self._tools = Tools(connections.toolbox, settings, Searches(connections.knowledge, settings))
        self._skills, self._settings = connections.skills, settings

    async def prepare(self, kind: str, request: Json) -> Call:
        if kind in KINDS:
            words = {"embedding": "none"} if request.get("by_words") else {}
            return self._skills.prepare(kind, request, self._settings.skills.model_copy(update=words))
        return self._router.prepare(request) if kind == "model" else await self._tools.prepare(kind, request)
