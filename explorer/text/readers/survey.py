"""Finds every file behind the paths and adds up their unpacked sizes, before any text is kept."""

import os
import tarfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.text.readers import limits
from explorer.text.readers.source import (
    MEDIA,
    ZIP_SIGNATURES,
    Source,
    decompressed,
    file_source,
    in_order,
    is_system,
    member_source,
    shown_name,
    zip_members,
)

# Unpacked bytes are kept up to this much, to save unpacking them again. Beyond it they are only counted.
_MOST_KEPT = 256 << 20
# Documents that are zip files inside, by a member that gives them away.
_PACKAGES = {
    "word/document.xml": ".docx",
    "xl/workbook.xml": ".xlsx",
    "xl/workbook.bin": ".xlsb",
    "ppt/presentation.xml": ".pptx",
    "META-INF/container.xml": ".epub",
}
_NEVER_ARCHIVES = (*_PACKAGES.values(), ".ods", ".odt", ".explorer", ".pages")
_OPEN_DOCUMENTS = {b"opendocument.spreadsheet": ".ods", b"opendocument.text": ".odt"}
_NO_NEWS = Progress(0.0)


class Survey:
    def __init__(self, open_archives: ExitStack) -> None:
        self.sources: list[Source] = []
        self.failures: list[tuple[str, ExplorerError]] = []
        self._open_archives = open_archives
        self._bytes = self._unpacked = self._kept = self._files = 0
        self._seen: set[str] = set()

    def add_paths(self, paths: Sequence[Path]) -> Steps[None]:
        """Names are relative to the one folder opened, or to the folder that several paths share."""
        places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
        for path, place in zip(paths, places, strict=True):
            with limits.plain_failures(shown_name(str(path))):
                place.stat()
        try:
            folders = [place if len(places) == 1 and place.is_dir() else place.parent for place in places]
            root = os.path.commonpath(folders)
        except ValueError:  # On different drives.
            root = ""
        for place in sorted(places, key=lambda place: in_order(place.as_posix())):
            name = (place.relative_to(root) if root else place).as_posix()
            yield from self._add_path(place, os.path.realpath(place), shown_name(name))

    def _add_path(self, path: Path, real: str, name: str) -> Steps[None]:
        if real in self._seen:  # Given twice, or reached again through a link.
            return
        self._seen.add(real)
        yield from self._or_skip(name, self._add_folder_or_file(path, real, name))

    def _add_folder_or_file(self, path: Path, real: str, name: str) -> Steps[None]:
        if path.is_file():
            yield from self._add(file_source(path, name, name.rpartition("/")[0]), 0)
        elif path.is_dir():
            with os.scandir(path) as listing:
                entries = [entry for entry in listing if not is_system(entry.name)]
            for entry in sorted(entries, key=lambda entry: in_order(entry.name)):
                target = os.path.realpath(entry) if entry.is_symlink() else f"{real}{os.sep}{entry.name}"
                inner = f"{name}/{shown_name(entry.name)}".removeprefix("./")
                yield from self._add_path(path / entry.name, target, inner)
        else:
            raise ExplorerError(tr("“{name}” is not an ordinary file or folder.", name=name))

    def _or_skip(self, name: str, steps: Steps[None]) -> Steps[None]:
        self._files += 1
        limits.check_count(self._files, name)
        try:
            with limits.plain_failures(name):
                yield from steps
        except limits.PastLimitError:
            raise
        except ExplorerError as failure:
            self.failures.append((name, failure))
        yield _NO_NEWS

    def _add(self, source: Source, depth: int) -> Steps[None]:
        if depth > limits.MOST_NESTING:
            message = tr(
                "“{name}” lies in more than {most} archives, one inside the other.",
                name=source.name,
                most=limits.MOST_NESTING,
            )
            raise ExplorerError(message, tr("Unpack it first."))
        head = source.head()
        if content := decompressed(source, head):
            yield from self._add((yield from self._measure(content)), depth + 1)
        elif head.startswith(ZIP_SIGNATURES):
            yield from self._add_zip((yield from self._seekable(source, depth)), depth)
        elif head[257:265] in (b"ustar\x0000", b"ustar  \x00"):
            yield from self._add_tar((yield from self._seekable(source, depth)), depth)
        elif head.startswith(b"%PDF-"):  # Mostly fonts and pictures: its text is counted as it is read.
            limits.check_size(source.size, source.name)
            self._accept(replace(source, suffix=".pdf"), 0)
        else:
            self._accept(source, 0 if source.suffix in MEDIA else source.size)

    def _accept(self, source: Source, unpacked_size: int) -> None:
        self._bytes += unpacked_size
        limits.check_size(self._bytes, source.name)
        self.sources.append(source)

    def _measure(self, source: Source) -> Steps[Source]:
        size, kept = 0, BytesIO()
        for piece in source.pieces():
            size += len(piece)
            self._unpacked += len(piece)
            limits.check_size(self._unpacked, source.name)
            if self._kept + size <= _MOST_KEPT:
                kept.write(piece)
            else:
                kept.close()
            yield Progress(size / (size + source.size))  # The whole is not known until the end.
        if kept.closed:
            return replace(source, size=size)
        self._kept += size
        return source.holding(kept.getvalue())

    def _seekable(self, source: Source, depth: int) -> Steps[Source]:
        """An archive is read out of order, which a compressed stream can do only by starting over."""
        if depth == 0:
            return source
        with source.open() as file:
            if isinstance(file, BytesIO):
                return source
        self._kept += source.size
        limits.check_size(self._kept, source.name)
        content = BytesIO()
        for piece in source.pieces():
            content.write(piece)
            yield _NO_NEWS
        return source.holding(content.getvalue())

    def _add_zip(self, source: Source, depth: int) -> Steps[None]:
        with ExitStack() as opened:
            archive = opened.enter_context(zipfile.ZipFile(opened.enter_context(source.open())))
            if any(_claims_the_impossible(member, source.size) for member in archive.infolist()):
                raise zipfile.BadZipFile  # rather than past the limit, which would refuse the other files too
            if suffix := _package_suffix(archive, source.suffix):
                limits.check_size(sum(member.file_size for member in archive.infolist()), source.name)
                texts = (member for member in archive.infolist() if member.filename.endswith(("ml", ".htm")))
                self._accept(replace(source, suffix=suffix), sum(member.file_size for member in texts))
                return
            self._open_archives.push(opened.pop_all())
        for member in zip_members(source, archive):
            yield from self._or_skip(member.name, self._add(member, depth + 1))

    def _add_tar(self, source: Source, depth: int) -> Steps[None]:
        file: IO[bytes] = self._open_archives.enter_context(source.open())
        archive = self._open_archives.enter_context(tarfile.TarFile(fileobj=file))
        members = []
        for entry in archive:
            if entry.isfile() and not is_system(entry.name):
                members.append(
                    member_source(source, entry.name, entry.size, partial(archive.extractfile, entry))
                )
            limits.check_count(len(members), source.name)
            yield _NO_NEWS
        for member in sorted(members, key=lambda member: in_order(member.name)):
            yield from self._or_skip(member.name, self._add(member, depth + 1))


def _claims_the_impossible(member: zipfile.ZipInfo, archive_size: int) -> bool:
    if member.compress_size > archive_size:
        return True
    # Deflate packs 1,032 to 1 at best.
    return member.compress_type <= zipfile.ZIP_DEFLATED and member.file_size > 1032 * (
        member.compress_size + 1
    )


def _package_suffix(archive: zipfile.ZipFile, given: str) -> str:
    """What kind of document the zip file is, or "" for a mere archive."""
    names = set(archive.namelist())
    if given == ".hwpx":  # It has a container file like an EPUB's.
        return given
    if {"mimetype", "content.xml"} <= names:
        with archive.open("mimetype") as file:
            kind = file.read(100)
        return next((suffix for word, suffix in _OPEN_DOCUMENTS.items() if word in kind), ".odp")
    return next(
        (suffix for name, suffix in _PACKAGES.items() if name in names),
        given if given in _NEVER_ARCHIVES else "",
    )
