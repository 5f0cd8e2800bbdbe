"""word2vec (Mikolov et al. 2013): CBOW guesses a word from its context, skip-gram the context from a word."""

from math import log
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.corpus import Corpus
from explorer.core.parallel import CORES
from explorer.core.progress import Progress, Steps
from explorer.core.settings import Settings
from explorer.core.training import Pace, Trained, Weights
from explorer.methods import softmax
from explorer.methods import word2vec_kernels as kernels
from explorer.methods.training import (
    FEWEST_CHUNKS,
    parallel_chunks,
    random_rows,
    scattering_stride,
    supervise,
)
from explorer.methods.training_simd import LANES, padded_zeros
from explorer.methods.training_text import MARGIN, read, words_with_context


def automatic(method: str, tokens: int, words: int) -> dict[str, Any]:
    small = words <= 100
    return {
        "window": 2 if small else 5 if tokens < 200_000 else 10,
        "dimensions": max(2, min(100, words // 4)),
        "epochs": max(3, min(300, round(20 * (1e6 / tokens) ** 0.4))),
        "learning_rate": 0.1 if method == "cbow" else 0.05,
        "negative": 0 if small else 5,
        "subsample": 0.0 if small else max(1e-4, min(1e-2, 100 / tokens)),
        "vectors": "input",
        "threads": 1 if tokens < 200_000 else CORES,
    }


def train(corpus: Corpus, settings: Settings, pace: Pace) -> Steps[Trained]:
    """Trains by negative sampling, or by the full softmax if `settings.negative` is 0."""
    if settings.negative == 0:
        return (yield from softmax.train(corpus, settings, pace))
    dimensions, window, negative = settings.dimensions, settings.window, settings.negative
    random = np.random.default_rng(settings.seed)
    used = yield from words_with_context(corpus)
    w1 = yield from random_rows(used, dimensions, 1 / dimensions, random)
    w2 = padded_zeros(len(used), dimensions)
    text = read(corpus, window, settings.subsample, random)

    cbow = settings.method == "cbow"
    kept = float(corpus.counts @ (text.keep_up_to / 2**32)) / len(corpus.ids)
    groups = -(-(negative + 1) // kernels.GROUP)
    rows = 2 * groups + window / 4 if cbow else groups * (window + 3) / 2
    token_cost = 4 + kept * rows * (15 + dimensions / 4)
    length = max(1, min(512, int(1e6 / token_cost), len(corpus.ids) * settings.epochs // (4 * FEWEST_CHUNKS)))
    passages = -(-len(corpus.ids) // length)
    visits = passages * settings.epochs
    schedule = kernels.Schedule(
        length, passages, scattering_stride(passages), visits, settings.learning_rate, negative
    )
    noise = noise_words(corpus.counts * used, 4 * (length + 8) * (negative + kernels.GROUP), random)
    yield Progress(0)

    def learn(first: int, stop: int) -> tuple[float, int]:
        passage = kernels.Passage(*np.zeros((3, length + 2 * MARGIN * window + 16), np.int32))
        scratch = padded_zeros(3, max(dimensions, 2 * window * kernels.GROUP + LANES))
        run = kernels.run_cbow if cbow else kernels.run_skipgram
        return run(w1, w2, text, schedule, noise, passage, scratch, first, stop)

    chunks = parallel_chunks(learn, visits, min(length, len(corpus.ids)) * token_cost, settings.threads)
    weights = Weights(w1[:, :dimensions], w2[:, :dimensions])
    return (yield from supervise(weights, chunks, settings.epochs, untrained_loss=log(2)))


def noise_words(counts: Ints, fewest: int, random: np.random.Generator) -> Ints:
    """A long shuffled list in which each word's share follows its count to the power 0.75."""
    size = max(fewest, 2**16, 32 * len(counts))
    shares: Floats = np.cumsum(counts**0.75 + 1e-30)
    ends = np.rint(shares * (size / shares[-1])).astype(np.int64)
    noise = np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))
    random.shuffle(noise)
    return noise
