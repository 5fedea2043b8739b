"""Floats over the canvas while the workflow differs from the revision that it is compared with."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from plait.editor.kit.widgets import Badge, button, label, restyle, row, tip
from plait.editor.state.overlays import Review
from plait_engine.language import counted, tr
from plait_engine.values import excerpt

_MARGIN = 10


class ReviewNotice(QFrame):
    def __init__(self, canvas: QWidget, open_review: Callable[[], object]) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.setObjectName("float")
        self.setAccessibleName(tr("Changes on the canvas"))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.badge, self.words = Badge(16, tile=False), label(size=12)
        self.link = button(tr("Review"), open_review, "link")
        self.setLayout(row(self.badge, self.words, self.link, margins=(10, 4, 10, 4), gap=8))

    def show_review(self, review: Review | None) -> None:
        if review is None:
            self.hide()
            return
        risks, base = review.risks, excerpt(review.base, 40)
        changes = counted(review.changes, tr("{n:,} change"), tr("{n:,} changes"))
        text = tr("{changes} since {base}", changes=changes, base=base)
        if risks:
            number = counted(len(risks), tr("{n:,} safety risk"), tr("{n:,} safety risks"))
            text = tr("{risks} since {base}: {first}", risks=number, base=base, first=excerpt(risks[0], 200))
        room = self._canvas.width() - 2 * _MARGIN - 120
        self.words.setText(self.words.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
        restyle(self.words, "tone", "bad" if risks else "muted")
        self.badge.show_icon(*(("shield-alert", "bad") if risks else ("source-branch", "muted")))
        self.setToolTip(tip("\n".join(risks[:10])))
        self.link.setVisible(not review.drawn)
        self.resize(self.sizeHint())
        self.move(_MARGIN, _MARGIN)
        self.show()
