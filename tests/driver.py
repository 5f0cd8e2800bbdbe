"""Drives the real window as a user would. Tests, benchmarks and the screenshot script share it."""

import time

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl, QVariantAnimation
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from explorer.gui import app


class Driver:
    def __init__(self, size=(1280, 720), language=None):
        self.window = app.start(language)
        self.window.showNormal()
        self.window.resize(*size)
        self.workspace = self.window.workspace
        self.window.activateWindow()
        self.pause(0.02)

    @staticmethod
    def pause(seconds):
        """Runs the event loop. Unlike `QTest.qWait`, this lets the worker threads have the GIL."""
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop, loop.quit)
        loop.exec()

    def wait(self, until, seconds=120):
        """Returns how long it took."""
        start = time.perf_counter()
        while not until():
            assert time.perf_counter() - start < seconds, f"timed out; notice: {self.workspace.notice}"
            self.pause(0.003)
        return time.perf_counter() - start

    def settle(self, seconds=120):
        """Until every job has ended and every view shows its result."""
        self.pause(0.01)
        return self.wait(lambda: self.workspace.is_idle, seconds)

    def rest(self):
        """`settle`, and then bring every glide and flight to its end."""
        self.settle()
        for animation in self.window.findChildren(QVariantAnimation):
            if animation.state() == QVariantAnimation.State.Running:
                animation.setCurrentTime(animation.duration())
        self.window.repaint()
        self.wait(lambda: self.workspace.tab != "map" or self.workspace.draft is None or self.map.is_still)
        self.pause(0.02)

    @property
    def tab(self):
        return self.window.desk.tabs[self.workspace.tab]

    @property
    def map(self):
        return self.window.desk.tabs["map"].map

    @property
    def page(self):
        return self.window.desk.panel.page

    def drop(self, *paths):
        dropped = QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(400, 300), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 300), *how))

    def click(self, target, at=None, modifier=Qt.KeyboardModifier.NoModifier):
        """`target` is a widget, or the accessible name of a visible button."""
        if isinstance(target, str):
            buttons = self.window.findChildren(QAbstractButton)
            target = next(each for each in buttons if each.isVisible() and each.accessibleName() == target)
        assert target.isVisible() and target.isEnabled()
        middle = QPoint(min(target.width() // 2, 24), target.height() // 2)
        QTest.mouseClick(target, Qt.MouseButton.LeftButton, modifier, middle if at is None else at)

    def click_row(self, table, row, from_right=None):
        box = table.visualRect(table.model().index(row, 0))
        self.click(table.viewport(), QPoint(box.right() - from_right if from_right else 20, box.center().y()))

    def enter(self, field, text):
        field.setText(text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def search(self, text):
        self.enter(self.window.top_bar.search.field, text)
        self.settle()

    def show_tab(self, name):
        from explorer.gui.tabs import TABS

        bar = self.window.desk.tab_bar
        self.click(bar, bar.tabRect(list(TABS).index(name)).center())
        self.settle()

    def close(self):
        self.window.close()
        self.window.deleteLater()
        self.pause(0.01)
