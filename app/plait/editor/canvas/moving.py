"""Gestures that move the view, select, and move boxes."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from plait.editor.canvas.artist import BLEED, Artist, wire_pen
from plait.editor.canvas.boxes import Box, bounds_of
from plait.editor.canvas.camera import Camera
from plait.editor.canvas.editor import GraphEditor
from plait.editor.canvas.tidy import on_grid
from plait.editor.canvas.view import Gesture, View, draw_chip, outline_boxes
from plait.editor.canvas.wires import Wire, curve
from plait.editor.kit.theme import theme
from plait.editor.state.preferences import preferences
from plait_engine.language import tr
from plait_engine.planning.plan import TRIGGER

ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_GUIDE_PIXELS = 7


def has_left(start: QPointF, event: QMouseEvent) -> bool:
    return (event.position() - start).manhattanLength() >= QApplication.startDragDistance() / 2


class Pan(Gesture):
    def __init__(self, view: View, event: QMouseEvent) -> None:
        self.view = view
        self.start = self.last = event.position()
        self.has_moved = False

    def move(self, event: QMouseEvent) -> None:
        self.has_moved |= has_left(self.start, event)
        self.view.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.view.pan(event.position() - self.last)
        self.last = event.position()


class Band(Gesture):
    """Selects the cards that it touches, and the frames that it holds whole."""

    def __init__(self, view: View, event: QMouseEvent) -> None:
        self.view, self.start = view, view.at(event)
        self.kept = view.sheet.selection if event.modifiers() & ADDING else []
        self.area = QRectF()
        self.caught: list[Box] = []

    def move(self, event: QMouseEvent) -> None:
        diagram = self.view.diagram
        self.area = QRectF(self.start, self.view.at(event)).normalized()
        self.caught = [
            *(box for box in diagram.frames if self.area.contains(box.rect)),
            *diagram.within(diagram.cards, self.area),
        ]
        self.view.update()

    def release(self, event: QMouseEvent) -> None:
        around = self.view.diagram.frame_at(self.start) if self.area.isEmpty() else None
        self.view.select([*self.kept, *(box.key for box in ([around] if around else self.caught))])

    def draw(self, painter: QPainter) -> None:
        painter.setTransform(self.view.camera.transform)
        outline_boxes(painter, self.caught, self.view.camera.scale)
        tint = theme["accent"].toRgb()
        painter.setPen(QPen(tint, 0))
        tint.setAlpha(24)
        painter.setBrush(tint)
        painter.drawRect(self.area)


class MoveBoxes(Gesture):
    """The boxes are drawn once, and that picture follows the pointer until they are dropped."""

    def __init__(self, view: View, editor: GraphEditor, box: Box, event: QMouseEvent) -> None:
        self.view, self.editor, self.box = view, editor, box
        self.pressed, self.start = event.position(), view.at(event)
        self.boxes: list[Box] = []
        self.shift = QPointF()
        self.into = box.parent
        self.guides: list[tuple[QPointF, QPointF]] = []
        selection = view.sheet.selection
        self.narrows = box.key in selection
        if box.key not in selection:
            view.select([*(selection if event.modifiers() & ADDING else ()), box.key])

    def _lift(self) -> None:
        view = self.view
        self.boxes = view.board.outermost()
        self.lifted = {member for box in self.boxes for member in box.family()}
        wires = {wire for box in self.lifted for wire in box.wires}
        inner = [wire for wire in wires if wire.source in self.lifted and wire.target in self.lifted]
        self.tethers = list(wires.difference(inner))
        self.neighbours = [
            box for box in view.diagram.within(view.diagram.cards, view.seen)[:400] if box not in self.lifted
        ]
        seen = view.seen
        reachable = seen.adjusted(-seen.width(), -seen.height(), seen.width(), seen.height())
        self.area = bounds_of(self.boxes).adjusted(-2 * BLEED, -2 * BLEED, 2 * BLEED, 2 * BLEED) & reachable
        scale, ratio = view.camera.scale, view.devicePixelRatioF()
        self.picture = QPixmap((self.area.size() * scale * ratio).toSize())
        self.picture.setDevicePixelRatio(ratio)
        self.picture.fill(Qt.GlobalColor.transparent)
        camera = Camera(scale, -self.area.topLeft() * scale)
        frames, cards = (
            view.diagram.within([box for box in boxes if box in self.lifted], self.area)
            for boxes in (view.diagram.frames, view.diagram.cards)
        )
        with QPainter(self.picture) as painter:
            Artist(painter, camera, view.backdrop.faces, view.backdrop.shells).draw_parts(
                frames, inner, cards
            )
            painter.setTransform(camera.transform)
            outline_boxes(painter, view.diagram.within(self.boxes, self.area), scale)
        view.backdrop.lift(self.lifted)

    def move(self, event: QMouseEvent) -> None:
        if not self.boxes:
            if not has_left(self.pressed, event):
                return
            self._lift()
        self.pointer, point = event.position(), self.view.at(event)
        self.shift, self.guides = point - self.start, []
        if preferences().snap and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._snap()
        self._aim(point)
        self.view.update()

    def _snap(self) -> None:
        """To a neighbour's left or top edge if one is near, and otherwise to the grid."""
        x, y, near = (
            self.box.x + self.shift.x(),
            self.box.y + self.shift.y(),
            _GUIDE_PIXELS / self.view.camera.scale,
        )
        above = min(
            (b for b in self.neighbours if abs(b.x - x) < near), key=lambda b: abs(b.y - y), default=None
        )
        beside = min(
            (b for b in self.neighbours if abs(b.y - y) < near), key=lambda b: abs(b.x - x), default=None
        )
        corner = QPointF(above.x if above else on_grid(x), beside.y if beside else on_grid(y))
        self.shift = corner - QPointF(self.box.x, self.box.y)
        self.guides = [(corner, QPointF(other.x, other.y)) for other in (above, beside) if other]

    def _aim(self, point: QPointF) -> None:
        view, home = self.view, self.boxes[0].parent
        self.into, view.aim = home, None
        if any(box.planned is None or box.parent is not home for box in self.boxes) or view.sheet.broken:
            return
        self.into = view.diagram.frame_at(point, self.lifted)
        # A frame grows around a card that still touches it.
        outward = home is not None and (self.into is None or self.into in home.ancestors())
        if home and outward and home.rect.intersects(self.box.rect.translated(self.shift)):
            self.into = home
        if self.into is not home:
            view.aim = self.into
        if len(self.boxes) == 1 and all(wire.link.source == TRIGGER for wire in self.tethers):
            wire = view.diagram.wire_at(point, view.reach(14))
            if (
                wire
                and wire.source not in self.lifted
                and wire.target not in self.lifted
                and self.into is home
            ):
                view.aim = wire

    def release(self, event: QMouseEvent) -> None:
        view, key = self.view, self.box.key
        if not self.boxes:
            if self.narrows:
                view.select(
                    [k for k in view.sheet.selection if k != key] if event.modifiers() & ADDING else [key]
                )
        elif isinstance(view.aim, Wire):
            self.editor.insert(self.boxes[0], self.shift, view.aim)
        elif self.into is not self.boxes[0].parent:
            self.editor.move_into(self.boxes, self.shift, self.into)
        else:
            self.editor.move(dict.fromkeys(self.boxes, self.shift))

    def draw(self, painter: QPainter) -> None:
        if not self.boxes:
            return
        camera, dx, dy = self.view.camera, self.shift.x(), self.shift.y()
        painter.setTransform(camera.transform)
        for wire in self.tethers:
            start, end = wire.source in self.lifted, wire.target in self.lifted
            is_thick = len(self.tethers) < 20 and wire.right - wire.left + wire.bottom - wire.top < 900
            painter.setPen(wire_pen(theme["wire"], 1.5 * is_thick, dashed=wire.is_data))
            painter.drawPath(
                curve(wire.x1 + dx * start, wire.y1 + dy * start, wire.x2 + dx * end, wire.y2 + dy * end)
            )
        painter.setPen(QPen(theme["accent"], 0))
        for guide in self.guides:
            painter.drawLine(*guide)
        painter.resetTransform()
        painter.drawPixmap(camera.to_view(self.area.topLeft() + self.shift).toPoint(), self.picture)
        home = self.boxes[0].parent
        if isinstance(self.view.aim, Wire):
            draw_chip(painter, self.view, self.pointer, tr("Insert on this wire"), "accent")
        elif self.into is not home:
            words = (
                tr("Move into {frame}", frame=self.into.key)
                if self.into
                else tr("Move out of {frame}", frame=home.key if home else "")
            )
            draw_chip(painter, self.view, self.pointer, words, "accent")
