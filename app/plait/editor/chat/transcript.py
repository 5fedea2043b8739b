"""A conversation's turns, the newest at the bottom."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from plait import wording
from plait.conversations import Turn
from plait.editor.kit.widgets import button, column, hint, label, restyle, row, scrolling
from plait_engine.language import sayable, tr

_MOST_TURNS = 100
_LONGEST_SHOWN = 20_000
_UNANSWERED = {
    "cancelled": sayable("This turn was stopped."),
    "interrupted": sayable("This turn was cut off. Open its run to resume it."),
}


def _reply(turn: Turn) -> tuple[str, str]:
    """Its words, and their tone."""
    if turn.reply is not None:
        return turn.reply, ""
    if turn.waits_for:
        return tr("The run waits for you: {question}", question=turn.waits_for[0]), "warn"
    if turn.status == "running":
        return turn.draft or "…", "muted"
    return turn.error or tr(_UNANSWERED.get(turn.status, "")), "bad" if turn.status == "failed" else "warn"


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_SHOWN:
        return text
    return f"{text[:_LONGEST_SHOWN]}…\n" + tr("Open the run for the rest.")


class _Exchange(QWidget):
    def __init__(self, turn: Turn, open_run: Callable[[str], None]) -> None:
        super().__init__()
        self.turn: Turn | None = None
        self.reply, self.mark = label(wrap=True), label("", "faint", size=12)
        self.reply.setAccessibleName(tr("Reply"))
        message = label(_cut(turn.message), "accent", bold=True, wrap=True)
        head = row(
            message, self.mark, opener := button(tr("Open the run"), lambda: open_run(turn.run_id), "link")
        )
        head.setStretch(0, 1)
        for part in (self.mark, opener):
            head.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        self.mark.setContentsMargins(0, 4, 0, 0)
        self.between = column(gap=0)
        self.setLayout(column(head, self.between, self.reply, gap=0))

    def show_turn(self, turn: Turn) -> None:
        if turn != self.turn:
            self.turn, (words, tone) = turn, _reply(turn)
            for one in turn.clarifications[self.between.count() // 2 :]:
                self.between.addWidget(label(_cut(one.question), wrap=True))
                self.between.addWidget(label(_cut(one.answer), "accent", bold=True, wrap=True))
            self.reply.setText(_cut(words))
            restyle(self.reply, "tone", tone)
            self.mark.setText(tr(wording.SCRIPTED) if turn.scripted else "")


class Transcript(QWidget):
    def __init__(self, open_run: Callable[[str], None]) -> None:
        super().__init__()
        self.open_run, self.exchanges = open_run, dict[str, _Exchange]()
        self.empty, self.parts = hint(""), column(gap=12)
        content = QWidget()
        content.setLayout(column(self.empty, self.parts, "stretch", margins=(16, 10, 12, 6)))
        area = scrolling(content)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(area))
        self._bar, self._follows = area.verticalScrollBar(), True
        self._bar.valueChanged.connect(self._scrolled)
        self._bar.rangeChanged.connect(self._grown)

    def show_turns(self, turns: list[Turn], if_none: str) -> None:
        shown = {turn.run_id: turn for turn in turns[-_MOST_TURNS:]}
        for run_id in self.exchanges.keys() - shown.keys():
            self.exchanges[run_id].hide()
            self.exchanges.pop(run_id).deleteLater()
        for place, (run_id, turn) in enumerate(shown.items()):
            if run_id not in self.exchanges:
                self.exchanges[run_id], self._follows = _Exchange(turn, self.open_run), True
                self.parts.insertWidget(place, self.exchanges[run_id])
            self.exchanges[run_id].show_turn(turn)
        self.empty.setText(if_none)
        self.empty.setVisible(not turns)

    def _scrolled(self, position: int) -> None:
        """Someone who has scrolled back to read is not pulled down by a reply."""
        self._follows = position >= self._bar.maximum()

    def _grown(self, _: int, end: int) -> None:
        if self._follows:
            self._bar.setValue(end)
