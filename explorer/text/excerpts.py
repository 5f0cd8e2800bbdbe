"""Parts of a text that has already been cut into words: some of its documents, or a random resample."""

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.corpus import Corpus, Tokens
from explorer.core.jit import kernel
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part

_STRETCH = 1 << 21
_LONGEST_PASSAGE = 200  # tokens
_FEWEST_PASSAGES = 200


def only_documents(tokens: Tokens, wanted: Bools) -> Steps[Tokens]:
    """The other documents become empty, so document numbers and offsets still point into the same text."""
    starts = tokens.document_starts[:-1]
    stops = np.where(wanted, tokens.document_starts[1:], starts)
    document_starts = np.append(0, np.cumsum(stops - starts))
    ids = yield from part(_joined(tokens.ids, starts, document_starts), 0, 0.3)
    offsets = yield from part(_joined(tokens.offsets, starts, document_starts), 0.3, 0.6)
    counts, present = yield from part(_tally(ids, len(tokens.words)), 0.6, 0.8)
    yield from part(_renumber(ids, present, len(tokens.words)), 0.8, 1)
    words = [tokens.words[number] for number in present.tolist()]
    sentence_starts = _sentence_starts(tokens.sentence_starts, starts, document_starts)
    return Tokens(words, counts[present], ids, offsets, sentence_starts, document_starts)


def resampled(corpus: Corpus, seed: int) -> Steps[Corpus]:
    """As many passages as the text has, drawn with replacement (a block bootstrap).

    Passages are drawn rather than sentences, because neighbouring sentences repeat each other's words.
    """
    edges = _passage_edges(corpus.sentence_starts)
    drawn = np.sort(np.random.default_rng(seed).integers(len(edges) - 1, size=len(edges) - 1))
    starts, new_edges = edges[drawn], np.append(0, np.cumsum(np.diff(edges)[drawn]))
    ids = yield from part(_joined(corpus.ids, starts, new_edges), 0, 0.4)
    counts, present = yield from part(_tally(ids, len(corpus.words)), 0.4, 0.7)
    present = present[np.argsort(-counts[present], kind="stable")]
    yield from part(_renumber(ids, present, len(corpus.words)), 0.7, 1)
    words = [corpus.words[number] for number in present.tolist()]
    sentence_starts = _sentence_starts(corpus.sentence_starts, starts, new_edges)
    return Corpus(words, counts[present], ids, sentence_starts, corpus.token_numbers[present])


def _passage_edges(sentence_starts: Ints) -> Ints:
    """Evenly spaced, then moved back to the start of the sentence unless that is further than a passage."""
    total = int(sentence_starts[-1])
    size = min(max(total // _FEWEST_PASSAGES, 20), _LONGEST_PASSAGE)
    even = np.arange(0, total, size)
    own = sentence_starts[np.searchsorted(sentence_starts, even, side="right") - 1]
    return np.append(np.unique(np.where(even - own < size, own, even)), total)


def _joined(values: Ints, starts: Ints, new_edges: Ints) -> Steps[Ints]:
    """Stretches of `values` end to end. Each begins at its `starts`, and lands between two `new_edges`."""
    joined = np.empty(new_edges[-1], values.dtype)
    for first, last in spans(len(joined), _STRETCH):
        _copy(values, starts, new_edges, first, last, joined)
        yield Progress(last / len(joined))
    return joined


@kernel
def _copy(values: Ints, starts: Ints, new_edges: Ints, first: int, last: int, joined: Ints) -> None:
    stretch = 0
    for position in range(first, last):
        while new_edges[stretch + 1] <= position:
            stretch += 1
        joined[position] = values[starts[stretch] + position - new_edges[stretch]]


def _sentence_starts(old: Ints, starts: Ints, new_edges: Ints) -> Ints:
    """Every stretch starts a sentence, and keeps those that started inside it."""
    sizes = np.diff(new_edges)
    starts, edges, sizes = starts[sizes > 0], new_edges[:-1][sizes > 0], sizes[sizes > 0]
    first = np.searchsorted(old, starts, side="right") - 1
    how_many = np.searchsorted(old, starts + sizes) - first
    sentences = np.repeat(first - (np.cumsum(how_many) - how_many), how_many) + np.arange(how_many.sum())
    inside = np.maximum(old[sentences] - np.repeat(starts, how_many), 0)
    return np.append(inside + np.repeat(edges, how_many), new_edges[-1])


def _tally(ids: Ints, words: int) -> Steps[tuple[Ints, Ints]]:
    """Each word's count, and the words that occur, in order of first appearance."""
    counts, order, found = np.zeros(words, np.int64), np.empty(words, np.int64), 0
    for first, last in spans(len(ids), _STRETCH):
        found = _count(ids[first:last], counts, order, found)
        yield Progress(last / len(ids))
    return counts, order[:found]


@kernel
def _count(ids: Ints, counts: Ints, order: Ints, found: int) -> int:
    for word in ids:
        if counts[word] == 0:
            order[found] = word
            found += 1
        counts[word] += 1
    return found


def _renumber(ids: Ints, present: Ints, words: int) -> Steps[None]:
    """In place: each word's new number is its place in `present`."""
    numbers = np.zeros(words, ids.dtype)
    numbers[present] = np.arange(len(present))
    for first, last in spans(len(ids), _STRETCH):
        ids[first:last] = numbers[ids[first:last]]
        yield Progress(last / len(ids))
