"""Paints two sentences as one-hot rows, each sentence with the sum of its rows beneath."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Ints
from explorer.core.language import tr
from explorer.gui.lists import RIGHT, write
from explorer.plots import theme
from explorer.text.bag_of_words import SentencePair

MOST_WORDS = 40
_NAMES, _HEADER, _ROW, _SUM, _BETWEEN = 104, 24, 21, 28, 12
_LARGEST = 1.5  # A small table grows into the room that it has.
_CENTRE = Qt.AlignmentFlag.AlignCenter


class OneHotTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("One-hot vectors"))
        self.pair: SentencePair | None = None
        self._widths: list[int] = []

    def show_pair(self, pair: SentencePair) -> None:
        self.pair, metrics = pair, QFontMetrics(theme.font(theme.SMALL))
        self._widths = [min(max(metrics.horizontalAdvance(word) + 14, 30), 120) for word in pair.words]
        rows = sum(min(len(rows), MOST_WORDS) for rows in pair.one_hot)
        self.setMinimumSize(_NAMES + sum(self._widths), _HEADER + rows * _ROW + 2 * _SUM + _BETWEEN + 8)
        self.setAccessibleDescription("; ".join(", ".join(map(str, vector)) for vector in pair.vectors))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.width() > self.minimumWidth() and self.height() > self.minimumHeight():
                self.paint_picture(painter, self.width(), self.height(), _LARGEST)
            else:
                self._paint(painter, self.width(), event.rect())

    def paint_picture(self, painter: QPainter, width: float, height: float, size: float = 1) -> None:
        painter.save()
        scale = min(size, width / max(self.minimumWidth(), 1), height / max(self.minimumHeight(), 1))
        painter.scale(scale, scale)
        room = int(width / scale)
        self._paint(painter, room, QRect(0, 0, room, self.minimumHeight()))
        painter.restore()

    def _paint(self, painter: QPainter, width: int, exposed: QRect) -> None:
        pair, colours = self.pair, theme.current()
        if pair is None or not pair.words:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        spare = min(max(width - _NAMES - sum(self._widths), 0) // len(pair.words), 28)
        columns, left = {}, _NAMES
        for column, each in enumerate(self._widths):
            if left <= exposed.right() and left + each + spare >= exposed.left():
                columns[column] = (left, each + spare)
            left += each + spare
        shared = pair.vectors.min(axis=0) > 0
        for column, (left, each) in columns.items():
            ink = colours.text if shared[column] else colours.secondary
            box = QRect(left, 0, each, _HEADER)
            write(painter, box, pair.words[column], ink, _CENTRE, bool(shared[column]), theme.SMALL)

        def paint_row(top: int, name: str, values: Ints, sentence: int, is_sum: bool) -> int:
            height = _SUM if is_sum else _ROW
            if top <= exposed.bottom() and top + height >= exposed.top():
                ink = colours.inks[sentence] if is_sum else colours.text
                write(painter, QRect(0, top, _NAMES - 10, height), name, ink, RIGHT, is_sum)
                for column, (left, each) in columns.items():
                    _paint_cell(painter, QRect(left, top, each, height), values[column], sentence, is_sum)
            return top + height

        top = _HEADER
        for sentence, name in enumerate((tr("First sum"), tr("Second sum"))):
            for row in pair.one_hot[sentence][:MOST_WORDS]:
                top = paint_row(top, pair.words[row.argmax()], row, sentence, False)
            top = paint_row(top + 3, name, pair.vectors[sentence], sentence, True) + _BETWEEN


def _paint_cell(painter: QPainter, box: QRect, value: int, sentence: int, is_sum: bool) -> None:
    colours = theme.current()
    if value or is_sum:
        fill = colours.inks[sentence] if is_sum else colours.palette[sentence]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(fill if value else colours.sunken, 1 if is_sum else 0.25))
        painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 4, 4)
    ink = colours.secondary if not value else colours.on_accent if is_sum else colours.text
    write(painter, box, str(value), ink, _CENTRE, bool(value), theme.TEXT if is_sum else theme.SMALL)
