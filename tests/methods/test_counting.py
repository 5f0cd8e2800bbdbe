"""Co-occurrence, PPMI and SVD against the textbook's values and plain references."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from explorer.analysis.neighbours import nearest_by_rows, nearest_to_word
from explorer.analysis.ratios import probability_ratios
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.methods import ppmi, svd
from explorer.text import concordance
from explorer.text.cooccurrence import Cooccurrence
from explorer.text.sparse import from_blocks
from tests.helpers import run_file, run_text

HELLO = "You say goodbye and I say hello."
ORDER = ["you", "say", "goodbye", "and", "i", "hello", "."]


def in_order(run, matrix):
    numbers = [run.corpus.index[word] for word in ORDER]
    return matrix.toarray()[np.ix_(numbers, numbers)]


def test_the_seven_word_matrices():
    run = run_text(HELLO, preset="textbook")
    assert [run.corpus.words[number] for number in np.argsort(run.corpus.token_numbers)] == ORDER
    a, b, c = 1.807, 0.807, 2.807
    expected = np.array(
        [
            [0, a, 0, 0, 0, 0, 0],
            [a, 0, b, 0, b, b, 0],
            [0, b, 0, a, 0, 0, 0],
            [0, 0, a, 0, a, 0, 0],
            [0, b, 0, a, 0, 0, 0],
            [0, b, 0, 0, 0, 0, c],
            [0, 0, 0, 0, 0, c, 0],
        ]
    )
    assert (in_order(run, run.counts.matrix) == (expected > 0)).all()
    assert in_order(run, run.ppmi.matrix) == pytest.approx(expected, abs=5e-4)
    by_counts = dict(nearest_by_rows(run.corpus.words, run.counts.matrix, run.corpus.index["you"], 6))
    assert by_counts == pytest.approx(
        {"goodbye": 0.7071, "i": 0.7071, "hello": 0.7071, "say": 0, "and": 0, ".": 0}, abs=1e-4
    )


def test_the_seven_word_svd():
    run = run_text(HELLO, preset="textbook", dimensions=7)
    assert run.spectrum.values == pytest.approx([3.168, 3.168, 2.703, 2.703, 1.5145, 1.5145], abs=1e-4)
    you = run.embedding.vectors[run.embedding.index["you"]]
    assert np.abs(you) == pytest.approx([0.3409, 0, 0.1205, 0, 0.9323, 0], abs=1e-4)

    flat = run_text(HELLO, preset="textbook").embedding
    assert flat.vectors.shape == (7, 2)
    assert dict(nearest_to_word(flat, flat.index["you"], 3)) == pytest.approx(
        {"goodbye": 1, "i": 1, "hello": 1}
    )
    assert flat.vectors[flat.index["goodbye"]] == pytest.approx(flat.vectors[flat.index["i"]])


@pytest.mark.parametrize("scale", [1, 10**6])
def test_pmi_by_hand(scale):
    """The larger scale would overflow 32-bit integers."""
    counts = scale * np.array([[0, 10, 0, 990], [10, 0, 5, 5], [0, 5, 0, 5], [990, 5, 5, 7970]], np.float64)
    assert counts.sum(axis=1)[:3].tolist() == [1000 * scale, 20 * scale, 10 * scale]
    pairs = Cooccurrence(csr_array(counts.astype(np.float32)), counts.sum(axis=1), np.ones(0, bool), 1)
    weighed = finish(ppmi.weigh(pairs, Settings(smoothing=1)))
    assert [weighed.matrix[0, 1], weighed.matrix[1, 2]] == pytest.approx([2.32, 7.97], abs=0.005)
    assert weighed.terms(1, 2).pmi == pytest.approx(7.97, abs=0.005)


def test_the_three_glove_sentences():
    run = run_text("I like deep learning\nI like NLP\nI enjoy flying", until="counts", window=1)
    words, cells = run.corpus.words, run.counts.matrix.tocoo()
    found = {
        frozenset((words[i], words[j])): count for i, j, count in zip(*cells.coords, cells.data, strict=True)
    }
    once = ("i enjoy", "like deep", "like nlp", "deep learning", "enjoy flying")
    assert found == {frozenset(("i", "like")): 2} | {frozenset(pair.split()): 1 for pair in once}
    table = probability_ratios(words, run.counts.matrix, words.index("i"), words.index("deep"))
    assert {word: (one, other) for word, one, other in table}["like"] == pytest.approx((2 / 3, 1 / 2))


TEXTS = st.lists(st.lists(st.integers(0, 70), min_size=1, max_size=30), min_size=1, max_size=8).map(
    lambda lines: "\n".join(" ".join(f"w{word}" for word in line) for line in [*lines, [0, 1, 0, 1]])
)


@given(
    TEXTS,
    st.integers(1, 6),
    st.sampled_from(["flat", "linear", "harmonic"]),
    st.sampled_from([0, 0.02]),
    st.integers(1, 2),
)
def test_counts_and_ppmi_match_a_plain_reference(text, window, weighting, subsample, min_count):
    settings = {"window": window, "weighting": weighting, "subsample": subsample, "min_count": min_count}
    run = run_text(text, until="ppmi", line_breaks="always", shift=1.5, **settings)
    corpus, survives = run.corpus, iter(run.counts.counted)
    expected, uses_of_pair, position = np.zeros((len(corpus.words),) * 2), set(), 0
    for line in text.split("\n"):
        kept = [
            (position + at, corpus.index[word])
            for at, word in enumerate(line.split())
            if word in corpus.index and next(survives)
        ]
        position += len(line.split())
        for here, (at, word) in enumerate(kept):
            for there, (_, context) in enumerate(kept):
                if 0 < (distance := abs(here - there)) <= window:
                    expected[word, context] += {
                        "flat": 1,
                        "linear": (window + 1 - distance) / window,
                        "harmonic": 1 / distance,
                    }[weighting]
                    uses_of_pair |= {at} if (word, context) == (0, 1) else set()
    assert run.counts.matrix.toarray() == pytest.approx(expected, rel=1e-6)
    assert sorted(concordance.uses_together(run.tokens, corpus, run.counts, 0, 1)) == sorted(uses_of_pair)

    sums = expected.sum(axis=1)
    with np.errstate(all="ignore"):
        pmi = np.log2(expected / sums[:, None] / (sums**0.75 / (sums**0.75).sum()) / 1.5)
    positive = np.where(pmi > 0, pmi, 0)
    assert run.ppmi.matrix.toarray() == pytest.approx(positive, abs=1e-5)
    rows = [(0, 1), (1, len(positive))]
    transposed = finish(from_blocks(run.ppmi.transposed_rows, rows, len(positive), most=1))  # so it must grow
    assert transposed.toarray() == pytest.approx(positive.T, abs=1e-5)


def test_subsampling_keeps_the_stated_share():
    run = run_text("the " * 90_000 + "otter heron " * 5_000, until="counts", subsample=0.01)
    assert run.counts.counted[:90_000].mean() == pytest.approx((0.01 / 0.9) ** 0.5 + 0.01 / 0.9, abs=0.004)


def topical_text(words=900):
    random = np.random.default_rng(0)
    lines = (random.integers(words // 10, size=12) * 10 + topic % 10 for topic in range(4000))
    return "\n".join(" ".join(f"w{word}" for word in line) + "." for line in lines)


def test_the_randomised_svd_finds_the_exact_subspace():
    run = run_text(topical_text(), dimensions=10, power=1.0)
    assert len(run.corpus.words) > svd.EXACT_UP_TO
    left, values, _ = np.linalg.svd(run.ppmi.matrix.toarray())
    assert run.spectrum.values == pytest.approx(values[:10], rel=1e-3)
    exact, vectors = left[:, :10] * values[:10], run.embedding.vectors
    assert np.abs(vectors @ vectors.T - exact @ exact.T).max() < 0.01 * (exact @ exact.T).max()
    assert run.spectrum.energy == pytest.approx((values**2).sum(), rel=1e-4)


def test_a_large_matrix_of_low_rank_drops_its_zero_values():
    run = run_text("\n".join(f"w{word} hub" for word in range(600)), window=1, dimensions=20, smoothing=1.0)
    assert run.embedding.vectors.shape == (601, 2)
    assert np.isfinite(run.embedding.vectors).all()


def test_the_number_of_threads_changes_nothing():
    one, two = (run_text(topical_text(), threads=threads).embedding.vectors for threads in (1, 2))
    assert one.tobytes() == two.tobytes()


def test_a_word_without_context_has_a_zero_vector_and_no_neighbours():
    run = run_text("otters swim fast\nalone\nherons wade fast")
    number = run.embedding.index["alone"]
    assert nearest_to_word(run.embedding, number, 5) == []
    assert "alone" not in dict(nearest_to_word(run.embedding, 0, 10))
    with pytest.raises(ExplorerError, match="no context"):
        run.lookup.expression("alone")


def test_too_many_dimensions_are_explained():
    with pytest.raises(ExplorerError, match="50 dimensions cannot be made from 7 words"):
        run_text(HELLO, preset="textbook", dimensions=50)


def test_the_penn_treebank_figures(data_dir):
    book = {"preset": "textbook", "tokenizer": "spaces", "line_breaks": "eos", "window": 2, "dimensions": 100}
    run = run_file(data_dir / "english/ptb.train.txt", **book)
    assert (len(run.corpus.ids), len(run.corpus.words)) == (929_589, 10_000)
    assert [run.tokens.index[word] for word in ("car", "happy", "lexus")] == [3856, 4428, 7426]
    assert (run.counts.row_sums.sum(), run.counts.matrix.nnz, run.ppmi.matrix.nnz) == (
        3_718_350,
        962_242,
        834_067,
    )
    assert run.spectrum.values[:5] == pytest.approx([641.53, 301.38, 265.53, 246.88, 194.92], abs=0.01)
    assert run.spectrum.values[99] == pytest.approx(107.41, abs=0.1)
    for word, exact in {
        "you": "i we anybody do 'll else 've someone 'd something",
        "year": "month quarter earlier last next third fiscal june february fourth",
        "car": "luxury auto vehicle cars corsica truck domestic midsized rental lexus",
        "toyota": "motor nissan motors lexus honda mazda acceptance mitsubishi grumman dictaphone",
    }.items():
        assert (
            len(
                dict(nearest_to_word(run.embedding, run.embedding.index[word], 5)).keys() & set(exact.split())
            )
            >= 4
        )
