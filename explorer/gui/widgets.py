"""Widgets that Qt lacks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from explorer.gui import kit
from explorer.plots import theme


class Segments(QFrame):
    """A row of buttons of which one is on. Options are value: (title, tooltip)."""

    def __init__(self, options: Mapping[Any, tuple[str, str]], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        kit.set_kind(self, "segments")
        self.buttons = {
            value: kit.button(title, partial(chosen, value), tip, "segment")
            for value, (title, tip) in options.items()
        }
        self._group = QButtonGroup(self)
        for button in self.buttons.values():
            button.setCheckable(True)
            self._group.addButton(button)
        kit.row(*self.buttons.values(), gap=0, margins=2, on=self)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def choose(self, value: Any) -> None:
        self._group.setExclusive(False)
        for option, button in self.buttons.items():
            button.setChecked(option == value)
        self._group.setExclusive(True)


class Chips(QWidget):
    """Words as small buttons that flow onto as many lines as they need."""

    def __init__(self, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self.buttons: dict[str, QPushButton] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_words(self, words: Iterable[str], tips: Sequence[str] = ()) -> None:
        words = list(words)
        if words == list(self.buttons):
            return
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {}
        for word, tip in zip(words, tips or words, strict=True):
            text = self.fontMetrics().elidedText(word, Qt.TextElideMode.ElideRight, 200)
            chip = self.buttons[word] = kit.button(text, partial(self._chosen, word), tip, "chip")
            chip.setParent(self)
            chip.show()
        self._flow(self.width(), place=True)
        self.updateGeometry()

    def _flow(self, width: int, place: bool = False) -> int:
        x = y = bottom = 0
        for chip in self.buttons.values():
            size = chip.sizeHint()
            if x and x + size.width() > width:
                x, y = 0, bottom + 4
            if place:
                chip.setGeometry(QRect(QPoint(x, y), size))
            x, bottom = x + size.width() + 4, y + size.height()
        return bottom

    def heightForWidth(self, width: int) -> int:
        return self._flow(width)

    def sizeHint(self) -> QSize:
        return QSize(100, self._flow(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow(self.width(), place=True)
        self.updateGeometry()


class OneLine(QLabel):
    """A label that is cut short rather than widen its row, with the whole text as its tooltip."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(1)
        kit.set_kind(self, kind)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(kit.as_tip(text))

    def sizeHint(self) -> QSize:
        return QSize(40, super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class EmptyState(QWidget):
    """Stands in for a view that has nothing to show: what it would show, and the way there."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.detail = (
            kit.label(kind="heading", wrap=True),
            kit.label(kind="secondary", wrap=True),
        )
        for text in (self.headline, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = kit.row()
        self._said: object = None
        kit.column(None, self.headline, self.detail, theme.GAP, self._buttons, None, margins=64, on=self)

    def say(
        self, headline: str, detail: str = "", ways: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        if self._said == (said := (headline, detail, list(ways or ()))):
            return
        self._said = said
        self.headline.setText(headline)
        self.detail.setText(detail)
        kit.empty_out(self._buttons)
        buttons = [
            kit.button(text, act, kind="" if place else "primary")
            for place, (text, act) in enumerate((ways or {}).items())
        ]
        self._buttons.addLayout(kit.row(None, *buttons, None))


class PopupForm(QFrame):
    """A few text fields under a button. Fields are (label, example); an empty field takes its example."""

    def __init__(
        self,
        anchor: QWidget,
        title: str,
        fields: Sequence[tuple[str, str]],
        action: str,
        submit: Callable[..., object],
    ) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        kit.set_kind(self, "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._submit = submit
        self.fields = [kit.field(name, example, self.send) for name, example in fields]
        grid = QGridLayout()
        for place, ((name, _), field) in enumerate(zip(fields, self.fields, strict=True)):
            grid.addWidget(kit.label(name, "secondary"), place, 0)
            grid.addWidget(field, place, 1)
        go = kit.button(action, self.send, kind="primary")
        kit.column(
            kit.label(title, "strong", wrap=True), grid, kit.row(None, go), gap=12, margins=16, on=self
        )
        self.setFixedWidth(340)
        self.adjustSize()
        corner, room = anchor.mapToGlobal(QPoint(0, anchor.height() + 4)), anchor.window().geometry()
        self.move(
            min(corner.x(), room.right() - self.width()), min(corner.y(), room.bottom() - self.height())
        )
        self.show()
        self.fields[0].setFocus()

    def send(self) -> None:
        typed = [field.text().strip() or field.placeholderText() for field in self.fields]
        if all(typed):
            self.close()
            self._submit(*typed)
        else:
            self.fields[typed.index("")].setFocus()
