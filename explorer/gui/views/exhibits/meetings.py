"""Why raw counts mislead: a word's meetings with a common neighbour and a telling one, against chance."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QSpinBox

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.large import Bar, Bars
from explorer.gui.views.exhibits.exhibit import MARGINS, Exhibit
from explorer.methods.ppmi import Terms
from explorer.pipeline.recipe import Run
from explorer.workspace.tours import exhibits
from explorer.workspace.tours.tour import Tour


class MeetingsExhibit(Exhibit):
    def __init__(self, tour: Tour) -> None:
        super().__init__(tour)
        given = tour.given
        self.counts = {name: self._count(name) for name in ("common", "word", "telling")}
        fields = (
            kit.row(kit.label(f"“{given[name]}”", "strong"), count) for name, count in self.counts.items()
        )
        titles = (
            tr("Times seen together"),
            tr("Times expected by chance alone"),
            tr("How surprising that is (PMI)"),
        )
        self.bars = [Bars(title) for title in titles]
        sections = [
            kit.box(kit.column(kit.label(bars.accessibleName(), "heading"), bars, gap=4, margins=8))
            for bars in self.bars
        ]
        for section in sections[1:]:
            section.setHidden(not given["with_pmi"])
        self.highlighted = sections[2 if given["with_pmi"] else 0]
        heading = kit.label(
            tr("Uses in an imagined text of {total:,} words", total=given["total"]), "heading"
        )
        self.uses = Bars(heading.text())
        self.uses.setHidden(given["with_pmi"])
        uses = kit.column(heading, kit.row(*fields, None, gap=32), self.uses, margins=8)
        kit.column(uses, *sections, None, gap=8, margins=MARGINS, on=self)

    def _count(self, name: str) -> QSpinBox:
        """A word is used at least as often as it meets another."""
        given = self.tour.given
        least = given.get(f"with_{name}") or max(given["with_common"], given["with_telling"])
        spin = QSpinBox(minimum=least, maximum=given["total"] // 2, singleStep=10)
        spin.setValue(given[f"{name}_count"])
        kit.describe(spin, tr("Uses of “{word}”", word=given[name]))
        spin.valueChanged.connect(lambda count: self.tour.give(**{f"{name}_count": count}))
        return spin

    def question(self, run: Run, given: dict[str, Any]) -> Callable[[], tuple[Terms, Terms]]:
        return partial(exhibits.meetings, given)

    def answer(self, run: Run, found: tuple[Terms, Terms]) -> None:
        given = self.tour.given
        uses = {given[name]: given[f"{name}_count"] for name in self.counts}
        self.uses.show_bars(
            [Bar(word, count / max(uses.values()), f"{count:,}") for word, count in uses.items()]
        )
        names = [f"{given['word']} + {given[name]}" for name in ("common", "telling")]
        together, chance = [terms.together for terms in found], list(map(exhibits.by_chance, found))
        pmi, most = [terms.pmi for terms in found], max(*together, *chance)
        for bars, values, full in zip(
            self.bars, (together, chance, pmi), (most, most, max(*pmi, 1)), strict=True
        ):
            bars.show_bars(
                [
                    Bar(name, value / full, f"{value:.3g}".replace("-", "−"), value == max(values))
                    for name, value in zip(names, values, strict=True)
                ]
            )
