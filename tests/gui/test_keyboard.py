"""The window by keyboard alone, and on a small screen."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFrame

from explorer.gui.window import Window
from explorer.workspace import opening
from explorer.workspace.workspace import Workspace


def test_tab_goes_down_the_sidebar_and_rings_the_map(driver):
    opening.open_sample(driver.workspace, "everyday")
    driver.rest()
    driver.window.top_bar.search.take_focus()
    sidebar, stops = driver.window.desk.sidebar, []
    while QApplication.focusWidget() is not driver.map:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        stops.append(QApplication.focusWidget())
        assert len(stops) < 40
    heights = [
        stop.mapTo(sidebar, stop.rect().center()).y() // 8 for stop in stops if sidebar.isAncestorOf(stop)
    ]
    assert len(heights) > 8 and heights == sorted(heights)
    assert [frame.property("kind") for frame in driver.map.findChildren(QFrame)] == ["focus"]
    QTest.keyClick(driver.map, Qt.Key.Key_F6)
    driver.pause(0.02)
    assert driver.window.desk.panel.isAncestorOf(QApplication.focusWidget())
    assert not driver.map.findChildren(QFrame)


def test_the_search_box_swallows_no_menu_shortcut(driver):
    field, swallowed = driver.window.top_bar.search.field, []
    for action in driver.window.findChildren(QAction):
        if not action.shortcut().isEmpty():
            keys = action.shortcut()[0]
            asking = QKeyEvent(QEvent.Type.ShortcutOverride, keys.key(), keys.keyboardModifiers())
            asking.ignore()
            QApplication.sendEvent(field, asking)
            swallowed += [action.shortcut().toString()] * asking.isAccepted()
    assert swallowed == []


def test_the_first_window_fits_a_small_screen(qtbot):
    window = Window(Workspace())
    qtbot.addWidget(window)
    assert window.screen().availableSize().width() < 1440 and window.isMaximized()
