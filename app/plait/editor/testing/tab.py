"""The tab itself. Its page is made when it is first wanted, so the window starts no slower for it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from plait.editor.kit.later import Later
from plait.editor.state.workspace import Workspace

if TYPE_CHECKING:
    from plait.editor.testing.page import TestsPage


class Tests(Later["TestsPage"]):
    """`tab_wanted` names the tab that should come to the front, and `place_wanted` a line of a file."""

    tab_wanted = Signal(str)
    place_wanted = Signal(object)
    span_picked = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(self._make_page)
        self.workspace = workspace

    def _make_page(self) -> "TestsPage":
        from plait.editor.testing.page import TestsPage

        return TestsPage(self)
