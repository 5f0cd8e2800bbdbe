"""Truncated SVD of the PPMI matrix: PPMI ≈ U S Vᵀ, and a word's vector is its row of U * S**p.

Large matrices use randomised subspace iteration (Halko, Martinsson and Tropp 2011).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import ExplorerError
from explorer.core.jit import fast_kernel
from explorer.core.language import tr
from explorer.core.parallel import balanced_spans, in_rounds, spans
from explorer.core.progress import Progress, Steps, part
from explorer.core.settings import Settings
from explorer.methods.ppmi import Ppmi
from explorer.text.sparse import Span

EXACT_UP_TO = 400
_TRANSPOSE_KEPT_UP_TO = 50_000_000  # cells; a larger one is worked out afresh each turn, to save memory
_Rows = tuple[Ints, Ints, Floats]
"""In CSR form: where each row starts, the columns, and the values."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    left: Floats
    """U: words x kept dimensions."""
    values: Floats
    """The non-zero singular values that are known, largest first. An exact SVD knows more than it keeps."""
    energy: float
    """The sum of the squares of the matrix, and so of all its singular values."""

    def vectors(self, power: float) -> Floats:
        return self.left * (self.values[: self.left.shape[1]] ** power).astype(np.float32)


def automatic(method: str, tokens: int, words: int) -> dict[str, Any]:
    """A middling text has too few pairs, so it gets a wide window; a word is thinned past 1,000 uses."""
    return {
        "window": (2, 5, 15, 10, 5)[np.searchsorted([1_000, 200_000, 1_500_000, 5_000_000], tokens, "right")],
        "refinements": 6 if 200_000 <= tokens < 1_500_000 else 4,
        "dimensions": int(np.clip(min(words / 3, 3 * words**0.5), 2, 100)),
        "subsample": float(f"{1000 / tokens:.0e}") if tokens > 10_000 else 0.0,
    }


def compress(ppmi: Ppmi, appearance: Ints, settings: Settings) -> Steps[Spectrum]:
    """Snapshots are `Spectrum`s. `appearance` ranks the words by where they first occur."""
    matrix, dimensions = ppmi.matrix, settings.dimensions
    words = matrix.shape[0]
    if dimensions > words:
        raise ExplorerError(
            tr(
                "{dimensions:,} dimensions cannot be made from {words:,} words.",
                dimensions=dimensions,
                words=words,
            ),
            tr("Choose fewer dimensions, or leave them automatic."),
        )
    if not matrix.nnz:
        raise ExplorerError(
            tr("No two words occur together more often than chance."),
            tr("Words need company: use text with several words in each sentence."),
        )
    energy = sum(float(np.square(matrix.data[a:b]).sum(dtype=float)) for a, b in spans(matrix.nnz, 1 << 20))
    if words <= EXACT_UP_TO:
        left, values = exact(matrix.toarray(), np.argsort(appearance))
        return Spectrum(left[:, :dimensions].astype(np.float32), values, energy)

    def rows_of_matrix(rows: Span) -> _Rows:
        return matrix.indptr[rows[0] : rows[1] + 1], matrix.indices, matrix.data

    def rows_of_transpose(rows: Span) -> _Rows:
        sizes, columns, values = ppmi.transposed_rows(rows)
        return np.append(0, np.cumsum(sizes)).astype(np.int32), columns, values

    transposed = cache(rows_of_transpose) if matrix.nnz <= _TRANSPOSE_KEPT_UP_TO else rows_of_transpose
    cost = matrix.indptr + 40 * np.arange(words + 1)
    blocks = balanced_spans(cost, int(np.clip(cost[-1] // 8, 1 << 14, 1 << 18)))
    # Spare columns speed convergence; a multiple of 16 fills the vector registers.
    width = min(words, (dimensions + 31) // 16 * 16)
    basis = _aligned(words, width)
    np.random.default_rng(settings.seed).standard_normal(dtype=np.float32, out=basis)
    product = _aligned(words, width)
    turns: list[Callable[[Span], _Rows]] = [
        rows_of_matrix,
        *[transposed, rows_of_matrix] * settings.refinements,
    ]
    for turn, factor in enumerate(turns):
        begun, done = turn / len(turns), (turn + 1) / len(turns)
        values = yield from part(_turn(factor, blocks, basis, product, settings.threads), begun, done)
        if turn and turn % 2 == 0:
            spectrum = _leading(basis, values, dimensions, energy)
            yield Progress(done, spectrum)
    return spectrum


def exact(matrix: Floats, order: Ints) -> tuple[Floats, Floats]:
    """U and the non-zero singular values, with U made canonical.

    Within a set of equal values U is fixed only up to a rotation. The first word in `order` is turned onto
    the first axis, the next into the plane of the first two, and so on.
    """
    left, values, _ = np.linalg.svd(matrix.astype(np.float64))
    values = values[values > 1e-6 * values[0]]
    for equal in np.split(np.arange(len(values)), np.flatnonzero(-np.diff(values) > 1e-6 * values[0]) + 1):
        block = left[:, equal]
        axes = np.zeros((0, len(equal)))
        for row in block[order]:
            rest = row - axes.T @ (axes @ row)
            if np.linalg.norm(rest) > 1e-6:
                axes = np.vstack([axes, rest / np.linalg.norm(rest)])
            if len(axes) == len(equal):
                break
        left[:, equal] = block @ axes.T
    left[np.abs(left) < 1e-9] = 0  # rounding noise must not give an empty row a direction
    return left[:, : len(values)], values


def _turn(
    matrix: Callable[[Span], _Rows], blocks: list[Span], basis: Floats, product: Floats, threads: int
) -> Steps[Floats]:
    """Replaces `basis` by the left singular vectors of `matrix @ basis`, and returns their values."""

    def multiply(rows: Span) -> Floats:
        block = product[rows[0] : rows[1]]
        _multiply_rows(*matrix(rows), basis, block)
        return block.T @ block

    grams = yield from part(in_rounds(multiply, blocks, threads), 0, 0.8)
    squares, axes = np.linalg.eigh(np.sum(grams, axis=0, dtype=np.float64))
    squares, axes = squares[::-1], axes[:, ::-1]
    real = squares > 1e-6 * squares[0]  # below this, float32 holds only noise
    values = np.sqrt(np.where(real, squares, 0))
    whiten = (axes * real / np.where(real, values, 1)).astype(np.float32)
    rotate = in_rounds(
        lambda rows: np.matmul(product[slice(*rows)], whiten, out=basis[slice(*rows)]),
        spans(len(basis), 4096),
        threads,
    )
    yield from part(rotate, 0.8, 1)
    return values


def _leading(basis: Floats, values: Floats, dimensions: int, energy: float) -> Spectrum:
    kept = min(dimensions, np.count_nonzero(values))
    # Signs are arbitrary. Fixing them on the commonest words keeps plots from flipping between runs.
    signs = np.where((basis[:EXACT_UP_TO, :kept] ** 3).sum(axis=0) < 0, -1, 1).astype(np.float32)
    return Spectrum(basis[:, :kept] * signs, values[:kept], energy)


def _aligned(rows: int, width: int) -> Floats:
    """A float32 array that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(rows * width + 16, np.float32)
    skip = -room.ctypes.data % 64 // 4
    return room[skip : skip + rows * width].reshape(rows, width)


@fast_kernel
def _multiply_rows(row_starts: Ints, columns: Ints, values: Floats, dense: Floats, out: Floats) -> None:
    width = np.uint64(dense.shape[1])
    total = np.empty(width, np.float32)
    for row in range(len(out)):
        total[:] = 0
        cell, end = row_starts[row], row_starts[row + 1]
        while cell + 4 <= end:  # four cells a pass: their loads overlap, and `total` is stored less often
            a, b = np.uint64(columns[cell]), np.uint64(columns[cell + 1])
            c, d = np.uint64(columns[cell + 2]), np.uint64(columns[cell + 3])
            va, vb, vc, vd = values[cell], values[cell + 1], values[cell + 2], values[cell + 3]
            for k in range(width):
                total[k] += va * dense[a, k] + vb * dense[b, k] + vc * dense[c, k] + vd * dense[d, k]
            cell += 4
        for rest in range(cell, end):
            a, va = np.uint64(columns[rest]), values[rest]
            for k in range(width):
                total[k] += va * dense[a, k]
        for k in range(width):
            out[row, k] = total[k]
