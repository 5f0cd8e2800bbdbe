"""Every tour, replayed to its end in the real window in both languages."""

import re
import tomllib
from string import Formatter

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from explorer.gui import teaching
from explorer.workspace import opening
from explorer.workspace.tours.script import FOLDER, tour_names
from tests.gui.tour_references import References


def arrive(driver):
    """Until the step has shown all that it will by itself."""
    tour, playback = driver.window.tour, driver.window.workspace.playback
    playback.set_speed(0.0)

    def is_still():
        driver.pause(0.02)
        if tour.step.training != "paused":
            return tour.workspace.is_idle
        return tour.facts is not None and len(tour.facts["inputs"] + tour.facts["targets"]) == 3

    driver.wait(lambda: is_still() and is_still())


def plain(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText().replace("\u2060", "")


def start(driver, name, place=0):
    teaching.start_tour(driver.window, name)
    driver.window.tour.go(place)
    arrive(driver)
    return driver.window.tour, driver.window.guide


def check_citations(label, template, facts, expected):
    """The label's bold pieces are the values of the template's gaps, and those equal the reference."""
    shown = iter(re.findall(r"<b>(.*?)</b>", label.text().replace("\u2060", "")))
    for _, name, spec, _ in Formatter().parse(template):
        if name and isinstance(expected[name], str | tuple):
            for word in [expected[name]] if isinstance(expected[name], str) else expected[name]:
                assert next(shown) == f"“{word}”", name
        elif name:
            assert facts[name] == pytest.approx(expected[name], abs=1e-4), name
            assert next(shown).replace("−", "-") == format(facts[name], spec or ","), name
    assert next(shown, None) is None


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("name", teaching.TOURS)
def test_every_step_cites_what_the_app_computed(driver, name, language):
    window = driver.window
    window.set_language(language)
    tour, guide = start(driver, name)
    card = guide.card
    for step in tour.script.steps:
        assert tour.step is step
        arrive(driver)
        expected = References(window).of(step.cites) if step.cites else {}
        check_citations(card.says, step.says, tour.facts, expected)
        check_citations(card.maths, step.maths, tour.facts, expected)
        assert guide.target().isVisible() and guide.ring.isVisible() and window.workspace.notice is None
        guide.keep_up()
        assert guide.ring.width() >= guide.target().width(), "the ring does not go round its target"
        assert (window.width(), window.height()) == (1280, 720)
        assert card.area.verticalScrollBar().maximum() == 0, "the card's words do not fit"
        if step.cites == "sum":
            assert tour.facts["answer"] in ("queen", "여왕")
        if step.search:  # What it suggests typing must work.
            for typed in re.findall(r"“(.*?)”", step.attempt):
                before = plain(card.says)
                driver.enter(window.top_bar.search.field, typed)
                arrive(driver)
                assert window.workspace.notice is None and plain(card.says) != before
        driver.click(card.next)
    driver.settle()
    assert window.tour is None and window.welcome.isVisible()


@pytest.mark.parametrize("name", tour_names())
def test_every_sentence_is_in_both_languages_with_no_figure_typed_in(name):
    assert name in teaching.TOURS
    for step in tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))["steps"]:
        for texts in (step[part] for part in ("title", "says", "attempt", "maths") if part in step):
            is_formula = texts is step.get("maths")
            assert re.search("[가-힣]", texts["ko"]) or (is_formula and texts["ko"] == texts["en"])
            english, korean = (set(re.findall(r"\{.*?\}", texts[language])) for language in ("en", "ko"))
            assert english == korean
            for text in texts.values():
                figures = re.findall(r"(?<![A-Za-z√0-9])[0-9]+", re.sub(r"\{.*?\}", "", text))
                assert set(figures) <= {"0", "1"}  # These two belong to definitions, not results.


def test_the_matrix_fills_as_the_window_slides_along_ones_own_sentence(driver):
    _tour, guide = start(driver, "counting")
    exhibit = guide.exhibit()
    driver.enter(exhibit.sentence, "one")
    arrive(driver)
    assert "does not fit" in driver.window.banner.headline.text()
    driver.enter(exhibit.sentence, "red fish blue fish")
    arrive(driver)
    for position, expected in {
        1: [[0, 1, 0], [1, 0, 1], [0, 0, 0]],
        3: [[0, 1, 0], [1, 0, 2], [0, 2, 0]],
    }.items():
        driver.click(exhibit.strip.buttons[position])
        arrive(driver)
        grid = exhibit.heatmap.grid
        assert [[grid.value(row, column) for column in range(3)] for row in range(3)] == expected
    QTest.keyClick(exhibit.sentence, Qt.Key.Key_PageDown)
    arrive(driver)
    assert "“red” and “blue”" in plain(guide.card.says)


def test_the_slider_rebuilds_the_matrix_and_pmi_is_the_textbooks(driver):
    tour, guide = start(driver, "counting", 3)
    assert "2.32 for “the” and 7.97 for “drive”" in plain(guide.card.says)
    guide.exhibit().counts["telling"].setValue(20)
    driver.click("Show the maths")
    arrive(driver)
    assert guide.card.maths.isVisible() and "= 6.97" in plain(guide.card.maths)
    tour.go(5)
    arrive(driver)
    exhibit = guide.exhibit()
    ppmi = exhibit.original.grid.matrix.toarray()
    for kept in range(1, 7):
        exhibit.dimensions.setValue(kept)
        arrive(driver)
        lost = (np.linalg.svd(ppmi)[1][kept:] ** 2).sum()
        assert ((exhibit.copy.grid.matrix - ppmi) ** 2).sum() == pytest.approx(lost, abs=0.02)


def test_leaving_restores_the_users_work(driver):
    window, own = driver.window, driver.workspace
    opening.open_text(own, "the cat sat on the mat and the dog sat on the rug")
    driver.settle()
    driver.search("cat")
    model = own.model
    tour, _ = start(driver, "glove", 1)
    window.set_theme("dark")
    assert window.tour is tour
    window.set_language("ko")
    arrive(driver)
    assert window.tour.place == 1 and "“나는”" in plain(window.guide.card.says)
    driver.click(window.guide.card.leave)
    driver.settle()
    assert window.workspace is own and own.model is model and window.top_bar.search.field.text() == "cat"
    assert window.desk.sidebar.isVisible()
    window.set_theme("light")


def test_opening_or_closing_mid_tour_goes_to_the_users_workspace_and_asks_first(driver):
    window, own, asked = driver.window, driver.workspace, []
    opening.open_text(own, "pasted words would be lost without a question")
    driver.settle()
    confirm, own.project.confirm = own.project.confirm, asked.append
    start(driver, "glove")
    opening.open_sample(window.workspace, "hello")
    driver.wait(lambda: window.tour is None)
    assert "pasted" in own.run.corpus.index
    start(driver, "glove")
    assert not window.close() and window.workspace is own and len(asked) == 2
    asked[0]()
    driver.settle()
    assert "goodbye" in own.run.corpus.index
    own.project.confirm = confirm


def test_the_welcome_screen_leads_in_and_a_stopped_step_can_be_shown_again(driver):
    driver.click(driver.window.welcome.tour)
    tour = driver.window.tour
    tour.workspace.stop()
    arrive(driver)
    driver.click("Show this step again")
    arrive(driver)
    assert tour.name == "first-look" and tour.facts["words"] == len(tour.workspace.embedding.words)


def test_an_unknown_name_lists_the_tours(driver):
    teaching.start_tour(driver.window, "../samples/everyday")
    driver.settle()
    assert driver.window.tour is None and "first-look" in driver.window.banner.detail.text()
