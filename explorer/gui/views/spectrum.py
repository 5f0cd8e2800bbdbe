"""The singular values, and how much of the PPMI matrix each added dimension keeps."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState
from explorer.plots.chart import Chart
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class SpectrumView(View):
    watches = Change.MODEL | Change.VECTORS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.empty = EmptyState()
        self.charts: list[Chart] = []
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        kit.column(self._stack, on=self)

    def refresh(self, changes: Change) -> None:
        run = self.workspace.run
        if run is None or run.spectrum is None:
            can_count = run and run.corpus and not run.from_svd
            ways = {tr("Use counting"): partial(self.workspace.update, method="svd")} if can_count else {}
            self.empty.say(
                tr("No singular values"),
                tr("They come from the counting method, which compresses PPMI by SVD."),
                ways,
            )
            self._stack.setCurrentWidget(self.empty)
            return
        if not self.charts:
            self.charts = [
                Chart(tr("Strength of each dimension (singular value)"), tr("dimension")),
                Chart(tr("Share of the PPMI matrix that is kept"), tr("dimensions"), "%"),
            ]
            self._stack.addWidget(kit.box(kit.column(*self.charts, margins=16)))
        self._stack.setCurrentIndex(1)
        values, kept = run.spectrum.values, run.spectrum.left.shape[1]
        shares = 100 * np.cumsum(values**2) / run.spectrum.energy
        self.charts[0].empty()
        self.charts[0].add_bars(values, kept)
        self.charts[1].show_lines([(np.arange(len(values) + 1.0), np.append(0, shares), "")])
