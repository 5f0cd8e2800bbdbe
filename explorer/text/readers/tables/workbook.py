"""Excel and OpenDocument spreadsheets. Every visible sheet is a table."""

import datetime
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any

from explorer.core.documents import SkippedFile
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import ZIP_SIGNATURES, Source
from explorer.text.readers.tables.extent import check_extent
from explorer.text.readers.tables.header import Row
from explorer.text.readers.tables.table import NoSuchColumnError, add_table

_ROWS_AT_A_TIME = 1000


def read(source: Source, into: Collector) -> Steps[None]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = b"".join(source.pieces())
    if content.startswith(ZIP_SIGNATURES):
        yield from check_extent(content, source)
    sheets = {}
    with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
        for entry in book.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet and entry.visible == SheetVisibleEnum.Visible:
                sheets[entry.name] = book.get_sheet_by_name(entry.name, load_merged_cells=False)
                yield Progress(0.0)
    yield from _add_sheets({name: sheet for name, sheet in sheets.items() if sheet.start}, source, into)


def _add_sheets(sheets: dict[str, Any], source: Source, into: Collector) -> Steps[None]:
    largest = max((sheet.width * sheet.height for sheet in sheets.values()), default=0)
    first, lacking, skipped = len(into), None, []
    for name, sheet in sheets.items():
        shown = f"{source.name}/{name}"
        if sheet.width <= 2 and sheet.height <= 10 and 5 * sheet.width * sheet.height <= largest:
            skipped.append(SkippedFile(shown, tr("The sheet “{name}” holds only a short note.", name=name)))
            continue
        try:
            yield from add_table(
                _batches(sheet.iter_rows()), source, into, sheet=name if len(sheets) > 1 else ""
            )
        except NoSuchColumnError as error:  # Another sheet may have it.
            lacking = lacking or error
            skipped.append(SkippedFile(shown, error.message))
    if lacking and len(into) == first:
        raise lacking
    into.skipped += skipped


def _batches(rows: Iterator[list[Any]]) -> Iterator[list[Row]]:
    while batch := [list(map(_as_text, row)) for row in islice(rows, _ROWS_AT_A_TIME)]:
        yield batch


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
