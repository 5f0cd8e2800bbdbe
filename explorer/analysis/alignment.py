"""Two maps of the same words, on which a word moves only if its company has changed.

Two separate t-SNE layouts differ everywhere, and no rotation mends that. So the vectors are aligned first
(orthogonal Procrustes), their mean is laid out once, and each model then adjusts that common map.
"""

import numpy as np

from explorer.analysis import tsne
from explorer.analysis.comparison import Changes
from explorer.analysis.layout import lay_out
from explorer.analysis.neighbours import nearest_of_each
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps, part, showing

_NEIGHBOURS = 15
_GROUP = 0.2  # the radius of a group of neighbours, on a map whose own is 1
_HOME = 0.3  # a word whose neighbours are about this near stays where it is
_SETTLING_STEPS = 30


def aligned(first: Floats, second: Floats) -> Steps[tuple[Floats, Floats]]:
    """Both in one space, turned so that matching rows lie as close as a rotation can bring them.

    With firstᵀ second = U S Vᵀ, the Procrustes rotation of `second` is V Uᵀ. Applying U to one and V to the
    other leaves every distance the same as that, and also serves models of different sizes.
    """
    u, _, vt = np.linalg.svd(first.T @ second, full_matrices=False)
    yield Progress(0.5)
    return first @ u, second @ vt.T


def aligned_maps(changes: Changes) -> Steps[tuple[Floats, Floats]]:
    """Each model's place for every shared word. The judged words make the map; the rest stand by theirs."""
    judged, maps = len(changes.scores), []
    one, other = yield from part(aligned(*(side.vectors[:judged] for side in changes.sides)), 0, 0.05)
    common = lay_out(Embedding(changes.sides[0].words[:judged], one + other))
    home = np.nan_to_num((yield from part(showing(common, lambda _: None), 0.05, 0.6)).points)
    for number, side in enumerate(changes.sides):
        start = 0.6 + 0.2 * number
        maps.append((yield from part(_adjusted(home, side.vectors), start, start + 0.2)))
    return maps[0], maps[1]


def _adjusted(home: Floats, units: Floats) -> Steps[Floats]:
    """A word far from its neighbours jumps to them, since t-SNE would never carry it across the map."""
    own, top = units[: len(home)], min(_NEIGHBOURS, max(len(home) // 5, 1))
    neighbours, cosines = yield from part(nearest_of_each(own, own, top), 0, 0.2)
    seats = yield from part(_among(home, neighbours), 0.2, 0.3)
    staying = np.exp(-np.square(seats - home).sum(axis=1, keepdims=True) / _HOME**2)
    radius = tsne.usual_radius(len(home))
    scatter = np.random.default_rng(0).normal(0, 0.01, home.shape)
    descent = tsne.Descent((staying * home + (1 - staying) * seats) * radius + scatter)
    descent.set_neighbours(neighbours, cosines)
    for step in range(_SETTLING_STEPS):
        descent.step(momentum=0.7)
        yield Progress(0.3 + 0.3 * step / _SETTLING_STEPS)
    points = descent.points - descent.points.mean(axis=0)
    points /= np.sqrt(np.square(points).sum(axis=1).mean()) or 1
    neighbours, _ = yield from part(nearest_of_each(units[len(home) :], own, top), 0.6, 0.9)
    return np.concatenate([points, (yield from part(_among(points, neighbours), 0.9, 1))])


def _among(points: Floats, neighbours: Ints) -> Steps[Floats]:
    """The middle of each word's largest group of neighbours. Their plain mean would fall between groups."""
    seats = np.empty((len(neighbours), 2), np.float32)
    by_rank = np.linspace(1, 0.4, neighbours.shape[1])
    for start, stop in spans(len(seats), 1000):
        around = points[neighbours[start:stop]]
        distances = np.square(around[:, :, None] - around[:, None]).sum(axis=3)
        pull = np.exp(-distances / _GROUP**2) * by_rank
        weights = pull[np.arange(len(around)), pull.sum(axis=2).argmax(axis=1), :, None]
        seats[start:stop] = (weights * around).sum(axis=1) / weights.sum(axis=1)
        yield Progress(stop / len(seats))
    return seats
