"""Score against cost: a point for each variant, with its 95% interval."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from plait import wording
from plait.editor.kit.theme import font, theme
from plait.evaluation.baselines import PASSED
from plait.evaluation.results import EvalResult, Summary
from plait_engine.language import sayable, tr
from plait_engine.ports import Usage

_Align = Qt.AlignmentFlag
_HUES = ("blue", "orange", "violet", "cyan", "pink", "green")


class Axis(NamedTuple):
    title: str
    of: Callable[[Summary], float]
    words: Callable[[float], str]


# The first that every variant has a figure for is used.
_AXES = (
    Axis(
        sayable("Cost of a run"),
        lambda one: one.cost_usd or 0,
        lambda cost: wording.cost(Usage(cost_usd=cost)),
    ),
    Axis(sayable("Tokens of a run"), lambda one: one.tokens, lambda tokens: f"{tokens:,.0f}"),
    Axis(sayable("Time of a run"), lambda one: one.seconds, wording.duration),
)


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.variants: list[Summary] = []
        self.axis = _AXES[0]
        # Where each variant was drawn.
        self.points: dict[str, QPointF] = {}
        self.setAccessibleName(tr("Score against cost"))
        self.setMinimumWidth(190)

    def show_result(self, result: EvalResult) -> None:
        self.variants = [one for one in result.variants if one.runs]
        axes = _AXES[any(one.cost_usd is None for one in self.variants) :]
        self.axis = next((axis for axis in axes if any(map(axis.of, self.variants))), _AXES[-1])
        said = (
            f"{one.variant}: {one.measures[PASSED]}, {self.axis.words(self.axis.of(one))}"
            for one in self.variants
        )
        self.setAccessibleDescription("; ".join(said))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        plot, self.points = QRectF(self.rect()).adjusted(50, 12, -14, -22), {}
        most = max(map(self.axis.of, self.variants), default=0) * 1.25 or 1

        def place(figure: float, score: float) -> QPointF:
            return QPointF(
                plot.left() + plot.width() * figure / most, plot.bottom() - plot.height() * score / 100
            )

        with QPainter(self) as painter:
            painter.setFont(font(11))
            painter.setPen(theme["muted"])
            for score in (0, 50, 100):
                y = round(place(0, score).y())
                painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme["line"])
                painter.drawText(QRectF(0, y - 8, plot.left() - 6, 16), _Align.AlignRight, f"{score}%")
            foot = QRectF(plot.left(), plot.bottom() + 4, plot.width(), 16)
            painter.drawText(foot, _Align.AlignLeft, tr(self.axis.title))
            painter.drawText(foot, _Align.AlignRight, self.axis.words(most) if self.variants else "")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            taken: list[QRectF] = []
            for number, one in enumerate(self.variants):
                hue, figure, passed = (
                    theme[_HUES[number % len(_HUES)]],
                    self.axis.of(one),
                    one.measures[PASSED],
                )
                point = self.points[one.variant] = place(figure, passed.mean)
                painter.setPen(QPen(hue, 1.5))
                painter.setBrush(hue)
                painter.drawLine(place(figure, passed.low), place(figure, passed.high))
                painter.drawEllipse(point, 3.5, 3.5)
                self._name(painter, one.variant, point, plot, taken)

    def _name(self, painter: QPainter, name: str, point: QPointF, plot: QRectF, taken: list[QRectF]) -> None:
        """On whichever side has more room, and clear of the names before it."""
        is_left = point.x() > plot.center().x()
        room = (point.x() - plot.left() if is_left else self.width() - point.x()) - 10
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(room))
        width = painter.fontMetrics().horizontalAdvance(name) + 2
        area = QRectF(point.x() - 8 - width if is_left else point.x() + 8, point.y() - 7, width, 14)
        while any(map(area.intersects, taken)):
            area.translate(0, 14 if point.y() < plot.center().y() else -14)
        taken.append(area)
        painter.fillRect(area.adjusted(0, 2, 0, -2), theme["panel"])
        painter.drawText(area, _Align.AlignCenter | Qt.TextFlag.TextSingleLine, name)
