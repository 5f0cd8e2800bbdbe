"""GloVe (Pennington et al. 2014): dot products fitted to the logarithms of co-occurrence counts.

loss = Σ f(X[i, j]) (w[i] · w~[j] + b[i] + b~[j] - log X[i, j])²        over the non-zero X[i, j]
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from explorer.core.arrays import Floats, Ints
from explorer.core.parallel import CORES, balanced_spans
from explorer.core.progress import Progress, Steps
from explorer.core.settings import Settings
from explorer.core.training import Pace, Trained, Weights
from explorer.methods.training import parallel_chunks, random_rows, scattering_stride, supervise
from explorer.methods.training_simd import (
    LANES,
    add_to,
    at_most,
    block_kernel,
    column,
    exp,
    gather,
    inlined,
    load,
    log,
    padded_zeros,
    prefetch,
    row_sums,
    sqrt,
    store,
    sum_rows,
    total,
    where,
    zeros_for,
)

POWER = 0.75
RUN = 8


def automatic(method: str, tokens: int, words: int) -> dict[str, Any]:
    return {
        "window": 2 if words <= 100 else 5 if tokens < 200_000 else 10,
        "dimensions": max(2, min(100, words // 4)),
        "epochs": max(10, min(300, round(30 * (1e6 / tokens) ** 0.3))),
        "learning_rate": 0.1,
        "subsample": 0.0,
        "x_max": 10.0,
        "weighting": "harmonic",
        "vectors": "mean",
        "threads": 1 if tokens < 200_000 else CORES,
    }


def weight(counts: Floats, x_max: float) -> Floats:
    """f(x): how far a count is trusted."""
    return np.minimum(1, (np.asarray(counts) / x_max) ** POWER)


class Side(NamedTuple):
    """The parameters of words, or of contexts, with AdaGrad's sums of squared gradients."""

    vectors: Floats
    biases: Floats
    vector_squares: Floats
    bias_squares: Floats


class Cells(NamedTuple):
    """The CSR arrays of X. Its rows are cut into runs, and each run is one step."""

    row_starts: Ints
    columns: Ints
    counts: Floats
    run_rows: Ints
    first_runs: Ints
    stride: int


def train(matrix: csr_array, settings: Settings, pace: Pace) -> Steps[Trained]:
    dimensions = settings.dimensions
    random = np.random.default_rng(settings.seed)
    sizes = np.diff(matrix.indptr)
    sides = []
    for _ in range(2):
        vectors = padded_zeros(len(sizes), dimensions)
        yield from random_rows(vectors[:, :dimensions], sizes > 0, 0.5 / dimensions, random)
        sides.append(Side(vectors, np.zeros(len(sizes), np.float32), *np.ones((2, len(sizes)), np.float32)))
    words, contexts = sides

    runs = -(-sizes // RUN)
    first_runs = np.concatenate([[0], np.cumsum(runs, dtype=np.int64)])
    run_rows, largest = np.empty(first_runs[-1], np.int32), 1.0
    for start, stop in balanced_spans(first_runs, 2**19):
        run_rows[first_runs[start] : first_runs[stop]] = np.repeat(np.arange(start, stop), runs[start:stop])
        largest = matrix.data[matrix.indptr[start] : matrix.indptr[stop]].max(initial=largest)
        yield Progress(0)
    cells = Cells(
        matrix.indptr.astype(np.int64),
        matrix.indices,
        matrix.data,
        run_rows,
        first_runs,
        scattering_stride(len(run_rows)),
    )

    def learn_runs(first: int, stop: int) -> tuple[float, int]:
        scratch = padded_zeros(2, max(dimensions, 4 * LANES))
        return learn(words, contexts, cells, first, stop, settings.x_max, settings.learning_rate, scratch)

    chunks = parallel_chunks(learn_runs, len(run_rows) * settings.epochs, 80 + dimensions, settings.threads)
    weights = Weights(
        words.vectors[:, :dimensions], contexts.vectors[:, :dimensions], words.biases, contexts.biases
    )
    return (
        yield from supervise(weights, chunks, settings.epochs, untrained_loss=float(np.log(largest)) ** 2)
    )


@inlined
def _run(cells: Cells, run: int) -> Any:
    row = cells.run_rows[np.uint64(run)]
    start = cells.row_starts[row] + (run - cells.first_runs[row]) * RUN
    last = min(start + RUN, cells.row_starts[row + 1]) - 1
    places = (
        start, min(start + 1, last), min(start + 2, last), min(start + 3, last),
        min(start + 4, last), min(start + 5, last), min(start + 6, last), last,
    )  # fmt: skip
    return row, places, last + 1 - start


@inlined
def _columns(cells: Cells, p: Any) -> Any:
    c = cells.columns
    return c[p[0]], c[p[1]], c[p[2]], c[p[3]], c[p[4]], c[p[5]], c[p[6]], c[p[7]]


@block_kernel
def learn(
    words: Side,
    contexts: Side,
    cells: Cells,
    first: int,
    stop: int,
    x_max: float,
    rate: float,
    scratch: Floats,
) -> tuple[float, int]:
    width, runs = words.vectors.shape[1], len(cells.run_rows)
    loss, seen = 0.0, 0
    run = first % runs * cells.stride % runs
    for _ in range(first, stop):
        i, places, size = _run(cells, run)
        j = _columns(cells, places)
        run = (run + cells.stride) % runs
        next_i, next_places, _size = _run(cells, run)
        next_j = _columns(cells, next_places)
        later = _run(cells, (run + 2 * cells.stride) % runs)[1][0]
        prefetch(cells.columns, later)
        prefetch(cells.counts, later)
        prefetch(cells.run_rows, (run + 6 * cells.stride) % runs)

        products, squares = zeros_for(j), zeros_for(i)
        for d in range(0, width, LANES):
            w = load(words.vectors, i, d)
            products += w * load(contexts.vectors, j, d)
            squares += w * w
        log_counts = log(gather(cells.counts, places))
        trust = exp(POWER * at_most(log_counts - np.log(x_max), 0))
        miss = row_sums(products) + words.biases[i] + gather(contexts.biases, j) - log_counts
        errors = where((1 << size) - 1, trust * miss, 0)
        loss += total(errors * miss)
        seen += size

        vector_squares = gather(contexts.vector_squares, j) + errors * errors * (total(squares) / width)
        bias_squares = gather(contexts.bias_squares, j) + errors * errors
        store(scratch, 0, 0, errors)
        store(scratch, 0, 8, -rate * errors / sqrt(vector_squares))
        store(scratch, 0, 16, vector_squares)
        store(scratch, 0, 24, bias_squares)
        store(scratch, 0, 32, rate * errors / sqrt(bias_squares))
        for n in range(size):
            word = cells.columns[places[0] + n]
            contexts.vector_squares[word] = scratch[0, 16 + n]
            contexts.bias_squares[word] = scratch[0, 24 + n]
            contexts.biases[word] -= scratch[0, 32 + n]

        pulls, steps, squares = column(scratch, 0, j), column(scratch, 8, j), zeros_for(i)
        for d in range(0, width, LANES):
            for row in next_j:
                prefetch(contexts.vectors, (row, d))
            prefetch(words.vectors, (next_i, d))
            gradient = sum_rows(pulls * load(contexts.vectors, j, d))
            add_to(contexts.vectors, j, d, steps * load(words.vectors, i, d))
            store(scratch, 1, d, gradient)
            squares += gradient * gradient
        words.vector_squares[i] += total(squares) / width
        step = -rate / np.sqrt(words.vector_squares[i])
        for d in range(0, width, LANES):
            add_to(words.vectors, i, d, step * load(scratch, 1, d))
        error = total(errors)
        words.bias_squares[i] += error * error
        words.biases[i] -= rate * error / np.sqrt(words.bias_squares[i])
    return loss, seen
