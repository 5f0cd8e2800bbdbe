"""The uses of a word that best show the sense that a model has learnt."""

import numpy as np

from explorer.analysis.neighbours import cosines
from explorer.core.arrays import Ints
from explorer.core.corpus import Corpus, Tokens
from explorer.core.embedding import Embedding
from explorer.text.concordance import uses

_REACH = 5  # tokens on each side
_MOST_READ = 2000


def typical_first(tokens: Tokens, corpus: Corpus, embedding: Embedding, word: str, leading: int) -> Ints:
    """Every use of `word`, led by the most typical one from each of `leading` stretches of the text.

    The first uses alone would mislead: just after 1900, a word still means what it meant just before.
    """
    positions, number = uses(tokens, word), embedding.index[word]
    if len(positions) <= leading:
        return positions
    likeness = np.zeros(len(tokens.words), np.float32)
    likeness[corpus.token_numbers] = np.maximum(cosines(embedding, embedding.vectors[number]), 0) ** 2
    likeness[corpus.token_numbers[number]] = 0
    read = positions[:: -(-len(positions) // _MOST_READ)]
    sentence = np.searchsorted(tokens.sentence_starts, read, side="right")[:, None]
    around = read[:, None] + np.arange(-_REACH, _REACH + 1)
    inside = (around >= tokens.sentence_starts[sentence - 1]) & (around < tokens.sentence_starts[sentence])
    scores = (likeness[tokens.ids.take(around, mode="clip")] * inside).sum(axis=1)
    best = [
        read[stretch[scores[stretch].argmax()]] for stretch in np.array_split(np.arange(len(read)), leading)
    ]
    return np.concatenate([best, positions[~np.isin(positions, best)]])
