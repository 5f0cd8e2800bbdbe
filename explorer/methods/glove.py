"""GloVe (Pennington et al. 2014): dot products fitted to the logarithms of co-occurrence counts.

loss = Σ f(X[i, j]) (w[i] · w~[j] + b[i] + b~[j] - log X[i, j])²        over the non-zero X[i, j]
"""

from math import log
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Sparse
from explorer.core.parallel import CORES, balanced_spans
from explorer.core.progress import Progress, Steps
from explorer.core.settings import Settings
from explorer.core.training import Pace, Trained, Weights
from explorer.methods.glove_kernel import POWER, RUN, Cells, Rules, Side, learn, make_scratch
from explorer.methods.training import (
    automatic_threads,
    parallel_chunks,
    random_rows,
    rounded,
    scattering_stride,
    supervise,
)
from explorer.methods.training_simd import padded_zeros

_FIRST_SQUARES = 0.3
"""Where AdaGrad's sums start. From the usual 1, rare words take too many epochs to move."""


def automatic(method: str, tokens: int, words: int) -> dict[str, Any]:
    """Settings for a text of `tokens` words, `words` of them different.

    Most counts from a small text are noise, and fitting them closely spoils the vectors. So the learning rate
    is low until there are millions of tokens. Up to 100 different words are fitted closely, for study.
    docs/methods.md has the rules as a table.
    """
    tokens = max(tokens, 1)
    most_dimensions = 50 if tokens < 200_000 else 300
    values = {
        "window": 5 if tokens < 200_000 else 15,
        "dimensions": min(max(words // 3, 2), most_dimensions),
        "epochs": round(12 * max(1e6 / tokens, 1) ** 0.25),
        "learning_rate": 0.03 if tokens < 300_000 else rounded(min(0.012 * max(tokens / 1e6, 1) ** 2, 0.05)),
        "subsample": rounded(max(200 / tokens, 3e-5)) if tokens >= 1_500_000 else 0.0,
        "x_max": 3.0 if 200_000 <= tokens < 5_000_000 else 6.0,
        "weighting": "harmonic",
        "vectors": "mean",
        "threads": automatic_threads(tokens),
    }
    return (
        values | {"window": 2, "epochs": 500, "learning_rate": 0.05, "subsample": 0.0}
        if words <= 100
        else values
    )


def weight(counts: Floats, x_max: float) -> Floats:
    """f(x): how far a count is trusted."""
    return np.minimum(1, (np.asarray(counts) / x_max) ** POWER)


def train(matrix: Sparse, settings: Settings, pace: Pace) -> Steps[Trained]:
    """Fits a symmetric matrix of counts. The steps are too small to show one by one, so `pace` is unused."""
    dimensions = settings.dimensions
    cells, totals = yield from _cut_into_runs(matrix)
    words, contexts = _side(totals, dimensions), _side(totals, dimensions)
    for side in (words, contexts):
        # Both sides start alike, so that w and w~ add up instead of partly cancelling.
        random = np.random.default_rng(settings.seed)
        yield from random_rows(side.vectors[:, :dimensions], totals > 0, dimensions**-0.5, random)
    rules = Rules(dimensions, float(settings.x_max), float(settings.learning_rate))

    def visit(first: int, stop: int) -> tuple[float, int]:
        return learn(words, contexts, cells, rules, first, stop, make_scratch(dimensions))

    visits = len(cells.run_rows) * settings.epochs
    chunks = parallel_chunks(visit, visits, 80 + 1.5 * dimensions, min(settings.threads, CORES))
    weights = Weights(
        words.vectors[:, :dimensions], contexts.vectors[:, :dimensions], words.biases, contexts.biases
    )
    return (yield from supervise(weights, chunks, settings.epochs, untrained_loss=log(1 + totals.max()) ** 2))


def _side(totals: Floats, dimensions: int) -> Side:
    # A word's three numbers lie side by side, to be fetched together.
    numbers = np.full((len(totals), 4), _FIRST_SQUARES, np.float32)
    # Unrelated words would have X[i, j] = X[i] X[j] / ΣX. The biases start most of the way there.
    unrelated = np.log(totals / max(totals.sum(), 1e-9) ** 0.5, out=np.zeros_like(totals), where=totals > 0)
    numbers[:, 0] = 0.75 * unrelated
    return Side(padded_zeros(len(totals), dimensions), numbers[:, 0], numbers[:, 1], numbers[:, 2])


def _cut_into_runs(matrix: Sparse) -> Steps[tuple[Cells, Floats]]:
    """The cells, which share the matrix's memory, and each row's total."""
    row_starts = matrix.indptr.astype(np.int64)
    runs = -(-np.diff(row_starts) // RUN)
    first_runs = np.append(0, np.cumsum(runs))
    run_rows, totals = np.empty(first_runs[-1], np.int32), np.zeros(len(runs))
    for start, stop in balanced_spans(first_runs, 2**18):
        run_rows[first_runs[start] : first_runs[stop]] = np.repeat(np.arange(start, stop), runs[start:stop])
        filled = start + np.flatnonzero(runs[start:stop])
        totals[filled] = np.add.reduceat(matrix.data[: row_starts[stop]], row_starts[filled])
        yield Progress(0)
    stride = scattering_stride(len(run_rows))
    return Cells(row_starts, matrix.indices, matrix.data, first_runs, run_rows, stride), totals
