"""Play, pause, step and scrub: for live training, and for its film afterwards."""

from PySide6.QtCore import QSignalBlocker

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.workspace.playback import SPEEDS
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class FilmBar(View):
    watches = Change.MODEL | Change.VECTORS | Change.PLAYBACK
    may_hide_itself = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self, "strip")
        playback = workspace.playback
        self._icons = {
            playing: kit.icon("pause-fill" if playing else "play-fill") for playing in (False, True)
        }
        self.play = kit.button(
            tr("Play or pause"),
            playback.play_or_pause,
            tr("Pause or resume training, or replay it as a film."),
            "icon",
            "play-fill",
        )
        self.step = kit.button(
            tr("Step"), playback.step, tr("Go one step further, and wait."), "icon", "skip-forward"
        )
        self.again = kit.button(
            tr("Train again"),
            workspace.train_again,
            tr("Train again from the start."),
            "icon",
            "arrow-counter-clockwise",
        )
        self.timeline = kit.slider(
            tr("Timeline"), 0, 1, playback.wind_to, tr("Drag to wind through the training.")
        )
        self.moment = kit.label(kind="small")
        self.moment.setMinimumWidth(104)
        speeds = {seconds: tr(title) for seconds, title in SPEEDS.items()}
        self.speed = kit.combo(
            tr("Speed"), speeds, playback.set_speed, tr("Slow down a training that would be over in a blink.")
        )
        controls = kit.row(self.play, self.step, self.again, gap=0)
        kit.row(controls, self.timeline, self.moment, self.speed, gap=12, margins=(8, 4, 8, 4), on=self)
        self.hide()

    def refresh(self, changes: Change) -> None:
        playback, run = self.workspace.playback, self.workspace.run
        film = playback.film
        self.setVisible(film is not None)
        if film is None or run is None:
            return
        frame = len(film.frames) - 1 if playback.frame is None else playback.frame
        epoch, epochs = film.frames[frame].epoch, run.settings.epochs
        self.play.setIcon(self._icons[playback.is_playing])
        self.timeline.setEnabled(not playback.is_training)
        with QSignalBlocker(self.timeline):
            self.timeline.setMaximum(1000 if playback.is_training else len(film.frames) - 1)
            self.timeline.setValue(round(1000 * epoch / epochs) if playback.is_training else frame)
        self.moment.setText(tr("Pass {epoch:,.1f} of {epochs:,}", epoch=epoch, epochs=epochs))
        kit.choose(self.speed, playback.watch.seconds)
