"""The strip across the top: menus, the project's name, search, problems, and Run."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy

from plait.editor.kit.icons import icon
from plait.editor.kit.pacing import Paced
from plait.editor.kit.theme import SEVERITY_LOOKS
from plait.editor.kit.widgets import Elided, action_tool, button, label, row
from plait.editor.state.workspace import Workspace
from plait_engine.language import counted, tr


class TopBar(QFrame):
    def __init__(self, workspace: Workspace, menus: QMenuBar, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.workspace, self.stop, self.pause = workspace, actions["Stop"], actions["Pause"]
        self.setObjectName("topbar")
        self.setFixedHeight(48)
        menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.place = Elided("faint", Qt.AlignmentFlag.AlignRight)
        palette = actions["Search nodes and commands"]
        search = button(tr("Search"), palette.trigger, "search", "magnify")
        search.setAccessibleName(palette.text())
        search.setFixedWidth(150)
        keys = label(palette.shortcut().toString(QKeySequence.SequenceFormat.NativeText), "faint", size=12)
        keys.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        search.setLayout(row("stretch", keys, margins=(0, 0, 10, 0)))
        self.health = button(tr("No problems"), actions["Show Problems"].trigger, "flat")
        self.health.setFixedWidth(130)
        self.run = button(tr("Run"), actions["Run"].trigger, "primary", "play")
        self.run.setFixedWidth(108)
        parts = row(label("Plait", "accent", size=17, bold=True), menus, margins=(18, 0, 14, 0), gap=10)
        parts.addSpacing(8)
        parts.addWidget(self.place, 1)
        parts.addWidget(search)
        for part in (self.health, *map(action_tool, (actions["Step"], self.pause, self.stop)), self.run):
            parts.addWidget(part)
        self.setLayout(parts)
        self._later = Paced(self, self._follow)
        for signal in (workspace.current_changed, workspace.problems_changed, workspace.run_changed):
            signal.connect(self._later.request)
        self._follow()

    def _follow(self) -> None:
        sheet = self.workspace.current
        self.place.setText(self.workspace.root.name)
        problems = sheet.problems if sheet else []
        worst = min((problem.severity for problem in problems), default="")
        number = counted(len(problems), tr("{n:,} problem"), tr("{n:,} problems"))
        self.health.setText(" " + (number if problems else tr("No problems")))
        self.health.setIcon(icon(*SEVERITY_LOOKS.get(worst, ("check-circle-outline", "good"))))
        trace = sheet.run.trace if sheet else None
        self.pause.setEnabled(bool(sheet and sheet.run.is_moving))
        self.run.setText(" " + (tr("Continue") if sheet and sheet.run.pause else tr("Run")))
        self.stop.setEnabled(bool(sheet and trace and (sheet.run.live or trace.status == "waiting")))
