"""The canvas of one sheet: its view, with the input that edits it and the controls that float over it."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
)

from plait.editing import Port
from plait.editor.canvas.artist import FAR, fold_button, stepper_area, stop_button
from plait.editor.canvas.board import Board
from plait.editor.canvas.boxes import Box
from plait.editor.canvas.commands import Commands
from plait.editor.canvas.editor import GraphEditor
from plait.editor.canvas.minimap import Minimap
from plait.editor.canvas.moving import Band, MoveBoxes, Pan
from plait.editor.canvas.notice import ReviewNotice
from plait.editor.canvas.tidy import GRID
from plait.editor.canvas.view import Gesture, View
from plait.editor.canvas.wires import Wire
from plait.editor.canvas.wiring import DrawWire, PickWire
from plait.editor.kit.catalog import NODE_MIME
from plait.editor.kit.theme import theme
from plait.editor.kit.widgets import button, framed, row, tool
from plait.editor.state.sheet import Sheet
from plait_engine.language import tr
from plait_engine.values import from_json

ZOOM_STEP = 1.25
_RUN_MILLISECONDS = 50
_DIRECTIONS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Canvas(View):
    menu_wanted = Signal(QPoint)
    breakpoint_toggled = Signal(str)
    callee_wanted = Signal()

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(Board(sheet))
        self.editor = GraphEditor(self)
        self.commands = Commands(self, self.editor)
        self._holding_space = self._is_behind = False
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.minimap = Minimap(self)
        self.percent = button("100%", lambda: self.zoom(1), "flat")
        self.percent.setFixedWidth(54)
        tools = (
            tool("minus", tr("Zoom out"), lambda: self.zoom(self.camera.scale / ZOOM_STEP)),
            tool("plus", tr("Zoom in"), lambda: self.zoom(self.camera.scale * ZOOM_STEP)),
            tool("fit-to-screen-outline", tr("Fit"), self.fit),
            tool("sitemap-outline", tr("Tidy the layout"), self.commands.tidy),
        )
        self.bar = framed(row(*tools, self.percent, margins=(6, 2, 2, 2), gap=2), "float")
        self.bar.setParent(self)
        self.notice: ReviewNotice | None = None
        self.moved.connect(self._follow_camera)
        self.outdated.connect(self._follow_camera)
        self._run_timer = QTimer(self, singleShot=True, interval=_RUN_MILLISECONDS)
        self._run_timer.timeout.connect(self.redraw)
        sheet.graph_changed.connect(self._follow_if_shown)
        sheet.problems_changed.connect(self._redraw_if_current)
        sheet.marks_changed.connect(self._follow_marks)
        sheet.run_changed.connect(self._follow_run)
        sheet.selection_changed.connect(self._follow_selection)
        theme.changed.connect(self._redraw_if_current)
        if sheet.review:
            self._follow_marks()

    def _follow_if_shown(self) -> None:
        self._is_behind = not self.isVisible()
        if not self._is_behind:
            self.follow_sheet()

    def _redraw_if_current(self) -> None:
        if not self._is_behind:
            self.redraw()

    def _follow_marks(self) -> None:
        had_ghosts = bool(self.backdrop.ghosts.boxes)
        self._redraw_if_current()
        if self.camera.fitted and not self._is_behind and (had_ghosts or self.backdrop.ghosts.boxes):
            self.fit()
        if self.sheet.review or self.notice:
            self.notice = self.notice or ReviewNotice(self, self.sheet.review_wanted.emit)
            self.notice.show_review(self.sheet.review)

    def catch_up(self) -> None:
        if self._is_behind:
            self._is_behind = False
            self.follow_sheet()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    def _follow_run(self) -> None:
        if not self._run_timer.isActive() and not self._is_behind:
            self._run_timer.start()

    def _follow_selection(self, origin: object) -> None:
        self.links = []
        if origin is not self and origin is not None:
            self.reveal(self.board.selected())
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.bar.adjustSize()
        self.bar.move(14, self.height() - self.bar.height() - 14)
        self.minimap.move(
            self.width() - self.minimap.width() - 14, self.height() - self.minimap.height() - 14
        )
        self._follow_camera()
        if self.notice:
            self.notice.show_review(self.sheet.review)

    def _follow_camera(self) -> None:
        self.percent.setText(f"{self.camera.scale:.0%}")
        has_room = self.width() > 420 and self.height() > 260
        self.minimap.setVisible(has_room and not self.seen.contains(self.diagram.bounds))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.cancel_gesture()
        elif event.button() != Qt.MouseButton.LeftButton or self._holding_space:
            self.gesture = Pan(self, event)
        else:
            self.gesture = self._gesture_at(event)

    def _gesture_at(self, event: QMouseEvent) -> Gesture | None:
        diagram, point, is_near = self.diagram, self.at(event), self.camera.scale >= FAR
        if is_near and self.hovered and self.hovered.planned and stop_button(self.hovered).contains(point):
            self.breakpoint_toggled.emit(self.hovered.key)
            return None
        if is_near and (port := diagram.port_at(point, self.reach())):
            return DrawWire(self, self.editor, port[0].port(port[1]), Port(port[0].key, port[1]))
        if is_near and (target := diagram.entrance_at(point, self.reach())):
            return DrawWire(self, self.editor, target.entrance or point, target.key)
        if box := diagram.box_at(point):
            return None if self._press_control(box, point) else MoveBoxes(self, self.editor, box, event)
        if is_near and (wire := diagram.wire_at(point, self.reach(6))):
            return PickWire(self, self.editor, wire, event)
        return Band(self, event)

    def _press_control(self, box: Box, point: QPointF) -> bool:
        if box.shape != "frame" or box.planned is None:
            return False
        if fold_button(box).contains(point):
            self.editor.fold([box])
            return True
        span, stepper = self.sheet.run.span_of(box.planned), stepper_area(box)
        if box.is_open and span and self.backdrop.faces[box].stepper and stepper.contains(point):
            self.sheet.run.turn(span, 1 if point.x() > stepper.center().x() + 12 else -1)
            return True
        return False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.gesture.move(event)
        else:
            self.hover(self.at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self.gesture:
            gesture.release(event)
            self.cancel_gesture()
            if (
                isinstance(gesture, Pan)
                and not gesture.has_moved
                and event.button() == Qt.MouseButton.RightButton
            ):
                self._select_for_menu(self.at(event))
                self.menu_wanted.emit(event.globalPosition().toPoint())

    def _select_for_menu(self, point: QPointF) -> None:
        if box := self.diagram.box_at(point):
            self.select(self.sheet.selection if box.key in self.sheet.selection else [box.key])
        else:
            wire = self.diagram.wire_at(point, self.reach(6))
            self.select([], [wire.link] if wire else [])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button also pans, so its menu waits for the release.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_wanted.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.at(event)
        if event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif box := self.diagram.box_at(point):
            if not fold_button(box).contains(point) and not self._press_control(box, point):
                (self.callee_wanted if box.planned and box.planned.callee else self.opened).emit()
        else:
            self.editor.search_and_add(point, wire=self.diagram.wire_at(point, self.reach(6)))

    def event(self, event: QEvent) -> bool:
        # Qt would take Tab for moving the focus.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() == Qt.Key.Key_Tab
        ):
            if self.hasFocus() and not event.modifiers():
                self.commands.add()
                return True
        elif event.type() == QEvent.Type.FocusOut:
            self._holding_space = False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if key in _DIRECTIONS and modifiers & (
            Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier
        ):
            self.commands.nudge(_DIRECTIONS[key] * GRID)
        elif key in _DIRECTIONS:
            self.commands.step(_DIRECTIONS[key], adding=bool(modifiers & Qt.KeyboardModifier.ShiftModifier))
        elif key == Qt.Key.Key_Escape and self.gesture:
            self.cancel_gesture()
        elif key == Qt.Key.Key_Escape:
            self.select([])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif key == Qt.Key.Key_Space:
            self._holding_space = True
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._holding_space = False

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if event.mimeData().hasFormat(NODE_MIME):
            point = self.camera.to_canvas(event.position())
            _, fields = from_json(bytes(event.mimeData().data(NODE_MIME).data()))
            wire = None if fields else self.diagram.wire_at(point, self.reach(14))
            self.aim = wire or self.diagram.frame_at(point)
            event.acceptProposedAction()
            self.update()

    dragEnterEvent = dragMoveEvent

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.cancel_gesture()

    def dropEvent(self, event: QDropEvent) -> None:
        type_name, fields = from_json(bytes(event.mimeData().data(NODE_MIME).data()))
        wire = self.aim if isinstance(self.aim, Wire) else None
        self.cancel_gesture()
        self.editor.add(type_name, self.camera.to_canvas(event.position()), fields=fields, wire=wire)
        event.acceptProposedAction()
