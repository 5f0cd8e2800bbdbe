"""word2vec as the textbooks give it: a softmax over every word, and one example at a time in text order.

    h = the mean of W1[inputs]      p = softmax(W2 h)      loss = -Σ log p[target]

CBOW's inputs are the context and its target is the centre word; skip-gram has them the other way round.
The window is fixed, and every step is the exact gradient. Each step changes all of W2, so one thread trains.
"""

from collections.abc import Iterator
from math import log

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.corpus import Corpus
from explorer.core.errors import ExplorerError
from explorer.core.jit import fast_kernel
from explorer.core.language import tr
from explorer.core.progress import Steps
from explorer.core.settings import Settings
from explorer.core.training import Example, Pace, Trained, Weights
from explorer.methods.training import Chunk, chunk_size, random_rows, supervise
from explorer.methods.training_simd import block_kernel
from explorer.methods.training_text import (
    MARGIN,
    Text,
    is_kept,
    learning_rate_at,
    read,
    sentence_at,
    words_with_context,
)

MOST_WORDS = 5000


def train(corpus: Corpus, settings: Settings, pace: Pace) -> Steps[Trained]:
    words, dimensions = len(corpus.words), settings.dimensions
    if words > MOST_WORDS:
        raise ExplorerError(
            tr(
                "The full softmax is too slow for {words:,} different words; it takes up to {most:,}.",
                words=words,
                most=MOST_WORDS,
            ),
            tr("Set “Wrong answers (negatives)” to 5, or keep fewer words."),
        )
    random = np.random.default_rng(settings.seed)
    used = yield from words_with_context(corpus)
    weights = Weights(*np.zeros((2, words, dimensions), np.float32))
    for matrix in (weights.input, weights.output):
        yield from random_rows(matrix, used, 0.5 / dimensions, random)
    text = read(corpus, settings.window, settings.subsample, random)
    chunks = _chunks(text, weights, used, settings, pace)
    return (yield from supervise(weights, chunks, settings.epochs, untrained_loss=log(words)))


@fast_kernel
def learn(
    w1: Floats,
    w2: Floats,
    used: Bools,
    cbow: bool,
    examples: Ints,
    sizes: Ints,
    rates: Floats,
    hidden: Floats,
    probabilities: Floats,
) -> float:
    """A step of gradient descent for each example: a row of `sizes[n]` words, the centre word first.

    Returns the summed loss, and leaves the last example's values in `hidden` and `probabilities`.
    """
    words, dimensions = w1.shape
    errors, hidden_error = np.empty(words, np.float32), np.empty(dimensions, np.float32)
    loss = 0.0
    for n in range(len(examples)):
        centre, context = examples[n, :1], examples[n, 1 : sizes[n]]
        inputs, targets = (context, centre) if cbow else (centre, context)
        share = np.float32(1 / len(inputs))

        # Forward. Taking the top score from all changes no probability, and keeps exp from overflowing.
        for d in range(dimensions):
            hidden[d] = hidden_error[d] = 0
        for word in inputs:
            for d in range(dimensions):
                hidden[d] += share * w1[word, d]
        top, whole = np.float32(-1e38), 0.0
        for word in range(words):
            score = np.float32(0)
            for d in range(dimensions):
                score += w2[word, d] * hidden[d]
            errors[word] = score
            top = score if score > top else top
        for word in range(words):
            probabilities[word] = np.exp(errors[word] - top)
            whole += probabilities[word]
        for word in targets:
            loss += np.log(whole) - (errors[word] - top)

        # Backward. The gradient at the scores is p minus the one-hot target, summed over the targets.
        for word in range(words):
            probabilities[word] /= whole
            errors[word] = len(targets) * probabilities[word]
        for word in targets:
            errors[word] -= 1
        for word in range(words):
            if used[word]:
                step = rates[n] * errors[word]
                for d in range(dimensions):
                    hidden_error[d] += step * w2[word, d]
                    w2[word, d] -= step * hidden[d]
        for word in inputs:
            for d in range(dimensions):
                w1[word, d] -= share * hidden_error[d]
    return loss


@block_kernel
def _find_examples(
    text: Text, first: int, visits: int, first_rate: float, examples: Ints, sizes: Ints, rates: Floats
) -> None:
    """Fills a row for each visit to a token from `first` on. A size below 2 means no example."""
    for n in range(len(examples)):
        epoch, position = (first + n) // len(text.ids), (first + n) % len(text.ids)
        rates[n], sizes[n] = learning_rate_at(first_rate, (first + n) / visits), 0
        if not is_kept(text, epoch, position):
            continue
        sentence = sentence_at(text, position)
        start, before = position, 0
        while before < text.window and start > text.sentence_starts[sentence]:
            if position - start == MARGIN * text.window:
                break
            start -= 1
            before += is_kept(text, epoch, start)
        examples[n, 0], size = text.ids[position], 1
        for other in range(start, text.sentence_starts[sentence + 1]):
            if size > before + text.window or other > position + MARGIN * text.window:
                break
            if other != position and is_kept(text, epoch, other):
                examples[n, size] = text.ids[other]
                size += 1
        sizes[n] = size


def _chunks(text: Text, weights: Weights, used: Bools, settings: Settings, pace: Pace) -> Iterator[Chunk]:
    words, dimensions = weights.input.shape
    cbow, visits = settings.method == "cbow", len(text.ids) * settings.epochs
    size = chunk_size(visits, cost=(words + 2 * text.window) * (20 + dimensions / 4) + 100)

    def run(examples: Ints, sizes: Ints, rates: Floats) -> tuple[float, Floats, Floats]:
        hidden, probabilities = np.empty(dimensions, np.float32), np.empty(words, np.float32)
        loss = learn(weights.input, weights.output, used, cbow, examples, sizes, rates, hidden, probabilities)
        return loss, hidden, probabilities

    def run_and_record(examples: Ints, sizes: Ints, rates: Floats) -> Example:
        before = Weights(weights.input.copy(), weights.output.copy())
        loss, hidden, probabilities = run(examples, sizes, rates)
        after = Weights(weights.input.copy(), weights.output.copy())
        centre, *context = examples[0, : sizes[0]].tolist()
        inputs, targets = (tuple(context), (centre,)) if cbow else ((centre,), tuple(context))
        return Example(inputs, targets, hidden, probabilities, loss, float(rates[0]), before, after)

    latest = None
    for first in range(0, visits, size):
        count = min(size, visits - first)
        examples = np.empty((count, 1 + 2 * text.window), np.int32)
        sizes, rates = np.empty(count, np.int32), np.empty(count, np.float32)
        _find_examples(text, first, visits, settings.learning_rate, examples, sizes, rates)
        found = np.flatnonzero(sizes > 1)
        if not len(found):
            yield Chunk((first + count) / visits, 0, 0, latest)
        while len(found):
            now, found = np.split(found, [1 if pace.one_example else len(found)])
            most, last = now[:-1], now[-1:]
            loss, _, _ = run(examples[most], sizes[most], rates[most])
            latest = run_and_record(examples[last], sizes[last], rates[last])
            predictions = len(now) if cbow else int((sizes[now] - 1).sum())
            done = first + (int(last[0]) + 1 if len(found) else count)
            yield Chunk(done / visits, loss + latest.loss, predictions, latest, whole=not len(found))
