"""Documents to tokens. Most space-separated chunks repeat, so each distinct one is segmented only once."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, count

import numpy as np

from explorer.core.arrays import Bools, Bytes, Ints
from explorer.core.corpus import Tokens
from explorer.core.documents import Documents
from explorer.core.jit import kernel
from explorer.core.parallel import one_ahead
from explorer.core.progress import Progress, Steps
from explorer.core.settings import Settings
from explorer.text.chunks import ChunkTable, Scan
from explorer.text.words import segments, words_of
from explorer.text.wrapping import wrapping_breaks

END_OF_LINE_WORD = "<eos>"
_STRETCH = 1 << 21
_NO_WORD = -1

_SENTENCE_END = re.compile(r"""[.!?…。！？।॥؟۔]["'”’)\]»」』_*]*\n""")
_ABBREVIATION = re.compile(
    r"""^["'“‘(]*(?=[a-z])(?:(?:[a-z]\.)+|(?:mrs?|ms|messrs|dr|prof|rev|hon|gen|col|capt|lt|sgt|gov|sen|rep|st|mt"""
    r"|jr|sr|vs|inc|corp|co|ltd|fig|vol|pp|cf|jan|feb|aug|sept|oct|nov|dec)\.)\n",
    re.IGNORECASE | re.MULTILINE,
)


class _Lexicon:
    """The words inside each distinct chunk, laid out like the rows of a CSR matrix."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._chunks = self._entries = 0
        self._numbers = defaultdict(count().__next__, {"": _NO_WORD})  # a new word takes the next number
        self.row_starts = np.zeros(1, np.int64)
        self.word_numbers = np.zeros(0, np.int32)
        self.word_offsets = np.zeros(0, np.int32)
        self.ends_sentence = np.zeros(0, np.bool_)

    def __len__(self) -> int:
        return len(self._numbers) - 1

    def words(self) -> list[str]:
        return list(self._numbers)[1:]

    def add(self, chunk_lines: str) -> None:
        text = unicodedata.normalize("NFC", chunk_lines)
        pieces = segments(text, self._settings)
        letters = np.fromiter(map(len, pieces), np.int64, len(pieces))
        letter_starts = np.cumsum(letters) - letters
        encoded = np.frombuffer(text.encode(), np.uint8)
        byte_starts = np.flatnonzero(encoded & 0xC0 != 0x80)[letter_starts]
        is_end = encoded[byte_starts] == ord("\n")

        inner = list(compress(pieces, (~is_end).tolist()))
        forms = words_of(inner, self._settings)
        if self._settings.line_breaks == "eos" and " " in inner:
            forms[inner.index(" ")] = END_OF_LINE_WORD
        numbers = np.full(len(pieces), _NO_WORD, np.int32)
        numbers[~is_end] = np.fromiter(map(self._numbers.__getitem__, forms), np.int32, len(forms))
        is_word = numbers != _NO_WORD
        inner_offsets = byte_starts - np.append(0, byte_starts[is_end] + 1)[np.cumsum(is_end) - is_end]

        self.row_starts = _put(self.row_starts, self._chunks + 1, self._entries + np.cumsum(is_word)[is_end])
        self.ends_sentence = _put(
            self.ends_sentence, self._chunks, self._ends(text, letter_starts[is_end] + 1)
        )
        self.word_numbers = _put(self.word_numbers, self._entries, numbers[is_word])
        self.word_offsets = _put(self.word_offsets, self._entries, inner_offsets[is_word])
        self._chunks += int(is_end.sum())
        self._entries += int(is_word.sum())

    def _ends(self, text: str, line_ends: Ints) -> Bools:
        """Whether each chunk ends a sentence."""
        ends = np.zeros(len(line_ends), np.bool_)
        if self._settings.sentence_ends:
            for pattern, does_end in ((_SENTENCE_END, True), (_ABBREVIATION, False)):
                ends[np.searchsorted(line_ends, [found.end() for found in pattern.finditer(text)])] = does_end
        return ends


def _put(array: np.ndarray, at: int, values: np.ndarray) -> np.ndarray:
    if at + len(values) > len(array):
        array = np.resize(array, 2 * (at + len(values)))
    array[at : at + len(values)] = values
    return array


def tokenise(documents: Documents, settings: Settings) -> Steps[Tokens]:
    data, starts = documents.data, documents.starts
    lexicon = _Lexicon(settings)
    # A token takes at least a byte. Pages that are never written cost no memory.
    ids, offsets = np.empty(len(data), np.int32), np.empty(len(data), np.uint32)
    counts = np.zeros(0, np.int64)
    sentence_starts: list[Ints] = [np.zeros(1, np.int64)]
    document_starts = np.zeros(len(starts), np.int64)
    total = sentence_start = 0
    line_is_blank = True
    for scan, document, wraps in one_ahead(_scans(documents, settings)):
        if scan.new_text:
            lexicon.add(scan.new_text)
        counts = np.pad(counts, (0, len(lexicon) - len(counts)))
        total, line_is_blank, ended = _emit(
            data,
            (scan.numbers, scan.offsets),
            (lexicon.row_starts, lexicon.word_numbers, lexicon.word_offsets, lexicon.ends_sentence),
            (settings.line_breaks in ("auto", "always"), wraps, starts),
            (document, total, sentence_start, line_is_blank),
            (ids, offsets, counts, document_starts),
        )
        sentence_starts.append(ended.copy())
        sentence_start = int(ended[-1]) if len(ended) else sentence_start
        yield Progress(scan.stop / len(data))
    for array in (ids, offsets):
        array.resize(total, refcheck=False)
    return Tokens(lexicon.words(), counts, ids, offsets, np.concatenate(sentence_starts), document_starts)


def _scans(documents: Documents, settings: Settings) -> Iterator[tuple[Scan, int, Ints]]:
    """Each scan, with the document in which it starts and the wrapping line breaks around it."""
    data, table = documents.data, ChunkTable(cut_at_stops=settings.tokenizer != "spaces")
    wraps: Ints = np.zeros(0, np.int64)
    at = stretch_end = 0
    while at < len(data):
        document = documents.document_at(at)
        if at >= stretch_end:
            stretch_end = min(at + _STRETCH, len(data))
            if settings.line_breaks == "auto":
                wraps = wrapping_breaks(data, documents.starts, document, at, stretch_end)
        scan = table.scan(data, at, stretch_end)
        yield scan, document, wraps
        at = scan.stop


@kernel
def _emit(
    data: Bytes,
    chunks: tuple[Ints, Ints],
    lexicon: tuple[Ints, Ints, Ints, Bools],
    breaks: tuple[bool, Ints, Ints],
    state: tuple[int, int, int, bool],
    out: tuple[Ints, Ints, Ints, Ints],
) -> tuple[int, bool, Ints]:
    """Writes out each chunk's words. Returns the new state, and the positions at which sentences ended."""
    chunk_numbers, chunk_offsets = chunks
    row_starts, word_numbers, word_offsets, ends_sentence = lexicon
    lines_end_sentences, wraps, byte_starts = breaks
    document, total, sentence_start, line_is_blank = state
    ids, offsets, counts, document_starts = out
    ended = np.empty(len(chunk_numbers), np.int64)
    sentences = wrap = 0
    for place in range(len(chunk_numbers)):
        chunk, offset = chunk_numbers[place], int(chunk_offsets[place])
        is_line_break = data[offset] == 10
        if not (is_line_break and line_is_blank):
            for entry in range(row_starts[chunk], row_starts[chunk + 1]):
                ids[total], offsets[total] = word_numbers[entry], offset + word_offsets[entry]
                counts[word_numbers[entry]] += 1
                total += 1
        ends = ends_sentence[chunk]
        line_is_blank = is_line_break
        if is_line_break:
            while wrap < len(wraps) and wraps[wrap] < offset:
                wrap += 1
            ends = lines_end_sentences and not (wrap < len(wraps) and wraps[wrap] == offset)
            if offset + 1 == byte_starts[document + 1]:
                document += 1
                document_starts[document] = total
                ends = True
        if ends and total > sentence_start:
            ended[sentences] = sentence_start = total
            sentences += 1
    return total, line_is_blank, ended[:sentences]
