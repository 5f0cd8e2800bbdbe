import csv
import re
import sys

import pytest
from gensim.models import KeyedVectors

from explorer.__main__ import main
from tests.helpers import ROOT, command


@pytest.fixture
def call(monkeypatch, capsys):
    """(exit value, standard output, standard error) of the program, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["embedding-explorer", *map(str, arguments)])
        try:
            main()
            ending = 0
        except SystemExit as end:
            ending = end.code
        return (ending, *capsys.readouterr())

    return run


def test_words(call, inputs):
    assert call("words", inputs / "apostrophes.txt")[:2] == (0, "don't\t3\nstop\t3\n")
    listed = call("words", inputs / "notepad-unicode.txt", "--stop-words", inputs / "stop-words.txt")[1]
    assert listed == "otter\t1\nswims\t1\nheron\t1\n"


def test_train_query_evaluate_and_export(call, tmp_path):
    text, binary, table, pairs = (tmp_path / name for name in ("a.vec", "a.bin", "map.csv", "pairs.txt"))
    assert call("train", "--sample", "everyday", "-o", text, "-o", binary, "--dimensions", 90) == (0, "", "")
    theirs = KeyedVectors.load_word2vec_format(binary, binary=True)
    assert theirs.vector_size == 90
    lines = call("query", text, "king", "-", "man", "+", "woman", "--top", 3)[1].splitlines()
    expected = theirs.most_similar(["king", "woman"], ["man"], topn=3)
    assert {word: float(score) for word, score in map(str.split, lines)} == pytest.approx(
        dict(expected), abs=2e-4
    )
    assert lines[0].startswith("queen\t")

    pairs.write_text("cat dog 9\ncat horse 5\ncat paris 1\ncat zzz 3\n")
    assert call("evaluate", binary, pairs)[1] == "pairs.txt\tspearman\t1.0000\t3/4 covered\n"
    assert call("export", binary, "-o", table)[0] == 0
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == ["word", "count", "x", "y", "cluster"]
    by_word = {row["word"]: row for row in rows}
    assert (
        len(rows) == len(theirs)
        and by_word["cat"]["cluster"] == by_word["dog"]["cluster"] != by_word["paris"]["cluster"]
    )


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("train missing.txt -o out.vec", "missing.txt"),
        ("train empty.txt -o out.vec", "empty.txt"),
        ("train noise.dat -o out.vec", "noise.dat"),
        ("train one.txt -o out.vec", "only one word"),
        ("train five.txt -o out.vec --window 0", "window"),
        ("train five.txt -o out.vec --dimensions 99", "99 dimensions"),
        ("train five.txt -o out.xyz", "out.xyz"),
        ("train five.txt -o nowhere/out.vec", "nowhere"),
        ("train table.csv -o table.csv", "also an input"),
        ("train --sample nothing -o out.vec", "speeches"),
        ("train -o out.vec", "--sample"),
        ("query five.txt one", "five.txt"),
        ("query missing.vec one", "missing.vec"),
        ("words five.txt --stop-words missing.txt", "missing.txt"),
    ],
)
def test_bad_input_gets_a_plain_message(call, tmp_path, monkeypatch, arguments, says):
    monkeypatch.chdir(tmp_path)
    files = {
        "empty.txt": b"",
        "noise.dat": bytes(range(256)) * 9,
        "one.txt": b"word",
        "five.txt": b"one two three four five",
        "table.csv": b"text\na b c\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    ending, printed, _ = call(*arguments.split())
    assert says in ending and not printed
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_divergence_writes_the_last_sound_vectors_and_fails(call, tmp_path):
    ending, _, notes = call(
        "train", "--sample", "everyday", "--method", "cbow", "--learning-rate", 9999, "-o", tmp_path / "a.vec"
    )
    assert ending == 1 and "blew up" in notes
    assert "nan" not in (tmp_path / "a.vec").read_text().split()


@pytest.mark.parametrize("method", ["svd", "skipgram"])
def test_another_process_gives_identical_bytes_and_imports_no_qt(tmp_path, method):
    for seed in "12":
        options = ("--sample", "everyday", "--method", method, "--threads", 1, "--epochs", 2)
        done = command(
            "train",
            *options,
            "-o",
            tmp_path / f"{seed}.bin",
            PYTHONHASHSEED=seed,
            PYTHONPROFILEIMPORTTIME="1",
        )
        assert done.returncode == 0 and "numba" in done.stderr and "PySide6" not in done.stderr
    assert (tmp_path / "1.bin").read_bytes() == (tmp_path / "2.bin").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_points_to_the_command_line():
    done = command(DISPLAY=None, WAYLAND_DISPLAY=None, QT_QPA_PLATFORM=None)
    assert done.returncode == 1 and "no display" in done.stderr and "--help" in done.stderr


def test_the_manual_lists_every_flag():
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    flags = set(re.findall(r"^  (--[a-z-]+)", command("train", "--help").stdout, re.MULTILINE))
    assert len(flags) > 25 and {flag for flag in flags if f"`{flag}" not in manual} == set()


def test_a_table_inside_an_input_folder_is_not_overwritten(call, tmp_path):
    table = tmp_path / "data.csv"
    table.write_text(content := "id,text\n1,the cat sat on the mat\n2,the dog sat on the rug\n")
    assert "also an input" in call("train", tmp_path, "-o", table)[0]
    assert table.read_text() == content
