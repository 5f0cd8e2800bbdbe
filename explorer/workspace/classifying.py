"""The documents, their bag of words and their classifier. Each is made only when someone looks at it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from explorer.analysis import naive_bayes
from explorer.analysis.classifier import LAPLACE, Classifier
from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.language import mark, tr
from explorer.core.progress import Steps
from explorer.pipeline import stages
from explorer.pipeline.recipe import Run, needed
from explorer.text.bag_of_words import Weighting
from explorer.workspace.document_grids import DocumentTable, document_table
from explorer.workspace.predictions import Classified, classify_files
from explorer.workspace.state import Change

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace

T = TypeVar("T")
PAGES = ("bag", "sentences", "classifier", "verdict")
TEXTBOOK_SENTENCES = ("John really really loves this movie", "Jane really likes this song")


@dataclass(frozen=True)
class DocumentsView:
    weighting: Weighting = "counts"
    without_stop_words: bool = False
    """In the bag of words. The classifier follows the model's own stop list."""
    document: int = 0
    sentences: tuple[str, str] = TEXTBOOK_SENTENCES
    text: str = ""
    """What the verdict is on."""
    alpha: float = LAPLACE
    label_column: str = ""
    """Empty leaves it to the settings, and then to the readers' guess."""
    cell: tuple[int, int] | None = None
    """Of the confusion matrix: true class and verdict. None is the commonest mistake."""


class OnDemand(Generic[T]):
    """A result that is made in the background once it is wanted, and dropped when its key changes."""

    def __init__(self, workspace: "Workspace", lane: str, title: str) -> None:
        self._workspace, self._lane, self._title = workspace, lane, title
        self.key: Hashable = None
        self.result: T | None = None
        self.problem: ExplorerError | None = None
        self._begun = False

    @property
    def is_running(self) -> bool:
        return self._workspace.jobs.get(self._lane) is not None

    @property
    def was_stopped(self) -> bool:
        return self._begun and not (self.is_running or self.result or self.problem)

    def reset(self, key: Hashable, result: T | None = None) -> None:
        self._workspace.jobs.stop(self._lane)
        self.key, self.result, self.problem, self._begun = key, result, None, result is not None
        self._workspace.changed(Change.DOCUMENTS)

    def retry(self) -> None:
        self.reset(self.key)

    def want(self, make: Callable[[], Steps[T]]) -> None:
        if not self._begun:
            self._begun = True
            self._workspace.jobs.start(self._lane, make(), self._done, None, self._failed, tr(self._title))

    def _done(self, result: T) -> None:
        self.result = result
        self._workspace.changed(Change.DOCUMENTS)

    def _failed(self, error: BaseException) -> None:
        if isinstance(error, ExplorerError):
            self.problem = error
        else:
            self._workspace.report(error)
        self._workspace.changed(Change.DOCUMENTS)


class Classifying:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.view = DocumentsView()
        self.counting: OnDemand[DocumentTable] = OnDemand(workspace, "bag", mark("Counting words"))
        self.training: OnDemand[Classifier] = OnDemand(workspace, "classifier", mark("Learning the classes"))
        self.classified: Classified | None = None
        """The verdicts on a file of new documents."""
        self._text: Hashable = None
        self._restored: tuple[Hashable, Classifier | None] = (None, None)
        self._restored_documents: Documents | None = None

    @property
    def page(self) -> str:
        return self._workspace.page if self._workspace.page in PAGES else PAGES[0]

    @property
    def classifier(self) -> Classifier | None:
        return self.training.result

    @property
    def documents(self) -> Documents | None:
        """Those that the classifier learnt from. None if a project was saved without its text."""
        if self.classifier and self.classifier is self._restored[1]:
            return self._restored_documents
        return self._workspace.run.documents if self._workspace.run else None

    def change(self, **values: Any) -> None:
        if values.get("label_column", self.view.label_column) != self.view.label_column:
            values.setdefault("cell", None)
        self.view = replace(self.view, **values)
        self._workspace.changed(Change.DOCUMENTS)

    def restore(self, classifier: Classifier | None, documents: Documents | None) -> None:
        """Takes a saved classifier as that of the model on screen."""
        self._follow_text()
        self.change(label_column=classifier.label_column if classifier else "")
        self._restored, self._restored_documents = (self._training_key(), classifier), documents
        self._replace_classifier()

    def classify_files(self, paths: Sequence[Path]) -> None:
        run = self._workspace.run
        if run and self.classifier:
            steps = classify_files(self.classifier, paths, run)
            self._workspace.jobs.start("predictions", steps, self.show_classified, title=tr("Classifying"))

    def show_classified(self, classified: Classified | None) -> None:
        self.classified = classified
        self._workspace.changed(Change.DOCUMENTS)

    def notice(self, changes: Change) -> None:
        """Hears of every change before the views do."""
        workspace, run = self._workspace, self._workspace.run
        self._follow_text()
        view = self.view
        if self.training.key != self._training_key():
            self._replace_classifier()
        counted = run and (_words_key(run), view.weighting, view.without_stop_words, run.settings.stop_words)
        if self.counting.key != counted:
            self.counting.reset(counted)
        if run is None or run.tokens is None or run.documents is None:
            return
        if workspace.tab == "documents" and self.page == "bag":
            self.counting.want(lambda: document_table(run, view.weighting, view.without_stop_words))
        if workspace.tab == "documents" or workspace.map.view.colour_by == "class":
            self.training.want(lambda: _trained(run, view.label_column))

    def _follow_text(self) -> None:
        """Document numbers, columns and classes mean nothing in another text."""
        run = self._workspace.run
        text = _text_key(run) if run else None
        if self._text is not None and text != self._text:
            self.change(document=0, label_column="", cell=None)
        self._text = text

    def _training_key(self) -> Hashable:
        run = self._workspace.run
        if run is None:
            return None
        column = self.view.label_column or (run.documents.label_column if run.documents else "")
        saved = self._restored[1]
        column = column or (saved.label_column if saved and run.documents is None else "")
        return _words_key(run), column, _values(run, naive_bayes.SETTINGS)

    def _replace_classifier(self) -> None:
        key = self._training_key()
        self.training.reset(key, self._restored[1] if key == self._restored[0] else None)
        self._workspace.jobs.stop("predictions")
        self.classified = None


def _values(run: Run, names: Sequence[str]) -> Hashable:
    return tuple(getattr(run.settings, name) for name in names)


def _text_key(run: Run) -> Hashable:
    return run.recipe.source.key, run.recipe.subset, _values(run, stages.READ.reads)


def _words_key(run: Run) -> Hashable:
    return _text_key(run), _values(run, stages.SPLIT.reads)


def _trained(run: Run, label_column: str) -> Steps[Classifier]:
    settings = run.settings.change(label_column=label_column) if label_column else run.settings
    classifier = yield from naive_bayes.train_classifier(needed(run.documents), needed(run.tokens), settings)
    classifier.numbers(classifier.words[:1])  # builds the index, which the first keystroke would wait for
    return classifier
