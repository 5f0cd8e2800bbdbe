import random
import textwrap
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from icu4py.breakers import CharacterBreaker

from explorer.core.errors import ExplorerError
from explorer.core.settings import Settings
from explorer.text import concordance, tokenise
from explorer.text.vocabulary import read_stop_words
from explorer.text.words import split_words
from tests.helpers import run_file, run_text, sentences


def counts(run):
    return dict(zip(run.tokens.words, run.tokens.counts.tolist(), strict=True))


def split(*texts, **settings):
    return sentences(run_text(*texts, until="tokens", **{"tokenizer": "words"} | settings))


@pytest.mark.parametrize(
    ("name", "expected", "distinct"),
    [
        ("korean-windows.txt", {"똠얌꿍": 1, "오늘": 2}, None),
        ("notepad-unicode.txt", {"the": 2, "otter": 1}, 5),
        ("mac-hangul.txt", {"바다": 2}, 2),
        ("one-syllable.txt", {"산": 1, "구름": 1}, 4),
        ("hindi.txt", {"मुझे": 1, "किताबें": 1, "पसंद": 1, "हैं": 1}, 4),
        ("unspaced.txt", {"学生": 1, "音乐": 1, "図書館": 1}, None),
        ("apostrophes.txt", {"don't": 3}, 2),
        ("excel-semicolons.csv", {"schöne": 2}, None),
    ],
)
def test_awkward_files(inputs, name, expected, distinct):
    found = counts(run_file(inputs / name, "tokens", tokenizer="words"))
    assert {word: found.get(word) for word in expected} == expected
    assert distinct in (None, len(found))


def test_either_apostrophe_finds_the_word(inputs):
    lookup = run_file(inputs / "apostrophes.txt").lookup
    assert lookup.word("Don’t") == lookup.word("don't") == "don't"


@pytest.mark.parametrize("tokenizer", ["words", "spaces"])
def test_emoji_sequences_stay_whole(inputs, tokenizer):
    characters = set(CharacterBreaker((inputs / "emoji.txt").read_text("utf-8"), "en"))
    words = run_file(inputs / "emoji.txt", tokenizer=tokenizer).tokens.words
    assert "👍🏽" in words
    assert {piece for word in words for piece in CharacterBreaker(word, "en")} <= characters


def test_a_stop_list_as_people_save_it(inputs):
    stopped = tuple(read_stop_words(inputs / "stop-words.txt"))
    run = run_file(inputs / "notepad-unicode.txt", "corpus", stop_words=stopped)
    assert sorted(run.corpus.words) == ["heron", "otter", "swims"]


def test_sentences_end_at_stops_but_not_at_abbreviations():
    found = split('Mr. J. Otter of the U.S. swims. "Does he?" Yes!\nno stop\n学生。音乐')
    assert found == [
        ["mr", "j", "otter", "of", "the", "u.s", "swims"],
        ["does", "he"],
        ["yes"],
        ["no", "stop"],
        ["学生"],
        ["音乐"],
    ]


def test_options():
    assert split("The _cat_, sat.", lowercase=False, punctuation=True) == [["The", "cat", ",", "sat", "."]]
    assert split("a b. c\nd", sentence_ends=False) == [["a", "b", "c"], ["d"]]
    assert split("a\nb", "c", line_breaks="never") == [["a", "b"], ["c"]]
    assert split("a\n\nb\n", line_breaks="eos") == [["a", "<eos>", "b", "<eos>"]]
    assert split("ﬁne co\u00adop ＡＢ\u00a0x") == [["fine", "coop", "ab", "x"]]


def prose(seed, alphabet="abcdefghijklmnop", sentences_each=(2, 7)):
    chance = random.Random(seed)

    def sentence():
        words = [
            "".join(chance.choices(alphabet, k=chance.randint(2, 8))) for _ in range(chance.randint(5, 25))
        ]
        return " ".join(word.title() if chance.random() < 0.1 else word for word in words).capitalize() + "."

    return [" ".join(sentence() for _ in range(chance.randint(*sentences_each))) for _ in range(12)]


@pytest.mark.parametrize("between", ["\n\n", "\n"])
@pytest.mark.parametrize(
    ("width", "alphabet"), [(72, "abcdefghijklmnop"), (100, "abcdef"), (40, "가나다라마바")]
)
def test_hard_wrapping_changes_nothing(width, alphabet, between):
    paragraphs = prose(width, alphabet)
    wrapped = between.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert split(wrapped) == split(between.join(paragraphs))
    assert len(split(wrapped, preset="textbook")) == len([line for line in wrapped.split("\n") if line])


@pytest.mark.parametrize("case", [str.lower, str.capitalize])
def test_a_list_of_unpunctuated_sentences_keeps_its_lines(case):
    chance = random.Random(0)
    for shortest, longest in ((3, 14), (9, 10), (13, 15)):
        lines = [
            case(
                " ".join(
                    chance.choices(["otter", "swims", "in", "rivers"], k=chance.randint(shortest, longest))
                )
            )
            for _ in range(60)
        ]
        assert len(split("\n".join(lines))) == 60


def test_work_in_small_stretches_gives_the_same_tokens(monkeypatch):
    texts = ["\n\n".join(textwrap.fill(paragraph, 72) for paragraph in prose(seed)) for seed in range(3)]
    whole = split(*texts)
    monkeypatch.setattr(tokenise, "_STRETCH", 301)
    assert split(*texts) == whole


def test_many_distinct_words():
    words = [f"w{number * 7919 % 60_000}" for number in range(90_000)]
    assert counts(run_text(" ".join(words), until="tokens")) == Counter(words)


LETTERS = st.sampled_from([*"abAB é.,!'’-_\n\t1", "e\u0301", "바", "바", "。", "学", "\u3000", "👍🏽"])


@given(
    st.lists(st.lists(LETTERS, max_size=40).map("".join), min_size=1, max_size=4),
    st.sampled_from(["words", "spaces"]),
    st.booleans(),
)
def test_tokens_match_splitting_each_document_directly(texts, tokenizer, punctuation):
    settings = {"tokenizer": tokenizer, "punctuation": punctuation}
    run = run_text(*texts, until="tokens", **settings)
    tokens = run.tokens
    for text, ids in zip(texts, np.split(tokens.ids, tokens.document_starts[1:-1]), strict=True):
        assert [tokens.words[word] for word in ids] == split_words(text, Settings(**settings))
    assert set(tokens.document_starts) <= set(tokens.sentence_starts)
    assert len(concordance.lines(run.documents, tokens, run.settings, range(len(tokens.ids)))) == len(
        tokens.ids
    )


def test_a_use_is_traced_to_its_sentence_and_file(tmp_path):
    (tmp_path / "a.txt").write_text("Nothing here. A café sells (Otters), daily! More.", "utf-8")
    (tmp_path / "b.txt").write_text("otters swim", "utf-8")
    run = run_file(tmp_path, "tokens")
    assert concordance.lines(
        run.documents, run.tokens, run.settings, concordance.uses(run.tokens, "otters")
    ) == [
        ("A café sells (", "Otters", "), daily!", "a.txt"),
        ("", "otters", " swim", "b.txt"),
    ]


def test_vocabulary_options():
    text = "b a a the the the c c c c d"
    corpus = run_text(text + "\ne e b", until="corpus", min_count=2, stop_words=("THE",), max_words=3).corpus
    assert corpus.words == ["c", "a", "b"]
    assert corpus.ids.tolist() == [2, 1, 1, 0, 0, 0, 0, 2]
    assert corpus.sentence_starts.tolist() == [0, 7, 8]
    assert "the" not in run_text(text + " otter heron", until="corpus", stop_list="english").corpus.words


def test_an_impossible_minimum_names_one_that_works():
    with pytest.raises(ExplorerError, match="to 2 or less"):
        run_text("a a a b b c", min_count=9)
