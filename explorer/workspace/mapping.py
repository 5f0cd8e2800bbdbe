"""The map's side of the workspace: how it is viewed, and the layout jobs behind it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.analysis.atlas import Atlas, divide, draw_atlas
from explorer.analysis.layout import carried_over
from explorer.core.embedding import Embedding
from explorer.core.progress import Steps
from explorer.pipeline.recipe import Run, needed
from explorer.pipeline.runner import LAY_OUT
from explorer.workspace.scene import Request
from explorer.workspace.state import Camera, Change, MapView, Model, SavedView

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace


class Mapping:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.view = MapView()
        self.island: Atlas | None = None
        """The isolated words, laid out afresh."""
        self.destination: tuple[str, ...] = ()
        """Words that the map should fly to when it is next drawn."""
        self.is_restoring = False
        """The map should fly to the view's camera when it is next drawn, not jump."""
        self._laying_out: Embedding | None = None

    @property
    def atlas(self) -> Atlas | None:
        return self.island or self._workspace.atlas

    def request(self) -> Request | None:
        """All that a scene is made from, as it stands now."""
        model, playback = self._workspace.model, self._workspace.playback
        if model is None:
            return None
        frames = playback.film.frames if playback.film else ()
        if not playback.is_training:
            frames = () if playback.frame is None else frames[: playback.frame + 1]
        classifier = self._workspace.classifying.classifier
        names = {} if self.island else model.region_names
        return Request(
            model.run,
            self.atlas,
            self.view,
            self._workspace.focus,
            names,
            frames,
            playback.embedding,
            classifier,
        )

    def change(self, **values: Any) -> None:
        if values.keys() & {"mode", "components", "axis_words", "isolated"}:
            values.setdefault("camera", None)
        before, self.view = self.view, replace(self.view, **values)
        if self.view.isolated != before.isolated:
            self._isolate()
        self._workspace.changed(Change.MAP)

    def restore(self, view: MapView) -> None:
        """Shows a saved view, and flies there from wherever the map is."""
        self.change(**vars(view))
        self.is_restoring = True

    def note_camera(self, camera: Camera | None) -> None:
        """The user has panned or zoomed. The picture is already there, so nothing is redrawn."""
        self.view = replace(self.view, camera=camera)

    def fly_to(self, words: tuple[str, ...]) -> None:
        self.destination = words
        self._workspace.changed(Change.MAP)

    def toggle(self, listed_in: str, word: str) -> None:
        """Adds `word` to `pinned` or `hidden`, or takes it out."""
        words = getattr(self.view, listed_in)
        self.change(**{listed_in: tuple(w for w in words if w != word) if word in words else (*words, word)})

    def rename_region(self, region: int, name: str) -> None:
        if model := self._workspace.model:
            names = model.region_names | {region: name.strip()}
            model.region_names = {number: text for number, text in names.items() if text}
            self._workspace.changed(Change.ATLAS)

    def set_region_count(self, count: int) -> None:
        if model := self._workspace.model:
            model.region_count = count
            if model.atlas and self._laying_out is None:
                self._start(model, divide(model.atlas, count))

    def forget_model(self, and_text: bool) -> None:
        for lane in ("layout", "island"):
            self._workspace.jobs.stop(lane)
        self._laying_out = self.island = None
        self.view = MapView() if and_text else replace(self.view, only_regions=(), isolated=())

    def ensure_layout(self, again: bool = False) -> None:
        """Lays out the current model, unless that is done or under way."""
        model = self._workspace.model
        embedding = model.run.embedding if model else None
        if model is None or embedding is None or embedding is self._laying_out:
            return
        if again or not (
            model.atlas and model.atlas.embedding is embedding and model.atlas.faithfulness is not None
        ):
            self._start(model, _drawn(model.run, model.atlas, model.region_count))
            self._laying_out = embedding

    def stop_layout(self) -> None:
        """Names the regions of the positions so far."""
        model = self._workspace.model
        self._workspace.jobs.stop("layout")
        self._laying_out = None
        if model and model.atlas and model.atlas.embedding is model.run.embedding:
            self._start(model, divide(model.atlas, model.region_count), title="")
        elif model:
            model.atlas = None  # It is the run before's, and must not pass for this one's.
        self._workspace.changed(Change.ATLAS)

    def _start(self, model: Model, steps: Steps[Atlas], title: str = LAY_OUT) -> None:
        if model.atlas and model.atlas.regions:
            model.named_on = model.atlas

        def show(atlas: Atlas) -> None:
            model.atlas = atlas
            self._workspace.changed(Change.ATLAS)

        def done(atlas: Atlas) -> None:
            self._laying_out = None
            workspace = self._workspace
            if model.region_names or (workspace.saved_views and model.named_on):
                homes = _new_homes(model.named_on, atlas)
                model.region_names = _names_moved(model.region_names, homes)
                workspace.set_saved_views(tuple(_view_moved(view, homes) for view in workspace.saved_views))
            model.named_on = None
            self.view = replace(self.view, only_regions=())
            show(atlas)

        self._workspace.jobs.start("layout", steps, done, show, title=title)

    def _isolate(self) -> None:
        self._workspace.jobs.stop("island")
        self.island = None
        run = self._workspace.run
        if self.view.isolated and run and (embedding := run.embedding):

            def show(atlas: Atlas) -> None:
                self.island = atlas
                self._workspace.changed(Change.ATLAS)

            members = np.array(
                [embedding.index[word] for word in self.view.isolated if word in embedding.index], int
            )
            self._workspace.jobs.start("island", draw_atlas(embedding, members), show, show)


def _drawn(run: Run, earlier: Atlas | None, regions: int) -> Steps[Atlas]:
    embedding, start = needed(run.embedding), None
    if run.film and not (earlier and earlier.embedding is embedding):
        start = carried_over(embedding.words, embedding, run.film.frames[-1].points, np.nan)
    elif earlier:
        start = carried_over(embedding.words, earlier.embedding, earlier.layout.points, np.nan)
    return (yield from draw_atlas(embedding, start=start, regions=regions))


def _new_homes(before: Atlas | None, after: Atlas) -> dict[int, int]:
    """For each earlier region, the one to which most of its telling words went."""
    if not (before and before.regions and after.regions):
        return {}
    index, found = after.embedding.index, {}
    for region in range(len(before.regions.colours)):
        words = (before.embedding.words[number] for number in before.members(region)[:50])
        homes = after.regions.coarse.of_word[[index[word] for word in words if word in index]]
        if (homes >= 0).any():
            found[region] = int(np.bincount(homes[homes >= 0]).argmax())
    return found


def _names_moved(names: dict[int, str], homes: dict[int, int]) -> dict[int, str]:
    """Names that end up on one region are joined."""
    moved: dict[int, str] = {}
    for region in names.keys() & homes.keys():
        moved[homes[region]] = " · ".join(filter(None, [moved.get(homes[region]), names[region]]))
    return moved


def _view_moved(view: SavedView, homes: dict[int, int]) -> SavedView:
    only = tuple(sorted({homes[region] for region in view.map.only_regions if region in homes}))
    region = None if view.focus.region is None else homes.get(view.focus.region)
    return replace(view, map=replace(view.map, only_regions=only), focus=replace(view.focus, region=region))
