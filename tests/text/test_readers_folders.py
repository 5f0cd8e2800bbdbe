"""Folders, archives, limits and progress."""

import gzip
import io
import os
import subprocess
import sys
import tarfile
import unicodedata

import psutil
import pytest

from explorer.core.errors import ExplorerError
from explorer.core.settings import Settings
from explorer.text.readers import limits, pacing, read_documents, survey
from tests.text.reading import docx, epub, read, save, texts, xlsx, zipped

TREE = {"sad/10.txt": "ten", "sad/2.txt": "two", "glad/1.txt": "one", ".git/x": "no", "sad/Thumbs.db": "no"}


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content.encode()))
    return packed.getvalue()


def test_subfolders_are_labels_and_system_files_are_passed_over(tmp_path):
    for name, content in TREE.items():
        save(tmp_path / name, content)
    for documents in (read(tmp_path), read(tmp_path / "sad", tmp_path / "glad", tmp_path / "sad/2.txt")):
        assert texts(documents) == ["one", "two", "ten"]
        assert documents.metadata == {
            "file": ["glad/1.txt", "sad/2.txt", "sad/10.txt"],
            "folder": ["glad", "sad", "sad"],
        }
        assert (documents.label_column, documents.skipped) == ("folder", ())
    assert read(tmp_path / "sad").metadata == {"file": ["2.txt", "10.txt"]}


@pytest.mark.parametrize("kept", [0, 10**6])
@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tgz", tarred)])
def test_an_archive_opens_like_its_folder(tmp_path, monkeypatch, name, pack, kept):
    monkeypatch.setattr(survey, "_MOST_KEPT", kept)
    documents = read(save(tmp_path / name, pack(TREE | {"__MACOSX/sad/2.txt": "no"})))
    assert texts(documents) == ["one", "two", "ten"]
    assert documents.files[0].name == f"{name}/glad/1.txt"
    assert documents.metadata[documents.label_column] == ["glad", "sad", "sad"]


def test_names_from_a_mac_or_from_korean_windows(tmp_path):
    save(tmp_path / unicodedata.normalize("NFD", "바다.txt"), "sea")
    name = "긍정적인 후기/맛있어요.txt"
    stand_in = "x" * (len(name.encode("cp949")) - 4) + ".txt"
    save(tmp_path / "a.zip", zipped({stand_in: "tasty"}).replace(stand_in.encode(), name.encode("cp949")))
    assert read(tmp_path).metadata["file"] == [f"a.zip/{name}", "바다.txt"]


def test_unreadable_files_are_named_and_the_rest_loads(tmp_path):
    bad = {
        "cut.gz": gzip.compress(b"words " * 999)[:-9],
        "empty.txt": b"",
        "half.jsonl": b'{"text": "some good words", "kind": "a"}\n' * 1500 + b"{oops",
        "letter.rtf": rb"{\rtf1 words}",
        "photo.jpg": b"\xff\xd8\xff\xe0" + bytes(99),
    }
    for name, content in (bad | {"a.txt": b"first", "z.txt": b"last"}).items():
        save(tmp_path / name, content)
    documents = read(tmp_path)
    assert texts(documents) == ["first", "last"]
    assert documents.metadata == {"file": ["a.txt", "z.txt"]}
    assert [file.name for file in documents.skipped if file.name in file.reason] == list(bad)
    assert "Line 1,501" in documents.skipped[2].reason


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_loops_dead_links_and_pipes_do_not_hang(tmp_path):
    save(tmp_path / "a.txt", "words")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dead").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    documents = read(tmp_path)
    assert (texts(documents), [file.name for file in documents.skipped]) == (["words"], ["dead", "pipe"])


def test_nothing_to_read_names_the_place_and_the_cause(tmp_path):
    with pytest.raises(ExplorerError, match=r"gone\.txt” does not exist"):
        read(tmp_path / "gone.txt")
    with pytest.raises(ExplorerError, match="no files in"):
        read(tmp_path)
    save(tmp_path / "a.txt", "")
    save(tmp_path / "b.txt", "")
    with pytest.raises(ExplorerError, match=r"None of the files.*a\.txt” is empty"):
        read(tmp_path)


def test_archives_nest_only_so_deep(tmp_path):
    content, name = b"words", "a.txt"
    for _ in range(limits.MOST_NESTING):
        content, name = zipped({name: content}), "a.zip"
    assert texts(read(save(tmp_path / name, content))) == ["words"]
    with pytest.raises(ExplorerError, match="one inside the other"):
        read(save(tmp_path / name, zipped({name: content})))


LONG = "words " * 2000
TOO_LARGE = {
    "a.txt": LONG,
    "a.gz": gzip.compress(LONG.encode()),
    "a.zip": zipped({f"{number}.gz": gzip.compress(LONG[:4000].encode()) for number in range(3)}),
    "a.docx": docx(LONG),
    "a.xlsx": xlsx({"A1": LONG}),
    "a.epub": epub([LONG]),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_the_size_limit_ends_the_job_in_every_packing(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    save(tmp_path / "0.txt", "fine")
    save(tmp_path / name, TOO_LARGE[name])
    with pytest.raises(ExplorerError, match="more than the limit"):
        read(tmp_path)


def test_recordings_do_not_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    documents = read(save(tmp_path / "a.zip", zipped({"talk.mp4": bytes(20_000), "talk.txt": "words"})))
    assert (texts(documents), documents.skipped[0].name) == (["words"], "a.zip/talk.mp4")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_three_gigabytes_are_refused_under_a_two_gigabyte_cap(tmp_path):
    path = save(tmp_path / "huge.txt.gz", gzip.compress(b"word " * 2_000_000) * 300)
    script = (
        "import resource, sys, pathlib; resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)\n"
        "from tests.text.reading import read; read(pathlib.Path(sys.argv[1]))"
    )
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run([sys.executable, "-c", script, path], capture_output=True, env=environment)
    assert b"more than the limit of 2 GB" in result.stderr


def test_progress_rises_and_stopping_closes_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "_SECONDS", 0)
    save(tmp_path / "a.zip", zipped({"a.txt": "some words\n" * 300_000}))
    fractions = [progress.fraction for progress in read_documents([tmp_path], Settings())]
    assert fractions == sorted(fractions) and len(set(fractions)) > 10 and 0.9 < fractions[-1] <= 1

    def is_open():
        return any(file.path.endswith("a.zip") for file in psutil.Process().open_files())

    steps = read_documents([tmp_path], Settings())
    while next(steps).fraction < 0.5:
        pass
    assert is_open()
    steps.close()
    assert not is_open()
