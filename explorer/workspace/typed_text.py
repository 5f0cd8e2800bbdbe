"""Text that the user types in the Documents tab: its words, its verdict, and examples worth trying."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from explorer.analysis.classifier import LAPLACE, Classifier, Verdict, explain
from explorer.analysis.neighbours import nearest_to_word
from explorer.core.arrays import Ints
from explorer.core.documents import Documents
from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.text import korean
from explorer.text.tokenise import tokenise
from explorer.text.vocabulary import stop_words


@dataclass(frozen=True, eq=False)
class Working:
    """A verdict with what it takes to show the sums. The verdict has one row for each distinct word."""

    classifier: Classifier
    text: str
    words: list[str]
    """As typed, with repeats."""
    times: Ints
    alpha: float
    verdict: Verdict

    def leading(self, most: int) -> list[int]:
        """The likeliest classes, in their usual order, so that columns keep their places during typing."""
        verdict = self.verdict
        order = np.lexsort((-verdict.priors, np.isinf(verdict.log_likelihoods).sum(axis=0), -verdict.scores))
        return sorted(order[:most].tolist())

    def fraction(self, row: int, of_class: int) -> tuple[float, float]:
        """P(word | class) as its numerator and denominator."""
        classifier = self.classifier
        count = classifier.word_counts[of_class, classifier.index[self.verdict.words[row]]]
        return count + self.alpha, classifier.class_words[of_class] + self.alpha * len(classifier.words)

    def culprit(self, of_class: int) -> str:
        """The first word that makes an impossible class so."""
        return self.verdict.words[int(np.isinf(self.verdict.log_likelihoods[:, of_class]).argmax())]

    def places(self, most: int) -> list[tuple[int, int, int]]:
        """(row of the verdict, start, stop) in UTF-16 units, for the words that can be found as typed."""
        rows = {word: row for row, word in enumerate(self.verdict.words)}
        found, at = [], 0
        for word in self.words[:most]:
            # A stem may be spelt otherwise in the text, so the search does not go far.
            if match := re.search(re.escape(word), self.text[at : at + len(word) + 40], re.IGNORECASE):
                start, at = at + match.start(), at + match.end()
                found.append((rows[word], _units(self.text[:start]), _units(self.text[:at])))
        return found


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def typed_words(text: str, settings: Settings) -> list[str]:
    """By the very steps that split the training text."""
    if settings.tokenizer == "korean":
        return korean.stem_text(text, settings)
    tokens = finish(tokenise(Documents.of([text]), settings))
    return [tokens.words[number] for number in tokens.ids.tolist()]


def work_out(classifier: Classifier, text: str, settings: Settings, alpha: float) -> Working:
    words = typed_words(text, settings)
    uses = Counter(words)
    times = np.array(list(uses.values()), np.int64)
    return Working(classifier, text, words, times, alpha, explain(classifier, list(uses), alpha, times))


def wipe_out_example(classifier: Classifier) -> str | None:
    """Words that point to one class, and a last one that it never saw. Smoothing decides the verdict."""
    counts, largest = classifier.word_counts, np.argsort(-classifier.class_words, kind="stable")[:2]
    for victim, rival in (largest, largest[::-1]):
        shared = np.flatnonzero((counts[victim] > 0) & (counts[rival] > 0))
        unseen = np.flatnonzero((counts[victim] == 0) & (counts[rival] > 0))
        if len(shared) and len(unseen):
            logs = classifier.log_likelihoods(shared)
            leads = logs[:, victim] - logs[:, rival]
            best = np.argsort(-leads, kind="stable")[:5]
            last = unseen[np.abs(counts[rival, unseen] - np.sqrt(counts[rival, unseen].max())).argmin()]
            for culprit in (last, unseen[counts[rival, unseen].argmin()]):
                words = [classifier.words[number] for number in (*shared[best[leads[best] > 0]], culprit)]
                if explain(classifier, words, LAPLACE).winner == victim:
                    return " ".join(words)
    return None


def near_words_example(embedding: Embedding) -> tuple[str, str]:
    """A few common words, and the nearest other word to each: alike in use, with no word in common."""
    stopped = stop_words(Settings(stop_list="both"))

    def is_plain(word: str) -> bool:
        return word.isalpha() and len(word.encode()) > 3 and word.lower() not in stopped

    common = [number for number, word in enumerate(embedding.words[:2000]) if is_plain(word)]
    pairs = [
        (cosine, embedding.words[number], word)
        for number in common[:40]
        for word, cosine in nearest_to_word(embedding, number, 3)
        if is_plain(word)
    ]
    first: list[str] = []
    second: list[str] = []
    for _, word, near in sorted(pairs, reverse=True):
        if len(first) < 4 and {word, near}.isdisjoint(first + second):
            first.append(word)
            second.append(near)
    return " ".join(first), " ".join(second)
