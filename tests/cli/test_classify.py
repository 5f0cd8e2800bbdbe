import csv
import subprocess
import sys

import pytest

from explorer.cli.arguments import parse
from explorer.cli.classify import classify
from explorer.core.errors import ExplorerError
from explorer.core.places import RESOURCES


def printed(capsys, *words):
    classify(parse(["classify", *map(str, words)]))
    out, err = capsys.readouterr()
    return out.splitlines(), err


@pytest.fixture
def folders(tmp_path):
    for label, words in (("pets", "cat dog hamster"), ("fruit", "apple pear plum")):
        (tmp_path / "notes" / label).mkdir(parents=True)
        for number in range(5):
            (tmp_path / "notes" / label / f"{number}.txt").write_text(f"A note on {words}.")
    return tmp_path / "notes"


def test_the_whole_program_reports_on_subfolders(folders):
    command = [sys.executable, "-m", "explorer", "classify", folders]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=RESOURCES.parent)
    lines = done.stdout.splitlines()
    assert lines[0] == "accuracy 1.000" and lines[1].startswith("baseline 0.500")
    assert lines[-2:] == ["fruit\t1.000\t1.000\t5\tapple pear plum", "pets\t1.000\t1.000\t5\tcat dog hamster"]


def test_each_line_of_a_text_file_is_a_short_document(folders, tmp_path, capsys):
    new, out = tmp_path / "new.txt", tmp_path / "out.csv"
    new.write_text("\nMy CAT sleeps\n\n=plum jam\n")
    lines, notes = printed(capsys, folders, "--predict", new)
    assert lines[-2:] == [f"pets\t{6 / 7:.4f}\tMy CAT sleeps", f"fruit\t{6 / 7:.4f}\t=plum jam"]
    assert "Each line" in notes
    printed(capsys, folders, "--predict", new, "-o", out)
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [(row["line"], row["text"]) for row in rows] == [("2", "My CAT sleeps"), ("4", "'=plum jam")]


def test_new_documents_are_read_by_the_columns_and_rules_of_the_old(tmp_path, capsys):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text(
        "label,subject\n"
        + "".join(f"loud,HELLO to number {n}\nquiet,hello to number {n}\n" for n in range(5))
    )
    new.write_text("subject,body\nHELLO,hello hello and hello again to all of you\n")
    lines, _ = printed(capsys, old, "--no-lowercase", "--predict", new)
    assert lines[-1] == f"loud\t{6 / 7:.4f}\tHELLO"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-o", "out.csv"], "--predict"),
        (["--predict", "missing.txt"], "missing.txt"),
        (["--predict", "new.csv", "-o", "out.vec"], "not a .csv"),
        (["--predict", "new.csv", "-o", "new.csv"], "also an input"),
        (["--predict", "new.vec"], "word vectors"),
        (["--label-column", "colour"], "colour"),
    ],
)
def test_slips_are_refused_plainly(tmp_path, monkeypatch, capsys, words, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text("text\nan image of pixels\n")
    (tmp_path / "new.vec").write_text("2 2\ncat 0.1 0.2\ndog 0.3 0.4\n")
    with pytest.raises(ExplorerError, match=said):
        printed(capsys, "--sample", "topics", *words)
    assert not capsys.readouterr().out and not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(("name", "least"), [("spam.csv", 0.975), ("ag_news_test.csv", 0.865)])
def test_real_tables_need_no_options(data_dir, capsys, name, least):
    lines, _ = printed(capsys, data_dir / "labelled" / name)
    assert float(lines[0].removeprefix("accuracy ")) >= least
