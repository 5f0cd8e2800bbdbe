"""The row of main buttons, with the search box in the middle."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QPushButton

from explorer.core.language import tr
from explorer.gui import actions, exporting, kit, teaching
from explorer.gui.views.search_box import SearchBox
from explorer.gui.views.view import View
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from explorer.gui.window import Window


class TopBar(View):
    watches = Change.FOCUS | Change.MODEL | Change.DRAFT

    def __init__(self, workspace: Workspace, window: "Window") -> None:
        super().__init__(workspace)
        kit.set_kind(self, "bar")

        def menu(text: str, entries: list[actions.Entry], tip: str, symbol: str) -> QPushButton:
            made = kit.button(text, None, tip, "quiet", symbol)
            kit.with_menu(made, window.commands.fill(QMenu(made), entries))
            return made

        self.search: SearchBox = SearchBox(workspace)
        self.back = kit.button(
            tr("Back"),
            partial(workspace.go, -1),
            tr("Go back to what was selected before."),
            "icon",
            "arrow-left",
        )
        self.forward = kit.button(
            tr("Forward"), partial(workspace.go, 1), tr("Go forward again."), "icon", "arrow-right"
        )
        ask = menu(tr("Ask"), actions.ASK, tr("Put a question to the vectors."), "question")
        self._exploring = kit.box(kit.row(self.back, self.forward, 4, self.search, 4, ask, gap=0))
        self._exploring.setMaximumWidth(640)
        self._export = menu(
            tr("Export"), exporting.ENTRIES, tr("Save a picture, a page or the data."), "export"
        )
        self.open = menu(
            tr("Open"), actions.OPEN, tr("Open your own text, vectors or a saved project."), "folder-open"
        )
        layout = kit.row(
            self.open,
            kit.menu_button(
                tr("Samples"),
                partial(actions.fill_samples, window),
                tr("Open a ready-made text."),
                symbol="books",
            ),
            None,
            self._exploring,
            None,
            menu(tr("Learn"), teaching.LEARN, tr("Take a guided tour."), "graduation-cap"),
            menu(tr("Present"), teaching.PRESENT, tr("Show the map to an audience."), "presentation"),
            self._export,
            gap=4,
            margins=(8, 4, 8, 8),
            on=self,
        )
        layout.setStretchFactor(self._exploring, 20)
        self.setFixedHeight(46)
        self._may_search = True

    def allow_search(self, allowed: bool) -> None:
        """A tour's exhibit has nowhere to show what is found."""
        if allowed != self._may_search:
            self._may_search = allowed
            self.notify(Change.FOCUS)

    def refresh(self, changes: Change) -> None:
        workspace = self.workspace
        self._exploring.setVisible(workspace.draft is not None and self._may_search)
        self._exploring.setEnabled(workspace.embedding is not None)
        self._export.setVisible(workspace.draft is not None)
        self.back.setEnabled(workspace.history.can_move(-1))
        self.forward.setEnabled(workspace.history.can_move(1))
