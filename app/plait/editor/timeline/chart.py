"""The timeline itself: which rows and which stretch of time are in view, and the input that changes them."""

import time

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from plait import wording
from plait.editor.kit.theme import theme
from plait.editor.kit.widgets import tip
from plait.editor.state.run_view import RunView
from plait.editor.timeline.clock import Clock
from plait.editor.timeline.spans import Line, Pass, Unfolder, look_of
from plait.editor.timeline.waterfall import AXIS, INDENT, ROW, Waterfall
from plait_engine.collector import collector_paused
from plait_engine.events import Attempted
from plait_engine.language import sayable, tr
from plait_engine.trace import Trace

_EMPTY = sayable("Press Run, and each step shows here with its time and tokens.")
_SHORTEST = 1e-5
_ZOOM_KEYS: dict[int, float] = {
    Qt.Key.Key_Plus: 2,
    Qt.Key.Key_Equal: 2,
    Qt.Key.Key_Minus: 0.5,
    Qt.Key.Key_0: 1e-12,
}


class Chart(QAbstractScrollArea):
    """`only` has the paths that a search lets through, and `critical` those that are to stand out."""

    picked = Signal(str, object)  # a path, and the number of one of its calls or None

    def __init__(self) -> None:
        super().__init__()
        self.view = RunView()
        self.lines: list[Line] = []
        self.toggled: dict[str, bool] = {}
        self.only: set[str] | None = None
        self.critical: set[str] | None = None
        self.zoomed: tuple[float, float] | None = None
        self.current: str | None = None
        self._cursor = -1
        self._shown: tuple[str | None, Trace | None, float] = (None, None, 0)
        self._clock: tuple[object, Clock] | None = None
        self._grip: tuple[bool, float] | None = None
        self.setAccessibleName(tr("Timeline"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.verticalScrollBar().setSingleStep(ROW)

    def show_run(self, view: RunView) -> None:
        bar, shown = (
            self.verticalScrollBar(),
            (view.run_id, view.trace, view.trace.updated if view.trace else 0),
        )
        if view.run_id != self._shown[0]:
            self.toggled, self.zoomed, self.current = {}, None, None
            bar.setValue(0)
        self.view, is_trailing = view, view.live and bar.value() == bar.maximum()
        if shown != self._shown:
            self._shown = shown
            self.unfold()
            if is_trailing:
                bar.setValue(bar.maximum())
        self.viewport().update()

    @collector_paused()
    def unfold(self) -> None:
        unfolder = Unfolder(self.toggled, self.only)
        unfolder.add(self.view.trace.root.children if self.view.trace else (), 0)
        self.lines, self._cursor = unfolder.lines, -1
        self._measure()
        self.viewport().update()

    def _measure(self) -> None:
        room = self.viewport().height() - AXIS
        self.verticalScrollBar().setRange(0, max(0, len(self.lines) * ROW - room))
        self.verticalScrollBar().setPageStep(room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    @property
    def now(self) -> float:
        trace = self.view.trace
        return time.time() if self.view.is_moving or trace is None else trace.updated

    def waterfall(self) -> Waterfall | None:
        if (trace := self.view.trace) is None:
            return None
        now = self.now
        if self._clock is None or self._clock[0] != (trace, now):
            self._clock = (trace, now), Clock(trace, now)
        return Waterfall(QRectF(self.viewport().rect()), self._clock[1], now, self.zoomed)

    def _number(self) -> int | None:
        if not (0 <= self._cursor < len(self.lines) and self.lines[self._cursor].span.path == self.current):
            self._cursor = next(
                (n for n, line in enumerate(self.lines) if line.span.path == self.current), -1
            )
        return self._cursor if self._cursor >= 0 else None

    def mark(self, path: str | None) -> None:
        """Opens whatever hides a span, and scrolls to it."""
        if path == self.current:
            return
        self.current, trace = path, self.view.trace
        if trace and path and path in trace.spans and self._number() is None and self.only is None:
            inner = [span.path for span in trace.lineage(path)]
            self.toggled |= dict.fromkeys(
                [*inner[1:], *(each[: each.rfind("/") + 1] for each in inner)], True
            )
            self.unfold()
        self._reveal()

    def _reveal(self) -> None:
        if (number := self._number()) is not None:
            bar = self.verticalScrollBar()
            bar.setValue(max(min(bar.value(), number * ROW), (number + 1) * ROW - bar.pageStep()))
        self.viewport().update()

    def _number_at(self, y: float) -> int | None:
        number = int(y - AXIS + self.verticalScrollBar().value()) // ROW
        return number if y > AXIS and 0 <= number < len(self.lines) else None

    def _pick(self, number: int) -> None:
        span, _, part, _ = self.lines[number]
        self._cursor, self.current = number, span.path
        call = (
            None
            if part is None or isinstance(part, Pass)
            else part.number
            if isinstance(part, Attempted)
            else part.start.number
        )
        if isinstance(part, Pass):
            self.view.turn_to(part.prefix)
        self.picked.emit(span.path, call)
        self._reveal()

    def _fold(self, number: int, opened: bool) -> None:
        if self.lines[number].is_open is not None:
            self.toggled[self.lines[number].key] = opened
            self.unfold()
            self._cursor = number

    def zoom(self, factor: float, x: float | None = None) -> None:
        """About a place, or else about the selected span."""
        if waterfall := self.waterfall():
            span = self.view.trace and self.view.trace.spans.get(self.current or "")
            about = waterfall.position_at(x) if x is not None else waterfall.start + waterfall.length / 2
            if x is None and span and span.path:
                about = waterfall.clock.position(span.started)
            share = min(max((about - waterfall.start) / waterfall.length, 0), 1)
            length = max(waterfall.length / factor, _SHORTEST)
            self._look_at(waterfall, about - share * length, length)

    def pan(self, pixels: float) -> None:
        if waterfall := self.waterfall():
            self._look_at(waterfall, waterfall.start - pixels / waterfall.scale, waterfall.length)

    def _look_at(self, waterfall: Waterfall, start: float, length: float) -> None:
        spare = waterfall.clock.length - length
        self.zoomed = (min(max(start, 0), spare), length) if spare > 0 else None
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, modifiers = event.angleDelta(), event.modifiers()
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.003 ** turn.y(), event.position().x())
        elif modifiers & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.pan((turn.x() or turn.y()) * 0.6)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        if (waterfall := self.waterfall()) and x >= waterfall.left - 8:
            self._grip = y <= AXIS, x
            self.mouseMoveEvent(event)
        if (number := self._number_at(y)) is not None:
            line = self.lines[number]
            if x < 22 + line.depth * INDENT:
                self._fold(number, not line.is_open)
            self._pick(number)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip and (waterfall := self.waterfall()):
            (is_playhead, last), x = self._grip, event.position().x()
            self._grip = is_playhead, x
            if not is_playhead:
                self.pan(x - last)
                return
            position = max(waterfall.position_at(x), 0)
            self.view.travel(waterfall.clock.moment(position) if position < waterfall.clock.length else None)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Zooms to a bar."""
        number, waterfall = self._number_at(event.position().y()), self.waterfall()
        if number is None or not (waterfall and self.view.trace) or event.position().x() < waterfall.left:
            self.mousePressEvent(event)
            return
        look = look_of(self.view.trace, self.lines[number])
        start, end = (waterfall.clock.position(at) for at in (look.start, look.end or self.now))
        length = max(end - start, _SHORTEST)
        self._look_at(waterfall, start - length / 10, length * 1.2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, number = event.key(), self._number()
        sideways = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(key), 0)
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self.lines:
            wanted = 0 if number is None else number + (1 if key == Qt.Key.Key_Down else -1)
            self._pick(min(max(wanted, 0), len(self.lines) - 1))
        elif sideways and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(-80 * sideways)
        elif sideways and number is not None:
            self._fold(number, sideways > 0)
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key])
        elif key == Qt.Key.Key_Escape:
            self.view.travel(None)
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (
            isinstance(event, QHelpEvent) and (trace := self.view.trace) and (waterfall := self.waterfall())
        ):
            return super().viewportEvent(event)
        words = [tr("Drag here to see the canvas at that moment.")] * (
            event.y() <= AXIS and event.x() > waterfall.left
        )
        if (number := self._number_at(event.y())) is not None:
            line = self.lines[number]
            words = [line.span.path, look_of(trace, line).remark, wording.figures(trace, line.span)]
        if event.x() > waterfall.left and (waited := waterfall.wait_at(event.x())):
            words.append(tr("The run waited here for {time}.", time=wording.duration(waited)))
        QToolTip.showText(event.globalPos(), tip("\n".join(filter(None, words))), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        trace, whole, waterfall = self.view.trace, QRectF(self.viewport().rect()), self.waterfall()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(whole, theme["panel"])
            if trace is None or waterfall is None or (self.only is not None and not self.lines):
                painter.setPen(theme["faint"])
                painter.drawText(
                    whole, Qt.AlignmentFlag.AlignCenter, tr("No span matches.") if trace else tr(_EMPTY)
                )
                return
            waterfall.draw_axis(painter)
            painter.setClipRect(whole.adjusted(0, AXIS, 0, 0))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            first, shift = divmod(self.verticalScrollBar().value(), ROW)
            for number, line in enumerate(self.lines[first : first + int(whole.height()) // ROW + 1], first):
                top = AXIS + (number - first) * ROW - shift
                is_cursor = number == self._cursor if self._cursor >= 0 else line.part is None
                if line.span.path == self.current and is_cursor:
                    painter.fillRect(QRectF(0, top, whole.width(), ROW), theme["chosen"])
                waterfall.draw_row(painter, top, line, look_of(trace, line), self.critical)
            painter.setClipping(False)
            waterfall.draw_playhead(painter, self.view.moment)
