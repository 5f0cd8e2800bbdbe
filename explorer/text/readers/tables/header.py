"""Where a table's rows begin: after any title, and after the header if it has one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.text.readers.tables.columns import TEXT_NAME, Column, is_figure, words_in
from explorer.text.readers.tables.labels import LABEL_NAME

Row = list[str]

_MOST_TITLE_ROWS = 20
_BODY_ROWS = 200
_OTHER_NAME = re.compile(
    r"id|no\.?|nr\.?|index|date|year|author|name|timestamp|v\d+|번호|날짜", re.IGNORECASE
)


@dataclass(frozen=True)
class Start:
    header: Row
    """Empty if the table has none."""
    first_row: int
    width: int


def find_start(rows: Sequence[Row], wanted: Sequence[str]) -> Start:
    """`wanted` are the column names that the user gave: a row that holds one is the header."""
    filled = [number for number, row in enumerate(rows) if _filled(row)]
    body = [rows[number] for number in filled[min(_MOST_TITLE_ROWS, len(filled) // 2) :][:_BODY_ROWS]]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else 1
    usual = sorted(map(_filled, body))[len(body) // 2] if body else 1
    first = None
    for place, number in enumerate(filled[:_MOST_TITLE_ROWS]):
        row = [cell.strip() for cell in rows[number]]
        after = [rows[later] for later in filled[place + 1 : place + _BODY_ROWS]]
        if _is_title(row, usual):
            continue
        if first is None:
            first = number
            # A line of notes may be cut up by the separator, or be a name and a value.
            if after and _usual_names(after[0], wanted) > _usual_names(row, wanted):
                continue
            if _is_header(row, after, wanted):
                return _start_after(row, number, after)
            continue
        stands_out = _usual_names(row, wanted) >= min(2, usual) or _follows_notes(rows, number, wanted)
        if stands_out and (usual > 1 or place < 3) and _is_header(row, after, wanted):
            return _start_after(row, number, after)
    return Start([], _end_of_title(rows, first or 0), width)


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def _is_title(row: Row, usual: int) -> bool:
    if usual > 1 and row[0].startswith("# "):
        return not _usual_names(row, ())
    return _filled(row) == 1 and (usual > 2 or (usual == 2 and bool(row[0]) and not _usual_names(row, ())))


def _follows_notes(rows: Sequence[Row], number: int, wanted: Sequence[str]) -> bool:
    """The first row with a usual name, or the first row after the only gap near the top."""
    if _usual_names(rows[number], wanted):
        return number < 8
    gaps = [place for place, row in enumerate(rows[: 2 * _MOST_TITLE_ROWS]) if not _filled(row)]
    return number < 8 and bool(gaps) and gaps[-1] == number - 1 and _filled(rows[number]) > 1


def _end_of_title(rows: Sequence[Row], first: int) -> int:
    """Without a header, thin rows at the top are a title only when a blank row sets them off."""
    return first if first and not _filled(rows[first - 1]) else 0


def _usual_names(row: Row, wanted: Sequence[str]) -> int:
    names = (cell.strip() for cell in row if len(cell) < 200)
    return sum(
        name in wanted
        or any(pattern.fullmatch(name) for pattern in (LABEL_NAME, _OTHER_NAME))
        or _names_text(name)
        for name in names
    )


def _names_text(name: str) -> bool:
    """Of several words it is not sure: “No comment” is an answer."""
    return " " not in name and bool(TEXT_NAME.fullmatch(name))


def _is_header(row: Row, after: Sequence[Row], wanted: Sequence[str]) -> bool:
    """Each column votes: a name differs in kind from the cells under it, and a value does not."""
    if [cell for cell in row if cell] == [str(number) for number in range(_filled(row))] and len(row) > 1:
        return True  # What pandas writes for columns without names.
    after = [other for other in after if [cell.strip() for cell in other] != row]
    shift = int(_has_row_names(row, after))
    votes = 0.0
    for place, cell in enumerate(row[:100], shift):
        column = Column.of([other[place] for other in after if place < len(other)])
        if cell:
            votes += _vote(cell, column, wanted, alone=_filled(row) == 1 == len(row))
        elif place == 0 and column.figures > 0.9:
            votes += 1
    return votes > 0


def _vote(cell: str, column: Column, wanted: Sequence[str], alone: bool) -> float:
    if _usual_names([cell], wanted) and not (cell.casefold() in column.values and column.repeats):
        return 3
    if is_figure(cell):
        return -2 if column.figures > 0.5 else 0
    if cell.casefold() in column.values:
        return -2
    if column.figures > 0.9:
        return 2
    words = words_in(cell)
    if column.words >= 3:
        if words <= min(2, column.words / 3) and cell[-1] not in ".!?…。":
            return 1 if not alone or (words <= 1 and column.words >= 5) else 0
        return 0 if cell[-1] in "?:" else -1
    return 1.5 if column.filled and column.repeats and len(column.values) <= 20 else 0


def _has_row_names(header: Row, after: Sequence[Row]) -> bool:
    """R leaves the column of row numbers out of the header."""
    return bool(after) and all(len(row) == len(header) + 1 and row[-1] and row[0].isdigit() for row in after)


def _start_after(header: Row, number: int, after: Sequence[Row]) -> Start:
    header = [""] * _has_row_names(header, after) + header
    return Start(header, number + 1, len(header))
