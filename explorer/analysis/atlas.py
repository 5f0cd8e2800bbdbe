"""Everything that the map shows of one model: places, regions and which words to label first."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from threading import Thread

import numpy as np

from explorer.analysis.layout import Layout, faithfulness, lay_out
from explorer.analysis.regions import Regions, find_regions
from explorer.analysis.telling import telling_scores, with_kinship
from explorer.core.arrays import Floats, Ints
from explorer.core.embedding import Embedding, unit_rows
from explorer.core.progress import Steps, part, showing


@dataclass(frozen=True, eq=False)
class Atlas:
    embedding: Embedding
    layout: Layout
    telling: Floats
    regions: Regions | None = None
    faithfulness: float | None = None
    """None until the layout has settled."""

    def members(self, region: int) -> Ints:
        """A region's words, the most telling first."""
        numbers = np.flatnonzero(self.regions.coarse.of_word == region) if self.regions else np.zeros(0, int)
        return numbers[np.argsort(-self.telling[numbers], kind="stable")]

    def region_rows(self, renamed: Mapping[int, str]) -> list[tuple[str, int, str]]:
        """Each region's name, size and leading members."""
        rows = []
        for region, name in enumerate(self.regions.coarse.names if self.regions else ()):
            members = self.members(region)
            leading = (self.embedding.words[number] for number in members[:14])
            name = renamed.get(region, name)
            rows.append(
                (name, len(members), ", ".join(word for word in leading if word not in name.split(" · ")))
            )
        return rows


def draw_atlas(
    embedding: Embedding, members: Ints | None = None, start: Floats | None = None, regions: int = 0
) -> Steps[Atlas]:
    """Snapshots are unfinished `Atlas`es."""
    # The libraries for the regions take as long to load as the layout takes to run, so they do it meanwhile.
    Thread(target=import_module, args=("scipy.cluster.hierarchy",), daemon=True).start()
    telling = telling_scores(embedding)
    unfolding = showing(lay_out(embedding, members, start), lambda layout: Atlas(embedding, layout, telling))
    layout = yield from part(unfolding, 0, 0.85)
    units = unit_rows(embedding.vectors[layout.anchors])
    cosines = [np.einsum("wd,wd->w", units, units[column]) for column in layout.neighbours.T[7::4]]
    telling = with_kinship(telling, layout.anchors, np.array(cosines).T)
    return (yield from part(divide(Atlas(embedding, layout, telling), regions), 0.85, 1))


def divide(atlas: Atlas, regions: int = 0) -> Steps[Atlas]:
    """The same places, in this many named regions (0 is automatic)."""
    layout, found = atlas.layout, None
    if len(layout.anchors) > 1:
        found = yield from find_regions(atlas.embedding, layout, atlas.telling, regions)
    return replace(atlas, regions=found, faithfulness=faithfulness(layout, layout.points))
