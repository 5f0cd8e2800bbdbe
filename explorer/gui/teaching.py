"""The Learn and Present menus. Their views are imported when first used, to keep the start quick."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut

from explorer.core.errors import ExplorerError
from explorer.core.language import mark
from explorer.gui.entries import Action, Entry, Key, has_vectors

if TYPE_CHECKING:
    from explorer.gui.views.guide import Guide
    from explorer.gui.views.stage import Stage
    from explorer.gui.views.views_sheet import ViewsSheet
    from explorer.gui.window import Window

TOURS = {
    "first-look": mark("A first look"),
    "counting": mark("Counting words (PPMI + SVD)"),
    "word2vec": mark("Guessing words (word2vec)"),
    "glove": mark("Fitting the counts (GloVe)"),
    "bag-of-words": mark("Sorting documents (bag of words)"),
}
GAMES = {"odd": mark("Game: odd one out"), "nearest": mark("Game: guess the nearest word")}


def start_tour(window: "Window", name: str) -> None:
    from explorer.workspace.tours.tour import Tour

    try:
        window.show_tour(Tour(name))
    except ExplorerError as error:
        window.workspace.report(error)


def guide(window: "Window") -> "Guide":
    from explorer.gui.views.guide import Guide

    return Guide(window)


def stage(window: "Window") -> "Stage":
    from explorer.gui.views.stage import Stage

    return Stage(window.talk)


def show_saved_views(window: "Window") -> "ViewsSheet":
    from explorer.gui.views.views_sheet import ViewsSheet

    sheet = next((sheet for sheet in window.findChildren(ViewsSheet) if sheet.isVisible()), None)
    if sheet is None:
        sheet = ViewsSheet(window.talk, window)
        QShortcut(QKeySequence(Key.Find), sheet).activated.connect(window.top_bar.search.take_focus)
    sheet.show()
    sheet.activateWindow()
    return sheet


def _play(name: str, window: "Window") -> None:
    window.talk.play(name)


LEARN: list[Entry] = [Action(title, partial(start_tour, name=name)) for name, title in TOURS.items()]
PRESENT: list[Entry] = [
    Action(
        mark("Presentation mode"),
        lambda window: window.talk.present(not window.talk.is_presenting),
        "F5",
        has_vectors,
    ),
    None,
    Action(
        mark("Save this view…"), lambda window: show_saved_views(window).save_view(), "Ctrl+D", has_vectors
    ),
    Action(mark("Saved views…"), show_saved_views, when=has_vectors),
    None,
    *(Action(title, partial(_play, name), when=has_vectors) for name, title in GAMES.items()),
]
