"""What a tour's step says, with the way on and the way back."""

import re
from collections.abc import Callable
from html import escape
from string import Formatter

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from explorer.core.language import language, tr
from explorer.gui import kit
from explorer.gui.large import enlarge
from explorer.gui.teaching import TOURS
from explorer.gui.views.view import View
from explorer.plots import theme
from explorer.workspace.state import Change
from explorer.workspace.tours.moment import Facts
from explorer.workspace.tours.tour import Tour

_WITHIN_KOREAN_WORD = re.compile(r"(?<=\S)(?=[가-힣])|(?<=[가-힣])(?=[(“])")


class TourCard(View):
    watches = Change.TALK

    def __init__(self, tour: Tour, leave: Callable[[], object], start_tour: Callable[[str], object]) -> None:
        super().__init__(tour.workspace)
        self._tour, self._leave = tour, leave
        self.title = kit.label(kind="title", wrap=True)
        self.says, self.attempt, self.maths = (kit.label(wrap=True) for _ in range(3))
        for label in (self.says, self.attempt, self.maths):
            label.setTextFormat(Qt.TextFormat.RichText)
        self._attempt = kit.box(kit.column(self.attempt, margins=(12, 8, 12, 8)), "notice")
        self._maths = kit.box(kit.column(self.maths, margins=(12, 8, 12, 8)), "segments")
        self.toggle = kit.button(
            tr("Show the maths"),
            lambda: tour.show_maths(not tour.shows_maths),
            tr("The formula behind this step."),
            "link",
        )
        self.again = kit.button(tr("Show this step again"), lambda: tour.go(tour.place))
        following = dict(zip(TOURS, list(TOURS)[1:], strict=False)).get(tour.name, "")
        self._has_sequel = bool(following)
        self.sequel = kit.button(
            tr("Go on to the next tour"), lambda: start_tour(following), tr(TOURS.get(following, "")), "link"
        )
        self.back = kit.button(
            tr("Previous"), lambda: tour.go(tour.place - 1), tr("Go back one step (Page Up).")
        )
        self.next = kit.button(tr("Next"), self._go_on, tr("Go on to the next step (Page Down)."), "primary")
        self.number = kit.label(kind="small")
        self._progress = QProgressBar(textVisible=False, maximum=len(tour.script.steps))
        self._progress.setAccessibleName(tr("Progress"))
        self.leave = kit.button(tr("Leave the tour"), leave, tr("Go back to your own work."), "link")

        parts = (self.title, self.says, self.again, self._attempt, self._maths, self.toggle, self.sequel)
        self.area = kit.scrolling(kit.box(kit.column(*parts, None, gap=10, margins=(20, 4, 16, 0))))
        head = kit.row(kit.label(tr(TOURS[tour.name]), "secondary", True), self.leave)
        head.setStretch(0, 1)
        foot = kit.box(kit.row(self.back, None, self.number, None, self.next, margins=(20, 0, 16, 12)))
        kit.column(kit.column(head, self._progress, margins=(20, 10, 16, 0)), self.area, foot, on=self)
        self._large = (self.area, foot)
        QShortcut(QKeySequence(Qt.Key.Key_PageDown), self).activated.connect(lambda: tour.go(tour.place + 1))
        QShortcut(QKeySequence(Qt.Key.Key_PageUp), self).activated.connect(self.back.click)

    def set_size(self, size: float) -> None:
        for part in self._large:
            enlarge(part, size)
        self.title.setStyleSheet(f"font-size: {round(0.8 * size * theme.TITLE)}px;")
        self._attempt.setStyleSheet(f"QFrame {{ border-radius: {theme.RADIUS}px; }}")
        for label in (self.attempt, self.maths, self.toggle, self.sequel):
            label.setStyleSheet(f"font-size: {round(size * theme.SMALL)}px;")

    def _go_on(self) -> None:
        if self._tour.is_last:
            self._leave()
        else:
            self._tour.go(self._tour.place + 1)

    def refresh(self, changes: Change) -> None:
        tour, step, facts = self._tour, self._tour.step, self._tour.facts
        self.title.setText(_unbroken(step.title))
        self.says.setText(escape(tr("Working it out…")) if facts is None else filled(step.says, facts))
        has_maths = facts is not None and bool(step.maths)
        shows_maths = has_maths and tour.shows_maths
        self.maths.setText(filled(step.maths, facts) if facts is not None else "")
        self._maths.setVisible(shows_maths)
        self.toggle.setVisible(has_maths)
        self.toggle.setText(tr("Hide the maths") if shows_maths else tr("Show the maths"))
        self.attempt.setText(f"<b>{escape(tr('Try it:'))}</b> {filled(step.attempt, {})}")
        self._attempt.setVisible(facts is not None and bool(step.attempt) and not shows_maths)
        self.sequel.setVisible(tour.is_last and self._has_sequel)
        self.back.setEnabled(tour.place > 0)
        self.next.setText(tr("Finish") if tour.is_last else tr("Next"))
        self.number.setText(f"{tour.place + 1} / {len(tour.script.steps)}")
        self._progress.setValue(tour.place + 1)


def filled(template: str, facts: Facts) -> str:
    """Rich text, in which each value that was worked out is bold. Words get their quotation marks here."""
    pieces = []
    for literal, name, spec, _ in Formatter().parse(template):
        # The full stop stands for the value before, so that a Korean particle stays with it.
        pieces.append(escape(_unbroken("." + literal)[1:]).replace("\n", "<br>"))
        if name:
            values = facts[name] if isinstance(facts[name], tuple) else (facts[name],)
            pieces.append(_listed([f"<b>{escape(_unbroken(_spelt(value, spec)))}</b>" for value in values]))
    return "".join(pieces)


def _spelt(value: object, spec: str | None) -> str:
    return f"“{value}”" if isinstance(value, str) else format(value, spec or ",").replace("-", "−")


def _listed(items: list[str]) -> str:
    """Korean's “and” depends on the sound before it, so its lists keep to commas."""
    if language() == "en" and len(items) > 1:
        return f"{', '.join(items[:-1])} and {items[-1]}"
    return ", ".join(items)


def _unbroken(text: str) -> str:
    """Qt would break a Korean line after any syllable. Word joiners keep it to the spaces."""
    return _WITHIN_KOREAN_WORD.sub("\u2060", text)
