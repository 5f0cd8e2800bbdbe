"""Classifies files of new documents, and lays the verdicts out as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from explorer.analysis.classifier import Classifier, Predictions, predict
from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.language import tr, tr_count
from explorer.core.progress import Steps, part, showing
from explorer.core.settings import Settings
from explorer.pipeline import stages
from explorer.pipeline.notes import notes_on
from explorer.pipeline.recipe import Recipe, Run, Source, needed, paths_source
from explorer.pipeline.runner import run_recipe
from explorer.storage.tables import LazyRows, Row
from explorer.text.readers import read_documents
from explorer.text.readers.vectors import is_vector_file

_SHORT_DOCUMENT = 200  # words
_CELL_BYTES = 30_000  # a spreadsheet's cell holds little more


@dataclass(frozen=True, eq=False)
class Classified:
    name: str
    classes: Sequence[str]
    documents: Documents
    predictions: Predictions
    notes: tuple[str, ...]

    @property
    def header(self) -> Row:
        """The file's other columns come along, so that the rows can be matched to their originals."""
        own = ["prediction", "probability", "known words", *(f"P({name})" for name in self.classes)]
        kept = (f"{name} (given)" if name in ("text", *own) else name for name in self.documents.metadata)
        return ["text", *own, *kept]

    @property
    def rows(self) -> LazyRows:
        def row(document: int) -> Row:
            winner, shares = self.predictions.winners[document], self.predictions.probabilities[document]
            return (
                self.documents.text(document, _CELL_BYTES),
                self.classes[winner],
                float(shares[winner]),
                int(self.predictions.known_words[document]),
                *shares.tolist(),
                *(values[document] for values in self.documents.metadata.values()),
            )

        return LazyRows(len(self.documents), row)


def classify_files(classifier: Classifier, paths: Sequence[Path], trained: Run) -> Steps[Classified]:
    """The new text is read, and split into words, as that of the run `trained` was."""
    name, notes = paths_source(paths).name, []
    if is_vector_file(paths):
        message = tr("“{name}” holds word vectors, not text.", name=name)
        raise ExplorerError(message, tr("Choose a table, a folder or a text file."))
    documents = yield from part(_read(paths, trained), 0, 0.3)
    is_short = classifier.class_words.sum() < _SHORT_DOCUMENT * classifier.class_sizes.sum()
    if is_short and len(documents) == 1 and not documents.files[0].columns:
        documents = _by_line(documents)
        notes += [tr("Each line was taken as one document.")] * (len(documents) > 1)

    splitting = Settings(**{setting: getattr(trained.settings, setting) for setting in stages.SPLIT.reads})
    steps = run_recipe(Recipe(Source(name, documents=documents), splitting), until="tokens")
    run = yield from part(showing(steps, lambda _: None), 0.3, 0.8)
    predictions = yield from part(predict(classifier, needed(run.tokens)), 0.8, 1)
    notes += [note.message for note in notes_on(run) if note.about_files]
    if blind := int(np.count_nonzero(predictions.known_words == 0)):
        notes.append(
            tr_count(
                "1 document has no known word, so it gets the commonest class.",
                "{n:,} documents have no known word, so they get the commonest class.",
                blind,
            )
        )
    return Classified(name, classifier.classes, documents, predictions, tuple(notes))


def _read(paths: Sequence[Path], trained: Run) -> Steps[Documents]:
    """A table that has the named columns which the classifier learnt from is read by those."""
    reading = Settings(encoding=trained.settings.encoding)
    documents = yield from read_documents(paths, reading)
    learnt = trained.documents.files[0].text_columns if trained.documents else trained.settings.text_columns
    named = learnt and not any(name.startswith("column ") for name in learnt)
    has_them = all(set(learnt) <= set(file.columns) for file in documents.files)
    if named and has_them and any(file.text_columns != learnt for file in documents.files):
        return (yield from read_documents(paths, reading.change(text_columns=learnt)))
    return documents


def _by_line(documents: Documents) -> Documents:
    """Blank lines stay with the line before them."""
    data = documents.data
    ends = np.flatnonzero(data == ord("\n")) + 1
    starts = np.append(0, ends[:-1])
    filled = np.maximum.reduceat(data, starts) > ord(" ")
    starts = starts[filled]
    starts[0] = 0
    lines = [str(line) for line in (np.flatnonzero(filled) + 1).tolist()]
    return replace(documents, starts=np.append(starts, len(data)), metadata={"line": lines}, label_column="")
