"""Excel and OpenDocument spreadsheets. Every visible sheet is a table."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import ZIP_SIGNATURES, Source
from explorer.text.readers.tables.header import Row
from explorer.text.readers.tables.table import NoSuchColumnError, add_table

_ROWS_AT_A_TIME = 1000
_MOST_CELLS = 50_000_000
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')


def read(source: Source, into: Collector) -> Steps[None]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = b"".join(source.pieces())
    if content.startswith(ZIP_SIGNATURES):
        yield from _check_extent(content, source.name)
    first, lacking = len(into), None
    with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name)
            if sheet.start is None:
                continue
            try:
                yield from add_table(
                    _batches(sheet.iter_rows()), source, into, sheet=name if names[1:] else ""
                )
            except NoSuchColumnError as error:  # Another sheet may have it.
                lacking = lacking or error
    if lacking and len(into) == first:
        raise lacking


def _check_extent(content: bytes, name: str) -> Steps[None]:
    """calamine sets memory aside for the whole rectangle of a sheet, and aborts the process if it cannot."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for member in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
            rows = columns = 0
            with archive.open(member) as file:
                tail = b""
                while piece := file.read(1 << 18):
                    if cells := _CELL.findall(tail + piece):
                        rows = max(rows, int(cells[-1][1]))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                    tail = piece[-100:]
                    yield Progress(0.0)
            if rows * columns > _MOST_CELLS:
                message = tr(
                    "A sheet of “{name}” spans more than {most:,} cells.", name=name, most=_MOST_CELLS
                )
                raise ExplorerError(message, tr("Delete stray cells far from the table, or save it as CSV."))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _batches(rows: Iterator[list[Any]]) -> Iterator[list[Row]]:
    while batch := [list(map(_as_text, row)) for row in islice(rows, _ROWS_AT_A_TIME)]:
        yield batch


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
