"""One project's window: where the panes meet."""

from collections.abc import Callable
from functools import cached_property, partial
from inspect import iscoroutine
from pathlib import Path
from typing import TYPE_CHECKING, Self

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QMenuBar, QPlainTextEdit, QSplitter, QWidget

from plait.editor.actions import CANVAS_MENU, MENUS, Entry
from plait.editor.canvas.commands import Commands
from plait.editor.canvas.pane import Canvas
from plait.editor.desk import Desk
from plait.editor.evals.tab import Evals
from plait.editor.files import Files
from plait.editor.finding import node_rows, palette_rows
from plait.editor.history.tabs import Cost, Runs
from plait.editor.inspector.pane import Inspector
from plait.editor.kit import dialogs
from plait.editor.kit.icons import icon
from plait.editor.kit.later import Later, Slot
from plait.editor.kit.pacing import Paced
from plait.editor.kit.picker import Picker
from plait.editor.kit.tasks import words_of
from plait.editor.kit.theme import theme
from plait.editor.kit.toast import Toast
from plait.editor.kit.widgets import column
from plait.editor.library.pane import TABS, Library
from plait.editor.running import Running
from plait.editor.source.pane import Source
from plait.editor.state.preferences import preferences
from plait.editor.state.sheet import Sheet
from plait.editor.state.trust import Permission
from plait.editor.state.workspace import Workspace
from plait.editor.testing.tab import Tests
from plait.editor.timeline.pane import Timeline
from plait.editor.topbar import TopBar
from plait_engine.errors import Diagnostic, Invalid, PlaitError
from plait_engine.language import tr
from plait_engine.values import Json

if TYPE_CHECKING:
    from plait.editor.chat.pane import Chat
    from plait.editor.serving.bar import ServerBar
    from plait.editor.shell import Shell

_USUAL_SIZES = {"across": [220, 900, 330], "down": [560, 290]}
_LOW_SCREEN = 850  # pixels: the canvas gets more of the height
_AFTER_THE_FIRST_PICTURE = 10  # milliseconds


class Window(QWidget):
    shell: "Shell"
    workspace: Workspace
    files: Files

    def __init__(self, shell: "Shell", root: Path) -> None:
        super().__init__()
        self.shell = shell
        self.workspace = workspace = Workspace(root, self._ask_trust)
        self.files, self.desk = Files(self), Desk(workspace)
        self.toast = Toast(self.desk)
        self._left, self._right = Slot(partial(Library, workspace)), Slot(partial(Inspector, workspace))
        self._bottom = Slot(lambda: Timeline(workspace, self.tabs))
        # A splitter keeps a pane shut only if it has a least size.
        self._left.setMinimumWidth(200)
        self._right.setMinimumWidth(280)
        self._bottom.setMinimumHeight(110)
        down = self._splitter("down", Qt.Orientation.Vertical, self.desk, self._bottom)
        across = self._splitter("across", Qt.Orientation.Horizontal, self._left, down, self._right)
        self.splitters = {"across": across, "down": down}
        self.commands: dict[str, QAction] = {}
        self.top = TopBar(workspace, self._menus(), self.commands)
        self.setFocusProxy(self.desk)
        self._parts = column(self.top, gap=0)
        self._parts.addWidget(across, 1)
        self.setLayout(self._parts)
        self.setWindowTitle(f"{root.name} · Plait")
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 1000)))
        self.restoreGeometry(preferences().geometry)
        self._is_furnished = False
        self._furnishing = Paced(self, self.furnish, _AFTER_THE_FIRST_PICTURE)
        workspace.noticed.connect(self.toast.tell)
        workspace.heads.wanted.connect(lambda: self.show_tab("Changes"))
        workspace.runner.noticed.connect(workspace.noticed)
        self.desk.close_wanted.connect(lambda sheet: self.attempt(lambda: self.files.close_sheet(sheet)))
        self.desk.edit_wanted.connect(self._edit_selection)
        self.desk.callee_wanted.connect(self.commands["Open the called workflow"].trigger)
        self.desk.menu_wanted.connect(self._canvas_menu)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_furnished:
            self._furnishing.request()

    def furnish(self) -> None:
        """Makes the panes around the desk: just after the graph is first shown, or when one is wanted."""
        if self._is_furnished:
            return
        self._is_furnished = True
        self.library.node_wanted.connect(self._add_node)
        self.library.workflow_wanted.connect(self.files.new_workflow)
        self.library.menu_wanted.connect(self.files.offer_menu)
        self.library.card_wanted.connect(self.inspector.deck.show_form)
        self.timeline.span_picked.connect(self.inspector.show_last_run)
        self.timeline.problem_picked.connect(self._go_to)
        self.desk.status.resume_wanted.connect(self.commands["Resume"].trigger)
        self.desk.status.test_wanted.connect(self.commands["Save the run as a test"].trigger)
        self.inspector.offer(self.commands)
        self.inspector.deck.wanted.connect(lambda: self._open_pane(self.inspector))
        self.workspace.current_changed.emit()
        self.workspace.begin_watching()

    @property
    def library(self) -> Library:
        self.furnish()
        return self._left.page

    @property
    def inspector(self) -> Inspector:
        self.furnish()
        return self._right.page

    @property
    def timeline(self) -> Timeline:
        self.furnish()
        return self._bottom.page

    @cached_property
    def running(self) -> Running:
        return Running(self)

    @cached_property
    def runs(self) -> Runs:
        runs = Runs(self.workspace)
        runs.tab_wanted.connect(self.show_tab)
        return runs

    @cached_property
    def cost(self) -> Cost:
        return Cost(self.workspace)

    @cached_property
    def tests(self) -> Tests:
        tests = Tests(self.workspace)
        tests.tab_wanted.connect(self.show_tab)
        tests.place_wanted.connect(self._go_to)
        tests.span_picked.connect(lambda: self.inspector.show_last_run())
        return tests

    @cached_property
    def evals(self) -> Evals:
        evals = Evals(self.workspace)
        evals.tab_wanted.connect(self.show_tab)
        return evals

    @cached_property
    def chat(self) -> "Later[Chat]":
        def make() -> "Chat":
            from plait.editor.chat.pane import Chat

            made = Chat(self.workspace)
            made.tab_wanted.connect(self.show_tab)
            return made

        return Later(make)

    @cached_property
    def server(self) -> "ServerBar":
        from plait.editor.serving.bar import ServerBar

        self._parts.insertWidget(1, bar := ServerBar(self.workspace))
        return bar

    @cached_property
    def tabs(self) -> dict[str, QWidget]:
        """The bottom tabs that other panes bring."""
        return {
            "Runs": self.runs,
            "Chat": self.chat,
            "Tests": self.tests,
            "Evals": self.evals,
            "Cost": self.cost,
        }

    def _splitter(self, name: str, way: Qt.Orientation, *panes: QWidget) -> QSplitter:
        made = QSplitter(way, handleWidth=1)
        for number, pane in enumerate(panes):
            made.addWidget(pane)
            is_middle = pane is self.desk or isinstance(pane, QSplitter)
            made.setStretchFactor(number, is_middle)
            made.setCollapsible(number, not is_middle)
        is_low = name == "down" and self.screen().availableSize().height() < _LOW_SCREEN
        made.setSizes(preferences().panes.get(name, [450, 220] if is_low else _USUAL_SIZES[name]))
        return made

    def _menus(self) -> QMenuBar:
        bar = QMenuBar()
        for title, entries in MENUS.items():
            menu = bar.addMenu(f"&{title}")
            for entry in entries:
                menu.addAction(self._action(entry, menu)) if entry else menu.addSeparator()
        return bar

    def _action(self, entry: Entry, menu: QMenu) -> QAction:
        action = self.commands[entry.title] = QAction(entry.title, self)
        action.setShortcuts([QKeySequence(keys) for keys in entry.keys.split()])
        action.triggered.connect(lambda: self.attempt(partial(entry.do, self)))
        # A key that is held down must not start run after run, or rush through breakpoints.
        action.setAutoRepeat(menu.title() in ("&Edit", "&View"))
        if entry.glyph:
            action.setIcon(icon(entry.glyph))
        if entry.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self.desk.canvases.addAction(action)
        if checked := entry.checked:
            action.setCheckable(True)
            menu.aboutToShow.connect(lambda: action.setChecked(checked(self)))
        return action

    def attempt(self, work: Callable[[], object]) -> None:
        """Does something for the user, and tells them if it is refused."""
        self.inspector.finish()
        try:
            if iscoroutine(result := work()):
                self.workspace.tasks.start(result)
        except (PlaitError, OSError) as refusal:
            self.toast.tell(words_of(refusal))

    @property
    def sheet(self) -> Sheet:
        if self.workspace.current is None:
            raise Invalid.because("no-file", "Open a workflow first.")
        return self.workspace.current

    @property
    def canvas(self) -> Canvas:
        if (canvas := self.desk.canvas) is None:
            raise Invalid.because("no-file", "Open a workflow first.")
        canvas.catch_up()
        return canvas

    @property
    def source(self) -> Source:
        """Brings the YAML into view."""
        source = self.desk.panes[self.sheet][1].page
        if not source.isVisible():
            self.desk.show_view("Split")
        return source

    @property
    def editing(self) -> Commands | QLineEdit | QPlainTextEdit:
        """What Cut, Copy and Paste act on."""
        focus = self.focusWidget()
        return focus if isinstance(focus, QLineEdit | QPlainTextEdit) else self.canvas.commands

    def _add_node(self, type_name: str, fields: dict[str, Json] | None) -> None:
        self.attempt(lambda: self.canvas.editor.add(type_name, fields=fields))

    def _edit_selection(self) -> None:
        self._open_pane(self.inspector)
        self.inspector.edit_selection()

    def _canvas_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        for title in CANVAS_MENU if self.sheet.selection or self.canvas.links else CANVAS_MENU[:3]:
            menu.addAction(self.commands[title]) if title else menu.addSeparator()
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(at)

    def _go_to(self, problem: Diagnostic) -> None:
        is_layout = problem.code == "bad-layout"
        if not is_layout and (sheet := self.workspace.open(problem.file or self.sheet.name)):
            subject = sheet.subject_of(problem) if sheet.keys_of(sheet.subject_of(problem) or "") else None
            sheet.select(filter(None, [subject]), self)
            if sheet.broken or subject is None or self.desk.view != "Canvas":
                self.source.go_to(problem.line or 1, problem.column)
                self.source.setFocus()
            else:
                self._edit_selection()

    def find_node(self, node_id: str) -> None:
        if self.desk.canvases.isVisible():
            self.canvas.zoom(max(self.canvas.camera.scale, 0.8))
        self.sheet.select([], self)
        self.sheet.select([node_id], self)
        self.desk.take_focus()

    def search(self) -> None:
        if self.workspace.current and (
            self.desk.sources.isAncestorOf(self.focusWidget() or self) or not self.desk.canvases.isVisible()
        ):
            self.source.finder.open()
        else:
            Picker(self, "Find a node", node_rows(self))

    def open_palette(self) -> None:
        Picker(self, "Search nodes and commands", palette_rows(self))

    def _slot_of(self, pane: QWidget) -> tuple[str, int]:
        held = pane.parentWidget() if isinstance(pane.parentWidget(), Slot) else pane
        return next(
            (name, n) for name, s in self.splitters.items() for n in range(s.count()) if s.widget(n) is held
        )

    def shows(self, pane: QWidget) -> bool:
        name, number = self._slot_of(pane)
        return self.splitters[name].sizes()[number] > 0

    def toggle(self, pane: QWidget) -> None:
        name, number = self._slot_of(pane)
        sizes = self.splitters[name].sizes()
        change = -sizes[number] or _USUAL_SIZES[name][number]
        sizes[number] += change
        sizes[name == "across"] -= change
        self.splitters[name].setSizes(sizes)

    def _open_pane(self, pane: QWidget) -> None:
        if not self.shows(pane):
            self.toggle(pane)

    def show_tab(self, name: str) -> None:
        pane = self.library if name in TABS else self.timeline
        self._open_pane(pane)
        pane.turn_to(name)
        pane.take_focus()

    def turned_to(self, name: str) -> Self:
        self.show_tab(name)
        return self

    def next_pane(self) -> None:
        panes = [self.library, self.desk, self.inspector, self.timeline]
        focus = self.focusWidget() or self
        here = next((number for number, pane in enumerate(panes) if pane.isAncestorOf(focus)), 0)
        onward = (*panes[here + 1 :], *panes)
        next(pane for pane in onward if self.shows(pane)).take_focus()  # type: ignore[attr-defined]

    def is_on(self, name: str) -> bool:
        return bool(getattr(preferences(), name))

    def flip(self, name: str) -> None:
        setattr(preferences(), name, not self.is_on(name))
        for canvas, _ in self.desk.panes.values():
            canvas.follow_sheet()

    def language_is(self, code: str) -> bool:
        return preferences().language == code

    def choose_language(self, code: str) -> None:
        preferences().language = code
        preferences().save()
        self.toast.tell(tr("The language changes when Plait is next started."))

    def theme_is(self, name: str) -> bool:
        return theme.choice == name

    def choose_theme(self, name: str) -> None:
        preferences().theme = name
        preferences().save()
        theme.choose(name)

    def step_history(self, verb: str, step: Callable[[], str | None]) -> None:
        """Names an edit that may be out of sight."""
        name = step()
        if name is None or not isinstance(focus := self.focusWidget(), QPlainTextEdit) or focus.isReadOnly():
            self.toast.tell(f"{verb}: {name}" if name else f"There is nothing to {verb.lower()}.")

    async def _ask_trust(self, permissions: list[Permission]) -> bool:
        words = "Plait would do the following for it. You are asked again if a command or an address changes."
        details = "\n".join(permission.words for permission in permissions)
        return bool(
            await dialogs.ask(self, f"Trust {self.workspace.root.name}?", words, details, "Trust and go on")
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.workspace.catch_up()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.inspector.finish()
        self.shell.close_window(self)

    async def shut(self) -> None:
        """Unsaved work stays as drafts, and runs are left so that they can be resumed."""
        preferences().geometry = bytes(self.saveGeometry().data())
        preferences().panes = {name: splitter.sizes() for name, splitter in self.splitters.items()}
        self.hide()
        await self.workspace.close()
        self.deleteLater()
