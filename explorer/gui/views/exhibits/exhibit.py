"""What the exhibits share: large type, and drawing again only when their model or their values change."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from explorer.gui import kit
from explorer.gui.large import enlarge
from explorer.gui.views.view import View
from explorer.pipeline.recipe import Run
from explorer.plots.heatmap import Heatmap
from explorer.plots.heatmap_painter import HeatmapFrame, overview
from explorer.workspace.grids import Grid
from explorer.workspace.state import Change
from explorer.workspace.tours.tour import Tour

SIZE = 1.4
MARGINS = (24, 16, 24, 12)


class Exhibit(View):
    watches = Change.MODEL | Change.TALK
    highlighted: QWidget

    def __init__(self, tour: Tour) -> None:
        super().__init__(tour.workspace)
        self.tour = tour
        self._drawn: object = None
        kit.set_kind(self, "canvas")
        enlarge(self, SIZE)

    def question(self, run: Run, given: dict[str, Any]) -> Callable[[], Any]:
        """What to work out in the background."""
        raise NotImplementedError

    def answer(self, run: Run, found: Any) -> None:
        raise NotImplementedError

    def refresh(self, changes: Change) -> None:
        run, given = self.workspace.run, self.tour.given

        def answered(found: Any) -> None:
            self._drawn = (run, given)
            if run:
                self.answer(run, found)

        if run and self.tour.is_ready and self._drawn != (run, given):
            self.ask(self.question(run, given), answered)

    def slider(self, name: str, tip: str, sets: str) -> QSlider:
        made = QSlider(Qt.Orientation.Horizontal)
        made.setPageStep(1)
        kit.describe(made, name, tip)
        made.valueChanged.connect(lambda value: self.tour.give(**{sets: value}))
        return made


class LargeHeatmap(Heatmap):
    """The whole of a small matrix, in the largest type at which every cell still shows its number."""

    @property
    def frame(self) -> HeatmapFrame | None:
        if self.grid is None:
            return None
        frames = [
            HeatmapFrame(self.grid, None, self.width(), self.height(), size) for size in (SIZE, 1.25, 1.1, 1)
        ]
        roomy = (
            each
            for each in frames
            if each.cell_width >= 34 * each.size and each.window.cell >= 20 * each.size
        )
        return next(roomy, frames[-1])

    def show_whole(self, grid: Grid, wide: bool = False) -> None:
        """`wide` stretches the columns, so that their words can be written level."""
        self.show_grid(replace(grid, square=not wide), overview(grid))

    def mark(self, cells: list[tuple[int, int]]) -> None:
        """By the words' numbers; -1 for no column."""
        places = {number: place for place, number in enumerate(self.grid.rows.tolist())} if self.grid else {}
        self.marked = [(places[row], places.get(column, -1)) for row, column in cells]
        self.update()
