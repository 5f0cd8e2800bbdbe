"""A window on one word of a short text: sliding while the counts fill in, or hiding words to be guessed."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QPushButton

from explorer.analysis.neighbours import best
from explorer.core.arrays import Floats
from explorer.core.corpus import Corpus
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.large import Bar, Bars
from explorer.gui.views.exhibits.exhibit import MARGINS, Exhibit, LargeHeatmap
from explorer.pipeline.recipe import Run, needed
from explorer.plots import theme
from explorer.workspace.grids import Grid
from explorer.workspace.tours import exhibits
from explorer.workspace.tours.exhibits import Spot
from explorer.workspace.tours.tour import Tour

_PACE = 1100  # milliseconds a word
_LINE = 90


class WordStrip(QFrame):
    """The text as a row of buttons for each line."""

    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._corpus: Corpus | None = None
        self._lines = kit.column(gap=6, margins=4, on=self)
        self.buttons: list[QPushButton] = []
        colours = theme.current()
        self.setStyleSheet(
            f'[kind="context"] {{ background: {colours.accent_soft}; border-color: {colours.accent}; }}'
            "QPushButton { font-weight: 600; padding: 0 10px; min-width: 12px; }"
        )

    def show_spot(self, corpus: Corpus, spot: Spot, hidden: tuple[int, ...] = ()) -> None:
        words = [corpus.words[number] for number in corpus.ids]
        if corpus is not self._corpus:
            self._corpus = corpus
            kit.empty_out(self._lines)
            tip = tr("Move the window here.")
            self.buttons = [
                kit.button(word, partial(self._chosen, place), tip) for place, word in enumerate(words)
            ]
            for start, stop in pairwise(_line_starts(words, corpus.sentence_starts.tolist())):
                line = kit.row(*self.buttons[start:stop], gap=6)
                self._lines.addLayout(line)
                line.addStretch(0)
                # A button keeps its word's width while it shows “?”, and a long line shrinks to fit.
                for button in self.buttons[start:stop]:
                    button.ensurePolished()
                    button.setMaximumWidth(button.sizeHint().width())
                    line.setStretchFactor(button, button.maximumWidth())
        for place, button in enumerate(self.buttons):
            kit.set_kind(button, "primary" if place == spot.position else "context" * (place in spot.around))
            button.setText("?" if place in hidden else kit.as_caption(words[place]))


def _line_starts(words: list[str], sentence_starts: list[int]) -> list[int]:
    starts, used = [], 0
    for place, word in enumerate(words):
        width = len(word.encode()) + 3  # in letters, with the button's padding
        if place in sentence_starts or used + width > _LINE:
            starts.append(place)
            used = 0
        used += width
    return [*starts, len(words)]


class WindowExhibit(Exhibit):
    def __init__(self, tour: Tour) -> None:
        super().__init__(tour)
        self.sentence = kit.field(tr("Your sentence"), tr("Type a sentence, and press Enter"), self._retype)
        self.sentence.setText(tour.texts[tour.step.text].lines)
        self.sentence.setMaxLength(120)
        self.highlighted = self.strip = WordStrip(self._move_to)
        self.heatmap = LargeHeatmap()
        count = kit.button(
            tr("Count"), self._retype, tr("Slide the window along this sentence from the start.")
        )
        self.reading = kit.label(wrap=True)
        self._timer = QTimer(self, interval=_PACE)
        self._timer.timeout.connect(self._slide)
        self._timer.start()
        parts = (kit.row(self.sentence, count), 4, self.strip, self.heatmap, self.reading)
        kit.column(*parts, margins=MARGINS, on=self).setStretchFactor(self.heatmap, 1)

    def _retype(self) -> None:
        self.tour.retype(self.sentence.text())
        self._timer.start()

    def _move_to(self, position: int) -> None:
        self._timer.stop()
        self.tour.give(position=position)

    def _slide(self) -> None:
        position = self.tour.given.get("position", 0) + 1
        if self.tour.is_ready and position < len(self.strip.buttons):
            self.tour.give(position=position)

    def question(self, run: Run, given: dict[str, Any]) -> Callable[[], tuple[Spot, Grid]]:
        return lambda: (Spot.at(run, given["position"]), exhibits.counted_so_far(run, given["position"]))

    def answer(self, run: Run, found: tuple[Spot, Grid]) -> None:
        (spot, grid), words = found, needed(run.corpus).words
        self.strip.show_spot(needed(run.corpus), spot)
        self.heatmap.show_whole(grid, wide=True)
        self.heatmap.mark([(spot.word, other) for other in spot.context])
        context = ", ".join(f"“{words[number]}”" for number in spot.context)
        self.reading.setText(
            tr("In the row of “{word}”, add 1 under {context}.", word=words[spot.word], context=context)
        )


class GuessExhibit(Exhibit):
    def __init__(self, tour: Tour) -> None:
        super().__init__(tour)
        self.highlighted = self.strip = WordStrip(lambda position: tour.give(position=position))
        self.bars = Bars(tr("The network's guesses"))
        caption = kit.label(tr("The bars add up to 100%. Blue ones are the hidden words."), "small", True)
        heading = kit.label(self.bars.accessibleName(), "heading")
        kit.column(self.strip, 16, heading, self.bars, caption, None, margins=MARGINS, on=self)

    def question(self, run: Run, given: dict[str, Any]) -> Callable[[], tuple[Spot, Floats]]:
        return lambda: ((spot := Spot.at(run, given["position"])), exhibits.guessed(run, spot))

    def answer(self, run: Run, found: tuple[Spot, Floats]) -> None:
        (spot, probabilities), corpus = found, needed(run.corpus)
        hidden = (spot.position,) if run.settings.method == "cbow" else tuple(spot.around.tolist())
        self.strip.show_spot(corpus, spot, hidden)
        true = {corpus.words[corpus.ids[position]] for position in hidden}
        ranked = best(corpus.words, probabilities, len(probabilities))
        self.bars.show_bars([Bar(word, chance, f"{chance:.0%}", word in true) for word, chance in ranked])
