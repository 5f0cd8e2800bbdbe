"""The Matrices tab: counts, PPMI and vectors as heatmaps, word-to-word similarity, and singular values."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.spectrum import SpectrumView
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState, Segments
from explorer.pipeline.recipe import Run
from explorer.plots import kernels
from explorer.plots.heatmap import Heatmap
from explorer.plots.heatmap_painter import Tile, Window, overview
from explorer.workspace import searching
from explorer.workspace.grids import Grid, grids
from explorer.workspace.readings import caption, cell_reading
from explorer.workspace.state import Change, Focus, MatrixView
from explorer.workspace.workspace import Workspace


class MatricesTab(View):
    watches = Change.MODEL | Change.VECTORS | Change.MATRICES | Change.FOCUS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shown = Segments(
            {
                "steps": (tr("Side by side"), tr("The three steps from counts to vectors.")),
                "counts": (
                    tr("Counts"),
                    tr("How often each word stands near each other word (co-occurrence)."),
                ),
                "ppmi": (tr("PPMI"), tr("How much likelier than chance each pair is.")),
                "vectors": (tr("Vectors"), tr("Each word's numbers.")),
                "similarity": (tr("Similarity"), tr("How alike each two words' vectors are.")),
                "spectrum": (tr("Singular values"), tr("How much each added dimension keeps.")),
            },
            lambda shown: workspace.show_matrices(shown=shown),
        )
        rows = {
            "frequent": tr("Commonest words"),
            "typed": tr("Words that I type"),
            "neighbours": tr("A word and its neighbours"),
        }
        self.rows = kit.combo(tr("Rows"), rows, self._set_rows, tr("Which words the rows show."))
        self.words = kit.field(
            tr("Words for the rows"),
            tr("Words, separated by commas"),
            lambda: searching.set_rows(workspace, self.words.text()),
        )
        orders = {
            "auto": tr("Usual order"),
            "frequency": tr("By frequency"),
            "appearance": tr("By first appearance"),
            "cluster": tr("By cluster"),
        }
        self.order = kit.combo(
            tr("Order"),
            orders,
            lambda order: workspace.show_matrices(order=order),
            tr("The order of the rows."),
        )
        self.heatmaps = [Heatmap() for _ in range(3)]
        for heatmap in self.heatmaps:
            heatmap.hovered.connect(partial(self._hovered, heatmap))
            heatmap.clicked.connect(partial(self._clicked, heatmap))
            heatmap.window_moved.connect(self._move_all)
        first = self.heatmaps[0]
        for follower in self.heatmaps[1:]:
            follower.leader = first
        zoom = kit.row(
            kit.button(tr("Zoom out"), partial(first.zoom, 1 / 1.5), kind="icon", symbol="minus"),
            kit.button(tr("Zoom in"), partial(first.zoom, 1.5), kind="icon", symbol="plus"),
            kit.button(tr("See the whole matrix"), first.fit, kind="icon", symbol="corners-out"),
            gap=0,
        )
        choosing = kit.row(self.rows, self.words, self.order, None, zoom, margins=(16, 8, 8, 4))
        choosing.setStretchFactor(self.words, 100)
        self._choosing = kit.box(choosing)
        self.empty, self.spectrum = EmptyState(), SpectrumView(workspace)
        self._row = kit.row(*self.heatmaps, gap=0, margins=(4, 0, 8, 0))
        self._pictures = kit.box(self._row)
        self._stack = QStackedWidget()
        for page in (self.empty, self._pictures, self.spectrum):
            self._stack.addWidget(page)
        self.caption = kit.label(kind="small", wrap=True)
        self.caption.setContentsMargins(16, 2, 16, 6)
        self.caption.setFixedHeight(46)
        self._run: Run | None = None
        self._framed: tuple[MatrixView, int] | None = None
        top = kit.row(self.shown, None, margins=(16, 8, 8, 0))
        kit.column(top, self._choosing, self._stack, self.caption, gap=0, on=self).setStretch(2, 1)

    def _set_rows(self, rows: str) -> None:
        self.workspace.show_matrices(
            rows=rows, words=self.workspace.focus.every_word or self.workspace.matrices.words
        )
        self.words.setFocus()

    def refresh(self, changes: Change) -> None:
        workspace = self.workspace
        run, view, atlas, focus = workspace.run, workspace.matrices, workspace.atlas, workspace.focus
        if (
            Change.FOCUS in changes
            and view.rows == "neighbours"
            and focus.kind == "word"
            and view.words[:1] != focus.words
        ):
            workspace.show_matrices(words=focus.words)
        self.shown.choose(view.shown)
        kit.choose(self.rows, view.rows)
        kit.choose(self.order, view.order)
        self.words.setVisible(view.rows != "frequent")
        if Change.MATRICES in changes:
            self.words.setText(", ".join(view.words[: 1 if view.rows == "neighbours" else 300]))
        self._choosing.setVisible(view.shown != "spectrum")
        kit.set_kind(self.caption, "small")
        self.caption.setText(caption(run, view) if run else "")
        if view.shown == "spectrum":
            self._stack.setCurrentWidget(self.spectrum)
        elif run is None or (run.corpus is None and run.embedding is None):
            self._show(run, [])
        elif run is self._run and Change.MATRICES not in changes and self._framed and self._framed[0] == view:
            self._mark()
        else:
            self.ask(
                lambda: (kernels.warm(), [(grid, overview(grid)) for grid in grids(run, atlas, view)])[1],
                partial(self._show, run),
            )

    def _show(self, run: Run | None, made: list[tuple[Grid, Tile]]) -> None:
        self._run = run
        view = self.workspace.matrices
        self._stack.setCurrentWidget(self._pictures if made else self.empty)
        if not made:
            self._explain_emptiness()
            return
        for place, heatmap in enumerate(self.heatmaps):
            heatmap.setVisible(place < len(made))
        for heatmap, (grid, tile) in zip(self.heatmaps, made, strict=False):
            heatmap.show_grid(grid, tile)
            self._row.setStretchFactor(heatmap, 2 if len(grid.columns) <= 2 else 3)
        grid = made[0][0]
        if self._framed != (framed := (view, len(grid.rows))):
            self._framed = framed
            few = len(grid.rows) <= 12 or (
                grid.name == "similarity" and (view.rows != "frequent" or view.order in ("auto", "cluster"))
            )
            self._move_all(None if few else Window(0, 0, 20 if view.shown == "steps" else 34))
        self._mark()

    def _explain_emptiness(self) -> None:
        run, view = self.workspace.run, self.workspace.matrices
        if (
            run
            and run.embedding
            and run.counts is None
            and view.shown in ("counts", "ppmi")
            and not self.workspace.is_making
        ):
            ways = {tr("Show the vectors"): partial(self.workspace.show_matrices, shown="vectors")}
            self.empty.say(
                tr("There are no counts to show"),
                tr("Counts come from text, and these vectors came without theirs."),
                ways,
            )
        elif run and view.rows != "frequent":
            ways = {tr("Show the commonest words"): partial(self.workspace.show_matrices, rows="frequent")}
            self.empty.say(tr("Which words?"), tr("Type them in the box above, and press Enter."), ways)
        else:
            self.empty.say(tr("Counting"), tr("The matrices appear here as each one is made."))

    def _move_all(self, part: Window | None) -> None:
        for heatmap in self.heatmaps:
            heatmap.show_part(part)

    def _mark(self) -> None:
        focus = self.workspace.focus
        for heatmap in self.heatmaps:
            heatmap.marked = heatmap.grid.places_of(focus) if heatmap.grid and not heatmap.isHidden() else []
            heatmap.update()
        self._hovered(self.heatmaps[0], -1, -1)
        if self.heatmaps[0].marked and focus.kind == "word" and self.workspace.map.destination:
            self.heatmaps[0].reveal(self.heatmaps[0].marked[0][0])

    def _hovered(self, heatmap: Heatmap, row: int, column: int) -> None:
        if self._run and heatmap.grid:
            if min(row, column) < 0 and heatmap.marked:  # the selected cell's numbers stay up
                row, column = heatmap.marked[0]
            inside = row >= 0 and column >= 0
            kit.set_kind(self.caption, "" if inside else "small")
            text = (
                cell_reading(self._run, heatmap.grid, row, column)
                if inside
                else caption(self._run, self.workspace.matrices)
            )
            self.caption.setText(text)

    def _clicked(self, heatmap: Heatmap, row: int, column: int) -> None:
        grid = heatmap.grid
        if grid is None:
            return
        words = [grid.row_name(row)] if row >= 0 else []
        words += [grid.column_name(column)] if column >= 0 and grid.column_words else []
        if len(words) == 2:
            self.workspace.select(Focus("pair" if grid.name == "similarity" else "cell", tuple(words)))
        elif words:
            self.workspace.select(Focus("word", tuple(words)))
