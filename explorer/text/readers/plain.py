"""Plain text, and any file whose name does not say what it is."""

from explorer.core.progress import Steps
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import Source


def read(source: Source, into: Collector) -> Steps[None]:
    yield from into.add_document(into.decoder.pieces(source.pieces()), source.size)
