"""Named regions: patches of the map are merged by Ward's method, on both place and meaning."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from explorer.analysis.layout import Layout
from explorer.analysis.outlines import outlines_and_colours
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.parallel import spans
from explorer.core.progress import Progress, Steps

_PATCHES = 900
_FINER = 4  # districts to a region


@dataclass(frozen=True, eq=False)
class Level:
    of_word: Ints
    """Each word's region, or -1. Regions are numbered from the largest."""
    names: tuple[str, ...]
    centres: Floats


@dataclass(frozen=True, eq=False)
class Regions:
    coarse: Level
    fine: Level
    colours: Ints
    """Per coarse region, a place in the palette."""
    outlines: tuple[tuple[Floats, ...], ...]
    """Per coarse region, closed lines to be filled by the even-odd rule."""

    def word_colours(self) -> Ints:
        return np.append(self.colours, -1)[self.coarse.of_word]


def usual_count(words: int) -> int:
    return int(np.clip(round(0.6 * words**0.5), 1, 24))


def find_regions(embedding: Embedding, layout: Layout, telling: Floats, count: int = 0) -> Steps[Regions]:
    """`count` 0 is automatic. The layout must have placed at least two words."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial import KDTree

    anchors = layout.anchors
    places, units = layout.points[anchors], unit_rows(embedding.vectors[anchors])
    centres = places[np.random.default_rng(0).permutation(len(places))[:_PATCHES]]
    for _ in range(4):  # k-means
        occupied, patch = np.unique(KDTree(centres).query(places)[1], return_inverse=True)
        centres = _means(places, patch)
        yield Progress(0.2)
    features = np.hstack([centres, 0.75 * _means(units, patch)])
    tree = linkage(features, "ward") if len(occupied) > 1 else None
    yield Progress(0.4)

    patch_of_word = np.full(len(layout.points), -1)
    placed = np.flatnonzero(~np.isnan(layout.points[:, 0]))
    finder = KDTree(centres)
    for start, stop in spans(len(placed), 50_000):
        patch_of_word[placed[start:stop]] = finder.query(layout.points[placed[start:stop]])[1]
        yield Progress(0.5)

    count = count or usual_count(len(anchors))
    levels = []
    for wanted in (count, min(count * _FINER, max(count, len(anchors) // 8))):
        groups = np.zeros(1, int) if tree is None else fcluster(tree, wanted, "maxclust") - 1
        sizes = np.bincount(groups[patch_of_word[placed]], minlength=groups.max() + 1)
        by_size = np.argsort(np.argsort(-sizes, kind="stable"))
        of_word = np.append(by_size[groups], -1)[patch_of_word].astype(np.int32)
        levels.append(_named(embedding, layout, units, telling, of_word))
        yield Progress(0.7)
    outlines, colours = yield from outlines_and_colours(
        places, levels[0].of_word[anchors], len(levels[0].names)
    )
    return Regions(levels[0], levels[1], colours, outlines)


def _means(values: Floats, group: Ints) -> Floats:
    order = np.argsort(group, kind="stable")
    sizes = np.bincount(group)
    return np.add.reduceat(values[order], np.cumsum(sizes) - sizes) / sizes[:, None]


def _named(embedding: Embedding, layout: Layout, units: Floats, telling: Floats, of_word: Ints) -> Level:
    """A name is the two most telling words that are also typical of the region, and not one word twice."""
    names, centres = [], []
    centred = units - units.mean(axis=0)
    for region in range(of_word.max() + 1):
        inside = np.flatnonzero(of_word[layout.anchors] == region)
        numbers = layout.anchors[inside] if len(inside) else np.flatnonzero(of_word == region)
        scores = telling[numbers].copy()
        if len(inside):
            typical = unit_rows(centred[inside]) @ unit_rows(centred[inside].mean(axis=0))
            scores += 1.3 * (typical - typical.mean()) / (typical.std() + 0.02)
        ranked = [embedding.words[number] for number in numbers[np.argsort(-scores)[:30]]]
        second = next((word for word in ranked[1:] if not _same_stem(word, ranked[0])), None)
        names.append(ranked[0] if second is None else f"{ranked[0]} · {second}")
        centres.append(np.median(layout.points[numbers], axis=0))
    return Level(of_word, tuple(names), np.array(centres, np.float32))


def _same_stem(one: str, other: str) -> bool:
    shared = "".join(
        a
        for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one.lower(), other.lower(), strict=False))
    )
    # A syllable block or an ideograph says as much as two or three letters.
    return len(shared.encode()) >= 5 or (
        len(shared.encode()) >= 3 and len(shared) >= min(len(one), len(other)) - 1
    )
