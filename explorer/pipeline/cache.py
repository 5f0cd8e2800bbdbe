"""Stage results by key, bounded by bytes."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np


class StageCache:
    def __init__(self, most_bytes: int = 1 << 30) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[Hashable, tuple[dict[str, Any], int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> dict[str, Any] | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, results: dict[str, Any], in_use: Collection[Hashable] = ()) -> None:
        """Drops the least recently used to make room. What the current run holds costs nothing to keep."""
        with self._lock:
            self._entries[key] = (results, _size(results))
            spare = [old for old in self._entries if old != key and old not in in_use]
            while spare and sum(size for _, size in self._entries.values()) > self._most_bytes:
                del self._entries[spare.pop(0)]

    def keep_sources(self, sources: Collection[str]) -> None:
        """Drops the results of every other source. Once closed, a source is never asked for again."""
        with self._lock:
            for key in [key for key in self._entries if not _mentions(key, sources)]:
                del self._entries[key]


def _mentions(key: Hashable, sources: Collection[str]) -> bool:
    return any(_mentions(part, sources) for part in key) if isinstance(key, tuple) else key in sources


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, list | tuple | Mapping):
        items = value.values() if isinstance(value, Mapping) else value
        return 80 * len(value) if len(value) > 500 else sum(map(_size, items))
    return _size(vars(value)) if hasattr(value, "__dict__") else 64
