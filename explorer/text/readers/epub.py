"""EPUB books: the chapters in reading order, as one document."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.decoding import Decoder
from explorer.text.readers.source import Source, zip_member
from explorer.text.readers.web_page import page_text

_LONGEST_INDEX = 1 << 23


def read(source: Source, into: Collector) -> Steps[None]:
    with source.open() as file, zipfile.ZipFile(file) as book:
        size = sum(member.file_size for member in book.infolist() if "htm" in member.filename)
        yield from into.add_document(_text(source, book), size)


def _text(source: Source, book: zipfile.ZipFile) -> Iterator[str]:
    chapters = _chapters(book)
    if "META-INF/encryption.xml" in book.namelist():
        locked = _index(book, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
            message = tr("“{name}” is copy-protected.", name=source.name)
            raise ExplorerError(message, tr("Open a copy of the book that has no protection."))
    for chapter in chapters:
        yield from page_text(Decoder(source.name).text(zip_member(source, book, chapter).pieces()))


def _chapters(book: zipfile.ZipFile) -> list[str]:
    path = _index(book, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = _index(book, path)
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href"))))
        for item in package.iterfind(".//{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = (reference.get("idref") for reference in package.iterfind(".//{*}itemref"))
    return list(dict.fromkeys(pages[name] for name in spine if name in pages))


def _index(book: zipfile.ZipFile, name: str) -> Any:
    from lxml import etree

    with book.open(name) as file:
        return etree.fromstring(file.read(_LONGEST_INDEX), etree.XMLParser(resolve_entities=False))
