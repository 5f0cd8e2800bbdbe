"""What GloVe is after: ratios of probabilities, and dot products that fit log counts."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.core.arrays import Floats, Sparse
from explorer.core.training import Weights


def probability_ratios(
    words: Sequence[str], counts: Sparse, first: int, second: int, each: int = 3
) -> list[tuple[str, float, float]]:
    """(k, P(k | first), P(k | second)) for contexts that favour the first, neither, and the second."""
    rows = counts[[first, second]].toarray().astype(np.float64)
    one, other = rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-12)
    seen = np.flatnonzero(rows.any(axis=0))
    # Half a count keeps a context that was seen once from looking infinitely telling.
    floor = 0.5 / max(rows.sum(axis=1).min(), 1)
    leaning = np.log((one[seen] + floor) / (other[seen] + floor))
    if len(seen) > 3 * each:
        by_leaning = np.argsort(-leaning, kind="stable")
        shared = np.argsort(-np.minimum(one, other)[seen] * (np.abs(leaning) < 0.4), kind="stable")
        chosen = np.unique([*by_leaning[:each], *shared[: each - 1], *by_leaning[-each:]])
        seen, leaning = seen[chosen], leaning[chosen]
    return [(words[k], float(one[k]), float(other[k])) for k in seen[np.argsort(-leaning, kind="stable")]]


def fit_of_sample(counts: Sparse, size: int = 500) -> Callable[[Weights], Floats]:
    """A function that gives (log X[i, j], w_i · w~_j + b_i + b~_j) for a fixed sample of cells."""
    cells = np.arange(0, counts.nnz, 1 + counts.nnz // 200_000)
    if len(cells) > size:  # Most cells hold a tiny count; a plain sample would show nothing else.
        chances = counts.data[cells].astype(np.float64) ** 0.8
        cells = np.random.default_rng(0).choice(cells, size, replace=False, p=chances / chances.sum())
    rows, columns = np.searchsorted(counts.indptr, cells, side="right") - 1, counts.indices[cells]

    def fit(weights: Weights) -> Floats:
        estimates = (weights.input[rows] * weights.output[columns]).sum(axis=1)
        if weights.input_bias is not None and weights.output_bias is not None:
            estimates += weights.input_bias[rows] + weights.output_bias[columns]
        return np.stack([np.log(counts.data[cells]), estimates], axis=1)

    return fit
