"""The search box: it completes the word being typed, and mirrors the selection."""

import re

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QStyledItemDelegate

from explorer.analysis.queries import Expression
from explorer.core.language import tr
from explorer.gui import kit
from explorer.gui.views.view import View
from explorer.plots import theme
from explorer.workspace import searching
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_LAST_TERM = re.compile(r"[^\s+,−]*$")


class SearchBox(View):
    watches = Change.FOCUS | Change.MODEL

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.field = kit.field(tr("Search"), entered=self._search)
        tip = tr(
            "A word; a pattern such as farm*; two words to compare; "
            "a list with commas for the odd one out; or a sum."
        )
        kit.describe(self.field, tr("Search"), tip)
        kit.set_kind(self.field, "search")
        self.field.setClearButtonEnabled(False)
        self.field.addAction(
            kit.icon("magnifying-glass", theme.current().secondary), QLineEdit.ActionPosition.LeadingPosition
        )
        self.field.textEdited.connect(self._suggest)
        self.suggestions = QStringListModel(self)
        self._completer = QCompleter(self.suggestions, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(10)
        self._completer.setWidget(self.field)
        self._completer.activated.connect(self._complete)
        if popup := self._completer.popup():
            kit.set_kind(popup, "popup")
            popup.setItemDelegate(QStyledItemDelegate(popup))
            popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        kit.row(self.field, on=self)

    def take_focus(self) -> None:
        self.activateWindow()
        self.field.setFocus()
        self.field.selectAll()

    def refresh(self, changes: Change) -> None:
        run, focus = self.workspace.run, self.workspace.focus
        examples = run.recipe.source.suggestions if run else ()
        example = examples[-1] if examples else tr("paris - france + italy")
        self.field.setPlaceholderText(tr("A word, or a sum such as {example}", example=example))
        if Change.FOCUS in changes and not (focus.kind == "group" and self.field.hasFocus()):
            words = () if focus.kind in ("group", "cell") else focus.words
            self.field.setText(str(focus.expression) if focus.kind == "sum" else ", ".join(words))
            if self.field.hasFocus():
                self.field.selectAll()

    def _suggest(self, typed: str) -> None:
        run, term = self.workspace.run, typed[len(_LAST_TERM.sub("", typed)) :]
        if run and run.embedding:
            self.ask(lambda: run.lookup.matching(term, 10) if term.strip("-") else [], self._offer)

    def _offer(self, words: list[str]) -> None:
        self.suggestions.setStringList(words)
        popup = self._completer.popup()
        if popup and words and self.field.hasFocus():
            self._completer.complete()
            popup.setCurrentIndex(self.suggestions.index(-1))
        elif popup:
            popup.hide()

    def _complete(self, word: str) -> None:
        before = _LAST_TERM.sub("", self.field.text())
        self.field.setText(before + (str(Expression((word,))) if before else word))
        self._search()

    def _search(self) -> None:
        self.ask(list, self._offer)  # closes the list, and drops any that is on its way
        searching.search(self.workspace, self.field.text())
