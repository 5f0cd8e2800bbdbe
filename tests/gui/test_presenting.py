"""Saved views, presentation mode and the games, through the keyboard as a presenter would use them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.analysis.neighbours import nearest_to_word
from explorer.gui import teaching
from explorer.workspace import opening


@pytest.fixture
def talk(driver):
    opening.open_sample(driver.workspace, "everyday")
    driver.settle()
    return driver.window.talk


def press(driver, key):
    target = QApplication.activePopupWidget() or QApplication.focusWidget() or driver.window
    QTest.keyClick(target, Qt.Key[f"Key_{key}"])
    driver.settle()


def save_views(driver, *words):
    for word in words:
        driver.search(word)
        driver.rest()
        sheet = teaching.show_saved_views(driver.window)
        driver.click(sheet.save)
        QTest.keyClicks(sheet.caption, f"<b>All</b> about {word}")
        driver.settle()
    return sheet


def test_views_are_named_reordered_deleted_and_put_back(driver, talk):
    def names():
        return [view.name for view in driver.workspace.saved_views]

    sheet = save_views(driver, "cat", "paris")
    sheet.name.selectAll()
    QTest.keyClicks(sheet.name, "Big cities")
    driver.settle()
    driver.click(sheet.earlier)
    assert names() == ["Big cities", "cat"]
    driver.click(sheet.delete)
    driver.settle()
    assert names() == ["cat"] and sheet.caption.text() == "<b>All</b> about cat"
    driver.click("Undo")
    assert names() == ["Big cities", "cat"]


def test_keys_fly_between_views_wherever_the_focus_is(driver, talk):
    save_views(driver, "cat", "paris").close()
    window, views = driver.window, driver.workspace.saved_views
    window.activateWindow()
    driver.wait(window.isActiveWindow)
    press(driver, "F5")
    stage, word_map = window.stage, window.stage.map_tab.map
    assert window.isFullScreen() and not (window.top_bar.isVisible() or window.desk.isVisible())
    for holder in (stage.search.field, word_map):
        for key, place in (("Right", 0), ("PageDown", 1), ("Down", 1), ("Left", 0), ("PageUp", -1)):
            holder.setFocus()
            press(driver, key)
            assert talk.place == place
    press(driver, "Right")
    driver.wait(lambda: word_map.is_still)
    assert word_map.camera == views[0].map.camera is not None
    assert (stage.title.text(), stage.caption.text()) == ("cat", "<b>All</b> about cat")

    QTest.keyClicks(stage.search.field, "qz")
    press(driver, "Left")
    assert (talk.place, stage.search.field.cursorPosition()) == (0, 1)
    stage.search.field.selectAll()
    QTest.keyClicks(stage.search.field, "ca")
    driver.wait(QApplication.activePopupWidget)
    press(driver, "PageDown")
    assert talk.place == 1
    press(driver, "Escape")
    assert not window.isFullScreen() and window.desk.isVisible() and window.menuBar().isVisible()


def test_called_out_words_are_answered_in_large_type(driver, talk):
    press(driver, "F5")
    stage, embedding = driver.window.stage, driver.workspace.embedding

    def call_out(text):
        driver.enter(stage.search.field, text)
        driver.settle()
        return stage.answer

    expected = nearest_to_word(embedding, embedding.index["cat"], 8)
    assert [(bar.name, bar.share) for bar in call_out("cat").bars.bars] == expected
    assert stage.answer.bars.font().pixelSize() >= 18
    assert call_out("king - man + woman").result.text() == "queen"
    assert call_out("cat, dog, paris").result.text() == "paris"
    assert "doctr" in call_out("doctr").question.text()
    driver.click(stage.answer.action)
    driver.settle()
    assert stage.answer.result.text() == "doctor"

    press(driver, "Right")  # With no saved views, the regions are the slides.
    assert stage.title.text() == driver.workspace.model.region_name(0)
    press(driver, "F5")
    assert not talk.is_presenting


@pytest.mark.parametrize(("name", "presenting"), [("odd", True), ("nearest", False)])
def test_a_game_keeps_score_and_shows_its_numbers(driver, talk, name, presenting):
    talk.present(presenting)
    talk.play(name)
    driver.settle()
    panel, first = driver.window.stage.game, talk.game.round
    assert not panel.bars.isVisible() and driver.workspace.focus.kind == "none"
    press(driver, first.options.index(first.answer) + 1)
    assert [bar.figure for bar in panel.bars.bars] == [f"{s:z.2f}".replace("-", "−") for s in first.scores]
    press(driver, "PageDown")
    second = talk.game.round
    assert not {*first.options} & {*second.options}
    driver.click(next(word for word in second.options if word != second.answer))
    driver.settle()
    assert panel.score.text() == "Score: 1 of 2" and second.answer in panel.verdict.text()
    driver.click(panel.end)
    driver.settle()
    assert driver.window.desk.isVisible() != presenting


def test_a_tiny_model_says_why_it_has_no_game(driver):
    opening.open_sample(driver.workspace, "hello")
    driver.settle()
    driver.window.talk.play("odd")
    driver.settle()
    assert "too few" in driver.window.banner.headline.text() and driver.window.desk.isVisible()
