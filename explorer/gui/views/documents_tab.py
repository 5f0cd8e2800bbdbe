"""The Documents tab: the bag of words, two sentences as vectors, a classifier, and its verdicts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from explorer.analysis.naive_bayes import label_columns
from explorer.core.language import language, tr
from explorer.gui import dialogs, kit
from explorer.gui.views.bag_page import BagPage
from explorer.gui.views.classifier_page import ClassifierPage
from explorer.gui.views.one_hot_page import OneHotPage
from explorer.gui.views.verdict_page import VerdictPage
from explorer.gui.views.view import View
from explorer.gui.widgets import EmptyState, Segments
from explorer.workspace import opening
from explorer.workspace.classifying import OnDemand
from explorer.workspace.state import Change
from explorer.workspace.workspace import Workspace

_PAGES: dict[str, type[View]] = {
    "bag": BagPage,
    "sentences": OneHotPage,
    "classifier": ClassifierPage,
    "verdict": VerdictPage,
}


class DocumentsTab(View):
    watches = Change.MODEL | Change.TAB | Change.DOCUMENTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.choice = Segments(
            {
                "bag": (tr("Bag of words"), tr("Each document as a row of word counts.")),
                "sentences": (tr("Two sentences"), tr("See one-hot vectors add up to a sentence's vector.")),
                "classifier": (
                    tr("Classifier"),
                    tr("How well word counts sort the documents (Naive Bayes)."),
                ),
                "verdict": (tr("Try it"), tr("Type any text, and watch each word move the verdict.")),
            },
            partial(workspace.show_tab, "documents"),
        )
        self.choice.setObjectName("documents-pages")
        self.label_column = kit.combo(
            tr("Label column"),
            {},
            lambda name: workspace.classifying.change(label_column=name),
            tr("The column that says which class each document belongs to."),
        )
        self.label_column.setObjectName("label-column")
        self.label_column.setPlaceholderText(tr("Choose…"))
        self.label_column.setFixedWidth(150)
        self._labels = kit.box(kit.row(kit.label(tr("Labels from"), "secondary"), self.label_column))
        self._columns: list[str] = []
        self.empty = EmptyState()
        self.pages: dict[str, View] = {}
        """Each is built when it is first shown."""
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        # Stop ends a job without a word to anyone, so a page that is waiting looks again now and then.
        self._look_again = QTimer(self, interval=200, singleShot=True)
        self._look_again.timeout.connect(lambda: self.notify(Change.DOCUMENTS))
        top = kit.row(self.choice, None, self._labels, margins=(16, 8, 16, 0))
        kit.column(top, self._stack, gap=0, on=self).setStretch(1, 1)

    @property
    def page(self) -> Any:
        return self._stack.currentWidget()

    def refresh(self, changes: Change) -> None:
        workspace, classifying = self.workspace, self.workspace.classifying
        name = classifying.page
        self.choice.choose(name)
        self._offer_columns(name in ("classifier", "verdict"))
        work: OnDemand[Any] = classifying.counting if name == "bag" else classifying.training
        # The page stays while another weighting is counted, so that its controls keep the focus.
        stays = name == "bag" and work.is_running and self.page is self.pages.get(name)
        if work.is_running:
            self._look_again.start()
        if workspace.run and (name == "sentences" or work.result or (stays and Change.MODEL not in changes)):
            if name not in self.pages:
                self.pages[name] = _PAGES[name](workspace)
                self._stack.addWidget(self.pages[name])
            self._stack.setCurrentWidget(self.pages[name])
        else:
            self._explain_emptiness(work)
            self._stack.setCurrentWidget(self.empty)

    def _offer_columns(self, wanted: bool) -> None:
        run, classifying = self.workspace.run, self.workspace.classifying
        documents = run.documents if run and run.tokens else None
        columns = label_columns(documents) if documents else []
        self._labels.setVisible(wanted and bool(columns))
        if columns != self._columns:
            self._columns = columns
            kit.fill_combo(self.label_column, {name: name for name in columns})
        if documents:
            learnt = classifying.classifier.label_column if classifying.classifier else documents.label_column
            kit.choose(self.label_column, classifying.view.label_column or learnt)

    def _explain_emptiness(self, work: OnDemand[Any]) -> None:
        run = self.workspace.run
        ways: dict[str, Callable[[], object]] = {
            tr("Try a labelled sample"): self._open_sample,
            tr("Open a table…"): partial(dialogs.open_files, self),
        }
        if work.problem:
            self.empty.say(work.problem.message, work.problem.hint, ways)
        elif work.was_stopped:
            self.empty.say(tr("Stopped"), tr("This view was not finished."), {tr("Start again"): work.retry})
        elif work.is_running or self.workspace.is_making:
            self.empty.say(tr("Counting the words of each document"))
        elif run and run.documents is None:
            self.empty.say(
                tr("There are no documents to show"),
                tr("Documents come from text, and these vectors came without theirs."),
                ways,
            )
        else:
            self.empty.say(tr("Sort documents by their words"), tr("Open some documents with labels."), ways)

    def _open_sample(self) -> None:
        page = self.workspace.page
        opening.open_sample(self.workspace, "topics-ko" if language() == "ko" else "topics")
        self.workspace.show_tab("documents", page)
