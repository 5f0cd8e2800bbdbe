"""Lists and tables. Any of them can be copied, or saved as a spreadsheet, from its context menu."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from explorer.core.language import tr
from explorer.gui import kit
from explorer.plots import theme
from explorer.storage import tables

Index = QModelIndex | QPersistentModelIndex
Row = Sequence[Any]
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROOT = QModelIndex()


def shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z,.2f}".replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else str(value)


class _Rows(QAbstractTableModel):
    def __init__(self, table: "Table", columns: int) -> None:
        super().__init__(table)
        self.rows: Sequence[Row] = ()
        self.header: Sequence[str] = ()
        self.tip: Callable[[Row, int], str] = lambda row, column: shown(row[column])
        self.columns = columns

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.columns or len(self.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return shown(self.rows[index.row()][index.column()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return kit.as_tip(self.tip(self.rows[index.row()], index.column()))
        return self._side(index.row(), index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.TextAlignmentRole:
            return self._side(0, section)
        across = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.header[section] if across else None

    def _side(self, row: int, column: int) -> Qt.AlignmentFlag:
        return RIGHT if len(self.rows) and isinstance(self.rows[row][column], int | float) else LEFT


class Table(QTableView):
    """Rows may be any sequence, so a long table can make each row only when it is looked at."""

    chosen = Signal(int)
    """A row was clicked, or Enter was pressed on it."""

    def __init__(self, name: str, header: Sequence[str], fitted: bool = False, columns: int = 0) -> None:
        """A `fitted` table is as tall as its rows, for a panel that scrolls as a whole."""
        super().__init__()
        self._fitted = fitted
        self.scale = 1.0
        self.extend_menu: Callable[[QMenu, int], object] = lambda menu, row: None
        self.content = _Rows(self, columns)
        self.content.header = header
        self.setModel(self.content)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(16)
        self.verticalHeader().setDefaultSectionSize(theme.ROW)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        if fitted:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFixedHeight(0)

    @property
    def rows(self) -> Sequence[Row]:
        return self.content.rows

    def show_rows(self, rows: Sequence[Row], header: Sequence[str] = ()) -> None:
        if len(rows) == len(self.rows) and not header:  # a reset would lose the keyboard's place
            self.content.rows = rows
            self.viewport().update()
        else:
            self.content.beginResetModel()
            self.content.rows, self.content.header = rows, header or self.content.header
            self.content.endResetModel()
        if self._fitted:
            top = 0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height()
            self.setFixedHeight(top + len(rows) * self.verticalHeader().defaultSectionSize())

    def set_size(self, size: float) -> None:
        """Scales type and rows, for a projector."""
        rows = self.verticalHeader()
        rows.setDefaultSectionSize(round(rows.defaultSectionSize() * size / self.scale))
        self.setStyleSheet(f"* {{ font-size: {round(theme.TEXT * size)}px; }}")
        self.scale = size

    def fix_widths(self, widths: dict[int, int]) -> None:
        for column, width in widths.items():
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(column, width)

    def copy(self) -> None:
        QApplication.clipboard().setText(tables.as_clipboard_text(self.content.header, self.rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_keyboard = event.reason() == QContextMenuEvent.Reason.Keyboard
        self.open_menu(
            (self.currentIndex() if by_keyboard else self.indexAt(event.pos())).row(), event.globalPos()
        )

    def open_menu(self, row: int, at: QPoint) -> None:
        from explorer.gui.dialogs import save_table

        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if row >= 0:
            self.extend_menu(menu, row)
        menu.addSeparator()
        kit.add_item(menu, tr("Copy list"), self.copy)
        kit.add_item(
            menu,
            tr("Save list as CSV…"),
            lambda: save_table(self, self.accessibleName(), self.content.header, self.rows),
        )
        menu.popup(at)


class _Painted(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        owner, colours = self.parent(), theme.current()
        assert isinstance(owner, PaintedList)
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        current = bool(option.state & QStyle.StateFlag.State_HasFocus) or index.row() == owner.marked
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if hovered or current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(colours.accent_soft if current else colours.sunken))
            painter.drawRoundedRect(option.rect, 5, 5)
        painter.translate(option.rect.topLeft())
        painter.scale(owner.scale, owner.scale)
        box = QRect(QPoint(), option.rect.size() / owner.scale)
        owner.paint_row(painter, box.adjusted(theme.GAP, 0, -theme.GAP, 0), index.row(), hovered)
        painter.restore()


class PaintedList(Table):
    """A list that draws its own rows. It reaches one gap past its panel's margin, for the hover."""

    def __init__(self, name: str, header: Sequence[str], fitted: bool = True) -> None:
        super().__init__(name, header, fitted, columns=1)
        self.marked = -1
        self.horizontalHeader().hide()
        self.setItemDelegate(_Painted(self))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        raise NotImplementedError


def write(
    painter: QPainter,
    box: QRect,
    text: str,
    ink: str,
    side: Qt.AlignmentFlag = LEFT,
    strong: bool = False,
    size: int = theme.TEXT,
) -> None:
    """One line, cut short on the side away from its alignment."""
    painter.setFont(theme.font(size, QFont.Weight.DemiBold if strong else QFont.Weight.Normal))
    painter.setPen(theme.colour(ink))
    cut = Qt.TextElideMode.ElideLeft if side == RIGHT else Qt.TextElideMode.ElideRight
    painter.drawText(
        box, side | Qt.TextFlag.TextSingleLine, painter.fontMetrics().elidedText(text, cut, box.width())
    )


class ScoreList(PaintedList):
    """Rows of (word, score), with a bar that is longer for a larger number."""

    explain = Signal(str)
    """“why?” was clicked on this word. It shows only when `offers_why` is set."""

    def __init__(self, name: str, score: str, picked: Callable[[str], object], full: float = 0) -> None:
        """A bar is full at `full`, or at the largest score if that is 0."""
        super().__init__(name, (tr("word"), score))
        self.offers_why = False
        self.figure: Callable[[float], str] = shown
        self._full = full
        self.verticalHeader().setDefaultSectionSize(theme.ROW - 2)
        self.chosen.connect(lambda row: picked(self.rows[row][0]))

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        colours, (word, score) = theme.current(), self.rows[row][:2]
        start, length = box.left() + int(box.width() * 0.47), box.width() * 0.53 - 42
        write(painter, QRect(box.left(), box.top(), start - box.left() - 4, box.height()), word, colours.text)
        if hovered and self.offers_why:
            write(painter, box, tr("why?"), colours.accent, RIGHT, strong=True)
        else:
            write(painter, box, self.figure(float(score)), colours.secondary, RIGHT, size=theme.SMALL)
        share = score / (self._full or max(abs(each[1]) for each in self.rows) or 1)
        painter.setPen(Qt.PenStyle.NoPen)
        for ink, filled in ((colours.hairline, 1), (colours.accent, min(max(share, 0), 1))):
            painter.setBrush(theme.colour(ink))
            painter.drawRoundedRect(QRectF(start, box.center().y() - 1, length * filled, 5), 2.5, 2.5)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row, left_button = (
            self.indexAt(event.position().toPoint()).row(),
            event.button() == Qt.MouseButton.LeftButton,
        )
        if self.offers_why and left_button and row >= 0 and event.position().x() > self.width() - 52:
            self.explain.emit(self.rows[row][0])
        else:
            super().mouseReleaseEvent(event)


class LineList(PaintedList):
    """Keyword-in-context lines, with the keywords in a column."""

    def __init__(self) -> None:
        super().__init__(tr("In the text"), (tr("before"), tr("word"), tr("after"), tr("file")))
        self.verticalHeader().setDefaultSectionSize(theme.ROW - 4)
        self.content.tip = lambda line, _: f"{''.join(line[:3])} ({line[3]})"

    def paint_row(self, painter: QPainter, box: QRect, row: int, hovered: bool) -> None:
        colours, (before, word, after, _) = theme.current(), self.rows[row]
        painter.setFont(theme.font(theme.SMALL, QFont.Weight.DemiBold))
        width = min(painter.fontMetrics().horizontalAdvance(word) + 1, box.width() // 2)
        side = (box.width() - width) // 2
        # A no-break space keeps the gap that drawing would trim.
        before = before[:-1] + "\u00a0" if before.endswith(" ") else before
        write(
            painter,
            box.adjusted(0, 0, side - box.width(), 0),
            before[-150:],
            colours.secondary,
            RIGHT,
            size=theme.SMALL,
        )
        write(
            painter, box.adjusted(side, 0, 2 - side, 0), word, colours.accent, strong=True, size=theme.SMALL
        )
        write(painter, box.adjusted(side + width, 0, 0, 0), after[:150], colours.secondary, size=theme.SMALL)
