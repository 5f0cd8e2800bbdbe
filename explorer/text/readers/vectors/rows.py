"""A vector file as blocks of words and their vectors."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.text.readers.vectors.finding import VectorFile, content_of

Block = tuple[list[bytes], Floats]

_LONGEST_ROW = 1 << 20
_MOST_NUMBERS = 1 << 22


def blocks_of(file: VectorFile) -> Iterator[tuple[Block, int]]:
    """Each block, and how many bytes of the file it took."""
    pieces = content_of(file.source)
    first = next(pieces)[file.layout.header_size :]
    binary = file.layout.kind == "binary"
    rest = b""
    for piece in chain([first], pieces, [] if binary else [b"\n"]):
        blocks, rest = (_binary if binary else _text)(rest + piece, file.layout.dimensions)
        for block in blocks:
            yield block, len(piece)
            piece = b""
        if len(rest) > _LONGEST_ROW:
            raise ExplorerError(tr("“{name}” has a row too long to be a vector.", name=file.source.name))


def _text(data: bytes, dimensions: int) -> tuple[Iterator[Block], bytes]:
    data = data.replace(b"\r", b"\n")
    cut = data.rfind(b"\n") + 1
    return _parsed(data[:cut], dimensions), data[cut:]


def _parsed(lines: bytes, dimensions: int) -> Iterator[Block]:
    from explorer.text.readers.vectors.text_rows import parse_rows

    # Every line takes a whole row of memory, however short it is.
    if lines.count(b"\n") * dimensions > _MOST_NUMBERS:
        middle = lines.rfind(b"\n", 0, len(lines) // 2) + 1 or lines.find(b"\n") + 1
        yield from _parsed(lines[:middle], dimensions)
        yield from _parsed(lines[middle:], dimensions)
    else:
        yield parse_rows(lines, dimensions)


def _binary(data: bytes, dimensions: int) -> tuple[Iterator[Block], bytes]:
    words, numbers, at, size = [], [], 0, 4 * dimensions
    while 0 <= (space := data.find(b" ", at)) < len(data) - size:
        words.append(data[at:space].replace(b"\n", b""))
        at = space + 1 + size
        numbers.append(data[space + 1 : at])
    vectors = np.frombuffer(b"".join(numbers), "<f4").reshape(-1, dimensions)
    return iter([(words, vectors)]), data[at:]
