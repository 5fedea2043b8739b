"""Cost and latency as a chart and a table."""

import asyncio
from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QButtonGroup, QFrame, QSplitter, QWidget

from plait import wording
from plait.editor.history.chart import MEASURES, Chart, describe
from plait.editor.history.page import Page
from plait.editor.kit import dialogs
from plait.editor.kit.table import Cell, Column, Table
from plait.editor.kit.theme import font
from plait.editor.kit.widgets import Elided, button, column, framed, row, tip, tool
from plait.editor.state.workspace import Workspace
from plait.history import GROUPS
from plait.history.spending import Line, Report
from plait.history.tables import Figure, caveats, cost_of, figures, to_csv
from plait_engine.language import counted, sayable, tr

_GROUP_TITLES = {
    "day": sayable("Day"),
    "workflow": sayable("Workflow"),
    "node": sayable("Node"),
    "model": sayable("Model"),
}
# field: (width, how readily it gives way)
_FITS = {
    "name": (0, 0),
    "count": (58, 1),
    "failed": (56, 5),
    "tokens": (86, 3),
    "priced_usd": (80, 0),
    "median_seconds": (66, 0),
    "p95_seconds": (58, 2),
    "first_token_seconds": (84, 4),
}


def _column(figure: Figure) -> Column[Line]:
    width, spare = _FITS[figure.field]

    def cell(line: Line) -> Cell:
        return Cell(figure.words(line), "text" if figure.field in ("name", "priced_usd") else "muted")

    # "Runs" is also the name of a tab, which other languages word differently.
    title = tr("# runs") if figure.title == tr("Runs") else figure.title
    return Column(title, cell, width, lambda line: getattr(line, figure.field) or 0, bool(width), spare)


class CostPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.by = GROUPS[0]
        self.report: Report | None = None
        self.measures = self.choice(tr("Measure"), MEASURES, 96)
        self.chart, self.total = Chart(), Elided()
        self.table = Table(tr("Cost table"), list(map(_column, figures(self.by))), attrgetter("name"))
        self.table.tooltip, self.table.empty = describe, tr("Adding up…")
        saving = tool(
            "file-delimited-outline", tr("Save as CSV"), lambda: workspace.tasks.start(self.save(self))
        )
        filters = row(self._switches(), self.measures, "stretch", self.workflows, self.periods, saving)
        filters.setContentsMargins(10, 6, 10, 2)
        split = QSplitter(handleWidth=1, childrenCollapsible=False)
        split.addWidget(self.chart)
        split.addWidget(self.table)
        split.setSizes([3600, 6400])
        parts = column(filters, gap=2)
        parts.addWidget(split, 1)
        parts.addLayout(row(self.total, margins=(14, 2, 10, 5)))
        self.setLayout(parts)
        self.setFocusProxy(self.table)
        self.total.setFont(font(12))
        self.chart.hide()
        self.chart.picked.connect(self._pick)
        self.table.picked.connect(lambda: self.chart.mark("".join(line.name for line in self.table.selected)))

    def _switches(self) -> QFrame:
        group = QButtonGroup(self)
        for name in GROUPS:
            switch = button(tr(_GROUP_TITLES[name]), partial(self._group, name), "segment")
            switch.setAccessibleName(tr("By {group}", group=tr(_GROUP_TITLES[name]).lower()))
            switch.setCheckable(True)
            switch.setChecked(name == self.by)
            group.addButton(switch)
        made = framed(row(*group.buttons(), margins=2, gap=0), "segments")
        made.setFixedHeight(28)
        return made

    def _group(self, by: str) -> None:
        self.by = by
        self.refresh()

    def _pick(self, name: str) -> None:
        self.table.select([n for n, line in enumerate(self.table.items) if line.name == name])
        self.table.scrollTo(self.table.currentIndex())

    async def _add_up(self) -> Report:
        return await asyncio.to_thread(self.history.cost, self.by, workflow=self.workflow, since=self.since)

    async def read(self) -> None:
        self.total.setText(tr("Adding up…"))
        self.report = report = await self._add_up()
        self.table.columns = list(map(_column, figures(report.by)))
        self.table.empty = tr(
            "Each run's cost and time are added up here. Run a workflow, or widen a filter."
        )
        self.table.show_items(report.lines[::-1] if report.by == "day" else report.lines)
        self.chart.show_lines(report.by, self.measures.key, report.lines)
        self.chart.setVisible(bool(report.lines))
        total = report.total
        parts = [tr("In all {cost}", cost=cost_of(total))] * (total.calls > total.scripted_calls)
        parts += [wording.tokens(total.tokens)]
        parts += [counted(total.calls, tr("{n:,} model call"), tr("{n:,} model calls"))]
        parts += [tr("{n:,} with no known price", n=total.unpriced_calls)] * bool(total.unpriced_calls)
        parts += [tr("{n:,} scripted", n=total.scripted_calls)] * bool(total.scripted_calls)
        self.total.setText(" · ".join(parts) if report.lines else "")
        self.total.setToolTip(tip("\n".join(caveats(total))))

    async def save(self, parent: QWidget) -> None:
        from plait.history.sharing import save

        start = self.workspace.root / f"cost-by-{self.by}.csv"
        if path := await dialogs.choose_path(parent.window(), tr("Save as CSV"), start, "csv"):
            await asyncio.to_thread(save, path, to_csv(await self._add_up()))
            self.workspace.noticed.emit(tr("Saved {path}.", path=path))
