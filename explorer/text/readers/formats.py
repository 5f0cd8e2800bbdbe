"""Which reader opens which kind of file."""

from collections.abc import Callable

from explorer.core.progress import Steps
from explorer.text.readers import plain
from explorer.text.readers.collector import Collector
from explorer.text.readers.source import Source

Reader = Callable[[Source, Collector], Steps[None]]

READERS: dict[Reader, tuple[str, ...]] = {
    plain.read: (".txt", ".text"),
}


def reader_for(source: Source) -> Reader:
    return plain.read
