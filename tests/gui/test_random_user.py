"""A seeded user who clicks, types, drags, opens, stops and saves at random, often in the middle of a job.

For a long run: ./run test tests/gui/test_random_user.py --actions 10000
"""

import gc
import random
import threading

import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from explorer.analysis.neighbours import nearest_to_word
from explorer.gui.views.word_page import WordPage
from explorer.plots.canvas import Canvas
from explorer.storage import downloads
from explorer.text.samples import SAMPLES
from explorer.workspace import opening

TYPING = (
    "",
    "cat",
    "you",
    "king - man + woman",
    "cat, dog, bread",
    "a*",
    "zzz",
    "<b>x</b>",
    "0",
    "2",
    "0.5",
    "-",
    "고양이",
    '"',
)
KEYS = ("Left", "Right", "Down", "Plus", "Minus", "Return", "Escape", "Tab", "PageDown", "Space")
SMALL_SAMPLES = ("hello", "everyday", "topics", "topics-ko")


class RandomUser:
    def __init__(self, driver, seed, files, folder):
        self.driver, self.chance, self.files, self.folder = driver, random.Random(seed), files, folder
        self.window = driver.window
        self.handlers = {
            QAbstractButton: self.press,
            QComboBox: lambda box: box.count() and box.activated.emit(self.chance.randrange(box.count())),
            QSlider: lambda slider: slider.setValue(self.chance.randint(slider.minimum(), slider.maximum())),
            QSpinBox: lambda spin: spin.setValue(self.chance.choice([1, 2, 3, 7, 40])),
            QLineEdit: lambda field: driver.enter(field, self.text()),
            QPlainTextEdit: lambda editor: (
                editor.isReadOnly() or editor.setPlainText(f"{self.text()} {self.text()}")
            ),
            QAbstractItemView: lambda view: self.point_at(view.viewport()),
            QTabBar: self.point_at,
            Canvas: self.point_at,
        }

    def text(self):
        embedding = self.window.workspace.embedding
        words = embedding.words[:60] if embedding else TYPING
        return self.chance.choice(
            [self.chance.choice(TYPING), " ".join(self.chance.choices(words, k=self.chance.randint(1, 2)))]
        )

    def act(self):
        roll = self.chance.random()
        if popup := QApplication.activePopupWidget():
            self.choose_from(popup) if isinstance(popup, QMenu) else self.use(popup)
        elif dialog := QApplication.activeModalWidget():
            self.use(dialog)
        elif roll < 0.025 or (self.window.workspace.draft is None and roll < 0.5):
            opening.open_sample(self.window.workspace, self.chance.choice(SMALL_SAMPLES))
        elif roll < 0.045:
            self.driver.drop(self.chance.choice([*self.files, *sorted(self.folder.iterdir())]))
        elif roll < 0.13:
            self.choose_from(
                self.chance.choice([action.menu() for action in self.window.menuBar().actions()])
            )
        elif roll < 0.17:
            QTest.keyClick(
                QApplication.focusWidget() or self.window, Qt.Key[f"Key_{self.chance.choice(KEYS)}"]
            )
        else:
            self.use(self.window)

    def use(self, area):
        usable = [
            w
            for w in area.findChildren(QWidget)
            if isinstance(w, tuple(self.handlers)) and w.isVisible() and w.isEnabled()
        ]
        if not usable or (area is not self.window and self.chance.random() < 0.2):
            area is self.window or area.close()
            return
        widget = self.chance.choice(usable + 4 * [w for w in usable if isinstance(w, Canvas | QTabBar)])
        next(handle for kind, handle in self.handlers.items() if isinstance(widget, kind))(widget)

    def press(self, button):
        menu = button.menu() if hasattr(button, "menu") else None
        self.choose_from(menu) if menu else button.click()

    def choose_from(self, menu):
        menu.isVisible() or menu.aboutToShow.emit()
        actions = [
            action for action in menu.actions() if action.isEnabled() and action.text() and not quits(action)
        ]
        menu.hide()
        if actions:
            action = self.chance.choice(actions)
            self.choose_from(action.menu()) if action.menu() else action.trigger()

    def point_at(self, widget):
        def spot():
            return QPoint(
                self.chance.randrange(max(widget.width(), 1)), self.chance.randrange(max(widget.height(), 1))
            )

        roll, left = self.chance.random(), Qt.MouseButton.LeftButton
        keys = self.chance.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier])
        if roll < 0.6:
            QTest.mouseClick(widget, left, keys, spot())
        elif roll < 0.7:
            QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot(), spot()))
        elif roll < 0.8 and isinstance(widget, Canvas):
            widget.zoom(self.chance.choice([0.1, 0.7, 3, 50]), QPointF(spot()))
        elif isinstance(widget, Canvas):
            path = [spot() for _ in range(4)]
            QTest.mousePress(widget, left, keys, path[0])
            for place in path:
                QTest.mouseMove(widget, place)
            QTest.mouseRelease(widget, left, keys, path[-1])

    def check_nothing_is_stale(self):
        workspace = self.window.workspace
        workspace.stop()
        self.driver.wait(lambda: self.window.workspace.is_idle)
        desk, run = self.window.desk, self.window.workspace.run
        if workspace is not self.window.workspace or desk is None or run is None or run.embedding is None:
            return
        if workspace.tab == "map" and desk.tabs["map"].isVisible():
            assert self.driver.map.scene.embedding is run.embedding
        page = desk.panel.page if desk.panel.isVisible() else None
        if (
            isinstance(page, WordPage)
            and page.nearest.isVisible()
            and page.basis.buttons["vectors"].isChecked()
        ):
            expected = nearest_to_word(
                workspace.embedding, workspace.embedding.index[workspace.focus.words[0]], 10
            )
            assert [tuple(row[:2]) for row in page.nearest.rows] == expected


def quits(action: QAction):
    return action.shortcut().toString() == "Ctrl+Q"


@pytest.fixture
def user(driver, request, monkeypatch, tmp_path, inputs):
    files = [
        inputs / name
        for name in ("tabs-named.csv", "bad-rows.vec", "markup-words.txt", "hindi.txt", "missing.txt")
    ]
    made = RandomUser(driver, request.config.getoption("--seed"), files, tmp_path)
    monkeypatch.setattr(downloads, "GALLERY", {})  # nothing may leave the machine
    monkeypatch.setitem(SAMPLES, "speeches", SAMPLES["everyday"])
    monkeypatch.setattr("explorer.text.korean.available", lambda: False)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(made.chance.choice(files))], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(inputs))
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(
        QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / f"saved.{dialog.defaultSuffix()}")]
    )
    # A question that blocks the call which asked it has to be answered from the event loop.
    answering = QTimer(interval=100)
    answering.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and made.use(dialog))
    answering.start()
    yield made
    driver.window.workspace.stop()
    driver.workspace = driver.window.workspace
    while driver.window.isVisible():
        driver.window.close()
        driver.pause(0.15)
    answering.stop()


def test_a_random_user_meets_no_exception_hang_or_stale_view(user, request, caplog):
    for step in range(request.config.getoption("--actions")):
        user.act()
        user.driver.pause(user.chance.choice([0, 0, 0.002, 0.01, 0.03, 0.08]))
        if step % 40 == 39:
            user.check_nothing_is_stale()
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


def test_memory_and_threads_level_off(driver, request):
    def after(runs):
        for run in range(runs):
            opening.open_sample(driver.workspace, "everyday", window=1 + run % 5)
            driver.settle()
            driver.search("cat")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return psutil.Process().memory_info().rss, len(QApplication.allWidgets()), threading.active_count()

    runs = max(5, request.config.getoption("--actions") // 100)
    memory, widgets, threads = after(5)
    later_memory, later_widgets, later_threads = after(runs)
    assert later_memory - memory < 60e6 and later_widgets == widgets and later_threads <= threads + 4
