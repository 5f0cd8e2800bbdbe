"""Positive pointwise mutual information.

    PMI(x, y) = log2(C[x, y] * N / (S[x] * S[y]))        PPMI = max(0, PMI - log2(shift))

S holds the row sums of C, and N their sum. Context smoothing (Levy, Goldberg and Dagan 2015) raises S[y]
to a power, and rescales so that the contexts still sum to N.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints, Sparse
from explorer.core.jit import kernel
from explorer.core.parallel import balanced_spans
from explorer.core.progress import Steps
from explorer.core.settings import Settings
from explorer.text.cooccurrence import Cooccurrence
from explorer.text.sparse import Block, Span, from_blocks


class Terms(NamedTuple):
    """The numbers in one cell's formula."""

    together: float
    total: float
    word: float
    context: float

    @property
    def pmi(self) -> float:
        return float(np.log2(self.together * self.total / (self.word * self.context)))


@dataclass(frozen=True, eq=False)
class Ppmi:
    matrix: Sparse
    counts: Cooccurrence
    context_sums: Floats
    """S[y] after smoothing."""
    shift: float

    def terms(self, word: int, context: int) -> Terms:
        sums = self.counts.row_sums
        together = float(self.counts.matrix[word, context])
        return Terms(together, float(sums.sum()), float(sums[word]), float(self.context_sums[context]))

    def transposed_rows(self, rows: Span) -> Block:
        """C is symmetric, so swapping the two sums gives the transpose without moving any cell."""
        return _positive_pmi(self.counts, self.context_sums, self.counts.row_sums, self.shift, rows)


def weigh(counts: Cooccurrence, settings: Settings) -> Steps[Ppmi]:
    smoothed = counts.row_sums**settings.smoothing
    context_sums = smoothed * (counts.row_sums.sum() / (smoothed.sum() or 1))
    matrix = yield from from_blocks(
        partial(_positive_pmi, counts, counts.row_sums, context_sums, settings.shift),
        balanced_spans(counts.matrix.indptr, 1 << 19),
        len(context_sums),
        counts.matrix.nnz,
        settings.threads,
    )
    return Ppmi(matrix, counts, context_sums, settings.shift)


def _positive_pmi(
    counts: Cooccurrence, word_sums: Floats, context_sums: Floats, shift: float, rows: Span
) -> Block:
    cells = (counts.matrix.indptr, counts.matrix.indices, counts.matrix.data)
    return _weigh_rows(cells, counts.row_sums.sum() / shift, word_sums, context_sums, *rows)


@kernel
def _weigh_rows(
    cells: tuple[Ints, Ints, Floats],
    total: float,
    word_sums: Floats,
    context_sums: Floats,
    first: int,
    last: int,
) -> tuple[Ints, Ints, Floats]:
    row_starts, contexts, together = cells
    most = row_starts[last] - row_starts[first] + 1
    sizes, columns, values = (
        np.empty(last - first, np.int64),
        np.empty(most, np.int32),
        np.empty(most, np.float32),
    )
    kept = 0
    for word in range(first, last):
        row_start = kept
        for cell in range(row_starts[word], row_starts[word + 1]):
            ratio = together[cell] * total / (word_sums[word] * context_sums[contexts[cell]])
            columns[kept], values[kept] = contexts[cell], np.log2(ratio)
            kept += ratio > 1  # a cell that is not positive is overwritten by the next
        sizes[word - first] = kept - row_start
    return sizes, columns[:kept], values[:kept]
