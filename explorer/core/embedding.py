"""Words and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Embedding:
    words: Sequence[str]
    """Distinct, the commonest first."""
    vectors: Floats
    """Finite float32, words x dimensions. A word without any context has a row of zeros."""
    counts: Ints | None = None
    """How often each word occurs. Vector files do not say."""
    partial: bool = False
    """The method had not finished when these vectors were taken."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def lengths(self) -> Floats:
        return lengths(self.vectors)

    @cached_property
    def usable(self) -> Bools:
        return self.lengths > 0

    @cached_property
    def units(self) -> Floats:
        """The vectors at length 1, so that a dot product is a cosine."""
        return unit_rows(self.vectors)

    def with_vectors(self, vectors: Floats, partial: bool) -> "Embedding":
        """The same words at another moment of training. The index is shared, not built again."""
        later = Embedding(self.words, vectors, self.counts, partial)
        vars(later)["index"] = self.index
        return later


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit_rows(vectors: Floats) -> Floats:
    """Each row at length 1. A zero row stays zero."""
    length = lengths(vectors)[..., None]
    return vectors / np.where(length > 0, length, 1)
