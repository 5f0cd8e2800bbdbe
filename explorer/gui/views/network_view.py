"""The Training tab's page for word2vec: the network laid open, one example at a time."""

from functools import partial

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState, Segments
from explorer.pipeline.recipe import sample_recipe
from explorer.plots import theme
from explorer.plots.network_painter import NetworkPainter
from explorer.workspace import network
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_FEW_WORDS = 20


class NetworkPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The network"))
        self.anatomy: network.Anatomy | None = None
        self.as_changes = False

    def paint_picture(self, painter: QPainter, width: float, height: float, size: float) -> None:
        if self.anatomy:
            painter.save()
            painter.scale(size, size)
            picture = NetworkPainter(painter, self.anatomy, width / size, height / size, theme.current())
            picture.paint(self.as_changes)
            painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            size = max(1, min(self.width() / 760, self.height() / 380, 1.8))
            self.paint_picture(painter, self.width(), self.height(), size)


class NetworkView(View):
    watches = Change.MODEL | Change.VECTORS | Change.PLAYBACK

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.picture, self.empty = NetworkPicture(), EmptyState()
        self.next = kit.button(
            tr("Next example"),
            partial(network.next_example, workspace),
            tr("Learn from one more example, and wait."),
            "primary",
        )
        self.play = kit.button(
            tr("Run"), partial(network.run_or_pause, workspace), tr("Let the training run, or pause it.")
        )
        self.again = kit.button(
            tr("Start again"),
            partial(workspace.train_again, paused=True),
            tr("Go back to random weights and the first example."),
        )
        self.shown = Segments(
            {
                False: (tr("Weights"), tr("The numbers that made this guess.")),
                True: (tr("Changes"), tr("What this example added to each number.")),
            },
            self._show_changes,
        )
        self.shown.choose(False)
        self.moment = kit.label(kind="small")
        bar = kit.row(self.next, self.play, self.again, self.moment, None, self.shown, margins=(16, 4, 16, 4))
        self.controls = kit.box(bar, "strip")
        self._caption = kit.label(
            tr("Each example nudges the numbers to favour the true word. Orange is below 0, blue above."),
            "small",
            True,
        )
        self._caption.setContentsMargins(16, 0, 16, 6)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.picture)
        kit.column(self._stack, self._caption, self.controls, gap=0, on=self).setStretch(0, 1)

    def _show_changes(self, as_changes: bool) -> None:
        self.picture.as_changes = as_changes
        self.picture.update()

    def refresh(self, changes: Change) -> None:
        run, playback = self.workspace.run, self.workspace.playback
        if run is None or run.film is None or run.corpus is None:
            return
        for part in (self.controls, self._caption):
            part.setVisible(run.settings.negative == 0)
        self.play.setText(tr("Pause") if playback.is_training and playback.is_playing else tr("Run"))
        self.next.setText(tr("Next example") if playback.is_training else tr("Step from the start"))
        epoch, epochs = run.film.frames[-1].epoch, run.settings.epochs
        self.moment.setText(tr("Pass {epoch:,.1f} of {epochs:,}", epoch=epoch, epochs=epochs))
        if run.settings.negative:
            self._offer_a_small_one()
        elif run.film.example:
            self.ask(partial(network.dissect, run.corpus, run.film.example), self._show)
        elif playback.is_training and playback.watch.paused and not playback.watch.steps_asked:
            playback.step(one_example=True)  # There is nothing to draw before the first example.
        elif not playback.is_training or self.picture.anatomy is None:
            self.empty.say(tr("No example yet"), tr("Take a step to send one through the network."))
            self._stack.setCurrentWidget(self.empty)

    def _show(self, anatomy: network.Anatomy) -> None:
        self.picture.anatomy = anatomy
        self.picture.setAccessibleDescription(f"{anatomy.task}. {anatomy.loss_formula}")
        self._stack.setCurrentWidget(self.picture)
        self.picture.update()

    def _offer_a_small_one(self) -> None:
        def fewer_words() -> None:
            if draft := self.workspace.draft:
                network.open_network(self.workspace, draft.change(max_words=_FEW_WORDS, negative=0))

        def one_sentence() -> None:
            method = self.workspace.run.settings.method if self.workspace.run else "cbow"
            start = partial(
                network.open_network, self.workspace, sample_recipe("hello").change(method=method)
            )
            self.workspace.project.before_discarding(start, kept_models_stay=True)

        self.empty.say(
            tr("The network opens up for a small vocabulary"),
            tr("This model scores a few sampled words at each step; the picture needs them all."),
            {
                tr("Open the one-sentence sample"): one_sentence,
                tr("Keep my {count} commonest words", count=_FEW_WORDS): fewer_words,
            },
        )
        self._stack.setCurrentWidget(self.empty)
