"""The map in large type, for an audience: presentation mode fills the screen with it, and games use it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QCompleter, QMenu, QPushButton

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.large import enlarge
from explorer.gui.views.game_panel import TITLES, GamePanel
from explorer.gui.views.map_tab import MapTab
from explorer.gui.views.search_box import SearchBox
from explorer.gui.views.stage_answer import StageAnswer
from explorer.gui.views.view import View
from explorer.plots import theme
from explorer.workspace.state import Change, Focus
from explorer.workspace.talk import Talk

_CLICKER = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
_ARROWS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}
_SIZE = 1.6  # at 720 pixels high


class Stage(View):
    watches = Change.TALK | Change.FOCUS | Change.ATLAS | Change.NOTICE

    def __init__(self, talk: Talk) -> None:
        super().__init__(talk.workspace)
        self._talk, self._size = talk, 0.0
        kit.set_kind(self, "canvas")
        self.search, self.map_tab = SearchBox(talk.workspace), MapTab(talk.workspace)
        self.map_tab.controls.hide()
        self.map_tab.caption.setFixedHeight(0)
        self.answer, self.game = StageAnswer(talk), GamePanel(talk)
        games = kit.menu_button(
            tr("Games"), self._fill_games, tr("Play with the audience."), symbol="puzzle-piece"
        )
        self.leave = kit.button(
            tr("Leave (Esc)"), partial(talk.present, False), tr("Leave presentation mode."), "quiet"
        )
        self._top = kit.box(kit.row(self.search, 8, games, self.leave, margins=(24, 12, 16, 12)), "bar")

        self.title, self.caption = kit.label(kind="title", wrap=True), kit.label(kind="lead", wrap=True)
        self.number = kit.label(kind="secondary")
        self.back = kit.button(
            tr("Previous view"), partial(talk.advance, -1), kind="icon", symbol="caret-left"
        )
        self.forward = kit.button(
            tr("Next view"), partial(talk.advance, 1), kind="icon", symbol="caret-right"
        )
        words = kit.column(self.title, self.caption, gap=0)
        slide = kit.row(words, self.back, self.number, self.forward, margins=(24, 8, 16, 10))
        slide.setStretch(0, 1)
        self._slide = kit.box(slide, "strip")
        middle = kit.row(self.map_tab, self.answer, self.game, gap=0)
        middle.setStretch(0, 1)
        kit.column(self._top, middle, self._slide, gap=0, on=self).setStretch(1, 1)

        for key, step in (_CLICKER | _ARROWS).items():
            self._shortcut(key, partial(talk.advance, step))
        self._guesses = [
            self._shortcut(str(place + 1), partial(self.game.guess, place)) for place in range(4)
        ]
        # The menu bar is hidden while presenting, and its shortcuts with it.
        self._exits = [
            self._shortcut("Esc", self._escape),
            self._shortcut("F5", partial(talk.present, False)),
        ]
        self.search.field.installEventFilter(self)
        if (completer := self.search.findChild(QCompleter)) and (popup := completer.popup()):
            popup.installEventFilter(self)
            self._popup = popup

    def _shortcut(self, key: str | Qt.Key, act: Callable[[], object]) -> QShortcut:
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.activated.connect(act)
        return shortcut

    def _fill_games(self, menu: QMenu) -> None:
        for name, title in TITLES.items():
            kit.add_item(menu, tr(title), partial(self._talk.play, name))

    def _escape(self) -> None:
        if self._talk.game:
            self._talk.play(None)
        else:
            self._talk.present(False)

    def refresh(self, changes: Change) -> None:
        talk, workspace = self._talk, self.workspace
        self._top.setVisible(talk.is_presenting)
        self.search.setEnabled(talk.game is None)
        self._slide.setVisible(talk.is_presenting and talk.game is None and talk.slide_count > 0)
        for shortcut in self._guesses:
            shortcut.setEnabled(talk.game is not None)
        for shortcut in self._exits:
            shortcut.setEnabled(talk.is_presenting)
        slide = talk.slide
        # A called-out word has taken the map elsewhere, so the slide's words would mislead.
        shown = slide if slide and workspace.focus in (slide.focus, Focus()) else None
        self.title.setText(shown.name if shown else "")
        self.caption.setText(shown.caption if shown else self._hint())
        for label in (self.title, self.caption):
            label.setVisible(bool(label.text()))
        self.number.setText(f"{talk.place + 1} / {talk.slide_count}" if slide else "")
        self.back.setEnabled(slide is not None)
        self.forward.setEnabled(talk.place < talk.slide_count - 1)
        if talk.game:
            self.map_tab.map.setFocus()
        elif workspace.notice or Change.TALK in changes:
            self.search.take_focus()  # The next word that is called out replaces this one.

    def _hint(self) -> str:
        if self._talk.place >= self._talk.slide_count - 1:
            return tr("Type a word, or press ← to go back.")
        if self.workspace.saved_views:
            return tr("Type a word, or press → for the next saved view.")
        return tr("Type a word, or press → to fly through the regions.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move the cursor only while a word is being typed; a clicker always changes the slide."""
        if not isinstance(event, QKeyEvent):
            return False
        key, field = Qt.Key(event.key()), self.search.field
        if watched is field:
            is_typing = field.isModified() and field.selectedText() != field.text()
            return event.type() == QEvent.Type.ShortcutOverride and key in _ARROWS and not is_typing
        if event.type() == QEvent.Type.KeyPress and key in _CLICKER:
            self._popup.hide()
            self._talk.advance(_CLICKER[key])
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing goes to the search box, wherever the focus is."""
        if event.text().isalpha() and self._talk.game is None and not self.search.field.hasFocus():
            self.search.take_focus()
            QApplication.sendEvent(self.search.field, event)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.notify(Change.TALK)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = round(_SIZE * min(max(min(self.height() / 720, self.width() / 1280), 0.85), 2), 1)
        if size != self._size:
            self._size = size
            self.map_tab.map.set_size(size)
            for part in (self._top, self._slide, self.answer, self.game):
                enlarge(part, size)
            enlarge(self.search, 1.25 * size)
            enlarge(self._popup, size)
            for option in self.game.options:
                option.setStyleSheet(
                    f"text-align: left; font-size: {round(theme.HEADING * size * 1.2)}px;"
                    f"min-height: {round(36 * size)}px;"
                )
            for button in (*self._top.findChildren(QPushButton), self.back, self.forward, self.game.end):
                button.setIconSize(QSize(18, 18) * size)
            for panel in (self.answer, self.game):
                panel.setFixedWidth(round(250 * size))
