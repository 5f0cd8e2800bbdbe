"""GloVe's AdaGrad step, for one word i and a run of up to eight of its contexts j.

    miss = w[i] · w~[j] + b[i] + b~[j] - log X[i, j]            error = f(X[i, j]) × miss
    gradients: error × w~[j] for w[i], error × w[i] for w~[j], and the error itself for both biases
    squares += gradient²                                         parameter -= rate × gradient / √squares

A vector has one sum of squares, the mean over its dimensions, where the paper has one for each.
The loops over `d` take 16 dimensions at a time, of all eight contexts at once (see `training_simd`).
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints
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
BIAS_RATE = 3
"""Biases take steps this many times larger. Slow ones would leave the vectors to model word frequency."""

# A first row of scratch for numbers that belong to each context, and a second for the gradient of w[i].
_ERRORS, _STEPS, _BIASES, _VECTOR_SQUARES, _BIAS_SQUARES = range(0, 5 * RUN, RUN)


class Side(NamedTuple):
    """The parameters of the words, or of the contexts, with AdaGrad's sums of squared gradients."""

    vectors: Floats
    biases: Floats
    vector_squares: Floats
    bias_squares: Floats


class Cells(NamedTuple):
    """X in CSR form, with each row cut into runs. Visit n goes to run `n × stride`, modulo their number."""

    row_starts: Ints
    columns: Ints
    counts: Floats
    first_runs: Ints
    run_rows: Ints
    stride: int


class Rules(NamedTuple):
    dimensions: int
    x_max: float
    rate: float


def make_scratch(dimensions: int) -> Floats:
    return padded_zeros(2, max(dimensions, _BIAS_SQUARES + LANES))


@block_kernel
def learn(
    words: Side, contexts: Side, cells: Cells, rules: Rules, first: int, stop: int, scratch: Floats
) -> tuple[float, int]:
    """Makes the visits `first:stop`. Returns the summed loss and the number of cells."""
    width, runs, log_x_max = words.vectors.shape[1], len(cells.run_rows), np.log(rules.x_max)
    loss, seen = 0.0, 0
    run = first % runs * cells.stride % runs
    for _ in range(first, stop):
        i, j, places, size = _cells_of(cells, run)
        run = (run + cells.stride) % runs
        next_i, next_j = _look_ahead(cells, run, contexts)

        # Forward.
        products, squares = zeros_for(j), zeros_for(i)
        for d in range(0, width, LANES):
            w = load(words.vectors, i, d)
            products += w * load(contexts.vectors, j, d)
            squares += w * w
        log_counts, biases = log(gather(cells.counts, places)), gather(contexts.biases, j)
        misses = row_sums(products) + words.biases[i] + biases - log_counts
        errors = where((1 << size) - 1, exp(POWER * at_most(log_counts - log_x_max, 0)) * misses, 0)
        loss += total(errors * misses)
        seen += size

        # Each context's step size and bias.
        vector_squares = gather(contexts.vector_squares, j) + errors * errors * (
            total(squares) / rules.dimensions
        )
        bias_squares = gather(contexts.bias_squares, j) + errors * errors
        store(scratch, 0, _ERRORS, errors)
        store(scratch, 0, _STEPS, -rules.rate * errors / sqrt(vector_squares))
        store(scratch, 0, _BIASES, biases - BIAS_RATE * rules.rate * errors / sqrt(bias_squares))
        store(scratch, 0, _VECTOR_SQUARES, vector_squares)
        store(scratch, 0, _BIAS_SQUARES, bias_squares)
        for n in range(size):
            context = np.uint32(cells.columns[places[0] + n])
            contexts.biases[context] = scratch[0, _BIASES + n]
            contexts.vector_squares[context] = scratch[0, _VECTOR_SQUARES + n]
            contexts.bias_squares[context] = scratch[0, _BIAS_SQUARES + n]

        # The contexts' vectors, and the word's gradient summed over the run.
        pulls, steps, squares = column(scratch, _ERRORS, j), column(scratch, _STEPS, j), zeros_for(i)
        for d in range(0, width, LANES):
            prefetch(words.vectors, (next_i, d))
            for row in next_j:
                prefetch(contexts.vectors, (row, d))
            gradient = sum_rows(pulls * load(contexts.vectors, j, d))
            add_to(contexts.vectors, j, d, steps * load(words.vectors, i, d))
            store(scratch, 1, d, gradient)
            squares += gradient * gradient

        # The word's vector and bias.
        words.vector_squares[i] += total(squares) / rules.dimensions
        step = -rules.rate / np.sqrt(words.vector_squares[i])
        for d in range(0, width, LANES):
            add_to(words.vectors, i, d, step * load(scratch, 1, d))
        error = total(errors)
        words.bias_squares[i] += error * error
        words.biases[i] -= BIAS_RATE * rules.rate * error / np.sqrt(words.bias_squares[i])
    return loss, seen


@inlined
def _cells_of(cells: Cells, run: int) -> Any:
    """A run's row, columns, places in the CSR arrays, and size. A short run repeats its last cell."""
    row = np.uint32(cells.run_rows[np.uint64(run)])
    start = cells.row_starts[row] + (run - cells.first_runs[row]) * RUN
    last = min(start + RUN, cells.row_starts[row + 1]) - 1
    a, b, c, d = start, min(start + 1, last), min(start + 2, last), min(start + 3, last)
    e, f, g, h = min(start + 4, last), min(start + 5, last), min(start + 6, last), last
    j = cells.columns
    return row, (j[a], j[b], j[c], j[d], j[e], j[f], j[g], j[h]), (a, b, c, d, e, f, g, h), last + 1 - start


@inlined
def _look_ahead(cells: Cells, run: int, contexts: Side) -> Any:
    """The row and columns of the next run. Starts to fetch what it, and the runs after it, will look up."""
    runs = len(cells.run_rows)
    prefetch(cells.run_rows, (run + 6 * cells.stride) % runs)
    _, _, places, _ = _cells_of(cells, (run + 2 * cells.stride) % runs)
    for place in (places[0], places[-1]):
        prefetch(cells.columns, place)
        prefetch(cells.counts, place)
    i, j, _, _ = _cells_of(cells, run)
    for context in j:
        prefetch(contexts.biases, context)
    return i, j
