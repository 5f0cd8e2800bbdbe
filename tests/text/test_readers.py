"""The contract of every reader, and what is particular to each format of prose."""

import bz2
import gzip
import json
import lzma
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.errors import ExplorerError
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text.readers import SUFFIXES
from explorer.text.readers.formats import READERS
from explorer.text.readers.source import PIECE
from explorer.text.readers.vectors import is_vector_file, read_vectors
from tests.text.reading import docx, epub, lines, open_document, pdf, read, save, texts, xlsx, zipped

ONE, TWO = "The café opens at dawn.", "Herons wait by the river."
SAMPLES = {
    ".txt": f"{ONE}\r\n{TWO}".encode(),
    ".md": f"# {ONE}\n\n*Herons* wait\nby the [river](a.html).".encode(),
    ".csv": f"id,text\n1,{ONE}\n2,{TWO}\n".encode(),
    ".xlsx": xlsx({"A1": "text", "A2": ONE, "A3": TWO}),
    ".jsonl": "\n".join(json.dumps({"id": 1, "text": text}) for text in (ONE, TWO)).encode(),
    ".docx": docx("".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in (ONE, TWO))),
    ".pdf": pdf([[ONE, "Herons wait by the river."], []]),
    ".html": f"<p>{ONE}<p>Herons <b>wait</b>\n by the river.".encode(),
    ".xml": f"<notes><note>{ONE}</note><note>{TWO}</note></notes>".encode(),
    ".epub": epub([f"<p>{ONE}</p>", f"<p>{TWO}</p>"]),
    ".srt": f"1\n00:00:01,000 --> 00:00:02,000\n{ONE}\n\n2\n00:00:03,000 --> 00:00:04,000\n{TWO}\n".encode(),
}
PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
every_reader = pytest.mark.parametrize("suffix", [suffixes[0] for suffixes in READERS.values()])


def check_invariants(documents):
    data = documents.data.tobytes()
    assert "\r" not in data.decode()
    assert documents.starts[0] == 0 and documents.starts[-1] == len(data)
    assert all(data[end - 1 : end] == b"\n" for end in documents.starts[1:])
    assert {len(values) for values in documents.metadata.values()} == {len(documents)}
    assert documents.metadata["file"] == [documents.file_of(n).name for n in range(len(documents))]
    assert documents.label_column in ("", *documents.metadata)


@every_reader
@pytest.mark.parametrize("packing", [*PACKERS, ".zip"])
def test_every_reader_gives_the_same_words_packed_or_not(tmp_path, suffix, packing):
    content = SAMPLES[suffix]
    packed = zipped({f"a{suffix}": content}) if packing == ".zip" else PACKERS[packing](content)
    documents = read(save(tmp_path / f"a{suffix.upper()}{packing}", packed))
    assert " ".join(lines(documents)) == f"{ONE} {TWO}"
    assert suffix in SUFFIXES
    check_invariants(documents)


@every_reader
@pytest.mark.parametrize("content", [b"", b" \n", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4])
def test_every_reader_names_a_file_without_text(tmp_path, suffix, content):
    with pytest.raises(ExplorerError, match=f"nothing{suffix}"):
        read(save(tmp_path / f"nothing{suffix}", content))


@every_reader
@given(place=st.floats(0, 1), noise=st.binary(max_size=6), cut=st.booleans())
def test_every_reader_reads_or_skips_a_damaged_file(tmp_path_factory, suffix, place, noise, cut):
    folder, content = tmp_path_factory.mktemp("damaged"), SAMPLES[suffix]
    at = int(place * len(content))
    save(folder / f"a{suffix}", content[:at] + noise + (b"" if cut else content[at + len(noise) :]))
    save(folder / "b.txt", TWO)
    documents = read(folder)
    check_invariants(documents)
    assert texts(documents)[-1] == TWO
    assert len(documents.files) + len(documents.skipped) == 2


def test_a_damaged_size_skips_only_its_own_file(tmp_path):
    content = bytearray(SAMPLES[".docx"])
    content[content.rindex(b"PK\x01\x02") + 27] = 0x7F  # the top byte of a member's unpacked size
    save(tmp_path / "a.docx", bytes(content))
    save(tmp_path / "b.txt", TWO)
    documents = read(tmp_path)
    assert texts(documents) == [TWO] and "damaged" in documents.skipped[0].reason


def test_korean_windows_and_notepad_files(inputs):
    korean = read(inputs / "korean-windows.txt")
    assert (korean.files[0].encoding, korean.text(0).count("똠얌꿍"), korean.text(0).count("오늘")) == (
        "cp949",
        1,
        2,
    )
    assert texts(read(inputs / "notepad-unicode.txt")) == ["The otter swims. The heron waits."]


@pytest.mark.parametrize(
    "name",
    ["mac-hangul", "one-syllable", "hindi", "unspaced", "apostrophes", "markup-words", "emoji", "stop-words"],
)
def test_utf8_comes_through_unchanged(inputs, name):
    path = inputs / f"{name}.txt"
    assert read(path).text(0).rstrip("\n") == path.read_text("utf-8-sig").rstrip("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_letters_far_into_a_file_and_line_ends_across_pieces(tmp_path, encoding, line_end):
    text = (
        ("plain words " * PIECE)[: PIECE - 1]
        + "\n"
        + "more words\n" * 30_000
        + "“Schöne Grüße” aus Köln – bis später.\n" * 9
    )
    path = save(tmp_path / "late.txt", text.replace("\n", line_end).encode(encoding))
    assert read(path).data.tobytes() == text.encode()


def test_a_cut_last_letter_does_not_spoil_the_rest(tmp_path):
    documents = read(save(tmp_path / "cut.txt", ("바다가 보이는 마을에 살아요 " * 9 + "끝").encode()[:-1]))
    assert documents.text(0).count("바다가") == 9
    assert documents.files[0].unsure


def test_the_user_corrects_an_encoding_for_all_files_or_one(tmp_path):
    save(tmp_path / "a.txt", "søt".encode("mac_roman"))
    save(tmp_path / "b.txt", "søt".encode("cp850"))
    documents = read(tmp_path, encoding="mac_roman", file_encodings=(("b.txt", "cp850"),))
    assert texts(documents) == ["søt", "søt"]
    assert not any(file.unsure for file in documents.files)


@pytest.mark.parametrize("name", ["klingon", "base64", "idna", "a\0"])
def test_an_unknown_encoding_lists_some_that_exist(inputs, name):
    with pytest.raises(ExplorerError, match="cp949"):
        read(inputs / "hindi.txt", encoding=name)


def test_gutenberg_licences_go_even_between_joined_books(tmp_path):
    book = (
        "Licence above\n*** START OF THE PROJECT GUTENBERG EBOOK A\nLONG TITLE ***\n{}\n"
        "End of Project Gutenberg's Title\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nLicence below\n"
    )
    assert lines(read(save(tmp_path / "books.txt", book.format(ONE) + book.format(TWO)))) == [ONE, TWO]


def test_html_keeps_only_what_a_reader_sees(tmp_path):
    page = """<head><title>Tab</title><style>p {}</style></head><nav>Home</nav><script>let x</script>
        <h1>Ot<i>ter</i>s</h1><!-- note --><p>One &amp;<br>two&shy;fold<br> <br>Three</p><p hidden>No</p>
        <table><tr><td>left<td>right</table><pre>a\nb\n\nc</pre>"""
    expected = ["Otters", "One & twofold", "Three", "left", "right", "a b", "c"]
    assert lines(read(save(tmp_path / "page.html", page))) == expected


def test_a_long_page_loses_no_space_between_pieces(tmp_path):
    paragraphs = [f"Otter {number} swims in 바다 today" for number in range(12_000)]
    page = "".join(f"<p>{text.replace('swims ', '<b>swims</b>  ')}</p>\n" for text in paragraphs)
    assert lines(read(save(tmp_path / "page.html", page))) == paragraphs


def test_markdown_loses_front_matter_code_and_addresses(tmp_path):
    text = "---\ntitle: x\n---\n# Otters\n\n```py\nlet x\n\n```\n"
    text += "- a [b](http://c.test)\n  wrapped\n- `d` snake_case\n"
    assert lines(read(save(tmp_path / "a.md", text))) == ["Otters", "a b wrapped", "d snake_case"]


def test_word_files_with_tables_and_tracked_changes(tmp_path):
    body = """<w:p><w:r><w:t>Ot</w:t></w:r><w:r><w:t>ters</w:t><w:tab/></w:r>
        <w:del><w:r><w:delText>sink</w:delText></w:r></w:del><w:ins><w:r><w:t>swim</w:t></w:r></w:ins>
        <w:r><w:instrText>PAGE</w:instrText></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>ce</w:t></w:r> <w:r><w:t>ll</w:t></w:r></w:p>
        </w:tc></w:tr></w:tbl>"""
    assert lines(read(save(tmp_path / "no suffix", docx(body)))) == ["Otters swim", "cell"]
    body = "<text:h>Otters</text:h><text:p>swim<text:s/>f<text:span>ar</text:span></text:p>"
    assert lines(read(save(tmp_path / "a.odt", open_document("text", body)))) == ["Otters", "swim far"]


def test_xml_entities_never_read_other_files(tmp_path):
    other = save(tmp_path / "other.txt", "private")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a>public &e;</a>'
    assert lines(read(save(tmp_path / "a.xml", xml))) == ["public"]


def test_a_copy_protected_book_is_named_as_such(tmp_path):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/part%209.xhtml"/></e>'}
    with pytest.raises(ExplorerError, match="copy-protected"):
        read(save(tmp_path / "a.epub", epub(["noise"], **lock)))


def test_pdf_paragraphs_run_over_lines_hyphens_and_pages(tmp_path):
    bodies = [
        ["The well-known otter swam along the river to the em-",
         "bankment, where it met the equally well-", "known heron.",
         "A second paragraph starts here and carries on to the fol-"],
        ["lowing page, where it names the town in which it lives,", "London."],
        ["The end."],
    ]  # fmt: skip
    pages = [["River Tales", *body, f"Page {number}"] for number, body in enumerate(bodies)]
    assert lines(read(save(tmp_path / "a.pdf", pdf(pages)))) == [
        "The well-known otter swam along the river to the embankment, where it met the equally"
        " well-known heron.",
        "A second paragraph starts here and carries on to the following page, where it names the town"
        " in which it lives, London.",
        "The end.",
    ]


def test_a_scanned_pdf_is_named_as_having_no_text(tmp_path):
    from PIL import Image

    Image.new("L", (40, 40)).save(tmp_path / "scan.pdf")
    with pytest.raises(ExplorerError, match=r"scan\.pdf” has no text"):
        read(tmp_path / "scan.pdf")


def test_subtitles_join_a_sentence_over_cues(tmp_path):
    text = (
        "WEBVTT\n\nNOTE unseen\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>The otter\n\n"
        "00:02.000 --> 00:03.000\nThe otter\nswims &amp; dives.\n\n00:03.000 --> 00:04.000\n- In\n- 1984\n"
    )
    assert lines(read(save(tmp_path / "a.vtt", text))) == ["The otter swims & dives.", "In", "1984"]


def test_all_the_third_party_data_opens_with_no_options(data_dir):
    paths = [path for path in data_dir.glob("*/*") if path.parent.name != "evaluation"]
    assert len(paths) > 20
    for path in paths:
        assert is_vector_file([path]) == (path.parent.name == "vectors"), path
        if path.parent.name == "vectors":
            assert len(finish(read_vectors([path], Settings()))[0].words) >= 20
        else:
            documents = read(path)
            assert len(documents.data) > 500 and not documents.skipped and not documents.files[0].unsure, path


def test_alice_has_the_same_common_words_in_four_formats(data_dir):
    def commonest(name):
        text = read(data_dir / "documents" / name).text(0).lower()
        assert "donations" not in text
        return {word for word, _ in Counter(re.findall("[a-z]+", text)).most_common(50)}

    plain = commonest("alice_gutenberg.txt")
    for name in ("alice.html", "alice.epub", "alice.pdf"):
        assert len(commonest(name) & plain) >= 49, name
