"""Pausing, stepping and slowing live training, and winding through its film afterwards."""

import time
from typing import TYPE_CHECKING

import numpy as np

from explorer.core.embedding import Embedding
from explorer.core.language import mark
from explorer.pipeline.film import Film, Watch
from explorer.workspace.state import Change

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace

SPEEDS = {0.0: mark("Full speed"), 6.0: mark("Easy to follow"), 40.0: mark("Slow motion")}
"""By the least number of seconds that training takes."""
_FRAMES_A_SECOND = 12


class Playback:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.watch = Watch(seconds=6.0)
        self.frame: int | None = None
        """None is the present."""
        self.embedding: Embedding | None = None
        """The vectors of that frame."""
        self._next_frame_at: float | None = None

    @property
    def film(self) -> Film | None:
        run = self._workspace.run
        return run.film if run else None

    @property
    def is_training(self) -> bool:
        workspace, run = self._workspace, self._workspace.run
        return bool(workspace.is_making and run and run.film and run.recipe is workspace.started)

    @property
    def is_playing(self) -> bool:
        return not self.watch.paused if self.is_training else self._next_frame_at is not None

    @property
    def needs_ticks(self) -> bool:
        return self._next_frame_at is not None

    def new_watch(self, paused: bool) -> Watch:
        self.watch = Watch(paused, seconds=self.watch.seconds)
        self.wind_to(None)
        return self.watch

    def set_speed(self, seconds: float) -> None:
        self.watch.seconds = seconds
        self._workspace.changed(Change.PLAYBACK)

    def play_or_pause(self) -> None:
        if self.is_training:
            self.watch.paused = not self.watch.paused
            self.watch.pace.one_example = False
        elif self.is_playing:
            self._next_frame_at = None
        elif self.film:
            self.wind_to(self.frame or 0)
            self._next_frame_at = time.monotonic() + 0.4
        self._workspace.changed(Change.PLAYBACK)

    def step(self, one_example: bool = False) -> None:
        if self.is_training:
            self.watch.pace.one_example = one_example
            self.watch.steps_asked += self.watch.paused
            self.watch.paused = True
        elif self.film:
            self.wind_to(0 if self.frame is None else self.frame + 1)
        self._workspace.changed(Change.PLAYBACK)

    def wind_to(self, frame: int | None) -> None:
        """Shows that frame and stays there. The last frame is the present."""
        film, run, before = self.film, self._workspace.run, self.frame
        self._next_frame_at = None
        if (
            frame is None
            or film is None
            or run is None
            or run.embedding is None
            or frame >= len(film.frames) - 1
        ):
            self.frame = self.embedding = None
        else:
            vectors = film.frames[frame].units.astype(np.float32)
            whole = run.embedding
            if len(vectors) == len(whole.words):
                self.frame, self.embedding = frame, whole.with_vectors(vectors, partial=True)
            else:
                counts = None if whole.counts is None else whole.counts[: len(vectors)]
                self.frame, self.embedding = (
                    frame,
                    Embedding(whole.words[: len(vectors)], vectors, counts, True),
                )
        self._workspace.changed(Change.PLAYBACK if self.frame == before else Change.PLAYBACK | Change.VECTORS)

    def advance(self) -> None:
        if self._next_frame_at is not None and time.monotonic() >= self._next_frame_at:
            self.wind_to((self.frame or 0) + 1)
            if self.frame is not None:
                slowness = 3 if self.watch.seconds == max(SPEEDS) else 1
                self._next_frame_at = time.monotonic() + slowness / _FRAMES_A_SECOND
