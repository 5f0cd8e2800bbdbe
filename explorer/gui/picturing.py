"""Finds what a tab shows, less its controls, and arranges it on a picture's paper."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QGraphicsView,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTextEdit,
    QWidget,
)

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.gui.lists import Table
from explorer.gui.recording import recorded
from explorer.gui.views.film_bar import FilmBar
from explorer.gui.widgets import Chips, EmptyState, Segments
from explorer.pipeline.recipe import needed
from explorer.plots import pictures, theme
from explorer.plots.heatmap import Heatmap
from explorer.plots.pictures import Draw, Paper, Picture
from explorer.plots.word_map import WordMap

_CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, EmptyState, FilmBar)
_WORDS = (QLabel, Chips, Segments, QSpinBox, QTextEdit, QPlainTextEdit)
"""Those that are controls appear as the words that they hold."""


def picture_of(tab: QWidget, paper: Paper, title: str, subtitle: str) -> Picture:
    """Everything is taken now, so the picture can be painted on another thread while the window moves on."""
    boxes = {widget: _box(widget).translated(widget.mapTo(tab, QPoint())) for widget in _shown(tab)}
    plots = [widget for widget in boxes if not isinstance(widget, _WORDS)]
    if not plots:
        raise ExplorerError(tr("This view has nothing to make a picture of yet."), tr("Choose another tab."))
    plotted = reduce(or_, (boxes[plot] for plot in plots))
    is_lone_map = len(plots) == 1 and isinstance(plots[0], WordMap)

    def belongs(widget: QWidget) -> bool:
        """Words above or beside the plots name them. Those below, and the top row's choices, do not."""
        top = boxes[widget].top()
        return top < plotted.bottom() and (top >= plotted.top() or not isinstance(widget, Segments))

    kept = plots if is_lone_map else list(filter(belongs, boxes))
    whole = reduce(or_, (boxes[widget] for widget in kept))
    room = paper.content if is_lone_map else paper.content.adjusted(24, 12, -24, -16)
    across, down = room.width() / whole.width(), room.height() / whole.height()
    parts = []
    for widget in kept:
        box = boxes[widget].translated(-whole.topLeft())
        place = QRectF(box.x() * across, box.y() * down, box.width() * across, box.height() * down)
        size = min(paper.size, across, down) if isinstance(widget, (*_WORDS, Table)) else paper.size
        parts.append((place.translated(room.topLeft()), _taken(widget, place, size)))
    return Picture(paper, parts, theme.current(), title, subtitle)


def _shown(parent: QWidget) -> Iterator[QWidget]:
    for widget in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if not widget.isVisible() or widget.isWindow() or _box(widget).isEmpty():
            continue
        if isinstance(widget, Table):
            yield from [widget] * bool(len(widget.rows))
        elif isinstance(widget, QLabel):
            yield from [widget] * bool(widget.text() and not _names_a_control(widget))
        elif hasattr(widget, "paint_picture") or isinstance(
            widget, (WordMap, Heatmap, QGraphicsView, *_WORDS)
        ):
            yield widget
        elif not isinstance(widget, _CONTROLS):
            yield from _shown(widget)


def _box(widget: QWidget) -> QRect:
    """What a scroll area hides does not count."""
    box, outer = widget.rect(), widget.parentWidget()
    while outer:
        box &= outer.rect().translated(widget.mapFrom(outer, QPoint()))
        outer = outer.parentWidget()
    return box


def _names_a_control(label: QLabel) -> bool:
    parent = needed(label.parentWidget())
    controls = [each for each in parent.children() if isinstance(each, _CONTROLS)]
    rows = [row for row in parent.findChildren(QHBoxLayout) if row.indexOf(label) >= 0]
    is_heading = label.property("kind") in ("strong", "heading")
    return not is_heading and any(row.indexOf(control) >= 0 for row in rows for control in controls)


def _taken(widget: QWidget, place: QRectF, size: float) -> Draw:
    if not hasattr(widget, "paint_picture"):
        if isinstance(widget, WordMap) and widget.scene:
            return pictures.map_part(widget.scene, widget.camera, theme.current())
        if isinstance(widget, Heatmap) and widget.grid:
            return pictures.heatmap_part(widget.grid, widget.part, list(widget.marked), theme.current())
    return recorded(widget, place.width(), place.height(), size)
