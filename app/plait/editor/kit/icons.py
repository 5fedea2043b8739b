"""Material Design Icons, from the font that qtawesome ships. Importing qtawesome itself would take 0.3 s."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap

from plait.editor.kit.theme import theme


@cache
def _glyphs() -> tuple[str, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6-*.ttf"))))
    codes = msgspec.json.decode(next(folder.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


@cache
def _outline(name: str) -> QPainterPath:
    """The glyph in a square of 100."""
    family, codes = _glyphs()
    glyph_font = QFont(family)
    glyph_font.setPixelSize(100)
    path = QPainterPath()
    path.addText(QPointF(0, 87.5), glyph_font, chr(int(codes.get(name, codes["cube-outline"]), 16)))
    return path


def draw_icon(painter: QPainter, name: str, area: QRectF, colour: QColor) -> None:
    size = min(area.width(), area.height())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(area.center().x() - size / 2, area.center().y() - size / 2)
    painter.scale(size / 100, size / 100)
    painter.fillPath(_outline(name), colour)
    painter.restore()


class _Engine(QIconEngine):
    """Looks its colour up when it is drawn, so that it follows the theme."""

    def __init__(self, name: str, token: str) -> None:
        super().__init__()
        self.name, self.token = name, token

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        draw_icon(
            painter, self.name, QRectF(rect), theme["faint" if mode == QIcon.Mode.Disabled else self.token]
        )

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        if not picture.isNull():
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                self.paint(painter, picture.rect(), mode, state)
        return picture

    def clone(self) -> QIconEngine:
        return _Engine(self.name, self.token)


@cache
def icon(name: str, token: str = "muted") -> QIcon:
    return QIcon(_Engine(name, token))


def app_icon() -> QIcon:
    return icon("vector-polyline", "accent")
