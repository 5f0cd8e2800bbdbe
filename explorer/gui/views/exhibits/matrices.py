"""A small matrix with every number readable, and the same matrix rebuilt from a few dimensions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.exhibits.exhibit import MARGINS, Exhibit, LargeHeatmap
from explorer.pipeline.recipe import Run, needed
from explorer.workspace.grids import Grid
from explorer.workspace.readings import cell_reading
from explorer.workspace.state import Change
from explorer.workspace.tours import exhibits
from explorer.workspace.tours.tour import Tour


class MatrixExhibit(Exhibit):
    def __init__(self, tour: Tour) -> None:
        super().__init__(tour)
        self.highlighted = self.heatmap = LargeHeatmap()
        self.heatmap.hovered.connect(self._read)
        self.reading = kit.label(wrap=True)
        self.reading.setFixedHeight(52)
        text = kit.label("   /   ".join(tour.texts[tour.step.text].lines.splitlines()), "heading", True)
        kit.column(text, self.heatmap, self.reading, margins=MARGINS, on=self).setStretch(1, 1)
        self._read(-1, -1)

    def question(self, run: Run, given: dict[str, Any]) -> Callable[[], Grid]:
        return partial(exhibits.matrix, run, given["matrix"])

    def answer(self, run: Run, found: Grid) -> None:
        self.heatmap.show_whole(found, wide=True)
        self._mark()

    def refresh(self, changes: Change) -> None:
        super().refresh(changes)
        self._mark()

    def _mark(self) -> None:
        """The two words that the step speaks of: their rows, or the cell where they meet."""
        facts, run = self.tour.facts, self.workspace.run
        if facts and run and self.heatmap.grid:
            one, other = (needed(run.corpus).index[facts[name]] for name in ("one", "other"))
            rows = [
                (row, column) for row in (one, other) for column in needed(run.counts).matrix[[row]].indices
            ]
            self.heatmap.mark([(one, other)] if "value" in facts else rows)

    def _read(self, row: int, column: int) -> None:
        grid, run = self.heatmap.grid, self.workspace.run
        if grid is None or run is None or min(row, column) < 0:
            self.reading.setText(tr("Point at a cell for its numbers."))
            return
        word, other, counts = grid.row_name(row), grid.column_name(column), needed(run.counts)
        together, total = counts.matrix[grid.rows[row], grid.columns[column]], counts.row_sums[grid.rows[row]]
        share = grid.value(row, column)
        readings = {
            "counts": tr(
                "Times that “{other}” stood beside “{word}”: {count:g}",
                word=word,
                other=other,
                count=together,
            ),
            "probabilities": f"P({other} | {word}) = {together:g} ÷ {total:g} = {share:.2f}",
            "ppmi": cell_reading(run, grid, row, column),
        }
        self.reading.setText(readings[grid.name])


class RebuildExhibit(Exhibit):
    def __init__(self, tour: Tour) -> None:
        super().__init__(tour)
        self.original, self.copy = LargeHeatmap(), LargeHeatmap()
        self.dimensions = self.slider(
            tr("Dimensions"), tr("How many dimensions the copy is made from."), "dimensions"
        )
        self.kept = kit.label(kind="strong")
        self.kept.setMinimumWidth(130)
        self.highlighted = kit.box(
            kit.row(kit.label(tr("Dimensions")), self.dimensions, self.kept, gap=16, margins=8)
        )
        caption = kit.label(
            tr("With every dimension, the copy is exact. With few, it keeps the broad pattern."),
            "small",
            True,
        )
        pictures = kit.row(self.original, self.copy, gap=0)
        kit.column(self.highlighted, pictures, caption, gap=16, margins=MARGINS, on=self).setStretch(1, 1)

    def question(self, run: Run, given: dict[str, Any]) -> Callable[[], exhibits.Rebuilt]:
        return partial(exhibits.rebuilt, run, given["dimensions"])

    def answer(self, run: Run, found: exhibits.Rebuilt) -> None:
        self.original.show_whole(found.original)
        self.copy.show_whole(found.copy)
        self.kept.setText(tr("{share:.0%} kept", share=found.share))
        with QSignalBlocker(self.dimensions):
            self.dimensions.setRange(1, found.most)
            self.dimensions.setValue(found.dimensions)
