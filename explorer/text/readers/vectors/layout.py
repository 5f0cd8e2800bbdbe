"""Tells a vector file from a corpus, and one kind of vector file from another, by how it begins."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

HEAD = 1 << 17
MOST_DIMENSIONS = 10_000
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE_ROWS = 24
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_HEADER = re.compile(rb"\s*([0-9]{1,12})[ \t]+([0-9]{1,5})[ \t]*(?:\r\n|\r|\n)")
_NUMBER = re.compile(rb"[-+]?(?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?|nan|inf)", re.I)
_FRACTION = re.compile(rb"[0-9][.,][0-9]|[0-9][eE]-|\.[0-9]")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Layout:
    kind: Literal["text", "binary", "tensor", "model"]
    """A tensor file has numbers only. A model is fastText's own format, which is not read."""
    dimensions: int = 0
    declared_rows: int | None = None
    header_size: int = 0


def layout_of(head: bytes, suffix: str) -> Layout | None:
    """`head` is the file's first `HEAD` bytes, less any byte order mark."""
    if head.startswith(_FASTTEXT_MODEL):
        return Layout("model")
    header = _HEADER.match(head)
    if header and 0 < int(header[2]) <= MOST_DIMENSIONS:
        count, dimensions, body = int(header[1]), int(header[2]), head[header.end() :]
        rows = _sample(body)
        if 2 * sum(_numbers_in(row[1:]) >= dimensions for row in rows) >= max(1, len(rows)):
            found = _usual_width(rows)
            return Layout("text", found if len(rows) > 2 else dimensions, count, header.end())
        if _is_binary(body, count, dimensions):
            return Layout("binary", dimensions, count, header.end())
        if suffix == ".vec":
            return Layout("text", _usual_width(rows) or dimensions, count, header.end())
    return _without_header(head, suffix)


def _without_header(head: bytes, suffix: str) -> Layout | None:
    rows = _sample(head)
    if (
        suffix == ".tsv"
        and rows
        and all(len(row) == _numbers_in(row) == 1 and b"." in row[0] for row in rows)
    ):
        return Layout("tensor", 1)
    if not rows or 2 * sum(_numbers_in(row[-2:]) == 2 for row in rows) < len(rows):
        return None
    dimensions = _usual_width(rows)
    regular = [row for row in rows if len(row) == dimensions + 1 and _numbers_in(row) >= dimensions]
    if not 0 < dimensions <= MOST_DIMENSIONS or len(regular) < 0.6 * len(rows):
        return None
    fractions = sum(any(map(_FRACTION.search, row[-dimensions:])) for row in regular)
    # Words with a count or a score or two are a table.
    if suffix != ".vec" and 2 * fractions < len(regular) and dimensions < 8:
        return None
    if b"\t" in head and all(_numbers_in(row) == len(row) for row in rows):
        return Layout("tensor", dimensions + 1)
    return Layout("text", dimensions) if dimensions > 1 or suffix == ".vec" else None


def _sample(body: bytes) -> list[list[bytes]]:
    lines = body.splitlines()
    whole = lines[:-1] if len(body) > HEAD // 2 else lines
    filled = [line for line in whole[: 4 * _SAMPLE_ROWS] if line.strip()]
    return [line.split() for line in filled[:_SAMPLE_ROWS]]


def _numbers_in(row: list[bytes]) -> int:
    """How many numbers end the row."""
    return next((count for count, cell in enumerate(reversed(row)) if not _NUMBER.fullmatch(cell)), len(row))


def _usual_width(rows: list[list[bytes]]) -> int:
    return Counter(_numbers_in(row[1:]) for row in rows).most_common(1)[0][0] if rows else 0


def _is_binary(body: bytes, count: int, dimensions: int) -> bool:
    """Raw floats hold control bytes, unless there are very few; then the size must be exactly right."""
    if _CONTROL.search(body):
        return b" " in body[:1000]
    exact = rb"(?:\n?[^ \n]+ .{%d}){%d}\n?" % (4 * dimensions, min(count, 100))
    return count > 0 and not body.isascii() and bool(re.fullmatch(exact, body, re.DOTALL))
