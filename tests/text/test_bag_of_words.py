import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from explorer.core.documents import Documents
from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.bag_of_words import WEIGHTINGS, bag_of_words, compare_sentences, similar_documents
from explorer.text.samples import everyday_documents
from explorer.text.tokenise import tokenise

JOHN, JANE = "John really really loves this movie", "Jane really likes this song"
TEXTS = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=9).map(" ".join), min_size=1, max_size=8)
REFERENCES = {
    "counts": lambda words: CountVectorizer(analyzer=str.split, vocabulary=words),
    "presence": lambda words: CountVectorizer(analyzer=str.split, vocabulary=words, binary=True),
    "tfidf": lambda words: TfidfVectorizer(analyzer=str.split, vocabulary=words),
}


def bag_of(texts, *options):
    return finish(bag_of_words(finish(tokenise(Documents.of(texts), Settings(tokenizer="spaces"))), *options))


def test_the_textbook_vectors_ignore_word_order():
    bag = bag_of([JOHN, JANE, "song this likes really Jane"])
    assert bag.words == ["john", "really", "loves", "this", "movie", "jane", "likes", "song"]
    jane = [0, 1, 0, 1, 0, 1, 1, 1]
    assert bag.matrix.toarray().tolist() == [[1, 2, 1, 1, 1, 0, 0, 0], jane, jane]


def test_one_hot_rows_are_strangers_and_add_up_to_the_bag():
    pair = compare_sentences(JOHN.split(), JANE.split())
    assert pair.vectors.tolist() == [[1, 2, 1, 1, 1, 0, 0, 0], [0, 1, 0, 1, 0, 1, 1, 1]]
    assert pair.cosine == pytest.approx(3 / np.sqrt(8 * 5))
    jane = pair.one_hot[1]
    assert np.array_equal(jane @ jane.T, np.eye(5))
    assert np.linalg.norm(jane[0] - jane[1]) == pytest.approx(np.sqrt(2))


def test_synonyms_meet_only_in_averaged_vectors():
    embedding = Embedding(["movie", "film"], np.array([[1, 0], [0.8, 0.6]], np.float32))
    pair = compare_sentences(["movie", "unheard"], ["film"], embedding)
    assert (pair.cosine, pair.averaged_cosine) == (0, pytest.approx(0.8))
    empty = compare_sentences([], ["unheard"], embedding)
    assert (empty.cosine, empty.averaged_cosine) == (None, None)


@given(TEXTS, st.sampled_from(list(WEIGHTINGS)))
def test_matrices_and_similar_documents_match_scikit_learn(texts, weighting):
    texts = [*texts, "b a"]
    bag = bag_of(texts, weighting, frozenset("a"))
    assert set(bag.words) == set(" ".join(texts).split()) - {"a"}
    expected = REFERENCES[weighting](bag.words).fit_transform(texts).toarray()
    np.testing.assert_allclose(bag.matrix.toarray(), expected, atol=1e-6)
    cosines = cosine_similarity(expected)[0]
    similar = similar_documents(bag, 0, 3)
    best = sorted(cosines[1:][cosines[1:] > 0], reverse=True)[:3]
    assert [cosine for _, cosine in similar] == pytest.approx(best, abs=1e-5)
    assert [cosines[document] for document, _ in similar] == pytest.approx(best, abs=1e-5)


def test_a_large_bag_is_made_in_blocks_with_the_commonest_words_first():
    documents = everyday_documents()
    texts = [documents.text(number).lower() for number in range(len(documents))] * 7
    bag = bag_of(texts, "tfidf")
    assert bag.words[0] == "the" and bag.matrix.has_sorted_indices
    assert abs(bag.matrix - REFERENCES["tfidf"](bag.words).fit_transform(texts)).max() < 1e-5


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_documents_without_words(weighting):
    bag = bag_of(["", "the"], weighting, frozenset(["the"]))
    assert bag.matrix.shape == (2, 0) and similar_documents(bag, 0) == []
