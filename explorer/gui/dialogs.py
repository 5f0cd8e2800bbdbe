"""Asking for files and for pasted text."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QWidget

from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import workspace_of
from explorer.storage import preferences, tables
from explorer.text.readers import SUFFIXES
from explorer.workspace import opening, project


def _usual_folder() -> Path:
    recent = preferences.load().recent
    return recent[0].parent if recent else Path.home()


def ask_for_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    filters = ";;".join(filter(None, [kinds, tr("All files") + " (*)"]))
    return [
        Path(name) for name in QFileDialog.getOpenFileNames(parent, title, str(_usual_folder()), filters)[0]
    ]


def ask_where_to_save(parent: QWidget, title: str, name: str, kind: str, suffix: str) -> Path | None:
    """The dialog adds the suffix itself, so that it can ask before replacing a file."""
    dialog = QFileDialog(parent, title, str(_usual_folder()), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\s·]+', " ", name).strip(" .")[:60] + suffix)
    try:
        while dialog.exec():
            chosen = dialog.selectedFiles()[0]
            if chosen.lower().endswith(suffix):
                return Path(chosen)
            if not Path(chosen + suffix).exists():  # Qt takes the “.3” of “talk v1.3” for a suffix.
                return Path(chosen + suffix)
            dialog.selectFile(chosen + suffix)
        return None
    finally:
        dialog.deleteLater()


def open_files(parent: QWidget) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, project.SUFFIX))
    kinds = f"{tr('Text, tables, vectors and projects')} ({patterns})"
    if paths := ask_for_files(parent, tr("Open files"), kinds):
        opening.open_paths(workspace_of(parent), paths)


def open_folder(parent: QWidget) -> None:
    if name := QFileDialog.getExistingDirectory(parent, tr("Open a folder"), str(_usual_folder())):
        opening.open_paths(workspace_of(parent), [Path(name)])


def save_table(parent: QWidget, name: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if path := ask_where_to_save(parent, tr("Save list as CSV"), name, tr("Spreadsheet"), ".csv"):
        workspace_of(parent).save_file(path, tables.write_csv(path, header, rows))


class PasteDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent := parent.window())  # A change of theme rebuilds everything inside it.
        self.setWindowTitle(tr("Paste text"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.editor = QPlainTextEdit()
        self.editor.setPlaceholderText(tr("Paste or type any text. The more there is, the better the map."))
        self.editor.setAccessibleName(tr("Your text"))
        self.editor.setTabChangesFocus(True)
        self.go = kit.button(tr("Make the map"), self.accept, kind="primary")
        self.go.setEnabled(False)
        self.editor.textChanged.connect(lambda: self.go.setEnabled(not self.editor.document().isEmpty()))
        self.accepted.connect(lambda: opening.open_text(workspace_of(parent), self.editor.toPlainText()))
        kit.column(
            self.editor,
            kit.row(None, kit.button(tr("Cancel"), self.reject), self.go),
            gap=16,
            margins=16,
            on=self,
        )
        self.resize(600, 380)
        self.open()
