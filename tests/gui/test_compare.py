import re
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from explorer.core.progress import Progress
from explorer.gui.views.split_sheet import SplitSheet
from explorer.gui.widgets import PopupForm
from explorer.text.samples import everyday_documents
from explorer.workspace import comparing, opening, shelf
from explorer.workspace.comparing import Choice
from explorer.workspace.state import Focus
from tests.helpers import grouped_embedding


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Made-up text in which, from the year 2000 on, "paris" is a ruler."""
    documents, rows = everyday_documents(), ["year,shelf,text"]
    for number in range(len(documents)):
        year, text = 1990 + number % 20, documents.text(number).replace("\n", " ")
        if year >= 2000:
            text = re.sub(r"(?i)\bking\b", "paris", re.sub(r"(?i)\bparis\b", "", text))
        rows.append(f'{year},{("<b>", "R&D", "top")[number % 3]},"{text}"')
    path = tmp_path_factory.mktemp("compare") / "years.csv"
    path.write_text("\n".join(rows))
    return path


@pytest.fixture
def opened(driver, table):
    driver.drop(table)
    driver.settle()
    return driver


def listed(driver):
    return [row[0] for row in driver.window.desk.sidebar.models.rows.rows]


def choose(driver, title):
    """From a menu that has popped up, or else from the menu bar."""
    menus = sorted(driver.window.findChildren(QMenu), key=lambda menu: not menu.isVisible())
    menu, action = next(
        (menu, action) for menu in menus for action in menu.actions() if action.text() == title
    )
    assert action.isEnabled()
    action.trigger()
    menu.close()
    driver.pause(0.02)


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def open_split_form(driver):
    driver.show_tab("compare")
    driver.pause(0.02)  # new buttons show on the next turn of the event loop
    driver.click("Split the text in two…")
    driver.settle()
    return driver.window.findChild(SplitSheet)


def vector_file(path, embedding):
    rows = (
        " ".join([word, *map(str, row)]) for word, row in zip(embedding.words, embedding.vectors, strict=True)
    )
    path.write_text("\n".join(rows))
    return path


def held_up(work, gate):
    """The real work, which goes nowhere until the gate opens."""

    def steps(*arguments, **options):
        while not gate.wait(0.005):
            yield Progress(0)
        return (yield from work(*arguments, **options))

    return steps


def test_splitting_by_year_finds_the_planted_word(opened):
    sheet = open_split_form(opened)
    assert (sheet.column.currentText(), sheet.cut.text()) == ("year", "2000")
    for useless in ("1990", "3000", "soon", ""):
        sheet.cut.setText(useless)
        assert not sheet.go.isEnabled()
    opened.enter(sheet.cut, "2000")
    opened.settle()
    tab = opened.tab
    assert listed(opened) == ["Whole text", "Before 2000", "From 2000 on"]
    assert [picker.currentText() for picker in tab.pickers] == ["Before 2000", "From 2000 on"]

    opened.click_row(tab.shifts, 0)
    opened.settle()
    assert opened.workspace.focus == Focus("word", ("paris",))
    assert "france" in tab.sides[0].neighbours.buttons
    assert "queen" in tab.sides[1].neighbours.buttons
    assert tab.sides[0].lines.rows != tab.sides[1].lines.rows
    paris, before = tab.map.scene.ringed[0], tab.map.scene.points
    QTest.keyClick(tab.slider, Qt.Key.Key_End)
    opened.settle()
    moved = np.linalg.norm(tab.map.scene.points - before, axis=1)
    assert moved[paris] > 5 * np.nanmedian(moved)

    opened.search("cat")
    one, other = (side.neighbours.buttons for side in tab.sides)
    assert {word for word, chip in one.items() if chip.styleSheet()} == one.keys() & other.keys() != set()

    opened.window.set_theme("dark")
    opened.settle()
    assert (opened.tab.slider.value(), opened.tab.shifts.rows[0].word) == (100, "paris")
    pick(opened.tab.pickers[0], "From 2000 on")
    opened.settle()
    assert [side.title.text() for side in opened.tab.sides] == ["From 2000 on", "Before 2000"]


def test_one_group_against_the_rest_and_back_to_the_whole(opened):
    sheet, sidebar = open_split_form(opened), opened.window.desk.sidebar
    for box, text in ((sheet.column, "shelf"), (sheet.one, "<b>"), (sheet.other, "All the others")):
        pick(box, text)
    opened.click(sheet.go)
    opened.settle()
    whole, one, rest = (model.run for model in opened.workspace.models)
    assert listed(opened) == ["Whole text", "<b>", "All but <b>"]
    assert len(one.tokens.ids) + len(rest.tokens.ids) == len(whole.tokens.ids)
    opened.click_row(sidebar.models.rows, 1)
    opened.settle()
    assert sidebar.part.text() == "<b>"
    assert f"{list(whole.documents.metadata['shelf']).count('<b>'):,} of " in sidebar.summary.text()
    opened.click("Use all of it")
    opened.settle()
    assert opened.workspace.run is whole
    assert not sidebar.part.isVisible()


def test_keeping_renaming_and_removing(opened):
    workspace, models = opened.workspace, opened.window.desk.sidebar.models
    assert models.link.isVisible()
    assert not models.rows.isVisible()
    workspace.update(window=2)
    opened.settle()
    choose(opened, "Keep this model")
    for window in (3, 4):
        workspace.update(window=window)
        opened.settle()
        assert listed(opened) == ["PPMI + SVD · window: 2", f"PPMI + SVD · window: {window}"]
        assert workspace.comparing.pair == tuple(workspace.models)
    opened.click_row(models.rows, 1, from_right=16)
    workspace.update(window=5)
    opened.settle()
    workspace.comparing.choose(2, 1)
    pair = workspace.comparing.pair

    opened.click_row(models.rows, 0, from_right=16)
    choose(opened, "Remove")
    assert workspace.comparing.pair == pair
    choose(opened, "Rename this model…")
    opened.enter(opened.window.findChild(PopupForm).fields[0], "<i>Wide & far")
    opened.settle()
    assert listed(opened) == ["PPMI + SVD · window: 4", "<i>Wide & far"]
    choose(opened, "Remove this model")
    opened.settle()
    assert (workspace.run.settings.window, workspace.comparing.pair) == (4, None)


def test_training_all_four_can_be_stopped_and_taken_up_again(opened, monkeypatch):
    workspace, gate = opened.workspace, threading.Event()
    workspace.update(epochs=1)
    opened.settle()
    on_screen = workspace.model
    monkeypatch.setattr(shelf, "run_recipe", held_up(shelf.run_recipe, gate))
    choose(opened, "Train all four methods")
    opened.wait(lambda: opened.window.status.stages.text() == "Training 2 of 4: skip-gram")
    opened.click("Stop")
    opened.show_tab("compare")
    assert opened.tab.empty.headline.text() == "One more model is needed"
    gate.set()
    for _ in range(2):
        choose(opened, "Train all four methods")
        opened.settle()
        assert listed(opened) == ["PPMI + SVD", "skip-gram", "CBOW", "GloVe"]
    assert workspace.model is on_screen
    assert opened.tab.map.isVisible()
    workspace.comparing.choice = Choice(7, 7)  # as a damaged project might
    opened.show_tab("map")
    assert workspace.comparing.pair == tuple(workspace.models[:2])


def test_a_stopped_comparison_offers_to_go_on(opened, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(comparing, "compare", held_up(comparing.compare, gate))
    opened.click(open_split_form(opened).go)
    opened.wait(
        lambda: opened.tab.empty.headline.text() == "Comparing" and opened.window.status.stop.isVisible()
    )
    opened.click("Stop")
    opened.settle()
    gate.set()
    opened.pause(0.02)
    opened.click("Compare again")
    opened.settle()
    assert opened.tab.shifts.isVisible()


def test_vector_files_can_be_compared_or_are_plainly_refused(driver, tmp_path):
    model = grouped_embedding()
    vectors = model.vectors.copy()
    vectors[200] = vectors[3] + 0.1
    for name, each in (("old.vec", model), ("new.vec", model.with_vectors(vectors, False))):
        driver.drop(vector_file(tmp_path / name, each))
        driver.settle()
        choose(driver, "Keep this model")
    driver.show_tab("compare")
    driver.click_row(driver.tab.shifts, 0)
    driver.settle()
    assert driver.workspace.focus.words == (model.words[200],)
    assert "without their text" in driver.tab.sides[0].reading.text()
    driver.show_tab("map")
    assert driver.page.nearest.isVisible() and not driver.page.trust.isVisible()

    opening.open_sample(driver.workspace, "hello")
    driver.settle()
    driver.show_tab("compare")
    pick(driver.tab.pickers[1], "One sentence")
    driver.settle()
    assert driver.tab.empty.headline.text() == "These two models have no words in common."
    assert driver.workspace.notice is None


def test_marks_of_trust_are_reused_and_never_stale(opened, monkeypatch):
    workspace, gate = opened.workspace, threading.Event()

    def marks():
        opened.settle()
        return [row[2] for row in opened.page.nearest.rows if len(row) == 3]

    monkeypatch.setattr(comparing, "train_on_resamples", held_up(comparing.train_on_resamples, gate))
    opened.search("cat")
    for interrupt in (lambda: opened.click("Stop"), lambda: workspace.update(window=3)):
        opened.click("Can I trust these neighbours?")
        opened.wait(opened.page.trust.note.isVisible)
        interrupt()
        assert marks() == []
    gate.set()
    opened.click("Can I trust these neighbours?")
    assert len(marks()) == 10
    assert max(marks()) == 5 > min(marks())

    gate.clear()  # so that any further training would hang
    opened.search("paris")
    assert len(marks()) == 10
    opened.click("PPMI")
    assert marks() == []
    opened.click("Vectors")
    choose(opened, "Keep this model")
    workspace.update(power=0.0)
    assert marks() == []
    opened.click_row(opened.window.desk.sidebar.models.rows, 0)
    assert len(marks()) == 10


def test_only_a_model_that_the_user_kept_follows_them_to_another_text(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "topics")
    driver.settle()
    shelf.train_all_methods(workspace)
    driver.settle()
    workspace.update(window=3)
    driver.settle()
    assert len(workspace.models) == 5
    shelf.keep(workspace, mine := workspace.models[1])
    assert workspace.project.is_unsaved(kept_models_stay=True)
    opening.open_sample(workspace, "hello")
    driver.settle()
    assert workspace.models == [mine, workspace.model]


def test_search_in_compare_asks_the_two_models_shown(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "topics")
    driver.settle()
    workspace.keep()
    opening.open_sample(workspace, "everyday")
    driver.settle()
    driver.show_tab("compare")
    driver.search("pixels")
    assert workspace.focus.words == ("pixels",) and not driver.window.desk.panel.isVisible()
