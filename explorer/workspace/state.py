"""The values that make up what is on screen. Words are held by spelling, so they carry across models."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Literal

from explorer.analysis.atlas import Atlas
from explorer.analysis.queries import Expression
from explorer.core.language import tr
from explorer.core.settings import choices
from explorer.pipeline.recipe import Run


class Change(Flag):
    """What a view may need to show again."""

    NOTHING = 0
    MODEL = auto()
    """Another run, or the same run finished."""
    VECTORS = auto()
    """The vectors have moved: in training, or along the film."""
    ATLAS = auto()
    FOCUS = auto()
    MAP = auto()
    DRAFT = auto()
    """The settings in the form."""
    MODELS = auto()
    """The list of models."""
    PLAYBACK = auto()
    TAB = auto()
    NOTICE = auto()
    MATRICES = auto()
    PAIRS = auto()
    COMPARISON = auto()
    DOCUMENTS = auto()
    PROJECT = auto()
    TALK = auto()
    """Saved views, tours and games."""


@dataclass(frozen=True)
class Focus:
    """What is selected. A `cell` is a word and a context; a `sum` subtracts the words in `taken`."""

    kind: Literal["none", "word", "pair", "cell", "sum", "odd", "group"] = "none"
    words: tuple[str, ...] = ()
    taken: tuple[str, ...] = ()
    region: int | None = None
    """The region that a `group` was chosen as."""

    @property
    def every_word(self) -> tuple[str, ...]:
        return self.words + self.taken

    @property
    def expression(self) -> Expression:
        return Expression(self.words, self.taken)


class History:
    """The selection, with Back and Forward."""

    def __init__(self) -> None:
        self._visited = [Focus()]
        self._place = 0

    @property
    def current(self) -> Focus:
        return self._visited[self._place]

    def visit(self, focus: Focus) -> None:
        if focus != self.current:
            self._visited = [*self._visited[: self._place + 1], focus][-200:]
            self._place = len(self._visited) - 1

    def can_move(self, step: int) -> bool:
        return 0 <= self._place + step < len(self._visited)

    def move(self, step: int) -> None:
        self._place += step * self.can_move(step)


@dataclass(frozen=True)
class Camera:
    """The middle of the picture in map units, and the magnification relative to seeing everything."""

    x: float
    y: float
    zoom: float


@dataclass(frozen=True)
class MapView:
    mode: Literal["auto", "clusters", "svd", "axes"] = "auto"
    components: tuple[int, int] = (0, 1)
    axis_words: tuple[str, ...] = ()
    """Left, right, down, up."""
    colour_by: Literal["region", "frequency", "class"] = "region"
    only_regions: tuple[int, ...] = ()
    isolated: tuple[str, ...] = ()
    pinned: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    camera: Camera | None = None
    """None shows everything."""


@dataclass(frozen=True)
class SavedView:
    """A place on the map to come back to, as a slide."""

    name: str
    caption: str
    focus: Focus
    map: MapView


@dataclass(frozen=True)
class MatrixView:
    shown: Literal["steps", "counts", "ppmi", "vectors", "similarity", "spectrum"] = "steps"
    rows: Literal["frequent", "typed", "neighbours"] = "frequent"
    words: tuple[str, ...] = ()
    """The typed words, or the one whose neighbours are shown."""
    order: Literal["auto", "frequency", "appearance", "cluster"] = "auto"


@dataclass(eq=False)
class Model:
    """A run with its map. A model that is not kept gives way to the next run."""

    run: Run
    atlas: Atlas | None = None
    """It may belong to the run before, until the new layout has something to show."""
    kept: bool = False
    leaves_with_text: bool = False
    """It was kept as one of a set, not by the user, so its text must not follow them into other work."""
    name: str = ""
    region_count: int = 0
    region_names: dict[int, str] = field(default_factory=dict)
    named_on: Atlas | None = None
    """The regions that `region_names` refer to, while a new layout is unfolding."""

    @property
    def outlasts_text(self) -> bool:
        return self.kept and not self.leaves_with_text

    def region_name(self, region: int) -> str:
        found = self.atlas.regions.coarse.names if self.atlas and self.atlas.regions else ()
        return self.region_names.get(region) or (found[region] if region < len(found) else "")

    @property
    def title(self) -> str:
        if self.name or self.run.imported:
            return self.name or self.run.recipe.source.name
        recipe = self.run.recipe
        text = recipe.subset.title if recipe.subset else recipe.source.name
        return f"{text} · {tr(choices('method')[self.run.settings.method])}"


@dataclass(frozen=True)
class Notice:
    """A banner: a headline, the cause or next step, and perhaps a button."""

    message: str
    hint: str = ""
    is_error: bool = False
    action: str = ""
    act: Callable[[], object] | None = None
    about_files: bool = False
    details: str = ""
    """The traceback of an unexpected error, for copying."""
    is_passing: bool = False
    """It only confirms a success, and goes away by itself."""
