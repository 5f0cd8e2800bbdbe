"""C[i, j]: how often word j stands within `window` words of word i.

Positions are sorted by word once. Each row is then summed in a dense accumulator, so threads share nothing.
"""

from dataclasses import dataclass

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from explorer.core.arrays import Bools, Floats, Ints, Sparse
from explorer.core.corpus import Corpus
from explorer.core.jit import kernel
from explorer.core.parallel import balanced_spans, spans
from explorer.core.progress import Progress, Steps, part
from explorer.core.settings import Settings
from explorer.text.sparse import from_blocks

_STRETCH = 1 << 21
_EDGE = -1  # stands between sentences


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    matrix: Sparse
    """Symmetric, float32 (summed in float64), with sorted columns."""
    row_sums: Floats
    """float64."""
    counted: Bools
    """Per corpus position: whether it survived subsampling."""
    window: int


def keep_chances(counts: Ints, subsample: float) -> Floats:
    """The chance that a use of each word is kept, as in the word2vec program: sqrt(t/f) + t/f."""
    if not subsample:
        return np.ones(len(counts))
    rarity = subsample * counts.sum() / counts
    return np.minimum(1, np.sqrt(rarity) + rarity)


def distance_weights(window: int, weighting: str) -> Floats:
    """What a context word counts for at distance 1, 2, ... `window`."""
    distance = np.arange(1, window + 1)
    return {"flat": np.ones(window), "linear": (window + 1 - distance) / window, "harmonic": 1 / distance}[
        weighting
    ]


def count_pairs(corpus: Corpus, settings: Settings) -> Steps[Cooccurrence]:
    words = len(corpus.words)
    stream, counted, counts = yield from part(_thinned(corpus, settings), 0, 0.15)

    first_use = np.append(0, np.cumsum(counts))
    positions, next_use = np.empty(first_use[-1], np.uint32), first_use.copy()
    for start, stop in spans(len(stream), _STRETCH):
        _sort_by_word(stream, start, stop, next_use, positions)
        yield Progress(0.15 + 0.15 * stop / len(stream))

    weights = distance_weights(settings.window, settings.weighting)
    row_sums = np.zeros(words)
    cost = first_use * 2 * settings.window + np.arange(words + 1) * (words // 64)
    rows = from_blocks(
        lambda span: _count_rows(stream, positions, first_use, weights, span[0], span[1], row_sums),
        balanced_spans(cost, 1 << 20),
        words,
        int(np.minimum(2 * settings.window * counts, words).sum()),
        settings.threads,
    )
    matrix = yield from part(rows, 0.3, 1)
    return Cooccurrence(matrix, row_sums, counted, settings.window)


def _thinned(corpus: Corpus, settings: Settings) -> Steps[tuple[Ints, Bools, Ints]]:
    """The words that survive subsampling, with an edge around every sentence."""
    chances = keep_chances(corpus.counts, settings.subsample).astype(np.float32)
    random = np.random.default_rng(settings.seed)
    stream = np.empty(len(corpus.ids) + len(corpus.sentence_starts) + 1, np.int32)
    counted = np.empty(len(corpus.ids), np.bool_)
    counts = np.zeros(len(corpus.words), np.int64)
    state = (0, 0)
    for start, stop in spans(len(corpus.ids), _STRETCH):
        draws = random.random(stop - start, np.float32)
        state = _thin(
            corpus.ids, corpus.sentence_starts, chances, draws, start, state, (stream, counted, counts)
        )
        yield Progress(stop / len(corpus.ids))
    stream[state[0]] = _EDGE
    return stream[: state[0] + 1], counted, counts


@kernel
def _thin(
    ids: Ints,
    sentence_starts: Ints,
    chances: Floats,
    draws: Floats,
    start: int,
    state: tuple[int, int],
    out: tuple[Ints, Bools, Ints],
) -> tuple[int, int]:
    stream, counted, counts = out
    written, sentence = state
    for position in range(start, start + len(draws)):
        while sentence_starts[sentence] == position:
            stream[written] = _EDGE
            written += 1
            sentence += 1
        word = ids[position]
        keep = draws[position - start] < chances[word]
        stream[written], counted[position] = word, keep
        counts[word] += keep
        written += keep
    return written, sentence


@kernel
def _sort_by_word(stream: Ints, start: int, stop: int, next_use: Ints, positions: Ints) -> None:
    for position in range(start, stop):
        word = stream[position]
        if word != _EDGE:
            positions[next_use[word]] = position
            next_use[word] += 1


@kernel
def _count_rows(
    stream: Ints, positions: Ints, first_use: Ints, weights: Floats, first: int, last: int, row_sums: Floats
) -> tuple[Ints, Ints, Floats]:
    words = len(row_sums)
    row = np.zeros(words)
    touched = np.zeros(words // 64 + 1, np.uint64)  # one bit a column, so that columns come out sorted
    most = min((first_use[last] - first_use[first]) * 2 * len(weights), (last - first) * words)
    sizes, columns, values = (
        np.empty(last - first, np.int64),
        np.empty(most, np.int32),
        np.empty(most, np.float32),
    )
    cells = 0
    for word in range(first, last):
        for use in range(first_use[word], first_use[word + 1]):
            for direction in (-1, 1):
                position = np.int64(positions[use])
                for weight in weights:
                    position += direction
                    if stream[np.uint64(position)] == _EDGE:
                        break
                    context = np.uint64(stream[np.uint64(position)])
                    row[context] += weight
                    touched[context >> np.uint64(6)] |= np.uint64(1) << (context & np.uint64(63))
        row_start, row_sum = cells, 0.0
        for group in range(len(touched)):
            bits = touched[group]
            while bits:
                column = np.uint64(64 * group) + trailing_zeros(bits)  # type: ignore[call-arg]
                columns[cells], values[cells] = column, row[column]
                row_sum += row[column]
                row[column] = 0
                cells += 1
                bits &= bits - np.uint64(1)
            touched[group] = 0
        sizes[word - first], row_sums[word] = cells - row_start, row_sum
    return sizes, columns[:cells], values[:cells]
