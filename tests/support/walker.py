"""Random clicks, drags, keys and menu entries, in a window that is cut off from the world outside."""

import errno
import socket
import subprocess
import webbrowser
from collections import Counter

from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
)

from plait.editor.actions import MENUS
from plait.editor.kit.catalog import type_rows
from support.driver import pause
from support.markup import MARKUP, widgets_in

CANVAS_KEYS = [*"LPXMCNA", "Tab", "Del", "F2", "F9", "Escape", "Left", "Down", "Alt+Right", "Shift+C"]
KEYS = [*CANVAS_KEYS, *(f"Ctrl+{key}" for key in (*"ZZYDCVXAF01123", "Shift+L", "Shift+D")), *["Return"] * 3]
WORDS = ["a", "set", "loop", "${", "茶", "1", " ", ": ", "${a}", "}", "'", "#", MARKUP]
CONTROLS = QAbstractButton | QComboBox | QLineEdit | QAbstractScrollArea | QTabBar


def cut_off(monkeypatch):
    """No address, browser or program but git can be reached, whatever is clicked."""

    def refuse(*_, **__):
        raise OSError(errno.EPERM, "The walk reaches nothing outside")

    def start(process, arguments, *more, **options):
        process._child_created = False
        is_git = str(arguments[0]).endswith("git") and not {"clone", "fetch", "ls-remote"} & {*arguments}
        (really_start if is_git else refuse)(process, arguments, *more, **options)

    really_start = subprocess.Popen.__init__
    monkeypatch.setattr(subprocess.Popen, "__init__", start)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(webbrowser, "open", lambda *_, **__: False)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: False)


class Walker:
    def __init__(self, ui, rng):
        self.ui, self.rng, self.window, self.reached = ui, rng, ui.window, Counter()
        self.entries = []
        for entry in filter(None, (entry for entries in MENUS.values() for entry in entries)):
            # These leave the window, or reach Temporal, whose client does not use Python's sockets.
            names = set(entry.do.__code__.co_names)
            if names & {"shell", "server", "choose_recent", "close_sheet"} or "Temporal" in entry.title:
                self.window.commands[entry.title].setEnabled(False)
            else:
                self.entries.append(entry.title)

    def act(self):
        ui, rng = self.ui, self.rng
        if dialog := QApplication.activeModalWidget():
            # Nothing is trusted, and no file outside the project is chosen.
            dialog.reject()
            pause()
            return
        if QApplication.activePopupWidget():
            ui.press(*["Down"] * rng.randint(1, 4), "Return")
            return
        if not self.window.isActiveWindow():
            # A dialog or a menu may open meanwhile and take the focus, which the next action sees to.
            self.window.activateWindow()
            pause(5)
            if not self.window.isActiveWindow():
                return
            ui.settle()
        moves = (self.point, self.control, self.type, self.key, self.entry, self.add)
        rng.choices(moves, (20, 27, 14, 20, 16, 3))[0]()

    def point(self):
        ui, rng = self.ui, self.rng
        if not (ui.canvas and ui.canvas.isVisible() and ui.canvas.diagram.boxes):
            ui.press("Ctrl+1")
            return
        boxes, area = [*ui.canvas.diagram.cards, *ui.canvas.diagram.frames], ui.canvas.rect()
        box = rng.choice(boxes)
        empty = QPoint(rng.randrange(area.width() or 1), rng.randrange(area.height() or 1))
        cards, ports = (
            [point for point in points if area.contains(ui.canvas.mapFrom(ui.window, point))]
            for points in ((ui.card(b.key) for b in boxes), (ui.port(box.key, n) for n in box.port_names()))
        )
        cards.append(ui.canvas.mapTo(ui.window, empty))
        end = rng.choice(cards)
        ui.drag(rng.choice(cards + ports), end) if rng.random() < 0.5 else ui.click(end)

    def control(self):
        rng, window = self.rng, self.window
        pane = rng.choice([window.inspector, window.inspector, window.timeline, window.library, window.desk])
        shown = (one for one in widgets_in(pane) if isinstance(one, CONTROLS) and one.isVisible())
        if controls := [one for one in shown if one.isEnabled() and not one.visibleRegion().isEmpty()]:
            controls.sort(key=lambda one: (*one.mapTo(window, QPoint()).toTuple(), one.width(), one.height()))
            area = (widget := rng.choice(controls)).visibleRegion().boundingRect()
            inside = QPoint(rng.randrange(area.width()), rng.randrange(min(area.height(), 150)))
            click = self.ui.double_click if rng.random() < 0.15 else self.ui.click
            click(widget.mapTo(window, area.topLeft() + inside))

    def type(self):
        if QApplication.focusWidget() in (None, self.ui.canvas):
            self.key()
            return
        if (word := self.rng.choice(WORDS)) == MARKUP:
            self.ui.compose(commit=word)
            return
        self.ui.type(word)

    def key(self):
        self.ui.press(self.rng.choice(KEYS))

    def entry(self):
        self.trigger(self.rng.choice([*self.entries, *["Run"] * 8]))

    def trigger(self, title):
        self.reached[title] += 1
        self.window.commands[title].trigger()
        self.ui.settle()

    def add(self):
        rows = type_rows(lambda kind: self.window.library.node_wanted.emit(kind, None))
        row = self.rng.choice([row for row in rows if row.choose])
        self.reached[row.title] += 1
        row.choose()
        self.ui.settle()

    def rest(self):
        """Shuts whatever is open over the window."""
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
            pause()
        self.ui.activate()
        self.window.inspector.finish()
