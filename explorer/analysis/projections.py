"""Flat views whose axes mean something. Each returns words x 2, with NaN for a zero vector."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, unit_rows


def principal_axes(vectors: Floats) -> Floats:
    """Columns: the directions in which `vectors` vary, the strongest first."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1]
    strongest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return (axes * np.sign(strongest)).astype(np.float32)


def components(embedding: Embedding, across: int, up: int, from_svd: bool) -> Floats:
    """Two of the SVD's own dimensions; for vectors made another way, two of their principal components."""
    dimensions = embedding.vectors.shape[1]
    if from_svd:
        vectors, axes = embedding.vectors, np.eye(dimensions, dtype=np.float32)
    else:
        common = embedding.units[:20_000]
        vectors, axes = embedding.units - common.mean(axis=0), principal_axes(common)
    axes = np.pad(axes, ((0, 0), (0, 1)))  # a dimension that the model lacks is all zeros
    return _placed(embedding, vectors @ axes[:, np.minimum([across, up], dimensions)])


def meaning_axes(embedding: Embedding, across: tuple[int, int], up: tuple[int, int]) -> Floats:
    """Each axis is the cosine with its second word minus the cosine with its first."""
    units = embedding.units
    return _placed(
        embedding, units @ np.stack([units[high] - units[low] for low, high in (across, up)], axis=1)
    )


def arithmetic_plane(
    embedding: Embedding, added: Sequence[int], taken: Sequence[int], answer: int | None
) -> Floats:
    """Two columns that span the plane in which a sum shows best.

    For `b - a + c ≈ d` its axes follow the sides of the parallelogram: a to b with c to d,
    and a to c with b to d.
    """
    units = embedding.units
    if len(added) == 2 and len(taken) == 1 and answer is not None:
        b, c, a, d = units[[*added, *taken, answer]]
        edges = [unit_rows(b - a) + unit_rows(d - c), unit_rows(c - a) + unit_rows(d - b)]
    else:
        edges = list(units[[*added, *taken]])
    across = unit_rows(edges[0])
    remainders = [edge - (edge @ across) * across for edge in edges[1:]] or [np.zeros_like(across)]
    return np.stack([across, unit_rows(remainders[0])], axis=1)


def in_plane(embedding: Embedding, plane: Floats) -> Floats:
    return _placed(embedding, embedding.units @ plane)


def _placed(embedding: Embedding, points: Floats) -> Floats:
    points[~embedding.usable] = np.nan
    return points


def inside_polygon(points: Floats, outline: Floats) -> Ints:
    """The places in `points` of those within the closed `outline`, by the even-odd rule."""
    near = np.flatnonzero(((points >= outline.min(axis=0)) & (points <= outline.max(axis=0))).all(axis=1))
    near = near[np.argsort(points[near, 1])]
    x, y = points[near].T
    inside = np.zeros(len(near), bool)
    for (x1, y1), (x2, y2) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        band = slice(*np.searchsorted(y, sorted((y1, y2))))
        if y1 != y2:
            inside[band] ^= x[band] < x1 + (y[band] - y1) * (x2 - x1) / (y2 - y1)
    return np.sort(near[inside])
