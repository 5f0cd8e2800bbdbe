"""Where readers put what they find: one growing UTF-8 buffer, and what is known about each document."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat

import numpy as np

from explorer.core.documents import SkippedFile, SourceFile
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Progress, Steps
from explorer.core.settings import Settings
from explorer.text.readers import limits
from explorer.text.readers.decoding import Decoder, decoder_for
from explorer.text.readers.gutenberg import drop_licence
from explorer.text.readers.source import Source

_VISIBLE = re.compile(rb"[^\x00-\x20]")


class Collector:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.data = bytearray()
        self.starts = array("q", [0])
        self.files: list[SourceFile] = []
        self.skipped: list[SkippedFile] = []
        """Parts that were left out of files that were read."""
        self.metadata: dict[str, list[str]] = {"file": [], "folder": []}
        self.chosen_label = ""
        """The name of the user's label column, which they may have given by number."""
        self._begin("")

    def __len__(self) -> int:
        return len(self.starts) - 1

    def _begin(self, name: str) -> None:
        self._name = name
        self.decoder: Decoder = decoder_for(name, self.settings)
        self.columns: dict[str, bool] = {}
        """The columns of the file being read, and whether each holds text."""

    @contextmanager
    def file(self, source: Source) -> Iterator[None]:
        """Everything added inside belongs to `source`, and is taken back if reading it fails."""
        self._begin(source.name)
        first, known = len(self), len(self.metadata)
        try:
            with limits.plain_failures(source.name):
                yield
            if len(self) == first:
                raise ExplorerError(tr("“{name}” has no text in it.", name=source.name))
        except ExplorerError:
            del self.data[self.starts[first] :], self.starts[first + 1 :]
            self.metadata = dict(list(self.metadata.items())[:known])
            for values in self.metadata.values():
                del values[first:]
            raise
        self.metadata["file"].extend(repeat(source.name, len(self) - first))
        self.metadata["folder"].extend(repeat(source.folder, len(self) - first))
        texts = tuple(name for name, is_text in self.columns.items() if is_text)
        encoding, unsure = self.decoder.encoding, self.decoder.unsure
        self.files.append(SourceFile(source.name, first, encoding, unsure, tuple(self.columns), texts))

    def add_document(self, pieces: Iterable[str | bytes], expected_size: int) -> Steps[None]:
        """One document of prose, unless it is blank."""
        start = len(self.data)
        for piece in pieces:
            self._write(piece.encode("utf-8", "replace") if isinstance(piece, str) else piece)
            yield Progress(min(1.0, (len(self.data) - start) / max(expected_size, 1)))
        yield from drop_licence(self.data, start)
        if not _VISIBLE.search(self.data, start):
            del self.data[start:]
            return
        if not self.data.endswith(b"\n"):
            self.data += b"\n"
        self.starts.append(len(self.data))

    def add_rows(self, texts: Sequence[str], metadata: Mapping[str, Iterable[str]]) -> None:
        """One document for each text. No text holds a NUL, which marks their ends here."""
        for name, values in metadata.items():
            column = self.metadata.setdefault(name, [])
            column.extend(repeat("", len(self) - len(column)))
            column.extend(values)
        joined = bytearray("\0".join((*texts, "")), "utf-8", "replace")
        codes = np.frombuffer(joined, np.uint8)
        ends = np.flatnonzero(codes == 0)
        codes[ends] = ord("\n")
        self.starts.frombytes((ends.astype(np.int64) + len(self.data) + 1).tobytes())
        self._write(joined)

    def _write(self, text: bytes | bytearray) -> None:
        limits.check_size(len(self.data) + len(text), self._name)
        self.data += text
