"""Finds the line breaks that only wrap a paragraph, and so do not end a sentence."""

import numpy as np

from explorer.core.arrays import Bytes, Ints
from explorer.core.jit import kernel

_MARGIN = 1 << 14  # bytes read around a stretch, so that its first and last lines are judged in context
_END, _LENGTH, _FIRST_WORD, _CAPITAL, _CLOSED = range(5)


@kernel
def wrapping_breaks(data: Bytes, document_starts: Ints, document: int, start: int, stop: int) -> Ints:
    """Sorted offsets of the wrapping line breaks in and around `data[start:stop]`, which `document` opens."""
    breaks = [0][:0]
    lines = np.empty((stop - start + 2 * _MARGIN, 5), np.uint32)
    while document < len(document_starts) - 1 and document_starts[document] < stop:
        first = max(document_starts[document], start - _MARGIN)
        last = min(document_starts[document + 1], stop + _MARGIN)
        count, stops = _measure_lines(data, first, last, lines)
        width = _wrap_width(lines, count, stops) if count > 1 else 0
        for line in range(count - 1 if width else 0):
            if lines[line + 1, _LENGTH] and _reach(lines, line) > 0.85 * width:
                breaks.append(int(lines[line, _END]))
        document += 1
    return np.array(breaks, np.int64)


@kernel
def _measure_lines(data: Bytes, start: int, stop: int, lines: Ints) -> tuple[int, int]:
    """Fills in a row for each line. Returns the number of lines, and of sentence stops in them."""
    count = stops = column = length = first_word = first_byte = 0
    closed = in_first_word = False
    for at in range(start, stop):
        byte = int(data[np.uint64(at)])
        if byte == 10:
            lines[count, _END], lines[count, _LENGTH], lines[count, _FIRST_WORD] = at, length, first_word
            lines[count, _CAPITAL], lines[count, _CLOSED] = 65 <= first_byte <= 90, closed
            count += 1
            column = length = first_word = 0
        elif byte <= 32:
            column += 1
            in_first_word = False
        elif byte & 0xC0 != 0x80:
            if length == 0:
                first_byte, in_first_word = byte, True
            column += 1
            length = column
            first_word += in_first_word
            is_stop = byte == 46 or byte == 33 or byte == 63
            stops += is_stop
            # A closing quote or bracket leaves a sentence closed.
            closed = is_stop or (closed and (byte == 34 or byte == 39 or byte == 41 or byte == 0xE2))
    return count, stops


@kernel
def _reach(lines: Ints, line: int) -> int:
    """How long the line would be with the next word on it."""
    return int(lines[line, _LENGTH]) + 1 + int(lines[line + 1, _FIRST_WORD])


@kernel
def _wrap_width(lines: Ints, count: int, stops: int) -> int:
    """The column at which these lines were wrapped, or 0 if they were not."""
    # Only a line that breaks off in mid-sentence is evidence.
    open_lines = [
        line
        for line in range(count - 1)
        if lines[line, _LENGTH] >= 20 and lines[line + 1, _LENGTH] and not lines[line, _CLOSED]
    ]
    tally = np.zeros(137, np.int64)
    for line in open_lines:
        tally[min(lines[line, _LENGTH], 136)] += 1
    width, shorter = 0, tally[0]
    while shorter < 0.9 * len(open_lines):
        width += 1
        shorter += tally[width]

    long = full = brimful = capitals = overlong = 0
    for line in open_lines:
        if lines[line, _LENGTH] >= width / 2:
            long += 1
            full += _reach(lines, line) > 0.85 * width
            brimful += _reach(lines, line) > width
            capitals += int(lines[line + 1, _CAPITAL])
    for line in range(count):
        overlong += lines[line, _LENGTH] > 1.2 * width

    plausible = (60 if long < 3 else 28) <= width <= 135 and overlong <= 0.04 * count
    a_list = long >= 3 and capitals > 0.8 * long
    if stops >= long / 12:
        wrapped = full >= 0.8 * long
    else:  # Without punctuation to go by, it takes an exact fit to tell wrapping from a list.
        wrapped = width >= 60 and long >= 5 and brimful >= 0.97 * long
    return width if plausible and wrapped and not a_list else 0
