"""The tab, which makes its page only when that is first wanted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from plait.editor.kit.later import Later
from plait.editor.state.workspace import Workspace

if TYPE_CHECKING:
    from plait.editor.evals.page import EvalsPage


class Evals(Later["EvalsPage"]):
    """`tab_wanted` names the tab that should come to the front."""

    tab_wanted = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        def make() -> "EvalsPage":
            from plait.editor.evals.page import EvalsPage

            return EvalsPage(workspace, self.tab_wanted.emit)

        super().__init__(make)

    def shown(self) -> "EvalsPage":
        self.tab_wanted.emit("Evals")
        return self.page
