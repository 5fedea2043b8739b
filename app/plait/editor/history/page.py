"""What the Runs and Cost tabs share: two filters, and reading off the window's thread."""

import asyncio
from abc import abstractmethod
from collections.abc import Iterable
from datetime import date
from typing import Any, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from plait.editor.kit.widgets import Choice, WordedChoice
from plait.editor.state.workspace import Workspace
from plait.history import History
from plait.history.days import first_of_last
from plait_engine.language import sayable, tr

ChoiceT = TypeVar("ChoiceT", bound=Choice)

_PERIODS = {
    sayable("Any time"): 0,
    sayable("Today"): 1,
    sayable("Last 7 days"): 7,
    sayable("Last 30 days"): 30,
    sayable("Last 90 days"): 90,
}


class Page(QWidget):
    """It follows the journal only while it can be seen, with one reading under way at a time."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.history = workspace, History(workspace.root)
        self._is_stale = True
        self._reading: asyncio.Task[Any] | None = None
        self._names: list[str] = []
        self.workflows = self.filter(Choice(tr("Workflow filter"), [tr("Any workflow")]), 132)
        self.periods = self.choice(tr("Period"), _PERIODS, 118)
        workspace.runner.listed.connect(self.refresh)

    def choice(self, name: str, keys: Iterable[str], width: int) -> WordedChoice:
        return self.filter(WordedChoice(name, keys), width)

    def filter(self, made: ChoiceT, width: int) -> ChoiceT:
        made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        made.setMinimumWidth(60)
        made.setMaximumWidth(width)
        made.setMinimumContentsLength(16)
        made.activated.connect(self.refresh)
        return made

    @property
    def workflow(self) -> str | None:
        return self.workflows.currentText() if self.workflows.currentIndex() > 0 else None

    @property
    def since(self) -> date | None:
        return first_of_last(days) if (days := _PERIODS[self.periods.key]) else None

    @abstractmethod
    async def read(self) -> None:
        """Fills the page from the journal."""

    def refresh(self) -> None:
        self._is_stale = True
        if self.isVisible() and (self._reading is None or self._reading.done()):
            self._reading = self.workspace.tasks.start(self._catch_up())

    @property
    def is_current(self) -> bool:
        return not self._is_stale and self._reading is not None and self._reading.done()

    async def _catch_up(self) -> None:
        while self._is_stale:
            self._is_stale = False
            chosen = self.workflow
            names = sorted({run.workflow for run in self.workspace.runner.runs} | {*filter(None, [chosen])})
            if names != self._names:
                self._names = names
                self.workflows.clear()
                self.workflows.addItems([tr("Any workflow"), *names])
                self.workflows.setCurrentIndex(names.index(chosen) + 1 if chosen else 0)
            await self.read()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self.refresh()
