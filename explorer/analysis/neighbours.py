"""Nearest words by cosine. A word is never its own neighbour, and a zero vector has none."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints, Sparse
from explorer.core.embedding import Embedding
from explorer.core.jit import fast_kernel
from explorer.core.parallel import CORES, in_rounds, spans
from explorer.core.progress import Steps


class Scored(NamedTuple):
    word: str
    score: float


def best(words: Sequence[str], scores: Floats, top: int) -> list[Scored]:
    """The highest scores, leaving out any that is -inf. Of equal scores the commoner word comes first."""
    top = min(top, len(scores))
    if top < 1:
        return []
    floor = np.partition(scores, -top)[-top]
    candidates = np.flatnonzero((scores >= floor) & (scores > -np.inf))
    ranked = candidates[np.argsort(-scores[candidates], kind="stable")][:top]
    return [Scored(words[number], float(scores[number])) for number in ranked]


def cosines(embedding: Embedding, vector: Floats) -> Floats:
    """With every word; -inf where either vector is zero."""
    return _cosines(embedding.vectors @ vector, embedding.lengths * np.linalg.norm(vector))


def nearest(embedding: Embedding, vector: Floats, top: int, leave_out: Iterable[int] = ()) -> list[Scored]:
    scores = cosines(embedding, vector)
    scores[list(leave_out)] = -np.inf
    return best(embedding.words, scores, top)


def nearest_to_word(embedding: Embedding, number: int, top: int) -> list[Scored]:
    return nearest(embedding, embedding.vectors[number], top, [number])


def nearest_by_rows(words: Sequence[str], matrix: Sparse, number: int, top: int) -> list[Scored]:
    """The same question put to the rows of the count or PPMI matrix."""
    row = matrix[[number]].toarray()[0]
    products, lengths = _products_and_lengths(matrix.indptr, matrix.indices, matrix.data, row)
    scores = _cosines(products, lengths * lengths[number])
    scores[number] = -np.inf
    return best(words, scores, top)


def _cosines(products: Floats, lengths: Floats) -> Floats:
    scores = np.full(len(products), -np.inf, products.dtype)
    np.divide(products, lengths, out=scores, where=lengths > 0)
    return np.minimum(scores, 1)


@fast_kernel
def _products_and_lengths(
    row_starts: Ints, columns: Ints, values: Floats, row: Floats
) -> tuple[Floats, Floats]:
    products, squares = np.empty(len(row_starts) - 1), np.empty(len(row_starts) - 1)
    for other in range(len(products)):
        product = square = 0.0
        for cell in range(np.uint64(row_starts[other]), np.uint64(row_starts[other + 1])):
            value = np.float64(values[cell])
            product += value * row[np.uint64(columns[cell])]
            square += value * value
        products[other], squares[other] = product, square
    return products, np.sqrt(squares)


def nearest_of_each(
    queries: Floats, candidates: Floats, top: int, threads: int = CORES
) -> Steps[tuple[Ints, Floats]]:
    """Exact neighbours of many unit vectors: (rows of `candidates`, cosines), best first.

    When `queries` is `candidates`, each row is left out of its own list.
    """
    numbers = np.zeros((len(queries), top), np.int32)
    scores = np.full((len(queries), top), -2, np.float32)

    def search(span: tuple[int, int]) -> None:
        rows = slice(*span)
        own = span[0] if queries is candidates else -len(queries)
        for first, last in spans(len(candidates), 1024):  # tiles that stay in the processor's cache
            _keep_best(queries[rows] @ candidates[first:last].T, first, own, numbers[rows], scores[rows])

    yield from in_rounds(search, spans(len(queries), 192), threads)
    return numbers, scores


@fast_kernel
def _keep_best(tile: Floats, first: int, own: int, numbers: Ints, scores: Floats) -> None:
    last = scores.shape[1] - 1
    width = np.uint64(tile.shape[1])
    group = np.uint64(64)
    for row in range(len(tile)):
        for start in range(np.uint64(0), width, group):
            floor, better = scores[row, last], np.int32(0)
            if start + group <= width:  # most groups hold nothing better, which one vector pass shows
                for column in range(group):
                    better = np.int32(better + np.int32(tile[row, np.uint64(start + column)] > floor))
                if better == 0:
                    continue
            for column in range(np.int64(start), np.int64(min(start + group, width))):
                score = tile[row, column]
                if score > scores[row, last] and first + column != own + row:
                    place = last
                    while place > 0 and scores[row, place - 1] < score:
                        scores[row, place], numbers[row, place] = (
                            scores[row, place - 1],
                            numbers[row, place - 1],
                        )
                        place -= 1
                    scores[row, place], numbers[row, place] = score, first + column
