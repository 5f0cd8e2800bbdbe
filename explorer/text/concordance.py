"""From tokens back to the text: a word's uses, each in its own sentence."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.corpus import Corpus, Tokens
from explorer.core.documents import Documents
from explorer.core.jit import kernel
from explorer.core.settings import Settings
from explorer.text.cooccurrence import Cooccurrence
from explorer.text.words import segments, words_of

_REACH = 30  # tokens shown on each side, at most


class Line(NamedTuple):
    before: str
    word: str
    after: str
    source: str


def uses(tokens: Tokens, word: str) -> Ints:
    """The positions of `word` among the tokens."""
    return np.flatnonzero(tokens.ids == tokens.index.get(word, -1))


def uses_together(tokens: Tokens, corpus: Corpus, counts: Cooccurrence, word: int, context: int) -> Ints:
    """The positions, among the tokens, of the uses of `word` that added to the cell C[word, context]."""
    kept = np.zeros(len(tokens.words), np.bool_)
    kept[corpus.token_numbers] = True
    pair = (int(corpus.token_numbers[word]), int(corpus.token_numbers[context]))
    return _near(tokens.ids, tokens.sentence_starts, kept, counts.counted, pair, counts.window)


@kernel
def _near(
    ids: Ints, sentence_starts: Ints, kept: Bools, counted: Bools, pair: tuple[int, int], window: int
) -> Ints:
    word, context = pair
    found = [0][:0]
    corpus_position = step = 0
    for sentence in range(len(sentence_starts) - 1):
        last_context = step - window - 1
        waiting = [(0, 0)][:0]  # uses of the word that a later context could still reach
        for position in range(sentence_starts[sentence], sentence_starts[sentence + 1]):
            if not kept[ids[position]]:
                continue
            corpus_position += 1
            if not counted[corpus_position - 1]:
                continue
            if ids[position] == context:
                for earlier_step, earlier in waiting:
                    if step - earlier_step <= window:
                        found.append(earlier)
                waiting.clear()
            if ids[position] == word:
                if step - last_context <= window:
                    found.append(position)
                else:
                    waiting.append((step, position))
            if ids[position] == context:
                last_context = step
            step += 1
    return np.array(found, np.int64)


def lines(documents: Documents, tokens: Tokens, settings: Settings, positions: Iterable[int]) -> list[Line]:
    return [_line(documents, tokens, settings, int(position)) for position in positions]


def _line(documents: Documents, tokens: Tokens, settings: Settings, position: int) -> Line:
    at = int(tokens.offsets[position])
    document = documents.document_at(at)
    sentence = np.searchsorted(tokens.sentence_starts, position, side="right") - 1
    first = max(tokens.sentence_starts[sentence], position - _REACH)
    following = min(tokens.sentence_starts[sentence + 1], position + _REACH + 1)
    stop = min(int(documents.starts[document + 1]), at + 2000)
    if following < len(tokens.offsets):
        stop = min(stop, max(int(tokens.offsets[following]), at + 1))

    before = _tidy(documents.between(max(int(tokens.offsets[first]), at - 2000), at))
    pieces = segments(_tidy(documents.between(at, stop)), settings) or [""]
    # Composing accents can leave an offset a little short, and a Korean stem is not spelt as in the text.
    word = tokens.words[tokens.ids[position]]
    forms = words_of(pieces[:8], settings) if settings.tokenizer != "korean" else []
    place = forms.index(word) if word in forms else 0
    before += "".join(pieces[:place])
    after = "".join(pieces[place + 1 :]).rstrip()
    return Line(before, pieces[place].strip() or word, after, documents.file_of(document).name)


def _tidy(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", unicodedata.normalize("NFC", text))
