"""A trained Naive Bayes classifier, and what can be read from it. `naive_bayes` trains one.

P(c) is the share of documents in class c, and P(w | c) = (count(w, c) + α) / (words in c + α V).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.corpus import Tokens
from explorer.core.parallel import balanced_spans, spans
from explorer.core.progress import Progress, Steps, part
from explorer.text.bag_of_words import count_words

LAPLACE = 1.0


@dataclass(frozen=True, eq=False)
class Classifier:
    """Strings, lists and arrays only, so that `Classifier(**fields)` restores a saved one."""

    label_column: str
    classes: list[str]
    words: list[str]
    word_counts: Ints
    """Classes x words, over all the labelled documents."""
    labels: Ints
    """Per document, its class; -1 for a document without a label."""
    folds: Ints
    """Per document, the fold in which it was held out, or -1."""
    predictions: Ints
    """Per document, the verdict of the classifier that was trained without its fold, or -1."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def class_words(self) -> Ints:
        return self.word_counts.sum(axis=1, dtype=np.int64)

    @cached_property
    def confusion(self) -> Ints:
        """Documents by true class (row) and held-out verdict (column)."""
        size, labelled = len(self.classes), self.labels >= 0
        cells = self.labels[labelled].astype(np.int64) * size + self.predictions[labelled]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @cached_property
    def class_sizes(self) -> Ints:
        return self.confusion.sum(axis=1)

    @cached_property
    def fold_accuracies(self) -> Floats:
        labelled = self.labels >= 0
        right = (self.labels == self.predictions)[labelled]
        return np.bincount(self.folds[labelled], right) / np.bincount(self.folds[labelled])

    @property
    def accuracy(self) -> float:
        return float(self.fold_accuracies.mean())

    @property
    def priors(self) -> Floats:
        return self.class_sizes / self.class_sizes.sum()

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return float(self.priors.max())

    @property
    def precision(self) -> Floats:
        """Per class; 0 for a class that is never the verdict."""
        return self.confusion.diagonal() / np.maximum(1, self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return self.confusion.diagonal() / self.class_sizes

    def documents_in(self, true_class: int, verdict: int) -> Ints:
        """The documents in one cell of the confusion matrix."""
        return np.flatnonzero((self.labels == true_class) & (self.predictions == verdict))

    def numbers(self, words: Sequence[str]) -> Ints:
        """-1 for an unknown word."""
        return np.array([self.index.get(word, -1) for word in words], np.int32)

    def log_likelihoods(self, numbers: Ints, alpha: float = LAPLACE) -> Floats:
        """log P(w | c), words x classes: -inf where it is 0, and 0 for an unknown word, which has no say."""
        above = self.word_counts.T[numbers] + float(alpha)
        below = self.class_words + alpha * len(self.words)
        with np.errstate(divide="ignore"):
            logs = np.log(above / np.where(below > 0, below, 1))
        logs[numbers < 0] = 0
        return logs


@dataclass(frozen=True, eq=False)
class Verdict:
    """The logarithms are natural, and -inf stands for a probability of 0. Nothing is NaN."""

    words: list[str]
    known: Bools
    priors: Floats
    log_likelihoods: Floats
    """log P(w | c), words x classes."""
    pushes: Floats
    """The same less each word's mean over the classes that allow it: above 0 is a push towards."""
    scores: Floats
    """Per class, the log prior plus the column sum of `log_likelihoods`."""
    probabilities: Floats
    """All 0 when every class is impossible."""
    winner: int | None
    """None when every class is impossible."""

    @property
    def impossible(self) -> Bools:
        return np.isneginf(self.scores)


@dataclass(frozen=True, eq=False)
class Predictions:
    winners: Ints
    probabilities: Floats
    """Documents x classes, float32."""
    known_words: Ints
    """Per document. With none, the verdict is just the commonest class."""


def explain(
    classifier: Classifier, words: Sequence[str], alpha: float = LAPLACE, times: Ints | None = None
) -> Verdict:
    """With `times`, each word stands for that many uses, and its row is their sum."""
    numbers = classifier.numbers(words)
    logs = classifier.log_likelihoods(numbers, alpha)
    if times is not None:
        logs *= times[:, None]
    allowed = np.isfinite(logs)
    means = logs.sum(axis=1, where=allowed) / np.maximum(1, allowed.sum(axis=1))
    scores = np.log(classifier.priors) + logs.sum(axis=0)
    winner = int(scores.argmax()) if np.isfinite(scores).any() else None
    probabilities = np.zeros(len(scores)) if winner is None else scipy.special.softmax(scores)
    pushes = logs - means[:, None]
    return Verdict(list(words), numbers >= 0, classifier.priors, logs, pushes, scores, probabilities, winner)


def predict(classifier: Classifier, tokens: Tokens) -> Steps[Predictions]:
    """Classifies new documents, which must be split into words as the training documents were."""
    numbers = np.empty(len(tokens.words), np.int32)
    for start, stop in spans(len(numbers), 50_000):
        numbers[start:stop] = classifier.numbers(tokens.words[start:stop])
        yield Progress(0.3 * stop / len(numbers))
    known = numbers >= 0
    columns = np.where(known, np.cumsum(known) - 1, -1).astype(np.int32)
    matrix = yield from part(count_words(tokens, columns, int(known.sum())), 0.3, 0.6)
    logs = np.ascontiguousarray(classifier.log_likelihoods(numbers[known]))
    winners = np.empty(matrix.shape[0], np.int32)
    probabilities = np.empty((len(winners), len(classifier.classes)), np.float32)
    for start, stop in document_spans(matrix.indptr, len(classifier.classes)):
        scores = matrix[start:stop] @ logs + np.log(classifier.priors)
        winners[start:stop], probabilities[start:stop] = (
            scores.argmax(axis=1),
            scipy.special.softmax(scores, axis=1),
        )
        yield Progress(0.6 + 0.4 * stop / len(winners))
    return Predictions(winners, probabilities, matrix.sum(axis=1).astype(np.int64))


def document_spans(row_starts: Ints, classes: int) -> list[tuple[int, int]]:
    """Runs of documents that take a few milliseconds to score."""
    return balanced_spans(row_starts + 4 * np.arange(len(row_starts)), 10**7 // (classes + 8))


def telling_words(classifier: Classifier, of_class: int, top: int = 20) -> list[tuple[str, float]]:
    """(word, how many times likelier it is in this class than in the rest together), best first."""
    used = np.flatnonzero(classifier.word_counts[of_class])
    inside = classifier.word_counts[of_class, used]
    outside = classifier.word_counts.sum(axis=0)[used] - inside
    own = classifier.class_words[of_class]
    rest, spare = classifier.class_words.sum() - own, LAPLACE * len(classifier.words)
    ratios = (inside + LAPLACE) / (own + spare) / ((outside + LAPLACE) / (rest + spare))
    best = np.flatnonzero(ratios >= np.partition(ratios, -top)[-top] if len(used) > top else ratios)
    best = best[np.argsort(-ratios[best], kind="stable")[:top]]
    return [(classifier.words[used[place]], float(ratios[place])) for place in best if ratios[place] > 1]


def favoured_classes(classifier: Classifier, words: Sequence[str]) -> tuple[Ints, Floats]:
    """Per word, the class under which it is likeliest (-1 if unknown), and its log ratio to the runner-up."""
    numbers = classifier.numbers(words)
    classes, margins = np.full(len(words), -1), np.zeros(len(words))
    logs = classifier.log_likelihoods(numbers[numbers >= 0])
    runner_up, best = np.partition(logs, -2, axis=1)[:, -2:].T
    classes[numbers >= 0], margins[numbers >= 0] = logs.argmax(axis=1), best - runner_up
    return classes, margins
