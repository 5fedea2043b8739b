"""The two tabs. Each is made when it is first wanted, so the window starts no slower for them."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from plait.editor.kit.later import Later
from plait.editor.state.workspace import Workspace

if TYPE_CHECKING:
    from plait.editor.history.commands import Commands
    from plait.editor.history.cost import CostPage
    from plait.editor.history.runs import RunsPage


class Runs(Later["RunsPage"]):
    """`tab_wanted` names the tab that should come to the front."""

    tab_wanted = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(self._make_page)
        self.workspace = workspace

    @cached_property
    def commands(self) -> "Commands":
        from plait.editor.history.commands import Commands

        return Commands(self)

    def _make_page(self) -> "RunsPage":
        from plait.editor.history.runs import RunsPage

        return RunsPage(self.workspace, self.commands)


class Cost(Later["CostPage"]):
    def __init__(self, workspace: Workspace) -> None:
        def make() -> "CostPage":
            from plait.editor.history.cost import CostPage

            return CostPage(workspace)

        super().__init__(make)

    async def save(self) -> None:
        await self.page.save(self.window())
