"""A Project Gutenberg book without its licence, which would otherwise put “donations” on every map."""

import re

from explorer.core.progress import Progress, Steps

_START = re.compile(rb"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*\s*")
_END = re.compile(rb"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG")
_FAREWELL = re.compile(rb"^ *End of (?:the |this )?Project Gutenberg", re.MULTILINE | re.IGNORECASE)
_LONGEST_HEADER = 20_000
_LONGEST_MARK = 600
_STRIDE = 1 << 20


def drop_licence(data: bytearray, start: int) -> Steps[None]:
    """Of the document from `start` on, keeps only the book, or the books if several were joined."""
    opening = _START.search(data, start, start + _LONGEST_HEADER)
    if not opening:
        return
    kept = start
    while opening:
        closing = yield from _find(_END, data, opening.end())
        first, last = opening.end(), closing.start() if closing else len(data)
        opening = yield from _find(_START, data, last)
        if farewell := _FAREWELL.search(data, max(first, last - _LONGEST_MARK), last):
            last = farewell.start()
        for place in range(first, last, _STRIDE):
            piece = data[place : min(place + _STRIDE, last)]
            data[kept : kept + len(piece)] = piece
            kept += len(piece)
    del data[kept:]


def _find(pattern: re.Pattern[bytes], data: bytearray, start: int) -> Steps[re.Match[bytes] | None]:
    for place in range(start, len(data), _STRIDE):
        if found := pattern.search(data, place, place + _STRIDE + _LONGEST_MARK):
            return found
        yield Progress(1.0)
    return None
