"""What the heatmaps should show: which words, in which order, of which matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from explorer.analysis.atlas import Atlas
from explorer.analysis.neighbours import nearest_to_word
from explorer.core.arrays import Floats, Ints, Sparse
from explorer.core.embedding import unit_rows
from explorer.core.language import tr
from explorer.pipeline.recipe import Run, needed
from explorer.workspace.state import Focus, MatrixView

MOST_COMPARED = 2000
_NEIGHBOURS = 19
_CONTEXTS = 60


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    title: str
    matrix: Sparse | Floats
    rows: Ints
    """Rows of `matrix`, in the order shown."""
    columns: Ints
    row_words: Sequence[str]
    """By row of `matrix`."""
    column_words: Sequence[str] | None
    """None numbers the columns."""
    scale: Literal["linear", "log", "signed"]
    top: float
    """The value that gets the strongest colour."""
    ends: tuple[str, str]
    """The key's words for the weakest and the strongest colour."""
    square: bool = True
    """Otherwise the columns are widened to fill the view."""

    def row_name(self, row: int) -> str:
        return self.row_words[self.rows[row]]

    def column_name(self, column: int) -> str:
        return str(column + 1) if self.column_words is None else self.column_words[self.columns[column]]

    def value(self, row: int, column: int) -> float:
        return float(self.matrix[self.rows[row], self.columns[column]])

    def places_of(self, focus: Focus) -> list[tuple[int, int]]:
        """(row, column) of a selected cell, or (row, -1) for each selected word."""

        def place(word: str, words: Sequence[str] | None, shown: Ints) -> int:
            found = np.flatnonzero(shown == words.index(word)) if words and word in words else shown[:0]
            return int(found[0]) if len(found) else -1

        rows = [
            place(word, self.row_words, self.rows) for word in focus.every_word[: 6 * (focus.kind != "group")]
        ]
        if focus.kind == ("pair" if self.name == "similarity" else "cell") and rows[0] >= 0:
            return [(rows[0], place(focus.words[1], self.column_words, self.columns))]
        return [(row, -1) for row in rows if row >= 0]

    def cells_in(self, rows: range) -> int:
        """How many stored cells pooling these rows would read."""
        if not isinstance(self.matrix, scipy.sparse.csr_array):
            return 0
        shown = self.rows[rows.start : rows.stop]
        return int((self.matrix.indptr[shown + 1] - self.matrix.indptr[shown]).sum())


def grids(run: Run, atlas: Atlas | None, view: MatrixView) -> list[Grid]:
    """Those of the wanted matrices that the run has so far."""
    vocabulary = run.embedding or needed(run.corpus)
    words, rows = vocabulary.words, _chosen(run, view)
    if not len(rows):
        return []
    order = view.order if view.order != "auto" else _usual_order(run, view)
    wanted = ("counts", "ppmi", "vectors") if view.shown == "steps" else (view.shown,)
    if wanted == ("similarity",):
        rows = rows[:MOST_COMPARED]
    rows = _ordered(run, atlas, rows, order)
    columns = rows if len(rows) == len(words) else _telling_contexts(run, rows)
    made = []
    if "counts" in wanted and run.counts:
        matrix, ends = run.counts.matrix, (tr("never"), tr("often"))
        top = max(_top(matrix, rows, columns, 100), 2)
        made.append(Grid("counts", tr("Counts"), matrix, rows, columns, words, words, "log", top, ends))
    if "ppmi" in wanted and run.ppmi:
        matrix, ends = run.ppmi.matrix, (tr("chance"), tr("special"))
        top = _top(matrix, rows, columns, 98)
        made.append(Grid("ppmi", tr("PPMI"), matrix, rows, columns, words, words, "linear", top, ends))
    if "vectors" in wanted and run.embedding:
        vectors, ends = run.embedding.vectors, (tr("negative"), tr("positive"))
        top = float(np.percentile(np.abs(vectors[rows[:2000]]), 98)) or 1
        title, dimensions = tr("SVD vectors") if run.from_svd else tr("Vectors"), np.arange(vectors.shape[1])
        made.append(
            Grid("vectors", title, vectors, rows, dimensions, words, None, "signed", top, ends, False)
        )
    if "similarity" in wanted and run.embedding:
        units, names = unit_rows(run.embedding.vectors[rows]), [words[row] for row in rows]
        every, ends = np.arange(len(rows)), (tr("less alike"), tr("more alike"))
        title = tr("Similarity (cosine)")
        made.append(Grid("similarity", title, units @ units.T, every, every, names, names, "linear", 1, ends))
    return made


def _chosen(run: Run, view: MatrixView) -> Ints:
    vocabulary = run.embedding or needed(run.corpus)
    if view.rows == "frequent":
        return np.arange(len(vocabulary.words))
    typed = view.words if view.rows == "typed" else view.words[:1]
    rows = [vocabulary.index[word] for word in typed if word in vocabulary.index]
    if view.rows == "neighbours" and rows and run.embedding:
        rows += [vocabulary.index[word] for word, _ in nearest_to_word(run.embedding, rows[0], _NEIGHBOURS)]
    return np.array(rows, np.int64)


def _usual_order(run: Run, view: MatrixView) -> str:
    if run.corpus and len(run.corpus.words) <= 60 and view.rows == "frequent":
        return "appearance"
    return "cluster" if view.shown == "similarity" else "frequency" if view.rows == "frequent" else "given"


def _ordered(run: Run, atlas: Atlas | None, rows: Ints, order: str) -> Ints:
    if order == "appearance" and run.corpus:
        return rows[np.argsort(run.corpus.token_numbers[rows])]
    if order == "cluster" and run.embedding and 2 < len(rows) <= MOST_COMPARED:
        from scipy.cluster.hierarchy import leaves_list, linkage

        return rows[leaves_list(linkage(unit_rows(run.embedding.vectors[rows]), "ward"))]
    if order == "cluster" and atlas and atlas.regions and atlas.embedding is run.embedding:
        levels = (atlas.regions.fine.of_word[rows], atlas.regions.coarse.of_word[rows].astype(np.uint32))
        return rows[np.lexsort(levels)]
    return rows if order == "given" else np.sort(rows)


def _telling_contexts(run: Run, rows: Ints) -> Ints:
    """A few words meet each other too seldom to fill a matrix, so their columns are their best contexts."""
    if run.ppmi is None or run.counts is None:
        return rows
    sample = rows[:300]
    strength = np.sqrt(run.ppmi.matrix[sample].multiply(run.counts.matrix[sample].log1p())).sum(axis=0)
    strongest = np.argsort(-strength, kind="stable")[: max(_CONTEXTS, len(rows))]
    return strongest[: max(np.count_nonzero(strength), 1)]


def _top(matrix: Sparse, rows: Ints, columns: Ints, percentile: float) -> float:
    whole = len(rows) == matrix.shape[0]
    values = (
        matrix.data[: matrix.indptr[min(len(rows), 40)]] if whole else matrix[rows[:300]][:, columns].data
    )
    if whole and percentile < 100:
        values = matrix.data[:: 1 + matrix.nnz // 100_000]
    return float(np.percentile(values, percentile)) if len(values) else 1.0
