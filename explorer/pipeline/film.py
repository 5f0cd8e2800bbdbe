"""Training as something to watch: live positions, the loss, pausing and stepping, and a film to replay."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.analysis.layout import LiveLayout
from explorer.core.arrays import Floats, Ints
from explorer.core.corpus import Corpus
from explorer.core.embedding import Embedding, lengths, unit_rows
from explorer.core.progress import Progress, Steps
from explorer.core.training import Checkpoint, Example, Pace, Trained, Weights

Results = dict[str, Any]
Fit = Callable[[Weights], Floats]

LIVE_WORDS = 1500
FRAMES = 96
_FILM_BYTES = 96 << 20
_LOSS_POINTS = 400
_INTERVAL = 1 / 12  # seconds between live updates
_COPYING = 0.02  # of the time, at most, goes to copying every word's vector
_LAYOUT_STEPS = 1000  # over a whole run, at least


@dataclass
class Watch:
    """The viewer's controls. The window sets them; the training job reads them between its steps."""

    paused: bool = False
    steps_asked: int = 0
    seconds: float = 0
    """Training is slowed, where need be, to last this long."""
    pace: Pace = field(default_factory=Pace)


@dataclass(frozen=True, eq=False)
class Frame:
    epoch: float
    points: Floats
    """Of the `LIVE_WORDS` commonest words."""
    units: Ints
    """int8: 127 times the unit vectors of as many of the commonest words as the film has room for."""


@dataclass(frozen=True, eq=False)
class Film:
    frames: tuple[Frame, ...]
    """The last is the present moment."""
    losses: Floats
    """Rows of (epoch, mean loss)."""
    words_per_second: float
    """Of the time spent training, not waiting."""
    example: Example | None = None
    fit: Floats | None = None
    """GloVe only: rows of (log count, the model's estimate of it) for a sample of the cells."""
    vectors: str = ""
    """Which were filmed. The setting of that name can change afterwards, without training again."""

    def similarity(self, first: int, second: int) -> Floats | None:
        """The cosine of two words in each frame, unless one is too rare to have been filmed."""
        if max(first, second) >= len(self.frames[0].units):
            return None
        pairs = unit_rows(np.array([frame.units[[first, second]] for frame in self.frames], np.float32))
        return (pairs[:, 0] * pairs[:, 1]).sum(axis=1)


def word_vectors(weights: Weights, choice: str, words: int | None = None) -> Floats:
    """A copy, since a trainer's weights keep changing. `words` takes only that many of the commonest."""
    if choice != "mean":
        return np.array(getattr(weights, choice)[:words], order="C")
    vectors = np.add(weights.input[:words], weights.output[:words], order="C")
    vectors *= 0.5
    return vectors


def _in_bytes(vectors: Floats) -> Ints:
    scaled = vectors * (127 / np.maximum(lengths(vectors), 1e-30))[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8)


def filmed(
    training: Steps[Trained], corpus: Corpus, choice: str, watch: Watch, fit: Fit | None
) -> Steps[Results]:
    """Frames are developed on a second thread while the trainer carries on."""
    camera = _Camera(corpus, fit)
    developing: Future[Results] | None = None
    steps_taken, shot_at, shot_fraction, fraction = watch.steps_asked, -np.inf, 0.0, 0.0
    due = time.monotonic()  # when slow motion lets this much be done
    with ThreadPoolExecutor(1, thread_name_prefix="film") as darkroom:
        while True:
            began = time.monotonic()
            try:
                progress = next(training)
            except StopIteration as end:
                trained: Trained = end.value
                break
            now = time.monotonic()
            camera.note(progress, now - began)
            due = max(due, began - 0.05) + watch.seconds * (progress.fraction - fraction)
            fraction = progress.fraction
            if progress.snapshot is None:
                yield Progress(fraction)
                continue

            leisure = watch.paused or now < due or fraction - shot_fraction > 4 / FRAMES or shot_at < 0
            if developing and (leisure or developing.done()):
                yield Progress(fraction, developing.result())
                developing = None
            if developing is None and (leisure or now - shot_at > _INTERVAL):
                developing = darkroom.submit(camera.shot(progress, choice, whole=leisure))
                shot_at, shot_fraction = min(max(shot_at + _INTERVAL, now - _INTERVAL), now), fraction
            if developing and leisure:
                yield Progress(fraction, developing.result())
                developing = None
            yield Progress(fraction)
            while steps_taken == watch.steps_asked if watch.paused else time.monotonic() < due:
                time.sleep(0.005)
                yield Progress(fraction)
            steps_taken = min(steps_taken + 1, watch.steps_asked) if watch.paused else watch.steps_asked
        wait([developing] if developing else [])
    last = replace(camera.latest, weights=trained.weights)
    return {"trained": trained, "film": camera.shot(Progress(fraction, last), choice, whole=True)()["film"]}


class _Camera:
    latest: Checkpoint
    _embedding: Embedding

    def __init__(self, corpus: Corpus, fit: Fit | None) -> None:
        self._fit = fit
        self._blank = Embedding(corpus.words, np.zeros((0, 0), np.float32), corpus.counts)
        self._tokens = len(corpus.ids)
        self._layout = LiveLayout(min(len(corpus.words), LIVE_WORDS))
        self._kept: dict[int, Frame] = {}
        self._losses = np.zeros((_LOSS_POINTS + 1, 3))  # sums of epoch, loss and 1
        self._seconds = self._fraction = self._copy_due = 0.0

    def note(self, progress: Progress, seconds: float) -> None:
        if progress.snapshot is not None:
            self.latest = checkpoint = progress.snapshot
            if np.isfinite(checkpoint.loss):
                self._seconds += seconds
                self._losses[int(progress.fraction * _LOSS_POINTS)] += (checkpoint.epoch, checkpoint.loss, 1)

    def shot(self, progress: Progress, choice: str, whole: bool) -> Callable[[], Results]:
        """Copies what the trainer is about to change, and returns the slow remainder as a function.

        Unless `whole`, a large embedding is renewed less often than the places on the map.
        """
        checkpoint, fraction, began = progress.snapshot, progress.fraction, time.monotonic()
        filmed_words = _FILM_BYTES // (FRAMES * checkpoint.weights.input.shape[1])
        if whole or began >= self._copy_due:
            vectors = word_vectors(checkpoint.weights, choice)
            self._embedding = self._blank.with_vectors(vectors, partial=True)
            self._copy_due = began + (time.monotonic() - began) / _COPYING
        else:
            vectors = word_vectors(checkpoint.weights, choice, max(filmed_words, LIVE_WORDS))
        embedding = self._embedding
        fit = self._fit(checkpoint.weights) if self._fit else None
        sums = self._losses[self._losses[:, 2] > 0]
        speed = checkpoint.epoch * self._tokens / max(self._seconds, 1e-9)

        def develop() -> Results:
            if fraction:
                steps = int(np.clip(_LAYOUT_STEPS * (fraction - self._fraction), 4, 40))
                self._layout.follow(vectors[:LIVE_WORDS], steps, fraction)
            self._fraction = fraction
            points = np.where(vectors[:LIVE_WORDS].any(axis=1, keepdims=True), self._layout.points, np.nan)
            frame = Frame(checkpoint.epoch, points, _in_bytes(vectors[:filmed_words]))
            self._kept[int(np.ceil(fraction * (FRAMES - 1)))] = frame
            losses = sums[:, :2] / sums[:, 2:]
            film = Film(tuple(self._kept.values()), losses, speed, checkpoint.example, fit, choice)
            return {"film": film, "embedding": embedding}

        return develop
