import gzip
import unicodedata
from contextlib import suppress

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from explorer.analysis.evaluation import Score, Section, evaluate
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.text.readers import short_text

WORDS = ["man", "woman", "king", "queen", "바다", "mute"]
VECTORS = [[1, 0, 0], [1, 1, 0], [1, 0, 2], [1, 1, 2], [-1, 0, 0], [0, 0, 0]]
SMALL = Embedding(WORDS, np.array(VECTORS, np.float32))
# The cosines fall from row to row, and the ratings swap the last two: 1 - 6 * 2 / (4 * 15) = 0.8.
PAIRS = "king queen 9.5\nMan woman 9.25\nman king 1.5\nman 바다 2\nman mute 5\nman zebra 5\n"
ANALOGIES = ": royal\nman woman King queen\nman woman king 바다\n: other\nman woman king zebra\n"


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    path = tmp_path_factory.mktemp("sets") / "set.txt"

    def of(content, embedding=SMALL):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return finish(evaluate(embedding, path))

    return of


@pytest.mark.parametrize(
    "content",
    [
        PAIRS,
        "# A comment\n# Word 1\tWord 2\tMean\n" + PAIRS.replace(" ", "\t"),
        "\ufeffword 1,word 2,score\r\n" + PAIRS.replace(" ", ",").replace("\n", ",,\r\n"),
        "My ratings;;\n;;\none;two;score\n" + PAIRS.replace(" ", ";").replace(".", ","),
        "".join(f"{n},{line.replace(' ', ',')},7,3\n" for n, line in enumerate(PAIRS.splitlines())),
        "".join("{2} {0} {1}\n".format(*line.split()) for line in PAIRS.splitlines()),
        "".join("{}-n {}-j {}\n".format(*line.split()) for line in PAIRS.splitlines()),
        "".join('"{}","{}","N","{}"\n'.format(*line.split()) for line in PAIRS.splitlines()),
        unicodedata.normalize("NFD", PAIRS),
        PAIRS.replace("9.5", "９．５"),
        PAIRS.encode("utf-16"),
        gzip.compress(PAIRS.encode()),
    ],
    ids=range(12),
)
def test_rated_pairs_in_any_layout(score, content):
    assert score(content) == Score("set.txt", "similarity", pytest.approx(0.8), 4, 6)


@pytest.mark.parametrize("content", [ANALOGIES, ANALOGIES.replace("n ", "n\t").replace("\n", "\r\n")])
def test_analogies_by_section(score, content):
    sections = (Section("royal", 1, 2, 2), Section("other", 0, 0, 1))
    assert score(content) == Score("set.txt", "analogy", 0.5, 2, 3, sections)
    assert [section.value for section in sections] == [0.5, None]


def test_analogies_need_no_sections(score):
    assert score("man,woman,king,queen") == Score("set.txt", "analogy", 1, 1, 1)


@pytest.mark.parametrize(
    "content",
    [
        "man king 1\nman queen 2\n",
        "man king 1\nman queen 1\nman woman 1\n",
        PAIRS + "x y 1\n" * 50,
        "a b c d",
    ],
    ids=["two pairs", "equal ratings", "few covered", "none covered"],
)
def test_too_little_gives_no_value(score, content):
    assert score(content).value is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a similarity"),
        (
            "Some ordinary prose that goes on.\nAnd has four words.\nAnd then it has a few more.",
            "not a similarity",
        ),
        ("2 3\nman 0.1 0.2 0.3\nking 0.3 0.2 0.1\n", "not a similarity"),
        (bytes(range(256)) * 9, "not a text file"),
        (PAIRS + "man king nan\n", "Line 7 .* man king nan"),
        (ANALOGIES + "man woman king\n", "Line 6"),
        ("one,two,score\nman,king,n/a\n" + PAIRS.replace(" ", ","), "Line 2"),
        (": first\nman woman king\n" + ANALOGIES, "Line 2"),
        (gzip.compress(PAIRS.encode())[:-9], "damaged"),
    ],
    ids=range(9),
)
def test_bad_files_are_named(score, content, message):
    with pytest.raises(ExplorerError, match=message) as refusal:
        score(content)
    assert "set.txt" in refusal.value.message


def test_missing_files_folders_and_huge_files(score, tmp_path, monkeypatch):
    for path, message in ((tmp_path / "gone", "does not exist"), (tmp_path, "is a folder")):
        with pytest.raises(ExplorerError, match=message):
            finish(evaluate(SMALL, path))
    monkeypatch.setattr(short_text, "MOST_BYTES", 1000)
    with pytest.raises(ExplorerError, match="too large"):
        score(gzip.compress(PAIRS.encode() * 100))


@given(st.sampled_from([PAIRS, ANALOGIES]), st.integers(0, 90), st.integers(0, 9), st.binary(max_size=6))
def test_a_damaged_file_gives_a_score_or_a_message(score, content, at, lost, noise):
    with suppress(ExplorerError):
        found = score(content.encode()[:at] + noise + content.encode()[at + lost :])
        assert found.covered <= found.total and (found.value is None or -1 <= found.value <= 1)


def assert_agrees_with_gensim(embedding, pairs, analogies):
    model = KeyedVectors(embedding.vectors.shape[1])
    model.add_vectors(list(embedding.words), embedding.vectors)
    for path in pairs:
        ours = finish(evaluate(embedding, path))
        _, spearman, unknown = model.evaluate_word_pairs(path)
        assert ours.value == pytest.approx(spearman.statistic, abs=1e-4)
        assert ours.covered / ours.total == pytest.approx(1 - unknown / 100)
    ours = finish(evaluate(embedding, analogies))
    accuracy, sections = model.evaluate_word_analogies(analogies)
    assert 0 < ours.value == pytest.approx(accuracy)
    assert [(s.name, s.correct, s.covered - s.correct) for s in ours.sections] == [
        (s["section"], len(s["correct"]), len(s["incorrect"])) for s in sections[:-1]
    ]


def test_scores_agree_with_gensim(tmp_path):
    random = np.random.default_rng(0)
    grid = (random.normal(size=(100, 1, 12)) + random.normal(size=(1, 90, 12))).reshape(-1, 12)
    vectors = (grid + 0.25 * random.normal(size=grid.shape)).astype(np.float32)
    # The last thousand words are the first thousand again, in capitals.
    words = [f"w{n}" for n in range(8000)] + [f"W{n}" for n in range(1000)]
    pairs, analogies = tmp_path / "pairs.tsv", tmp_path / "analogies.txt"
    pairs.write_text("".join(f"W{a}\tw{b}\t{a % 7}\n" for a, b in random.integers(9000, size=(300, 2))))
    lines = [
        f"w{90 * i + x} w{90 * i + y} W{90 * j + x} w{90 * j + y}\n"
        for i, j, x, y in random.integers(90, size=(600, 4))
    ]
    analogies.write_text("".join([": one\n", *lines[:200], ": two\n", *lines[200:]]))
    assert_agrees_with_gensim(Embedding(words, vectors), [pairs], analogies)


@pytest.mark.parametrize(
    ("name", "kind", "total", "sections"),
    [
        ("EN-MEN-TR-3k.txt", "similarity", 3000, 0),
        ("wordsim353.tsv", "similarity", 353, 0),
        ("WS353_korean.csv", "similarity", 353, 0),
        ("questions-words.txt", "analogy", 19_544, 14),
        ("word_analogy_korean.txt", "analogy", 10_000, 10),
    ],
)
def test_published_sets_are_read_whole(data_dir, name, kind, total, sections):
    found = finish(evaluate(SMALL, data_dir / "evaluation" / name))
    assert (found.kind, found.total, len(found.sections)) == (kind, total, sections)
