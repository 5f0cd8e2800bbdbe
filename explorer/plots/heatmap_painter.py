"""Paints a matrix at any zoom: as pooled pixels from afar, with words and numbers close up."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QPen

from explorer.core.arrays import Floats
from explorer.plots import guides, kernels, theme
from explorer.workspace.grids import Grid

_WORDS_FROM, _NUMBERS_FROM = 13, 23  # pixels a cell
_OVERVIEW = 1024


class Window(NamedTuple):
    """The part of a matrix in view: its top left corner in cells, and the height of a cell in pixels."""

    row: float
    column: float
    cell: float


@dataclass(frozen=True, eq=False)
class Tile:
    rows: range
    columns: range
    values: Floats
    """One per cell, or per pixel if there are more cells than pixels."""


def pooled(grid: Grid, rows: range, columns: range, height: int = _OVERVIEW, width: int = _OVERVIEW) -> Tile:
    height, width = max(min(height, len(rows)), 1), max(min(width, len(columns)), 1)
    shown_rows, shown_columns = grid.rows[rows.start : rows.stop], grid.columns[columns.start : columns.stop]
    if isinstance(grid.matrix, scipy.sparse.csr_array):
        pixels = np.full(grid.matrix.shape[1], -1, np.int32)
        pixels[shown_columns] = np.arange(len(columns)) * width // len(columns)
        found = np.zeros((height, width, 2), np.float32)
        cells = (
            grid.matrix.indptr.astype(np.int32, copy=False),
            grid.matrix.indices.astype(np.int32, copy=False),
        )
        kernels.pool_cells((*cells, grid.matrix.data), shown_rows.astype(np.int64), pixels, found)
        # The largest value alone would make a nearly empty stretch look full.
        filled = np.minimum(found[..., 1] * np.float32(height * width / (len(rows) * len(columns))), 1)
        values = found[..., 0] * np.cbrt(filled)
    else:
        every_nth = shown_rows[np.arange(height) * len(rows) // height]
        values = grid.matrix[every_nth][:, shown_columns[np.arange(width) * len(columns) // width]]
    return Tile(rows, columns, values)


def overview(grid: Grid) -> Tile:
    return pooled(grid, range(len(grid.rows)), range(len(grid.columns)))


class HeatmapFrame:
    """Where everything lies for one size and window."""

    def __init__(
        self,
        grid: Grid,
        window: Window | None,
        width: float,
        height: float,
        size: float = 1,
        tallest: float = np.inf,
    ) -> None:
        """`tallest` caps the cells of the whole view, to keep rows level with another heatmap's."""
        self.grid, self.size, self.width, self.height = grid, size, width, height
        words = _room_for_words(grid, width / size) * size
        self.area = QRectF(words, 30 * size + min(words, 72 * size), max(width - words - 8, 10), 10)
        self.area.setHeight(max(height - self.area.top() - 30 * size, 10))
        rows, columns = len(grid.rows), len(grid.columns)
        whole = min(self.area.height() / rows, self.area.width() / columns if grid.square else np.inf)
        self.least_cell = min(whole, 64 * size, tallest)
        cell = max(min(window.cell, 120 * size), self.least_cell) if window else self.least_cell
        self.cell_width = cell if grid.square else max(cell, min(self.area.width() / columns, 64 * size))
        row = min(window.row, rows - self.area.height() / cell) if window else 0
        column = min(window.column, columns - self.area.width() / self.cell_width) if window else 0
        self.window = Window(max(row, 0), max(column, 0), cell)
        self.rows = range(
            int(self.window.row), min(rows, int(self.window.row + self.area.height() / cell) + 1)
        )
        last = min(columns, int(self.window.column + self.area.width() / self.cell_width) + 1)
        self.columns = range(int(self.window.column), last)

    def box(self, rows: range, columns: range) -> QRectF:
        left = self.area.left() + (columns.start - self.window.column) * self.cell_width
        top = self.area.top() + (rows.start - self.window.row) * self.window.cell
        return QRectF(left, top, len(columns) * self.cell_width, len(rows) * self.window.cell)

    def cell_box(self, row: int, column: int) -> QRectF:
        return self.box(range(row, row + 1), range(column, column + 1))

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Row and column; -1 for one that the point lies outside."""
        row = int(self.window.row + (y - self.area.top()) / self.window.cell)
        column = int(self.window.column + (x - self.area.left()) / self.cell_width)
        row_inside = self.area.top() <= y < self.area.bottom() and row in self.rows
        return row if row_inside else -1, column if x >= self.area.left() and column in self.columns else -1

    def tile(self, ratio: float = 1) -> Tile:
        # A lone cell in one pixel is hard to see, so a pooled pixel is two wide.
        pixel = 2 if isinstance(self.grid.matrix, scipy.sparse.csr_array) else 1
        height, width = (int(side * ratio / pixel) for side in (self.area.height(), self.area.width()))
        return pooled(self.grid, self.rows, self.columns, height, width)


def _room_for_words(grid: Grid, width: float) -> float:
    """A short list gets what it needs. A long one gets a fixed margin, so that the cells hold still."""
    if len(grid.rows) > 60:
        return 72 if width < 400 else 96
    metrics = QFontMetricsF(theme.font(theme.SMALL, QFont.Weight.Bold))
    longest = max(metrics.horizontalAdvance(grid.row_name(row)) for row in range(len(grid.rows)))
    return min(max(longest + 14, 44), max(76, width / 4))


def paint_heatmap(
    painter: QPainter,
    frame: HeatmapFrame,
    tiles: list[Tile],
    colours: theme.Theme,
    marked: list[tuple[int, int]],
) -> None:
    """Later tiles lie over earlier ones. `marked` holds (row, column), with column -1 for a whole row."""
    grid, size = frame.grid, frame.size
    ramp = colours.two_sided_ramp if grid.scale == "signed" else colours.ramp
    painter.fillRect(QRectF(-1, -1, frame.width + 2, frame.height + 2), theme.colour(colours.canvas))
    painter.save()
    painter.setClipRect(frame.area)
    for tile in tiles:
        pixels = np.ascontiguousarray(ramp[_steps(grid, tile.values)])
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
        if (
            frame.window.cell >= _WORDS_FROM
            and painter.paintEngine().type() != painter.paintEngine().Type.Raster
        ):
            image = image.scaled(16 * image.width(), 16 * image.height())  # viewers blur a tiny image
        painter.drawImage(frame.box(tile.rows, tile.columns), image)
    if frame.window.cell >= 9:
        whole = frame.box(frame.rows, frame.columns)
        across = [frame.cell_box(row, 0).top() for row in frame.rows]
        down = [frame.cell_box(0, column).left() for column in frame.columns]
        painter.setPen(QPen(theme.colour(colours.canvas), 1 + (frame.window.cell >= _NUMBERS_FROM)))
        painter.drawLines([QLineF(whole.left(), y, whole.right(), y) for y in across])
        painter.drawLines([QLineF(x, whole.top(), x, whole.bottom()) for x in down])
    exact = tiles[-1].values.shape == (len(frame.rows), len(frame.columns)) and tiles[-1].rows == frame.rows
    # A few cells can be read at a size at which hundreds would be clutter.
    least = _NUMBERS_FROM + 8 * (len(frame.rows) > 12 or grid.scale == "signed")
    if exact and frame.cell_width >= least * size and frame.window.cell >= 18 * size:
        _write_numbers(painter, frame, tiles[-1], ramp, colours)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.colour(colours.text), 1.5))
    for row, column in marked:
        if column >= 0 and frame.window.cell >= 4:
            painter.drawRect(frame.cell_box(row, column).adjusted(1, 1, -1, -1))
    painter.restore()
    _write_words(painter, frame, colours, marked)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(theme.font(theme.TEXT * size, QFont.Weight.DemiBold))
    painter.setPen(theme.colour(colours.text))
    title = painter.fontMetrics().elidedText(grid.title, Qt.TextElideMode.ElideRight, int(frame.width - 16))
    painter.drawText(QRectF(12, 4, frame.width, 22 * size), Qt.AlignmentFlag.AlignVCenter, title)
    bottom = min(frame.box(frame.rows, frame.columns).bottom(), frame.area.bottom()) + 24 * size
    left = frame.area.left() if frame.width > 320 * size else 12
    guides.draw_ramp_key(painter, left, bottom, grid.ends, ramp, colours, size)


def _steps(grid: Grid, values: Floats) -> np.ndarray:
    if grid.scale == "log":
        share: Floats = np.log1p(values) / np.float32(np.log1p(grid.top))
    else:
        share = (
            values / np.float32(grid.top)
            if grid.scale == "linear"
            else 0.5 + values / np.float32(2 * grid.top)
        )
    return np.clip(255 * share, 0, 255).astype(np.uint8)


def cell_text(value: float, room: int) -> str:
    """At most `room` characters."""
    if (value == round(value) and abs(value) < 10 ** (room - 1)) or abs(value) >= 100:
        for unit, suffix in ((1, ""), (1e3, "k"), (1e6, "M")):
            if len(text := f"{value / unit:.0f}{suffix}") <= room:
                break
        return text.replace("-0", "0")
    decimals = int(np.clip(room - len(f"{value:.0f}") - 1, 0, 3))
    return f"{value:.{decimals}f}".replace("-", "−")


def _write_numbers(
    painter: QPainter, frame: HeatmapFrame, tile: Tile, ramp: np.ndarray, colours: theme.Theme
) -> None:
    room = max(3, int(frame.cell_width / frame.size / 7.4))
    painter.setFont(theme.font((theme.SMALL + 2 * (frame.cell_width > 56 * frame.size)) * frame.size))
    pale = (ramp[_steps(frame.grid, tile.values)] >> 8 & 255) > 135
    inks = [theme.colour(ink) for ink in (theme.DARK.text, theme.LIGHT.text, colours.secondary)]
    for row, values, kinds in zip(
        tile.rows, tile.values.tolist(), np.where(tile.values == 0, 2, pale).tolist(), strict=True
    ):
        box = frame.cell_box(row, tile.columns.start)
        for value, kind in zip(values, kinds, strict=True):
            painter.setPen(inks[kind])
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, cell_text(value, room))
            box.translate(frame.cell_width, 0)


def _write_words(
    painter: QPainter, frame: HeatmapFrame, colours: theme.Theme, marked: list[tuple[int, int]]
) -> None:
    """From afar, every so many words are written, as signposts."""
    grid, area, size = frame.grid, frame.area, frame.size
    fonts = [theme.font(theme.SMALL * size, weight) for weight in (QFont.Weight.Normal, QFont.Weight.Bold)]
    inks = [theme.colour(colours.secondary), theme.colour(colours.accent)]

    def write(text: str, strong: bool, box: QRectF, side: Qt.AlignmentFlag) -> None:
        painter.setFont(fonts[strong])
        painter.setPen(inks[strong])
        fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)

    def every(cell: float) -> int:
        return 1 if cell >= _WORDS_FROM * size else int(2 ** np.ceil(np.log2(22 * size / cell)))

    step = every(frame.window.cell)
    for row in range(-(-frame.rows.start // step) * step, frame.rows.stop, step):
        y = frame.cell_box(row, 0).center().y()
        if area.top() <= y <= area.bottom():
            strong = any(row == chosen for chosen, _ in marked)
            write(
                grid.row_name(row),
                strong,
                QRectF(4, y - 12 * size, area.left() - 10, 24 * size),
                Qt.AlignmentFlag.AlignRight,
            )
    step = every(frame.cell_width)
    for column in range(-(-frame.columns.start // step) * step, frame.columns.stop, step):
        x = frame.cell_box(0, column).center().x()
        if area.left() <= x <= area.right():
            strong, name = any(column == chosen for _, chosen in marked), grid.column_name(column)
            painter.save()
            painter.translate(x, area.top() - 5)
            if grid.column_words is None or frame.cell_width >= 56 * size:
                write(
                    name,
                    strong,
                    QRectF(-30 * size, -18 * size, 60 * size, 18 * size),
                    Qt.AlignmentFlag.AlignHCenter,
                )
            elif name and all(unicodedata.east_asian_width(letter) == "W" for letter in name):
                # Korean, Chinese and Japanese read downwards, upright.
                line = (theme.SMALL + 1) * size
                room = max(int((area.top() - 32 * size) / line), 2)
                letters = name if len(name) <= room else name[: room - 1] + "⋮"
                for up, letter in enumerate(reversed(letters), 1):
                    box = QRectF(-line, -up * line - 3 * size, 2 * line, line + 6 * size)
                    write(letter, strong, box, Qt.AlignmentFlag.AlignHCenter)
            else:
                painter.rotate(-90)
                write(
                    name,
                    strong,
                    QRectF(0, -12 * size, area.top() - 32 * size, 24 * size),
                    Qt.AlignmentFlag.AlignLeft,
                )
            painter.restore()
