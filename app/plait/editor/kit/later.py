"""A place for a widget that is made only when it is wanted, which keeps the window's start quick."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from plait.editor.kit.widgets import column

WidgetT = TypeVar("WidgetT", bound=QWidget)


class Slot(QFrame, Generic[WidgetT]):
    """An empty panel until its `page` is first read."""

    def __init__(self, make: Callable[[], WidgetT]) -> None:
        super().__init__()
        self._make, self._parts = make, column()
        self.setObjectName("panel")
        self.setLayout(self._parts)

    @cached_property
    def page(self) -> WidgetT:
        page = self._make()
        self._parts.addWidget(page)
        self.setFocusProxy(page)
        page.show()
        return page


class Later(Slot[WidgetT]):
    """Makes its page when it is first shown, too."""

    def showEvent(self, event: QShowEvent) -> None:
        self.page  # noqa: B018
