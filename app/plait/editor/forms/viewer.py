"""Shows a value of any size, to fold, search and copy."""

import asyncio
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QSyntaxHighlighter

from plait.editor.forms.tree import MOST_MATCHES, Line, Outline, matches_in
from plait.editor.kit.text import TextField, coloured, units
from plait.editor.kit.theme import theme
from plait_engine.language import tr
from plait_engine.values import Json


class _Colours(QSyntaxHighlighter):
    def __init__(self, view: "ValueView") -> None:
        super().__init__(view.document())
        self.view = view

    def highlightBlock(self, text: str) -> None:
        number, query = self.currentBlock().blockNumber(), self.view.query
        if number < len(self.view.lines):
            line = self.view.lines[number]
            is_link = line.action == "more"
            self.setFormat(
                0, units(text if is_link else text[: line.lead]), coloured("accent" if is_link else "muted")
            )
        if query and (at := text.lower().find(query)) >= 0:
            look = coloured("text")
            look.setBackground(theme.mix("warn", "field", 0.4))
            self.setFormat(units(text[:at]), units(query), look)


class ValueView(TextField):
    """A click or Enter on a line folds it, or shows more."""

    def __init__(self, name: str, most: int = 14) -> None:
        self.lines: list[Line] = []
        self.query = ""
        super().__init__(name, most=most)
        self.outline = Outline(None)
        self._search: asyncio.Task[None] | None = None
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self._highlighter.setDocument(None)
        self._colours = _Colours(self)
        theme.changed.connect(self._colours.rehighlight)

    def show_value(self, value: Json, query: str = "") -> None:
        """With `query`, only the places that hold it."""
        query = query.strip().lower()
        if value is self.outline.value and query == self.query and self.lines:
            return
        if value is not self.outline.value:
            self.outline = Outline(value)
        self.query = query
        if self._search:
            self._search.cancel()
        if query:
            search = self._search = asyncio.ensure_future(self._find(value, query))
            self.destroyed.connect(lambda: search.cancel())
        else:
            self._write(self.outline.lines())

    async def _find(self, value: Json, query: str) -> None:
        found = await asyncio.to_thread(lambda: list(islice(matches_in(value, query), MOST_MATCHES)))
        rest = [Line(tr("… and perhaps more"), lead=99)] * (len(found) == MOST_MATCHES)
        self._write(found + rest or [Line(tr("no match"), lead=99)])

    def _write(self, lines: list[Line]) -> None:
        self.lines, scrolled = lines, self.verticalScrollBar().value()
        text = "\n".join(line.text for line in lines)
        if text == self.text():
            self._colours.rehighlight()
        self.show_text(text)
        self.verticalScrollBar().setValue(scrolled)

    def _act(self) -> None:
        cursor = self.textCursor()
        if not cursor.hasSelection() and self.lines and (line := self.lines[cursor.blockNumber()]).action:
            self.outline.act(line)
            self._write(self.outline.lines())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._act()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._act()
        else:
            super().keyPressEvent(event)
