"""The right column. It shows the page for whatever is selected."""

from PySide6.QtWidgets import QScrollArea, QStackedWidget

from explorer.gui import kit
from explorer.gui.views.overview_page import OverviewPage
from explorer.gui.views.question_pages import GroupPage, OddPage, PairPage, SumPage
from explorer.gui.views.view import View
from explorer.gui.views.word_page import WordPage
from explorer.plots import theme
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

PAGES: dict[str, type[View]] = {
    "none": OverviewPage,
    "word": WordPage,
    "pair": PairPage,
    "cell": PairPage,
    "sum": SumPage,
    "odd": OddPage,
    "group": GroupPage,
}


class Panel(View):
    watches = Change.FOCUS | Change.MODEL

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        kit.set_kind(self, "panel")
        self.setMinimumWidth(theme.PANEL)
        self._stack = QStackedWidget()
        self._areas: dict[type[View], QScrollArea] = {}
        self._pages: list[View] = []
        kit.column(self._stack, on=self)

    @property
    def page(self) -> View:
        return self._pages[self._stack.currentIndex()]

    def refresh(self, changes: Change) -> None:
        page = PAGES[self.workspace.focus.kind]
        if page not in self._areas:
            self._pages.append(page(self.workspace))
            self._areas[page] = kit.scrolling(self._pages[-1])
            self._stack.addWidget(self._areas[page])
        self._stack.setCurrentWidget(self._areas[page])
        if Change.FOCUS in changes:
            self._areas[page].verticalScrollBar().setValue(0)
