"""Moving about by keyboard: Tab in reading order, F6 between panels, and a ring where Qt draws none."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFrame, QWidget

from explorer.gui import kit
from explorer.plots.canvas import Canvas


def _precedence(one: QWidget, other: QWidget) -> int:
    """By place. PySide's wrappers for a layout's items outlive them, and crash whatever reuses the memory."""
    a, b = one.geometry(), other.geometry()
    is_stacked = a.bottom() < b.top() or b.bottom() < a.top()
    return a.top() - b.top() if is_stacked else a.left() - b.left()


def _in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    usable = (child for child in children if child.isVisible() and child.isEnabled() and not child.isWindow())
    for child in sorted(usable, key=cmp_to_key(_precedence)):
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
