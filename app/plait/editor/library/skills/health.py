"""A skill's weeks as a chart, and its versions side by side."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from plait.editor.kit.theme import font, theme
from plait.editor.kit.widgets import button, column, framed, label, line_edit, row
from plait.editor.library.skills.shelf import STANDINGS
from plait.skills import authoring, versions
from plait_engine.errors import Invalid
from plait_resources.skills.health import Tally

if TYPE_CHECKING:
    from plait.editor.library.skills.card import Facts, SkillCard

_WEEKS, _LINE = 6, 15
_CENTRE = Qt.AlignmentFlag.AlignCenter


class WeekChart(QWidget):
    """A bar for each week: the share of its calls that `counts` has."""

    def __init__(self, title: str, weeks: list[Tally], counts: list[int], token: str, height: int) -> None:
        super().__init__()
        self.title, self.weeks, self.counts, self.token = title, weeks, counts, token
        self.setFixedHeight(height)
        self.setAccessibleName(title)
        pairs = zip(weeks, counts, strict=True)
        self.setAccessibleDescription(
            "; ".join(f"{week.name}: {count} of {week.calls}" for week, count in pairs)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        width, floor = self.width() / len(self.weeks), self.height()
        with QPainter(self) as painter:
            painter.setFont(font(12))
            painter.setPen(theme["muted"])
            painter.drawText(QRectF(0, 0, self.width(), _LINE + 2), self.title)
            painter.fillRect(QRectF(0, floor - 1, self.width(), 1), theme["line"])
            painter.setFont(font(11))
            painter.setPen(theme["text"])
            for at, (week, count) in enumerate(zip(self.weeks, self.counts, strict=True)):
                if week.calls:
                    top = floor - (floor - 2 * _LINE - 4) * count / week.calls
                    painter.fillRect(QRectF(at * width + 8, top, width - 16, floor - top), theme[self.token])
                    painter.drawText(
                        QRectF(at * width, top - _LINE, width, _LINE), _CENTRE, f"{count / week.calls:.0%}"
                    )


def health_page(card: "SkillCard", facts: "Facts") -> QWidget:
    library, skill = facts.library, facts.skill
    weeks, standing, parts = library.health.weeks(skill.name, _WEEKS), library.standing(skill), column(gap=8)
    if standing.status != "ok":
        state = (
            "It is watched." if standing.status == "watched" else "It is out of routing until it is reviewed."
        )
        parts.addWidget(label(f"{state} {standing.reason}", "warn", size=12, wrap=True))
        reviewing = partial(versions.review, library.root, skill.name)
        parts.addWidget(button("Mark as reviewed", partial(card.act, reviewing)))
    if any(week.calls for week in weeks):
        parts.addWidget(WeekChart("Success", weeks, [week.succeeded for week in weeks], "good", 110))
        days = row(gap=0)
        for week in weeks:
            days.addWidget(day := label(f"{week.name[5:]}\n{week.calls:,}", "muted", size=11), 1)
            day.setAlignment(_CENTRE)
        parts.addLayout(days)
        parts.addWidget(WeekChart("Retried", weeks, [week.retried for week in weeks], "warn", 70))
        parts.addWidget(
            WeekChart("Fell back", weeks, [sum(week.fallbacks.values()) for week in weeks], "bad", 70)
        )
        parts.addWidget(
            label("Each week has its Monday and its number of calls.", "faint", size=12, wrap=True)
        )
    else:
        parts.addWidget(
            label(f"It has had no calls in {_WEEKS} weeks. Trials do not count.", "faint", wrap=True)
        )
    for merge in library.merges():
        if skill.name in (merge.first, merge.second):
            words = f"{merge.second} followed {merge.first} {merge.count} times of {merge.calls}."
            parts.addWidget(label(f"{words} Consider merging them.", size=12, wrap=True))
    parts.addStretch()
    return framed(parts)


def _figures(tally: Tally) -> str:
    if not tally.calls:
        return "No calls yet."
    success = f"{tally.succeeded:,} of {tally.calls:,} calls succeeded ({tally.rate:.0%})."
    return f"{success} Thumbs: {tally.up} up, {tally.down} down."


def versions_page(card: "SkillCard", facts: "Facts") -> QWidget:
    library, name, root, parts = facts.library, facts.skill.name, facts.library.root, column(gap=6)

    def share(version: str, typed: str) -> str:
        try:
            return versions.set_share(root, name, version, float(typed.strip().removesuffix("%") or 0))
        except ValueError:
            raise Invalid.because("bad-input", "Give the share as a number from 0 to 100.") from None

    for one in reversed(versions.compare(library, name)):
        marks = ["current" * one.current, STANDINGS.get(one.status, ""), f"{one.share:g}% of calls"]
        parts.addWidget(label(" · ".join(filter(None, [one.version, *marks])), bold=True, wrap=True))
        parts.addWidget(label(f"{_figures(one.tally)} {one.verdict}".strip(), "muted", size=12, wrap=True))
        actions = row()
        if one.version != facts.skill.version:
            actions.addWidget(button("Open", partial(card.shelf.open, f"{name}@{one.version}")))
        if not one.current:
            actions.addWidget(
                button("Promote", partial(card.act, partial(versions.promote, root, name, one.version)))
            )
            box = line_edit(f"Share of {one.version}", "share, %", f"{one.share:g}" if one.share else "")

            def give(version: str = one.version, typed: Callable[[], str] = box.text) -> None:
                card.act(partial(share, version, typed()))

            box.returnPressed.connect(give)
            parts.addLayout(row(box, button("Set the share", give)))
        elif library.catalog.release(name).previous:
            actions.addWidget(button("Roll back", partial(card.act, partial(versions.roll_back, root, name))))
        parts.addLayout(actions)
        parts.addSpacing(6)
    fresh = line_edit("New version", "new version")

    def copy(version: str) -> str:
        return f"Made {authoring.new_version(root, facts.skill.key, version).key}. It gets no calls yet."

    def make() -> None:
        card.act(partial(copy, fresh.text().strip()))

    fresh.returnPressed.connect(make)
    parts.addLayout(row(fresh, button("Make a copy", make)))
    parts.addStretch()
    return framed(parts)
