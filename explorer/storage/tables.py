"""Rows for spreadsheets, in which no word can turn into a formula."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from explorer.analysis.atlas import Atlas
from explorer.core.arrays import Ints
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps
from explorer.storage.atomic import atomic_write

Row = Sequence[Any]


class LazyRows(Sequence[Row]):
    """A long table whose rows are made only when they are looked at."""

    def __init__(self, length: int, row: Callable[[int], Row]) -> None:
        self._length, self._row = length, row

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: Any) -> Any:
        return self._row(range(self._length)[place])


def write_map_csv(
    path: Path, atlas: Atlas, renamed: Mapping[int, str], only: Ints | None = None
) -> Steps[None]:
    """Every word, or `only` those with these numbers. One with no place on the map has empty coordinates."""
    words, counts, regions = atlas.embedding.words, atlas.embedding.counts, atlas.regions
    names = dict(enumerate(regions.coarse.names if regions else ())) | dict(renamed)
    numbers = np.arange(len(words)) if only is None else only

    def row(place: int) -> Row:
        number = numbers[place]
        region = names.get(int(regions.coarse.of_word[number]), "") if regions else ""
        return (
            words[number],
            "" if counts is None else int(counts[number]),
            *atlas.layout.points[number].tolist(),
            region,
        )

    return write_csv(path, ("word", "count", "x", "y", "cluster"), LazyRows(len(numbers), row))


def write_csv(path: Path, header: Row, rows: Sequence[Row], cells_at_a_time: int = 5_000) -> Steps[None]:
    with atomic_write(path) as file:
        file.write(
            _as_text([header], "excel").encode("utf-8-sig", "replace")
        )  # Excel needs the mark to see UTF-8.
        for start, stop in spans(len(rows), max(1, cells_at_a_time // len(header))):
            file.write(
                _as_text((rows[place] for place in range(start, stop)), "excel").encode("utf-8", "replace")
            )
            yield Progress(stop / len(rows))


def as_clipboard_text(header: Row, rows: Iterable[Row]) -> str:
    return _as_text([header, *rows], "excel-tab")


def _as_text(rows: Iterable[Row], dialect: str) -> str:
    text = io.StringIO()
    csv.writer(text, dialect).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return (
            "'" + value
            if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
            else value
        )
    if isinstance(value, float | np.floating):
        return "" if value != value else f"{value:.6g}"
    return value
