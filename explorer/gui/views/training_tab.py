"""The Training tab: the loss, the speed, and how chosen pairs of words grow alike."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from explorer.core.language import tr
from explorer.core.settings import choices
from explorer.gui import kit, questions
from explorer.gui.views.film_bar import FilmBar
from explorer.gui.views.glove_view import GloveView
from explorer.gui.views.network_view import NetworkView
from explorer.gui.views.status_strip import time_left
from explorer.gui.views.view import View
from explorer.gui.widgets import Chips, EmptyState, Segments
from explorer.pipeline.film import Film
from explorer.pipeline.recipe import Run
from explorer.plots.chart import Chart
from explorer.workspace import searching
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class TrainingTab(View):
    watches = Change.MODEL | Change.PLAYBACK | Change.TAB

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.empty = EmptyState()
        self.pages: dict[str, View] = {
            "progress": ProgressView(workspace),
            "network": NetworkView(workspace),
            "glove": GloveView(workspace),
        }
        self.choice = Segments(
            {
                "progress": (tr("Progress"), tr("The loss, the speed, and pairs of words.")),
                "network": (tr("The network"), tr("One example at a time, with every number.")),
                "glove": (tr("Inside GloVe"), tr("The weighting, the fit, and ratios of probabilities.")),
            },
            partial(workspace.show_tab, "training"),
        )
        score = kit.button(
            tr("Score against a test file…"),
            partial(questions.ask_score, self),
            tr("Compare the vectors with people's judgements."),
            "link",
        )
        self._controls = kit.box(kit.row(self.choice, None, score, margins=(16, 8, 16, 0)))
        self._stack = QStackedWidget()
        for page in (self.empty, *self.pages.values()):
            self._stack.addWidget(page)
        self._film = kit.box(kit.column(FilmBar(workspace)))
        kit.column(self._controls, self._stack, self._film, gap=0, on=self).setStretch(1, 1)

    def refresh(self, changes: Change) -> None:
        workspace, run = self.workspace, self.workspace.run
        self._controls.setVisible(bool(run and run.film))
        if run and run.film:
            is_glove = run.settings.method == "glove"
            offered = {
                "progress": True,
                "network": not is_glove and run.corpus is not None,
                "glove": is_glove and run.counts is not None,
            }
            page = workspace.page if offered.get(workspace.page) else "progress"
            for name, button in self.choice.buttons.items():
                button.setVisible(offered[name])
            self.choice.choose(page)
            # The film keeps no weights, so the network has controls of its own.
            self._film.setVisible(page != "network")
            self._stack.setCurrentWidget(self.pages[page])
            return
        self._stack.setCurrentWidget(self.empty)
        if run and run.imported:
            self.empty.say(
                tr("Nothing to train"),
                tr("These vectors were trained elsewhere. Open a text to train your own."),
            )
        elif workspace.is_making and workspace.draft and workspace.draft.settings.method != "svd":
            self.empty.say(tr("Getting ready to train"))
        else:
            ways = {
                tr(title): partial(workspace.update, method=method)
                for method, title in choices("method").items()
                if method != "svd"
            }
            self.empty.say(
                tr("Watch words learn"),
                tr(
                    "Counting needs no training. Choose a method that does, "
                    "and follow it here and on the map."
                ),
                ways,
            )


class ProgressView(View):
    watches = Change.MODEL | Change.VECTORS | Change.PAIRS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        names = {"pass": tr("passes"), "loss": tr("loss"), "speed": tr("words a second"), "left": tr("time")}
        self.figures = {name: kit.label(kind="title") for name in names}
        tiles = [
            kit.column(self.figures[name], kit.label(title, "small"), gap=0) for name, title in names.items()
        ]
        self.loss = Chart(tr("How wrong the model is (loss)"), tr("pass"))
        self.similarity = Chart(tr("How alike two words are (cosine)"), tr("pass"))
        self.pair = kit.field(tr("A pair to follow"), tr("Follow a pair: two words"), self._add_pair)
        self.pair.setFixedWidth(200)
        self.chips = Chips(self._remove_pair)
        self.caption = kit.label(kind="small", wrap=True)
        layout = kit.column(
            kit.row(*tiles),
            kit.row(self.loss, self.similarity, gap=16),
            kit.row(self.pair, self.chips),
            self.caption,
            gap=12,
            margins=(16, 12, 16, 8),
            on=self,
        )
        layout.setStretch(1, 1)

    def _add_pair(self) -> None:
        searching.follow_pair(self.workspace, self.pair.text())
        self.pair.clear()

    def _remove_pair(self, name: str) -> None:
        self.workspace.follow_pairs(tuple(pair for pair in self.workspace.pairs if _chip(pair) != name))

    def refresh(self, changes: Change) -> None:
        run, job = self.workspace.run, self.workspace.jobs.get("model")
        if run is None or run.film is None:
            return
        film = run.film
        self.caption.setText(_caption(film, run.settings.vectors))
        self.figures["pass"].setText(f"{film.frames[-1].epoch:,.1f} / {run.settings.epochs:,}")
        self.figures["loss"].setText(f"{film.losses[-1, 1]:.3f}" if len(film.losses) else "–")
        self.figures["speed"].setText(
            f"{float(f'{film.words_per_second:.2g}'):,.0f}" if len(film.losses) else "–"
        )
        ended = tr("stopped") if run.embedding and run.embedding.partial else tr("done")
        self.figures["left"].setText(time_left(job.seconds_left()) or "–" if job else ended)
        for chart in (self.loss, self.similarity):
            chart.setXRange(0, run.settings.epochs, padding=0.01)
        self.loss.show_lines([(film.losses[:, 0], film.losses[:, 1], "")])
        self.chips.show_words(
            map(_chip, self.workspace.pairs), [tr("Stop following this pair.")] * len(self.workspace.pairs)
        )
        lines = _similarity_lines(run, film, self.workspace.pairs or searching.usual_pairs(run))
        lowest = min([-0.3, *(float(cosines.min()) - 0.05 for _, cosines, _ in lines)])
        self.similarity.setYRange(lowest, 1.08, padding=0)
        self.similarity.show_lines(lines)


def _caption(film: Film, chosen: str) -> str:
    if film.vectors == chosen or film.vectors not in choices("vectors"):
        return tr("As the loss falls, related words grow alike and unrelated ones drift apart.")
    return tr(
        "These lines and the film were made with “{vectors}”. Train again to follow the new choice.",
        vectors=tr(choices("vectors")[film.vectors]),
    )


def _chip(pair: tuple[str, str]) -> str:
    return f"{pair[0]} · {pair[1]}  ×"


def _similarity_lines(
    run: Run, film: Film, pairs: tuple[tuple[str, str], ...]
) -> list[tuple[np.ndarray, np.ndarray, str]]:
    index = run.embedding.index if run.embedding else {}
    epochs = np.array([frame.epoch for frame in film.frames])
    cosines = (
        (pair, film.similarity(index[pair[0]], index[pair[1]]))
        for pair in pairs
        if all(word in index for word in pair)
    )
    return [(epochs, values, " · ".join(pair)) for pair, values in cosines if values is not None]
