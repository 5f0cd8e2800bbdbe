"""A word's uses in the text, a page at a time."""

from collections.abc import Callable
from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Ints
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.lists import LineList
from explorer.gui.views.page import inset
from explorer.gui.views.view import View
from explorer.gui.widgets import OneLine
from explorer.pipeline.recipe import Run, needed
from explorer.plots import theme
from explorer.text import concordance
from explorer.text.concordance import Line
from explorer.workspace.workspace import Workspace

PAGE = 5


class Sentences(View):
    def __init__(self, workspace: Workspace, title: str = "", with_reading: bool = False) -> None:
        """`with_reading` shows the chosen line in full, where the list is too narrow to."""
        super().__init__(workspace)
        self.title, self.place = OneLine(title, "strong"), kit.label(kind="small")
        self.earlier = kit.button(
            tr("Earlier lines"), partial(self._turn, -PAGE), kind="icon", symbol="caret-left"
        )
        self.later = kit.button(
            tr("Later lines"), partial(self._turn, PAGE), kind="icon", symbol="caret-right"
        )
        self.lines = LineList()
        self.reading = kit.label(wrap=True)
        self.reading.setTextFormat(Qt.TextFormat.RichText)
        self.reading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.lines.chosen.connect(self._read)
        self._with_reading = with_reading
        self._subject: object = None
        self._run: Run | None = None
        self.positions: Ints = np.zeros(0, int)
        self._first = 0
        head = kit.row(
            self.title, self.place, 4, self.earlier, self.later, gap=0, margins=(theme.GAP, 0, 0, 0)
        )
        kit.column(head, self.lines, inset(self.reading), None, gap=2, on=self)
        self.reading.hide()

    def show_uses(self, run: Run, word: str) -> None:
        self.show_found(run, (run.tokens, word), lambda: concordance.uses(needed(run.tokens), word))

    def show_found(self, run: Run, subject: object, find: Callable[[], Ints]) -> None:
        """`find` gives positions among the tokens. It runs only when the `subject` is a new one."""
        if subject == self._subject:
            return
        self._subject, self._run, self.positions = subject, run, np.zeros(0, int)
        if run.tokens is None:
            self.ask(
                list,
                lambda _: self._say(
                    tr("These vectors came without their text, so there are no sentences to show.")
                ),
            )
        else:
            self._fetch(run, find, 0)

    def _fetch(self, run: Run, find: Callable[[], Ints], first: int) -> None:
        def page() -> tuple[Ints, int, list[Line]]:
            positions = find()
            shown = positions[first : first + PAGE]
            return (
                positions,
                first,
                concordance.lines(needed(run.documents), needed(run.tokens), run.settings, shown),
            )

        self.ask(page, lambda found: self._show(*found))

    def _turn(self, step: int) -> None:
        if self._run and 0 <= self._first + step < len(self.positions):
            self._fetch(self._run, partial(np.asarray, self.positions), self._first + step)

    def _show(self, positions: Ints, first: int, lines: list[Line]) -> None:
        self.positions, self._first = positions, first
        self.lines.marked = -1
        self.lines.show_rows(lines)
        self.place.setText(
            tr(
                "{first:,}–{last:,} of {total:,}",
                first=first + 1,
                last=first + len(lines),
                total=len(positions),
            )
            * bool(lines)
        )
        self.earlier.setEnabled(first > 0)
        self.later.setEnabled(first + PAGE < len(positions))
        self.reading.hide()
        if lines and self._with_reading:
            self._read(0)

    def _say(self, text: str) -> None:
        self._show(np.zeros(0, int), 0, [])
        self.reading.setText(f'<span style="color:{theme.current().secondary}">{escape(text)}</span>')
        self.reading.show()

    def _read(self, row: int) -> None:
        before, word, after, source = map(escape, self.lines.rows[row])
        colours = theme.current()
        self.reading.setText(
            f'{before}<b style="color:{colours.accent}">{word}</b>{after}'
            f'<div style="color:{colours.secondary}; font-size:{theme.SMALL}px">{source}</div>'
        )
        self.reading.show()
        self.lines.marked = row
        self.lines.viewport().update()
