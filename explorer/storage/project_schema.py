"""`project.json`, version 1. A `Member` names another file in the zip. See docs/project-format.md."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from explorer.core.documents import SkippedFile
from explorer.core.settings import Settings
from explorer.pipeline.recipe import Subset

FORMAT = "embedding-explorer-project"
VERSION = 1
MANIFEST = "project.json"

Member = str


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class TextPart(Part):
    data: Member
    starts: Member
    files: Member
    skipped: tuple[SkippedFile, ...]
    metadata: dict[str, Member]
    label_column: str


class SourcePart(Part):
    name: str
    suggestions: tuple[str, ...]
    text: TextPart | None


class TokensPart(Part):
    words: Member
    ids: Member
    offsets: Member
    sentence_starts: Member
    document_starts: Member


class SpectrumPart(Part):
    left: Member
    values: Member
    energy: float = Field(gt=0)


class WeightsPart(Part):
    input: Member
    output: Member
    input_bias: Member | None = None
    output_bias: Member | None = None


class ExamplePart(Part):
    inputs: tuple[int, ...] = Field(min_length=1)
    targets: tuple[int, ...] = Field(min_length=1)
    hidden: Member
    probabilities: Member
    loss: float
    learning_rate: float
    before: WeightsPart
    after: WeightsPart


class FilmPart(Part):
    epochs: tuple[float, ...] = Field(min_length=1, max_length=1000)
    points: Member
    units: Member
    losses: Member
    words_per_second: float = Field(ge=0)
    fit: Member | None
    example: ExamplePart | None
    vectors: str = ""


class LevelPart(Part):
    of_word: Member
    names: tuple[str, ...] = Field(min_length=1)
    centres: Member


class RegionsPart(Part):
    coarse: LevelPart
    fine: LevelPart
    colours: Member
    outline_points: Member
    outline_starts: Member
    region_starts: Member


class MapPart(Part):
    points: Member
    anchors: Member
    neighbours: Member
    telling: Member
    faithfulness: float = Field(ge=0, le=1)
    regions: RegionsPart | None


class ModelPart(Part):
    source: int = Field(ge=0)
    subset: Subset | None
    attempt: int
    chosen: Settings
    resolved: Settings
    notes: tuple[str, ...]
    tokens: TokensPart | None
    words: Member
    vectors: Member
    counts: Member | None
    partial: bool
    spectrum: SpectrumPart | None
    weights: WeightsPart | None
    diverged: bool
    film: FilmPart | None
    map: MapPart | None


class ClassifierPart(Part):
    source: int = Field(ge=0)
    label_column: str
    classes: list[str] = Field(min_length=2, max_length=1000)
    words: Member
    word_counts: Member
    labels: Member
    folds: Member
    predictions: Member


class Manifest(Part):
    format: str
    version: int
    written_by: str
    sources: tuple[SourcePart, ...] = Field(min_length=1, max_length=1000)
    models: tuple[ModelPart, ...] = Field(min_length=1, max_length=1000)
    classifier: ClassifierPart | None
    session: dict[str, Any]
