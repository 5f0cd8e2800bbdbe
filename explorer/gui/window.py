"""The main window: it lays out the views, and passes the workspace's changes on to them."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt, QTimer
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

from explorer.gui import kit, projects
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
from explorer.workspace.workspace import Workspace

_TICK = 8  # milliseconds, while there is work; an idle window has no timer running


class Window(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(1000, 600)
        self.resize(1440, 880)
        self.restoreGeometry(QByteArray.fromBase64(preferences.load().geometry.encode()))
        self._timer = QTimer(self, interval=_TICK, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        workspace.wake = lambda: None if self._timer.isActive() else self._timer.start()
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._build()

    def _build(self) -> None:
        """Makes every widget afresh. All that matters is in the workspace, so nothing is lost."""
        for menu in self.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            menu.deleteLater()
        self.menuBar().clear()
        self.commands = Actions(self)
        self.top_bar = TopBar(self.workspace, self)
        self.banner = Banner(self.workspace, self.show_text_sheet)
        self.welcome = Welcome(self.workspace)
        self.desk: Desk | None = None
        self.status = StatusStrip(self.workspace)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(kit.box(kit.column(self.top_bar, self.banner, self.pages, self.status, gap=0)))
        self._pass_on(~Change.NOTHING)

    def _tick(self) -> None:
        workspace = self.workspace
        self._pass_on(workspace.poll())
        if workspace.is_idle:
            self._timer.stop()

    def _pass_on(self, changes: Change) -> None:
        workspace = self.workspace
        is_open = workspace.draft is not None
        if is_open and self.desk is None:
            self.desk = Desk(workspace, self.show_text_sheet)
            self.pages.addWidget(self.desk)
        self.pages.setCurrentWidget(self.desk if self.desk and is_open else self.welcome)
        self.status.keep_up()
        if changes:
            self.setWindowTitle(
                " – ".join(filter(None, [workspace.model and workspace.model.title, "Embedding Explorer"]))
            )
            self.commands.refresh()
            for view in self.findChildren(View):
                view.notify(changes)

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
        self._build()

    def _take_down(self) -> None:
        old = self.takeCentralWidget()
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste) and self.welcome.isVisible():
            self.take_in(QApplication.clipboard().mimeData())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if step := {Qt.MouseButton.BackButton: -1, Qt.MouseButton.ForwardButton: 1}.get(event.button()):
            self.workspace.go(step)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not projects.may_quit(self):
            event.ignore()
            return
        preferences.store(geometry=bytes(self.saveGeometry().toBase64().data()).decode())
        self.workspace.wake = lambda: None
        self._timer.stop()
        self.workspace.jobs.close(patience=0.15)
