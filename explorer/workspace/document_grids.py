"""The heatmaps of the Documents tab: documents by words, and true classes by verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.analysis.classifier import Classifier
from explorer.core.corpus import Tokens
from explorer.core.documents import Documents
from explorer.core.language import tr, tr_count
from explorer.core.progress import Steps
from explorer.pipeline.recipe import Run, needed
from explorer.text.bag_of_words import Bag, Weighting, bag_of_words
from explorer.text.vocabulary import stop_words
from explorer.workspace.grids import Grid


class DocumentNames(Sequence[str]):
    """A document that is a whole file goes by the file's name; a row of a table, by its first words."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def __len__(self) -> int:
        return len(self._documents)

    def __getitem__(self, document: Any) -> Any:
        documents = self._documents
        if 1 < len(documents) == len(documents.files):
            return documents.files[document].name
        return " ".join(documents.text(range(len(self))[document], 240).split())


@dataclass(frozen=True, eq=False)
class DocumentTable:
    documents: Documents
    bag: Bag
    grid: Grid
    by_sentence: bool
    """The text is one document, so its sentences stand in for documents."""

    def heaviest(self, document: int, most: int) -> str:
        """The largest cells of a row, most of which may lie far out of view."""
        matrix = self.bag.matrix
        cells = slice(matrix.indptr[document], matrix.indptr[document + 1])
        columns, values = matrix.indices[cells], matrix.data[cells]
        digits = 2 if self.bag.weighting == "tfidf" else 0
        largest = np.argsort(-values, kind="stable")[:most]
        return " · ".join(f"{self.bag.words[columns[at]]} {values[at]:,.{digits}f}" for at in largest)

    def reading(self, row: int, column: int) -> str:
        """One cell, in words."""
        value, word = self.grid.value(row, column), self.grid.column_name(column)
        where = {"word": word, "name": self.grid.row_name(row)[:70]}
        if not value:
            return tr("“{word}” does not occur in “{name}”.", **where)
        if self.bag.weighting == "presence":
            return tr("“{word}” occurs in “{name}”.", **where)
        if self.bag.weighting == "tfidf":
            return tr("“{word}” weighs {value:.3f} in “{name}”.", value=value, **where)
        return tr_count(
            "“{word}” occurs once in “{name}”.",
            "“{word}” occurs {n:,} times in “{name}”.",
            int(value),
            **where,
        )


def document_table(run: Run, weighting: Weighting, without_stop_words: bool) -> Steps[DocumentTable]:
    documents, tokens = needed(run.documents), needed(run.tokens)
    by_sentence = len(documents) == 1 and len(tokens.sentence_starts) > 2
    if by_sentence:
        documents, tokens = _sentences_as_documents(documents, tokens)
    stopped = stop_words(run.settings.change(stop_list="both")) if without_stop_words else frozenset()
    bag = yield from bag_of_words(tokens, weighting, stopped)
    sample = bag.matrix.data[:: 1 + bag.matrix.nnz // 100_000]
    top = float(np.percentile(sample, 99.9 if weighting == "counts" else 98)) if len(sample) else 1.0
    ends = {"counts": tr("often"), "presence": tr("present"), "tfidf": tr("telling")}
    rows, columns = bag.matrix.shape
    size = {"rows": rows, "columns": columns}
    grid = Grid(
        "bag",
        tr("Sentences × words ({rows:,} × {columns:,})", **size)
        if by_sentence
        else tr("Documents × words ({rows:,} × {columns:,})", **size),
        bag.matrix,
        np.arange(rows),
        np.arange(columns),
        DocumentNames(documents),
        bag.words,
        "log" if weighting == "counts" else "linear",
        {"counts": max(top, 3), "presence": 1.5, "tfidf": top}[weighting],
        (tr("absent"), ends[weighting]),
    )
    return DocumentTable(documents, bag, grid, by_sentence)


def _sentences_as_documents(documents: Documents, tokens: Tokens) -> tuple[Documents, Tokens]:
    starts = np.concatenate([[0], tokens.offsets[tokens.sentence_starts[1:-1]], [len(documents.data)]])
    return (
        replace(documents, starts=starts.astype(np.int64), metadata={}, label_column=""),
        replace(tokens, document_starts=tokens.sentence_starts),
    )


def confusion_grid(classifier: Classifier) -> Grid:
    counts, names = classifier.confusion.astype(np.float64), classifier.classes
    every, title = np.arange(len(names)), tr("True class (rows) × verdict (columns)")
    top, ends = float(np.percentile(counts[counts > 0], 98)), (tr("none"), tr("many"))
    return Grid("confusion", title, counts, every, every, names, names, "linear", top, ends)


def commonest_mistake(classifier: Classifier) -> tuple[int, int]:
    """(true class, verdict); the first cell if there is no mistake."""
    mistakes = classifier.confusion.copy()
    np.fill_diagonal(mistakes, 0)
    return divmod(int(mistakes.argmax()), len(mistakes))
