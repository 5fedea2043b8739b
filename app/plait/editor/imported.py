"""The report of an import, as a card beside the canvas."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from plait.editor.kit.card import Card
from plait.editor.kit.widgets import button, column, label, row, tip
from plait.importers import Report
from plait_engine.language import sayable, tr

_KINDS = {
    "model": sayable("The model {name}"),
    "server": sayable("The MCP server {name}"),
    "knowledge": sayable("The knowledge base {name}"),
    "secret": sayable("The secret {name}"),
    "package": sayable("The Python module {name}"),
}
_MOST_SHOWN, _LINK_WIDTH = 50, 230


class ImportCard(Card):
    """`show_node` is given the id of a node that the user clicks."""

    def __init__(self, report: Report, show_node: Callable[[str], object]) -> None:
        title = tr("Converted {converted} of {nodes} nodes", converted=report.converted, nodes=report.nodes)
        super().__init__(title, "import", "warn" if report.left else "good", "form", closable=True)
        self.show_node = show_node
        left = [(node.id, node.id, node.reason) for node in report.left]
        self._part(tr("Not converted. A run fails when it reaches one of these."), left)
        needed = [(tr(_KINDS[one.kind], name=one.name), one.nodes[0], one.how) for one in report.connections]
        self._part(tr("To set up"), needed)
        self._part(tr("What differs"), [(one.id, one.id, one.text) for one in report.remarks])
        if not self.content.count():
            self.content.addWidget(label(tr("There is nothing to set up. It is ready to run."), wrap=True))

    def _part(self, heading: str, entries: Sequence[tuple[str | None, str | None, str]]) -> None:
        if entries:
            self.content.addWidget(label(heading, bold=True, wrap=True))
        for entry in entries[:_MOST_SHOWN]:
            self.content.addLayout(self._entry(*entry))
        if (more := len(entries) - _MOST_SHOWN) > 0:
            self.content.addWidget(
                label(tr("There are {count} more, which plait import lists.", count=more), "muted", wrap=True)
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
