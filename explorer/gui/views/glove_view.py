"""Inside GloVe: the weighting function, the fit to the log counts, and the paper's table of ratios."""

from functools import partial

import numpy as np

from explorer.analysis.ratios import probability_ratios
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.lists import Table
from explorer.gui.views.view import View
from explorer.methods import glove
from explorer.pipeline.recipe import Run, needed
from explorer.plots.chart import Chart
from explorer.workspace import searching
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class GloveView(View):
    watches = Change.MODEL | Change.VECTORS | Change.PAIRS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.charts: list[Chart] = []
        self._charts = kit.row(gap=16)
        self.pair = kit.field(
            tr("Two words to compare"),
            tr("Two words"),
            lambda: searching.follow_pair(workspace, self.pair.text()),
        )
        self.pair.setFixedWidth(200)
        self.ratios = Table(tr("Probabilities and ratios"), ("", "", "", ""))
        self.ratios.verticalHeader().setDefaultSectionSize(21)
        self.ratios.setObjectName("ratios")
        self._tabled: object = None
        heading = kit.row(kit.label(tr("Probabilities and ratios"), "strong"), None, self.pair)
        caption = kit.label(
            tr(
                "Dots on the line fit perfectly. "
                "A ratio far from 1 marks a context that tells the two words apart."
            ),
            "small",
            True,
        )
        layout = kit.column(
            self._charts, heading, self.ratios, caption, gap=4, margins=(16, 8, 16, 8), on=self
        )
        layout.setStretch(0, 3)
        layout.setStretch(2, 5)

    def refresh(self, changes: Change) -> None:
        run = self.workspace.run
        if run is None or run.film is None or run.counts is None or run.corpus is None:
            return
        if not self.charts:
            self.charts = [
                Chart(tr("How far a count is trusted"), tr("count"), tr("weight")),
                Chart(tr("Dot products against log counts"), tr("log count"), tr("model")),
            ]
            for chart in self.charts:
                self._charts.addWidget(chart)
        weighting, fit = self.charts
        counts = np.linspace(0, 1.5 * run.settings.x_max, 151)
        weighting.show_lines([(counts, glove.weight(counts, run.settings.x_max), "")])
        fit.empty()
        if run.film.fit is not None:
            ends = np.array([run.film.fit[:, 0].min(), run.film.fit[:, 0].max()])
            fit.add_dots(*run.film.fit.T)
            fit.show_lines([(ends, ends, "")])
        pairs = [
            pair
            for pair in self.workspace.pairs[::-1] + searching.usual_pairs(run)
            if all(word in run.corpus.index for word in pair)
        ]
        if pairs and self._tabled != (tabled := (run.counts, pairs[0])):
            self._tabled = tabled
            self.ask(partial(_ratio_rows, run, pairs[0]), partial(self._show_ratios, pairs[0]), "ratios")

    def _show_ratios(self, pair: tuple[str, str], rows: list[tuple[str, str, str, str]]) -> None:
        self.pair.setText(", ".join(pair))
        self.ratios.show_rows(rows, (tr("context k"), f"P(k | {pair[0]})", f"P(k | {pair[1]})", tr("ratio")))


def _ratio_rows(run: Run, pair: tuple[str, str]) -> list[tuple[str, str, str, str]]:
    corpus = needed(run.corpus)
    rows = probability_ratios(corpus.words, needed(run.counts).matrix, *(corpus.index[word] for word in pair))
    return [
        (word, f"{one:.3g}", f"{other:.3g}", f"{one / other:.3g}" if other else "∞")
        for word, one, other in rows
    ]
