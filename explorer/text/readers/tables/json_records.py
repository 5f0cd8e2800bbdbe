"""JSON Lines, and JSON that holds a list of records. Nested keys become columns such as `user.name`."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import Source
from explorer.text.readers.tables.table import Table

_BETWEEN_LINES = re.compile(r"[\s,\x1e]+")
_BETWEEN_ITEMS = re.compile(r"[\s,\]]+")
_LIST = re.compile(r"\s*\[")
_LIST_ON_EACH_LINE = re.compile(r"\s*\[[^\n]*\]\s*\n\s*\[")
_ROWS_AT_A_TIME = 1000
_LETTERS_AT_A_TIME = 1 << 21
_LONGEST_RECORD = 1 << 27
_DEEPEST = 8


def read(source: Source, into: Collector) -> Steps[None]:
    table = Table(source, into, " ", {})
    keys: dict[str, None] = {}
    records: list[dict[str, str]] = []

    def add() -> Progress:
        new = [key for key in dict.fromkeys(chain.from_iterable(records)) if key not in keys]
        table.widen(new)
        keys.update(dict.fromkeys(new))
        rows = [[record.get(key, "") for key in keys] for record in records]
        records.clear()
        return table.add(rows)

    letters = 0
    for value in _unwrapped(_values(into.decoder.text(source.pieces()), source)):
        records.append(_record(value))
        letters += sum(map(len, records[-1].values()))
        if len(records) == _ROWS_AT_A_TIME or letters > _LETTERS_AT_A_TIME:
            letters = 0
            yield add()
    yield add()


def _values(pieces: Iterator[str], source: Source) -> Iterator[Any]:
    """One value after another, whether on lines of their own or in a list, without parsing all at once."""
    # The hook changes nothing, but lets other threads run while one large value is parsed.
    decode = json.JSONDecoder(
        strict=False,
        parse_float=str,
        parse_int=str,
        parse_constant=lambda _: None,
        object_hook=lambda record: record,
    )
    text, lines_before = next(pieces, ""), 0
    opening = None if _LIST_ON_EACH_LINE.match(text) else _LIST.match(text)
    between, at = (_BETWEEN_ITEMS, opening.end()) if opening else (_BETWEEN_LINES, 0)
    while True:
        if gap := between.match(text, at):
            at = gap.end()
        try:
            value, at = decode.raw_decode(text, at)
        except json.JSONDecodeError as error:
            more = _more(pieces, len(text) - at)
            if not more and at == len(text):
                return
            if not more or len(text) - at > _LONGEST_RECORD:
                line = lines_before + error.lineno
                message = tr("Line {line:,} of “{name}” is not valid JSON.", line=line, name=source.name)
                raise ExplorerError(message, tr("Mend or delete that line.")) from None
            lines_before += text.count("\n", 0, at)
            text, at = text[at:] + more, 0
        else:
            yield value


def _more(pieces: Iterator[str], least: int) -> str:
    """At least as much again, so that a long record is parsed only a few times."""
    more, size = [], 0
    for piece in pieces:
        more.append(piece)
        size += len(piece)
        if size > least:
            break
    return "".join(more)


def _unwrapped(values: Iterator[Any]) -> Iterator[Any]:
    first = list(islice(values, 2))
    return (
        iter(_records_in(first[0]))
        if len(first) == 1 and isinstance(first[0], dict)
        else chain(first, values)
    )


def _records_in(whole: dict[str, Any]) -> Iterable[Any]:
    """The records of a file that is a single object."""
    parts = list(whole.values())
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    if lists and not any(isinstance(part, str) and part.count(" ") > 10 for part in parts):
        lists.sort(key=len)
        return lists[-1]  # {"data": [record, record]}
    if parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return (
            dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)
        )  # {"column": [cell, cell]}
    if len(parts) > 1 and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if all(map(str.isdecimal, parts[0])):  # {"column": {"0": cell, "1": cell}}, as pandas writes it
            return ({name: cells[row] for name, cells in whole.items()} for row in parts[0])
        return parts  # {"id": record, "id": record}
    return [whole]


def _record(value: Any) -> dict[str, str]:
    if isinstance(value, list):
        value = {f"column {number}": cell for number, cell in enumerate(value, 1)}
    return dict(_cells(value, "" if isinstance(value, dict) else "text", 0))


def _cells(value: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and depth < _DEEPEST:
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else key, depth + 1)
    elif isinstance(value, list) and depth < _DEEPEST:
        merged: dict[str, list[str]] = {}
        for key, cell in chain.from_iterable(_cells(inner, name, depth + 1) for inner in value):
            merged.setdefault(key, []).append(cell)
        for key, cells in merged.items():
            yield key, ("\n" if any(" " in cell for cell in cells) else " ").join(cells)
    elif isinstance(value, str):
        yield name, value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    elif isinstance(value, bool):
        yield name, str(value).lower()
