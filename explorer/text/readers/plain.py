"""Plain text, and any file whose name does not say what it is. Some turn out to be tables."""

import re
from collections import Counter
from itertools import chain

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.decoding import as_text
from explorer.text.readers.source import Source
from explorer.text.readers.tables.delimited import add_delimited

_SAMPLE_LINES = 200
# What stands before a tab in prose: an indent, a bullet, or the number of a paragraph or verse.
_PARAGRAPH_MARK = re.compile(r"\W*|\W*\w{1,4}[.)]|[\d.:]+[.:]\d+\.?")


def read(source: Source, into: Collector) -> Steps[None]:
    rest = into.decoder.pieces(source.pieces())
    head = next(rest, b"")
    pieces = chain([head], rest)
    has_tab = "\t" in head if isinstance(head, str) else b"\t" in head
    if has_tab and _is_table(as_text(head)):
        yield from add_delimited(map(as_text, pieces), source, into, "\t")
    else:
        yield from into.add_document(pieces, source.size)


def _is_table(head: str) -> bool:
    """Nearly every line has the same number of tabs, and they do more than indent it."""
    lines = [line for line in head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    tabbed = [line for line in lines if "\t" in line.strip()]
    if len(tabbed) < 3:
        return False
    regular = Counter(line.count("\t") for line in tabbed).most_common(1)[0][1]
    marked = sum(bool(_PARAGRAPH_MARK.fullmatch(line.partition("\t")[0][:20])) for line in tabbed)
    title = min(lines.index(tabbed[0]), 3, len(tabbed) // 3)
    return regular >= 0.9 * (len(lines) - title) and marked < len(tabbed) / 2
