"""Find and replace, in a bar above the text."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame

from plait.editor.kit.text import index_at, units
from plait.editor.kit.widgets import button, column, label, line_edit, row, search_box, tool
from plait.editor.source.code import Code
from plait_engine.language import tr


class Finder(QFrame):
    def __init__(self, code: Code, replace_spans: Callable[[list[tuple[int, int]], str], None]) -> None:
        super().__init__()
        self.code, self.replace_spans = code, replace_spans
        self.setObjectName("strip")
        self.query, self.replacement = (
            search_box(tr("Find")),
            line_edit(tr("Replace with"), tr("Replace with")),
        )
        self.count = label("", "muted", size=12)
        self.exact = tool("format-letter-case", tr("Match case"), lambda: self.step(0))
        self.exact.setCheckable(True)
        finding = row(
            self.query,
            self.count,
            self.exact,
            tool("chevron-up", tr("Previous match"), lambda: self.step(-1)),
            tool("chevron-down", tr("Next match"), lambda: self.step(1)),
            tool("close", tr("Close find"), self.dismiss),
            gap=3,
        )
        replacing = row(
            self.replacement, button(tr("Replace"), self.replace), button(tr("Replace all"), self.replace_all)
        )
        self.setLayout(column(finding, replacing, margins=(10, 6, 10, 6), gap=4))
        self.query.textChanged.connect(lambda: self.step(0))
        self.query.returnPressed.connect(lambda: self.step(1))
        self.replacement.returnPressed.connect(self.replace)
        self.setTabOrder(self.query, self.replacement)
        self.hide()

    def open(self) -> None:
        if (chosen := self.code.textCursor().selectedText()) and "\u2029" not in chosen:
            self.query.setText(chosen)
        self.show()
        self.query.setFocus()
        self.query.selectAll()

    def dismiss(self) -> None:
        self.code.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()

    def _pattern(self) -> re.Pattern[str]:
        return re.compile(
            re.escape(self.query.text()) or "(?!)", 0 if self.exact.isChecked() else re.IGNORECASE
        )

    def _select(self, text: str, start: int, end: int) -> QTextCursor:
        cursor = self.code.textCursor()
        cursor.setPosition(units(text[:start]))
        cursor.setPosition(units(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def step(self, by: int) -> None:
        """To the next or the previous match, or with 0 to the first at or after the cursor."""
        text, cursor = self.code.text(), self.code.textCursor()
        spans = [match.span() for match in self._pattern().finditer(text)]
        if not spans:
            self.count.setText(tr("no match") if self.query.text() else "")
            return
        here = index_at(text, cursor.selectionEnd() if by > 0 else cursor.selectionStart())
        number = (sum(start < here for start, _ in spans) - (by < 0)) % len(spans)
        self.code.setTextCursor(self._select(text, *spans[number]))
        self.count.setText(tr("{number} of {count}", number=number + 1, count=len(spans)))

    def replace(self) -> None:
        if self._pattern().fullmatch(self.code.textCursor().selectedText()):
            self.code.insertPlainText(self.replacement.text())
        self.step(1)

    def replace_all(self) -> None:
        spans = [match.span() for match in self._pattern().finditer(self.code.text())]
        self.replace_spans(spans, self.replacement.text())
        self.count.setText(tr("{count} replaced", count=len(spans)))
