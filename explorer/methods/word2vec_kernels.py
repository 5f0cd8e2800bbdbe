"""Skip-gram and CBOW with negative sampling.

A hidden vector h is scored against the true word (label 1) and some noise words (label 0):

    loss = -log σ(h · W2[true]) - Σ log σ(-h · W2[noise])        error = label - σ(h · W2[word])
    W2[word] += rate × error × h                                 h += rate × Σ error × W2[word]

Words are scored six at a time, and 16 dimensions at a time (see `training_simd`).
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.methods.training import random_bits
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
    prefetch,
    row_sums,
    stack,
    store,
    sum_rows,
    total,
    where,
    zeros_for,
)
from explorer.methods.training_text import MARGIN, Text, is_kept, learning_rate_at, sentence_at

GROUP = 6
BATCH = 4
"""CBOW takes this many neighbouring centre words at once."""


class Passage(NamedTuple):
    """A stretch of text after subsampling. The context of `words[n]` is the rest of `left[n]:right[n]`."""

    words: Ints
    left: Ints
    right: Ints


@block_kernel
def read_passage(text: Text, epoch: int, start: int, stop: int, passage: Passage) -> tuple[int, int]:
    """Fills `passage` from the tokens `start:stop` and a margin. Returns the range of its centre words."""
    words, left, right = passage
    position, end = max(0, start - MARGIN * text.window), min(len(text.ids), stop + MARGIN * text.window)
    sentence = sentence_at(text, position)
    kept = first = last = 0
    while position < end:
        sentence += 1
        opening, closing = kept, min(end, text.sentence_starts[sentence])
        while position < closing:
            words[np.uint64(kept)] = text.ids[np.uint64(position)]
            keep = is_kept(text, epoch, position)
            kept += keep
            first += keep & (position < start)
            last += keep & (position < stop)
            position += 1
        # A reach from 1 to `window` makes near words count more.
        for n in range(opening, kept):
            reach = 1 + (random_bits(~text.key, epoch * len(text.ids) + start + n) * text.window >> 32)
            left[n], right[n] = max(opening, n - reach), min(kept, n + reach + 1)
    return first, last


@inlined
def _targets(word: int, noise: Ints, drawn: int, negative: int, group: int) -> Any:
    """Six places of the list [word, noise...], and a bit for each that counts.

    A place past the end of the list does not count, nor does noise that happens to be the true word.
    """
    at = np.uint64(drawn + group)
    rows = (
        noise[at] if group else word,
        noise[at + np.uint64(1)] if group + 1 <= negative else word,
        noise[at + np.uint64(2)] if group + 2 <= negative else word,
        noise[at + np.uint64(3)] if group + 3 <= negative else word,
        noise[at + np.uint64(4)] if group + 4 <= negative else word,
        noise[at + np.uint64(5)] if group + 5 <= negative else word,
    )
    counted, count = np.int64(group == 0), np.int64(group == 0)
    for place in range(GROUP):
        counted |= (rows[place] != word) << place
        count += rows[place] != word
    return rows, counted, count


@inlined
def _errors(scores: Any, true: int, counted: int) -> Any:
    """label - σ(score) and the loss, in the lanes that count."""
    wrongness = where(true, 0 - scores, scores)
    capped = at_most(at_least(wrongness, -20), 20)
    odds = exp(capped)
    miss = where(counted, odds / (1 + odds), 0)
    loss = log(1 + odds) + at_least(wrongness - 20, 0)
    return where(true, miss, 0 - miss), where(counted, loss, 0)


@inlined
def _fetch(matrix: Floats, row: int) -> None:
    for d in range(0, matrix.shape[1], LANES):
        prefetch(matrix, (row, d))


@block_kernel
def skipgram(
    w1: Floats,
    w2: Floats,
    passage: Passage,
    first: int,
    stop: int,
    noise: Ints,
    drawn: int,
    negative: int,
    rate: float,
    scratch: Floats,
) -> tuple[float, int]:
    """Every word of a window is a hidden vector that predicts the centre word, against the same noise."""
    words, left, right = passage
    loss, predictions = 0.0, 0
    for centre in range(first, stop):
        start, size = left[centre], right[centre] - left[centre] - 1
        for group in range(0, negative + 1, GROUP):
            targets, counted, count = _targets(words[centre], noise, drawn, negative, group)
            ahead, _, _ = _targets(words[centre + 1], noise, drawn + negative, negative, group)
            true = np.int64(group == 0)

            # Forward, for two context words at once.
            losses = zeros_for(0)
            for n in range(0, size, 2):
                second = min(n + 1, size - 1)
                one = words[np.uint64(start + n + (start + n >= centre))]
                other = words[np.uint64(start + second + (start + second >= centre))]
                ones = others = zeros_for(targets)
                for d in range(0, w1.shape[1], LANES):
                    outputs = load(w2, targets, d)
                    ones += outputs * load(w1, one, d)
                    others += outputs * load(w1, other, d)
                both = counted | (counted << GROUP) * (second > n)
                errors, lost = _errors(row_sums(stack(ones, others)), true | true << GROUP, both)
                store(scratch, 0, n * GROUP, rate * errors)
                losses += lost
            loss += total(losses)
            predictions += size * count

            # Backward.
            for d in range(0, w1.shape[1], LANES):
                for row in ahead:
                    prefetch(w2, (row, d))
                outputs, change = load(w2, targets, d), zeros_for(targets)
                for n in range(size):
                    word = words[np.uint64(start + n + (start + n >= centre))]
                    steps, hidden = column(scratch, n * GROUP, targets), load(w1, word, d)
                    change += steps * hidden
                    store(w1, word, d, hidden + sum_rows(steps * outputs))
                add_to(w2, targets, d, change)
        drawn += negative
    return loss, predictions


@block_kernel
def cbow(
    w1: Floats,
    w2: Floats,
    passage: Passage,
    first: int,
    stop: int,
    noise: Ints,
    drawn: int,
    negative: int,
    rate: float,
    scratch: Floats,
) -> tuple[float, int]:
    """The mean of a window is the hidden vector that predicts the centre word."""
    words, left, right = passage
    loss, predictions = 0.0, 0
    for centre in range(first, stop):
        start, end = left[centre], right[centre]
        if end - start < 2:
            continue
        share = 1 / (end - start - 1)
        for d in range(0, w1.shape[1], LANES):
            hidden = 0 - load(w1, words[centre], d)
            for n in range(start, end):
                hidden += load(w1, words[np.uint64(n)], d)
            store(scratch, 1, d, hidden * share)
            store(scratch, 2, d, 0)
        for group in range(0, negative + 1, GROUP):
            targets, counted, count = _targets(words[centre], noise, drawn, negative, group)
            ahead, _, _ = _targets(words[centre + 1], noise, drawn + negative, negative, group)
            products = zeros_for(targets)
            for d in range(0, w1.shape[1], LANES):
                products += load(w2, targets, d) * load(scratch, 1, d)
            errors, lost = _errors(row_sums(products), np.int64(group == 0), counted)
            store(scratch, 0, 0, rate * errors)
            loss += total(lost)
            predictions += count
            steps = column(scratch, 0, targets)
            for d in range(0, w1.shape[1], LANES):
                for row in ahead:
                    prefetch(w2, (row, d))
                add_to(scratch, 2, d, sum_rows(steps * load(w2, targets, d)))
                add_to(w2, targets, d, steps * load(scratch, 1, d))
        for n in range(start, end):
            if n != centre:
                word = words[np.uint64(n)]
                for d in range(0, w1.shape[1], LANES):
                    add_to(w1, word, d, load(scratch, 2, d))
        drawn += negative
    return loss, predictions


class Schedule(NamedTuple):
    """Training is a run of visits to passages, each passage once an epoch."""

    length: int
    passages: int
    stride: int
    visits: int
    first_rate: float
    negative: int


@inlined
def _begin(text: Text, schedule: Schedule, visit: int, passage: Passage, noise: Ints) -> Any:
    epoch = visit // schedule.passages
    start = (
        (visit % schedule.passages * schedule.stride + random_bits(text.key + 1, epoch))
        % schedule.passages
        * schedule.length
    )
    first, stop = read_passage(text, epoch, start, start + schedule.length, passage)
    drawn = random_bits(text.key + 2, visit) % (
        len(noise) - (schedule.length + 8) * (schedule.negative + GROUP)
    )
    return first, stop, drawn, np.float32(learning_rate_at(schedule.first_rate, visit / schedule.visits))


@block_kernel
def run_skipgram(w1, w2, text, schedule, noise, passage, scratch, first_visit, stop_visit):
    loss, predictions = 0.0, 0
    for visit in range(first_visit, stop_visit):
        first, stop, drawn, rate = _begin(text, schedule, visit, passage, noise)
        lost, made = skipgram(w1, w2, passage, first, stop, noise, drawn, schedule.negative, rate, scratch)
        loss, predictions = loss + lost, predictions + made
    return loss, predictions


@block_kernel
def run_cbow(w1, w2, text, schedule, noise, passage, scratch, first_visit, stop_visit):
    loss, predictions = 0.0, 0
    for visit in range(first_visit, stop_visit):
        first, stop, drawn, rate = _begin(text, schedule, visit, passage, noise)
        lost, made = cbow(w1, w2, passage, first, stop, noise, drawn, schedule.negative, rate, scratch)
        loss, predictions = loss + lost, predictions + made
    return loss, predictions
