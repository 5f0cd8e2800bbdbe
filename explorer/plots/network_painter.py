"""Paints one example's way through the word2vec network, from left to right, with a row for each word."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPainterPath, QPen

from explorer.core.arrays import Floats
from explorer.core.embedding import lengths
from explorer.core.language import tr
from explorer.plots import lettering, theme
from explorer.plots.heatmap_painter import cell_text
from explorer.workspace.network import Anatomy

_LEFT, _CENTRE, _RIGHT = (
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignHCenter,
    Qt.AlignmentFlag.AlignRight,
)
_TOP, _LOWEST_ROW, _TALLEST_ROW = 100, 16, 40
_COLUMNS = {
    "word": (0.0, 0.095),
    "one-hot": (0.105, 0.14),
    "w1": (0.165, 0.3),
    "hidden": (0.34, 0.405),
    "w2": (0.445, 0.58),
    "softmax": (0.6, 0.75),
    "map": (0.765, 1.0),
}
"""Shares of the width."""


class NetworkPainter:
    def __init__(
        self, painter: QPainter, anatomy: Anatomy, width: float, height: float, colours: theme.Theme
    ) -> None:
        self._painter, self._anatomy, self._colours = painter, anatomy, colours
        self._width, self._height = width, height
        room = height - _TOP - 24
        self._rows = anatomy.rows(max(int(room / _LOWEST_ROW), 2)).tolist()
        self._row = min(room / len(self._rows), _TALLEST_ROW)
        self._given, self._wanted = colours.accent, colours.inks[2]

    def paint(self, as_changes: bool) -> None:
        anatomy, example, colours = self._anatomy, self._anatomy.example, self._colours
        self._painter.fillRect(QRectF(0, 0, self._width, self._height), theme.colour(colours.canvas))
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        line = QRectF(16, 4, self._width - 32, 24)
        self._write(line, anatomy.task, colours.text, _LEFT, theme.HEADING + 2, strong=True)
        self._write(line.translated(0, 23), anatomy.loss_formula, colours.secondary, _LEFT, theme.TEXT)
        self._head("one-hot", tr("Input"), tr("one-hot"))
        self._head("w1", "W1", tr("change") if as_changes else tr("word vectors"))
        self._head("hidden", tr("Hidden"), tr("mean row") if len(example.inputs) > 1 else tr("that row"))
        self._head("w2", "W2", tr("change") if as_changes else tr("scores the words"))
        self._head("softmax", tr("Guess"), tr("softmax"))
        self._head("map", tr("Map"), tr("the rows of W1"))
        self._paint_words()
        weights = anatomy.changes if as_changes else (example.before.input, example.before.output)
        for name, matrix, change in zip(("w1", "w2"), weights, anatomy.changes, strict=True):
            self._paint_cells(self._column(name), matrix[self._rows], 3 if as_changes else 2)
            self._paint_changes(self._column(name), lengths(change)[self._rows])
        self._paint_hidden()
        self._paint_guesses()
        self._paint_map()
        self._paint_key()

    def _column(self, name: str) -> QRectF:
        left, right = (12 + share * (self._width - 28) for share in _COLUMNS[name])
        return QRectF(left, _TOP, right - left, self._row * len(self._rows))

    def _cell(self, name: str, place: int) -> QRectF:
        column = self._column(name)
        return QRectF(column.left(), _TOP + place * self._row, column.width(), self._row)

    def _write(
        self,
        box: QRectF,
        text: str,
        ink: str,
        side: Qt.AlignmentFlag = _CENTRE,
        pixels: int = theme.SMALL,
        strong: bool = False,
    ) -> None:
        self._painter.setFont(theme.font(pixels, QFont.Weight.DemiBold if strong else QFont.Weight.Normal))
        self._painter.setPen(theme.colour(ink))
        text = self._painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        self._painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    def _fill(self, box: QRectF, ink: str, opacity: float = 1) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(theme.colour(ink, opacity))
        self._painter.drawRoundedRect(box, 3, 3)

    def _head(self, name: str, title: str, term: str) -> None:
        column = self._column(name)
        box = QRectF(column.left() - 24, _TOP - 40, column.width() + 48, 18)
        self._write(box, title, self._colours.text, pixels=theme.TEXT, strong=True)
        self._write(box.translated(0, 17), term, self._colours.secondary)

    def _ink(self, word: int) -> str:
        example = self._anatomy.example
        return self._given if word in example.inputs else self._wanted if word in example.targets else ""

    def _paint_words(self) -> None:
        colours = self._colours
        for place, word in enumerate(self._rows):
            name, cell, ink = self._cell("word", place), self._cell("one-hot", place), self._ink(word)
            if ink:
                self._fill(name.united(self._cell("softmax", place)).adjusted(0, 1, 4, -1), ink, 0.1)
            self._write(name, self._anatomy.words[word], ink or colours.text, _RIGHT, theme.TEXT, bool(ink))
            hot = int(self._anatomy.one_hot[word])
            self._fill(cell.adjusted(0, 1, 0, -1), self._given if hot else colours.sunken)
            self._write(cell, str(hot), colours.on_accent if hot else colours.secondary, strong=bool(hot))

    def _paint_cells(self, box: QRectF, values: Floats, decimals: int) -> None:
        top = 1.15 * float(np.abs(values).max()) or 1
        pixels = np.ascontiguousarray(self._colours.two_sided_ramp[(127.5 + 127 * values / top).astype(int)])
        rows, columns = values.shape
        across, down = box.width() / columns, box.height() / rows
        if across < 3 or down < 3:
            image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32)
            self._painter.drawImage(box, image)
            return
        gap = min(1, across / 8)
        for (row, column), value in np.ndenumerate(values):
            cell = QRectF(box.left() + column * across, box.top() + row * down, across, down)
            self._painter.fillRect(cell.adjusted(gap, 1, -gap, -1), theme.colour(int(pixels[row, column])))
            if across >= 40 and down >= 15:
                ink = theme.LIGHT.text if pixels[row, column] >> 8 & 255 > 135 else theme.DARK.text
                self._write(cell, cell_text(float(value), decimals + 2 + int(value < 0)), ink)

    def _paint_changes(self, column: QRectF, moved: Floats) -> None:
        """A dot before each row that this example changed, with an area in proportion to the change."""
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(theme.colour(self._colours.palette[3]))
        for place in np.flatnonzero(moved).tolist():
            radius = max(1.5, 5 * float(np.sqrt(moved[place] / moved.max())))
            centre = QPointF(column.left() - 7, _TOP + (place + 0.5) * self._row)
            self._painter.drawEllipse(centre, radius, radius)

    def _paint_hidden(self) -> None:
        example, column = self._anatomy.example, self._column("hidden")
        box = QRectF(0, 0, column.width(), min(len(example.hidden) * 28, column.height()))
        box.moveCenter(column.center())
        for place, word in enumerate(self._rows):
            y = _TOP + (place + 0.5) * self._row
            if word in example.inputs:
                start = QPointF(self._column("w1").right(), y)
                self._wire(start, QPointF(box.left(), box.center().y()), self._given, 2)
            end = QPointF(self._column("w2").left() - 13, y)
            self._wire(QPointF(box.right(), box.center().y()), end, self._colours.outline, 1)
        self._paint_cells(box, example.hidden[:, None], 2)

    def _wire(self, start: QPointF, end: QPointF, ink: str, thickness: float) -> None:
        path, middle = QPainterPath(start), (start.x() + end.x()) / 2
        path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
        self._painter.strokePath(path, QPen(theme.colour(ink), thickness))

    def _paint_guesses(self) -> None:
        """An outline shows how long the true word's bar should be."""
        example, colours = self._anatomy.example, self._colours
        for place, word in enumerate(self._rows):
            cell, chance = self._cell("softmax", place), float(example.probabilities[word])
            is_true, margin = word in example.targets, max(3, self._row / 2 - 7)
            track = cell.adjusted(0, margin, -38, -margin)
            bar = QRectF(track.left(), track.top(), max(1, chance * track.width()), track.height())
            self._fill(bar, self._wanted if is_true else colours.neutral_dot)
            if is_true:
                track.setWidth(track.width() * example.targets.count(word) / len(example.targets))
                self._painter.setPen(QPen(theme.colour(self._wanted), 1.2))
                self._painter.setBrush(Qt.BrushStyle.NoBrush)
                self._painter.drawRoundedRect(track, 3, 3)
            ink = self._wanted if is_true else colours.secondary
            self._write(cell, f"{chance:.0%}", ink, _RIGHT, strong=is_true)

    def _paint_map(self) -> None:
        anatomy, colours, box = self._anatomy, self._colours, self._column("map")
        box.setHeight(min(self._height - _TOP - 24, max(box.height(), box.width())))
        self._painter.setPen(theme.colour(colours.hairline))
        self._painter.setBrush(theme.colour(colours.panel))
        self._painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
        # The scale moves in steps, so that between them only the words that learnt something move.
        reach = 1.25 ** np.ceil(np.log(np.abs(anatomy.places).max() + 1e-9) / np.log(1.25))
        scale = np.array([1, -1]) * (min(box.width(), box.height()) / 2 - 8) / reach
        before, after = (places * scale + (box.center().x(), box.center().y()) for places in anatomy.places)
        self._label_map(box, after)
        for word in range(len(after)) if len(after) <= 300 else self._rows:
            ink = self._ink(word)
            if word in anatomy.example.inputs:
                self._painter.setPen(QPen(theme.colour(colours.palette[3]), 2))
                self._painter.setBrush(Qt.BrushStyle.NoBrush)
                self._painter.drawEllipse(QPointF(*before[word]), 5.5, 5.5)
                self._painter.drawLine(QPointF(*before[word]), QPointF(*after[word]))
            self._painter.setPen(Qt.PenStyle.NoPen)
            self._painter.setBrush(theme.colour(ink or colours.neutral_dot, 1 if ink else 0.7))
            self._painter.drawEllipse(QPointF(*after[word]), 3.5, 3.5)

    def _label_map(self, box: QRectF, places: Floats) -> None:
        """Each word takes the first free spot by its dot. Among many, the example's words go first."""
        self._painter.setFont(theme.font(theme.SMALL, QFont.Weight.DemiBold))
        metrics = self._painter.fontMetrics()
        taken = [QRectF(x - 3, y - 3, 6, 6) for x, y in places[self._rows].tolist()]
        for word in self._rows if len(self._rows) < 14 else sorted(self._rows, key=self._ink, reverse=True):
            (x, y), text = places[word].tolist(), lettering.shortened(self._anatomy.words[word])
            width = metrics.horizontalAdvance(text) + 2
            across = (7, -7 - width, -width / 2)
            spots = (QRectF(x + dx, y + dy, width, 15) for dy in (-8, -21, 5, -35, 19) for dx in across)
            free = (spot for spot in spots if box.contains(spot) and not any(map(spot.intersects, taken)))
            if spot := next(free, None):
                taken.append(spot)
                ink = self._ink(word) or self._colours.text
                style = lettering.Style(theme.SMALL, QFont.Weight.DemiBold, ink, self._colours.panel)
                lettering.write(self._painter, spot.left(), spot.top(), text, style)

    def _paint_key(self) -> None:
        x, y = 16.0, max(self._column("word").bottom(), self._height - 24) + 4
        entries = [
            (self._given, tr("given")),
            (self._wanted, tr("true answer")),
            (self._colours.palette[3], tr("row changed by this example")),
        ]
        if len(self._rows) < len(self._anatomy.words):
            shown = tr("{shown:,} of {total:,} words", shown=len(self._rows), total=len(self._anatomy.words))
            entries.append((self._colours.neutral_dot, shown))
        for ink, text in entries:
            self._fill(QRectF(x, y + 4, 9, 9), ink)
            self._write(QRectF(x + 14, y, self._width, 17), text, self._colours.secondary, _LEFT)
            x += 30 + self._painter.fontMetrics().horizontalAdvance(text)
