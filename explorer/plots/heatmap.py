"""A matrix as a widget that pans and zooms from the whole vocabulary down to single cells."""

from concurrent.futures import Future, ThreadPoolExecutor
from math import inf

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.plots import theme
from explorer.plots.canvas import Canvas
from explorer.plots.heatmap_painter import HeatmapFrame, Tile, Window, paint_heatmap
from explorer.workspace.grids import Grid

_CELLS_A_FRAME = 2_000_000  # more than this are pooled in the background, over the overview
_sharpener = ThreadPoolExecutor(1, thread_name_prefix="heatmap")


class Heatmap(Canvas):
    hovered = Signal(int, int)
    """Row and column, each -1 where the pointer is outside them."""
    clicked = Signal(int, int)
    window_moved = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.grid: Grid | None = None
        self.part: Window | None = None
        """None shows everything."""
        self.marked: list[tuple[int, int]] = []
        self.leader: Heatmap | None = None
        """A heatmap beside this one, whose rows these stay level with."""
        self._hover = (-1, -1)
        self._tiles: list[Tile] = []
        self._sharpening: Future[Tile] | None = None

    def show_grid(self, grid: Grid, overview: Tile) -> None:
        self.grid, self._tiles, self._sharpening, self._hover = grid, [overview], None, (-1, -1)
        self.setAccessibleName(grid.title)
        self.update()

    def show_part(self, part: Window | None) -> None:
        self.part = part
        self.update()

    @property
    def frame(self) -> HeatmapFrame | None:
        return self._frame_for(self.grid, self.part) if self.grid else None

    def _frame_for(self, grid: Grid, part: Window | None) -> HeatmapFrame:
        leading = self.leader.frame if self.leader else None
        return HeatmapFrame(
            grid, part, self.width(), self.height(), tallest=leading.least_cell if leading else inf
        )

    def _move(self, part: Window | None) -> None:
        self.part = part
        if part and (frame := self.frame):
            self.part = frame.window
        self.window_moved.emit(self.part)
        self.update()

    def pan(self, across: float, down: float) -> None:
        if frame := self.frame:
            row, column, cell = frame.window
            self._move(Window(row - down / cell, column - across / frame.cell_width, cell))

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        if frame := self.frame:
            row, column, cell = frame.window
            offset = around - frame.area.topLeft() if around else QPointF()
            zoomed = self._frame_for(frame.grid, Window(0, 0, cell * factor))
            row += offset.y() * (1 / cell - 1 / zoomed.window.cell)
            column += offset.x() * (1 / frame.cell_width - 1 / zoomed.cell_width)
            self._move(Window(row, column, zoomed.window.cell))

    def fit(self) -> None:
        self._move(None)

    def reveal(self, row: int) -> None:
        if (frame := self.frame) and row not in frame.rows:
            self._move(frame.window._replace(row=row - len(frame.rows) // 2))

    def hover(self, at: QPointF) -> None:
        cell = frame.cell_at(at.x(), at.y()) if (frame := self.frame) else (-1, -1)
        if cell != self._hover:
            self._hover = cell
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if max(cell) >= 0 else Qt.CursorShape.ArrowCursor
            )
            self.hovered.emit(*cell)
            self.update()

    def click(self, event: QMouseEvent) -> None:
        if frame := self.frame:
            self.clicked.emit(*frame.cell_at(event.position().x(), event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(QPointF(-1, -1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if frame := self.frame:
                marked = self.marked + ([self._hover] if min(self._hover) >= 0 else [])
                paint_heatmap(painter, frame, self._tiles_for(frame), theme.current(), marked)
            else:
                painter.fillRect(self.rect(), theme.colour(theme.current().canvas))

    def _tiles_for(self, frame: HeatmapFrame) -> list[Tile]:
        if self._sharpening and self._sharpening.done():
            self._tiles, self._sharpening = [self._tiles[0], self._sharpening.result()], None
        newest = self._tiles[-1]
        if len(self._tiles) > 1 and (newest.rows, newest.columns) == (frame.rows, frame.columns):
            return [newest]
        if frame.grid.cells_in(frame.rows) <= _CELLS_A_FRAME or frame.window.cell >= 13:
            self._tiles = [self._tiles[0], frame.tile(self.devicePixelRatioF())]
            return self._tiles[1:]
        self._sharpening = self._sharpening or _sharpener.submit(frame.tile, self.devicePixelRatioF())
        QTimer.singleShot(30, self, self.update)
        return self._tiles
