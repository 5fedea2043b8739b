"""The window that shows while no project is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QCheckBox, QFrame

from plait.editor.kit.lists import Row, RowList
from plait.editor.kit.toast import Toast
from plait.editor.kit.widgets import button, column, label, row
from plait.editor.state.preferences import preferences
from plait_engine.language import tr

if TYPE_CHECKING:
    from plait.editor.shell import Shell


def recent_rows(open_project: Callable[[Path], object]) -> list[Row]:
    folders = (folder for folder in map(Path, preferences().recent) if folder.is_dir())
    return [Row(f.name, str(f.parent), "folder-outline", choose=partial(open_project, f)) for f in folders]


class Welcome(QFrame):
    def __init__(self, shell: "Shell") -> None:
        super().__init__()
        self.shell = shell
        self.setObjectName("panel")
        self.setWindowTitle("Plait")
        self.recent = RowList(
            tr("Recent projects"), tr("Projects that you open are listed here."), row_height=34
        )
        self.recent.show_rows(recent_rows(shell.open))
        start = shell.tasks.start
        with_ci = QCheckBox(tr("Give a new project a CI file for GitHub Actions"))
        with_ci.setAccessibleName(tr("With a CI file"))

        def create(*, examples: bool) -> None:
            start(shell.create(self, examples=examples, ci=with_ci.isChecked()))

        choices = row(
            button(tr("New project from the examples"), partial(create, examples=True), "primary"),
            button(tr("New empty project"), partial(create, examples=False)),
            button(tr("Open a folder"), lambda: start(shell.choose_project(self))),
            "stretch",
            margins=(0, 14, 0, 4),
            gap=10,
        )
        about = label(
            tr("Draw an agent, run it, and keep it in git as YAML. The examples need no key."),
            "muted",
            size=14,
        )
        heading = label(tr("RECENT"), "muted", size=11, bold=True)
        name, offer = label("Plait", "accent", size=30, bold=True), row(with_ci, margins=(0, 0, 0, 18))
        self.setLayout(column(name, about, choices, offer, heading, self.recent, margins=44))
        self.toast = Toast(self)
        self.resize(760, 520)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.shell.quit_keeping_drafts()
