"""The Korean catalogue is complete, and nothing in the Korean window has slipped past it."""

import re
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLineEdit, QMenu, QTabBar, QWidget

from explorer.gui import about, dialogs, kit, projects, questions, teaching
from explorer.gui.large import Bar, Bars
from explorer.gui.lists import Table
from explorer.gui.views.model_list import ask_for_name, ask_how_to_split
from explorer.gui.views.scores import ScoreSheet
from explorer.gui.views.text_sheet import TextSheet
from explorer.gui.widgets import Segments
from explorer.plots import theme
from explorer.workspace import opening
from explorer.workspace.state import Focus
from explorer.workspace.talk import region_focus
from tests import catalogue

HANGUL = re.compile("[가-힣]")
LATIN = re.compile(r"[A-Za-z][A-Za-z0-9]+")
NAMES = {"Embedding", "Explorer", "Projector", "English", "GloVe", "PPMI", "SVD", "W1", "W2", "ln"}
NAMES |= {"CBOW", "skip", "gram"}
"""What may stand with no Korean beside it."""
DATA = {"everyday", "topics", "ko", "label", "topic", "utf", "txt", "csv", "vec", "bin", "tsv"}
"""From the names of the samples' files and columns, and suffixes."""


def gaps(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


def test_the_catalogue_holds_exactly_the_sources_strings():
    translated = {entry.msgid for entry in catalogue.read("ko").translated_entries()}
    listed = {entry.msgid for entry in catalogue.read("ko")}
    assert set(catalogue.source_strings()) == translated == listed, "run: python -m tests.catalogue"


def test_each_translation_is_korean_with_the_same_gaps():
    for entry in catalogue.read("ko").translated_entries():
        english, korean = entry.msgid, entry.msgstr
        assert gaps(korean) == gaps(english), english
        assert HANGUL.search(korean) or {*LATIN.findall(re.sub(r"\{.*?\}", "", korean))} <= NAMES
        assert korean.endswith("…") == english.endswith("…"), english
        assert re.findall("&(.)", korean) == re.findall("&(.)", english.upper()), english
        # These particles depend on the sound before them, which a gap leaves unknown. A % is read 퍼센트.
        assert not re.search(r"[^%]\}”?(은|는|이|가|을|를|과|와|로|으로)\b", korean), korean


def written_on(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.windowTitle())
    yield str(widget.property("placeholderText") or "")
    if isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, Table):
        yield from widget.content.header
    if menu := getattr(widget, "menu", lambda: None)():
        yield from in_menu(menu)
    if not isinstance(widget, QLineEdit):  # What it holds is the user's.
        yield str(widget.property("text") or "")
        yield from in_menu(widget)


def in_menu(menu):
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    for action in menu.actions():
        yield from (action.text(), action.toolTip())
        if action.menu():
            yield from in_menu(action.menu())


class Reader:
    """Collects what the window shows: its widgets' strings, and those that they paint."""

    def __init__(self, driver, monkeypatch):
        self.driver, self.seen = driver, set()
        draw = QPainter.drawText

        def draw_and_note(painter, *arguments):
            self.seen.update(each for each in arguments if isinstance(each, str))
            return draw(painter, *arguments)

        monkeypatch.setattr(QPainter, "drawText", draw_and_note)

    def look(self):
        self.driver.settle()
        for top in filter(QWidget.isVisible, QApplication.topLevelWidgets()):
            top.grab()
            for widget in filter(QWidget.isVisible, [top, *top.findChildren(QWidget)]):
                self.seen.update(written_on(widget))

    def look_and_close(self):
        """At the dialog, sheet, form or menu that has just opened."""
        self.look()
        others = [top for top in QApplication.topLevelWidgets() if top.isVisible() and top.parent()]
        assert others
        for top in others:
            top.reject() if isinstance(top, QDialog) else top.close()

    def look_at_pages(self, tab):
        self.driver.show_tab(tab)
        self.look()
        for button in self.driver.tab.findChild(Segments).buttons.values():
            if button.isVisible():
                self.driver.click(button)
                self.look()

    def english(self):
        """Amid Korean, a Latin word is allowed if a translation has it too."""
        korean = " ".join(re.sub(r"\{.*?\}", "", entry.msgstr) for entry in catalogue.read("ko"))
        borrowed, found = set(LATIN.findall(korean)), []
        for shown in self.seen:
            text = re.sub(r"<.*?>|&\w+;|출처: .*", "", shown)  # A source keeps its own name.
            if set(LATIN.findall(text)) - NAMES - DATA - (borrowed if HANGUL.search(text) else set()):
                found.append(shown)
        return sorted(found)


@pytest.fixture
def reader(driver, monkeypatch):
    driver.window.set_language("ko")
    return Reader(driver, monkeypatch)


def test_english_that_skips_the_catalogue_is_noticed(driver, reader):
    driver.window.centralWidget().layout().addWidget(kit.label("Written"))
    driver.window.centralWidget().layout().addWidget(bars := Bars("막대"))
    bars.show_bars([Bar("Painted", 1, "")])
    bars.setFont(theme.font(theme.TEXT))
    reader.look()
    assert {"Written", "Painted"} <= set(reader.english())


def test_the_map_its_questions_and_the_stage_show_no_english(driver, reader):
    window, workspace = driver.window, driver.workspace
    reader.look()
    for show in (dialogs.PasteDialog, about.About):
        show(window)
        reader.look_and_close()
    opening.open_sample(workspace, "everyday-ko")
    driver.settle()
    reader.look()
    driver.click("설정 더 보기")
    for typed in ("고양이이", "고양이, 강아지", "왕 - 남자 + 여자", "고양이, 토끼, 사과", "고*", "고양이"):
        driver.search(typed)
        reader.look()
    driver.page.nearest.open_menu(0, QPoint())
    reader.look_and_close()
    driver.tab._open_menu("강아지", QPoint())
    reader.look_and_close()
    for focus in (Focus("cell", ("고양이", "사료")), region_focus(workspace.atlas, 0), Focus()):
        workspace.select(focus)
        reader.look()
    for show in (questions.ask_why, questions.ask_analogy, questions.ask_odd_one, questions.ask_axes):
        show(window)
        reader.look_and_close()
    for show in (projects.save_as, teaching.show_saved_views):
        show(window)
        reader.look_and_close()
    ask_for_name(window.menuBar(), workspace.model)
    reader.look_and_close()
    reader.look_at_pages("matrices")
    window.talk.present(True)
    window.talk.advance(1)
    reader.look()
    for typed in ("고양이", "고양이, 강아지", "왕 - 남자 + 여자", "고양이이"):
        driver.enter(window.stage.search.field, typed)
        reader.look()
    for game in teaching.GAMES:
        window.talk.play(game)
        reader.look()
        window.talk.reveal()
        reader.look()
    assert reader.english() == []


def test_the_other_tabs_and_the_sheets_show_no_english(driver, reader, tmp_path):
    window, workspace = driver.window, driver.workspace
    opening.open_sample(workspace, "topics-ko")
    driver.settle()
    for tab in ("training", "compare"):
        driver.show_tab(tab)
        reader.look()
    workspace.classifying.change(sentences=("카메라 영상", "영상 픽셀 우주"))
    reader.look_at_pages("documents")
    (new := tmp_path / "새 글.txt").write_text("카메라 영상\n단어 문장\n", "utf-8")
    workspace.show_tab("documents", "classifier")
    workspace.classifying.classify_files([new])
    reader.look()

    window.show_text_sheet()
    reader.look()
    window.findChild(TextSheet).tabs.setCurrentIndex(1)
    reader.look_and_close()
    ask_how_to_split(window)
    reader.look_and_close()
    (pairs := tmp_path / "평가.txt").write_text("영상 이미지 9\n영상 단어 1\n문장 단어 7\n", "utf-8")
    ScoreSheet(window, [pairs])
    reader.look_and_close()

    for method in ("glove", "cbow"):
        workspace.keep()
        workspace.update(method=method)
        driver.settle()
        reader.look_at_pages("training")
    driver.show_tab("compare")
    reader.look()
    driver.search("영상")
    reader.look()
    opening.open_paths(workspace, [Path("없는 글.txt")])
    reader.look()
    assert reader.english() == []


@pytest.mark.parametrize("name", ["counting", "word2vec"])
def test_the_tours_exhibits_show_no_english(driver, reader, name):
    teaching.start_tour(driver.window, name)
    tour = driver.window.tour
    driver.workspace = tour.workspace
    for place, step in enumerate(tour.script.steps):
        if step.exhibit:
            tour.go(place)
            reader.look()
    assert reader.english() == []
