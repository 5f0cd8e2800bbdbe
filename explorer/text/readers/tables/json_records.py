"""JSON Lines, and JSON that holds a list of records. Nested keys become columns such as `user.name`."""

import json
import re
from collections.abc import Iterator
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
_NO_NEWS = Progress(0.0)
_ROWS_AT_A_TIME = 1000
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

    for value in _unwrapped(_values(into.decoder.text(source.pieces()), source)):
        records.append(_record(value))
        yield add() if len(records) == _ROWS_AT_A_TIME else _NO_NEWS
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
    """The records of a file that is a single object around them."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], dict):
        parts = list(first[0].values())
        lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
        prose = any(isinstance(part, str) and part.count(" ") > 10 for part in parts)
        if lists and not prose:  # {"data": [record, record]}
            return iter(max(lists, key=len))
        if len(parts) > 1 and all(
            isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts
        ):
            if all(map(str.isdecimal, parts[0])):  # {"column": {"0": cell, "1": cell}}, as pandas writes it
                return ({name: cells[row] for name, cells in first[0].items()} for row in parts[0])
            return iter(parts)  # {"id": record, "id": record}
    return chain(first, values)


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
