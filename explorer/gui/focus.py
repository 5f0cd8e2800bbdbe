"""Moving about by keyboard: Tab in reading order, F6 between panels, and a ring where Qt draws none."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFrame, QLayout, QWidget

from explorer.gui import kit
from explorer.plots.canvas import Canvas


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if inner := item.layout():
            yield from _laid_out(inner)
        elif widget := item.widget():
            yield widget


def _in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    placed = _laid_out(layout) if (layout := parent.layout()) else ()
    for child in dict.fromkeys([*placed, *sorted(children, key=lambda child: (child.y(), child.x()))]):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            yield child
            yield from _in_reading_order(child)


def _stops(area: QWidget) -> list[QWidget]:
    return [
        widget
        for widget in _in_reading_order(area)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None
    ]


def order_tabs(window: QWidget) -> None:
    """Qt's order is that of making, and much of the window is made only when first shown."""
    for earlier, later in pairwise(_stops(window)):
        QWidget.setTabOrder(earlier, later)


def next_panel(panels: Sequence[QWidget]) -> None:
    reachable = [(panel, stops[0]) for panel in panels if (stops := _stops(panel))]
    current = QApplication.focusWidget()
    here = next((n for n, (panel, _) in enumerate(reachable) if current and panel.isAncestorOf(current)), -1)
    if reachable:
        reachable[(here + 1) % len(reachable)][1].setFocus(Qt.FocusReason.TabFocusReason)
        ring_focus()


def ring_focus() -> None:
    """Around a map or a list, until the focus moves on."""
    widget, application = QApplication.focusWidget(), QApplication.instance()
    if isinstance(widget, Canvas | QAbstractItemView) and isinstance(application, QApplication):
        ring = QFrame(widget)
        kit.set_kind(ring, "focus")
        ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        ring.setGeometry(widget.rect())
        ring.show()
        application.focusChanged.connect(ring.deleteLater)
