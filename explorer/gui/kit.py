"""Small makers of widgets. Every string is plain text, since users' words end up in all of them."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypeVar

import qtawesome
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from explorer.plots import theme

Item = QWidget | QLayout | int | None
"""In a row or column, a number is a gap of that many pixels and None takes up the slack."""
Margins = int | tuple[int, int, int, int]
Ranged = TypeVar("Ranged", QSpinBox, QSlider)


def icon(name: str, ink: str = "") -> QIcon:
    colours = theme.current()
    return qtawesome.icon(f"ph.{name}", color=ink or colours.text, color_disabled=colours.outline)


def as_tip(text: str) -> str:
    return f"<qt>{escape(text)}</qt>" if text else ""


def as_caption(text: str) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tip(tip or name))


def set_kind(widget: QWidget, kind: str) -> None:
    """Picks a look from the style sheet."""
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # or one long word would widen its panel
    set_kind(made, kind)
    return made


def button(
    text: str, act: Callable[[], object] | None, tip: str = "", kind: str = "", symbol: str = ""
) -> QPushButton:
    """With kind "icon" the text is only its name."""
    made = QPushButton("" if kind == "icon" else (" " if symbol else "") + as_caption(text))
    set_kind(made, kind)
    describe(made, text, tip)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if symbol:
        made.setIcon(icon(symbol, theme.current().on_accent if kind == "primary" else ""))
        made.setIconSize(QSize(18, 18))
    if act:
        made.clicked.connect(lambda: act())
    return made


def menu_button(
    text: str, fill: Callable[[QMenu], object], tip: str, kind: str = "quiet", symbol: str = ""
) -> QPushButton:
    """The menu is filled afresh each time it opens."""
    made = button(text, None, tip, kind, symbol)
    return with_menu(made, live_menu(QMenu(made), fill))


def with_menu(made: QPushButton, menu: QMenu) -> QPushButton:
    made.setMenu(menu)
    # The pointer leaves while the menu has it, so the button would stay lit.
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return made


def live_menu(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    menu.setToolTipsVisible(True)
    return menu


def add_item(
    menu: QMenu, text: str, act: Callable[[], object], checked: bool | None = None, tip: str = ""
) -> None:
    action = menu.addAction(as_caption(text))
    action.triggered.connect(lambda: act())
    action.setToolTip(as_tip(tip))
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)


def field(name: str, example: str = "", entered: Callable[[], object] | None = None) -> QLineEdit:
    made = QLineEdit()
    made.setPlaceholderText(example)
    describe(made, name)
    if entered:
        made.returnPressed.connect(entered)
    return made


def number_box(name: str, low: int, high: int, changed: Callable[[int], object], tip: str = "") -> QSpinBox:
    """It reports a typed number once it is complete."""
    made = QSpinBox()
    made.setKeyboardTracking(False)
    return _ranged(made, name, low, high, changed, tip)


def slider(name: str, low: int, high: int, changed: Callable[[int], object], tip: str = "") -> QSlider:
    return _ranged(QSlider(Qt.Orientation.Horizontal), name, low, high, changed, tip)


def _ranged(
    made: Ranged, name: str, low: int, high: int, changed: Callable[[int], object], tip: str
) -> Ranged:
    made.setRange(low, high)
    describe(made, name, tip)
    ignore_passing_wheel(made)
    made.valueChanged.connect(changed)
    return made


def combo(name: str, options: Mapping[Any, str], chosen: Callable[[Any], object], tip: str = "") -> QComboBox:
    made = QComboBox()
    made.setItemDelegate(QStyledItemDelegate(made))  # the default one ignores the style sheet
    fill_combo(made, options)
    describe(made, name, tip)
    made.activated.connect(lambda place: chosen(made.itemData(place)))
    ignore_passing_wheel(made)
    return made


def fill_combo(box: QComboBox, options: Mapping[Any, str], current: Any = None) -> None:
    box.clear()
    for value, title in options.items():
        box.addItem(title, value)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
    if current is not None:
        choose(box, current)


def choose(box: QComboBox, value: Any) -> None:
    box.setCurrentIndex(box.findData(value))


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


def ignore_passing_wheel(widget: QWidget) -> None:
    """Scrolling a panel must not change the settings that slide under the pointer."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelGuard(widget))


def row(*items: Item, gap: int = theme.GAP, margins: Margins = 0, on: QWidget | None = None) -> QBoxLayout:
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), items, gap, margins)


def column(*items: Item, gap: int = theme.GAP, margins: Margins = 0, on: QWidget | None = None) -> QBoxLayout:
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), items, gap, margins)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margins: Margins) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def box(layout: QLayout, kind: str = "") -> QFrame:
    made = QFrame()
    made.setLayout(layout)
    set_kind(made, kind)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setMinimumWidth(1)
    return area


def empty_out(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty_out(inner)
