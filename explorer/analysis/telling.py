"""How much a word deserves a label. The stop lists help, but it works in any language without them.

A telling word is used often, yet in its own kind of company: its vector is long for its frequency, and
points away from the direction that the very commonest words share.
"""

from functools import cache

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, lengths, unit_rows
from explorer.core.places import RESOURCES
from explorer.core.settings import Settings
from explorer.text.vocabulary import stop_words

_JUDGED = 30_000  # rarer words simply follow in order of frequency


def frequencies(embedding: Embedding) -> Floats:
    """Each word's share of the text. A vector file gives only the order, so Zipf's law stands in."""
    counts = 1 / (np.arange(len(embedding.words)) + 3.0) if embedding.counts is None else embedding.counts
    return counts / counts.sum()


def telling_scores(embedding: Embedding, by_vectors: bool = True) -> Floats:
    """Higher is better. A difference of 1 is worth as much as being e times as frequent."""
    share = frequencies(embedding)
    crowd = 0.15 / np.sqrt(len(share))  # words above this share are mostly function words
    scores = np.log(np.minimum(share, crowd / 8)) - 1.5 * np.log(np.maximum(share / crowd, 1))
    scores[_JUDGED:] -= 8
    scores[:_JUDGED] -= [
        4 * is_slight(word) or 2 * (word in _vague_words()) for word in embedding.words[:_JUDGED]
    ]
    if by_vectors:
        vectors, weights = embedding.vectors[:_JUDGED], share[:_JUDGED].astype(np.float32)
        units = unit_rows(vectors)
        own_company = -(units @ unit_rows(weights @ units))
        length = lengths(vectors - weights @ vectors / weights.sum())
        scores[:_JUDGED] += 0.3 * _among_peers(own_company) + 0.4 * _among_peers(length)
    return scores


def with_kinship(scores: Floats, words: Ints, cosines: Floats) -> Floats:
    """The scores, raised for those of `words` that are one of a kind with many members, as “wheat” is.

    `cosines` are theirs with some of their further neighbours.
    """
    raised = scores.copy()
    if cosines.size:
        raised[words] += 0.7 * _among_peers(cosines.mean(axis=1))
    return raised


def is_slight(word: str) -> bool:
    """Numbers, marks, contractions, scraps of one or two alphabetic letters, and known function words."""
    scrap = len(word) < 3 and len(word.encode()) < 3 * len(word)
    return scrap or not word[:1].isalpha() or "'" in word or word.lower() in _function_words()


@cache
def _function_words() -> frozenset[str]:
    return stop_words(Settings(stop_list="both"))


@cache
def _vague_words() -> frozenset[str]:
    """Words that are worth counting, but fit any subject and so name none."""
    return frozenset((RESOURCES / "stop_words/vague.txt").read_text("utf-8").split())


def _among_peers(values: Floats) -> Floats:
    """Standard scores, each within a band of words of like frequency."""
    bands = np.split(values, [edge for edge in (400, 1000, 2500, 6000, 14_000) if edge < len(values) - 100])
    return np.concatenate([np.clip((band - band.mean()) / (band.std() + 1e-9), -3, 2) for band in bands])
