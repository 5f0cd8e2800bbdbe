"""The text as both kinds of word2vec trainer read it."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.corpus import Corpus
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps
from explorer.methods.training import random_bits
from explorer.methods.training_simd import inlined
from explorer.text.cooccurrence import keep_chances

MARGIN = 10
"""Context is looked for this many windows away at most, however many words between are thinned out."""


class Text(NamedTuple):
    ids: Ints
    sentence_starts: Ints
    keep_up_to: Ints
    """uint32, per word: a use is kept if 32 random bits come to no more than this."""
    window: int
    key: int
    """Fixes every random choice."""


def read(corpus: Corpus, window: int, subsample: float, random: np.random.Generator) -> Text:
    chances = np.asarray(keep_chances(corpus.counts, subsample), np.float64)
    keep_up_to = (chances * (2**32 - 1)).astype(np.uint32)
    return Text(corpus.ids, corpus.sentence_starts, keep_up_to, window, int(random.integers(2**62)))


def words_with_context(corpus: Corpus) -> Steps[Bools]:
    """Which words ever share a sentence with another."""
    alone = np.zeros(len(corpus.words), np.int64)
    for first, stop in spans(len(corpus.sentence_starts) - 1, 2**20):
        starts = corpus.sentence_starts[first : stop + 1]
        alone += np.bincount(corpus.ids[starts[:-1][np.diff(starts) == 1]], minlength=len(alone))
        yield Progress(0)
    return alone < corpus.counts


@inlined
def is_kept(text: Text, epoch: int, position: int) -> bool:
    """Subsampling: common words are skipped at random, differently in each epoch."""
    chance = text.keep_up_to[np.uint32(text.ids[np.uint64(position)])]
    return random_bits(text.key, epoch * len(text.ids) + position) <= chance


@inlined
def sentence_at(text: Text, position: int) -> int:
    low, high = 0, len(text.sentence_starts) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if text.sentence_starts[middle] <= position:
            low = middle
        else:
            high = middle
    return low


@inlined
def learning_rate_at(first_rate: float, fraction: float) -> float:
    """Falls in a straight line to almost nothing."""
    return first_rate * (1 - 0.9999 * fraction)
