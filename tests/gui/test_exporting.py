import csv
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from gensim.models import KeyedVectors
from PIL import Image
from PySide6.QtWidgets import QApplication, QMenu
from scipy.spatial import KDTree

from explorer.gui import dialogs
from explorer.plots import theme
from explorer.workspace import opening
from explorer.workspace.state import Focus


@pytest.fixture
def export(driver, tmp_path, monkeypatch):
    """Chooses an item of the Export menu by the start of its title, and returns the file."""
    monkeypatch.setattr(dialogs, "ask_where_to_save", lambda *asked: tmp_path / f"out{asked[-1]}")

    def choose(*titles):
        driver.rest()
        for old in tmp_path.glob("out*"):
            old.unlink()
        menu = next(each for each in driver.window.menuBar().findChildren(QMenu) if each.title() == "Ex&port")
        for title in titles:
            menu.aboutToShow.emit()
            action = next(each for each in menu.actions() if each.text().startswith(title))
            assert action.isEnabled()
            menu = next((each for each in menu.findChildren(QMenu) if each.menuAction() is action), None)
        action.trigger()
        driver.settle()
        return next(tmp_path.glob("out.*"), None)

    return choose


@pytest.fixture
def awkward(driver, inputs):
    text = (inputs / "markup-words.txt").read_text() + "</script> 고양이 R&D </script> 고양이 @home"
    opening.open_text(driver.workspace, text, tokenizer="spaces", lowercase=False)
    driver.rest()
    return set(text.split())


@pytest.fixture
def project(driver, inputs):
    driver.drop(inputs / "version-1.explorer")
    driver.settle()
    driver.show_tab("map")
    return driver.workspace


def svg_texts(path):
    return ["".join(each.itertext()) for each in ElementTree.parse(path).iterfind(".//{*}text")]


def table(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_words_stay_text_in_every_export(driver, export, awkward):
    assert awkward <= set(svg_texts(export("Picture to edit")))
    in_pdf = (
        pypdfium2.PdfDocument(export("Picture for a paper").read_bytes())[0].get_textpage().get_text_range()
    )
    assert all(word in in_pdf for word in awkward if word.isascii())
    guarded = {"'" + word if word[0] in "=@" else word for word in awkward}
    assert {row[0] for row in table(export("Table", "Map"))[1:]} == guarded
    assert {row[3] for row in table(export("Table", "Clusters"))[1:]} == guarded
    driver.workspace.select(Focus("word", ("=1+1",)))
    for title in ("Map", "Clusters", "Selected", "Neighbours", "Lines"):
        cells = [cell.strip() for row in table(export("Table", title)) for cell in row]
        assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith(("=", "@", "+"))]
    for title, binary in (("word2vec text", False), ("word2vec binary", True)):
        loaded = KeyedVectors.load_word2vec_format(export("Word vectors", title), binary=binary)
        assert set(loaded.index_to_key) == awkward
        np.testing.assert_array_equal(loaded.vectors, driver.workspace.embedding.vectors)


def test_slide_print_and_clipboard(export, project):
    with Image.open(export("Picture for a slide")) as slide:
        assert slide.size == (2560, 1440) and len(slide.getcolors(10**6)) > 300
        pixels = np.array(slide)
    with Image.open(export("Picture for print")) as printed:
        assert printed.size == (2700, 2025) and round(printed.info["dpi"][0]) == 300
    export("Copy picture")
    copied = QApplication.clipboard().image()
    np.testing.assert_array_equal(np.reshape(copied.constBits(), (1440, 2560, 4))[..., 2::-1], pixels)
    QApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("tab", "page", "shown", "control"),
    [
        ("map", "", "고양이", "Meaning axes"),
        ("matrices", "", "PPMI", "Words that I type"),
        ("training", "progress", "How wrong the model is (loss)", "Progress"),
        ("documents", "classifier", "secret-pets", "Labels from"),
        ("compare", "", "Changed most", "Morph"),
    ],
)
def test_every_tab_makes_a_picture_without_its_controls(export, project, tab, page, shown, control):
    project.show_tab(tab, page)
    texts = svg_texts(export("Picture to edit"))
    assert shown in " ".join(texts) and control not in " ".join(texts)


@pytest.mark.parametrize(
    ("title", "program"),
    [
        ("Picture to edit", "rsvg-convert -o {0}.png {0}"),
        ("Picture for a paper", "pdftoppm -png -singlefile -r 96 {0} {0}"),
    ],
)
def test_other_programs_draw_the_same_chart(export, project, title, program):
    if not shutil.which(program.split()[0]):
        pytest.skip(f"needs {program.split()[0]}")

    def line(path):
        pixels = np.array(Image.open(path).convert("RGB").resize((864, 648))).astype(int)
        return np.argwhere(
            np.abs(pixels - theme.colour(theme.current().palette[0]).getRgb()[:3]).sum(axis=2) < 120
        )

    project.show_tab("training", "progress")
    ours = line(export("Picture for print"))
    project.tell(None)  # The banner would change the tab's shape.
    path = export(title)
    subprocess.run([part.format(path) for part in program.split()], check=True)
    theirs = line(f"{path}.png")
    assert len(theirs) == pytest.approx(len(ours), rel=0.3)
    # Nearly every pixel of each line lies on the other's.
    for one, other in ((ours, theirs), (theirs, ours)):
        assert np.mean(KDTree(one).query(other)[0] < 2) > 0.97
    assert ours[:, 1].max() > 800  # The lines reach the end of their axis.


@pytest.mark.parametrize("title", ["Training film (GIF)", "Training film (WebP)"])
def test_the_film(export, project, title):
    with Image.open(export(title)) as film:
        assert film.size == (960, 540) and 1 < film.n_frames <= len(project.run.film.frames)
        first = np.array(film.convert("L"), int)
        film.seek(film.n_frames - 1)
        assert (np.abs(np.array(film.convert("L")) - first)[50:] > 60).sum() > 500


def test_tables_hold_the_models_numbers(export, project):
    embedding = project.embedding
    theirs = KeyedVectors(embedding.vectors.shape[1])
    theirs.add_vectors(embedding.words, embedding.vectors)
    expected = dict(theirs.most_similar("dog", topn=100))
    rows = table(export("Table", "Neighbours of the selection"))[1:]
    assert {row[2]: float(row[3]) for row in rows} == pytest.approx(expected, abs=1e-5)
    lines = table(export("Table", "Lines"))[1:]
    assert len(lines) == project.run.documents.data.tobytes().count(b" dog ") > 5
    assert all(line[:2] == ["The ", "dog"] and line[3] == "private-file.txt" for line in lines)
    assert "<b>Mine</b> 내 것" in {row[1] for row in table(export("Table", "Clusters"))}
    project.select(Focus())
    rows = table(export("Table", "Neighbours of every word"))[1:]
    assert len(rows) == 10 * len(embedding.words)
    assert [float(row[3]) for row in rows if row[0] == "dog"] == pytest.approx(
        [*expected.values()][:10], abs=1e-5
    )
    project.show_tab("matrices")
    header, *rows = table(export("Table", "Heatmap"))
    assert [row[0] for row in rows] == ["cat", "boat"]
    ppmi = project.run.ppmi.matrix.toarray()[embedding.index["cat"], [embedding.index[w] for w in header[1:]]]
    assert [float(cell) for cell in rows[0][1:]] == pytest.approx(ppmi, rel=1e-5)


def test_an_empty_view_says_so(driver, export, awkward):
    driver.show_tab("training")
    assert export("Picture for a slide") is None and "nothing to make" in driver.workspace.notice.message
