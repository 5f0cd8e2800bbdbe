"""Bytes to text, a piece at a time. chardet names the encoding unless the user did."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.settings import Settings

_SAMPLE = 1 << 16
_LEAST_CONFIDENCE = 0.2
_TELLING_BYTE = re.compile(rb"[\x00\x1b\x80-\xff]")


def check_encodings(settings: Settings) -> None:
    for name in filter(None, (settings.encoding, *dict(settings.file_encodings).values())):
        try:
            b"text".decode(name, "replace")
        except (LookupError, ValueError):
            examples = "utf-8, utf-16, cp1252, cp949, shift_jis, gb18030, big5, cp1251, cp1250, mac_roman"
            hint = tr("Choose one such as: {choices}.", choices=examples)
            raise ExplorerError(tr("There is no encoding called “{name}”.", name=name), hint) from None


class Decoder:
    """Decodes one file. Line ends become "\\n", and bytes that the encoding lacks become U+FFFD."""

    def __init__(self, name: str, chosen: str = "") -> None:
        self.encoding = codecs.lookup(chosen).name if chosen else ""
        self.unsure = False
        self._name = name
        self._decoder: io.IncrementalNewlineDecoder | None = None

    def text(self, pieces: Iterable[bytes]) -> Iterator[str]:
        return map(as_text, self.pieces(pieces))

    def pieces(self, pieces: Iterable[bytes]) -> Iterator[str | bytes]:
        """Like `text`, but leading pieces of plain ASCII, which need no decoding, stay bytes."""
        pieces, held = iter(pieces), b""
        for piece in pieces:
            if self._decoder:
                yield self._clean(self._decoder.decode(piece))
            elif self.encoding or not piece.isascii() or b"\0" in piece or b"\x1b" in piece:
                piece = held + piece + next(pieces, b"")
                self._decoder, held = self._start(piece), b""
                yield self._clean(self._decoder.decode(piece))
            else:
                piece = held + piece
                held = b"\r" if piece.endswith(b"\r") else b""
                if b"\r" in piece:
                    piece = piece.removesuffix(b"\r").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                yield piece
        yield self._clean(self._decoder.decode(b"", True)) if self._decoder else b"\n" * len(held)
        self.encoding = self.encoding or "utf-8"

    def mismatch(self) -> ExplorerError:
        message = tr("“{name}” is not written in {encoding}.", name=self._name, encoding=self.encoding)
        return ExplorerError(message, tr("Choose another encoding, or leave it automatic."))

    def _start(self, piece: bytes) -> io.IncrementalNewlineDecoder:
        self.encoding = self.encoding or self._detect(piece)
        try:
            codecs.getincrementaldecoder(self.encoding)("replace").decode(piece[:8])
        except UnicodeError:  # UTF-16 and UTF-32 insist on a byte order mark.
            raise self.mismatch() from None
        return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)("replace"), True)

    def _detect(self, piece: bytes) -> str:
        import chardet

        # A long opening in ASCII says nothing about the encoding, so the sample starts near its end.
        telling = _TELLING_BYTE.search(piece)
        start = max(0, telling.start() - _SAMPLE // 8) if telling else 0
        era = chardet.EncodingEra.MODERN_WEB
        guess = chardet.detect(piece[start:], encoding_era=era, max_bytes=_SAMPLE, prefer_superset=True)
        if guess["encoding"] is None:
            message = tr("“{name}” is not a text file.", name=self._name)
            raise ExplorerError(message, tr("Open text, a table, or a Word, PDF, HTML or EPUB file."))
        self.unsure = guess["confidence"] < _LEAST_CONFIDENCE
        return codecs.lookup(guess["encoding"]).name

    def _clean(self, text: str) -> str:
        self.unsure = self.unsure or "\ufffd" in text
        # Files that were joined end to end carry a byte order mark in the middle, too.
        return text.replace("\ufeff", "").replace("\0", "")


def as_text(piece: str | bytes) -> str:
    return piece if isinstance(piece, str) else piece.decode()


def decoder_for(name: str, settings: Settings) -> Decoder:
    return Decoder(name, dict(settings.file_encodings).get(name) or settings.encoding)


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    """The lines of text that comes in pieces, without their ends."""
    unfinished: list[str] = []
    for piece in pieces:
        *lines, rest = piece.split("\n")
        if lines:
            lines[0] = "".join((*unfinished, lines[0]))
            unfinished.clear()
            yield from lines
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield last
