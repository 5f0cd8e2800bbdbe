"""Every word with its count, searchable, and the stop list."""

from functools import partial

import numpy as np

from explorer.core.language import tr
from explorer.gui import dialogs, kit
from explorer.gui.lists import Table
from explorer.gui.views.form import SettingsForm
from explorer.gui.views.view import View
from explorer.gui.widgets import Chips
from explorer.pipeline.recipe import Run
from explorer.storage.tables import LazyRows
from explorer.text.vocabulary import read_stop_words, stop_words
from explorer.text.words import normalise
from explorer.workspace import searching
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_MOST_CHIPS = 40


class VocabularyView(View):
    watches = Change.MODEL | Change.DRAFT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.filter = kit.field(tr("Find in the words"), tr("Find in the words"))
        self.filter.textChanged.connect(lambda: self.notify(Change.MODEL))
        self.table = Table(tr("Words"), (tr("word"), tr("uses"), tr("on the map")))
        self.table.fix_widths({1: 110, 2: 170})
        self.table.doubleClicked.connect(
            lambda index: searching.search(workspace, self.table.rows[index.row()][0])
        )
        self.stop = kit.button(
            tr("Add to the stop list"), self._stop_current, tr("Leave the chosen word out of the counting.")
        )
        self.own = Chips(self._restore)
        self.own_count = kit.label(kind="secondary")
        load = kit.button(
            tr("Load a stop list…"), self._load, tr("Add the words of a file, one to a line."), "link"
        )
        self.clear = kit.button(
            tr("Clear"), partial(workspace.update, stop_words=None), tr("Empty your own stop list."), "link"
        )
        form = SettingsForm(workspace, ("min_count", "max_words", "stop_list"))
        self.update_button = kit.button(
            tr("Update"), workspace.update, tr("Make the vectors with these settings."), "primary"
        )
        own = kit.column(kit.row(self.own_count, None, self.clear), self.own, load, gap=4)
        self._options = kit.scrolling(kit.box(kit.column(form, 4, own, self.update_button, None)))
        self._options.setFixedWidth(250)
        kit.row(
            kit.column(kit.row(self.filter, self.stop), self.table),
            self._options,
            gap=16,
            margins=16,
            on=self,
        )

    @property
    def _own_words(self) -> tuple[str, ...]:
        return self.workspace.draft.settings.stop_words if self.workspace.draft else ()

    def refresh(self, changes: Change) -> None:
        run, own = self.workspace.run, self._own_words
        self.update_button.setVisible(self.workspace.awaits_update)
        self.own_count.setText(tr("Your stop words: {count:,}", count=len(own)))
        self.own.show_words(own[-_MOST_CHIPS:], [tr("Take it off the stop list.")] * len(own[-_MOST_CHIPS:]))
        self.clear.setVisible(bool(own))
        for part in (self._options, self.stop):
            part.setVisible(bool(run and run.tokens))
        if run:
            self.ask(
                partial(_word_rows, run, normalise(self.filter.text().strip(), True)), self.table.show_rows
            )

    def _stop_current(self) -> None:
        if (row := self.table.currentIndex().row()) >= 0:
            self._add([self.table.rows[row][0]])

    def _load(self) -> None:
        for path in dialogs.ask_for_files(self, tr("Load a stop list"))[:1]:
            self.ask(partial(read_stop_words, path), self._add, "stop list")

    def _add(self, words: list[str]) -> None:
        self.workspace.update(stop_words=tuple(dict.fromkeys([*self._own_words, *words])))

    def _restore(self, word: str) -> None:
        self.workspace.update(stop_words=tuple(own for own in self._own_words if own != word))


def _word_rows(run: Run, wanted: str) -> LazyRows:
    tokens, kept = run.tokens, run.corpus or run.embedding
    words = tokens.words if tokens else kept.words if kept else ()
    order = np.argsort(-tokens.counts, kind="stable") if tokens else np.arange(len(words))
    order = order[: np.count_nonzero(tokens.counts)] if tokens else order
    if wanted:
        order = order[np.array([wanted in word.lower() for word in words], bool)[order]]
    stopped, index = stop_words(run.settings), kept.index if kept else {}

    def row(place: int) -> tuple[str, int | str, str]:
        word, count = words[order[place]], int(tokens.counts[order[place]]) if tokens else ""
        state = (
            tr("yes")
            if word in index
            else tr("no: stop word")
            if word.lower() in stopped
            else tr("no: too rare")
        )
        return word, count, state

    return LazyRows(len(order), row)
