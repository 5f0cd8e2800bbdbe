"""Word and OpenDocument text: the body, its tables and its notes, with tracked changes accepted."""

import zipfile
from itertools import chain

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.markup import Dialect, paragraphs, tags
from explorer.text.readers.source import Source, zip_member

_WORD = Dialect(
    is_html=False,
    # Deleted and moved text, tab stops, reading aids, and the second copy of each text box.
    hidden=tags("del moveFrom pPr rt Fallback"),
    text_tag="t",
    spaces=tags("br cr tab ptab"),
    blocks=tags("p"),
    characters={"noBreakHyphen": "-"},
)
_OPEN_DOCUMENT = Dialect(
    is_html=False,
    hidden=tags("tracked-changes annotation note-citation binary-data"),
    spaces=tags("s tab line-break"),
    blocks=tags("p h"),
)
_PARTS = {
    "word/document.xml": _WORD,
    "word/footnotes.xml": _WORD,
    "word/endnotes.xml": _WORD,
    "content.xml": _OPEN_DOCUMENT,
}


def read(source: Source, into: Collector) -> Steps[None]:
    with source.open() as file, zipfile.ZipFile(file) as package:
        parts = {name: zip_member(source, package, name) for name in _PARTS if name in package.namelist()}
        text = chain.from_iterable(paragraphs(part.pieces(), _PARTS[name]) for name, part in parts.items())
        yield from into.add_document(text, sum(part.size for part in parts.values()) // 4)
