"""calamine holds a sheet's whole rectangle, and aborts the process if that does not fit. So look first."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers.source import Source, zip_member

MOST_CELLS = 30_000_000
_COST_OF_A_COPY = 10  # A repeated cell takes no room in the file, but its own copy of the text in memory.
_EXCEL_SHEET = re.compile(r"xl/worksheets/[^/]*\.xml")
_EXCEL_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')
_OPEN_TAG = re.compile(rb"<table:table(-row|-cell|)(?=[\s/>])([^>]*)>")
_REPEATED = re.compile(rb'-repeated="([0-9]{1,18})"')


def check_extent(content: bytes, source: Source) -> Steps[None]:
    total = 0
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for name in archive.namelist():
            if name == "content.xml" or _EXCEL_SHEET.fullmatch(name):
                count = _open_document_cells if name == "content.xml" else _excel_cells
                total += yield from count(_whole_tags(zip_member(source, archive, name)))
    if total > MOST_CELLS:
        message = tr("“{name}” spans more than {most:,} cells.", name=source.name, most=MOST_CELLS)
        raise ExplorerError(message, tr("Delete stray cells far from the table, or save it as CSV."))


def _whole_tags(source: Source) -> Iterator[bytes]:
    rest = b""
    for piece in source.pieces():
        whole, end, unfinished = (rest + piece).rpartition(b">")
        rest = unfinished[-1000:]
        yield whole + end


def _excel_cells(pieces: Iterator[bytes]) -> Steps[int]:
    rows = columns = 0
    for piece in pieces:
        if cells := _EXCEL_CELL.findall(piece):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        yield Progress(0.0)
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _open_document_cells(pieces: Iterator[bytes]) -> Steps[int]:
    total = row = column = height = rows = columns = 0
    for piece in pieces:
        for kind, attributes in _OPEN_TAG.findall(piece):
            times = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
            if kind == b"-cell":
                column += times
                if b"value-type" in attributes:
                    rows, columns = row, max(columns, column)
                    total += _COST_OF_A_COPY * (height * times - 1)
            elif kind == b"-row":
                row, column, height = row + times, 0, times
            else:
                total += rows * columns
                row = rows = columns = 0
        yield Progress(0.0)
    return total + rows * columns
