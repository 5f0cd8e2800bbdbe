from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.core.training import Pace
from explorer.methods import word2vec
from tests.methods.test_word2vec_and_glove import HELLO, corpus_of
from tests.methods.test_word2vec_kernels import slope

TEXTBOOK = Settings(negative=0, window=1, subsample=0, dimensions=3, epochs=300, learning_rate=0.3)


def examples(corpus, settings):
    steps = word2vec.train(corpus, settings, Pace(one_example=True))
    return [
        progress.snapshot.example for progress in steps if progress.snapshot and progress.snapshot.example
    ]


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_each_recorded_example_is_a_step_down_the_gradient(method):
    recorded = examples(corpus_of(HELLO), TEXTBOOK.change(method=method, window=2, epochs=30))
    for example in recorded[-7:]:
        w1, w2 = example.before.input.astype(float), example.before.output.astype(float)
        inputs, targets = list(example.inputs), list(example.targets)

        def loss(w1=w1, w2=w2, inputs=inputs, targets=targets):
            return -np.log(softmax(w2 @ w1[inputs].mean(axis=0))[targets]).sum()

        assert example.hidden == pytest.approx(w1[inputs].mean(axis=0), abs=1e-6)
        assert example.probabilities == pytest.approx(softmax(w2 @ example.hidden), abs=1e-6)
        assert example.loss == pytest.approx(loss(), rel=1e-5)
        for before, after in [(w1, example.after.input), (w2, example.after.output)]:
            np.testing.assert_allclose(before - after, example.learning_rate * slope(loss, before), atol=1e-6)


def test_examples_come_in_text_order_with_a_fixed_window():
    corpus = corpus_of("a b c d\nlonely\ne f")
    settings = TEXTBOOK.change(window=2, epochs=1)

    def spelt(method):
        pairs = [
            (e.inputs, e.targets) for e in dict.fromkeys(examples(corpus, settings.change(method=method)))
        ]
        return [tuple("".join(corpus.words[word] for word in side) for side in pair) for pair in pairs]

    assert spelt("cbow") == [("bc", "a"), ("acd", "b"), ("abd", "c"), ("bc", "d"), ("f", "e"), ("e", "f")]
    assert spelt("skipgram") == [pair[::-1] for pair in spelt("cbow")]


def test_skipgram_learns_the_true_chances_of_each_context():
    corpus = corpus_of(HELLO)
    weights = finish(word2vec.train(corpus, TEXTBOOK.change(method="skipgram", dimensions=6), Pace())).weights
    chances = softmax(weights.output @ weights.input[corpus.index["say"]])
    expected = [0 if word in ("say", "and") else 0.25 for word in corpus.words]
    assert chances == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("learning_rate", [0.3, 40, 1e6])
@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_stepping_through_examples_never_changes_the_result(method, learning_rate):
    corpus = corpus_of(HELLO)
    settings = TEXTBOOK.change(method=method, subsample=0.05, learning_rate=learning_rate)
    pace, random = Pace(), np.random.default_rng(0)

    def flipping():
        steps = word2vec.train(corpus, settings, pace)
        try:
            while True:
                pace.one_example = random.random() < 0.8
                progress = next(steps)
                assert not progress.snapshot or np.isfinite(progress.snapshot.weights.output).all()
        except StopIteration as end:
            return end.value

    stepped, straight = flipping(), finish(word2vec.train(corpus, settings, Pace()))
    assert stepped.diverged == straight.diverged == (learning_rate > 1)
    assert stepped.weights.input.tobytes() == straight.weights.input.tobytes()
    assert stepped.weights.output.tobytes() == straight.weights.output.tobytes()


def test_one_example_at_a_time_misses_none():
    assert len(examples(corpus_of(HELLO), TEXTBOOK.change(method="cbow"))) == 7 * 300


def test_a_large_vocabulary_is_refused_plainly():
    corpus = replace(corpus_of(HELLO), words=[str(n) for n in range(5001)])
    with pytest.raises(ExplorerError, match=r"5,001 different words.*negatives"):
        finish(word2vec.train(corpus, TEXTBOOK, Pace()))
