"""The negative-sampling kernels against gradients taken numerically from the loss, in plain numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.progress import finish
from explorer.methods.training_simd import block_kernel, padded_zeros
from explorer.methods.training_text import Text
from explorer.methods.word2vec_examples import GROUP, Examples, draw_targets, noise_words, read_passage
from explorer.methods.word2vec_kernels import cbow, make_scratch, skipgram
from explorer.methods.word2vec_threads import borrow, hand_in

WORDS = 30


def reference_loss(w1, w2, method, context, centre, noise):
    hidden = w1[context] if method is skipgram else w1[context].mean(axis=0, keepdims=True)
    noise = [word for word in noise if word != centre]
    return np.logaddexp(0, -hidden @ w2[centre]).sum() + np.logaddexp(0, hidden @ w2[noise].T).sum()


def slope(loss, matrix):
    slopes = np.zeros_like(matrix)
    for place in np.ndindex(matrix.shape):
        value = matrix[place]
        matrix[place] = value + 1e-6
        above = loss()
        matrix[place] = value - 1e-6
        slopes[place] = (above - loss()) / 2e-6
        matrix[place] = value
    return slopes


def sentence_examples(words, reach, noise):
    examples = Examples.room_for(len(words), reach, noise.shape[1])
    places = np.arange(len(words))
    examples.words[places] = words
    examples.left[places], examples.right[places] = (
        (places - reach).clip(0),
        (places + reach + 1).clip(0, len(words)),
    )
    examples.targets[places] = np.array(words)[:, None]
    examples.targets[places, 1 : 1 + noise.shape[1]] = noise
    return examples


@pytest.mark.parametrize("method", [skipgram, cbow])
@pytest.mark.parametrize(
    ("dimensions", "negative", "length"), [(1, 1, 2), (16, 5, 7), (17, 6, 6), (35, 14, 9), (5, 40, 11)]
)
def test_small_steps_follow_the_gradient(method, dimensions, negative, length):
    random = np.random.default_rng(negative)
    # Drawn with replacement: words repeat in a window, among the noise, and between the two.
    words, noise = random.integers(8, size=length), random.integers(WORDS, size=(length, negative))
    noise[0, 0] = words[0]
    w1, w2 = padded_zeros(WORDS, dimensions), padded_zeros(WORDS, dimensions)
    w1[:, :dimensions], w2[:, :dimensions] = random.normal(0, 0.4, (2, WORDS, dimensions))
    old1, old2 = w1[:, :dimensions].astype(float), w2[:, :dimensions].astype(float)
    contexts = [[words[n] for n in range(length) if 0 < abs(n - at) <= 3] for at in range(length)]

    def expected_loss(whole_change=False):
        scales = [len(context) if whole_change and method is cbow else 1 for context in contexts]
        parts = zip(scales, contexts, words, noise, strict=True)
        return sum(scale * reference_loss(old1, old2, method, *example) for scale, *example in parts)

    rate = 5e-5
    loss, predictions = method(
        w1, w2, sentence_examples(words, 3, noise), 0, length, rate, make_scratch(dimensions, 3)
    )

    assert loss == pytest.approx(expected_loss(), rel=3e-3)
    hidden_counts = [len(context) if method is skipgram else 1 for context in contexts]
    assert predictions == hidden_counts @ (1 + (noise != words[:, None]).sum(axis=1))
    for new, old, slopes in [
        (w1, old1, slope(lambda: expected_loss(whole_change=True), old1)),
        (w2, old2, slope(expected_loss, old2)),
    ]:
        np.testing.assert_allclose((old - new[:, :dimensions]) / rate, slopes, atol=0.01 * abs(slopes).max())
        assert not new[:, dimensions:].any()


@pytest.mark.parametrize("method", [skipgram, cbow])
@pytest.mark.parametrize("score", [-500, -30, -6, -0.3, 0, 2, 9, 25, 500])
def test_one_large_step_is_exact_at_any_score(method, score):
    w1, w2 = padded_zeros(3, 1), padded_zeros(3, 1)
    w1[1, 0], w2[0, 0], w2[2, 0] = 1, score, score / 2
    examples = sentence_examples([0, 1], 1, np.full((2, 1), 2))
    loss, _ = method(w1, w2, examples, 0, 1, 0.5, make_scratch(1, 1))
    true_error, noise_error = 1 / (1 + np.exp(score)), -1 / (1 + np.exp(-score / 2))
    assert loss == pytest.approx(np.logaddexp(0, -score) + np.logaddexp(0, score / 2), rel=1e-5, abs=1e-5)
    assert w2[[0, 2], 0] == pytest.approx([score + true_error / 2, (score + noise_error) / 2], abs=1e-4)
    assert w1[1, 0] == pytest.approx(1 + (true_error * score + noise_error * score / 2) / 2, abs=1e-4)


@block_kernel
def fill(text, epoch, start, stop, examples, noise, negative):
    first, last = read_passage(text, epoch, start, stop, examples)
    draw_targets(examples, first, last, noise, negative, start)
    return first, last


def numbered_text(lengths, window, chance=1.0):
    """Each token is its own word, so an example shows where it came from."""
    starts = np.cumsum([0, *lengths])
    keep_up_to = np.full(starts[-1], int(chance * (2**32 - 1)), np.uint32)
    return Text(np.arange(starts[-1], dtype=np.int32), starts, keep_up_to, window, 7)


def windows(text, length, epoch=0, negative=7):
    noise = np.arange(10**6, 10**6 + 9000, dtype=np.uint32)
    examples = Examples.room_for(length, text.window, negative)
    for start in range(0, len(text.ids), length):
        for n in range(*fill(text, epoch, start, start + length, examples, noise, negative)):
            window = examples.words[examples.left[n] : examples.right[n]]
            yield int(examples.words[n]), window.tolist(), examples.targets[n].tolist()


@given(st.lists(st.integers(0, 40), min_size=1).filter(any), st.integers(1, 5), st.integers(1, 30))
def test_every_word_is_a_centre_once_and_windows_keep_to_their_sentence(lengths, window, length):
    text = numbered_text(lengths, window)
    sentence_of = np.repeat(np.arange(len(lengths)), lengths)
    found = list(windows(text, length))
    assert [centre for centre, _, _ in found] == [n for n, s in enumerate(sentence_of) if lengths[s] > 1]
    for centre, words, targets in found:
        sentence = np.flatnonzero(sentence_of == sentence_of[centre])
        assert words in [sentence[abs(sentence - centre) <= reach].tolist() for reach in range(1, window + 1)]
        assert [word == centre for word in targets] == [True] + 7 * [False] + (2 * GROUP - 8) * [True]


def test_subsampling_and_reach_are_even_and_differ_between_epochs():
    text = numbered_text([20_000], window=4, chance=0.5)
    first, second = (list(windows(text, 500, epoch)) for epoch in (0, 1))
    assert len(first) == pytest.approx(10_000, rel=0.03)
    assert len({centre for centre, *_ in first} & {centre for centre, *_ in second}) == pytest.approx(
        5000, rel=0.05
    )
    sizes = np.bincount([len(words) for _, words, _ in first])
    assert sizes[3::2] / len(first) == pytest.approx([0.25] * 4, abs=0.02)


def test_noise_follows_counts_to_the_power_three_quarters():
    counts = np.array([10_000, 0, 625, 16, 1])
    noise = finish(noise_words(counts, 300_000, np.random.default_rng(0)))
    shares = np.array([1000, 0, 125, 8, 1]) / 1134
    assert np.bincount(noise) / len(noise) == pytest.approx(shares, abs=1e-5)
    assert np.bincount(noise[:5000], minlength=5) / 5000 == pytest.approx(shares, abs=0.02)


@block_kernel
def two_threads(matrix, first_change, second_change):
    borrow(matrix, 1, 1)
    borrow(matrix, 1, 3)
    for d in range(2):
        matrix[1, d] += first_change[d]
        matrix[3, d] += second_change[d]
    hand_in(matrix, 1, 1)
    hand_in(matrix, 1, 3)


@pytest.mark.parametrize(
    ("second", "together"), [((0, 3), (2, 3)), ((2, 0), (2, 0)), ((-1, 0), (1, 0)), ((0, 0), (2, 0))]
)
def test_threads_changes_add_up_unless_they_are_the_same_change(second, together):
    matrix = padded_zeros(5, 2)
    matrix[0, :2] = 5
    two_threads(matrix, (2, 0), second)
    assert matrix[0, :2] - 5 == pytest.approx(together)
