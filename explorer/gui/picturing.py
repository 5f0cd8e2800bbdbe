"""Finds what a tab shows, less its controls, and arranges it on a picture's paper."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPicture
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QWidget,
)

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.gui import lists
from explorer.gui.views.film_bar import FilmBar
from explorer.gui.widgets import EmptyState
from explorer.plots import pictures, theme
from explorer.plots.heatmap import Heatmap
from explorer.plots.pictures import Draw, Paper, Picture
from explorer.plots.word_map import WordMap
from explorer.workspace.state import Model

_CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, EmptyState, FilmBar)


def picture_of(tab: QWidget, model: Model, paper: Paper) -> Picture:
    """Everything is taken now, so the picture can be painted on another thread while the window moves on."""
    widgets = list(_shown(tab))
    if all(isinstance(widget, QLabel) for widget in widgets):
        raise ExplorerError(tr("This view has nothing to make a picture of yet."), tr("Choose another tab."))
    boxes = [QRect(widget.mapTo(tab, QPoint()), widget.size()) for widget in widgets]
    whole = QRect()
    for widget, box in zip(widgets, boxes, strict=True):
        whole |= box if not isinstance(widget, QLabel) else QRect()
    # Words above or beside the plots name them. Words below say how to use the window.
    kept = [(widget, box) for widget, box in zip(widgets, boxes, strict=True) if box.top() < whole.bottom()]
    for _, box in kept:
        whole |= box
    is_lone_map = len(kept) == 1 and isinstance(kept[0][0], WordMap)
    room = paper.content if is_lone_map else paper.content.adjusted(24, 12, -24, -16)
    across, down = room.width() / whole.width(), room.height() / whole.height()
    parts = []
    for widget, box in kept:
        offset = box.topLeft() - whole.topLeft()
        place = QRectF(offset.x() * across, offset.y() * down, box.width() * across, box.height() * down)
        size = min(paper.size, across, down) if isinstance(widget, QLabel | lists.Table) else paper.size
        parts.append((place.translated(room.topLeft()), _taken(widget, place, size)))
    return Picture(paper, parts, theme.current(), *pictures.heading(model))


def _shown(parent: QWidget) -> Iterator[QWidget]:
    for widget in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if not widget.isVisible() or widget.isWindow() or widget.visibleRegion().isEmpty():
            continue
        if hasattr(widget, "paint_picture") or isinstance(widget, WordMap | Heatmap | QGraphicsView):
            yield widget
        elif isinstance(widget, lists.Table):
            yield from [widget] * bool(len(widget.rows))
        elif isinstance(widget, QLabel):
            yield from [widget] * bool(widget.text())
        elif not isinstance(widget, _CONTROLS):
            yield from _shown(widget)


def _taken(widget: QWidget, place: QRectF, size: float) -> Draw:
    colours, paints_itself = theme.current(), hasattr(widget, "paint_picture")
    if isinstance(widget, WordMap) and widget.scene and not paints_itself:
        return pictures.map_part(widget.scene, widget.camera, colours)
    if isinstance(widget, Heatmap) and widget.grid and not paints_itself:
        return pictures.heatmap_part(widget.grid, widget.part, list(widget.marked), colours)
    recording = QPicture()
    with QPainter(recording) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if paints_itself:
            widget.paint_picture(painter, place.width(), place.height(), size)  # type: ignore[attr-defined]
        else:
            painter.scale(size, size)
            _paint_widget(painter, widget, QSize(int(place.width() / size), int(place.height() / size)))
    return partial(_replay, recording)


def _replay(recording: QPicture, painter: QPainter, *_: float) -> None:
    undo = (
        recording.logicalDpiX() / painter.device().logicalDpiX()
    )  # Qt would scale it by the devices' ratio.
    painter.scale(undo, undo)
    painter.drawPicture(0, 0, recording)


def _paint_widget(painter: QPainter, widget: QWidget, size: QSize) -> None:
    if isinstance(widget, lists.Table):
        _paint_table(painter, widget, size)
    elif isinstance(widget, QLabel | QGraphicsView):
        before, least, most = widget.size(), widget.minimumSize(), widget.maximumSize()
        widget.setFixedSize(size)
        if isinstance(widget, QGraphicsView):
            QGraphicsView.render(widget, painter, QRectF(0, 0, size.width(), size.height()), widget.rect())
        else:
            widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        widget.setMinimumSize(least)
        widget.setMaximumSize(most)
        widget.resize(before)


def _paint_table(painter: QPainter, table: lists.Table, size: QSize) -> None:
    """The rows from the first that is in view, as many as there is room for."""
    colours, height, model = theme.current(), table.rowHeight(0), table.content
    stretch = size.width() / max(table.viewport().width(), 1)

    def cell(column: int, top: int) -> QRect:
        left, width = table.columnViewportPosition(column), table.columnWidth(column)
        return QRect(int(left * stretch), top, int(width * stretch), height).adjusted(
            theme.GAP, 0, -theme.GAP, 0
        )

    columns = [column for column in range(model.columnCount()) if not table.isColumnHidden(column)]
    top = 0
    if not table.horizontalHeader().isHidden():
        for column in columns:
            side = model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.TextAlignmentRole)
            lists.write(
                painter, cell(column, 0), model.header[column], colours.secondary, side, size=theme.SMALL
            )
        top = height
        painter.setPen(theme.colour(colours.hairline))
        painter.drawLine(0, top - 1, size.width(), top - 1)
    painter.setFont(theme.font(theme.TEXT, QFont.Weight.Normal))
    for row in range(max(table.rowAt(0), 0), len(table.rows))[: (size.height() - top + 2) // height]:
        for column in columns:
            if isinstance(table, lists.PaintedList):
                table.paint_row(painter, cell(column, top), row, False)
            else:
                index = model.index(row, column)
                side = model.data(index, Qt.ItemDataRole.TextAlignmentRole)
                lists.write(painter, cell(column, top), model.data(index), colours.text, side)
        top += height
