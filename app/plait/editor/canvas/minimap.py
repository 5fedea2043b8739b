"""The whole diagram in a corner. A click or a drag on it moves the view."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from plait.editor.canvas.camera import Camera
from plait.editor.canvas.view import View
from plait.editor.kit.theme import theme
from plait_engine.language import tr

_AFTER_THE_CANVAS = 10  # milliseconds


class Minimap(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.view, self.camera, self.picture = view, Camera(), QPixmap()
        self.setAccessibleName(tr("Minimap"))
        self.setFixedSize(156, 96)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # It can lag a moment behind the typing.
        self._later = QTimer(self, singleShot=True, interval=200)
        self._later.timeout.connect(self._draw)
        view.outdated.connect(self._later.start)
        view.moved.connect(self.update)

    def _fit(self) -> None:
        self.camera.fit(self.view.diagram.bounds, self.size().toSizeF(), 8)

    def _draw(self) -> None:
        ratio = self.devicePixelRatioF()
        self.picture = QPixmap(self.size() * ratio)
        self.picture.setDevicePixelRatio(ratio)
        self.picture.fill(Qt.GlobalColor.transparent)
        self._fit()
        with QPainter(self.picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme["edge"])
            painter.setBrush(theme["panel"])
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            self.view.backdrop.outline.draw(painter, self.camera, wires=False)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture.isNull():
            self._fit()
            QTimer.singleShot(_AFTER_THE_CANVAS, self, self._draw)
            return
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self.picture)
            if not self.view.seen.contains(self.view.diagram.bounds):
                painter.setPen(QPen(theme["accent"], 0))
                painter.drawRect(
                    self.camera.transform.mapRect(self.view.seen) & QRectF(self.rect()).adjusted(3, 3, -4, -4)
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.view.camera.centre(self.camera.to_canvas(event.position()), self.view.size().toSizeF())
        self.view.camera_moved()

    mouseMoveEvent = mouseDoubleClickEvent = mousePressEvent
