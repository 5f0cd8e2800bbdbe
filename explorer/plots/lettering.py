"""Labels with a halo. On screen each is drawn once into a pixmap; in a picture it stays real text."""

from functools import cache
from threading import get_ident
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap

from explorer.plots import theme

_LONGEST = 36
_BLEED = 5


class Style(NamedTuple):
    pixels: int
    weight: QFont.Weight
    ink: str
    halo: str


def _font(pixels: int, weight: QFont.Weight) -> tuple[QFont, QFontMetricsF]:
    return _font_for_thread(pixels, weight, get_ident())


@cache
def _font_for_thread(pixels: int, weight: QFont.Weight, _: int) -> tuple[QFont, QFontMetricsF]:
    """Qt's fonts are reentrant, not thread-safe, and pictures are painted on a thread of their own."""
    font = theme.font(pixels, weight)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # the same widths at any scale
    return font, QFontMetricsF(font)


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


class Lettering:
    def __init__(self) -> None:
        self._widths: dict[tuple[str, int, QFont.Weight], float] = {}
        self._pixmaps: dict[tuple[str, Style, float], QPixmap] = {}

    def width(self, text: str, style: Style, may_measure: bool = True) -> float | None:
        key = (text, style.pixels, style.weight)
        width = self._widths.get(key)
        if width is None and may_measure:
            if len(self._widths) > 100_000:
                self._widths.clear()
            width = self._widths[key] = _font(*key[1:])[1].horizontalAdvance(shortened(text)) + 2
        return width

    def stamp(
        self, painter: QPainter, x: float, y: float, text: str, style: Style, ratio: float, may_draw: bool
    ) -> bool:
        """Puts the label's box at (x, y). False if its pixmap is not made yet and there is no time to."""
        pixmap = self._pixmaps.get((text, style, ratio))
        if pixmap is None:
            if not may_draw:
                return False
            if len(self._pixmaps) > 4000:
                self._pixmaps.clear()
            size = (self.width(text, style) or 0) + 2 * _BLEED, height(style) + 2 * _BLEED
            pixmap = self._pixmaps[text, style, ratio] = QPixmap(*(round(side * ratio) for side in size))
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as onto:
                write(onto, _BLEED, _BLEED, text, style)
        painter.drawPixmap(QPointF(round(x) - _BLEED, round(y) - _BLEED), pixmap)
        return True


def height(style: Style) -> float:
    return round(1.25 * style.pixels)


def write(painter: QPainter, x: float, y: float, text: str, style: Style) -> None:
    font = _font(style.pixels, style.weight)[0]
    baseline = QPointF(x + 1, y + round(0.95 * style.pixels))
    outline = QPainterPath()
    outline.addText(baseline, font, shortened(text))
    halo = QPen(theme.colour(style.halo, 0.85), style.pixels / 2.6)
    halo.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(outline, halo)
    painter.setFont(font)
    painter.setPen(theme.colour(style.ink))
    painter.drawText(baseline, shortened(text))
