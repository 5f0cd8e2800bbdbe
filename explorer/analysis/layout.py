"""The cluster layout: the commonest words by t-SNE, and the rest among their nearest neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.analysis import tsne
from explorer.analysis.neighbours import nearest_of_each
from explorer.analysis.projections import principal_axes
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, finish, part

LAID_OUT_FIRST = 15_000
_ROUND = 10  # steps between snapshots


@dataclass(frozen=True, eq=False)
class Layout:
    points: Floats
    """float32, words x 2, centred, with a root-mean-square radius of 1. NaN for a word with no place."""
    anchors: Ints
    """The words that t-SNE placed."""
    neighbours: Ints
    """Each anchor's true neighbours, as places in `anchors`, best first."""


def lay_out(embedding: Embedding, members: Ints | None = None, start: Floats | None = None) -> Steps[Layout]:
    """Snapshots are `Layout`s. `start` holds earlier positions to keep close to, NaN where there is none."""
    usable = np.flatnonzero(embedding.usable)
    members = usable if members is None else np.intersect1d(members, usable)
    anchors, rest = members[:LAID_OUT_FIRST], members[LAID_OUT_FIRST:]
    points = np.full((len(embedding.words), 2), np.nan, np.float32)
    if len(anchors) < 2:
        points[anchors] = 0
        return Layout(points, anchors, np.zeros((len(anchors), 0), np.int32))

    units = unit_rows(embedding.vectors[anchors])
    share = 1 / (1 + len(rest) / 100_000)  # of the whole job that t-SNE takes
    search = nearest_of_each(units, units, min(max(tsne.neighbour_count(len(anchors)), 10), len(anchors) - 1))
    neighbours, cosines = yield from part(search, 0, 0.15 * share)
    known = np.zeros(len(anchors), bool) if start is None else ~np.isnan(start[anchors, 0])
    loose = float(np.interp(len(anchors), [1000, 10_000], [0.5, 0.8]))  # opens knots, so that labels fit
    if start is not None and known.sum() >= max(3, len(anchors) / 10):
        frame = yield from part(_completed(start[anchors], units), 0.15 * share, 0.15 * share)
        # A short squeeze lets words that have changed company cross the map.
        schedule = [*np.geomspace(3 * loose, loose, 80), *[loose] * 160]
        first = frame * tsne.usual_radius(len(anchors))
    else:
        frame = np.pad(units @ principal_axes(units), ((0, 0), (0, 1)))[:, :2]
        schedule = [*[12.0] * 40, *np.geomspace(12, loose, 110), *[loose] * 160]
        first = _standardised(frame) * 0.1
    descent = tsne.Descent(first + np.random.default_rng(0).normal(0, 1e-3, first.shape))
    attracting = slice(tsne.neighbour_count(len(anchors)))
    descent.set_neighbours(neighbours[:, attracting].copy(), cosines[:, attracting].copy())
    for begin, end in spans(len(schedule), _ROUND):
        for exaggeration in schedule[begin:end]:
            descent.step(exaggeration, 0.9 if exaggeration <= 1 else 0.7)
        points = points.copy()
        points[anchors] = _turned_towards(_standardised(descent.points), frame)
        layout = Layout(points, anchors, neighbours)
        yield Progress(share * (0.15 + 0.85 * end / len(schedule)), layout)

    for begin, end in spans(len(rest), 25_000):
        placing = _among_neighbours(
            unit_rows(embedding.vectors[rest[begin:end]]), units, points[anchors], begin
        )
        points = points.copy()
        done = [share + (1 - share) * count / len(rest) for count in (begin, end)]
        points[rest[begin:end]] = yield from part(placing, *done)
        layout = replace(layout, points=points)
        yield Progress(done[1], layout)
    return layout


def carried_over(words: Sequence[str], earlier: Embedding, values: np.ndarray, missing: float) -> np.ndarray:
    """`values`, which belong to the first words of `earlier`, matched to `words` by spelling."""
    if words is earlier.words:
        numbers = np.arange(len(words))
    else:
        numbers = np.array([earlier.index.get(word, len(values)) for word in words], np.int64)
    padded = np.concatenate([values, np.full((1, *values.shape[1:]), missing, values.dtype)])
    return padded[np.minimum(numbers, len(values))]


def faithfulness(layout: Layout, points: Floats) -> float:
    """The share of a word's ten true neighbours that are also among its ten nearest in `points`."""
    from scipy.spatial import KDTree

    true = layout.neighbours[:, :10]
    if not true.size:
        return 1.0
    places = points[layout.anchors]
    on_map = KDTree(places).query(places, true.shape[1] + 1)[1]
    return float((true[:, :, None] == on_map[:, None, :]).any(axis=2).mean())


class LiveLayout:
    """Follows vectors that keep changing, in steps small enough that the frame never jumps or turns."""

    def __init__(self, words: int) -> None:
        random = np.random.default_rng(0)
        radius = tsne.usual_radius(words) * np.sqrt(2 * random.random(words))
        angle = 2 * np.pi * random.random(words)
        self._descent = tsne.Descent(np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1))
        self.points = _standardised(self._descent.points)
        self._searched_at = 0.0

    def follow(self, vectors: Floats, steps: int, fraction: float) -> None:
        # Finding neighbours is the slow part, and they change ever less as training goes on.
        if fraction >= min(1.15 * self._searched_at, self._searched_at + 0.02, 1):
            self._searched_at = fraction
            # Young vectors all lean the same way; what tells them apart is the remainder.
            units = unit_rows(vectors)
            units = unit_rows(units - units.mean(axis=0))
            top = tsne.neighbour_count(len(units))
            self._descent.set_neighbours(*finish(nearest_of_each(units, units, top, threads=1)))
        for _ in range(steps):
            # A strong early pull keeps a group from settling in two halves.
            self._descent.step(3 * 0.25**fraction, 0.75, tsne.usual_radius(len(vectors)) / 90)
        self.points = _turned_towards(_standardised(self._descent.points), self.points)


def _completed(start: Floats, units: Floats) -> Steps[Floats]:
    missing = np.isnan(start[:, 0])
    start[~missing] = _standardised(start[~missing])
    if missing.any():
        start[missing] = yield from _among_neighbours(units[missing], units[~missing], start[~missing], 0)
    return start


def _among_neighbours(units: Floats, anchor_units: Floats, anchor_points: Floats, seed: int) -> Steps[Floats]:
    """Near its closest anchor. A plain mean of several would fall into the gaps between groups."""
    numbers, _ = yield from nearest_of_each(units, anchor_units, min(3, len(anchor_units)))
    spacing = 2.5 / np.sqrt(len(anchor_units))
    around = anchor_points[numbers]
    distances = np.square(around - around[:, :1]).sum(axis=2, keepdims=True)
    weights = np.exp(-distances / (4 * spacing) ** 2)
    scatter = np.random.default_rng(seed).normal(0, 0.45 * spacing, (len(units), 2))
    return (weights * around).sum(axis=1) / weights.sum(axis=1) + scatter


def _standardised(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return centred / (np.sqrt(np.square(centred).sum(axis=1).mean()) or 1)


def _turned_towards(points: Floats, frame: Floats) -> Floats:
    """Rotated, never mirrored, to match `frame` best."""
    ours, theirs = points[:, 0] + 1j * points[:, 1], frame[:, 0] + 1j * frame[:, 1]
    turned = ours * np.exp(1j * np.angle((ours.conj() * theirs).sum()))
    return np.stack([turned.real, turned.imag], axis=1).astype(np.float32)
