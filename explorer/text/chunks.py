"""Cuts UTF-8 at white space and numbers the distinct pieces, so that Python meets each only once."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bytes, Ints
from explorer.core.jit import kernel

LONGEST_CHUNK = 1 << 16
_MOST_NEW = 12_000  # per scan, which bounds the Python work between two yields
_NEWLINE = 10
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


class Scan(NamedTuple):
    numbers: Ints
    """Each chunk's number. A line break is a chunk too."""
    offsets: Ints
    new_text: str
    """The chunks met for the first time, in order, each followed by "\\n". A line break shows as " "."""
    stop: int


class ChunkTable:
    """An open-addressing table keyed on 64-bit hashes: two of a million chunks collide once in 10^7 texts."""

    def __init__(self, cut_at_stops: bool) -> None:
        self._cut_at_stops = cut_at_stops
        self._slots: Ints = np.zeros((1 << 16, 2), np.uint64)  # hash, number
        self._known = 0

    def scan(self, data: Bytes, start: int, stop: int) -> Scan:
        """Reads from `start` to the first chunk boundary past `stop`, or less far."""
        if 2 * (self._known + _MOST_NEW) > len(self._slots):
            self._slots = _grown(self._slots)
        numbers, offsets, new, stop, self._known = _scan(
            data, start, stop, self._slots, self._known, self._cut_at_stops
        )
        return Scan(numbers, offsets, new.tobytes().decode("utf-8", "replace"), stop)


@kernel
def _space_width(data: Bytes, at: int) -> int:
    """The length in bytes of the space or control character at `at`; 0 for anything else."""
    byte = data[at]
    if byte <= 32:
        return 1
    if byte < 0xC2 or byte > 0xE3:
        return 0
    if byte == 0xC2:
        return 2 if data[at + 1] <= 0xA0 else 0
    if byte < 0xE1:
        return 0
    code = _three_byte_code(data, at)
    wide = 0x2000 <= code <= 0x200A or code in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)
    return 3 if wide else 0


@kernel
def _three_byte_code(data: Bytes, at: int) -> int:
    return int(data[at] & 15) << 12 | int(data[at + 1] & 63) << 6 | int(data[at + 2] & 63)


@kernel
def _chunk_end(data: Bytes, start: int, cut_at_stops: bool) -> int:
    at = start
    while True:  # the text ends with a line break
        byte = data[at]
        if byte <= 32:
            return at
        if at - start >= LONGEST_CHUNK and byte & 0xC0 != 0x80:
            return at
        if byte >= 0xC2:
            if _space_width(data, at):
                return at
            # Chinese and Japanese put no space after 。！？
            if (
                cut_at_stops
                and byte in (0xE3, 0xEF)
                and _three_byte_code(data, at) in (0x3002, 0xFF01, 0xFF1F)
            ):
                return at + 3
        at += 1


@kernel
def _slot_of(slots: Ints, key: np.uint64) -> np.uint64:
    mask = np.uint64(len(slots) - 1)
    slot = (key ^ key >> np.uint64(29)) & mask
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _grown(slots: Ints) -> Ints:
    larger = np.zeros((4 * len(slots), 2), np.uint64)
    for old in range(len(slots)):
        if slots[old, 0]:
            slot = _slot_of(larger, slots[old, 0])
            larger[slot, 0], larger[slot, 1] = slots[old, 0], slots[old, 1]
    return larger


@kernel
def _scan(
    data: Bytes, at: int, stop: int, slots: Ints, known: int, cut_at_stops: bool
) -> tuple[Ints, Ints, Bytes, int, int]:
    numbers = np.empty(stop - at, np.int32)
    offsets = np.empty(stop - at, np.uint32)
    new = np.empty(_MOST_NEW * 16 + LONGEST_CHUNK + 8, np.uint8)
    found = written = 0
    full = known + _MOST_NEW
    while at < stop and known < full and written < _MOST_NEW * 16:
        space = _space_width(data, at)
        if space and data[at] != _NEWLINE:
            at += space
            continue
        end = at + 1 if space else _chunk_end(data, at, cut_at_stops)
        key = _FNV_START
        for place in range(at, end):
            key = (key ^ np.uint64(data[np.uint64(place)])) * _FNV_PRIME
        slot = _slot_of(slots, key)
        if slots[slot, 0] == 0:
            slots[slot, 0], slots[slot, 1] = key, known
            known += 1
            for place in range(at, end):
                new[written] = max(data[place], 32)
                written += 1
            new[written] = _NEWLINE
            written += 1
        numbers[found], offsets[found] = slots[slot, 1], at
        found += 1
        at = end
    return numbers[:found], offsets[:found], new[:written], at, known
