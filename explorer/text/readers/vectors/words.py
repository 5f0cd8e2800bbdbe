"""The words of a vector file, as text."""

from itertools import islice

from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps
from explorer.text.readers import limits
from explorer.text.readers.decoding import Decoder, lines_of
from explorer.text.readers.source import Source

_AT_A_TIME = 10_000
_WORD_COLUMNS = ("word", "words", "token", "term", "name", "text", "label")
_NO_NEWS = Progress(0.0)


def decode_words(spellings: list[bytes], decoder: Decoder) -> Steps[list[str]]:
    """The words are decoded apart from the numbers, which would drown what little they tell chardet."""
    pieces = (b"\n".join(spellings[slice(*span)]) + b"\n" for span in spans(len(spellings), _AT_A_TIME))
    lines = lines_of(decoder.text(piece.translate(None, b"\0\r") for piece in pieces))
    words: list[str] = []
    while batch := list(islice(lines, _AT_A_TIME)):
        words += batch
        yield _NO_NEWS
    if len(words) != len(spellings):
        raise decoder.mismatch()
    return words


def metadata_words(source: Source, decoder: Decoder, rows: int, whole: bool) -> Steps[list[str]]:
    """The Projector's metadata: one column without a header, or several columns with one."""
    lines: list[str] = []
    with limits.plain_failures(source.name):
        waiting = islice(lines_of(decoder.text(limits.bounded(source.pieces(), source.name))), 2 * rows + 100)
        while batch := list(islice(waiting, _AT_A_TIME)):
            lines += batch
            yield _NO_NEWS
    if len(lines) > rows:
        lines = list(filter(None, lines))
    header = lines[0].lower().split("\t") if lines else []
    column = next((header.index(name) for name in _WORD_COLUMNS if name in header), 0)
    if len(lines) != rows and (len(header) > 1 or (len(lines) == rows + 1 and header[0] in _WORD_COLUMNS)):
        del lines[0]
    if len(lines) < rows or (whole and len(lines) > rows):
        message = tr(
            "“{name}” does not list one word for each of the {count:,} vectors.", name=source.name, count=rows
        )
        raise ExplorerError(message, tr("Open the two files that were saved together."))
    return ["".join(line.split("\t")[column : column + 1]) for line in lines[:rows]]
