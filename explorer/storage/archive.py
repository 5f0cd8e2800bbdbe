"""A zip of arrays, lists and text, written and read a piece at a time so that the window never waits.

Reading trusts nothing: whatever does not fit raises `Damaged`.
"""

import json
import math
import zipfile
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import psutil
from numpy.lib import format as npy
from pydantic import TypeAdapter

from explorer.core.arrays import Bytes
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps

PIECE = 1 << 20
_ITEMS_A_LINE = 5000
_MOST_SQUEEZE = 300  # The level that we write at cannot pass 230, even on a run of one letter.
_STRINGS = TypeAdapter(list[str])


class Damaged(Exception):
    """Its argument names the part that is wrong."""


def require(condition: object, part: str) -> None:
    if not condition:
        raise Damaged(part)


class Writer:
    """Collects members, and then writes them all. A value that is added twice is stored once."""

    def __init__(self) -> None:
        self._members: dict[int, tuple[str, Any]] = {}

    def add(self, name: str, value: np.ndarray | Sequence[Any]) -> str:
        """The suffix picks the form: .npy an array, .txt UTF-8 bytes, .jsonl a list. Returns its name."""
        return self._members.setdefault(id(value), (name, value))[0]

    def write(self, file: IO[bytes], first: str, content: bytes) -> Steps[None]:
        def weight(value: Any) -> int:
            return value.nbytes if isinstance(value, np.ndarray) else 50 * len(value)

        total, done = 1 + sum(weight(value) for _, value in self._members.values()), 0
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(first, content)
            for name, value in self._members.values():
                # Numbers hardly shrink, and stored as they are they read at the speed of the disk.
                archive.compression = zipfile.ZIP_STORED if name.endswith(".npy") else zipfile.ZIP_DEFLATED
                with archive.open(name, "w", force_zip64=weight(value) > 1 << 28) as member:
                    if name.endswith(".npy"):
                        header = {"descr": value.dtype.str, "fortran_order": False, "shape": value.shape}
                        npy.write_array_header_1_0(member, header)
                    for piece in _pieces(value):
                        member.write(_as_bytes(piece))
                        done += weight(piece)
                        yield Progress(done / total)


def _pieces(value: Any) -> list[Any]:
    is_array = isinstance(value, np.ndarray)
    rows = 1 + PIECE // max(value[:1].nbytes, 1) if is_array else _ITEMS_A_LINE
    return [value[start:stop] for start, stop in spans(len(value), rows)]


def _as_bytes(piece: Any) -> bytes:
    return piece.tobytes() if isinstance(piece, np.ndarray) else as_json(list(piece)) + b"\n"


def as_json(value: Any, indent: int | None = None) -> bytes:
    # A file name that the system could not decode is the one kind of string that UTF-8 cannot hold.
    return json.dumps(value, ensure_ascii=False, default=vars, indent=indent).encode("utf-8", "replace")


class Reader:
    def __init__(self, archive: zipfile.ZipFile, file_size: int) -> None:
        self._archive = archive
        self._read: dict[str, Any] = {}
        members = archive.infolist()
        self._total, self._done = 1 + sum(member.file_size for member in members), 0
        require(sum(member.compress_size for member in members) <= file_size, "zip")
        for member in members:
            require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), member.filename)
            require(member.file_size <= _MOST_SQUEEZE * member.compress_size + PIECE, member.filename)
        if self._total > psutil.virtual_memory().available:
            raise MemoryError

    def progress(self, more: int = 0) -> Progress:
        self._done += more
        return Progress(self._done / self._total)

    def _open(self, name: str, suffix: str) -> tuple[IO[bytes], int]:
        require(name.endswith(suffix) and name in self._archive.NameToInfo, name)
        return self._archive.open(name), self._archive.getinfo(name).file_size

    def text(self, name: str) -> Steps[Bytes]:
        if name not in self._read:
            member, size = self._open(name, ".txt")
            self._read[name] = yield from self._bytes(member, size, name)
        require(name.endswith(".txt"), name)
        return self._read[name]

    def items(self, name: str, kind: TypeAdapter[Any] = _STRINGS) -> Steps[list[Any]]:
        key = f"{name} {id(kind)}"
        if key not in self._read:
            found = self._read[key] = []
            member = self._open(name, ".jsonl")[0]
            rest = b""
            while piece := member.read(PIECE):
                *lines, rest = (rest + piece).split(b"\n")
                for line in lines:
                    found += kind.validate_json(line, strict=True)
                    yield self.progress(len(line))
            require(not rest, name)
        return self._read[key]

    def array(
        self,
        name: str,
        dtype: type,
        shape: tuple[int | None, ...],
        low: float = -math.inf,
        high: float = math.inf,
        gaps: bool = False,
    ) -> Steps[Any]:
        """None in `shape` is any length. Every value is finite and within the bounds, or NaN if `gaps`."""
        if name not in self._read:
            member, size = self._open(name, ".npy")
            require(npy.read_magic(member) == (1, 0), name)
            stored_shape, by_columns, stored_type = npy.read_array_header_1_0(member)
            size -= member.tell()
            require(stored_type == dtype and not by_columns, name)
            require(math.prod(stored_shape) * stored_type.itemsize == size, name)
            self._read[name] = (yield from self._bytes(member, size, name)).view(dtype).reshape(stored_shape)
        array = self._read[name]
        require(array.dtype == dtype and array.ndim == len(shape), name)
        require(
            all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)), name
        )
        for start, stop in spans(array.size, 4 * PIECE):
            values = array.ravel()[start:stop]
            values = values[~np.isnan(values)] if gaps else values
            if len(values):
                least, most = float(values.min()), float(values.max())
                require(low <= least and most <= high and math.isfinite(most - least), name)
            yield self.progress()
        return array

    def starts(self, name: str, count: int | None, end: int) -> Steps[Any]:
        """Where each of `count` stretches begins, and then `end`."""
        starts = yield from self.array(name, np.int64, (None if count is None else count + 1,), 0, end)
        require(len(starts) and starts[0] == 0 and starts[-1] == end, name)
        require((starts[1:] >= starts[:-1]).all(), name)
        return starts

    def _bytes(self, member: IO[bytes], size: int, name: str) -> Steps[Bytes]:
        data = np.empty(size, np.uint8)
        for start, stop in spans(size, PIECE):
            piece = member.read(stop - start)
            require(len(piece) == stop - start, name)
            data[start:stop] = np.frombuffer(piece, np.uint8)
            yield self.progress(len(piece))
        return data
