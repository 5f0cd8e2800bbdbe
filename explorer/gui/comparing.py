"""Menu entries for several models."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from explorer.core.language import mark, tr
from explorer.gui import kit
from explorer.gui.entries import Action, Entry, Submenu
from explorer.gui.views.model_list import ask_for_name, ask_how_to_split
from explorer.gui.views.view import workspace_of
from explorer.workspace import shelf
from explorer.workspace.state import Model
from explorer.workspace.titles import titles

if TYPE_CHECKING:
    from explorer.gui.window import Window


def _fill_models(window: "Window", menu: QMenu) -> None:
    workspace = window.workspace
    for model, title in zip(workspace.models, titles(workspace.models), strict=True):
        kit.add_item(menu, title, partial(shelf.show, workspace, model), model is workspace.model)
    if menu.isEmpty():
        menu.addAction(tr("Nothing yet")).setEnabled(False)


def _on_model(act: Callable[["Window", Model], object]) -> Callable[["Window"], object]:
    return lambda window: (model := workspace_of(window).model) and act(window, model)


ENTRIES: list[Entry] = [
    Action(
        mark("Keep this model"),
        lambda window: workspace_of(window).keep(),
        "Ctrl+K",
        lambda w: w.embedding and not w.model.outlasts_text if w.model else False,
    ),
    Action(
        mark("Rename this model…"),
        _on_model(lambda window, model: ask_for_name(window.menuBar(), model)),
        when=lambda w: w.embedding,
    ),
    Action(
        mark("Remove this model"),
        _on_model(lambda window, model: shelf.remove(workspace_of(window), model)),
        when=lambda w: len(w.models) > 1,
    ),
    Submenu(mark("Switch to"), _fill_models),
    None,
    Action(
        mark("Train all four methods"),
        lambda window: shelf.train_all_methods(workspace_of(window)),
        when=shelf.can_train_more,
    ),
    Action(mark("Split the text in two…"), ask_how_to_split, when=shelf.can_split),
]
