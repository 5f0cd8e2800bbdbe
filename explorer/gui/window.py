"""The main window: it lays out the views, and passes the workspace's changes on to them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget

from explorer.gui import focus, kit, projects, teaching
from explorer.gui.about import app_icon
from explorer.gui.actions import Actions
from explorer.gui.locale import apply_language
from explorer.gui.style import apply_theme
from explorer.gui.views.banner import Banner
from explorer.gui.views.desk import Desk
from explorer.gui.views.status_strip import StatusStrip
from explorer.gui.views.top_bar import TopBar
from explorer.gui.views.view import View
from explorer.gui.views.welcome import Welcome
from explorer.storage import preferences
from explorer.workspace import opening
from explorer.workspace.state import Change
from explorer.workspace.talk import Talk
from explorer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from explorer.workspace.tours.tour import Tour

_TICK = 8  # milliseconds, while there is work; an idle window has no timer running


class Window(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self.own_workspace = workspace
        """The user's own work. During a tour, `workspace` is the tour's."""
        self.tour: Tour | None = None
        self.talk: Talk = Talk(workspace)
        self._state_before_presenting: Qt.WindowState | None = None
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(1000, 600)
        usual, room = QSize(1440, 880), self.screen().availableSize()
        self.resize(usual.boundedTo(room))
        is_restored = self.restoreGeometry(QByteArray.fromBase64(preferences.load().geometry.encode()))
        if not is_restored and self.size() != usual:
            self.setWindowState(Qt.WindowState.WindowMaximized)  # or its frame would overhang the screen
        self._timer = QTimer(self, interval=_TICK, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._is_tick_queued = False
        workspace.wake = self._wake
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._build()

    def _build(self) -> None:
        """Makes every widget afresh. All that matters is in the workspace, so nothing is lost."""
        for menu in self.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            menu.deleteLater()
        self.menuBar().clear()
        self.commands = Actions(self)
        self.top_bar: TopBar = TopBar(self.workspace, self)
        self.banner = Banner(self.workspace, self.show_text_sheet)
        self.welcome = Welcome(self.workspace, partial(teaching.start_tour, self, "first-look"))
        self.desk: Desk | None = None
        self.stage: View | None = None
        self.status = StatusStrip(self.workspace)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.guide = teaching.guide(self) if self.tour else None
        body = kit.row(*filter(None, [self.guide]), self.pages, gap=0)
        # These views show and hide themselves, so presenting hides a box around them.
        self._edges = [
            kit.box(kit.column(*views, gap=0)) for views in ([self.top_bar, self.banner], [self.status])
        ]
        layout = kit.column(self._edges[0], body, self._edges[1], gap=0)
        layout.setStretch(1, 1)
        self.setCentralWidget(kit.box(layout))
        self._pass_on(~Change.NOTHING)
        self.setFocus()  # or the first button would start with a focus ring

    def _wake(self) -> None:
        if not self._timer.isActive():
            self._timer.start()
        if self.workspace.has_news and not self._is_tick_queued:
            # Ahead of the next click or key, which would otherwise act on views that are out of date.
            self._is_tick_queued = True
            QApplication.postEvent(self, QEvent(QEvent.Type.User))

    def customEvent(self, event: QEvent) -> None:
        self._is_tick_queued = False
        if self.workspace.has_news and self._timer.isActive():
            self._tick()

    def _tick(self) -> None:
        changes = self.workspace.poll()
        self.talk.notice()
        if self.tour:
            self.own_workspace.poll()  # Its work carries on out of sight.
            self.tour.notice(changes)
        self._pass_on(changes)
        if self.workspace.is_idle and self.own_workspace.is_idle:
            self._timer.stop()

    def _pass_on(self, changes: Change) -> None:
        workspace = self.workspace
        self.pages.setCurrentWidget(self._page())
        self.status.keep_up()
        if changes:
            self._fill_screen(self.talk.is_presenting)
            self.setWindowTitle(
                " – ".join(
                    filter(None, [workspace.model.title if workspace.model else "", "Embedding Explorer"])
                )
            )
            self.commands.refresh()
            for view in self.findChildren(View):
                view.notify(changes)
        if self.guide:
            self.guide.keep_up()

    def build_desk(self) -> None:
        if self.desk is None:
            self.desk = Desk(self.workspace, self.show_text_sheet)
            self.pages.addWidget(self.desk)
            self.desk.notify()

    def _page(self) -> View:
        """Each is built when it is first needed."""
        if self.workspace.draft is not None:
            self.build_desk()
        if self.talk.is_on_stage:
            if self.stage is None:
                self.stage = teaching.stage(self)
                self.pages.addWidget(self.stage)
            return self.stage
        if self.guide and (exhibit := self.guide.exhibit()):
            return exhibit
        return self.desk if self.desk and self.workspace.draft is not None else self.welcome

    @property
    def shown_view(self) -> View:
        """What a picture of the window should show: the current tab, the stage's map, or a tour's exhibit."""
        page = self._page()
        return self.desk.tabs[self.workspace.tab] if page is self.desk else getattr(page, "map_tab", page)

    def _fill_screen(self, is_presenting: bool) -> None:
        for edge in self._edges:
            edge.setVisible(not is_presenting)
        self.menuBar().setVisible(not is_presenting)
        if is_presenting and self._state_before_presenting is None:
            self._state_before_presenting = self.windowState()
            self.setWindowState(self.windowState() | Qt.WindowState.WindowFullScreen)
        elif not is_presenting and self._state_before_presenting is not None:
            self.setWindowState(self._state_before_presenting)
            self._state_before_presenting = None

    def show_tour(self, tour: "Tour | None") -> None:
        """Rebuilds the window on a tour's workspace, or with None on the user's own."""
        if tour or self.tour:
            self._take_down()
            self._use(tour)
            self._build()

    def _use(self, tour: "Tour | None") -> None:
        if self.tour:
            self.workspace.wake = lambda: None
            self.workspace.jobs.close(patience=0)
        self.tour, self.workspace = tour, tour.workspace if tour else self.own_workspace
        self.talk = Talk(self.workspace)
        self.workspace.wake, self.workspace.for_opening = self._wake, self._leave_tour
        self._wake()

    def _leave_tour(self) -> Workspace:
        self.show_tour(None)
        return self.own_workspace

    def show_text_sheet(self) -> None:
        from explorer.gui.views.text_sheet import TextSheet

        sheet = self.findChild(TextSheet) or TextSheet(self.workspace, self)
        sheet.show()
        sheet.raise_()

    def set_theme(self, preference: str) -> None:
        preferences.store(theme=preference)
        self._follow_system_theme()

    def _follow_system_theme(self) -> None:
        self._take_down()
        apply_theme(preferences.load().theme)
        self._build()

    def set_language(self, preference: str) -> None:
        preferences.store(language=preference)
        self._take_down()
        apply_language(preference)
        if self.tour:
            self._use(self.tour.translated())
        self._build()

    def _take_down(self) -> None:
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        for sheet in self.findChildren(View):
            sheet.close()

    def take_in(self, dropped: QMimeData) -> None:
        if paths := [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]:
            opening.open_paths(self.workspace, paths)
        elif dropped.text().strip():
            opening.open_text(self.workspace, dropped.text())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped = event.mimeData()
        wanted = any(url.isLocalFile() for url in dropped.urls()) if dropped.hasUrls() else dropped.hasText()
        if wanted and event.source() is None:
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the text from its editor
            event.accept()
            self.welcome.expect_drop(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.expect_drop(False)

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.welcome.expect_drop(False)
        self.take_in(event.mimeData())

    def focusNextPrevChild(self, forwards: bool) -> bool:
        focus.order_tabs(self)
        has_moved = super().focusNextPrevChild(forwards)
        focus.ring_focus()
        return has_moved

    def focus_next_panel(self) -> None:
        focus.next_panel([self.top_bar, *(self.desk.panels if self.desk else ()), self.welcome])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste) and self.welcome.isVisible():
            self.take_in(QApplication.clipboard().mimeData())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if step := {Qt.MouseButton.BackButton: -1, Qt.MouseButton.ForwardButton: 1}.get(event.button()):
            self.workspace.go(step)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.show_tour(None)
        self.talk.is_presenting = False
        self._fill_screen(False)
        if not projects.may_quit(self):
            event.ignore()
            return
        preferences.store(geometry=bytes(self.saveGeometry().toBase64().data()).decode())
        self.workspace.wake = lambda: None
        self._timer.stop()
        self.workspace.jobs.close(patience=0.15)
