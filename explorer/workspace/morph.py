"""Two models' aligned maps, and the scene at any point between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.analysis.alignment import aligned_maps
from explorer.analysis.comparison import Changes, find_changes
from explorer.analysis.telling import frequencies, telling_scores
from explorer.core.arrays import Floats
from explorer.core.embedding import Embedding
from explorer.core.language import tr
from explorer.core.progress import Steps, part
from explorer.workspace.scene import Scene

_LISTED = 100
_LABELLED_FIRST = 15
_LINKS = 5


class Shift(NamedTuple):
    word: str
    change: float
    near_in_first: str
    near_in_second: str


@dataclass(frozen=True, eq=False)
class Comparison:
    changes: Changes
    maps: tuple[Floats, Floats]
    shifts: list[Shift]
    """The most changed first."""
    plain: Scene
    """The first model's map, with nothing selected."""

    def scene(self, blend: float, selected: Sequence[str] = (), near: Sequence[Sequence[str]] = ()) -> Scene:
        """`near` holds a single selected word's neighbours in each model."""
        index, (start, end) = self.plain.embedding.index, self.maps
        chosen = tuple(index[word] for word in selected if word in index)
        company = [[index[word] for word in side if word in index] for side in near] if chosen else []
        linked = company[blend >= 0.5][:_LINKS] if company else []
        points = start + np.float32(blend) * (end - start)
        # Words too rare to be judged would only dart about, so they show only when they are asked for.
        hidden = np.arange(len(points)) >= len(self.changes.scores)
        hidden[[*chosen, *linked]] = False
        points[hidden] = np.nan
        scene = replace(self.plain, points=points, ramp=(tr("same company"), tr("changed")))
        if not chosen:
            return scene
        lit = np.zeros(len(points), bool)
        lit[[*chosen, *(word for side in company for word in side)]] = True
        few = chosen if len(chosen) <= _LABELLED_FIRST else ()
        return replace(
            scene,
            lit=lit,
            ringed=few,
            featured=(*few, *linked),
            links=tuple((chosen[0], other) for other in linked),
            arrows=tuple(
                np.stack([start[word], end[word]])
                for word in few
                if np.hypot(*(end[word] - start[word])) > 0.2
            ),
        )


def compare(first: Embedding, second: Embedding) -> Steps[Comparison]:
    changes = yield from part(find_changes(first, second), 0, 0.2)
    maps = yield from part(aligned_maps(changes), 0.2, 1)
    words = changes.sides[0].words
    shifts = [
        Shift(
            words[word],
            float(changes.scores[word]),
            *(", ".join(changes.only_near(word, side, 2)) for side in (0, 1)),
        )
        for word in changes.ranking(_LISTED).tolist()
    ]
    return Comparison(changes, maps, shifts, _plain_scene(changes, maps))


def _plain_scene(changes: Changes, maps: tuple[Floats, Floats]) -> Scene:
    embedding, judged = changes.sides[0], len(changes.scores)
    weight = np.log(frequencies(embedding))
    sizes = np.clip((weight - weight[judged - 1]) / max(np.ptp(weight[:judged]), 3), 0, 1).astype(np.float32)
    # The floor stops two nearly equal models from being painted as if they were far apart.
    share = np.minimum(changes.scores / max(float(np.percentile(changes.scores, 99.5)), 0.1), 1)
    colours = np.zeros(len(weight), int)
    colours[:judged] = np.rint(255 * share**2)
    telling = telling_scores(embedding, by_vectors=False)[:judged]
    telling[changes.ranking(_LABELLED_FIRST)] += 100
    both = np.concatenate([points[:judged] for points in maps])
    low, high = both.min(axis=0), both.max(axis=0)
    margin = np.maximum((high - low) * (0.12 if judged < 200 else 0.02), 0.05)
    left, bottom, right, top = np.concatenate([low - margin, high + margin]).tolist()
    order = np.argsort(-telling, kind="stable")
    return Scene(embedding, "clusters", maps[0], sizes, colours, order, (left, bottom, right, top))
