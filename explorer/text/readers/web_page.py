"""Web pages, without their scripts, styles and menus. Other XML gives the text between its tags."""

import re
from collections.abc import Iterator

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.markup import Dialect, paragraphs, tags
from explorer.text.readers.source import Source

HTML = Dialect(
    is_html=True,
    hidden=tags("head script style noscript template svg nav select button iframe rt rp"),
    spaces=tags("br"),
    inline=tags(
        "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q rb ruby"
        " s samp small span strike strong sub sup time tt u var wbr"
    ),
)
XML = Dialect(
    False, HTML.hidden - {"head"}, tags("br lb"), HTML.inline | tags("hi emph name persName placeName")
)
# In XHTML these may close themselves, which an HTML parser would take as swallowing the rest of the page.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|iframe|textarea)\b[^<>]*/>", re.IGNORECASE)


def read(source: Source, into: Collector) -> Steps[None]:
    yield from into.add_document(page_text(into.decoder.text(source.pieces())), source.size)


def read_xml(source: Source, into: Collector) -> Steps[None]:
    yield from into.add_document(paragraphs(source.pieces(), XML), source.size)


def page_text(pieces: Iterator[str]) -> Iterator[str]:
    return paragraphs((_SELF_CLOSED.sub("", piece) for piece in pieces), HTML)
