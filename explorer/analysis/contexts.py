"""What the counts say about a word, and about why two words are near."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.analysis.neighbours import Scored, best
from explorer.core.arrays import Floats, Sparse
from explorer.core.embedding import unit_rows


@dataclass(frozen=True)
class Reasons:
    cosine: float
    """Of the two PPMI rows."""
    shared: list[Scored]
    """Contexts by their term in that cosine. All the terms add up to it."""
    only_first: list[Scored]
    only_second: list[Scored]

    @property
    def shares(self) -> list[Scored]:
        """The shared contexts, each with its part of the cosine."""
        return [Scored(word, term / self.cosine) for word, term in self.shared]


def strongest_contexts(
    words: Sequence[str], counts: Sparse, ppmi: Sparse, word: int, top: int
) -> list[Scored]:
    """Scores are PPMI. The choice also weighs the count, since one chance meeting gives a high PPMI."""
    strength = _row(ppmi, word)
    return _best_positive(words, strength * np.log1p(_row(counts, word)), strength, top, word)


def why_near(
    words: Sequence[str], counts: Sparse, ppmi: Sparse, first: int, second: int, top: int
) -> Reasons:
    one, other = _row(ppmi, first), _row(ppmi, second)
    terms = unit_rows(one) * unit_rows(other)

    def apart(word: int, own: Floats, rival: Floats) -> list[Scored]:
        return _best_positive(
            words, own * (rival == 0) * np.log1p(_row(counts, word)), own, top, first, second
        )

    shared = _best_positive(words, terms, terms, top, first, second)
    return Reasons(float(terms.sum()), shared, apart(first, one, other), apart(second, other, one))


def _row(matrix: Sparse, number: int) -> Floats:
    return matrix[[number]].toarray()[0].astype(np.float64)


def _best_positive(
    words: Sequence[str], rank: Floats, shown: Floats, top: int, *leave_out: int
) -> list[Scored]:
    rank = np.where(rank > 0, rank, -np.inf)
    rank[list(leave_out)] = -np.inf
    chosen = np.argsort(-rank, kind="stable")[:top]
    return best([words[number] for number in chosen], np.where(rank[chosen] > 0, shown[chosen], -np.inf), top)
