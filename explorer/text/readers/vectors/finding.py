"""Which of the given files holds the vectors, and which the words that go with a Projector tensor."""

import codecs
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, islice
from pathlib import Path

from explorer.core.errors import ExplorerError
from explorer.text.readers import limits
from explorer.text.readers.source import (
    ZIP_SIGNATURES,
    Source,
    decompressed,
    file_source,
    in_order,
    is_system,
    shown_name,
    zip_members,
)
from explorer.text.readers.vectors.layout import HEAD, UTF16_MARKS, Layout, layout_of

_MOST_FILES = 8
_WORDS_ROLE = re.compile(r"meta(?:data)?|labels?|words|vocab(?:ulary)?")
_TENSOR_ROLE = re.compile(r"tensors?|vectors?|vecs?|embeddings?")
_COMPANION = re.compile(r"(?:^|/)(?:readme|licen[cs]e|copying)[^/]*$|\.(?:json|pbtxt)$", re.IGNORECASE)


@dataclass(frozen=True)
class VectorFile:
    source: Source
    layout: Layout
    words: Source | None = None
    passed_over: tuple[str, ...] = ()
    """Further vector files that were given."""


def find_vectors(paths: Sequence[Path], opened: ExitStack) -> VectorFile | None:
    """None if the paths hold a corpus, even one with a vector file somewhere in it."""
    sources = list(islice(chain.from_iterable(_sources(path, opened) for path in paths), _MOST_FILES + 1))
    if len(sources) > _MOST_FILES:
        return None
    found, others = [], []
    for source in sources:
        if layout := _layout(source):
            found.append(VectorFile(source, layout))
        elif not _COMPANION.search(source.name):
            others.append(source)
    beside = _neighbours(paths[0], opened) if len(sources) == 1 and paths[0].is_file() else iter(())
    if not found:
        return _tensor_for(others[0], beside) if len(others) == 1 else None
    first, rest = found[0], tuple(file.source.name for file in found[1:])
    if first.layout.kind != "tensor":
        return None if others else VectorFile(first.source, first.layout, None, rest)
    if len(others) > len(found):
        return None
    partners = [source for source in chain(others, beside) if _belong_together(first.source, source)]
    return VectorFile(first.source, first.layout, next(iter(partners + others), None), rest)


def content_of(source: Source) -> Iterator[bytes]:
    """The bytes without a byte order mark. PowerShell's UTF-16 becomes UTF-8."""
    pieces = source.pieces()
    first = next(pieces, b"")
    if first.startswith(UTF16_MARKS):
        return (text.encode() for text in codecs.iterdecode(chain([first], pieces), "utf-16", "replace"))
    return chain([first.removeprefix(codecs.BOM_UTF8)], pieces)


def _layout(source: Source) -> Layout | None:
    with limits.plain_failures(source.name):
        return layout_of(next(content_of(source), b"")[:HEAD], source.suffix)


def _tensor_for(words: Source, beside: Iterator[Source]) -> VectorFile | None:
    if words.suffix == ".tsv" and _WORDS_ROLE.search(words.name.lower()):
        for source in beside:
            if _belong_together(source, words) and (layout := _layout(source)) and layout.kind == "tensor":
                return VectorFile(source, layout, words)
    return None


def _belong_together(tensor: Source, words: Source) -> bool:
    """Such as `vectors.tsv` and `metadata.tsv`, or `run.tsv` and `run_metadata.tsv`."""
    return bool(_WORDS_ROLE.search(words.name.lower())) and _bare(tensor.name) == _bare(words.name)


def _bare(name: str) -> str:
    stem = name.lower().rpartition("/")[2].partition(".tsv")[0]
    return re.sub(r"[\W_]", "", _TENSOR_ROLE.sub("", _WORDS_ROLE.sub("", stem)))


def _neighbours(path: Path, opened: ExitStack) -> Iterator[Source]:
    """The other TSV files that may be the file's partner, those named most like it first."""
    with suppress(OSError):
        others = [other for other in path.parent.glob("*.tsv*") if other.name != path.name]
        others = [other for other in others if _bare(other.name) == _bare(path.name) and other.is_file()]
        for other in sorted(others, key=lambda other: _unlikeness(other.name, path.name)):
            with suppress(ExplorerError):
                yield from _sources(other, opened)


def _unlikeness(name: str, given: str) -> tuple[int, str]:
    return -len(os.path.commonprefix([name, given])), name  # noqa: RUF071 (names, not paths)


def _sources(path: Path, opened: ExitStack) -> Iterator[Source]:
    name = shown_name(path.name)
    with limits.plain_failures(name):
        if path.is_dir():
            inside = islice((inner for inner in path.iterdir() if not is_system(inner.name)), _MOST_FILES + 1)
            for inner in sorted(inside, key=lambda inner: in_order(inner.name)):
                yield from _sources(inner, opened) if inner.is_file() else [_not_vectors(inner.name)]
        elif path.exists() and not path.is_file():
            yield _not_vectors(name)
        elif (source := file_source(path, name)).head().startswith(ZIP_SIGNATURES):
            yield from map(_unpacked, zip_members(source, opened.enter_context(zipfile.ZipFile(path))))
        else:
            yield _unpacked(source)


def _unpacked(source: Source) -> Source:
    return decompressed(source, source.head()) or source


def _not_vectors(name: str) -> Source:
    return Source(name, "", BytesIO, 0)
