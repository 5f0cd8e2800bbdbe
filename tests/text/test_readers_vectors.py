"""Vector files from other tools."""

import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.readers import vectors as reader
from explorer.text.readers.vectors import is_vector_file, read_vectors
from explorer.text.readers.vectors.text_rows import parse_rows
from tests.text.reading import save, zipped

WORDS = ["café", "1984", "바다", "otter"]
VECTORS = np.array([[0.5, -0.25, 1], [0.125, 3e-5, -1.5], [1.5, 0.75, 0], [-0.1, 0.2, 2]], np.float32)
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, VECTORS, strict=True))
BINARY = [word.encode() + b" " + row.tobytes() for word, row in zip(WORDS, VECTORS, strict=True)]
TENSOR = "".join("\t".join(map(str, row)) + "\n" for row in VECTORS)
FORMS = {
    "glove.txt": GLOVE.encode(),
    "word2vec.txt": f"4 3\n{GLOVE}".encode(),
    "fasttext.vec": f"4 3\n{GLOVE}".replace("\n", " \n").encode(),
    "windows.txt": f"4 3\n{GLOVE}\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell.txt": GLOVE.encode("utf-16"),
    "tabs.tsv": GLOVE.replace(" ", "\t").strip().encode(),
    "commas.txt": GLOVE.replace(".", ",").encode(),
    "c.bin": b"4 3\n" + b"\n".join(BINARY) + b"\n",
    "gensim.bin": b"4 3\n" + b"".join(BINARY),
    "packed": gzip.compress(GLOVE.encode()),
    "packed.zip": zipped({"README.txt": "About these", "a.txt": GLOVE}),
    "projector.zip": zipped({"vecs.tsv": TENSOR, "meta.tsv": "\n".join(WORDS)}),
}


def load(*paths, **chosen):
    assert is_vector_file(paths)
    return finish(read_vectors(paths, Settings(**chosen)))


def nearest(embedding, word):
    return embedding.words[np.argsort(embedding.units @ embedding.units[embedding.index[word]])[-2]]


@pytest.mark.parametrize("name", FORMS)
def test_one_set_of_vectors_saved_in_many_ways(tmp_path, name):
    embedding, notes = load(save(tmp_path / name, FORMS[name]))
    assert (embedding.words, embedding.vectors.tolist(), notes) == (WORDS, VECTORS.tolist(), [])


def test_no_header_and_odd_words(inputs):
    embedding, _ = load(inputs / "no-header.vec")
    assert (embedding.vectors.shape, nearest(embedding, "1984")) == ((3, 3), "1985")
    embedding, _ = load(inputs / "odd-tokens.vec")
    assert (len(embedding.words), nearest(embedding, "oakland")) == (4, "san jose")


def test_bad_rows_are_each_reported(inputs):
    embedding, notes = load(inputs / "bad-rows.vec")
    assert (embedding.words, embedding.vectors[0].tolist()) == (["otter", "beaver", "blank"], [1, 0])
    assert np.isfinite(embedding.units).all()
    for sign, note in zip(["6 words but holds 5", "“otter”", "“blank”", "“broken”"], notes, strict=True):
        assert sign in note


def test_a_short_row_never_borrows_its_word_as_a_number(tmp_path):
    embedding, notes = load(save(tmp_path / "a.txt", GLOVE + "cut 0.5\n2001 0.5 0.5\n"))
    assert embedding.words == WORDS
    assert "2 rows were left out" in notes[0]


@pytest.mark.parametrize(
    "metadata", ["\n".join(WORDS), "count\tword\n" + "".join(f"7\t{word}\n" for word in WORDS)]
)
@pytest.mark.parametrize("names", [("vectors.tsv", "metadata.tsv"), ("a_tensor.tsv", "a_metadata.tsv")])
def test_the_projector_pair_by_either_file_both_or_their_folder(tmp_path, names, metadata):
    tensor, words = save(tmp_path / names[0], TENSOR), save(tmp_path / names[1], metadata)
    for paths in ([tensor], [words], [words, tensor], [tmp_path]):
        embedding, _ = load(*paths)
        assert (embedding.words, embedding.vectors.tolist()) == (WORDS, VECTORS.tolist())


def test_a_tensor_needs_its_own_words(tmp_path):
    tensor = save(tmp_path / "vectors.tsv", TENSOR)
    with pytest.raises(ExplorerError, match="numbers but no words"):
        load(tensor)
    with pytest.raises(ExplorerError, match="one word for each of the 4"):
        load(tensor, save(tmp_path / "other.tsv", "a\nb\n"))


@pytest.mark.parametrize(
    "content",
    [
        "",
        "2020 12\nThe year began with snow and went on with rain.\n",
        "3 2\n바다가 보이는 마을\n".encode("cp949"),
        "otter 12\nheron 7\n",
        "otter\t12\t3\nheron\t7\t1\n",
        "otter heron 7.5\nriver bank 8.1\n",
        "the soup was cold\t0.5\t0.1\nfine fish\t0.9\t0.2\n",
        "id\ttext\tlabel\n1\tgood\t0\n2\tbad\t1\n",
        "1\t2020\t5\n2\t2021\t6\n",
    ],
)
def test_text_and_tables_are_not_taken_for_vectors(tmp_path, content):
    assert not is_vector_file([save(tmp_path / "a.txt", content)])


def test_a_folder_of_texts_stays_a_corpus_despite_a_vector_file(tmp_path):
    save(tmp_path / "a.vec", GLOVE)
    save(tmp_path / "b.txt", "Some words")
    assert not is_vector_file([tmp_path]) and not is_vector_file([tmp_path / "gone.vec"])


def test_a_huge_file_opens_up_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MOST_ROWS", 3)
    embedding, notes = load(save(tmp_path / "a.vec", FORMS["word2vec.txt"]))
    assert (embedding.words, notes) == (WORDS[:3], ["Only the first 3 words were opened."])


def test_a_fasttext_model_points_to_its_vec_file(tmp_path):
    with pytest.raises(ExplorerError, match=r"\.vec file that comes with it"):
        load(save(tmp_path / "a.bin", b"\xba\x16\x4f\x2f" + bytes(99)))


@given(
    st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=1),
    st.sampled_from(["r", "f", ".18E", "+g"]),
)
def test_numbers_parse_as_python_parses_them(numbers, style):
    cells = [repr(number) if style == "r" else format(number, style) for number in numbers]
    words, vectors = parse_rows(f"w {' '.join(cells)}\n".encode(), len(cells))
    assert (words, vectors[0].tolist()) == ([b"w"], np.array(list(map(float, cells)), np.float32).tolist())


@pytest.mark.parametrize("cell", ["-", ".", "1e", "e5", "1.2.3", "0x1", "1e+", "--1", "inf"])
def test_what_is_not_a_number_is_nan(cell):
    assert np.isnan(parse_rows(f"w 1 {cell}\n".encode(), 2)[1][0, 1])


@settings(max_examples=400)
@given(
    name=st.sampled_from(list(FORMS)),
    edits=st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 40),
            st.binary(max_size=4) | st.text("019 \n\r\t.e-", max_size=9).map(str.encode),
        ),
        max_size=4,
    ),
)
def test_a_damaged_file_gives_sound_vectors_or_a_plain_refusal(tmp_path_factory, name, edits):
    content = FORMS[name]
    for place, removed, added in edits:
        at = int(place * len(content))
        content = content[:at] + added + content[at + removed :]
    path = save(tmp_path_factory.getbasetemp() / "fuzz" / name, content)
    try:
        embedding, _ = finish(read_vectors([path], Settings()))
    except ExplorerError as error:
        assert name in error.message
        # Only a library for archives or tables may be the one to find the fault.
        assert error.__cause__ is None or name.startswith(("packed", "projector")) or content[:2] == b"PK"
    else:
        assert is_vector_file([path])
        assert len(set(embedding.words)) == len(embedding.vectors) and np.isfinite(embedding.units).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("glove_50d.txt", {"no_header": True}),
        ("lee_fasttext.vec", {}),
        ("pang_lee_polarity_fasttext.vec", {"encoding": "cp1252"}),
        ("word2vec_binary.bin", {"binary": True}),
        ("word2vec_text_300d.txt", {}),
    ],
)
def test_published_files_read_as_gensim_reads_them(data_dir, name, options):
    from gensim.models import KeyedVectors

    reference = KeyedVectors.load_word2vec_format(data_dir / "vectors" / name, **options)
    embedding, _ = load(data_dir / "vectors" / name)
    assert embedding.words == reference.index_to_key
    assert np.array_equal(embedding.vectors, reference.vectors)


def test_an_unsure_encoding_is_named_until_the_user_chooses(data_dir):
    path = data_dir / "vectors/pang_lee_polarity_fasttext.vec"
    assert "cp1252 is an unsure guess" in load(path)[1][0]
    embedding, notes = load(path, encoding="cp1251")
    assert "clichйs" in embedding.words and not notes
