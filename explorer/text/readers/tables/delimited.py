"""CSV, TSV and their kin."""

import csv
import re
import statistics
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.decoding import lines_of
from explorer.text.readers.source import PIECE, Source
from explorer.text.readers.tables.header import Row
from explorer.text.readers.tables.table import add_table

_NO_SEPARATOR = "\0"
# Commas are common in prose, so another separator wins a tie.
_SEPARATORS = {"\t": 0.3, ";": 0.1, "|": 0.05, ",": 0.0}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_LINES = 200
_LONGEST_CELL = 1 << 24
_MOST_ROWS = 500  # Fewer new lists at a time than set off the garbage collector.

csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))


def read(source: Source, into: Collector) -> Steps[None]:
    yield from add_delimited(into.decoder.text(source.pieces()), source, into)


def add_delimited(pieces: Iterator[str], source: Source, into: Collector, separator: str = "") -> Steps[None]:
    head = next(pieces, "")
    if hint := _EXCEL_HINT.match(head):
        separator, head = hint[1], head[hint.end() :]
    separator = separator or _likely_separator(head, source.suffix)
    yield from add_table(_batches(lines_of(chain([head], pieces)), separator), source, into, separator)


def _likely_separator(head: str, suffix: str) -> str:
    lines = head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    scores = {_NO_SEPARATOR: 0.0}
    for separator, preference in _SEPARATORS.items():
        if separator not in head:
            continue
        rows = [row for row in chain.from_iterable(_batches(lines, separator)) if any(row)]
        split = [row for row in rows if len(row) > 1]
        # Lines that stay whole at the top may be a title; further down they speak against the separator.
        body = rows[min(rows.index(split[0]), 10, len(rows) // 2) :] if split else []
        if len(split) <= 0.6 * len(body):
            continue
        regular = Counter(map(len, split)).most_common(1)[0][1] / len(body)
        tight = sum(not row[1].startswith(" ") for row in split) / len(split)
        is_first = len(rows[0]) > 1 and len(rows[0][0].split()) < 3
        if separator == "\t" or (tight > 0.5 and suffix != ".tsv") or (regular > 0.9 and (is_first or tight)):
            reach = len(split) / len(rows) + 0.35 * (len(rows[0]) > 1)  # A header has the true separator.
            scores[separator] = regular + tight / 2 + preference + reach
    return max(scores, key=scores.__getitem__)


def _batches(lines: Iterable[str], separator: str) -> Iterator[list[Row]]:
    """Rows, about `PIECE` letters of them at a time. Only a cell that opens with a quote needs `csv`."""
    source, again = iter(lines), deque[str]()
    opens_quote = re.compile(f'(?:^|{re.escape(separator)}) ?"').search
    rows: list[Row] = []
    count, width = 10, 0
    while batch := list(islice(source, count)):
        again.extend(batch)
        width = width or statistics.mode(line.count(separator) + 1 for line in batch)
        count = min(_MOST_ROWS, PIECE * len(batch) // (1 + sum(map(len, batch))) + 1)
        while again:
            line = again.popleft()
            if '"' in line and opens_quote(line):
                width = len(rows[-1]) if rows else width
                rows.append(_quoted_row(line, again, source, separator, width))
            else:
                rows.append(line.split(separator))
        width = len(rows[-1])
        yield rows
        rows = []


def _quoted_row(line: str, again: deque[str], source: Iterator[str], separator: str, width: int) -> Row:
    """The row that starts at `line`. A quote that is not properly closed is just a character."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        yield line + "\n"
        while (following := again.popleft() if again else next(source, None)) is not None:
            taken.append(following)
            yield following + "\n"

    for escape in (None, "\\") if '\\"' in line else (None,):
        try:
            row = next(
                csv.reader(
                    lines(), delimiter=separator, strict=True, skipinitialspace=True, escapechar=escape
                )
            )
            if not (separator == "\t" and taken and _are_both_rows(line, taken[-1], width)):
                return row
        except csv.Error:
            pass
        again.extendleft(reversed(taken))
        taken.clear()
    literal = line.split(separator)
    if len(literal) == width or line.count('"') % 2:
        return literal
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _are_both_rows(first: str, last: str, width: int) -> bool:
    """Two stray quotes can pair up across rows, which each have all their tabs and begin alike."""
    are_alike = first.lstrip('"')[:1].isdigit() == last[:1].isdigit()
    return are_alike and first.count("\t") == last.count("\t") == width - 1 > 0
