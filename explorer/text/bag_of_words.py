"""Bag of words: a document is the sum of its words' one-hot vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from explorer.core.arrays import Bools, Floats, Ints, Sparse
from explorer.core.corpus import Tokens
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.jit import kernel
from explorer.core.language import mark
from explorer.core.parallel import balanced_spans, spans
from explorer.core.progress import Progress, Steps, part
from explorer.text.sparse import from_blocks

Weighting = Literal["counts", "presence", "tfidf"]
WEIGHTINGS: dict[Weighting, str] = {
    "counts": mark("Counts"),
    "presence": mark("Present or not"),
    "tfidf": mark("Rare words weigh more (TF-IDF)"),
}
IN_ORDER_OF_APPEARANCE_UP_TO = 100


@dataclass(frozen=True, eq=False)
class Bag:
    words: Sequence[str]
    """The columns: a few words in order of first appearance, many with the commonest first."""
    matrix: Sparse
    """Documents x words, float32, with sorted columns."""
    lengths: Floats
    """Of the rows."""
    weighting: Weighting


@dataclass(frozen=True, eq=False)
class SentencePair:
    words: list[str]
    """In order of first appearance."""
    one_hot: tuple[Ints, Ints]
    """Per sentence, a row for each of its words."""
    vectors: Ints
    """2 x words: the sums of those rows."""
    cosine: float | None
    """None if a sentence is empty."""
    averaged_cosine: float | None
    """Of the sentences' mean word vectors. None if a sentence has no word with a vector."""


def bag_of_words(
    tokens: Tokens, weighting: Weighting = "counts", stopped: frozenset[str] = frozenset()
) -> Steps[Bag]:
    """`stopped` is in lower case, as `vocabulary.stop_words` gives it."""
    kept = np.flatnonzero((yield from part(not_stopped(tokens.words, stopped), 0, 0.1)))
    if len(kept) > IN_ORDER_OF_APPEARANCE_UP_TO:
        kept = kept[np.argsort(-tokens.counts[kept], kind="stable")]
    columns = np.full(len(tokens.words), -1, np.int32)
    columns[kept] = np.arange(len(kept))
    matrix = yield from part(count_words(tokens, columns, len(kept)), 0.1, 0.5)
    tfidf = None
    if weighting == "presence":
        matrix.data[:] = 1
    elif weighting == "tfidf" and matrix.nnz:
        from sklearn.feature_extraction.text import TfidfTransformer

        tfidf = TfidfTransformer().fit(matrix)
    lengths = np.zeros(matrix.shape[0], np.float32)
    for start, stop in balanced_spans(matrix.indptr, 1 << 18):
        rows, cells = matrix[start:stop], slice(matrix.indptr[start], matrix.indptr[stop])
        rows.sort_indices()
        rows = rows if tfidf is None else tfidf.transform(rows, copy=False)
        matrix.indices[cells], matrix.data[cells] = rows.indices, rows.data
        lengths[start:stop] = np.sqrt(scipy.sparse.csr_array(rows).power(2).sum(axis=1))
        yield Progress(0.5 + 0.5 * stop / len(lengths))
    return Bag([tokens.words[number] for number in kept.tolist()], matrix, lengths, weighting)


def not_stopped(words: Sequence[str], stopped: frozenset[str]) -> Steps[Bools]:
    kept = np.ones(len(words), np.bool_)
    for start, stop in spans(len(words) if stopped else 0, 100_000):
        kept[start:stop] = [word.lower() not in stopped for word in words[start:stop]]
        yield Progress(stop / len(words))
    return kept


def count_words(tokens: Tokens, columns: Ints, width: int) -> Steps[Sparse]:
    """Documents x `width` counts, with unsorted columns. `columns` is per word; -1 leaves it out."""
    starts = tokens.document_starts
    return from_blocks(
        lambda span: _count_rows(tokens.ids, starts[span[0] : span[1] + 1], columns, width),
        balanced_spans(starts, 1 << 19),
        width,
        len(tokens.ids),
    )


@kernel
def _count_rows(ids: Ints, starts: Ints, columns: Ints, width: int) -> tuple[Ints, Ints, Floats]:
    most = min(starts[-1] - starts[0], (len(starts) - 1) * width)
    sizes, found, counts = np.empty(len(starts) - 1, np.int64), np.empty(most, np.int32), np.zeros(most)
    cell_of = np.full(width, -1, np.int32)  # a cell before the row's first is left from an earlier row
    cells = 0
    for row in range(len(sizes)):
        first = cells
        for position in range(starts[row], starts[row + 1]):
            column = columns[ids[position]]
            if column >= 0:
                if cell_of[column] < first:
                    cell_of[column], found[cells] = cells, column
                    cells += 1
                counts[cell_of[column]] += 1
        sizes[row] = cells - first
    return sizes, found[:cells], counts[:cells].astype(np.float32)


def similar_documents(bag: Bag, document: int, top: int = 10) -> list[tuple[int, float]]:
    """(document, cosine), best first. Never the document itself, nor one that shares no word with it."""
    products = bag.matrix @ bag.matrix[document : document + 1].toarray()[0]
    products[document] = 0
    sharing = np.flatnonzero(products)
    cosines = np.minimum(1, products[sharing] / (bag.lengths[sharing] * bag.lengths[document]))
    best = np.argpartition(-cosines, top)[:top] if len(sharing) > top else np.arange(len(sharing))
    best = best[np.lexsort((best, -cosines[best]))]
    return list(zip(sharing[best].tolist(), cosines[best].tolist(), strict=True))


def compare_sentences(
    first: Sequence[str], second: Sequence[str], embedding: Embedding | None = None
) -> SentencePair:
    """Two short lists of words as bags, and as averages of word vectors."""
    words = list(dict.fromkeys((*first, *second)))
    columns = {word: column for column, word in enumerate(words)}
    identity = np.eye(len(words), dtype=np.int8)
    one_hot = identity[[columns[word] for word in first]], identity[[columns[word] for word in second]]
    vectors = np.array([rows.sum(axis=0) for rows in one_hot])
    averaged = None
    if embedding is not None:
        known = (
            [embedding.index[w] for w in sentence if w in embedding.index] for sentence in (first, second)
        )
        averaged = _cosine(np.array([embedding.vectors[rows].sum(axis=0) for rows in known]))
    return SentencePair(words, one_hot, vectors, _cosine(vectors.astype(float)), averaged)


def _cosine(pair: Floats) -> float | None:
    first, second = unit_rows(pair)
    return float(first @ second) if first.any() and second.any() else None
