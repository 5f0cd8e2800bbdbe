"""What the map should show, worked out away from the window. The screen and every export draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.analysis import projections
from explorer.analysis.atlas import Atlas
from explorer.analysis.classifier import Classifier, favoured_classes
from explorer.analysis.layout import carried_over, faithfulness
from explorer.analysis.neighbours import nearest_to_word
from explorer.analysis.outlines import COLOURS
from explorer.analysis.telling import frequencies, telling_scores
from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.embedding import Embedding
from explorer.core.language import tr
from explorer.pipeline.film import Frame
from explorer.pipeline.recipe import Run, needed
from explorer.workspace.state import Focus, MapView

TINY = 30  # with fewer words, the SVD plot is the default
NEIGHBOURS = 10


class Place(NamedTuple):
    """A region's name on the map."""

    name: str
    x: float
    y: float
    colour: int
    is_selected: bool


class Axes(NamedTuple):
    left: str
    right: str
    down: str
    up: str
    ticks: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    embedding: Embedding
    kind: str
    """clusters, film, svd, axes or sum."""
    points: Floats
    """Per word; NaN where it is not shown."""
    sizes: Floats
    """Per word, from 0 for the rarest to 1 for the commonest."""
    colours: Ints
    """Per word: a place in the palette, -1 for no colour, or a step of the ramp if there is a `ramp`."""
    label_order: Ints
    bounds: tuple[float, float, float, float] = (-1, -1, 1, 1)
    """Left, bottom, right, top."""
    ramp: tuple[str, str] | None = None
    """What the two ends of the colour ramp mean."""
    key: tuple[str, ...] = ()
    """What each colour of the palette means, where regions do not say."""
    lit: Bools | None = None
    """The words that do not fade."""
    ringed: tuple[int, ...] = ()
    featured: tuple[int, ...] = ()
    """Labelled before all others."""
    pinned: tuple[int, ...] = ()
    links: tuple[tuple[int, int], ...] = ()
    arrows: tuple[Floats, ...] = ()
    """Each 2 x 2: from, to."""
    trails: tuple[Floats, ...] = ()
    shapes: tuple[tuple[int, tuple[Floats, ...]], ...] = ()
    """Colour and outlines of each region."""
    places: tuple[tuple[Place, ...], ...] = ()
    """Names of regions, then of the districts within them."""
    axes: Axes | None = None
    faithfulness: float | None = None


@dataclass(frozen=True, eq=False)
class Request:
    run: Run
    atlas: Atlas | None
    view: MapView = field(default_factory=MapView)
    focus: Focus = field(default_factory=Focus)
    region_names: dict[int, str] = field(default_factory=dict)
    frames: Sequence[Frame] = ()
    """The film up to the moment that is shown, if the film is what is shown."""
    moment: Embedding | None = None
    """The vectors at that moment."""
    classifier: Classifier | None = None


def map_mode(view: MapView, embedding: Embedding) -> str:
    if view.mode == "axes" and not (
        view.axis_words and all(word in embedding.index for word in view.axis_words)
    ):
        return "clusters"
    return ("svd" if len(embedding.words) < TINY else "clusters") if view.mode == "auto" else view.mode


def compose(request: Request) -> Scene:
    scene = _arranged(request)
    scene = _with_regions(scene, request)
    scene = _with_focus(scene, request)
    shown = ~np.isnan(scene.points[:, 0])
    return replace(scene, label_order=scene.label_order[shown[scene.label_order]])


def _arranged(request: Request) -> Scene:
    run, atlas, view, focus = request.run, request.atlas, request.view, request.focus
    embedding = needed(run.embedding)
    vectors = request.moment or embedding
    kind, axes = map_mode(view, embedding), None
    arrows: tuple[Floats, ...] = ()
    if focus.kind == "sum" and all(word in vectors.index for word in focus.every_word):
        added, taken = ([vectors.index[word] for word in words] for words in (focus.words, focus.taken))
        answer = next((vectors.index[word] for word, _ in focus.expression.answers(vectors, 1)), None)
        plane = projections.arithmetic_plane(vectors, added, taken, answer)
        kind, points = "sum", projections.in_plane(vectors, plane)
        arrows = _arrows(points, added, taken, focus.expression.vector(vectors) @ plane)
    elif kind == "axes" and all(word in vectors.index for word in view.axis_words):
        left, right, down, up = (vectors.index[word] for word in view.axis_words)
        points = projections.meaning_axes(vectors, (left, right), (down, up))
        axes = Axes._make((*view.axis_words, False))
    elif request.frames and view.mode != "svd":
        kind, points = "film", request.frames[-1].points
    elif kind == "clusters" and atlas:
        embedding, points = atlas.embedding, atlas.layout.points
    elif run.film and view.mode != "svd" and kind == "clusters":
        kind, points = "film", run.film.frames[-1].points
    else:
        across, up = view.components
        points = projections.components(vectors, across, up, run.from_svd)
        title = tr("Dimension {number}") if run.from_svd else tr("Component {number}")
        kind, axes = (
            "svd",
            Axes("", title.format(number=across + 1), "", title.format(number=up + 1), ticks=True),
        )

    whole = np.full((len(embedding.words), 2), np.nan, np.float32)
    whole[: len(points)] = points
    current = atlas if atlas and atlas.embedding is embedding else None
    telling = current.telling if current else _telling_in_passing(embedding, atlas)
    weight = np.log(frequencies(embedding))
    sizes = ((weight - weight.min()) / max(np.ptp(weight), 3)).astype(np.float32)
    scene = Scene(embedding, kind, whole, sizes, np.full(len(whole), -1), np.argsort(-telling, kind="stable"))
    if current and current.faithfulness is not None and kind in ("clusters", "svd"):
        kept = (
            current.faithfulness if kind == "clusters" else faithfulness(current.layout, np.nan_to_num(whole))
        )
        scene = replace(scene, faithfulness=kept)
    if view.isolated and current:
        whole[np.isnan(current.layout.points[:, 0])] = np.nan
    return replace(scene, axes=axes, arrows=arrows, bounds=_bounds(whole, kind, arrows))


def _telling_in_passing(embedding: Embedding, atlas: Atlas | None) -> Floats:
    """Labels must hold still while vectors move, so an earlier model's choice serves where there is one."""
    if atlas:
        return carried_over(embedding.words, atlas.embedding, atlas.telling, -99)
    return telling_scores(embedding, by_vectors=not embedding.partial)


def _arrows(points: Floats, added: list[int], taken: list[int], total: Floats) -> tuple[Floats, ...]:
    """For b - a + c: from a to b, and the same step from c."""
    if len(added) == 2 and len(taken) == 1:
        return np.stack([points[taken[0]], points[added[0]]]), np.stack([points[added[1]], total])
    steps = np.concatenate([points[added], -points[taken]])
    path = np.cumsum(steps, axis=0)
    return tuple(path[place : place + 2] for place in range(len(path) - 1))


def _bounds(points: Floats, kind: str, arrows: tuple[Floats, ...]) -> tuple[float, float, float, float]:
    if kind == "film":
        return (-1.6, -1.6, 1.6, 1.6)
    shown = np.concatenate(arrows) if arrows else points[:30_000][~np.isnan(points[:30_000, 0])]
    if not len(shown):
        return (-1, -1, 1, 1)
    low, high = shown.min(axis=0), shown.max(axis=0)
    margin = np.maximum((high - low) * (0.3 if arrows else 0.12 if len(shown) < 200 else 0.02), 0.05)
    return (*(low - margin).tolist(), *(high + margin).tolist())


def _with_regions(scene: Scene, request: Request) -> Scene:
    atlas, view = request.atlas, request.view
    colour_by = "region" if view.colour_by == "class" and request.classifier is None else view.colour_by
    if colour_by == "class" and request.classifier:
        scene = _by_class(scene, request.classifier)
    elif colour_by == "frequency":
        scene = replace(
            scene, colours=np.rint(255 * np.sqrt(scene.sizes)).astype(int), ramp=(tr("rare"), tr("common"))
        )
    if atlas is None or atlas.regions is None:
        return scene
    regions, words = atlas.regions, scene.embedding.words
    if colour_by == "region":
        scene = replace(scene, colours=carried_over(words, atlas.embedding, regions.word_colours(), -1))
    every = range(len(regions.colours))
    wanted = [region for region in view.only_regions if region in every] or every
    if view.only_regions:
        scene.points[~np.isin(carried_over(words, atlas.embedding, regions.coarse.of_word, -1), wanted)] = (
            np.nan
        )
    if scene.kind != "clusters":
        return scene

    def colour(region: int) -> int:
        return int(regions.colours[region]) if colour_by == "region" else -1

    def place(name: str, centre: Floats, region: int) -> Place:
        return Place(name, float(centre[0]), float(centre[1]), colour(region), region == request.focus.region)

    def without_hidden(name: str) -> str:
        return " · ".join(word for word in name.split(" · ") if word not in view.hidden)

    names = dict(enumerate(map(without_hidden, regions.coarse.names))) | request.region_names
    coarse = tuple(place(names[region], regions.coarse.centres[region], region) for region in wanted)
    anchors = atlas.layout.anchors
    parents = dict(
        zip(regions.fine.of_word[anchors].tolist(), regions.coarse.of_word[anchors].tolist(), strict=True)
    )
    fine = tuple(
        place(without_hidden(regions.fine.names[district]), regions.fine.centres[district], parent)
        for district, parent in sorted(parents.items())
        if parent in wanted
    )
    shapes = tuple((colour(region), regions.outlines[region]) for region in wanted)
    return replace(scene, shapes=shapes, places=(coarse, fine) if len(anchors) >= TINY else ())


def _by_class(scene: Scene, classifier: Classifier) -> Scene:
    """The largest classes get the palette's colours. A word that hardly favours any class stays grey."""
    favoured, margins = favoured_classes(classifier, scene.embedding.words)
    largest = np.argsort(-classifier.class_words, kind="stable")[:COLOURS]
    colour_of = np.full(len(classifier.classes) + 1, -1)
    colour_of[largest] = np.arange(len(largest))
    colours = np.where(margins > np.log(1.5), colour_of[favoured], -1)
    return replace(scene, colours=colours, key=tuple(classifier.classes[number] for number in largest))


def _with_focus(scene: Scene, request: Request) -> Scene:
    view, focus, index = request.view, request.focus, scene.embedding.index
    vectors = request.moment or needed(request.run.embedding)

    def on_map(words: Sequence[str]) -> tuple[int, ...]:
        return tuple(
            index[word] for word in words if word in index and not np.isnan(scene.points[index[word], 0])
        )

    scene.points[list(on_map(view.hidden))] = np.nan
    pinned, chosen = on_map(view.pinned), on_map(focus.every_word)
    others: tuple[int, ...] = ()
    links: tuple[tuple[int, int], ...] = ()
    if focus.kind == "word" and chosen and focus.words[0] in vectors.index:
        others = on_map(
            [word for word, _ in nearest_to_word(vectors, vectors.index[focus.words[0]], NEIGHBOURS)]
        )
        links = tuple((chosen[0], other) for other in others)
    elif scene.kind == "sum":
        others = on_map([word for word, _ in focus.expression.answers(vectors, 5)])
        chosen, others = chosen + others[:1], others[1:]
    elif focus.kind in ("pair", "cell") and len(chosen) == 2:
        links = ((chosen[0], chosen[1]),)
    trails = tuple(
        np.array([frame.points[word] for frame in request.frames])
        for word in {*pinned, *chosen[: focus.kind == "word"]}
        if scene.kind == "film" and request.frames
    )
    scene = replace(scene, pinned=pinned, featured=pinned, trails=trails)
    if scene.axes and scene.kind == "axes":
        scene = replace(scene, featured=pinned + on_map(view.axis_words))
    if scene.kind == "film" and not chosen:  # A sample's familiar words give the eye something to follow.
        scene = replace(scene, featured=pinned + on_map(request.run.recipe.source.suggestions))
    if not chosen:
        return scene
    lit = np.zeros(len(scene.points), bool)
    lit[[*chosen, *others, *pinned]] = True
    if focus.kind == "group":
        order = scene.label_order
        return replace(scene, lit=lit, label_order=np.concatenate([order[lit[order]], order[~lit[order]]]))
    return replace(scene, lit=lit, ringed=chosen, featured=chosen + others + scene.featured, links=links)
