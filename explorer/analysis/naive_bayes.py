"""Trains multinomial Naive Bayes, and measures it on documents that it has not seen."""

import unicodedata
from itertools import compress

import numpy as np
import scipy

from explorer.analysis.classifier import LAPLACE, Classifier, document_spans
from explorer.core.arrays import Floats, Ints, Sparse
from explorer.core.corpus import Tokens
from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.jit import kernel
from explorer.core.language import tr, tr_count
from explorer.core.progress import Progress, Steps, part
from explorer.core.settings import Settings
from explorer.text.bag_of_words import count_words, not_stopped
from explorer.text.readers.source import in_order
from explorer.text.readers.tables.labels import LABEL_NAME, one_spelling
from explorer.text.readers.tables.table import FILE_COLUMNS
from explorer.text.vocabulary import stop_words

FOLDS = 5
MOST_CLASSES = 1000
MOST_CELLS = 3_000_000
"""Classes x words. Past it, only the commonest words of the training documents are kept."""

SETTINGS = ("label_column", "seed", "stop_list", "stop_words")
"""All that training reads."""


def train_classifier(documents: Documents, tokens: Tokens, settings: Settings) -> Steps[Classifier]:
    """Documents without a label take no part."""
    column = _label_column(documents, settings)
    classes, labels = _classes(documents, column)
    folds = _stratified_folds(labels, settings.seed)
    kept = yield from part(not_stopped(tokens.words, stop_words(settings)), 0, 0.05)
    columns = np.where(kept, np.arange(len(kept)), -1).astype(np.int32)
    matrix = yield from part(count_words(tokens, columns, len(kept)), 0.05, 0.2)
    vocabulary, word_counts = _class_counts(matrix, labels, len(classes))
    if not len(vocabulary):
        raise ExplorerError(
            tr("The labelled documents have no words to learn from."),
            tr("Check the text columns and the stop words."),
        )

    predictions = np.full_like(labels, -1)
    count = int(folds.max()) + 1
    for fold in range(count):
        held_out = np.flatnonzero(folds == fold)
        steps = _verdicts(matrix, np.where(folds == fold, -1, labels), len(classes), held_out)
        start = 0.2 + 0.8 * fold / count
        predictions[held_out] = yield from part(steps, start, start + 0.8 / count)
    in_vocabulary = np.bincount(vocabulary, minlength=len(kept))
    words = list(compress(tokens.words, in_vocabulary.tolist()))
    return Classifier(column, classes, words, word_counts, labels, folds, predictions)


def cautions(classifier: Classifier) -> list[str]:
    """What a reader of the scores should know."""
    unlabelled = len(classifier.labels) - int(classifier.class_sizes.sum())
    alone, classes = int(np.count_nonzero(classifier.class_sizes == 1)), len(classifier.classes)
    said = []
    if unlabelled:
        said.append(
            tr_count(
                "1 document has no label and takes no part.",
                "{n:,} documents have no label and take no part.",
                unlabelled,
            )
        )
    if alone:
        said.append(
            tr_count(
                "1 class has a single document, too few to both learn from and test on.",
                "{n:,} classes have a single document, too few to both learn from and test on.",
                alone,
            )
        )
    if len(classifier.words) == MOST_CELLS // classes:
        said.append(tr("Only the {count:,} commonest words are used.", count=len(classifier.words)))
    return said


def label_columns(documents: Documents) -> list[str]:
    """The columns that are worth offering."""
    return [name for name in documents.metadata if name != "file" or len(documents.files) > 1]


def _label_column(documents: Documents, settings: Settings) -> str:
    names = label_columns(documents)
    # The readers propose no column with very many values, but one that is called “label” is meant as one.
    wanted = settings.label_column or documents.label_column or next(filter(LABEL_NAME.fullmatch, names), "")
    if wanted in documents.metadata:
        return wanted
    # The readers have already found a column that was given by its number, or in another case.
    found = documents.label_column
    if found and (wanted.isdigit() or wanted.casefold().split() == found.casefold().split()):
        return found
    if any(len(set(values[:10_000])) > 1 for values in documents.metadata.values()):
        hint = tr("Choose the label column from: {choices}.", choices=", ".join(names[:20]))
    else:
        hint = tr("Open a table with a column of labels, or a folder with a subfolder for each class.")
    if wanted:
        raise ExplorerError(tr("There is no label column called “{name}”.", name=wanted), hint)
    raise ExplorerError(tr("These documents have no labels to learn from."), hint)


def _classes(documents: Documents, column: str) -> tuple[list[str], Ints]:
    values = documents.metadata[column]
    if column not in (documents.label_column, *FILE_COLUMNS):
        values = one_spelling(list(values))  # as the readers have done for their own choice
    names = {value: unicodedata.normalize("NFC", value.strip()) for value in set(values)}
    distinct = set(names.values()) - {""}
    hint = tr("Choose a label column with a few values that each describe many documents.")
    if not distinct:
        raise ExplorerError(tr("The label column “{name}” is empty.", name=column), hint)
    if len(distinct) == 1:
        message = tr("Every label in “{name}” is “{label}”.", name=column, label=min(distinct)[:60])
        raise ExplorerError(message, tr("A classifier needs documents of at least two classes."))
    if len(distinct) > MOST_CLASSES:
        message = tr(
            "“{name}” has {count:,} different labels; the limit is {most:,}.",
            name=column,
            count=len(distinct),
            most=MOST_CLASSES,
        )
        raise ExplorerError(message, hint)
    classes = sorted(distinct, key=in_order)
    by_name = {name: number for number, name in enumerate(classes)}
    numbers = {value: by_name.get(name, -1) for value, name in names.items()}
    labels = np.array([numbers[value] for value in values], np.int32)
    if np.count_nonzero(labels >= 0) == len(classes):
        raise ExplorerError(tr("No two documents share a label in “{name}”.", name=column), hint)
    return classes, labels


def _stratified_folds(labels: Ints, seed: int) -> Ints:
    """Deals out each class like cards. scikit-learn's splitter refuses when every class is under five."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(labels >= 0))
    folds = np.full(len(labels), -1, np.int8)
    by_class = shuffled[np.argsort(labels[shuffled].astype(np.int16), kind="stable")]
    folds[by_class] = np.arange(len(by_class)) % FOLDS
    return folds


def _class_counts(matrix: Sparse, labels: Ints, classes: int) -> tuple[Ints, Ints]:
    """The vocabulary of the labelled documents, and its counts in each class."""
    cells = (matrix.indptr, matrix.indices, matrix.data)
    everywhere = np.arange(matrix.shape[1])
    totals = _sum_rows(cells, np.minimum(labels, 0), 1, everywhere, len(everywhere))[0]
    vocabulary = np.flatnonzero(totals)
    if len(vocabulary) * classes > MOST_CELLS:
        vocabulary = np.sort(np.argsort(-totals, kind="stable")[: MOST_CELLS // classes])
    columns = np.full(len(totals), -1)
    columns[vocabulary] = everywhere[: len(vocabulary)]
    return vocabulary, _sum_rows(cells, labels, classes, columns, len(vocabulary))


@kernel
def _sum_rows(cells: tuple[Ints, Ints, Floats], groups: Ints, count: int, columns: Ints, width: int) -> Ints:
    """Adds up the rows of each group. Group -1 and column -1 are left out."""
    row_starts, words, values = cells
    sums = np.zeros((count, width), np.int32)
    for row, group in enumerate(groups):
        if group >= 0:
            for cell in range(row_starts[row], row_starts[row + 1]):
                if columns[words[cell]] >= 0:
                    sums[group, columns[words[cell]]] += np.int32(values[cell])
    return sums


def _verdicts(matrix: Sparse, labels: Ints, classes: int, held_out: Ints) -> Steps[Ints]:
    """Fits on the documents that `labels` labels, and classifies those in `held_out`."""
    from sklearn.naive_bayes import MultinomialNB

    sizes = np.bincount(labels[labels >= 0], minlength=classes)
    vocabulary, counts = _class_counts(matrix, labels, classes)
    if not len(vocabulary):
        return np.full(len(held_out), sizes.argmax())
    yield Progress(0.3)
    # The model sees a class only through its summed counts, so one row can stand for all its documents.
    # Each class gets an empty row too: with one row a class, scikit-learn suspects a regression.
    rows = scipy.sparse.csr_array(counts)
    rows.resize(2 * classes, len(vocabulary))
    yield Progress(0.4)
    model = MultinomialNB(alpha=LAPLACE, class_prior=sizes / sizes.sum())
    with np.errstate(divide="ignore"):  # a class of one document has a prior of 0 while that is held out
        model.fit(rows, np.arange(2 * classes) % classes)
    yield Progress(0.6)
    logs = np.ascontiguousarray(model.feature_log_prob_.T)
    unseen = matrix[held_out][:, vocabulary]
    verdicts = np.empty(len(held_out), np.int32)
    for start, stop in document_spans(unseen.indptr, classes):
        verdicts[start:stop] = (unseen[start:stop] @ logs + model.class_log_prior_).argmax(axis=1)
        yield Progress(0.6 + 0.4 * stop / len(held_out))
    return verdicts
