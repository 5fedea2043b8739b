"""A table that words and paints only the rows in sight."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from plait.editor.kit.icons import draw_icon
from plait.editor.kit.lists import Index
from plait.editor.kit.theme import font, theme
from plait.editor.kit.widgets import draw_hint, tip

ItemT = TypeVar("ItemT")
ROW_HEIGHT = 27
_Align, _Role, _Select = Qt.AlignmentFlag, Qt.ItemDataRole, QItemSelectionModel.SelectionFlag
_NARROWEST = 180


class Cell(NamedTuple):
    text: str
    tone: str = "text"
    glyph: str = ""
    hue: str = "muted"
    indent: int = 0


class Column(NamedTuple, Generic[ItemT]):
    """Without a `width` it shares what is left. Where room is short, the highest `spare` goes first."""

    title: str
    cell: Callable[[ItemT], Cell]
    width: int = 0
    key: Callable[[ItemT], Any] | None = None
    is_number: bool = False
    spare: int = 0

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return (_Align.AlignRight if self.is_number else _Align.AlignLeft) | _Align.AlignVCenter


class _Model(QAbstractTableModel):
    def __init__(self, table: "Table[Any]") -> None:
        super().__init__(table)
        self.table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ToolTipRole:
            return tip(self.table.tooltip(self.table.items[index.row()]))
        return self.table.cell_at(index).text if role == _Role.AccessibleTextRole else None


class _Header(QHeaderView):
    def __init__(self, table: "Table[Any]") -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self.table = table
        self.setSectionsClickable(True)
        self.setFixedHeight(24)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setFont(font(12))
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme["line"])
            sorted_by, descending = self.table.order or (-1, False)
            for number, column in enumerate(self.table.columns):
                if not self.isSectionHidden(number):
                    area = QRectF(self.sectionViewportPosition(number), 0, self.sectionSize(number), 23)
                    arrow = (" ↓" if descending else " ↑") * (number == sorted_by)
                    painter.setPen(theme["text" if arrow else "muted"])
                    painter.drawText(_padded(area, number), column.alignment, column.title + arrow)


def _padded(area: QRectF, column: int) -> QRectF:
    return area.adjusted(7 if column else 14, 0, -7, 0)


class _Painter(QStyledItemDelegate):
    def __init__(self, table: "Table[Any]") -> None:
        super().__init__(table)
        self.table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self.table.cell_at(index)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme["chosen"])
        area = _padded(QRectF(option.rect), index.column()).adjusted(14 * min(cell.indent, 6), 0, 0, 0)
        if cell.glyph:
            draw_icon(
                painter, cell.glyph, QRectF(area.left(), area.top(), 15, area.height()), theme[cell.hue]
            )
            area.adjust(22, 0, 0, 0)
        painter.setFont(font(12))
        painter.setPen(theme[cell.tone])
        text = painter.fontMetrics().elidedText(
            cell.text[:300], Qt.TextElideMode.ElideRight, int(area.width())
        )
        flags = self.table.columns[index.column()].alignment | Qt.TextFlag.TextSingleLine
        painter.drawText(area, flags, text)


class Table(QTableView, Generic[ItemT]):
    """`identity` lets the selection outlast new items. A click on a heading sorts by its `key`."""

    picked = Signal()
    opened = Signal()

    def __init__(self, name: str, columns: list[Column[ItemT]], identity: Callable[[ItemT], str]) -> None:
        super().__init__()
        self.columns, self.identity = columns, identity
        self.items: Sequence[ItemT] = ()
        self.order: tuple[int, bool] | None = None
        self.empty = ""
        self.tooltip: Callable[[ItemT], str] = lambda _: ""
        self._given: Sequence[ItemT] = ()
        self._model = _Model(self)
        self.setHorizontalHeader(_Header(self))
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(name)
        self.setStyleSheet("QTableView, QHeaderView { background: transparent; outline: none; }")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # Qt would select the whole column.
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self.picked)
        self.doubleClicked.connect(self.opened)

    def cell_at(self, index: Index) -> Cell:
        return self.columns[index.column()].cell(self.items[index.row()])

    @property
    def selected(self) -> list[ItemT]:
        ranges: Any = self.selectionModel().selection()
        rows = {row for part in ranges for row in range(part.top(), part.bottom() + 1)}
        return [self.items[row] for row in sorted(rows)]

    def show_items(self, items: Sequence[ItemT]) -> None:
        chosen, scrolled = set(map(self.identity, self.selected)), self.verticalScrollBar().value()
        self._given = items
        if self.order and (key := self.columns[self.order[0]].key):
            items = sorted(items, key=key, reverse=self.order[1])
        self._model.beginResetModel()
        self.items = items
        self._model.endResetModel()
        self._fit()
        self.select([n for n, item in enumerate(items) if self.identity(item) in chosen] if chosen else [])
        self.verticalScrollBar().setValue(scrolled)

    def show_columns(self, columns: list[Column[ItemT]]) -> None:
        self._model.beginResetModel()
        self.columns, self.order, self.items = columns, None, ()
        self._model.endResetModel()

    def select(self, rows: list[int]) -> None:
        """`rows` must be in order."""
        selection, index, wanted = QItemSelection(), self._model.index, set(rows)
        firsts, lasts = ([row for row in rows if row + step not in wanted] for step in (-1, 1))
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(index(first, 0), index(last, len(self.columns) - 1))
        if rows:
            self.selectionModel().setCurrentIndex(index(rows[0], 0), _Select.NoUpdate)
            self.selectionModel().select(selection, _Select.ClearAndSelect)
        else:
            self.clearSelection()
            self.picked.emit()

    def _sort(self, number: int) -> None:
        """Once each way, and then back to the order given."""
        if (column := self.columns[number]).key:
            turns = [(number, column.is_number), (number, not column.is_number), None]
            self.order = turns[turns.index(self.order) + 1] if self.order in turns[:2] else turns[0]
            self.show_items(self._given)
            self.scrollToTop()
            self.horizontalHeader().viewport().update()

    def _fit(self) -> None:
        room, shown = self.viewport().width(), sorted(self.columns, key=lambda column: column.spare)
        while shown[-1].spare and sum(column.width or _NARROWEST for column in shown) > room:
            shown.pop()
        share = (room - sum(column.width for column in shown)) // sum(not column.width for column in shown)
        for number, column in enumerate(self.columns):
            self.setColumnHidden(number, column not in shown)
            self.setColumnWidth(number, column.width or max(share, 60))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.items:
            draw_hint(self.viewport(), self.empty)
