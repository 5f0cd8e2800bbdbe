"""From a folder to a map, through the real window."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from explorer.analysis.neighbours import nearest_to_word
from explorer.gui import dialogs
from explorer.gui.views.text_sheet import TextSheet
from explorer.text.samples import everyday_documents
from explorer.workspace import opening


@pytest.fixture
def folder(tmp_path):
    documents = everyday_documents()
    for part in range(3):
        text = "\n".join(documents.text(number) for number in range(part, len(documents), 3))
        (tmp_path / f"part {part}.txt").write_text(text, "utf-8")
    return tmp_path


def test_a_dropped_folder_fills_every_view_and_a_slider_reruns_it(driver, folder):
    workspace = driver.workspace
    driver.drop(folder)
    driver.rest()
    assert "3 files" in driver.window.desk.sidebar.summary.text()
    assert len(driver.map.painter.labels) > 30 and len(driver.page.regions.rows) > 5

    driver.search("Cat")
    nearest = list(driver.page.nearest.rows)
    assert nearest == nearest_to_word(workspace.embedding, workspace.embedding.index["cat"], 10)
    assert {line.word.lower() for line in driver.page.sentences.lines.rows} == {"cat"}
    assert driver.page.contexts.buttons
    driver.click(driver.page.sentences.later)
    driver.settle()
    assert driver.page.sentences.place.text().startswith("6–10 of")
    driver.click(driver.page.basis.buttons["counts"])
    driver.settle()
    assert driver.page.nearest.rows != nearest
    driver.click(driver.page.basis.buttons["vectors"])

    driver.show_tab("matrices")
    assert [heatmap.grid.name for heatmap in driver.tab.heatmaps] == ["counts", "ppmi", "vectors"]

    before = workspace.run
    for file in folder.iterdir():
        file.unlink()  # reading again would now fail
    driver.window.desk.sidebar.form.rows["window"].slider.setValue(2)
    assert workspace.run is before
    driver.settle()
    assert (
        workspace.notice is None
        and workspace.run.tokens is before.tokens
        and workspace.run.counts.window == 2
    )
    assert driver.tab.heatmaps[0].grid.matrix is workspace.run.counts.matrix
    assert (
        driver.page.nearest.rows
        == nearest_to_word(workspace.embedding, workspace.embedding.index["cat"], 10)
        != nearest
    )

    driver.click(driver.window.desk.sidebar.form.rows["window"].reset)
    driver.settle()
    assert workspace.run.embedding is before.embedding


def test_stop_leaves_what_was_open(driver):
    workspace = driver.workspace
    driver.click(driver.window.welcome.cards["hello"])
    driver.settle()
    before = workspace.run
    opening.open_sample(workspace, "speeches", method="glove", epochs=500)
    driver.wait(driver.window.status.stop.isVisible)
    driver.click(driver.window.status.stop)
    driver.settle()
    assert workspace.run is before and workspace.draft is before.recipe and len(driver.map.scene.points) == 7


def test_closing_the_window_ends_its_jobs(driver):
    opening.open_sample(driver.workspace, "speeches", method="skipgram", epochs=500)
    driver.wait(lambda: driver.workspace.playback.is_training)
    job = driver.workspace.jobs.get("model")
    assert driver.window.close()
    job.thread.join(60)
    assert not job.thread.is_alive()


def test_only_the_last_of_several_quick_changes_is_shown(driver):
    opening.open_sample(driver.workspace, "everyday")
    for window in (1, 2, 3, 4):
        driver.workspace.update(window=window)
        driver.pause(0.02)
    driver.settle()
    assert driver.workspace.run.counts.window == 4
    assert driver.map.scene.embedding is driver.workspace.run.embedding


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "bad.txt"),
        (bytes(range(256)) * 9, "bad.txt"),
        (None, "bad.txt"),
        (b"word word", "only one word"),
    ],
)
def test_bad_input_gets_a_banner_and_what_was_open_stays(driver, tmp_path, content, says):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    driver.drop(tmp_path / "bad.txt")
    driver.settle()
    assert driver.window.welcome.isVisible() and says in driver.window.banner.headline.text()

    paste = dialogs.PasteDialog(driver.window)
    QTest.keyClicks(paste.editor, "one two three four five")
    driver.click(paste.go)
    driver.rest()
    assert len(driver.map.painter.labels) == 5 and not driver.window.banner.isVisible()
    before = driver.workspace.run
    driver.drop(tmp_path / "bad.txt")
    driver.settle()
    assert driver.window.banner.isVisible() and driver.workspace.run is before and driver.map.isVisible()


def test_search_completes_goes_back_and_offers_ways_on(driver):
    workspace, box = driver.workspace, driver.window.top_bar.search
    opening.open_text(
        workspace, "otters swim. otters dive. herons swim. herons dive. egrets wade.", min_count=2
    )
    driver.settle()
    QTest.keyClicks(box.field, "herons + ot")
    driver.settle()
    assert box.suggestions.stringList() == ["otters"]

    driver.search("otters")
    driver.click_row(driver.page.nearest, 0)
    driver.settle()
    assert workspace.focus.words == ("herons",) and box.field.text() == "herons"
    driver.click("Back")
    driver.settle()
    assert driver.page.title.text() == "otters"
    driver.click("Forward")
    assert workspace.focus.words == ("herons",)

    driver.search("oters")
    driver.click(driver.window.banner.action)
    driver.settle()
    assert workspace.focus.words == ("otters",)
    driver.search("egrets")
    assert "only once" in driver.window.banner.headline.text()
    driver.click(driver.window.banner.action)
    driver.settle()
    assert "egrets" in workspace.embedding.index


def test_a_cell_shows_its_own_formula_and_its_sentences(driver):
    opening.open_sample(driver.workspace, "hello")
    driver.settle()
    driver.show_tab("matrices")
    heatmap = driver.tab.heatmaps[1]
    assert [heatmap.grid.row_name(row) for row in range(7)] == [
        "you",
        "say",
        "goodbye",
        "and",
        "i",
        "hello",
        ".",
    ]
    middle = heatmap.frame.cell_box(5, 1).center()
    heatmap.hover(middle)
    assert "log₂(1 × 14 ÷ (2 × 4)) = 0.807" in driver.tab.caption.text()
    driver.click(heatmap, middle.toPoint())
    driver.settle()
    assert driver.window.desk.evidence.sides[0].lines.rows == [
        ("You say goodbye and I say ", "hello", ".", "hello")
    ]
    driver.click(driver.tab.shown.buttons["spectrum"])
    driver.settle()
    assert "keep 51%" in driver.tab.caption.text()  # 2 × 3.168² of 2 × (3.168² + 2.703² + 1.5145²)


def test_a_heatmap_zooms_from_every_word_to_exact_cells(driver):
    opening.open_sample(driver.workspace, "everyday")
    driver.settle()
    driver.show_tab("matrices")
    driver.click(driver.tab.shown.buttons["counts"])
    driver.settle()
    heatmap, matrix = driver.tab.heatmaps[0], driver.workspace.run.counts.matrix
    driver.click("See the whole matrix")
    assert len(heatmap.frame.rows) == matrix.shape[0]
    heatmap.zoom(90, heatmap.frame.cell_box(30, 40).center())
    tile = heatmap.frame.tile()
    assert 30 in tile.rows and 40 in tile.columns and tile.values.any()
    assert (tile.values == matrix.toarray()[tile.rows][:, tile.columns]).all()

    driver.tab.rows.activated.emit(1)
    driver.enter(driver.tab.words, "cat, Dog, paris")
    driver.click(driver.tab.shown.buttons["similarity"])
    driver.settle()
    assert sorted(heatmap.grid.row_words) == ["cat", "dog", "paris"]


def test_markup_in_words_stays_text(driver, inputs):
    opening.open_paths(driver.workspace, [inputs / "markup-words.txt"], tokenizer="spaces")
    driver.rest()
    assert {label.text for label in driver.map.painter.labels} == {
        "<s>",
        "<b>x</b>",
        "r&d",
        "<unk>",
        "=1+1",
        "@home",
    }
    driver.search("<b>x</b>")
    assert driver.page.title.text() == "<b>x</b>" and "&lt;b&gt;x" in driver.page.sentences.reading.text()
    assert driver.page.contexts.buttons["r&d"].text() == "r&&d"
    for widget in (*driver.window.findChildren(QLabel), *driver.window.findChildren(QAbstractButton)):
        assert "<b>x" not in widget.toolTip()
        if isinstance(widget, QLabel) and "<b>x" in widget.text():
            assert widget.textFormat().name == "PlainText"


def test_the_text_sheet_names_skipped_files_and_corrects_the_reading(driver, tmp_path):
    (tmp_path / "a.txt").write_bytes("Le café est très agréable. Le thé était léger à côté.".encode("cp1252"))
    (tmp_path / "b.txt").write_bytes(bytes(range(256)) * 9)
    driver.drop(tmp_path)
    driver.settle()
    assert "b.txt" in driver.window.banner.headline.text()
    driver.click(driver.window.banner.action)
    driver.settle()
    sheet = driver.window.findChild(TextSheet)
    assert sheet.files.table.rows[0][::2] == ("a.txt", 11) and sheet.files.skipped.rows[0][0] == "b.txt"
    assert sheet.files.words.toPlainText().startswith("le | café | est")
    sheet.files.encoding.activated.emit(sheet.files.encoding.findData("cp1251"))
    driver.settle()
    assert "cafй" in sheet.files.opening.toPlainText()

    sheet.tabs.setCurrentIndex(1)
    sheet.vocabulary.filter.setText("LE")
    driver.settle()
    driver.click_row(sheet.vocabulary.table, 0)
    driver.click(sheet.vocabulary.stop)
    driver.settle()
    assert "le" not in driver.workspace.embedding.index and sheet.vocabulary.table.rows[0] == (
        "le",
        2,
        "no: stop word",
    )


def test_a_vector_file_opens_to_the_map_and_says_that_it_has_no_text(driver, inputs):
    driver.drop(inputs / "odd-tokens.vec")
    driver.settle()
    driver.search("oakland")
    assert (
        driver.page.nearest.rows[0][0] == "san jose"
        and "without their text" in driver.page.sentences.reading.text()
    )
    driver.show_tab("matrices")
    driver.click(driver.tab.shown.buttons["counts"])
    driver.settle()
    assert "no counts" in driver.tab.empty.headline.text()


def test_changing_the_theme_keeps_the_work(driver):
    opening.open_sample(driver.workspace, "hello")
    driver.settle()
    driver.search("you")
    driver.window.set_theme("dark")
    driver.rest()
    assert (
        driver.page.title.text() == "you" and driver.map.grab().toImage().pixelColor(2, 60).lightness() < 40
    )


def test_each_kind_of_control_changes_its_setting(driver):
    opening.open_text(driver.workspace, "The otter swims. The heron waits, and the otter dives.")
    driver.settle()
    driver.click("More settings")
    rows = driver.window.desk.sidebar.more_form.rows
    rows["lowercase"].control.click()
    rows["weighting"].control.activated.emit(0)
    rows["seed"].control.setValue(7)
    for typed in ("0,25", "many"):
        rows["power"].control.selectAll()
        QTest.keyClicks(rows["power"].control, typed + "\r")
        driver.settle()
    assert driver.workspace.run.recipe.settings.chosen() == {
        "lowercase": False,
        "weighting": "flat",
        "seed": 7,
        "power": 0.25,
    }
    assert "cannot be many" in driver.window.banner.headline.text() and rows["power"].control.text() == "0.25"
