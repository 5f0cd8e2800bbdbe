"""Type and bars that read from the back of a room."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui import lists
from explorer.plots import theme

_KINDS = {
    "small": theme.SMALL,
    "heading": theme.HEADING,
    "lead": theme.HEADING,
    "title": theme.TITLE,
    "display": theme.DISPLAY,
}


def enlarge(widget: QWidget, factor: float) -> None:
    """Scales the type of everything inside `widget`."""
    rules = [
        f'QLabel[kind="{kind}"] {{ font-size: {round(size * factor)}px; }}' for kind, size in _KINDS.items()
    ]
    widget.setStyleSheet(
        f"* {{ font-size: {round(theme.TEXT * factor)}px; }} {' '.join(rules)}"
        f"QPushButton, QLineEdit, QAbstractSpinBox {{ min-height: {round(theme.ROW * factor)}px; }}"
        f'QPushButton[kind="icon"] {{ min-width: {round(theme.ROW * factor)}px; }}'
    )


class Bar(NamedTuple):
    name: str
    share: float
    """Of a full bar."""
    figure: str
    stands_out: bool = False


class Bars(QWidget):
    """Named bars in the widget's type size. Short of room, the rows close up, then the last are left off."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.bars: Sequence[Bar] = ()

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{bar.name} {bar.figure}" for bar in bars))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, len(self.bars) * round(1.8 * self.font().pixelSize()))

    @property
    def _row(self) -> int:
        return max(self.height() // max(len(self.bars), 1), round(1.2 * self.font().pixelSize()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pixels, measure = (
            theme.current(),
            self.font().pixelSize(),
            self.fontMetrics().horizontalAdvance,
        )
        names = min(
            max((measure(bar.name) for bar in self.bars), default=0) * 1.1 + pixels, 0.58 * self.width()
        )
        length = self.width() - names - max((measure(bar.figure) for bar in self.bars), default=0) - pixels
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self.bars[: self.height() // self._row]):
                box = QRect(0, place * self._row, self.width(), self._row)
                name = QRect(0, box.top(), int(names) - 4, self._row)
                lists.write(painter, name, bar.name, colours.text, strong=bar.stands_out, size=pixels)
                lists.write(painter, box, bar.figure, colours.secondary, lists.RIGHT, size=pixels)
                painter.setPen(Qt.PenStyle.NoPen)
                ink = colours.accent if bar.stands_out else colours.neutral_dot
                for colour, share in ((colours.hairline, 1), (ink, min(max(bar.share, 0), 1))):
                    painter.setBrush(theme.colour(colour))
                    track = QRectF(names, box.center().y() - 0.15 * pixels, length * share, 0.45 * pixels)
                    painter.drawRoundedRect(track, 0.22 * pixels, 0.22 * pixels)


def score_bars(scored: Sequence[tuple[str, float]], full: float = 1) -> list[Bar]:
    """The highest score stands out."""
    best = max((score for _, score in scored), default=0)
    return [Bar(word, score / full, lists.shown(score), score == best) for word, score in scored]
