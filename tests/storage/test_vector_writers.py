import numpy as np
import pytest
from gensim.models import KeyedVectors

from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.storage.vector_writers import write_projector, write_word2vec_binary, write_word2vec_text
from explorer.text.readers.vectors import read_vectors

WORDS = ["san jose", "san_jose", "san\tjose", "\xa0", "a\nb", "바다", "</s>", "1984"]
WRITTEN = ["san_jose_", "san_jose", "san_jose__", "_", "a_b", "바다", "</s>", "1984"]
ODD = Embedding(WORDS, np.random.default_rng(0).standard_normal((8, 5), np.float32))
WRITERS = [write_word2vec_text, write_word2vec_binary, write_projector]


@pytest.mark.parametrize("write", WRITERS[:2])
def test_gensim_loads_every_word_apart(tmp_path, write):
    finish(write(ODD, tmp_path / "a"))
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "a", binary=write is write_word2vec_binary)
    assert loaded.index_to_key == WRITTEN
    assert np.array_equal(loaded.vectors, ODD.vectors)


def test_numbers_of_every_size_come_back_exactly(tmp_path):
    numbers = np.random.default_rng(0).integers(0, 2**32, 200_000, np.uint32).view(np.float32)
    powers = (10.0 ** np.arange(-45, 39)).astype(np.float32)
    edges = [powers, np.nextafter(powers, 0), np.nextafter(powers, np.inf), np.zeros(1, np.float32)]
    column = np.concatenate([numbers[np.isfinite(numbers)], *edges])[:, None]
    finish(write_projector(Embedding(["w"] * len(column), column), tmp_path / "a.tsv"))
    assert np.array_equal(np.loadtxt(tmp_path / "a.tsv", np.float32, ndmin=2), column)


def test_the_projector_pair_has_no_header(tmp_path):
    finish(write_projector(ODD, tmp_path / "a.tsv"))
    assert (tmp_path / "a_metadata.tsv").read_text("utf-8").splitlines() == WRITTEN
    assert np.array_equal(np.loadtxt(tmp_path / "a.tsv", np.float32, delimiter="\t"), ODD.vectors)


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("shape", [(12_000, 20), (3, 1), (1, 2), (40, 1000)])
def test_our_own_reader_gets_the_same_back(tmp_path, write, shape):
    vectors = np.asfortranarray(np.random.default_rng(1).standard_normal(shape, np.float32))
    embedding = Embedding([f"말{number}" for number in range(shape[0])], vectors)
    finish(write(embedding, tmp_path / "a.tsv"))
    loaded, notes = finish(read_vectors([tmp_path / "a.tsv"], Settings()))
    assert (loaded.words, notes) == (embedding.words, [])
    assert np.array_equal(loaded.vectors, vectors)


@pytest.mark.parametrize("write", WRITERS)
def test_stopping_leaves_no_file(tmp_path, write):
    steps = write(ODD, tmp_path / "a")
    next(steps)
    steps.close()
    assert not list(tmp_path.iterdir())
