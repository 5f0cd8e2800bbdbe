"""Records a widget's drawing on the window's thread, to be replayed into a picture on another."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QPicture
from PySide6.QtWidgets import QGraphicsView, QPlainTextEdit, QSpinBox, QTextEdit, QWidget

from explorer.gui import lists
from explorer.gui.widgets import Segments
from explorer.plots import theme
from explorer.plots.pictures import Draw


def recorded(widget: QWidget, width: float, height: float, size: float) -> Draw:
    recording = QPicture()
    with QPainter(recording) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if hasattr(widget, "paint_picture"):
            widget.paint_picture(painter, width, height, size)
        else:
            painter.scale(size, size)
            _paint(painter, widget, QRect(0, 0, int(width / size), int(height / size)))
    return partial(_replay, recording)


def _replay(recording: QPicture, painter: QPainter, *_: float) -> None:
    undo = (
        recording.logicalDpiX() / painter.device().logicalDpiX()
    )  # Qt would scale it by the devices' ratio.
    painter.scale(undo, undo)
    painter.drawPicture(0, 0, recording)


def _paint(painter: QPainter, widget: QWidget, box: QRect) -> None:
    ink = theme.current().text
    if isinstance(widget, lists.Table):
        _paint_table(painter, widget, box.size())
    elif isinstance(widget, Segments):
        chosen = "".join(each.accessibleName() for each in widget.buttons.values() if each.isChecked())
        lists.write(painter, box, chosen, ink, strong=True)
    elif isinstance(widget, QSpinBox):
        lists.write(painter, box, widget.text(), ink, strong=True)
    elif isinstance(widget, QTextEdit | QPlainTextEdit):
        painter.setFont(QFont(widget.font()))
        painter.setPen(theme.colour(ink))
        painter.drawText(box, Qt.TextFlag.TextWordWrap, widget.toPlainText()[:2000])
    else:
        _paint_resized(painter, widget, box.size())


def _paint_resized(painter: QPainter, widget: QWidget, size: QSize) -> None:
    before, least, most = widget.size(), widget.minimumSize(), widget.maximumSize()
    widget.setFixedSize(size)
    try:
        if isinstance(widget, QGraphicsView):
            _paint_chart(painter, widget)
        else:
            widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    finally:
        widget.setMinimumSize(least)
        widget.setMaximumSize(most)
        widget.resize(before)


def _paint_chart(painter: QPainter, chart: Any) -> None:
    """Lines are drawn here: pyqtgraph gives their width in device pixels, which SVG viewers misread."""
    items = [item for item in chart.scene().items() if hasattr(item, "setExportMode") and item.isVisible()]
    curves = [item for item in items if hasattr(item, "getPath") and item.opts["pen"]]
    for item in items:
        item.setExportMode(True, {"antialias": True})  # dots as shapes, not bitmaps
    for curve in curves:
        curve.setOpacity(0)
    chart.grab()  # An axis finds its width only by being painted.
    chart.plotItem.layout.activate()
    chart.scene().prepareForPaint()  # or the data would keep the scale of the size before
    QGraphicsView.render(chart, painter, QRectF(chart.rect()), chart.rect())
    painter.setClipRect(chart.getViewBox().sceneBoundingRect())
    for curve in curves:
        pen = QPen(curve.opts["pen"])
        pen.setCosmetic(False)
        pen.setWidthF(pen.widthF() / chart.devicePixelRatioF())
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(curve.sceneTransform().map(curve.getPath()), pen)
        curve.setOpacity(1)
    for item in items:
        item.setExportMode(False)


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
    for row in range(max(table.rowAt(0), 0), len(table.rows))[: (size.height() - top + 2) // height]:
        for column in columns:
            if isinstance(table, lists.PaintedList):
                table.paint_row(painter, cell(column, top), row, False)
            else:
                index = model.index(row, column)
                side = model.data(index, Qt.ItemDataRole.TextAlignmentRole)
                lists.write(painter, cell(column, top), model.data(index), colours.text, side)
        top += height
