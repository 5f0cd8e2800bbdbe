"""PDF: lines joined into paragraphs, words mended at hyphens, running heads and page numbers left out."""

import re
import statistics
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps, part
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import Source

_PDFIUM = threading.RLock()  # The library is not thread-safe, even for different files.
_BREAK = "\ufffe"
"""pdfium's mark for a hyphen at the end of a line. It stands in place of the line end, too."""
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*)\ufffe(\w*)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\xad\uffff]")
_UNSPACED_END = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)]*$")
_FULL_LINE = 0.75
_LEAST_PAGES = 3


def read(source: Source, into: Collector) -> Steps[None]:
    pages = yield from part(_pages(source), 0, 0.9)
    if not any(pages):
        message = tr("“{name}” has no text, only pictures: it may be a scan.", name=source.name)
        raise ExplorerError(message, tr("Run it through text recognition (OCR) first."))
    _drop_running_lines(pages)
    compounds: set[str] = set()
    for page in pages:
        compounds.update(
            word.strip(".,;:!?()\"'“”‘’") for word in " ".join(page).lower().split() if "-" in word
        )
        yield Progress(0.9)
    text = (_mended(page, compounds) for page in _joined(pages))
    yield from part(into.add_document(text, sum(len(line) for page in pages for line in page)), 0.9, 1)


def _pages(source: Source) -> Steps[list[list[str]]]:
    import pypdfium2

    pages = []
    with source.open() as file:
        content = file.read()
    with _PDFIUM:
        document = pypdfium2.PdfDocument(content)
        count = len(document)
    try:
        for number in range(count):
            with _PDFIUM:
                text = re.sub("[\ufffe\x02]", f"{_BREAK}\n", _page_text(document[number]))
            text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
            pages.append(
                list(filter(None, (_UNPRINTABLE.sub("", line).strip() for line in text.splitlines())))
            )
            yield Progress((number + 1) / count)
    finally:
        with _PDFIUM:
            document.close()
    return pages


def _page_text(page: Any) -> str:
    try:
        return page.get_textpage().get_text_range()
    finally:
        page.close()


def _drop_running_lines(pages: list[list[str]]) -> None:
    """A first or last line that, but for its digits, stands on many pages."""

    def pattern(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    for edge in (0, -1, 0, -1):
        counts = Counter(pattern(page[edge]) for page in pages if len(page) > 1)
        for page in pages:
            if len(page) > 1 and counts[pattern(page[edge])] >= max(_LEAST_PAGES, len(pages) / 3):
                del page[edge]


def _joined(pages: list[list[str]]) -> Iterator[str]:
    """Each page's text. A paragraph goes on where a line is full, or the next opens in lower case."""
    pages = [page for page in pages if page]
    pages[-1][-1] = pages[-1][-1].replace(_BREAK, "-")
    carried = ""
    for page, next_page in zip(pages, [*pages[1:], [""]], strict=True):
        full = _FULL_LINE * statistics.median_high(sorted(map(len, page))[len(page) // 2 :])
        parts, carried = [carried], ""
        for line, following in zip(page, [*page[1:], next_page[0]], strict=True):
            ended = bool(_SENTENCE_END.search(line))
            if following and (line[-1] == _BREAK or re.fullmatch(r"[^\W\d]-", line[-2:])):
                parts.append(line[:-1] + _BREAK)
            elif following and (len(line) >= full or (following[0].islower() and not ended)):
                parts.append(line + ("" if _UNSPACED_END.match(line[-1]) else " "))
            else:
                parts.append(line + "\n\n")
        if parts[-1].endswith(_BREAK):
            carried = parts.pop()
        yield "".join(parts)


def _mended(text: str, compounds: set[str]) -> str:
    """A hyphen stays before a capital or digit, or where the text has the same word with it elsewhere."""

    def mend(found: re.Match[str]) -> str:
        left, right = found.groups()
        compound = f"{left}-{right}"
        is_compound = compound.lower() in compounds or (left[-1:].islower() and not right[:1].islower())
        return compound if is_compound else left + right

    return _BROKEN_WORD.sub(mend, text)
