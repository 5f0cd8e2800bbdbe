"""The ways in which a text's metadata can divide it in two."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.core.arrays import Bools
from explorer.core.documents import Documents
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part

_MOST_GROUPS = 100
_MOST_NUMBERED_CLASSES = 20
_MOST_STEPS = 50_000  # a column with more different numbers is a row number or a measurement
_ROWS = 20_000  # between two chances to stop
_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+)?", re.ASCII)
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ].*)?)?)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Literal["groups", "numbers", "dates"]
    sizes: dict[str, int]
    """Bytes of text by value, blanks left out. Groups come largest first; numbers and dates in order."""
    documents: dict[str, int]

    @property
    def is_time(self) -> bool:
        years = self.kind == "numbers" and all(len(value) == 4 and "1" < value < "22" for value in self.sizes)
        return years or self.kind == "dates"

    def around(self, cut: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """The values before `cut`, and those from it on. None if `cut` is not of the column's kind."""
        if not (_NUMBER if self.kind == "numbers" else _DATE).fullmatch(cut):
            return None
        values = tuple(self.sizes)
        before = sum(float(value) < float(cut) if self.kind == "numbers" else value < cut for value in values)
        return values[:before], values[before:]

    def usual_cut(self) -> str:
        """The roundest value that leaves about a third of the text, or more, on each side."""
        values, sizes = list(self.sizes), np.array(list(self.sizes.values()))
        imbalance = np.abs(np.cumsum(sizes)[:-1] / sizes.sum() - 0.5)
        fair = np.flatnonzero(imbalance <= max(1 / 6, imbalance.min())) + 1
        fair = fair[np.argsort(imbalance[fair - 1], kind="stable")].tolist()
        if self.kind == "numbers":
            return max((values[at] for at in fair), key=lambda value: len(value) - len(value.rstrip("0")))
        # The start of a year if one will do, else of a month, else of a day.
        starts = (
            values[at][:size] for size in (4, 7, 10) for at in fair if values[at - 1] < values[at][:size]
        )
        return next(starts, values[fair[0]])


def columns_to_split_by(documents: Documents) -> Steps[list[Column]]:
    """The likeliest first: time, then the labels, then the rest."""
    columns, share = [], 1 / max(len(documents.metadata), 1)
    for place, name in enumerate(documents.metadata):
        if column := (yield from part(_column(documents, name), place * share, (place + 1) * share)):
            columns.append(column)
    return sorted(
        columns,
        key=lambda column: (not column.is_time, column.name != documents.label_column, column.name == "file"),
    )


def having(cells: Sequence[str], values: Collection[str]) -> Steps[Bools]:
    """Which of a column's `cells` hold one of `values`."""
    wanted, found = set(values), np.zeros(len(cells), bool)
    for first, last in spans(len(cells), _ROWS):
        found[first:last] = [cell in wanted for cell in cells[first:last]]
        yield Progress(last / len(cells))
    return found


def _column(documents: Documents, name: str) -> Steps[Column | None]:
    cells, lengths = documents.metadata[name], np.diff(documents.starts)
    sizes, counts = Counter[str](), Counter[str]()
    for first, last in spans(len(cells), _ROWS):
        counts.update(cells[first:last])
        if len(counts) > _MOST_STEPS:
            return None
        for cell, length in zip(cells[first:last], lengths[first:last].tolist(), strict=True):
            sizes[cell] += length
        yield Progress(last / len(cells))
    del sizes[""]
    for kind, pattern, order in (("numbers", _NUMBER, float), ("dates", _DATE, str)):
        # A few cells that say "unknown" or "n/a" belong to neither side.
        fitting = sorted(filter(pattern.fullmatch, sizes), key=order)
        if len(fitting) > 2 and len(fitting) >= int(0.9 * len(sizes)):
            ordered = {value: sizes[value] for value in fitting}
            column = Column(name, "numbers" if kind == "numbers" else "dates", ordered, counts)
            # Classes that are merely numbered have no before and after.
            if column.is_time or name != documents.label_column or len(sizes) > _MOST_NUMBERED_CLASSES:
                return column
    # Files can be set against each other. A table's column that never repeats holds titles or names.
    repeats = len(sizes) < len(cells) or len(cells) == len(documents.files)
    if 2 <= len(sizes) <= _MOST_GROUPS and repeats:
        return Column(name, "groups", dict(sizes.most_common()), counts)
    return None
