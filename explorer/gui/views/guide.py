"""A tour's side of the window: its card where the settings were, its exhibits, and a ring round one thing."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QFrame, QWidget

from explorer.gui import kit, teaching
from explorer.gui.lists import Table
from explorer.gui.views.exhibits import EXHIBITS
from explorer.gui.views.exhibits.exhibit import Exhibit
from explorer.gui.views.tour_card import TourCard
from explorer.gui.views.verdict_table import Shares
from explorer.pipeline.recipe import needed
from explorer.plots import theme
from explorer.plots.word_map import WordMap

if TYPE_CHECKING:
    from explorer.gui.window import Window

_CARD, _MAP = 1.55, 1.25  # the size of their type, at 1280 x 720
_ENLARGED: tuple[tuple[Any, Any], ...] = ((WordMap, None), (Shares, None), (Table, "ratios"))
"""By class and object name. They grow as the map does."""
_CLEARANCE = 5
_TARGETS: dict[str, tuple[str, Callable[[Any], QWidget | None]]] = {
    "map": ("map", lambda tab: tab.map),
    "matrices": ("matrices", lambda tab: tab.heatmaps[0].parentWidget()),
    "bag": ("documents", lambda tab: getattr(tab.pages.get("bag"), "heatmap", None)),
    "network": ("training", lambda tab: tab.pages["network"].picture),
    "next example": ("training", lambda tab: tab.pages["network"].next),
    "ratios": ("training", lambda tab: tab.pages["glove"].ratios),
    "weighting": ("training", lambda tab: next(iter(tab.pages["glove"].charts), None)),
    "fit": ("training", lambda tab: next(reversed(tab.pages["glove"].charts), None)),
}
"""The parts of tabs that a step can highlight."""


def _unclipped(widget: QWidget) -> QRect:
    """The part on show, in the window. `visibleRegion` would leave out what its own children cover."""
    box = QRect(widget.mapTo(widget.window(), QPoint()), widget.size())
    parent = widget.parentWidget()
    return box & _unclipped(parent) if parent else box


class Ring(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def surround(self, target: QWidget | None) -> None:
        self.setVisible(target is not None and target.isVisible())
        if target is None or not target.isVisible():
            return
        box = _unclipped(target)
        # Outside the target, so as not to touch its words, unless it already reaches the window's side.
        if box.right() + _CLEARANCE < self.window().width():
            box = box.adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)
        if box != self.geometry():
            self.setGeometry(box)
            self.setMask(QRegion(self.rect()).subtracted(QRegion(self.rect().adjusted(6, 6, -6, -6))))
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour(theme.current().palette[1]), 3))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), theme.RADIUS, theme.RADIUS)


class Guide(QFrame):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._tour = window, needed(window.tour)
        self.card = TourCard(
            self._tour, partial(window.show_tour, None), partial(teaching.start_tour, window)
        )
        self.ring = Ring(window)
        self.destroyed.connect(self.ring.deleteLater)
        self._exhibit: Exhibit | None = None
        self._exhibited: object = None
        self._size = 0.0
        self.setObjectName("guide")
        colours = theme.current()
        self.setStyleSheet(
            f"#guide {{ background: {colours.panel}; border-right: 1px solid {colours.hairline}; }}"
        )
        kit.column(self.card, on=self)
        # The highlighted widget moves whenever any layout around it does.
        follower = QTimer(self, interval=100)
        follower.timeout.connect(self.keep_up)
        follower.start()
        QTimer.singleShot(0, self, self.card.next.setFocus)

    def exhibit(self) -> Exhibit | None:
        step = self._tour.step
        if step is not self._exhibited:
            if self._exhibit:
                self._window.pages.removeWidget(self._exhibit)
                self._exhibit.deleteLater()
            self._exhibited, self._exhibit = (
                step,
                EXHIBITS[step.exhibit](self._tour) if step.exhibit else None,
            )
            if self._exhibit:
                self._window.pages.addWidget(self._exhibit)
        return self._exhibit

    def target(self) -> QWidget | None:
        name, desk = self._tour.step.highlight, self._window.desk
        if name == "exhibit":
            return self._exhibit.highlighted if self._exhibit else None
        if name in ("search", "open"):
            return getattr(self._window.top_bar, name)
        if desk is None or name == "panel":
            return desk.panel if desk else None
        if name not in _TARGETS:
            return desk.findChild(QWidget, name)
        tab, part = _TARGETS[name]
        return part(desk.tabs[tab]) if tab in desk.tabs else None

    def keep_up(self) -> None:
        window, tour = self._window, self._tour
        if window.guide is not self:
            self.ring.hide()
            return
        self.setVisible(not window.talk.is_on_stage)
        self.card.again.setVisible(tour.is_stuck)
        window.top_bar.allow_search(not tour.step.exhibit)
        size = round(min(max(min(window.height() / 720, window.width() / 1280), 0.8), 1.6), 1)
        if size != self._size:
            self._size = size
            self.setFixedWidth(round(364 * size))
            self.card.set_size(_CARD * size)
        if desk := window.desk:
            desk.sidebar.hide()
            desk.panel.setVisible(bool(tour.step.search or tour.step.region_of or tour.workspace.focus.words))
            for kind, name in _ENLARGED:
                for widget in desk.findChildren(kind, name):
                    if widget.property("enlarged") != size:
                        widget.setProperty("enlarged", size)
                        widget.set_size(_MAP * size)
        self.ring.surround(self.target() if self.isVisible() and tour.facts is not None else None)
