from contextlib import suppress

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from explorer.analysis.contexts import why_near
from explorer.analysis.queries import Expression, Lookup, UnknownWord, odd_one_out
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.settings import Settings
from tests.helpers import grouped_embedding, run_text

WORDS = [
    "king",
    "man",
    "woman",
    "well-known",
    "well",
    "san jose",
    "c++",
    "-",
    "Paris",
    "farm",
    "farmer",
    "[x]",
]
LOOKUP = Lookup(
    Embedding(WORDS, np.random.default_rng(0).normal(size=(12, 5)).astype(np.float32)), Settings()
)


@pytest.mark.parametrize(
    ("typed", "added", "taken"),
    [
        ("King - man + woman", ("king", "woman"), ("man",)),
        ("king-man+woman", ("king", "woman"), ("man",)),
        ("king −man +woman", ("king", "woman"), ("man",)),
        ("king -man", ("king",), ("man",)),
        ("well-known - well", ("well-known",), ("well",)),
        ("king-well-known", ("king",), ("well-known",)),
        ('"san jose" -"c++" + paris', ("san jose", "Paris"), ("c++",)),
        ("san jose", ("san jose",), ()),
        ("c++", ("c++",), ()),
        ("-", ("-",), ()),
    ],
)
def test_expressions(typed, added, taken):
    expression = LOOKUP.expression(typed)
    assert expression == Expression(added, taken)
    assert LOOKUP.expression(str(expression)) == expression


@pytest.mark.parametrize("typed", ["", "king +", "king + - man", "- man", '"king', "king + nobody"])
def test_what_is_not_a_sum_is_refused(typed):
    with pytest.raises(ExplorerError):
        LOOKUP.expression(typed)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*WORDS, *' +-−"“”*?[],\\\0']) | st.text(max_size=3), max_size=8).map("".join)
)
def test_any_typing_gives_known_words_or_a_plain_refusal(typed):
    assert set(LOOKUP.matching(typed, 5)) <= set(WORDS)
    with suppress(ExplorerError):
        assert set(LOOKUP.expression(typed).words) <= set(WORDS)


def test_prefixes_and_patterns():
    assert LOOKUP.matching("FARM", 9) == ["farm", "farmer"]
    assert LOOKUP.matching("*man", 9) == ["man", "woman"]
    assert LOOKUP.matching("f?rm", 9) == ["farm"]
    assert LOOKUP.matching("[x", 9) == ["[x]"]


def test_an_unknown_word_offers_spellings_or_its_count():
    lookup = run_text("otters swim. otters dive. herons swim. herons wade.", min_count=2).lookup
    with pytest.raises(UnknownWord) as misspelt:
        lookup.word("oters")
    assert (misspelt.value.similar[0], misspelt.value.count) == ("otters", 0)
    with pytest.raises(UnknownWord, match="only once") as rare:
        lookup.word("Wade")
    assert rare.value.count == 1


def test_analogies_agree_with_gensim():
    embedding = grouped_embedding()
    theirs = KeyedVectors(20)
    theirs.add_vectors(embedding.words, embedding.vectors)
    random = np.random.default_rng(1)
    for _ in range(50):
        a, b, c = random.choice(embedding.words, 3, replace=False).tolist()
        ours = Expression((b, c), (a,)).answers(embedding, 10)
        assert dict(ours) == pytest.approx(dict(theirs.most_similar([b, c], [a])), abs=1e-5)


def test_odd_one_out():
    embedding, words = grouped_embedding(), ["g0w0", "g0w1", "g5w0", "g0w2"]
    units = embedding.units[[embedding.index[word] for word in words]]
    found = odd_one_out(embedding, words)
    assert found[0].word == "g5w0"
    assert dict(found) == pytest.approx(
        dict(zip(words, cdist(units, units).sum(axis=1) / 3, strict=True)), abs=1e-5
    )


def test_shared_contexts_add_up_to_the_cosine():
    run = run_text(
        "cats purr\ncats eat\ncats sleep\ndogs bark\ndogs eat\ndogs sleep\nbabies sleep", preset="textbook"
    )
    index = run.corpus.index
    reasons = why_near(run.corpus.words, run.counts.matrix, run.ppmi.matrix, index["cats"], index["dogs"], 10)
    rows = run.ppmi.matrix.toarray()[[index["cats"], index["dogs"]]]
    assert [word for word, _ in reasons.shared] == ["eat", "sleep"]
    assert sum(share for _, share in reasons.shared) == pytest.approx(1 - cdist(rows, rows, "cosine")[0, 1])
    assert ([word for word, _ in reasons.only_first], [word for word, _ in reasons.only_second]) == (
        ["purr"],
        ["bark"],
    )
