"""Rows of a word and its numbers as text: word2vec, GloVe, fastText and the Projector's tensor file."""

import numpy as np

from explorer.core.arrays import Bytes, Floats, Ints
from explorer.core.jit import kernel

_NEWLINE, _SPACE, _MINUS, _PLUS, _POINT, _COMMA, _ZERO, _NINE, _E = b"\n -+.,09e"
_LOWER_CASE = 32
_MOST_EXPONENT = 300
_POWERS = 10.0 ** np.arange(-_MOST_EXPONENT, _MOST_EXPONENT + 1)


def parse_rows(lines: bytes, dimensions: int) -> tuple[list[bytes], Floats]:
    """Whole lines as words and vectors. A row that lacks a number has a NaN."""
    data = np.frombuffer(lines, np.uint8)
    ends = np.flatnonzero(data == _NEWLINE)
    vectors = np.empty((len(ends), dimensions), np.float32)
    letters = np.empty(len(data), np.uint8)
    rows, used = _parse(data, ends, vectors, letters)
    return letters[:used].tobytes().split(b"\n")[:-1], vectors[:rows]


@kernel
def _parse(data: Bytes, ends: Ints, vectors: Floats, letters: Bytes) -> tuple[int, int]:
    """The numbers are taken from the right, so a word may hold spaces or be a number itself."""
    u = np.uint64  # Unsigned indices spare a check for negative ones on every byte.
    row = used = start = 0
    for end in ends:
        at, column = end, vectors.shape[1]
        while True:
            while at > start and data[u(at - 1)] <= _SPACE:
                at -= 1
            if column == 0 or at == start:
                break
            stop = at
            while at > start and data[u(at - 1)] > _SPACE:
                at -= 1
            column -= 1
            vectors[row, column] = _number(data, at, stop)
        if column < vectors.shape[1]:  # Not a blank line.
            if column > 0 or (at == start and np.isnan(vectors[row, 0])):
                vectors[row, 0] = np.nan
                while data[at] > _SPACE:  # Too few numbers: the word was taken for one.
                    at += 1
            for place in range(start, at):
                letters[used] = data[place]
                used += 1
            letters[used] = _NEWLINE
            used += 1
            row += 1
        start = end + 1
    return row, used


@kernel
def _number(data: Bytes, at: int, stop: int) -> float:
    """NaN for anything that is not a number. The byte at `stop` is white space."""
    u = np.uint64
    negative = data[u(at)] == _MINUS
    at += negative | (data[u(at)] == _PLUS)
    value, exponent, first = 0.0, 0, at
    while _ZERO <= data[u(at)] <= _NINE:
        value = value * 10 + (data[u(at)] - _ZERO)
        at += 1
    if data[u(at)] == _POINT or data[u(at)] == _COMMA:
        at += 1
        first += 1
        while _ZERO <= data[u(at)] <= _NINE:
            value = value * 10 + (data[u(at)] - _ZERO)
            exponent -= 1
            at += 1
    if at > first and data[u(at)] | _LOWER_CASE == _E:
        sign = -1 if data[u(at + 1)] == _MINUS else 1
        at += 2 if sign < 0 or data[u(at + 1)] == _PLUS else 1
        written, first = 0, at
        while _ZERO <= data[u(at)] <= _NINE:
            written = min(written * 10 + (data[u(at)] - _ZERO), 10_000)
            at += 1
        exponent += sign * written
    if at == first or at != stop:
        return np.nan
    value *= _POWERS[u(min(max(exponent, -_MOST_EXPONENT), _MOST_EXPONENT) + _MOST_EXPONENT)]
    return -value if negative else value
