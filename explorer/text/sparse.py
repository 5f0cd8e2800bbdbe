"""Makes a sparse matrix from blocks of rows, on several threads."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy

from explorer.core.arrays import Floats, Ints, Sparse
from explorer.core.parallel import CORES, in_parallel, spans
from explorer.core.progress import Progress, Steps

Span = tuple[int, int]
Block = tuple[Ints, Ints, Floats]
"""The number of cells in each row, their columns, and their values."""


def from_blocks(
    block_of: Callable[[Span], Block], rows: Sequence[Span], width: int, most: int, threads: int = CORES
) -> Steps[Sparse]:
    """`most` bounds the number of cells. Blocks are copied in as they come, so they never pile up."""
    room = min(most, 1 << 28)  # Pages that are never written cost no memory.
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    sizes: list[Ints] = [np.zeros(1, np.int64)]
    end = 0
    for first, last in spans(len(rows), 4 * threads):
        for block_sizes, block_columns, block_values in in_parallel(block_of, rows[first:last], threads):
            start, end = end, end + len(block_columns)
            if end > len(columns):
                for array in (columns, values):
                    array.resize(end + end // 8, refcheck=False)
            columns[start:end], values[start:end] = block_columns, block_values
            sizes.append(block_sizes)
        yield Progress(last / len(rows))
    for array in (columns, values):
        array.resize(end, refcheck=False)
    row_starts = np.cumsum(np.concatenate(sizes)).astype(np.int32)
    return scipy.sparse.csr_array((values, columns, row_starts), shape=(len(row_starts) - 1, width))
