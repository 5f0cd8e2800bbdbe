"""The “Your text” sheet: what was read and how, with the means to correct it, and every word."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QPlainTextEdit, QTabWidget, QWidget

from explorer.core.documents import SourceFile
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.lists import Table
from explorer.gui.views.form import SettingsForm
from explorer.gui.views.sheet import Sheet
from explorer.gui.views.view import View
from explorer.gui.views.vocabulary_view import VocabularyView
from explorer.pipeline.recipe import Run, needed
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_ENCODINGS = (
    *(
        "utf-8",
        "utf-16",
        "cp949",
        "cp1252",
        "cp1250",
        "cp1251",
        "cp1253",
        "cp1254",
        "cp1255",
        "cp1256",
        "cp874",
    ),
    *("shift_jis", "euc_jp", "gb18030", "big5", "koi8-r", "mac-roman"),
)
_OPENING_WORDS = 150


class TextSheet(Sheet):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(workspace, window, tr("Your text"))
        self.files, self.vocabulary = FilesView(workspace), VocabularyView(workspace)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.files, tr("Files"))
        self.tabs.addTab(self.vocabulary, tr("Words"))
        kit.column(self.tabs, on=self)
        self.resize(940, 600)


class FilesView(View):
    watches = Change.MODEL | Change.DRAFT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = Table(tr("Files"), (tr("file"), tr("encoding"), tr("words")))
        self.table.fix_widths({1: 150, 2: 100})
        self.table.selectionModel().currentRowChanged.connect(lambda index: self._preview(index.row()))
        self.table.extend_menu = self._file_menu
        self.skipped = Table(tr("Skipped files"), (tr("skipped"), tr("why")))
        self.skipped.fix_widths({0: 200})
        self.skipped.setMaximumHeight(112)
        self.notes = kit.label(kind="secondary", wrap=True)
        self.opening, self.words = QPlainTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        sides = []
        for title, side in ((tr("How it begins"), self.opening), (tr("The words made from it"), self.words)):
            side.setAccessibleName(title)
            sides.append(kit.column(kit.label(title, "strong"), side, gap=4))
        self._preview_box = kit.box(kit.row(*sides))
        encodings = {"": tr("Automatic")} | {name: name for name in _ENCODINGS}
        self.encoding = kit.combo(
            tr("Encoding"), encodings, self._set_encoding, tr("How the chosen file's bytes become letters.")
        )
        self._encoding = kit.box(
            kit.column(kit.label(tr("Encoding of this file"), "secondary"), self.encoding, gap=2)
        )
        self.columns: dict[str, QCheckBox] = {}
        self._columns = kit.column(gap=0)
        self.form = SettingsForm(
            workspace, ("tokenizer", "line_breaks", "sentence_ends", "lowercase", "punctuation")
        )
        self.update_button = kit.button(
            tr("Update"), workspace.update, tr("Make the vectors with these settings."), "primary"
        )
        options = kit.scrolling(
            kit.box(kit.column(self._encoding, self._columns, self.form, self.update_button, None))
        )
        options.setFixedWidth(250)
        kit.row(
            kit.column(self.notes, self.table, self.skipped, self._preview_box),
            options,
            gap=16,
            margins=16,
            on=self,
        )
        self._listed: object = None

    @property
    def _files(self) -> tuple[SourceFile, ...]:
        run = self.workspace.run
        return run.documents.files if run and run.documents else ()

    def refresh(self, changes: Change) -> None:
        run = self.workspace.run
        self.update_button.setVisible(self.workspace.awaits_update)
        if run is None or self._listed == (listed := (run.tokens, run.imported and run.embedding)):
            return
        self._listed = listed
        has_text = run.documents is not None and run.tokens is not None
        for part in (self.table, self._preview_box, self.form):
            part.setVisible(has_text)
        self.notes.setVisible(not has_text)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setText("\n\n".join([tr("These vectors came without their text."), *run.file_notes]))
        self._encoding.setVisible(bool(run.recipe.source.paths))
        skipped = [(file.name, file.reason) for file in run.documents.skipped] if run.documents else []
        self.skipped.show_rows(skipped)
        self.skipped.setVisible(bool(skipped))
        if has_text:
            self.table.show_rows(_file_rows(run))
            unsure = next((place for place, file in enumerate(self._files) if file.unsure), 0)
            row = self.table.currentIndex().row()
            self.table.selectRow(row if row >= 0 else unsure)
            self._preview(self.table.currentIndex().row())

    def _preview(self, row: int) -> None:
        run = self.workspace.run
        if run is None or run.documents is None or run.tokens is None or not 0 <= row < len(self._files):
            return
        file, documents, tokens = self._files[row], run.documents, run.tokens
        end = self._files[row + 1].first_document if row + 1 < len(self._files) else len(documents)
        first = int(tokens.document_starts[file.first_document])
        last = min(first + _OPENING_WORDS, int(tokens.document_starts[end]))
        start, stop = int(documents.starts[file.first_document]), int(documents.starts[end])
        self.opening.setPlainText(documents.between(start, min(stop, start + 1500)))
        begins = np.isin(
            np.arange(first, last),
            tokens.sentence_starts[np.searchsorted(tokens.sentence_starts, first) :][:_OPENING_WORDS],
        )
        parts = (
            ("\n" if new else " | ") + tokens.words[word]
            for word, new in zip(tokens.ids[first:last], begins, strict=True)
        )
        self.words.setPlainText("".join(parts).strip())
        kit.choose(self.encoding, dict(run.settings.file_encodings).get(file.name, run.settings.encoding))
        self.encoding.setEnabled(bool(file.encoding))
        self._show_columns(file, bool(run.recipe.source.paths))

    def _show_columns(self, file: SourceFile, can_read_again: bool) -> None:
        kit.empty_out(self._columns)
        self.columns = {name: QCheckBox(kit.as_caption(name[:28])) for name in file.columns[:60]}
        if self.columns:
            self._columns.addWidget(kit.label(tr("Text columns"), "secondary"))
        for name, tick in self.columns.items():
            tick.setChecked(name in file.text_columns)
            kit.describe(tick, name, tr("Read this column as text."))
            tick.setEnabled(can_read_again)  # A project holds the text, not its files.
            tick.clicked.connect(self._set_columns)
            self._columns.addWidget(tick)

    def _set_columns(self) -> None:
        self.workspace.update(
            text_columns=tuple(name for name, tick in self.columns.items() if tick.isChecked()) or None
        )

    def _set_encoding(self, encoding: str) -> None:
        draft, row = self.workspace.draft, self.table.currentIndex().row()
        if draft and 0 <= row < len(self._files):
            chosen = dict(draft.settings.file_encodings) | {self._files[row].name: encoding}
            self.workspace.update(file_encodings=tuple(pair for pair in chosen.items() if pair[1]))
        else:
            self.workspace.update(encoding=encoding)

    def _file_menu(self, menu: QMenu, row: int) -> None:
        draft = self.workspace.draft
        if draft and draft.source.paths and (encoding := self._files[row].encoding):
            act = partial(self.workspace.update, encoding=encoding, file_encodings=None)
            kit.add_item(menu, tr("Read every file as {encoding}", encoding=encoding), act)


def _file_rows(run: Run) -> list[tuple[str, str, int]]:
    documents = needed(run.documents)
    starts = needed(run.tokens).document_starts[
        [*(file.first_document for file in documents.files), len(documents)]
    ]
    return [
        (
            file.name,
            tr("{encoding} (unsure)", encoding=file.encoding) if file.unsure else file.encoding,
            words,
        )
        for file, words in zip(documents.files, np.diff(starts).tolist(), strict=True)
    ]
