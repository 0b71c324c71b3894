"""A read-only table that sorts, copies, and costs little to refresh."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from heapq import nlargest

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.charts.chart import Key
from core.course.glossary import meaning_of, meanings_in
from core.output.table_formats import TABLE_FORMATS, TYPESET
from core.output.tables import Grid, tab_separated
from gui.theme import theme
from gui.widgets.controls import offer, plain_tip
from gui.widgets.legend import paint_swatch

Index = QModelIndex | QPersistentModelIndex
PADDING, SWATCH = 5, 19
MOST_MEASURED = 100  # The longest texts of a column, which are measured to find its width.
WIDEST_COLUMN, NARROWEST_COLUMN = 260, 80
NO_INDEX = QModelIndex()
INDENT = "\N{EM SPACE}"


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.grid = Grid([], [])
        self.titles: Sequence[str] = []
        self.texts: list[tuple[str, ...]] = []
        self.numeric: list[bool] = []
        self.order: list[int] = []
        self._sorting = (-1, False)

    def replace(self, grid: Grid, titles: Sequence[str]) -> None:
        reshaped = len(grid.rows) != len(self.order) or titles != self.titles
        if reshaped:
            self.beginResetModel()
        self.grid, self.titles, self.texts = grid, titles, grid.texts()
        self.numeric = [grid.numeric(column) for column in range(len(titles))]
        self._reorder()
        if reshaped:
            self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = (column, order == Qt.SortOrder.DescendingOrder)
        self._reorder()
        self.endResetModel()

    def _reorder(self) -> None:
        column, descending = self._sorting
        rows = self.grid.rows
        self.order = list(range(len(rows)))
        if 0 <= column < len(self.titles):
            self.order.sort(key=lambda row: rows[row][column], reverse=descending)

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        text = self.texts[self.order[index.row()]][index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return None if self.numeric[index.column()] else plain_tip(meaning_of(text) or text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical or section >= len(self.titles):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(meanings_in(self.titles[section]))
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self.numeric[section])
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return textwrap.indent(self.titles[section], self.indent(section))

    def indent(self, column: int) -> str:
        """Words that follow a column of numbers are set in, or they would run into them."""
        follows_numbers = column > 0 and self.numeric[column - 1]
        return INDENT if follows_numbers and not self.numeric[column] else ""


def _alignment(numeric: bool) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if numeric else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class CellPainter(QStyledItemDelegate):
    """Qt's own delegate asks the model for a dozen roles in each cell, which is slow in Python."""

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, box = self.table.contents.order[index.row()], option.rect
        if row == self.table.marked or option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.colour("wash"))
        self.table.paint_cell(painter, box.adjusted(PADDING, 0, -PADDING, 0), row, index.column())


class Table(QTableView):
    """`chosen` gives a row's index in the grid, however the table is sorted."""

    chosen = Signal(int)
    menu_filled = Signal(QMenu)

    def __init__(self, name: str, *, sortable: bool = False, flexible: int = 0) -> None:
        """The `flexible` column takes up the slack."""
        super().__init__()
        self.setAccessibleName(name)
        self.contents = GridModel(self)
        self.marked = -1
        self._whole = self.contents.grid
        self._keys: Mapping[int, Sequence[Key]] = {}
        self._flexible = flexible
        self._widths: list[int] = []
        self._most_rows: int | None = None
        self._may_grow = False
        self.setModel(self.contents)
        self.setItemDelegate(CellPainter(self))
        self.setShowGrid(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(
            self.SelectionMode.ExtendedSelection if sortable else self.SelectionMode.NoSelection
        )
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(10)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(sortable)
        self.horizontalHeader().setSortIndicatorShown(False)
        self.clicked.connect(self._choose)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        theme.changed.connect(self._measure)
        self._measure()

    @property
    def row_height(self) -> int:
        return self.fontMetrics().height() + 6

    def show_grid(
        self,
        grid: Grid,
        keys: Mapping[int, Sequence[Key]] | None = None,
        marked: int = -1,
        titles: Sequence[str] | None = None,
        whole: Grid | None = None,
    ) -> None:
        """`keys` gives some columns a swatch in each row.

        The `whole` grid is the one to save. It has the same rows, and columns that are not shown.
        """
        self._whole = whole or grid
        self._keys, self.marked = keys or {}, marked
        self._widths = []  # New columns can resize the table before they are measured.
        self.contents.replace(grid, titles or grid.titles)
        self._measure()

    def _measure(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self._widths = [self._width_of(column) for column in range(len(self.contents.titles))]
        self._fit()
        self._fit_height()
        self.viewport().update()

    def _width_of(self, column: int) -> int:
        metrics = self.fontMetrics()
        texts = dict.fromkeys(row[column] for row in self.contents.texts)
        # Digits are all as wide, but the longest word need not be the widest.
        longest = nlargest(1 if self.contents.numeric[column] else MOST_MEASURED, texts, key=len)
        cells = max(map(metrics.horizontalAdvance, longest), default=0)
        # The last column of a table that scrolls sideways is in no other's way.
        if not (self.isSortingEnabled() and column == len(self.contents.titles) - 1):
            cells = min(cells, theme.scaled(WIDEST_COLUMN))
        if column in self._keys:
            cells += theme.scaled(SWATCH)
        title = metrics.size(0, self.contents.titles[column]).width()
        indent = metrics.horizontalAdvance(self.contents.indent(column))
        return max(cells, title) + indent + 2 * PADDING + 2

    def fit_height(self, most_rows: int, *, may_grow: bool = False) -> None:
        """From now on be as tall as the rows, up to that many."""
        self._most_rows, self._may_grow = most_rows, may_grow
        self._fit_height()

    def _fit_height(self) -> None:
        if self._most_rows is None:
            return
        rows = min(max(len(self.contents.order), 1), self._most_rows)
        height = rows * self.row_height + self.horizontalHeader().sizeHint().height() + 1
        if self.horizontalScrollBar().maximum() > 0:
            height += self.horizontalScrollBar().sizeHint().height()
        self.setMinimumHeight(height)
        if not self._may_grow:
            self.setMaximumHeight(height)

    def paint_cell(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        if indent := self.contents.indent(column):
            box.setLeft(box.left() + self.fontMetrics().horizontalAdvance(indent))
        if column in self._keys:
            paint_swatch(
                painter,
                self._keys[column][row],
                QPointF(box.left() + theme.scaled(7), box.center().y() + 1),
            )
            box.setLeft(box.left() + theme.scaled(SWATCH))
        text = self.contents.texts[row][column]
        painter.setPen(theme.colour("text"))
        fitted = self.fontMetrics().elidedText(text, self.textElideMode(), box.width())
        painter.drawText(box, _alignment(self.contents.numeric[column]), fitted)

    def copy(self) -> None:
        """The selected rows, or all of them, ready to paste into a spreadsheet."""
        shown = sorted(index.row() for index in self.selectionModel().selectedRows())
        order, grid = self.contents.order, self.contents.grid
        rows = [grid.rows[order[row]] for row in shown or range(len(order))]
        QGuiApplication.clipboard().setText(tab_separated([grid.header, *rows]))

    def sorted_grid(self) -> Grid:
        """All the columns, with the rows in the order that they are shown in."""
        grid = self._whole
        return replace(grid, rows=[grid.rows[row] for row in self.contents.order])

    def fill_menu(self, menu: QMenu) -> None:
        offer(menu, "Copy", self.copy)
        for suffix in TYPESET:
            offer(menu, f"Copy as {TABLE_FORMATS[suffix]}", partial(self._copy_typeset, suffix))
        self.menu_filled.emit(menu)

    def _copy_typeset(self, suffix: str) -> None:
        QGuiApplication.clipboard().setText(TYPESET[suffix](self.sorted_grid()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not self.isSortingEnabled():
            row = self.marked + (1 if event.key() == Qt.Key.Key_Down else -1)
            self._choose(self.contents.index(row, 0))
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.contents.order[index.row()])

    def _fit(self) -> None:
        widths = list(self._widths)
        if not widths:
            return
        slack = self.viewport().width() - sum(widths)
        if self.isSortingEnabled():  # A table of results scrolls sideways, to keep its names whole.
            spare = min(max(slack, 0) // len(widths), 40)
            widths = [width + spare for width in widths]
        elif slack > 0:
            widths[self._flexible] += slack
        else:
            widths = self._squeezed(widths, -slack)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def _squeezed(self, widths: list[int], excess: int) -> list[int]:
        """Columns of words give way, the widest first, so that one long name squeezes no other."""
        words = [column for column, numeric in enumerate(self.contents.numeric) if not numeric]
        room = sum(widths[column] for column in words) - excess
        narrowest = theme.scaled(NARROWEST_COLUMN)
        squeezed = list(widths)
        for done, column in enumerate(sorted(words, key=lambda column: widths[column])):
            fair_share = room // (len(words) - done)
            squeezed[column] = min(widths[column], max(fair_share, narrowest))
            room -= squeezed[column]
        return squeezed
