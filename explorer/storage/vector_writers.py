"""Vectors in the formats that other tools read: word2vec text and binary, and the Embedding Projector's."""

import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from explorer.core.arrays import Bytes, Floats, Ints
from explorer.core.embedding import Embedding
from explorer.core.jit import kernel
from explorer.core.parallel import CORES, in_parallel, spans
from explorer.core.progress import Progress, Steps
from explorer.storage.atomic import atomic_write

_NUMBERS_AT_A_TIME = 200_000
_WIDEST_NUMBER = 16
_WHITESPACE = re.compile(r"\s")
_LOWEST_EXPONENT = -46
_POWERS = 10.0 ** np.arange(_LOWEST_EXPONENT, 56)
_FOUR_DIGITS = (np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + ord("0")).astype(np.uint8)
_MINUS, _PLUS, _POINT, _ZERO, _E, _NEWLINE = b"-+.0e\n"


def write_word2vec_text(embedding: Embedding, path: Path) -> Steps[None]:
    with atomic_write(path) as file:
        file.write(b"%d %d\n" % embedding.vectors.shape)
        yield from _write_rows(file, _single_words(embedding.words), embedding.vectors, " ")


def write_word2vec_binary(embedding: Embedding, path: Path) -> Steps[None]:
    words = _single_words(embedding.words)
    with atomic_write(path) as file:
        file.write(b"%d %d\n" % embedding.vectors.shape)
        for start, stop in _blocks(embedding.vectors):
            rows = zip(words[start:stop], embedding.vectors[start:stop].astype("<f4"), strict=True)
            file.write(b"".join(b"%b %b\n" % (word.encode(), row.tobytes()) for word, row in rows))
            yield Progress(stop / len(words))


def write_projector(embedding: Embedding, path: Path) -> Steps[None]:
    """The numbers in `path`, and the words in `metadata_path(path)`: one column, so without a header."""
    with atomic_write(metadata_path(path)) as metadata, atomic_write(path) as file:
        metadata.write("\n".join((*_single_words(embedding.words), "")).encode())
        metadata.flush()  # A full disk must show before either file is replaced.
        yield from _write_rows(file, None, embedding.vectors, "\t")


def metadata_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}_metadata.tsv")


def _single_words(words: Sequence[str]) -> list[str]:
    """Whitespace as `_`, with more `_` at the end for as long as another word has that spelling."""
    written = list(words)
    spaced = [number for number, word in enumerate(written) if not word or _WHITESPACE.search(word)]
    taken = set(written) if spaced else set()
    for number in spaced:
        word = _WHITESPACE.sub("_", written[number])
        while word in taken:
            word += "_"
        taken.add(word)
        written[number] = word
    return written


def _blocks(vectors: Floats) -> list[tuple[int, int]]:
    return spans(len(vectors), min(5000, _NUMBERS_AT_A_TIME // max(1, vectors.shape[1]) + 1))


def _write_rows(file: BinaryIO, words: list[str] | None, vectors: Floats, separator: str) -> Steps[None]:
    blocks = _blocks(vectors)
    for first, last in spans(len(blocks), 2 * CORES):
        for text in in_parallel(partial(_rows_as_text, words, vectors, separator), blocks[first:last]):
            file.write(text.data)
        yield Progress(last / len(blocks))


def _rows_as_text(words: list[str] | None, vectors: Floats, separator: str, block: tuple[int, int]) -> Bytes:
    rows = np.ascontiguousarray(vectors[slice(*block)], np.float32)
    leads = [(word + separator).encode() for word in words[slice(*block)]] if words else [b""] * len(rows)
    letters = np.frombuffer(b"".join(leads), np.uint8)
    out = np.empty(len(letters) + (rows.size + 1) * _WIDEST_NUMBER, np.uint8)
    starts = np.cumsum([0, *map(len, leads)], dtype=np.int64)
    return out[: _format_rows(letters, starts, rows, rows.view(np.int32), ord(separator), out)]


@kernel
def _format_rows(letters: Bytes, starts: Ints, rows: Floats, bits: Ints, separator: int, out: Bytes) -> int:
    """Each number with nine significant digits, which is what a float32 needs to come back unchanged."""
    u = np.uint64  # Unsigned indices spare a check for negative ones on every byte.
    at = 0
    for row in range(len(rows)):
        for place in range(starts[row], starts[row + 1]):
            out[u(at)] = letters[place]
            at += 1
        for column in range(rows.shape[1]):
            size = abs(np.float64(rows[row, column]))
            out[u(at)] = _MINUS
            at += bits[row, column] < 0
            # The decimal exponent, from the binary one: 1233 / 4096 is log10(2).
            exponent = ((bits[row, column] >> 23 & 255) - 127) * 1233 >> 12
            if size < 1e-37:
                exponent = math.floor(math.log10(size)) if size > 0 else 0
            exponent += size >= _POWERS[u(exponent + 1 - _LOWEST_EXPONENT)]
            digits = np.uint32(min(size * _POWERS[u(8 - exponent - _LOWEST_EXPONENT)] + 0.5, 999_999_999))
            plain = -5 < exponent < 0
            if plain:  # 0.00ddddddddd
                for place in range(5):
                    out[u(at + place)] = _ZERO
                out[u(at + 1)] = _POINT
                at += 1 - exponent
            out[u(at)] = _ZERO + digits // u(100_000_000)
            out[u(at + 1)] = _POINT
            at += 1 if plain else 2
            middle, last = digits // u(10_000) % u(10_000), digits % u(10_000)
            for place in range(4):
                out[u(at + place)] = _FOUR_DIGITS[middle, place]
                out[u(at + 4 + place)] = _FOUR_DIGITS[last, place]
            at += 8
            if exponent != 0 and not plain:  # d.dddddddde+dd
                out[u(at)], out[u(at + 1)] = _E, _MINUS if exponent < 0 else _PLUS
                out[u(at + 2)], out[u(at + 3)] = _ZERO + abs(exponent) // 10, _ZERO + abs(exponent) % 10
                at += 4
            out[u(at)] = separator
            at += 1
        out[u(at - 1)] = _NEWLINE
    return at
