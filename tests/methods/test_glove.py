import numpy as np
import pytest
from scipy.sparse import csr_array

from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.core.training import Pace
from explorer.methods import glove
from explorer.methods.glove_kernel import BIAS_RATE, Cells, Rules, Side, learn, make_scratch
from explorer.methods.training_simd import padded_zeros
from tests.methods.test_word2vec_kernels import slope


def reference_loss(counts, x_max, w, b, context_w, context_b):
    i, j = counts.nonzero()
    misses = (w[i] * context_w[j]).sum(axis=1) + b[i] + context_b[j] - np.log(counts[i, j])
    return (np.minimum(1, (counts[i, j] / x_max) ** 0.75) * misses**2).sum()


def random_counts(words, share):
    random = np.random.default_rng(words)
    counts = np.triu(np.exp(random.normal(1, 2, (words, words))) * (random.random((words, words)) < share))
    return (counts + counts.T).astype(np.float32)


def test_the_weighting_function():
    assert glove.weight(np.array([0, 1, 16, 81, 500]), 81) == pytest.approx([0, 1 / 27, 8 / 27, 1, 1])


@pytest.mark.parametrize(("dimensions", "cells"), [(1, 1), (16, 8), (21, 5), (40, 7)])
def test_a_step_is_adagrad_on_the_gradient(dimensions, cells):
    random = np.random.default_rng(cells)
    counts = np.zeros((12, 12), np.float32)
    counts[3, random.permutation(12)[:cells]] = np.exp(random.normal(2, 2, cells))
    matrix = csr_array(counts)
    sides = [
        Side(padded_zeros(12, dimensions), *random.uniform(0.5, 2, (12, 4)).astype(np.float32).T[:3])
        for _ in "ab"
    ]
    for side in sides:
        side.vectors[:, :dimensions] = random.normal(0, 0.5, (12, dimensions))
    olds = [Side(side.vectors[:, :dimensions].astype(float), *np.array(side[1:], float)) for side in sides]

    def loss():
        return reference_loss(counts, 10, *olds[0][:2], *olds[1][:2])

    first_runs = (matrix.indptr > 0).astype(np.int64)
    one_run = Cells(matrix.indptr.astype(np.int64), matrix.indices, matrix.data, first_runs, np.int32([3]), 1)
    result = learn(*sides, one_run, Rules(dimensions, 10.0, 0.2), 0, 1, make_scratch(dimensions))

    assert result == pytest.approx((loss(), cells), rel=1e-4)
    for side, old in zip(sides, olds, strict=True):
        # As in the paper's program, the factor of 2 from the square is left to the learning rate.
        gradient, bias_gradient = slope(loss, old.vectors) / 2, slope(loss, old.biases) / 2
        squares, bias_squares = (
            old.vector_squares + (gradient**2).mean(axis=1),
            old.bias_squares + bias_gradient**2,
        )
        expected = Side(
            old.vectors - 0.2 * gradient / np.sqrt(squares)[:, None],
            old.biases - 0.2 * BIAS_RATE * bias_gradient / np.sqrt(bias_squares),
            squares,
            bias_squares,
        )
        for found, wanted in zip(side._replace(vectors=side.vectors[:, :dimensions]), expected, strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("threads", [1, 2])
def test_enough_dimensions_fit_every_log_count(threads):
    counts = random_counts(30, 0.6)
    settings = Settings(dimensions=40, epochs=400, learning_rate=0.3, x_max=0.001, threads=threads)
    weights = finish(glove.train(csr_array(counts), settings, Pace())).weights
    fitted = weights.input @ weights.output.T + weights.input_bias[:, None] + weights.output_bias
    assert fitted[counts > 0] == pytest.approx(np.log(counts[counts > 0]), abs=0.02)


def test_an_epoch_reports_the_loss_of_every_cell_once():
    counts = random_counts(16, 0.7)
    steps = glove.train(csr_array(counts), Settings(epochs=1, learning_rate=1e-12, x_max=20), Pace())
    first, *rest = (progress.snapshot for progress in steps if progress.snapshot)
    weights, expected = first.weights, []
    for i, row in enumerate(counts):
        for run in np.split(row.nonzero()[0], range(8, np.count_nonzero(row), 8)):
            cells = np.zeros_like(counts)
            cells[i, run] = row[run]
            parameters = weights.input, weights.input_bias, weights.output, weights.output_bias
            expected.append(reference_loss(cells, 20, *parameters) / len(run))
    assert sorted(checkpoint.loss for checkpoint in rest) == pytest.approx(sorted(expected), rel=1e-4)
