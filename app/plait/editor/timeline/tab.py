"""The Timeline tab: the chart under its search, its filter and its switches."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from plait.editor.kit.pacing import Paced
from plait.editor.kit.widgets import WordedChoice, button, column, label, row, search_box, tool
from plait.editor.state.run_view import RunView
from plait.editor.state.workspace import Workspace
from plait.editor.timeline.chart import Chart
from plait.editor.timeline.sifting import FILTERS, critical_path, sift
from plait_engine.language import counted, tr


class TimelineTab(QWidget):
    span_picked = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.chart = workspace, Chart()
        self.search, self.filter = (
            search_box(tr("Search spans and values")),
            WordedChoice(tr("Show"), FILTERS),
        )
        self.search.setFixedWidth(220)
        self.filter.setFixedWidth(130)
        self.count = label("", "muted", size=12)
        self.critical = button(tr("Critical path"), self._sift_now, "segment")
        self.critical.setCheckable(True)
        self.back = button(tr("Back to the end"), lambda: self.chart.view.travel(None), "link")
        self.bar = QWidget()
        self.bar.setLayout(
            row(
                *(self.search, self.filter, self.critical, self.count, "stretch", self.back),
                tool("magnify-minus-outline", tr("Zoom the timeline out"), lambda: self.chart.zoom(0.5)),
                tool("magnify-plus-outline", tr("Zoom the timeline in"), lambda: self.chart.zoom(2)),
                margins=(12, 5, 10, 0),
            )
        )
        self.setLayout(column(self.bar, self.chart, gap=0))
        self.setFocusProxy(self.chart)
        self.bar.hide()
        self._sifted: object = None
        self._sifting: asyncio.Task[None] | None = None
        self._rerun, self._resift = Paced(self, self._follow), Paced(self, self._sift_now, 150)
        self.chart.picked.connect(self._pick)
        self.search.textChanged.connect(self._resift.request)
        self.filter.currentIndexChanged.connect(self._sift_now)
        for signal in (workspace.current_changed, workspace.run_changed, workspace.selection_changed):
            signal.connect(self._rerun.request)

    def _pick(self, path: str, call: int | None) -> None:
        if sheet := self.workspace.current:
            sheet.look_at(path, call)
            self.span_picked.emit()

    def _follow(self) -> None:
        sheet = self.workspace.current
        view, chosen = sheet.run if sheet else RunView(), sheet.selected_nodes if sheet else []
        self.chart.show_run(view)
        span = view.span_of(sheet.plan.nodes[chosen[0]]) if sheet and len(chosen) == 1 else None
        # A live frame turns to each new pass, and the timeline would be dragged along.
        if view.focus is not None or not (view.is_moving and span and "[" in span.path):
            self.chart.mark(view.focus or (span.path if span else None))
        self.bar.setVisible(view.trace is not None)
        self.back.setVisible(view.moment is not None)
        if self._sifted != self._question():
            self._resift.request()
        if view.is_moving:
            self._rerun.request()

    def _question(self) -> object:
        trace, asked = (
            self.chart.view.trace,
            (self.search.text().strip(), self.filter.currentIndex(), self.critical.isChecked()),
        )
        return (trace, trace.updated, asked) if trace and any(asked) else None

    def _sift_now(self) -> None:
        if self._sifting is None or self._sifting.done():
            self._sifting = self.workspace.tasks.start(self._sift())

    async def _sift(self) -> None:
        chart = self.chart
        while self._sifted != (question := self._question()):
            trace, query, kind = chart.view.trace, self.search.text().strip(), self.filter.key
            only, count, critical = None, 0, None
            if trace and (query or FILTERS[kind]):
                only, count = await asyncio.to_thread(sift, list(trace.spans.values()), query, kind)
            if trace and self.critical.isChecked():
                critical = await asyncio.to_thread(critical_path, trace.root, chart.now)
            self._sifted, chart.critical = question, critical
            spans = counted(count, tr("{n:,} span"), tr("{n:,} spans"))
            self.count.setText("" if only is None else spans)
            if only is not None or chart.only is not None:
                chart.only = only
                chart.unfold()
            chart.viewport().update()
            if chart.view.is_moving:
                return
