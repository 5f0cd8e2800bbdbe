"""The stages of the work, how long is left, and Stop."""

import time
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar

from explorer.core.jit import is_compiling
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.pipeline.runner import LAY_OUT, stage_titles
from explorer.plots import theme
from explorer.workspace.workspace import Workspace


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 90:
        return tr(
            "about {seconds} s left",
            seconds=max(1, round(seconds)) if seconds < 20 else 5 * round(seconds / 5),
        )
    return tr("about {minutes:,} min left", minutes=round(seconds / 60))


class StatusStrip(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self, "strip")
        self.stages = QLabel(textFormat=Qt.TextFormat.RichText)
        kit.set_kind(self.stages, "small")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName(tr("Progress"))
        self.note = kit.label(kind="small")
        self.stop = kit.button(
            tr("Stop"), workspace.stop, tr("Stop the work, and keep what there is so far."), "chip"
        )
        kit.row(self.stages, None, self.note, self.bar, self.stop, gap=12, margins=(16, 0, 8, 0), on=self)
        self.setFixedHeight(33)
        self._shown_at, self._lanes = 0.0, ["not shown yet"]

    def keep_up(self) -> None:
        """Called on every tick, since progress is not a change of state."""
        workspace, jobs = self.workspace, self.workspace.jobs.shown()
        if jobs and list(jobs) == self._lanes and time.monotonic() - self._shown_at < 0.1:
            return
        self._shown_at, self._lanes = time.monotonic(), list(jobs)
        self.setVisible(bool(jobs) or workspace.draft is not None)
        self.bar.setVisible(bool(jobs))
        self.stop.setVisible(bool(jobs))
        lane = "model" if "model" in jobs else next(iter(jobs), "")
        job = jobs.get(lane)
        if job and lane not in ("model", "layout"):
            self.stages.setText(escape(tr(job.title)))
        elif workspace.draft:
            stage = "" if job is None else LAY_OUT if lane == "layout" else job.progress.stage
            self._show_stages(stage_titles(workspace.draft, workspace.run), stage)
        if job is None:
            embedding = workspace.run.embedding if workspace.run else None
            self.note.setText(
                tr("Stopped early: these vectors are partial.") if embedding and embedding.partial else ""
            )
            return
        self.bar.setValue(round(1000 * job.progress.fraction))
        if is_compiling():
            self.note.setText(tr("Preparing for this computer. This happens only the first time."))
        elif lane == "model" and workspace.playback.watch.paused:
            self.note.setText(tr("Paused"))
        elif lane == "model" and workspace.run and workspace.run.preview:
            self.note.setText(
                " ".join([tr("This first map splits words at spaces."), time_left(job.seconds_left())])
            )
        else:
            self.note.setText(time_left(job.seconds_left()))

    def _show_stages(self, titles: list[str], current: str) -> None:
        accent = theme.current().accent
        names = (
            f'<b style="color:{accent}">{escape(tr(title))}</b>' if title == current else escape(tr(title))
            for title in titles
        )
        self.stages.setText(" &nbsp;›&nbsp; ".join(names))
