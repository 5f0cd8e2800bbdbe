"""A small pyqtgraph chart in the product's look: no menus, no dragging, plain-text titles."""

from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from explorer.core.arrays import Floats
from explorer.plots import theme


class Chart(pg.PlotWidget):
    def __init__(self, title: str, across: str, up: str = "") -> None:
        colours = theme.current()
        super().__init__(background=colours.canvas, enableMenu=False)
        self.setAccessibleName(title)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(160, 150)
        self.hideButtons()
        self.plotItem.layout.setContentsMargins(4, 0, 12, 4)
        self.setTitle(f"<b>{escape(title)}</b>", color=colours.text, size=f"{theme.TEXT}px", justify="left")
        self.plotItem.titleLabel.updateMin = lambda: (
            None
        )  # or a long title would widen the chart past its widget
        self.plotItem.titleLabel.setMinimumWidth(0)
        for side, name in (("bottom", across), ("left", up)):
            axis = self.getAxis(side)
            axis.setPen(colours.outline)
            axis.setTextPen(colours.secondary)
            axis.setStyle(
                tickFont=theme.font(theme.SMALL), tickLength=3, maxTickLevel=0, hideOverlappingLabels=True
            )
            axis.setTickDensity(0.8 if side == "bottom" else 1.1)
            axis.enableAutoSIPrefix(False)
            if name:
                axis.setLabel(escape(name), color=colours.secondary, **{"font-size": f"{theme.SMALL}px"})
        self._lines: list[pg.PlotDataItem] = []
        self._names: list[pg.TextItem] = []

    def show_lines(self, lines: list[tuple[Floats, Floats, str]]) -> None:
        """Each is (x, y, name). A name is written at its line's end."""
        colours = theme.current()
        while len(self._lines) > len(lines):
            self.removeItem(self._lines.pop())
            self.removeItem(self._names.pop())
        while len(self._lines) < len(lines):
            place = len(self._lines) % len(colours.palette)
            pen = pg.mkPen(colours.palette[place], width=2 * self.devicePixelRatioF())
            self._lines.append(self.plot(pen=pen, antialias=True))
            name = pg.TextItem(
                color=colours.inks[place], anchor=(1, 1), fill=theme.colour(colours.canvas, 0.85)
            )
            name.setFont(theme.font(theme.SMALL, QFont.Weight.DemiBold))
            self.addItem(name, ignoreBounds=True)
            self._names.append(name)
        (left, right), (low, high) = self.viewRange()
        taken: list[float] = []
        for line, label, (x, y, text) in zip(self._lines, self._names, lines, strict=True):
            line.setData(x, y)
            label.setPlainText(text)
            label.setVisible(bool(text and len(x)))
            if text and len(x):
                # A name stands above its line's end, or as far below as clears the names before it.
                line_height = 20 * (high - low) / max(self.getViewBox().height(), 1)
                at = min(float(y[-max(len(y) // 4, 1) :].max()), high - line_height)
                for other in sorted(taken, reverse=True):
                    at = other - line_height if abs(other - at) < line_height else at
                label.setAnchor((1 if x[-1] - left > 0.3 * (right - left) else 0, 1))
                label.setPos(x[-1], at)
                taken.append(at)

    def add_dots(self, x: Floats, y: Floats) -> None:
        self.plot(
            x,
            y,
            pen=None,
            symbol="o",
            symbolSize=4,
            symbolPen=None,
            symbolBrush=theme.colour(theme.current().palette[0], 0.35),
        )

    def add_bars(self, heights: Floats, strong: int) -> None:
        """The first `strong` in the accent colour."""
        colours, x = theme.current(), np.arange(1, len(heights) + 1)
        for part, ink in ((slice(strong), colours.accent), (slice(strong, None), colours.outline)):
            if len(x[part]):
                self.addItem(
                    pg.BarGraphItem(
                        x=x[part], height=heights[part], width=0.75, pen=pg.mkPen(None), brush=ink
                    )
                )

    def empty(self) -> None:
        self.clear()
        self._lines, self._names = [], []
