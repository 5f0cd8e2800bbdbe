"""Reads and checks what a project holds about one model's vectors: their origin, their film and their map."""

from itertools import pairwise

import numpy as np

from explorer.analysis.atlas import Atlas
from explorer.analysis.layout import Layout
from explorer.analysis.outlines import COLOURS
from explorer.analysis.regions import Level, Regions
from explorer.core.arrays import Floats
from explorer.core.embedding import Embedding
from explorer.core.progress import Steps
from explorer.core.training import Example, Trained, Weights
from explorer.methods.svd import Spectrum
from explorer.pipeline.film import Film, Frame
from explorer.storage import project_schema as schema
from explorer.storage.archive import Reader, require

_FAR = 1e4  # A map has a radius of about 1.


def read_spectrum(reader: Reader, part: schema.SpectrumPart, embedding: Embedding) -> Steps[Spectrum]:
    left = yield from reader.array(part.left, np.float32, embedding.vectors.shape)
    values = yield from reader.array(part.values, np.float64, (None,), 0, 1e15)
    require(len(values) >= left.shape[1], part.values)
    return Spectrum(left, values, part.energy)


def read_trained(reader: Reader, part: schema.ModelPart, embedding: Embedding) -> Steps[Trained | None]:
    if part.weights is None:
        return None
    return Trained((yield from _weights(reader, part.weights, embedding)), part.diverged)


def _weights(reader: Reader, part: schema.WeightsPart, embedding: Embedding) -> Steps[Weights]:
    arrays = {}
    for name, member in vars(part).items():
        if member is not None:
            shape = embedding.vectors.shape[: 1 if name.endswith("bias") else 2]
            arrays[name] = yield from reader.array(member, np.float32, shape)
    return Weights(**arrays)


def read_film(reader: Reader, part: schema.FilmPart, embedding: Embedding) -> Steps[Film]:
    (words, dimensions), count = embedding.vectors.shape, len(part.epochs)
    points = yield from _places(reader, part.points, (count, None, 2))
    units = yield from reader.array(part.units, np.int8, (count, None, dimensions))
    require(0 < points.shape[1] <= words and 0 < units.shape[1] <= words, part.points)
    losses = yield from reader.array(part.losses, np.float64, (None, 2))
    fit = (yield from reader.array(part.fit, np.float64, (None, 2))) if part.fit else None
    example = None
    if found := part.example:
        require(all(0 <= word < words for word in found.inputs + found.targets), "example")
        example = Example(
            found.inputs,
            found.targets,
            (yield from reader.array(found.hidden, np.float32, (dimensions,))),
            (yield from reader.array(found.probabilities, np.float32, (words,), 0, 1.001)),
            found.loss,
            found.learning_rate,
            (yield from _weights(reader, found.before, embedding)),
            (yield from _weights(reader, found.after, embedding)),
        )
    frames = tuple(map(Frame, part.epochs, points, units))
    return Film(frames, losses, part.words_per_second, example, fit, part.vectors)


def read_atlas(reader: Reader, part: schema.MapPart, embedding: Embedding) -> Steps[Atlas]:
    words = len(embedding.words)
    points = yield from _places(reader, part.points, (words, 2))
    anchors = yield from reader.array(part.anchors, np.int64, (None,), 0, words - 1)
    require((np.diff(anchors) > 0).all() and not np.isnan(points[anchors]).any(), part.anchors)
    neighbours = yield from reader.array(part.neighbours, np.int32, (len(anchors), None), 0, len(anchors) - 1)
    require(neighbours.shape[1] < max(len(anchors), 1), part.neighbours)
    telling = yield from reader.array(part.telling, np.float64, (words,))
    layout = Layout(points, anchors, neighbours)
    regions = (yield from _regions(reader, part.regions, layout)) if part.regions else None
    return Atlas(embedding, layout, telling, regions, part.faithfulness)


def _places(reader: Reader, member: str, shape: tuple[int | None, ...]) -> Steps[Floats]:
    """A word has both its coordinates or neither."""
    points = yield from reader.array(member, np.float32, shape, -_FAR, _FAR, gaps=True)
    require(np.array_equal(np.isnan(points[..., 0]), np.isnan(points[..., 1])), member)
    return points


def _regions(reader: Reader, part: schema.RegionsPart, layout: Layout) -> Steps[Regions]:
    levels = []
    for level in (part.coarse, part.fine):
        count = len(level.names)
        of_word = yield from reader.array(level.of_word, np.int32, (len(layout.points),), -1, count - 1)
        require(np.array_equal(of_word < 0, np.isnan(layout.points[:, 0])), level.of_word)
        require(np.bincount(of_word + 1, minlength=count + 1)[1:].all(), level.of_word)
        centres = yield from reader.array(level.centres, np.float32, (count, 2), -_FAR, _FAR)
        levels.append(Level(of_word, level.names, centres))
    count = len(part.coarse.names)
    colours = yield from reader.array(part.colours, np.int64, (count,), 0, COLOURS - 1)
    points = yield from reader.array(part.outline_points, np.float32, (None, 2), -_FAR, _FAR)
    starts = yield from reader.starts(part.outline_starts, None, len(points))
    firsts = yield from reader.starts(part.region_starts, count, len(starts) - 1)
    lines = [points[start:stop] for start, stop in pairwise(starts)]
    return Regions(levels[0], levels[1], colours, tuple(tuple(lines[a:b]) for a, b in pairwise(firsts)))
