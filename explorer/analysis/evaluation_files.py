"""Reads a test set. Its content says whether it holds rated pairs or analogies, and how it is separated."""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers.short_text import read_short_text
from explorer.text.readers.source import shown_name

_SAMPLE = 200  # lines from which the layout is judged
_MOST_TITLE_LINES = 10
_NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_SECTION = re.compile(r'"?:\s(.*?)[\s",;|]*')
_BLANK_OR_COMMENT = re.compile(r'[\s",;|]*|"?#.*')


@dataclass(frozen=True)
class Question:
    words: tuple[str, ...]
    """Two rated words, or a, b, c and d of "a is to b as c is to d"."""
    rating: float = 0.0
    section: str = ""


@dataclass(frozen=True)
class _Layout:
    separator: str
    word_columns: tuple[int, ...]
    rating_column: int | None

    def question(self, line: str, section: str = "") -> Question | None:
        cells = dict(enumerate(_cells(line, self.separator)))
        words = tuple(cells.get(column, "") for column in self.word_columns)
        if not all(words):
            return None
        if self.rating_column is None:
            return Question(words, section=section) if len(cells) == 4 else None
        rating = unicodedata.normalize("NFKC", cells.get(self.rating_column, ""))
        return Question(words, float(rating.replace(",", "."))) if _NUMBER.fullmatch(rating) else None

    def is_broken_row(self, line: str, titles: list[str]) -> bool:
        """Above the first question, only one line may fill the word columns: the header."""
        widths = [len(_cells(text, self.separator)) for text in (*titles[-1:], line)]
        return (
            self.separator != " "
            and len(widths) == 2
            and min(widths) > self.word_columns[-1]
            and widths[0] > 2
        )


def read_questions(path: Path) -> Steps[list[Question]]:
    name = shown_name(path.name)
    lines = read_short_text(path).split("\n")
    layout = _best_layout(lines)
    if layout is None:
        raise _not_a_test_set(name)
    questions: list[Question] = []
    titles: list[str] = []
    section = ""
    for number, line in enumerate(lines, 1):
        if heading := _heading(line):
            section = heading
        elif _BLANK_OR_COMMENT.fullmatch(line) or line in titles:
            pass
        elif question := layout.question(line, section):
            questions.append(question)
        elif questions or section or layout.is_broken_row(line, titles):
            message = tr(
                "Line {number:,} of “{name}” is not like the others: {line}",
                number=number,
                name=name,
                line=line.strip()[:60],
            )
            raise ExplorerError(message, _formats())
        elif len(titles) == _MOST_TITLE_LINES:
            break
        else:
            titles.append(line)
        if number % 2000 == 0:
            yield Progress(number / len(lines))
    if not questions:
        raise _not_a_test_set(name)
    return questions


def _formats() -> str:
    return tr("Each line needs two words and a rating, or the four words of an analogy.")


def _not_a_test_set(name: str) -> ExplorerError:
    return ExplorerError(tr("“{name}” is not a similarity or analogy file.", name=name), _formats())


def _heading(line: str) -> str:
    found = _SECTION.fullmatch(line[:200].lstrip())
    return found[1].strip() if found else ""


def _cells(line: str, separator: str) -> list[str]:
    line = line[:2000]
    cells = line.split() if separator == " " else next(csv.reader([line], delimiter=separator))
    cells = [cell.strip().strip('"') for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _best_layout(lines: list[str]) -> _Layout | None:
    """The layout that fits the most of the opening lines, if it fits at least half."""
    opening = lines[: 10 * _SAMPLE]
    has_sections = any(map(_heading, opening))
    sample = [line for line in opening if not (_heading(line) or _BLANK_OR_COMMENT.fullmatch(line))][:_SAMPLE]
    layouts = [layout for separator in "\t;,| " if (layout := _layout(sample, separator, has_sections))]
    fits = Counter({layout: sum(layout.question(line) is not None for line in sample) for layout in layouts})
    return next((layout for layout, fit in fits.most_common(1) if 2 * fit >= len(sample)), None)


def _layout(sample: list[str], separator: str, has_sections: bool) -> _Layout | None:
    rows = [cells for line in sample if len(cells := _cells(line, separator)) >= 3]
    numeric = Counter(
        column
        for row in rows
        for column, cell in enumerate(row)
        if _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell))
    )
    filled = Counter(column for row in rows for column, cell in enumerate(row) if cell)
    usual = [column for column in sorted(filled) if 2 * filled[column] > len(rows)]
    numbers = [column for column in usual if 2 * numeric[column] >= len(rows)]
    words = [column for column in usual if column not in numbers]
    if len(usual) == 4 and (has_sections or not numbers):
        return _Layout(separator, (0, 1, 2, 3), None)
    if len(words) < 2 or not numbers:
        return None
    # A number before the words is a row number, unless it is the only one. Later ones are single raters'.
    return _Layout(separator, (words[0], words[1]), next((c for c in numbers if c > words[1]), numbers[-1]))
