"""Markdown as it reads: without its marks, link addresses, front matter and blocks of code."""

import re
from collections.abc import Iterator
from itertools import chain

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.decoding import lines_of
from explorer.text.readers.source import Source
from explorer.text.readers.web_page import page_text

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n[\w-]+ ?[:=].*?\n\1\n", re.DOTALL)
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_SECTION = 1 << 14


def read(source: Source, into: Collector) -> Steps[None]:
    pieces = into.decoder.text(source.pieces())
    lines = lines_of(chain([_FRONT_MATTER.sub("", next(pieces, ""))], pieces))
    yield from into.add_document(page_text(_as_html(lines)), source.size)


def _as_html(lines: Iterator[str]) -> Iterator[str]:
    from markdown_it import MarkdownIt

    # Indented prose is commoner than indented code in the texts that people map.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    references: dict[str, object] = {}
    return (parser.render(section, references) for section in _sections(lines))


def _sections(lines: Iterator[str]) -> Iterator[str]:
    """The lines outside fenced code, cut between paragraphs into pieces that parse in a moment."""
    section: list[str] = []
    size, fence = 0, ""
    for line in lines:
        mark = _FENCE.match(line)
        if fence or mark:
            fence = mark[1] if mark and not fence else "" if mark and mark[1].startswith(fence) else fence
            line = ""
        section.append(line)
        size += len(line) + 1
        if size > (_SECTION if not line else 8 * _SECTION):
            yield "\n".join(section)
            section, size = [], 0
    yield "\n".join(section)
