"""The gestures that the map and the heatmaps share: drag to pan, wheel or pinch to zoom, and their keys."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

_ARROWS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class Canvas(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 120)
        self._held_at: QPointF | None = None
        self._dragging = False

    def pan(self, across: float, down: float) -> None:
        raise NotImplementedError

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        raise NotImplementedError

    def fit(self) -> None:
        raise NotImplementedError

    def hover(self, at: QPointF) -> None:
        raise NotImplementedError

    def click(self, event: QMouseEvent) -> None:
        raise NotImplementedError

    def drag(self, event: QMouseEvent, start: QPointF) -> None:
        moved = event.position() - start
        self.pan(moved.x(), moved.y())

    def drop(self) -> None:
        """A drag has ended."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held_at, self._dragging = event.position(), False
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_at is None:
            self.hover(event.position())
        elif (
            self._dragging
            or (event.position() - self._held_at).manhattanLength() > QApplication.startDragDistance() / 2
        ):
            start, self._held_at, self._dragging = self._held_at, event.position(), True
            self.drag(event, start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._held_at is not None:
            self._held_at = None
            if self._dragging:
                self.drop()
            else:
                self.click(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom(2, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.25 ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self.pan(60 * _ARROWS[key][0], 60 * _ARROWS[key][1])
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key])
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.fit()
        else:
            event.ignore()
