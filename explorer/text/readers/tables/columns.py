"""What a column holds, judged from a sample of its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

MISSING = frozenset(("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "\\N"))
TEXT_NAME = re.compile(
    r"(?:.*[ _.])?(?:text|document|content|body|comment|review|sentence|message|title|headline|description"
    r"|abstract|summary|tweet|answer|question|response)s?|본문|내용|제목|문장|리뷰|댓글|텍스트",
    re.IGNORECASE,
)
_MOST_CELLS = 300
_MOST_LETTERS = 200
# Chinese, Japanese and Thai have no spaces; about two of their letters make a word.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"(?<!\S)[^\w\s]*[^\W\d_][^\s\d]*(?!\S)")
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*(?:[eET][-+]?\d[\d\W]*)?(?:Z|[AP]M)?")
_TIME_OR_LINK = re.compile(r"(?:\w{2,9},? ){0,3}[\d ,./-]*\d:\d\d[\w\s:+-]{0,20}|(?:https?://|www\.)\S+")


def is_figure(cell: str) -> bool:
    """A number, an amount, a date or a time."""
    return len(cell) < 40 and bool(_FIGURE.fullmatch(cell))


def words_in(cell: str) -> float:
    cell = cell[:_MOST_LETTERS]
    if len(cell) < 40 and _TIME_OR_LINK.fullmatch(cell):
        return 0
    return max(len(_WORD.findall(cell)), len(_UNSPACED.findall(cell)) / 2)


@dataclass(frozen=True)
class Column:
    values: frozenset[str]
    """Without capitals."""
    filled: int
    figures: float
    """The share of filled cells that are numbers or dates."""
    words: float
    """The mean per filled cell."""

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Column":
        filled = [cell for cell in map(str.strip, cells) if cell not in MISSING and cell != "-"]
        some = filled[:: len(filled) // _MOST_CELLS + 1]
        count = max(1, len(some))
        figures, words = sum(map(is_figure, some)) / count, sum(map(words_in, some)) / count
        return cls(frozenset(map(str.casefold, filled)), len(filled), figures, words)

    @property
    def repeats(self) -> bool:
        return len(self.values) <= 0.7 * self.filled

    def is_prose(self, name: str) -> bool:
        if TEXT_NAME.fullmatch(name):
            return self.words >= (3 if self.repeats else 1)
        few_values = self.repeats and len(self.values) <= max(3, self.filled / 10)
        return self.words >= (8 if few_values else 3)
