"""Scores word vectors against people's similarity ratings, or against analogy questions.

As in gensim, case is ignored, the commonest spelling stands for a word, and a question with an unknown
word is left out. A score therefore means little without its coverage.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from explorer.analysis.evaluation_files import Question, read_questions
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.jit import kernel
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part
from explorer.text.readers.source import shown_name
from explorer.text.words import normalise

MOST_WORDS = 300_000
"""Only this many of the commonest words take part, as in gensim and most published scores."""

_PART_OF_SPEECH = re.compile(r".+-[nvj]")


@dataclass(frozen=True)
class Section:
    name: str
    correct: int
    covered: int
    total: int

    @property
    def value(self) -> float | None:
        return self.correct / self.covered if self.covered else None


@dataclass(frozen=True)
class Score:
    name: str
    kind: Literal["similarity", "analogy"]
    value: float | None
    """Spearman's correlation, or the share of right answers. None when too little is covered to say."""
    covered: int
    total: int
    sections: tuple[Section, ...] = ()


def evaluate(embedding: Embedding, path: Path) -> Steps[Score]:
    questions = yield from part(read_questions(path), 0, 0.1)
    index, standing_for = yield from part(_ignoring_case(embedding), 0.1, 0.2)
    asked = yield from part(_word_numbers(questions, index), 0.2, 0.25)
    is_covered = asked.min(axis=1) >= 0
    covered = [question for question, known in zip(questions, is_covered, strict=True) if known]
    asked, name = asked[is_covered], shown_name(path.name)
    enough = len(covered) >= min(10, len(questions) / 2)
    if asked.shape[1] == 2:
        value = _spearman(embedding, asked, [question.rating for question in covered]) if enough else None
        return Score(name, "similarity", value, len(covered), len(questions))

    answers = yield from part(_answers(embedding, asked[:, :3], standing_for), 0.25, 1)
    right = [question for question, hit in zip(covered, answers == asked[:, 3], strict=True) if hit]
    hits, known, totals = (Counter(q.section for q in group) for group in (right, covered, questions))
    sections = tuple(Section(title, hits[title], known[title], totals[title]) for title in totals if title)
    value = len(right) / len(covered) if enough else None
    return Score(name, "analogy", value, len(covered), len(questions), sections)


def _folded(word: str) -> str:
    return normalise(word, lowercase=False).upper()


def _ignoring_case(embedding: Embedding) -> Steps[tuple[dict[str, int], Ints]]:
    """The row of each word whatever its case, and per row the one that stands for it (-1: no vector)."""
    index: dict[str, int] = {}
    standing_for = np.full(min(len(embedding.words), MOST_WORDS), -1)
    for start, stop in spans(len(standing_for), 10_000):
        rows = start + np.flatnonzero(embedding.usable[start:stop])
        standing_for[rows] = [index.setdefault(_folded(embedding.words[row]), row) for row in rows.tolist()]
        yield Progress(stop / len(standing_for))
    return index, standing_for


def _word_numbers(questions: list[Question], index: dict[str, int]) -> Steps[Ints]:
    # MEN's lemma form writes sun-n, walk-v and red-j.
    tagged = all(_PART_OF_SPEECH.fullmatch(word) for question in questions for word in question.words)

    def number(word: str) -> int:
        folded = _folded(word)
        return index.get(folded, index.get(folded[:-2], -1) if tagged else -1)

    numbers = np.empty((len(questions), len(questions[0].words)), np.int64)
    for start, stop in spans(len(questions), 3000):
        numbers[start:stop] = [list(map(number, question.words)) for question in questions[start:stop]]
        yield Progress(stop / len(questions))
    return numbers


def _spearman(embedding: Embedding, pairs: Ints, ratings: list[float]) -> float | None:
    from scipy.stats import spearmanr

    first, second = (unit_rows(embedding.vectors[column]) for column in pairs.T)
    cosines = np.einsum("ij,ij->i", first, second)
    if len(pairs) < 3 or np.ptp(ratings) == 0 or np.ptp(cosines) == 0:
        return None
    return float(spearmanr(ratings, cosines).statistic)


def _answers(embedding: Embedding, inputs: Ints, standing_for: Ints) -> Steps[Ints]:
    """For each (a, b, c), the word nearest to b - a + c that is none of the three.

    w · (b - a + c) = w·b - w·a + w·c, and test sets use few distinct words, so each product is made once.
    """
    distinct, rows = np.unique(inputs, return_inverse=True)
    rows, inputs = rows.reshape(inputs.shape), np.ascontiguousarray(inputs)
    units = unit_rows(embedding.vectors[distinct])
    answers, best = np.full(len(inputs), -1), np.full(len(inputs), -np.inf, np.float32)
    width = 10**7 // (len(inputs) + units.size // 20 + 1000) + 1
    for start, stop in spans(len(standing_for), width):
        cosines = units @ unit_rows(embedding.vectors[start:stop]).T
        _keep_best(cosines, standing_for[start:stop], rows, inputs, best, answers)
        yield Progress(stop / len(standing_for))
    return answers


@kernel
def _keep_best(
    cosines: Floats, candidates: Ints, rows: Ints, inputs: Ints, best: Floats, answers: Ints
) -> None:
    for question in range(len(rows)):
        to_a, to_b, to_c = cosines[rows[question, 0]], cosines[rows[question, 1]], cosines[rows[question, 2]]
        record, better = best[question], 0
        for column in range(len(candidates)):  # without a branch, this first look uses vector instructions
            better += to_b[column] - to_a[column] + to_c[column] > record
        for column in range(len(candidates) if better else 0):
            score, word = to_b[column] - to_a[column] + to_c[column], candidates[column]
            if score > best[question] and word >= 0 and word not in inputs[question]:
                best[question], answers[question] = score, word
