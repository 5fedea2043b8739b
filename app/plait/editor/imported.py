"""The report of an import, as a card beside the canvas."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from plait.editor.kit.card import Card
from plait.editor.kit.widgets import button, column, label, row, tip
from plait.importers import Report

_KINDS = {
    "model": "The model {}",
    "server": "The MCP server {}",
    "knowledge": "The knowledge base {}",
    "secret": "The secret {}",
    "package": "The Python module {}",
}
_MOST_SHOWN, _LINK_WIDTH = 50, 230


class ImportCard(Card):
    """`show_node` is given the id of a node that the user clicks."""

    def __init__(self, report: Report, show_node: Callable[[str], object]) -> None:
        title = f"Converted {report.converted} of {report.nodes} nodes"
        super().__init__(title, "import", "warn" if report.left else "good", "form", closable=True)
        self.show_node = show_node
        left = [(node.id, node.id, node.reason) for node in report.left]
        self._part("Not converted. A run fails when it reaches one of these.", left)
        needed = [(_KINDS[one.kind].format(one.name), one.nodes[0], one.how) for one in report.connections]
        self._part("To set up", needed)
        self._part("What differs", [(one.id, one.id, one.text) for one in report.remarks])
        if not self.content.count():
            self.content.addWidget(label("There is nothing to set up. It is ready to run.", wrap=True))

    def _part(self, heading: str, entries: Sequence[tuple[str | None, str | None, str]]) -> None:
        if entries:
            self.content.addWidget(label(heading, bold=True, wrap=True))
        for entry in entries[:_MOST_SHOWN]:
            self.content.addLayout(self._entry(*entry))
        if (more := len(entries) - _MOST_SHOWN) > 0:
            self.content.addWidget(
                label(f"There are {more} more, which plait import lists.", "muted", wrap=True)
            )

    def _entry(self, title: str | None, node: str | None, words: str) -> QVBoxLayout:
        parts = column(gap=2)
        if title and node:
            shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _LINK_WIDTH)
            link = button(shown, partial(self.show_node, node), "link")
            link.setToolTip(tip(title))
            parts.addLayout(row(link, "stretch"))
        parts.addWidget(label(words, "muted", size=12, wrap=True))
        return parts
