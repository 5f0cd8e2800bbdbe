"""The working screen: settings on the left, the tabs in the middle, the selection on the right."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.tabs import TABS
from explorer.gui.views.evidence import Evidence
from explorer.gui.views.panel import Panel
from explorer.gui.views.sidebar import Sidebar
from explorer.gui.views.view import View
from explorer.plots import theme
from explorer.storage import preferences
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace


class Desk(View):
    watches = Change.TAB | Change.MODELS | Change.COMPARISON
    may_hide_itself = True  # so that the current tab exists even behind the stage or an exhibit

    def __init__(self, workspace: Workspace, show_text_sheet: Callable[[], None]) -> None:
        super().__init__(workspace)
        self.sidebar, self.panel = Sidebar(workspace, show_text_sheet), Panel(workspace)
        self.evidence = Evidence(workspace)
        self.tab_bar = QTabBar(expanding=False, usesScrollButtons=False)
        self.tab_bar.setAccessibleName(tr("Views"))
        for tab in TABS.values():
            self.tab_bar.addTab(tr(tab.title))
        self.tab_bar.currentChanged.connect(lambda place: workspace.show_tab(list(TABS)[place]))
        self.tab_row = kit.box(kit.row(self.tab_bar, None, margins=(8, 0, 8, 0)), "bar")
        self.tabs: dict[str, View] = {}
        self._stack = QStackedWidget()
        middle = kit.box(kit.column(self.tab_row, self._stack, self.evidence, gap=0), "canvas")
        self._splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.panels = (self.sidebar, middle, self.panel)
        for part in self.panels:
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        left, right = preferences.load().panel_widths or (theme.SIDEBAR, theme.PANEL)
        self._splitter.setSizes([left, 400, right])
        self._splitter.splitterMoved.connect(
            lambda: preferences.store(panel_widths=self._splitter.sizes()[::2])
        )
        kit.row(self._splitter, on=self)

    def refresh(self, changes: Change) -> None:
        name = self.workspace.tab
        if name not in self.tabs:
            self.tabs[name] = TABS[name].build(self.workspace)
            self._stack.addWidget(self.tabs[name])
        self._stack.setCurrentWidget(self.tabs[name])
        # A comparison lists both sides itself, and the panel's model may be neither.
        self.panel.setVisible(not (name == "compare" and self.workspace.comparing.pair))
        self.tab_bar.setCurrentIndex(list(TABS).index(name))
