"""Skip-gram and CBOW with negative sampling.

A hidden vector h is scored against the true word (label 1) and some noise words (label 0):

    loss = -log σ(h · W2[true]) - Σ log σ(-h · W2[noise])        error = label - σ(h · W2[word])
    W2[word] += rate × error × h                                 h += rate × Σ error × W2[word]

The loops over `d` take 16 dimensions at a time, of six target words at once (see `training_simd`).
Both kernels train on the centre words `first:stop`, and return the summed loss and how many predictions.
"""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats
from explorer.methods.training_simd import (
    LANES,
    add_to,
    at_least,
    at_most,
    block_kernel,
    column,
    exp,
    inlined,
    load,
    log,
    padded_zeros,
    prefetch,
    row_sums,
    stack,
    store,
    sum_rows,
    total,
    where,
    zeros_for,
)
from explorer.methods.word2vec_examples import AHEAD, GROUP, Examples

BATCH = 4
"""CBOW takes this many neighbouring centre words in one step, so that none waits for the one before."""
_STEPS, _HIDDEN, _CHANGE = 0, 1, 1 + BATCH


def make_scratch(dimensions: int, window: int) -> Floats:
    """A row for rate × error, then CBOW's hidden vectors and the changes to them."""
    return padded_zeros(1 + 2 * BATCH, max(dimensions, max(2 * window, BATCH) * GROUP + LANES))


@block_kernel
def skipgram(
    w1: Floats, w2: Floats, examples: Examples, first: int, stop: int, rate: float, scratch: Floats
) -> tuple[float, int]:
    """Each word of a window is a hidden vector that guesses the centre word, all against the same noise.

    Sharing the noise (Ji et al. 2016) makes the step a small matrix product.
    """
    loss, predictions = 0.0, 0
    for centre in range(first, stop):
        size = _context_size(examples, centre)
        _fetch(w1, examples.words[centre + AHEAD])
        losses = zeros_for(centre)
        for group in range(0, examples.targets.shape[1], GROUP):
            targets = _targets(examples, centre, group)
            true, counted, count = _labels(targets, examples.words[centre], group)

            # Forward, for two context words at a time.
            for n in range(0, size, 2):
                one, other = _context(examples, centre, n), _context(examples, centre, min(n + 1, size - 1))
                ones = others = zeros_for(targets)
                for d in range(0, w1.shape[1], LANES):
                    outputs = load(w2, targets, d)
                    ones += outputs * load(w1, one, d)
                    others += outputs * load(w1, other, d)
                both = counted | (counted << GROUP) * (n + 1 < size)
                errors, lost = _errors(row_sums(stack(ones, others)), true | true << GROUP, both)
                store(scratch, _STEPS, n * GROUP, rate * errors)
                losses += lost
            predictions += size * count

            # Backward.
            coming = _targets(examples, centre + 2, group)
            for d in range(0, w1.shape[1], LANES):
                for word in coming:
                    prefetch(w2, (word, d))
                outputs, change = load(w2, targets, d), zeros_for(targets)
                for n in range(size):
                    word = _context(examples, centre, n)
                    steps, hidden = column(scratch, n * GROUP, targets), load(w1, word, d)
                    change += steps * hidden
                    store(w1, word, d, hidden + sum_rows(steps * outputs))
                add_to(w2, targets, d, change)
        loss += total(losses)
    return loss, predictions


@block_kernel
def cbow(
    w1: Floats, w2: Floats, examples: Examples, first: int, stop: int, rate: float, scratch: Floats
) -> tuple[float, int]:
    """The mean of a window is the hidden vector that guesses the centre word.

    As in the word2vec program, each context word gets the whole change to that mean, not just its share.
    """
    loss, predictions = 0.0, 0
    for batch in range(first, stop, BATCH):
        centres = min(BATCH, stop - batch)
        for b in range(centres):
            _fetch(w1, examples.words[batch + b + AHEAD])
            size = _context_size(examples, batch + b)
            for d in range(0, w1.shape[1], LANES):
                store(scratch, _HIDDEN + b, d, 0)
                store(scratch, _CHANGE + b, d, 0)
            share = np.float32(1) / np.float32(size)
            for n in range(size):
                word = _context(examples, batch + b, n)
                for d in range(0, w1.shape[1], LANES):
                    add_to(scratch, _HIDDEN + b, d, share * load(w1, word, d))

        losses = zeros_for(batch)
        for group in range(0, examples.targets.shape[1], GROUP):
            # Forward.
            for b in range(centres):
                targets = _targets(examples, batch + b, group)
                true, counted, count = _labels(targets, examples.words[batch + b], group)
                products = zeros_for(targets)
                for d in range(0, w1.shape[1], LANES):
                    products += load(w2, targets, d) * load(scratch, _HIDDEN + b, d)
                errors, lost = _errors(row_sums(products), true, counted)
                store(scratch, _STEPS, b * GROUP, rate * errors)
                losses += lost
                predictions += count

            # Backward.
            for b in range(centres):
                targets = _targets(examples, batch + b, group)
                coming = _targets(examples, batch + b + BATCH, group)
                steps = column(scratch, b * GROUP, targets)
                for d in range(0, w1.shape[1], LANES):
                    for word in coming:
                        prefetch(w2, (word, d))
                    add_to(scratch, _CHANGE + b, d, sum_rows(steps * load(w2, targets, d)))
                    add_to(w2, targets, d, steps * load(scratch, _HIDDEN + b, d))
        loss += total(losses)

        for b in range(centres):
            for n in range(_context_size(examples, batch + b)):
                word = _context(examples, batch + b, n)
                for d in range(0, w1.shape[1], LANES):
                    add_to(w1, word, d, load(scratch, _CHANGE + b, d))
    return loss, predictions


@inlined
def _errors(scores: Any, true: int, counted: int) -> Any:
    """label - σ(score), and the loss, in the lanes that count."""
    wrongness = where(true, 0 - scores, scores)
    odds = exp(at_most(at_least(wrongness, -20), 20))
    miss = where(counted, odds / (1 + odds), 0)
    loss = log(1 + odds) + at_least(wrongness - 20, 0)
    return where(true, miss, 0 - miss), where(counted, loss, 0)


@inlined
def _labels(targets: Any, word: int, group: int) -> tuple[int, int, int]:
    """Bits for the true word and the targets that count, and their number. The true word is no noise."""
    true = counted = count = int(group == 0)
    for place in range(GROUP):
        counted |= (targets[place] != word) << place
        count += targets[place] != word
    return true, counted, count


@inlined
def _targets(examples: Examples, centre: int, group: int) -> Any:
    six = examples.targets[np.uint64(centre), group:]
    return six[0], six[1], six[2], six[3], six[4], six[5]


@inlined
def _context_size(examples: Examples, centre: int) -> int:
    return int(np.int64(examples.right[np.uint64(centre)] - examples.left[np.uint64(centre)])) - 1


@inlined
def _context(examples: Examples, centre: int, n: int) -> int:
    place = examples.left[np.uint64(centre)] + n
    return examples.words[np.uint64(place + (place >= centre))]


@inlined
def _fetch(matrix: Floats, row: int) -> None:
    for d in range(0, matrix.shape[1], LANES):
        prefetch(matrix, (row, d))
