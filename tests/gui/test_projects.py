import os
import stat
import subprocess
import sys
from typing import get_args

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLabel, QPushButton

from explorer.core.places import state_folder
from explorer.core.progress import finish
from explorer.gui import dialogs, projects, teaching
from explorer.gui.recovery import Recovery
from explorer.gui.tabs import TABS
from explorer.storage import preferences
from explorer.storage.tables import LazyRows, write_csv
from explorer.workspace import opening
from explorer.workspace.snapshot import Session, load
from explorer.workspace.state import Camera, Focus
from explorer.workspace.talk import Talk
from explorer.workspace.workspace import Workspace
from tests.helpers import ROOT
from tests.projects import members


@pytest.fixture
def guarded(driver, monkeypatch):
    """The window as the program runs it, with a sample open."""
    driver.recovery = projects.guard(driver.window)
    opening.open_sample(driver.workspace, "topics")
    driver.settle()
    yield driver
    driver.window.setProperty("leaving", True)
    driver.recovery.close()


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_where_to_save", lambda *_: tmp_path / "mine.explorer")
    return tmp_path / "mine.explorer"


def question(driver):
    return next((each for each in driver.window.findChildren(projects.Question) if each.isVisible()), None)


def answer(driver, text):
    driver.click(next(each for each in question(driver).findChildren(QPushButton) if each.text() == text))
    driver.settle()


def press(driver, key):
    driver.window.activateWindow()
    driver.wait(driver.window.isActiveWindow)
    QTest.keyClick(driver.window, key, Qt.KeyboardModifier.ControlModifier)
    driver.settle()


def test_a_project_knows_every_tab():
    assert set(get_args(Session.model_fields["tab"].annotation)) == set(TABS)


def test_save_close_and_drop_it_back(guarded, target):
    workspace = guarded.workspace
    guarded.search("image")
    guarded.rest()
    workspace.map.toggle("pinned", "text")
    guarded.map.zoom(2)
    guarded.rest()
    picture = guarded.map.grab().toImage()
    press(guarded, Qt.Key.Key_S)
    assert any("your whole text" in label.text() for label in question(guarded).findChildren(QLabel))
    answer(guarded, "Choose where…")
    assert "texts/0/text.txt" in members(target) and preferences.load().recent == [target]
    camera = guarded.map.camera
    press(guarded, Qt.Key.Key_W)
    assert question(guarded) is None and guarded.window.welcome.isVisible() and not workspace.models
    guarded.drop(target)
    guarded.rest()
    assert workspace.focus == Focus("word", ("image",)) and guarded.map.camera == camera
    assert guarded.map.grab().toImage() == picture


def test_the_text_can_be_left_out_and_every_tab_copes(guarded, target):
    press(guarded, Qt.Key.Key_S)
    guarded.click(question(guarded).findChild(QCheckBox))
    answer(guarded, "Choose where…")
    guarded.workspace.map.toggle("pinned", "text")
    guarded.settle()
    press(guarded, Qt.Key.Key_S)  # The choice holds.
    assert not any(name.startswith("texts") for name in members(target))
    guarded.drop(target)
    guarded.settle()
    guarded.search("image")
    for name in TABS:
        guarded.show_tab(name)
    assert guarded.workspace.run.documents is None and guarded.workspace.map.view.pinned == ("text",)
    assert guarded.workspace.notice is None


def test_looking_around_is_not_unsaved_work(guarded):
    guarded.search("image")
    guarded.workspace.map.change(camera=Camera(0, 0, 3))
    guarded.workspace.update(window=3)
    guarded.settle()
    opening.open_sample(guarded.workspace, "hello")
    guarded.settle()
    assert guarded.workspace.run.recipe.source.sample == "hello" and guarded.window.close()


def test_it_asks_before_work_is_lost(guarded, target):
    workspace = guarded.workspace
    workspace.map.rename_region(0, "Mine")
    opening.open_sample(workspace, "hello")
    answer(guarded, "Cancel")
    assert workspace.model.region_name(0) == "Mine"
    opening.open_text(workspace, "one two three two one")
    answer(guarded, "Don’t save")
    assert "three" in workspace.embedding.index
    assert not guarded.window.close()  # Pasted text exists nowhere else.
    answer(guarded, "Save…")
    answer(guarded, "Choose where…")
    assert (
        members(target)["texts/0/text.txt"] == b"one two three two one\n" and not guarded.window.isVisible()
    )


def test_a_failed_save_keeps_the_window_open(guarded, target):
    target.mkdir()
    guarded.workspace.keep()
    guarded.window.close()
    answer(guarded, "Save…")
    answer(guarded, "Choose where…")
    assert guarded.window.isVisible() and "could not be saved" in guarded.workspace.notice.message


def test_another_text_never_replaces_the_project_before_it(guarded, target):
    workspace = guarded.workspace
    workspace.keep()
    workspace.project.save(target)
    guarded.settle()
    opening.open_sample(workspace, "hello")
    guarded.settle()
    assert len(workspace.models) == 2 and workspace.project.path is None


def test_a_project_opened_during_a_tour_goes_to_the_users_own_workspace(guarded, inputs):
    guarded.workspace.map.toggle("pinned", "text")
    teaching.start_tour(guarded.window, "counting")
    guarded.drop(inputs / "version-1.explorer")
    answer(guarded, "Don’t save")
    assert guarded.window.workspace is guarded.workspace and len(guarded.workspace.models) == 4


CRASH = """
import os
from PySide6.QtWidgets import QApplication
app = QApplication([])
from explorer.gui.recovery import Recovery
from explorer.workspace import opening
from explorer.workspace.workspace import Workspace
from tests.projects import settle
workspace = Workspace()
recovery = Recovery(workspace, app)
opening.open_text(workspace, "words that were never saved were lost")
settle(workspace).map.toggle("pinned", "never")
recovery.keep_up()
settle(workspace)
os._exit(1)
"""


def test_work_is_offered_back_after_a_crash(driver):
    subprocess.run([sys.executable, "-c", CRASH], cwd=ROOT, check=False)
    home, workspace = state_folder() / "recovery", driver.workspace
    (copy,) = home.glob("*/*.explorer")
    assert os.name == "nt" or stat.S_IMODE(copy.parent.stat().st_mode) == 0o700
    recovery = Recovery(workspace, driver.window)
    other = Recovery(Workspace(), driver.window)
    assert other.workspace.notice is None  # A second running copy leaves it alone.
    other.close()
    driver.settle()
    driver.click("Restore")
    driver.settle()
    assert workspace.map.view.pinned == ("never",) and workspace.run.documents.text(0).startswith(
        "words that"
    )
    assert workspace.project.is_unsaved() and workspace.project.path is None and not preferences.load().recent
    recovery.keep_up()
    assert copy.exists()  # in case of a second crash
    recovery.close()
    assert not list(home.iterdir())


def test_the_copy_exists_only_while_there_is_unsaved_work(guarded, target):
    def copies():
        guarded.recovery.keep_up()
        guarded.settle()
        return len(list(state_folder().glob("recovery/*/*.explorer")))

    assert copies() == 0
    guarded.workspace.map.toggle("pinned", "text")
    assert copies() == 1
    guarded.workspace.project.save(target)
    guarded.settle()
    assert copies() == 0


def marked(workspace):
    workspace.map.toggle("pinned", workspace.embedding.words[0])
    Talk(workspace).save_view()
    return workspace.map.view.pinned, workspace.saved_views


def test_views_and_pins_survive_switching_models(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "topics")
    driver.settle()
    workspace.keep()
    opening.open_sample(workspace, "hello")
    driver.settle()
    marks = marked(workspace)
    for model in workspace.models:
        workspace.switch_to(model)
    assert (workspace.map.view.pinned, workspace.saved_views) == marks


def test_views_and_pins_come_back_when_another_text_comes_to_nothing(driver):
    workspace = driver.workspace
    opening.open_sample(workspace, "topics")
    driver.settle()
    model, marks = workspace.model, marked(workspace)
    opening.open_sample(workspace, "speeches")
    driver.wait(lambda: workspace.model is not model)
    assert workspace.run.embedding is None
    workspace.stop()
    assert workspace.models == [model] and (workspace.map.view.pinned, workspace.saved_views) == marks


def test_saving_in_mid_layout_keeps_the_region_names(driver, tmp_path):
    workspace = driver.workspace
    opening.open_sample(workspace, "everyday")
    driver.settle()
    workspace.map.rename_region(0, "Mine")
    workspace.update(window=2)
    workspace.jobs.get("model").thread.join()
    workspace.jobs.deliver()
    workspace.project.save(tmp_path / "a.explorer")
    driver.settle()
    assert list(finish(load(tmp_path / "a.explorer")).model.region_names.values()) == ["Mine"]


def test_a_copy_without_the_text_neither_spells_it_out_nor_counts_as_saving_it(driver, tmp_path):
    workspace, said = driver.workspace, "please do not tell mother before christmas that we owe money"
    opening.open_text(workspace, said)
    driver.settle()
    workspace.project.save(tmp_path / "a.explorer", with_text=False)
    driver.settle()
    assert finish(load(tmp_path / "a.explorer")).model.run.embedding.words == sorted(said.split())
    assert workspace.project.is_unsaved()


def test_quitting_waits_for_an_export(guarded, tmp_path):
    rows = LazyRows(200_000, lambda number: [number])
    guarded.workspace.save_file(tmp_path / "a.csv", write_csv(tmp_path / "a.csv", ["n"], rows))
    assert not guarded.window.close()
    guarded.wait(lambda: not guarded.window.isVisible())
    assert (tmp_path / "a.csv").read_text().split()[-1] == "199999"


def test_a_name_with_a_dot_still_gets_its_suffix(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "talk v1.3")])
    assert dialogs.ask_where_to_save(driver.window, "", "", "", ".explorer").name == "talk v1.3.explorer"


def test_work_that_was_not_restored_outlives_a_clean_exit(driver):
    subprocess.run([sys.executable, "-c", CRASH], cwd=ROOT, check=False)
    Recovery(driver.workspace, driver.window).close()
    later = Recovery(Workspace(), driver.window)
    assert later.workspace.project.recoverable and later.workspace.notice is None
    later.close()
    os.utime(next(state_folder().glob("recovery/*/offered")), (0, 0))
    assert not Recovery(Workspace(), driver.window).workspace.project.recoverable
