"""One file's bytes, wherever they lie: on disk, compressed, or in an archive."""

import bz2
import gzip
import lzma
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from explorer.text.readers.decoding import Decoder, lines_of

PIECE = 1 << 18
"""Bytes handled at a time: a few milliseconds of any work."""

_COMPRESSIONS: dict[str, tuple[re.Pattern[bytes], Callable[..., Any]]] = {
    ".gz": (re.compile(rb"\x1f\x8b\x08"), gzip.open),
    ".bz2": (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    ".xz": (re.compile(rb"\xfd7zXZ\x00"), lzma.open),
}
COMPRESSION_SUFFIXES = tuple(_COMPRESSIONS)
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
MEDIA = (
    *(
        ".avi",
        ".m4v",
        ".mkv",
        ".mov",
        ".mp4",
        ".webm",
        ".wmv",
        ".aac",
        ".flac",
        ".m4a",
        ".mp3",
        ".ogg",
        ".wav",
    ),
    *(".bmp", ".gif", ".heic", ".jpeg", ".jpg", ".png", ".svg", ".tif", ".tiff", ".webp"),
)
"""Never read, so that recordings beside their transcripts do not use up the limit on size."""
_UTF8_NAME = 0x800
_SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}


@dataclass(frozen=True)
class Source:
    name: str
    suffix: str
    """In lower case, less any suffix of compression."""
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int
    """For a compressed file that was not measured yet, the size on disk."""
    folder: str = ""

    def head(self, size: int = 512) -> bytes:
        with self.open() as file:
            return file.read(size)

    def pieces(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from iter(partial(file.read, PIECE), b"")

    def holding(self, content: bytes) -> "Source":
        return replace(self, open=partial(BytesIO, content), size=len(content))


def file_source(path: Path, name: str, folder: str = "") -> Source:
    return Source(name, suffix_of(path.name), lambda: path.open("rb"), path.stat().st_size, folder)


def member_source(parent: Source, name: str, size: int, open: Callable[[], Any]) -> Source:
    name = shown_name(name).removeprefix("./")
    folder = "/".join(filter(None, (parent.folder, name.rpartition("/")[0])))
    return Source(f"{parent.name}/{name}", suffix_of(name), open, size, folder)


def zip_members(parent: Source, archive: zipfile.ZipFile) -> Iterator[Source]:
    """`zipfile` never gives more bytes than a member declares, so the sizes can be trusted."""
    for name, member in sorted(_zip_names(parent, archive), key=lambda item: in_order(item[0])):
        if not name.endswith("/") and not is_system(name):
            yield member_source(parent, name, member.file_size, partial(archive.open, member))


def _zip_names(parent: Source, archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Windows and macOS write names in their own encoding without saying so; `zipfile` takes it for cp437."""
    members = archive.infolist()
    unmarked = [one for one in members if not one.flag_bits & _UTF8_NAME and not one.filename.isascii()]
    raw = b"\n".join(member.filename.encode("cp437", "replace") for member in unmarked)
    names = dict(zip(unmarked, lines_of(Decoder(parent.name).text([raw])), strict=False))
    return [(names.get(member, member.filename).replace("\\", "/"), member) for member in members]


def zip_member(parent: Source, archive: zipfile.ZipFile, name: str) -> Source:
    return member_source(parent, name, archive.getinfo(name).file_size, partial(archive.open, name))


def decompressed(source: Source, head: bytes) -> Source | None:
    """The content of a gzip, bzip2 or xz file, whatever it is called."""
    for signature, unpack in _COMPRESSIONS.values():
        if signature.match(head):
            return replace(source, open=partial(_open_through, unpack, source))
    return None


@contextmanager
def _open_through(unpack: Callable[..., Any], source: Source) -> Iterator[IO[bytes]]:
    with source.open() as packed, unpack(packed) as file:
        yield file


def suffix_of(name: str) -> str:
    stem, dot, suffix = name.rpartition("/")[2].lower().rpartition(".")
    return suffix_of(stem) if dot + suffix in _COMPRESSIONS else dot + suffix if dot else ""


def shown_name(name: str) -> str:
    """Valid text, with Hangul and accents composed: macOS stores names decomposed."""
    return (
        name if name.isascii() else unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
    )


def is_system(name: str) -> bool:
    """Hidden files, Office's lock files, and what file managers leave behind."""
    parts = (part for part in name.lower().split("/") if part not in (".", ".."))
    return any(part.startswith((".", "~$")) or part in _SYSTEM_NAMES for part in parts)


def in_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts chapter 2 before chapter 10, the same on every system."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
