"""A report as bars: upright for days, and lying beside their names for anything else."""

import math
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from plait import wording
from plait.editor.kit.theme import font, theme
from plait.editor.kit.widgets import tip
from plait.history.spending import Line
from plait.history.tables import caveats, cost_of, name_of, time_of
from plait_engine.language import sayable, tr

_Align = Qt.AlignmentFlag
_LEFT, _RIGHT = _Align.AlignLeft | _Align.AlignVCenter, _Align.AlignRight | _Align.AlignVCenter
_ROW, _MOST_DAYS = 22, 92


class Measure(NamedTuple):
    """A solid bar reaches `value`, and a faint one `beyond`."""

    value: Callable[[Line], float]
    beyond: Callable[[Line], float]
    words: Callable[[Line], str]
    tick: Callable[[float], str]
    legend: str = ""


def _times(line: Line) -> str:
    if 0 < line.calls == line.scripted_calls:
        return tr(wording.SCRIPTED)
    return f"{time_of(line.median_seconds)} · {time_of(line.p95_seconds)}"


MEASURES = {
    sayable("Cost"): Measure(
        lambda line: line.priced_usd,
        lambda _: 0,
        cost_of,
        lambda amount: f"${amount:,.8f}".rstrip("0").rstrip("."),
    ),
    sayable("Tokens"): Measure(
        lambda line: line.output_tokens,
        lambda line: line.tokens,
        lambda line: f"{line.tokens:,}",
        lambda number: f"{number:,.0f}",
        sayable("solid: output · faint: input"),
    ),
    sayable("Latency"): Measure(
        lambda line: line.median_seconds or 0,
        lambda line: line.p95_seconds or 0,
        _times,
        time_of,
        sayable("solid: median · faint: p95"),
    ),
}


def _rounded_up(number: float) -> float:
    power: float = 10 ** math.floor(math.log10(number))
    return next(power * step for step in (1, 2, 3, 4, 6, 8, 10) if power * step >= number)


class Chart(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.by, self.measure, self.chosen = "day", "Cost", ""
        # Where each line was drawn.
        self.areas: list[tuple[QRectF, Line]] = []
        self.setAccessibleName(tr("Chart"))
        self.setMinimumWidth(200)

    def show_lines(self, by: str, measure: str, lines: list[Line]) -> None:
        self.by, self.measure, self.lines = by, measure, lines
        self.setAccessibleDescription(
            tr(
                "{measure} by {group}. The table beside it has the figures.",
                measure=tr(measure),
                group=tr(by.title()).lower(),
            )
        )
        self.update()

    def mark(self, name: str) -> None:
        self.chosen = name
        self.update()

    def _is_open_ended(self, line: Line) -> bool:
        return self.measure == "Cost" and line.cost_usd is None

    def paintEvent(self, event: QPaintEvent) -> None:
        measure, self.areas = MEASURES[self.measure], []
        area = QRectF(self.rect()).adjusted(14, 4, -12, -4)
        most = max((max(measure.value(line), measure.beyond(line)) for line in self.lines), default=0)
        with QPainter(self) as painter:
            painter.setFont(font(11))
            painter.setPen(theme["faint"])
            if not most:
                if self.measure == "Latency":
                    words = tr("Nothing has ended yet.")
                elif any(map(self._is_open_ended, self.lines)):
                    words = tr("No price is known. Try Latency.")
                else:
                    words = tr("Nothing was spent. Try Latency.")
                painter.setFont(font(13))
                painter.drawText(area, _Align.AlignCenter | Qt.TextFlag.TextWordWrap, words)
                return
            is_marked = self.by == "day" and any(map(self._is_open_ended, self.lines))
            legend = tr("? marks calls with no known price") * is_marked
            painter.setPen(theme["muted"])
            painter.drawText(
                QRectF(area.left(), area.top(), area.width(), 16), _RIGHT, tr(measure.legend) or legend
            )
            draw = self._draw_days if self.by == "day" else self._draw_rows
            draw(painter, area.adjusted(0, 20, 0, 0), measure, most)

    def _bar(self, painter: QPainter, line: Line, solid: QRectF, whole: QRectF) -> None:
        strength = 1 if self.chosen in ("", line.name) else 0.5
        painter.fillRect(whole, theme.mix("accent", "panel", 0.35 * strength))
        painter.fillRect(solid, theme.mix("accent", "panel", strength))

    def _draw_days(self, painter: QPainter, area: QRectF, measure: Measure, most: float) -> None:
        lines = {date.fromisoformat(line.name).toordinal(): line for line in self.lines}
        last = max(lines)
        first = min(max(min(lines), last - _MOST_DAYS + 1), last - 6)
        top, metrics = _rounded_up(most), painter.fontMetrics()
        ticks = [(share, measure.tick(top * share) if share else "0") for share in (0, 0.5, 1)]
        margin = max(metrics.horizontalAdvance(words) for _, words in ticks) + 8
        plot = area.adjusted(margin, 6, 0, -18)
        for share, words in ticks:
            y = round(plot.bottom() - plot.height() * share)
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme["line"])
            painter.drawText(QRectF(area.left(), y - 8, margin - 8, 16), _RIGHT, words)
        step = plot.width() / (last - first + 1)
        width, every = max(2, round(min(step * 0.66, 28))), math.ceil(52 / step)
        for day in range(first, last + 1):
            middle = plot.left() + step * (day - first + 0.5)
            painter.setPen(theme["muted"])
            if (last - day) % every == 0:
                place = QRectF(min(middle - 20, self.width() - 42), plot.bottom() + 3, 40, 14)
                painter.drawText(place, _Align.AlignCenter, f"{date.fromordinal(day):%m-%d}")
            if line := lines.get(day):
                heights = (
                    math.ceil(plot.height() * of(line) / top) for of in (measure.value, measure.beyond)
                )
                x = round(middle - width / 2)
                solid, whole = (QRectF(x, round(plot.bottom()) - h, width, h) for h in heights)
                if self._is_open_ended(line):
                    painter.drawText(QRectF(middle - 8, solid.top() - 15, 16, 14), _Align.AlignCenter, "?")
                self._bar(painter, line, solid, whole)
                self.areas.append((QRectF(middle - step / 2, plot.top(), step, plot.height()), line))

    def _draw_rows(self, painter: QPainter, area: QRectF, measure: Measure, most: float) -> None:
        ranked = sorted(self.lines, key=lambda line: -max(measure.value(line), measure.beyond(line)))
        fitting = max(2, int(area.height() // _ROW))
        shown = ranked if len(ranked) <= fitting else ranked[: fitting - 1]
        metrics = painter.fontMetrics()
        words = list(map(measure.words, shown))
        names = min(area.width() * 0.42, max(metrics.horizontalAdvance(line.name[:80]) for line in shown) + 4)
        room = area.width() - names - max(map(metrics.horizontalAdvance, words)) - 18
        for number, line in enumerate(shown):
            place = QRectF(area.left(), area.top() + number * _ROW, area.width(), _ROW)
            name = metrics.elidedText(line.name[:300], Qt.TextElideMode.ElideLeft, int(names))
            painter.setPen(theme["text"])
            painter.drawText(place, _LEFT | Qt.TextFlag.TextSingleLine, name)
            x = round(place.left() + names + 8)
            widths = [math.ceil(room * of(line) / most) for of in (measure.value, measure.beyond)]
            self._bar(painter, line, *(QRectF(x, place.top() + 5, width, 12) for width in widths))
            painter.setPen(theme["muted"])
            painter.drawText(place.adjusted(names + max(widths) + 14, 0, 12, 0), _LEFT, words[number])
            self.areas.append((place, line))
        if rest := len(ranked) - len(shown):
            place = QRectF(area.left(), area.top() + len(shown) * _ROW, area.width(), _ROW)
            painter.drawText(place, _LEFT, tr("{n:,} more are in the table", n=rest))

    def _line_at(self, event: QMouseEvent | QHelpEvent) -> Line | None:
        point = event.position() if isinstance(event, QMouseEvent) else event.pos()
        return next((line for area, line in self.areas if area.contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(line.name if (line := self._line_at(event)) else "")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), tip(describe(line)) if (line := self._line_at(event)) else ""
            )
            return True
        return super().event(event)


def describe(line: Line) -> str:
    spent = tr(
        "{cost} · {given:,} tokens in, {made:,} out",
        cost=cost_of(line),
        given=line.input_tokens,
        made=line.output_tokens,
    )
    times = tr(
        "median {median} · p95 {p95}", median=time_of(line.median_seconds), p95=time_of(line.p95_seconds)
    )
    if line.first_token_seconds:
        times += " · " + tr("first token {time}", time=time_of(line.first_token_seconds))
    failed = tr("{failed:,} of {total:,} failed", failed=line.failed, total=line.count)
    return "\n".join([name_of(line), spent, times, failed, *caveats(line)])
