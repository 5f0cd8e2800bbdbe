from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.pipeline.cache import StageCache
from explorer.pipeline.recipe import Recipe, Source, Subset, sample_recipe
from explorer.pipeline.runner import run_recipe
from explorer.text import concordance
from explorer.text.excerpts import resampled
from explorer.text.splits import columns_to_split_by
from tests.helpers import run_text, sentences

TEXTS = st.lists(st.sampled_from(["cat", "dog", "ünï", "말", "Stop.", "go!", "\n\n", "--"]), max_size=12).map(
    " ".join
)


def part_of(texts, sides, wanted="a"):
    source = Source("text", documents=Documents.of(texts, "text", {"side": sides}))
    return Recipe(source, subset=Subset("side", (wanted,), wanted))


@given(st.lists(st.tuples(TEXTS, st.sampled_from("ab")), max_size=6), TEXTS)
def test_a_part_has_the_tokens_of_its_documents_read_alone(rows, last):
    texts, sides = zip(*rows, (last, "a"), strict=True)
    run = finish(run_recipe(part_of(texts, sides, "a").change(tokenizer="words"), until="tokens"))
    alone = run_text(
        *(text for text, side in zip(texts, sides, strict=True) if side == "a"),
        until="tokens",
        tokenizer="words",
    )
    assert run.tokens.words == list(alone.tokens.words)
    assert run.tokens.counts.tolist() == alone.tokens.counts.tolist()
    assert list(filter(None, sentences(run))) == list(filter(None, sentences(alone)))
    for position, (word, offset) in enumerate(zip(run.tokens.ids, run.tokens.offsets, strict=True)):
        assert run.documents.between(offset, offset + 20).lower().startswith(run.tokens.words[word])
        document = run.documents.document_at(offset)
        assert run.tokens.document_starts[document] <= position < run.tokens.document_starts[document + 1]


def test_a_parts_sentences_end_with_their_own_document():
    run = finish(run_recipe(part_of(["the red fox", "left out", "a fox ran"], "aba"), until="tokens"))
    lines = concordance.lines(run.documents, run.tokens, run.settings, concordance.uses(run.tokens, "fox"))
    assert ["".join(line[:3]) for line in lines] == ["the red fox", "a fox ran"]


def test_the_text_is_not_read_again_for_a_part(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("side,text\n" + "a,the cat sat on the mat\nb,a dog ran in a park\n" * 3)
    cache, recipe = StageCache(), Recipe(Source("table", (table,)))
    whole = finish(run_recipe(recipe, cache))
    table.unlink()
    halves = [finish(run_recipe(replace(recipe, subset=Subset("side", (side,), "")), cache)) for side in "ab"]
    assert all(half.documents is whole.documents for half in halves)
    assert [("cat" in half.embedding.index, "dog" in half.embedding.index) for half in halves] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize("subset", [Subset("side", ("c",), "Nobody"), Subset("gone", ("a",), "Nobody")])
def test_an_empty_part_is_named(subset):
    with pytest.raises(ExplorerError, match="Nobody"):
        finish(run_recipe(replace(part_of(["one two", "three four"], "ab"), subset=subset)))


def test_a_resample_draws_whole_sentences_with_replacement():
    corpus = run_text("\n\n".join(f"s{n} and e{n}" for n in range(3000)), until="corpus", min_count=1).corpus
    again = finish(resampled(corpus, seed=1))
    drawn = [[again.words[word] for word in ids] for ids in np.split(again.ids, again.sentence_starts[1:-1])]
    assert all(words == [words[0], "and", "e" + words[0][1:]] for words in drawn)
    assert len(drawn) == pytest.approx(3000, rel=0.02)
    assert len({words[0] for words in drawn}) / 3000 == pytest.approx(1 - 1 / np.e, abs=0.07)
    assert dict(zip(again.words, again.counts, strict=True)) == Counter(
        word for words in drawn for word in words
    )
    assert list(again.counts) == sorted(again.counts, reverse=True)
    assert finish(resampled(corpus, seed=1)).words == again.words != finish(resampled(corpus, seed=2)).words


def test_one_endless_sentence_is_resampled_too():
    corpus = run_text(" ".join(f"w{n}" for n in range(5000)), until="corpus", min_count=1).corpus
    assert 2500 < len(finish(resampled(corpus, seed=1)).words) < 3800


def columns(**metadata):
    rows = len(next(iter(metadata.values())))
    return {
        each.name: each for each in finish(columns_to_split_by(Documents.of(["text"] * rows, "t", metadata)))
    }


def test_the_speeches_split_first_by_year_at_1900():
    documents = finish(run_recipe(sample_recipe("speeches"), until="tokens")).documents
    year, *others = finish(columns_to_split_by(documents))
    assert (year.name, year.usual_cut(), [other.name for other in others]) == (
        "year",
        "1900",
        ["party", "president"],
    )


def test_only_columns_that_divide_are_offered():
    found = columns(
        title=["A", "B", "C", "D"],
        same=["x"] * 4,
        spam=["0", "1", "1", ""],
        stars=["9", "10", "2.5", "n/a"],
        day=["2021-03-01", "2019-05-02", "2020-11-30", "2021-01-09"],
    )
    assert [(name, column.kind) for name, column in found.items()] == [
        ("day", "dates"),
        ("spam", "groups"),
        ("stars", "numbers"),
    ]
    assert list(found["spam"].sizes) == ["1", "0"]
    assert found["stars"].around("9.5") == (("2.5", "9"), ("10",))
    assert found["stars"].around("nan") is None
    assert found["day"].usual_cut() == "2021"
    assert found["day"].around("2021") == (("2019-05-02", "2020-11-30"), ("2021-01-09", "2021-03-01"))


def test_numbered_classes_are_groups():
    documents = Documents.of(["text"] * 6, "t", {"class": list("123123")}, "class")
    assert [column.kind for column in finish(columns_to_split_by(documents))] == ["groups"]
