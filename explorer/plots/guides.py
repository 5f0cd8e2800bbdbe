"""What helps to read a plot: axes that mean something, arrows, and colour keys in words."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QLinearGradient, QPainter, QPen, QPolygonF

from explorer.core.arrays import Floats, Ints
from explorer.plots import lettering, theme
from explorer.plots.lettering import Style
from explorer.plots.viewport import Viewport
from explorer.workspace.scene import Axes

Box = tuple[float, float, float, float]


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def draw_axis_lines(painter: QPainter, view: Viewport, colours: theme.Theme) -> None:
    _, _, x, y = view.affine
    painter.setPen(QPen(theme.colour(colours.outline), 1))
    painter.drawLines([QLineF(0, y, view.width, y), QLineF(x, 0, x, view.height)])


def axis_titles(
    axes: Axes, view: Viewport, colours: theme.Theme, size: float
) -> list[tuple[str, Style, Box]]:
    """Each title and tick, with the box that it is to be written in."""
    title = Style(round(theme.HEADING * size), QFont.Weight.DemiBold, colours.accent, colours.canvas)
    tick = Style(round(theme.SMALL * size), QFont.Weight.Normal, colours.secondary, colours.canvas)
    width, height, edge = view.width, view.height, 8 * size
    written: list[tuple[str, Style, Box]] = []

    def put(text: str, style: Style, x: float, y: float, across: float, down: float) -> None:
        w = (
            QFontMetricsF(theme.font(style.pixels, style.weight)).horizontalAdvance(lettering.shortened(text))
            + 4
        )
        h = lettering.height(style)
        box = (x - across * w, y - down * h, x + (1 - across) * w, y + (1 - down) * h)
        if not any(
            QRectF(*box[:2], w, h).intersects(QRectF(QPointF(*b[:2]), QPointF(*b[2:]))) for *_, b in written
        ):
            written.append((text, style, box))

    if not axes.ticks:
        x = float(np.clip(view.affine[2], width / 4, 3 * width / 4))
        y = float(np.clip(view.affine[3], height / 4, 3 * height / 4))
        put(f"← {axes.left}", title, edge, y - 2, 0, 1)
        put(f"{axes.right} →", title, width - edge, y - 2, 1, 1)
        put(f"↑ {axes.up}", title, x + 4, edge, 0, 0)
        put(f"↓ {axes.down}", title, x + 4, height - edge, 0, 1)
        return written
    title = title._replace(pixels=round(theme.TEXT * size), ink=colours.text)
    put(f"{axes.right} →", title, width - edge, height - edge, 1, 1)
    put(f"↑ {axes.up}", title, edge, edge, 0, 0)
    (left, top), (right, bottom) = view.to_map(
        np.array([[48 * size, 24 * size], [width - edge, height - 32 * size]])
    )
    for value in _round_values(left, right):
        put(f"{value:g}", tick, view.to_pixels(np.array([value, 0]))[0], height - edge, 0.5, 1)
    for value in _round_values(bottom, top):
        put(f"{value:g}", tick, edge, view.to_pixels(np.array([0, value]))[1], 0, 0.5)
    return written


def _round_values(low: float, high: float) -> list[float]:
    rough = abs(high - low) / 6 or 1
    unit = 10 ** np.floor(np.log10(rough))
    step = unit * next(factor for factor in (1, 2, 5, 10) if factor * unit >= rough)
    return [
        round(count * step, 9) + 0.0
        for count in range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    ]


def draw_arrow(painter: QPainter, ends: Floats, pen: QPen, clearance: float) -> None:
    start, end = ends
    length = float(np.linalg.norm(end - start))
    if length < 3 * clearance:
        return
    along = (end - start) / length
    side, head = np.array([-along[1], along[0]]), 4.5 * pen.widthF()
    tip = end - along * clearance
    painter.setPen(pen)
    painter.drawLine(QLineF(*(start + along * clearance), *(tip - along * head)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    painter.drawPolygon(
        polygon(np.array([tip, *(tip - along * head * 1.2 + way * side * head / 2 for way in (1, -1))]))
    )


def draw_ramp_key(
    painter: QPainter, x: float, y: float, ends: Sequence[str], ramp: Ints, colours: theme.Theme, size: float
) -> Box:
    """“less ▬▬ more”, with its lower left corner at (x, y)."""
    painter.setFont(theme.font(theme.SMALL * size))
    low, high = (painter.fontMetrics().horizontalAdvance(text) for text in ends)
    bar = QRectF(x + low + 6 * size, y - 12 * size, 56 * size, 8 * size)
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    for step in range(9):
        gradient.setColorAt(step / 8, theme.colour(int(ramp[step * (len(ramp) - 1) // 8])))
    painter.setPen(QPen(theme.colour(colours.hairline), 1))
    painter.setBrush(gradient)
    painter.drawRoundedRect(bar, 4 * size, 4 * size)
    painter.setPen(theme.colour(colours.secondary))
    painter.drawText(QPointF(x, y - 4 * size), ends[0])
    painter.drawText(QPointF(bar.right() + 6 * size, y - 4 * size), ends[1])
    return (x, y - 18 * size, bar.right() + 6 * size + high, y)


def draw_colour_key(
    painter: QPainter, x: float, y: float, names: Sequence[str], colours: theme.Theme, size: float
) -> Box:
    painter.setFont(theme.font(theme.SMALL * size))
    at = x
    for name, ink in zip(names, colours.palette, strict=False):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(ink))
        painter.drawEllipse(QPointF(at + 4 * size, y - 8 * size), 4 * size, 4 * size)
        painter.setPen(theme.colour(colours.secondary))
        painter.drawText(QPointF(at + 12 * size, y - 4 * size), lettering.shortened(name))
        at += painter.fontMetrics().horizontalAdvance(lettering.shortened(name)) + 24 * size
    return (x, y - 18 * size, at, y)
