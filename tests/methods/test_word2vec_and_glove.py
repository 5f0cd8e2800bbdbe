"""What every trainer promises."""

import hashlib
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.documents import Documents
from explorer.core.embedding import unit_rows
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.core.training import Pace
from explorer.methods import glove, word2vec
from explorer.text import samples
from explorer.text.cooccurrence import count_pairs
from explorer.text.tokenise import tokenise
from explorer.text.vocabulary import build_corpus

HELLO = "You say goodbye and I say hello."
TRAINERS = {
    "skipgram": {"method": "skipgram", "negative": 5},
    "cbow": {"method": "cbow", "negative": 5},
    "skipgram-softmax": {"method": "skipgram", "negative": 0},
    "cbow-softmax": {"method": "cbow", "negative": 0},
    "glove": {"method": "glove"},
}
each_trainer = pytest.mark.parametrize("trainer", TRAINERS)


def corpus_of(text, min_count=1):
    settings = Settings(min_count=min_count, line_breaks="always")
    documents = Documents.of([text]) if isinstance(text, str) else text
    return finish(build_corpus(finish(tokenise(documents, settings)), settings))


@cache
def two_topics():
    """One line, on which the words a0-a19 keep apart from b0-b19, and the last words come only at the end."""
    random = np.random.default_rng(0)
    words = [f"{topic}{n}" for topic in "ab" * 50 for n in random.integers(20, size=100)]
    return corpus_of(" ".join(words + [f"z{n}" for n in random.integers(5, size=300)]))


def training(corpus, trainer, **values):
    method = TRAINERS[trainer]["method"]
    automatic = (glove if method == "glove" else word2vec).automatic(
        method, len(corpus.ids), len(corpus.words)
    )
    settings = Settings(**automatic | TRAINERS[trainer] | values)
    if method == "glove":
        return glove.train(finish(count_pairs(corpus, settings)).matrix, settings, Pace())
    return word2vec.train(corpus, settings, Pace())


def watch(steps):
    """The result and the checkpoints, each of which must be finite when it is handed out."""
    checkpoints, fractions = [], []
    try:
        while True:
            progress = next(steps)
            fractions.append(progress.fraction)
            if progress.snapshot:
                assert is_finite(progress.snapshot.weights)
                checkpoints.append(progress.snapshot)
    except StopIteration as end:
        assert fractions == sorted(fractions)
        assert is_finite(end.value.weights)
        return end.value, checkpoints


def is_finite(weights):
    return all(np.isfinite(array).all() for array in vars(weights).values() if array is not None)


def share_of_neighbours_alike(vectors, labels, neighbours):
    cosines = unit_rows(vectors) @ unit_rows(vectors).T
    np.fill_diagonal(cosines, -2)
    return (labels[np.argsort(-cosines)[:, :neighbours]] == labels[:, None]).mean()


def digests(seed):
    results = (finish(training(two_topics(), trainer, seed=seed, epochs=2)).weights for trainer in TRAINERS)
    return [
        hashlib.sha256(result.input.tobytes() + result.output.tobytes()).hexdigest() for result in results
    ]


@each_trainer
def test_one_sentence_gives_a_film_of_falling_loss(trainer):
    result, (first, *rest) = watch(training(corpus_of(HELLO), trainer, epochs=500, dimensions=5))
    assert not result.diverged
    assert result.weights.input.shape == result.weights.output.shape == (6, 5)
    assert np.isnan(first.loss) and first.epoch == 0
    assert len(rest) >= 120 and rest[-1].epoch == 500
    assert np.mean([checkpoint.loss for checkpoint in rest[-10:]]) < 0.9 * rest[0].loss


@each_trainer
@pytest.mark.parametrize("threads", [1, 2])
def test_a_single_line_is_trained_to_its_end(trainer, threads):
    corpus = two_topics()
    weights = finish(training(corpus, trainer, threads=threads)).weights
    topics = np.array([word[0] for word in corpus.words])
    if trainer == "glove":
        # GloVe cannot see that a pair never occurs, so ask whether it fitted the pairs at the end.
        counts = finish(count_pairs(corpus, Settings(window=2, weighting="harmonic", subsample=0))).matrix
        fitted = weights.input @ weights.output.T + weights.input_bias[:, None] + weights.output_bias
        last = np.ix_(topics == "z", topics == "z")
        assert fitted[last] == pytest.approx(np.log(counts.toarray()[last]), abs=0.3)
    else:
        assert share_of_neighbours_alike(weights.input, topics, 4) == 1


def test_a_seed_gives_the_same_bytes_in_another_process():
    code = "from tests.methods.test_word2vec_and_glove import digests; print(*digests(5))"
    root = Path(__file__).parents[2]
    here = digests(5)
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split() == here
    assert not set(here) & set(digests(6))


@each_trainer
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("learning_rate", [50, 1e6])
def test_a_blow_up_ends_with_the_last_sound_weights(trainer, learning_rate, threads):
    result, checkpoints = watch(training(two_topics(), trainer, learning_rate=learning_rate, threads=threads))
    assert result.diverged
    assert len(checkpoints) < 100
    assert 0 < np.abs(result.weights.input).max() < 1e4


@each_trainer
def test_words_that_are_only_ever_alone_have_zero_rows(trainer):
    corpus = corpus_of(f"Title\n{HELLO}\nHello\nTitle\nEnd")
    weights = finish(training(corpus, trainer, epochs=20)).weights
    for matrix in (weights.input, weights.output):
        assert {word for word, row in zip(corpus.words, matrix, strict=True) if not row.any()} == {
            "title",
            "end",
        }


@each_trainer
def test_thinning_out_every_word_is_refused_plainly(trainer):
    with pytest.raises(ExplorerError, match="no pair was left"):
        finish(training(corpus_of(HELLO), trainer, epochs=3, subsample=1e-15))


@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), min_size=2, max_size=60), min_size=1, max_size=4),
    st.sampled_from(list(TRAINERS)),
    st.fixed_dictionaries(
        {
            "window": st.sampled_from([1, 3, 50]),
            "dimensions": st.sampled_from([1, 17, 1000]),
            "subsample": st.sampled_from([0, 0.2, 1]),
            "threads": st.sampled_from([1, 2, 1024]),
        }
    ),
    st.sampled_from([1, 6, 1000]),
)
def test_settings_at_their_limits_train_to_the_end(lines, trainer, values, negative):
    corpus = corpus_of("\n".join(map(" ".join, [["x", "y"], *lines])))
    if TRAINERS[trainer].get("negative"):
        values = values | {"negative": negative}
    result, checkpoints = watch(training(corpus, trainer, epochs=1, learning_rate=1e-4, **values))
    assert not result.diverged
    assert result.weights.input.shape == (len(corpus.words), values["dimensions"])
    assert checkpoints[-1].epoch == 1


@given(st.integers(2, 10**9), st.integers(2, 10**6), st.sampled_from(["skipgram", "cbow", "glove"]))
def test_automatic_values_are_valid_settings(tokens, words, method):
    settings = Settings(**(glove if method == "glove" else word2vec).automatic(method, tokens, words))
    assert settings.dimensions <= max(2, words // 3)
    assert settings.threads == 1 or tokens >= 200_000
    assert method == "glove" or (settings.negative == 0) == (words <= 100)


@pytest.mark.parametrize("method", ["skipgram", "cbow", "glove"])
def test_everyday_categories_gather_with_no_settings_touched(method):
    corpus = corpus_of(samples.everyday_documents(), min_count=3)
    weights = finish(training(corpus, method)).weights
    units = unit_rows(weights.input + weights.output)

    tables = tomllib.loads((samples.FOLDER / "everyday.toml").read_text(encoding="utf-8"))
    members = [
        (corpus.index[word], name)
        for name, table in tables.items()
        for row in table.get("rows", "").strip().splitlines()
        if (word := row.split(",")[0].lower()) in corpus.index
    ]
    numbers, labels = map(np.array, zip(*members, strict=True))
    assert len(numbers) > 100
    assert share_of_neighbours_alike(units[numbers], labels, 5) > 0.9

    asked = [corpus.index[word] for word in ("king", "man", "woman")]
    cosines = units @ ([1, -1, 1] @ units[asked])
    cosines[asked] = -2
    assert corpus.words[cosines.argmax()] == "queen"
