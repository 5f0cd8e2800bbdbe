"""word2vec (Mikolov et al. 2013): CBOW guesses a word from its context, and skip-gram does the reverse."""

from math import log
from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.corpus import Corpus
from explorer.core.parallel import CORES
from explorer.core.progress import Steps
from explorer.core.settings import Settings
from explorer.core.training import Pace, Trained, Weights
from explorer.methods import softmax
from explorer.methods.training import (
    FEWEST_CHUNKS,
    automatic_threads,
    parallel_chunks,
    random_bits,
    random_rows,
    rounded,
    scattering_stride,
    supervise,
)
from explorer.methods.training_simd import block_kernel, padded_zeros
from explorer.methods.training_text import Text, learning_rate_at, read, words_with_context
from explorer.methods.word2vec_examples import Examples, draw_targets, groups, noise_words, read_passage
from explorer.methods.word2vec_kernels import cbow, make_scratch, skipgram
from explorer.methods.word2vec_threads import COMMON_WORDS, borrow, hand_in, redirect

_LONGEST_PASSAGE = 512


class _Plan(NamedTuple):
    """Training is a run of visits to passages of `length` tokens, each once an epoch, in scattered order."""

    cbow: bool
    negative: int
    first_rate: float
    length: int
    passages: int
    stride: int
    visits: int
    common: int
    """How many rows each thread has its own copy of."""


def automatic(method: str, tokens: int, words: int) -> dict[str, Any]:
    """Settings for a text of `tokens` words, `words` of them different.

    Up to 100 different words get the textbook's form. A small text keeps W1 alone, which scores as well as
    the mean there and keeps like words together. docs/methods.md has the rules as a table.
    """
    tokens = max(tokens, 1)
    values = {
        "dimensions": min(max(words // 3, 2), 100),
        "learning_rate": 0.075 if method == "cbow" else 0.05,
        "threads": automatic_threads(tokens),
    }
    if words <= 100:
        epochs = min(max(200_000 // tokens, 1), 1000)
        return values | {"window": 2, "epochs": epochs, "negative": 0, "subsample": 0.0, "vectors": "input"}
    return values | {
        "window": 5 if tokens < 200_000 else 10,
        "epochs": round(16 * (1e6 / tokens) ** 0.2),
        "negative": 5,
        "subsample": rounded(min(max(100 / tokens, 5e-5), 3e-3)),
        "vectors": "input" if tokens < 200_000 or (method == "skipgram" and tokens >= 5_000_000) else "mean",
    }


def train(corpus: Corpus, settings: Settings, pace: Pace) -> Steps[Trained]:
    """Trains by negative sampling, or by the full softmax if `settings.negative` is 0."""
    if settings.negative == 0:
        return (yield from softmax.train(corpus, settings, pace))
    words, dimensions, threads = len(corpus.words), settings.dimensions, min(settings.threads, CORES)
    random = np.random.default_rng(settings.seed)
    text = read(corpus, settings.window, settings.subsample, random)
    plan, passage_cost = _plan(corpus, text, settings, threads)
    used = yield from words_with_context(corpus)
    noise = yield from noise_words(corpus.counts * used, 4 * plan.length * plan.negative, random)

    # The threads' own rows follow the words' rows.
    own_rows = [words + 2 * plan.common * thread for thread in range(threads)]
    w1, w2 = (padded_zeros(words + 2 * plan.common * threads, dimensions) for _ in range(2))
    weights = Weights(w1[:words, :dimensions], w2[:words, :dimensions])
    for matrix in (weights.input, weights.output):
        # The word2vec program starts smaller, and W2 at zero, which wastes its first steps.
        yield from random_rows(matrix, used, 0.4 / dimensions**0.5, random)

    def learn(first: int, stop: int) -> tuple[float, int]:
        examples = Examples.room_for(plan.length, text.window, plan.negative)
        own = own_rows.pop()
        result = _visit(
            w1, w2, text, noise, plan, first, stop, own, examples, make_scratch(dimensions, text.window)
        )
        own_rows.append(own)
        return result

    chunks = parallel_chunks(learn, plan.visits, passage_cost, threads)
    return (yield from supervise(weights, chunks, settings.epochs, untrained_loss=log(2)))


def _plan(corpus: Corpus, text: Text, settings: Settings, threads: int) -> tuple[_Plan, float]:
    """The plan, and the cost of one visit."""
    is_cbow, tokens = settings.method == "cbow", len(corpus.ids)
    kept = float((corpus.counts * (text.keep_up_to / 2**32)).sum()) / tokens
    group_count = groups(settings.negative)
    products = 2 * group_count + text.window / 3 if is_cbow else group_count * (text.window + 3) / 2
    token_cost = 5 + kept * products * (15 + settings.dimensions / 4)
    length = min(_LONGEST_PASSAGE, int(1e6 / token_cost), tokens, tokens * settings.epochs // FEWEST_CHUNKS)
    length = max(1, length)
    passages = -(-tokens // length)
    common = min(COMMON_WORDS, len(corpus.words)) if threads > 1 else 0
    schedule = length, passages, scattering_stride(passages), passages * settings.epochs
    plan = _Plan(is_cbow, settings.negative, settings.learning_rate, *schedule, common)
    return plan, length * token_cost + 100 * text.window


@block_kernel
def _visit(
    w1: Floats,
    w2: Floats,
    text: Text,
    noise: Ints,
    plan: _Plan,
    first_visit: int,
    stop_visit: int,
    own: int,
    examples: Examples,
    scratch: Floats,
) -> tuple[float, int]:
    for matrix in (w1, w2):
        borrow(matrix, plan.common, own)
    loss, predictions = 0.0, 0
    for visit in range(first_visit, stop_visit):
        epoch, turn = divmod(visit, plan.passages)
        start = (turn * plan.stride + random_bits(text.key + 1, epoch)) % plan.passages * plan.length
        first, stop = read_passage(text, epoch, start, start + plan.length, examples)
        draw_targets(examples, first, stop, noise, plan.negative, random_bits(text.key + 2, visit))
        if plan.common:
            redirect(examples.words, plan.common, own)
            for centre in range(first, stop):
                redirect(examples.targets[centre], plan.common, own)
        rate = learning_rate_at(plan.first_rate, visit / plan.visits)
        if plan.cbow:
            lost, made = cbow(w1, w2, examples, first, stop, rate, scratch)
        else:
            lost, made = skipgram(w1, w2, examples, first, stop, rate, scratch)
        loss, predictions = loss + lost, predictions + made
    for matrix in (w1, w2):
        hand_in(matrix, plan.common, own)
    return loss, predictions
