"""Joins the blocks of rows that threads have made into one sparse matrix."""

import numpy as np
import scipy

from explorer.core.arrays import Floats, Ints, Sparse
from explorer.core.progress import Progress, Steps


def stack_rows(blocks: list[tuple[Ints, Ints, Floats]], width: int) -> Steps[Sparse]:
    """Blocks are (cells in each row, columns, values). The list is emptied, which halves the peak memory."""
    row_starts = np.append(0, np.cumsum(np.concatenate([block[0] for block in blocks])))
    cells = int(row_starts[-1])
    columns, values = np.empty(cells, np.int32), np.empty(cells, np.float32)
    end = cells
    while blocks:
        _, block_columns, block_values = blocks.pop()
        start = end - len(block_columns)
        columns[start:end], values[start:end] = block_columns, block_values
        end = start
        yield Progress(1 - end / max(cells, 1))
    return scipy.sparse.csr_array(
        (values, columns, row_starts.astype(np.int32)), shape=(len(row_starts) - 1, width)
    )
