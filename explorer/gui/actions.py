"""The menus, as a table."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.core.language import LANGUAGES, language, mark, tr
from explorer.gui import about, comparing, dialogs, exporting, kit, projects, questions, teaching
from explorer.gui.entries import Action, Entry, Key, Submenu, has_text, has_vectors
from explorer.gui.tabs import TABS
from explorer.storage import downloads, preferences
from explorer.text.samples import SAMPLES
from explorer.workspace import opening
from explorer.workspace.state import Focus

if TYPE_CHECKING:
    from explorer.gui.window import Window


def fill_samples(window: "Window", menu: QMenu) -> None:
    for sample in SAMPLES.values():
        act = partial(opening.open_sample, window.workspace, sample.name)
        kit.add_item(menu, tr(sample.title), act, tip=f"{tr(sample.description)} {tr(sample.credit)}")
    menu.addSeparator()
    for download in downloads.GALLERY.values():
        title = tr("{name} (download, {size:.1f} MB)", name=tr(download.title), size=download.size / 1e6)
        tip = tr("{description} From {source}.", description=tr(download.description), source=download.source)
        act = partial(opening.open_download, window.workspace, download.name)
        kit.add_item(menu, tr(download.title) if downloads.is_downloaded(download) else title, act, tip=tip)


def _fill_recent(window: "Window", menu: QMenu) -> None:
    for path in preferences.load().recent:
        kit.add_item(menu, path.name, partial(opening.open_paths, window.workspace, [path]), tip=str(path))
    if menu.isEmpty():
        menu.addAction(tr("Nothing yet")).setEnabled(False)


def _fill_themes(window: "Window", menu: QMenu) -> None:
    for name, title in {"system": tr("Follow the system"), "light": tr("Light"), "dark": tr("Dark")}.items():
        kit.add_item(menu, title, partial(window.set_theme, name), preferences.load().theme == name)


def _fill_languages(window: "Window", menu: QMenu) -> None:
    follows = preferences.load().language == "system"
    kit.add_item(menu, tr("Follow the system"), partial(window.set_language, "system"), follows)
    for code, title in LANGUAGES.items():
        kit.add_item(menu, title, partial(window.set_language, code), not follows and code == language())


OPEN: list[Entry] = [
    Action(mark("Open files…"), dialogs.open_files, Key.Open),
    Action(mark("Open a folder…"), dialogs.open_folder, "Ctrl+Shift+O"),
    Action(mark("Paste text…"), dialogs.PasteDialog, "Ctrl+Shift+V"),
    Submenu(mark("Recent"), _fill_recent),
]
ASK: list[Entry] = [
    Action(mark("Why are two words near?…"), questions.ask_why, when=has_vectors),
    Action(mark("Word arithmetic…"), questions.ask_analogy, when=has_vectors),
    Action(mark("Odd one out…"), questions.ask_odd_one, when=has_vectors),
    Action(mark("Arrange along meanings…"), questions.ask_axes, when=has_vectors),
    None,
    Action(mark("Score against a test file…"), questions.ask_score, when=has_vectors),
]
MENUS: dict[str, list[Entry]] = {
    mark("&File"): [
        *OPEN,
        Submenu(mark("Samples"), fill_samples),
        None,
        *projects.ENTRIES,
        None,
        Action(mark("Quit"), lambda window: window.close(), "Ctrl+Q"),
    ],
    mark("&Explore"): [
        Action(mark("Find a word"), lambda window: window.top_bar.search.take_focus(), Key.Find, has_vectors),
        Action(
            mark("Back"), lambda window: window.workspace.go(-1), Key.Back, lambda w: w.history.can_move(-1)
        ),
        Action(
            mark("Forward"),
            lambda window: window.workspace.go(1),
            Key.Forward,
            lambda w: w.history.can_move(1),
        ),
        Action(mark("Clear the selection"), lambda window: window.workspace.select(Focus()), "Esc", has_text),
        None,
        *ASK,
    ],
    mark("&Model"): [
        Action(mark("Your text…"), lambda window: window.show_text_sheet(), "Ctrl+I", has_text),
        Action(mark("Update"), lambda window: window.workspace.update(), "Ctrl+R", lambda w: w.is_pending),
        Action(mark("Stop"), lambda window: window.workspace.stop(), "Ctrl+.", lambda w: w.jobs.shown()),
        None,
        *comparing.ENTRIES,
    ],
    mark("&View"): [
        *(
            Action(
                tab.title,
                partial(lambda name, window: window.workspace.show_tab(name), name),
                f"Ctrl+{number}",
                has_text,
            )
            for number, (name, tab) in enumerate(TABS.items(), 1)
        ),
        Action(mark("Next panel"), lambda window: window.focus_next_panel(), "F6"),
        None,
        Submenu(mark("Appearance"), _fill_themes),
        Submenu(mark("Language"), _fill_languages),
    ],
    mark("Ex&port"): exporting.ENTRIES,
    mark("P&resent"): teaching.PRESENT,
    mark("&Help"): [*teaching.LEARN, None, Action(mark("About Embedding Explorer"), about.About)],
}


class Actions:
    """One QAction for each `Action`, shared by the menu bar and the top bar's menus."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._made: dict[Action, QAction] = {}
        for title, entries in MENUS.items():
            self.fill(window.menuBar().addMenu(tr(title)), entries)

    def fill(self, menu: QMenu, entries: list[Entry]) -> QMenu:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                kit.live_menu(menu.addMenu(tr(entry.title)), partial(entry.fill, self._window))
            else:
                menu.addAction(self._made.get(entry) or self._make(entry, menu))
        return menu

    def _make(self, entry: Action, owner: QMenu) -> QAction:
        action = self._made[entry] = QAction(tr(entry.title), owner)
        action.setShortcut(QKeySequence(entry.keys))
        action.triggered.connect(lambda: entry.act(self._window))
        return action

    def refresh(self) -> None:
        for entry, action in self._made.items():
            action.setEnabled(bool(entry.when(self._window.workspace)))
