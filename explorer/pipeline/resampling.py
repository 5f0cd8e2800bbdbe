"""Would a word have the same neighbours in a slightly different text? Retraining on resamples tells."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.analysis.neighbours import nearest_to_word
from explorer.core.arrays import Ints
from explorer.core.embedding import Embedding
from explorer.core.progress import Progress, Steps, part
from explorer.pipeline.recipe import Run, needed
from explorer.pipeline.runner import retrain
from explorer.text.excerpts import resampled

RESAMPLES = 5
_FEWEST_WORDS = 30  # among fewer, a word could hardly leave the top ten


@dataclass(frozen=True, eq=False)
class Resample:
    """Directions alone, a byte a number, so that all five take little more room than the model itself."""

    words: Sequence[str]
    directions: Ints

    @classmethod
    def of(cls, embedding: Embedding) -> "Resample":
        vectors = embedding.vectors
        largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True, initial=0), 1e-30)
        return cls(embedding.words, np.rint(vectors / largest * 127).astype(np.int8))

    def nearest(self, word: str, top: int) -> list[str]:
        if word not in self.words:
            return []
        embedding = Embedding(self.words, self.directions.astype(np.float32))
        return [other for other, _ in nearest_to_word(embedding, self.words.index(word), top)]


def can_resample(run: Run) -> bool:
    finished = run.embedding is not None and not (run.embedding.partial or run.preview)
    return (
        finished
        and run.tokens is not None
        and run.corpus is not None
        and len(run.corpus.words) >= _FEWEST_WORDS
    )


def train_on_resamples(run: Run) -> Steps[tuple[Resample, ...]]:
    """One at a time, each with a seed of its own, so that the luck of training is tested too."""
    resamples = []
    for number in range(RESAMPLES):
        seed = (run.settings.seed + 1 + number) % 2**31
        resamples.append((yield from part(_one(run, seed), number / RESAMPLES, (number + 1) / RESAMPLES)))
    return tuple(resamples)


def _one(run: Run, seed: int) -> Steps[Resample]:
    corpus = yield from part(resampled(needed(run.corpus), seed), 0, 0.03)
    embedding = yield from part(retrain(run, corpus, seed), 0.03, 1)
    yield Progress(1)
    return Resample.of(embedding)


def times_near(resamples: Sequence[Resample], word: str, top: int) -> Counter[str]:
    """In how many resamples each other word is among the `top` nearest to `word`."""
    return Counter(other for resample in resamples for other in resample.nearest(word, top))
