"""Small forms for the questions that the search box also understands, for people who would not guess how."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from explorer.core.language import tr
from explorer.gui import dialogs
from explorer.gui.views.view import workspace_of
from explorer.gui.widgets import PopupForm
from explorer.workspace import searching
from explorer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from explorer.gui.window import Window

_ANALOGIES = ("man king woman", "land army sea", "france paris italy", "남자 왕 여자")
_ODD_ONES = ("cat dog horse bread", "wheat corn cotton navy", "고양이 강아지 토끼 사과")
_AXES = ("poor rich war peace", "man woman cat bread", "남자 여자 고양이 사과")


def _examples(workspace: Workspace, choices: tuple[str, ...]) -> list[str]:
    """The first set of words that the model knows."""
    known = workspace.embedding.index if workspace.embedding else {}
    sets = [choice.split() for choice in choices]
    return next((words for words in sets if all(word in known for word in words)), [""] * len(sets[0]))


def ask_why(window: "Window") -> None:
    first, second, *_ = (*window.workspace.focus.words, "", "")
    fields = [(tr("One word"), first), (tr("Another"), second)]
    submit = partial(searching.compare_words, window.workspace)
    PopupForm(
        window.top_bar.search, tr("What do these two words have in common?"), fields, tr("Compare"), submit
    )


def ask_analogy(window: "Window") -> None:
    names = (tr("As"), tr("is to"), tr("so"))
    fields = list(zip(names, _examples(window.workspace, _ANALOGIES), strict=True))
    title = tr("Take the step from the first word to the second, starting from the third.")
    PopupForm(
        window.top_bar.search,
        title,
        fields,
        tr("is to what?"),
        partial(searching.solve_analogy, window.workspace),
    )


def ask_odd_one(window: "Window") -> None:
    fields = [(tr("Words"), ", ".join(filter(None, _examples(window.workspace, _ODD_ONES))))]
    title = tr("Type three or more words. Which one does not belong?")
    PopupForm(
        window.top_bar.search, title, fields, tr("Find it"), partial(searching.find_odd_one, window.workspace)
    )


def ask_axes(window: "Window") -> None:
    axes_form(window.top_bar.search)


def axes_form(anchor: QWidget) -> None:
    workspace = workspace_of(anchor)
    examples = workspace.map.view.axis_words or _examples(workspace, _AXES)
    fields = list(zip((tr("Left"), tr("Right"), tr("Down"), tr("Up")), examples, strict=True))

    def arrange(*words: str) -> None:
        workspace.show_tab("map")
        searching.set_meaning_axes(workspace, words)

    PopupForm(
        anchor,
        tr("Choose a word for each end, and the map rearranges along them."),
        fields,
        tr("Arrange"),
        arrange,
    )


def ask_score(parent: QWidget) -> None:
    from explorer.gui.views.scores import ScoreSheet

    if paths := dialogs.ask_for_files(parent, tr("Choose similarity or analogy files")):
        ScoreSheet(parent, paths)
