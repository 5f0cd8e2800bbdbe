"""Text as it was read, before any words are made from it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.core.arrays import Bytes, Ints


@dataclass(frozen=True)
class SourceFile:
    """One file that was read. Its documents are `first_document` up to the next file's."""

    name: str
    """As the user would recognise it: relative to the opened folder, with any archive in the path."""
    first_document: int
    encoding: str = ""
    """Empty for formats that carry their own, such as PDF."""
    unsure: bool = False
    """The encoding is a guess that the user should check."""
    columns: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class SkippedFile:
    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class Documents:
    """All the text in one UTF-8 buffer. A document is a file of prose, or a row of a table."""

    data: Bytes
    """Valid UTF-8 with "\\n" line ends. Every document ends with "\\n"."""
    starts: Ints
    """int64, one more than there are documents."""
    files: tuple[SourceFile, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()
    metadata: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Column name to one value per document, "" where a document has none."""
    label_column: str = ""
    """The metadata column that most looks like class labels, if any does."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    def between(self, start: int, stop: int) -> str:
        """The text between two byte offsets, less any character that they cut."""
        return self.data[start:stop].tobytes().decode("utf-8", "ignore")

    def text(self, document: int, most_bytes: int | None = None) -> str:
        start, stop = int(self.starts[document]), int(self.starts[document + 1]) - 1
        return self.between(start, stop if most_bytes is None else min(stop, start + most_bytes))

    def document_at(self, offset: int) -> int:
        return int(np.searchsorted(self.starts, offset, side="right")) - 1

    def file_of(self, document: int) -> SourceFile:
        return self.files[bisect_right(self.files, document, key=lambda file: file.first_document) - 1]

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        name: str = "",
        metadata: Mapping[str, Sequence[str]] | None = None,
        label_column: str = "",
    ) -> "Documents":
        """Documents from text that is already in memory."""
        lines = (text.replace("\r\n", "\n").replace("\r", "\n") + "\n" for text in texts)
        encoded = [text.encode("utf-8", "replace") for text in lines]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        data = np.frombuffer(bytearray().join(encoded), np.uint8)
        return cls(data, starts, (SourceFile(name, 0),), (), metadata or {}, label_column)
