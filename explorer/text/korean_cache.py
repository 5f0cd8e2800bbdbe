"""Stems on disk, so that a text is analysed only once. A cache that fails only costs time."""

import hashlib
import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from explorer.core.arrays import Bytes, Ints
from explorer.core.places import cache_folder

MOST_BYTES = 500_000_000  # the stems of some 50 million words


class Stems(NamedTuple):
    words: list[str]
    ids: Ints
    offsets: Ints


def cache_key(data: Bytes, cuts: Ints) -> str:
    """Covers all that the stems depend on: the text, its sentences, Kiwi and our own rules."""
    rules = Path(__file__).with_name("korean_worker.py").read_bytes()
    digest = hashlib.sha256(version("kiwipiepy").encode() + rules)
    digest.update(data.data)
    digest.update(cuts.data)
    return digest.hexdigest()


def _path(key: str) -> Path:
    return cache_folder() / "stems" / f"{key}.npz"


def has_stems(key: str) -> bool:
    with suppress(OSError):
        return _path(key).is_file()
    return False


def load_stems(key: str) -> Stems | None:
    with (
        suppress(OSError, ValueError, KeyError, EOFError, BadZipFile),
        _path(key).open("rb") as file,
        np.load(file) as arrays,
    ):
        stems = Stems(arrays["words"].tobytes().decode().split(), arrays["ids"], arrays["offsets"])
        os.utime(_path(key))
        return stems
    return None


def save_stems(key: str, stems: Stems) -> None:
    with suppress(OSError):
        path = _path(key)
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_stem(uuid4().hex)
        words = np.frombuffer(" ".join(stems.words).encode(), np.uint8)
        np.savez(unfinished, words=words, ids=stems.ids, offsets=stems.offsets)
        unfinished.replace(path)
        _drop_least_recent(path.parent)


def _drop_least_recent(folder: Path) -> None:
    total = 0
    for path in sorted(folder.glob("*.npz"), key=lambda path: -path.stat().st_mtime_ns):
        size = path.stat().st_size
        if total + size > MOST_BYTES:
            path.unlink()
        else:
            total += size
