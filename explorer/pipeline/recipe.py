"""A recipe says what to make. A run is a recipe with the results that exist so far."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from explorer.analysis.queries import Lookup
from explorer.core.corpus import Corpus, Tokens
from explorer.core.documents import Documents
from explorer.core.embedding import Embedding
from explorer.core.language import tr
from explorer.core.settings import Settings
from explorer.core.training import Trained
from explorer.methods.ppmi import Ppmi
from explorer.methods.svd import Spectrum
from explorer.pipeline.film import Film
from explorer.text.cooccurrence import Cooccurrence
from explorer.text.samples import SAMPLES

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Source:
    """Files and folders, a sample, or text that is already in memory."""

    name: str
    paths: tuple[Path, ...] = ()
    sample: str = ""
    documents: Documents | None = None
    suggestions: tuple[str, ...] = ()
    """Words or sums to try."""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    """New each time something is opened, so that opening a file again reads it again."""


@dataclass(frozen=True)
class Subset:
    """The documents whose metadata `column` holds one of `values`."""

    column: str
    values: tuple[str, ...]
    title: str


@dataclass(frozen=True, eq=False)
class Recipe:
    source: Source
    settings: Settings = field(default_factory=Settings)
    attempt: int = 0
    """A different number trains again where the cache would have answered."""
    subset: Subset | None = None

    def change(self, **values: Any) -> "Recipe":
        return replace(self, settings=self.settings.change(**values))


@dataclass(frozen=True, eq=False)
class Run:
    recipe: Recipe
    settings: Settings
    """The recipe's settings with the automatic values filled in."""
    documents: Documents | None = None
    tokens: Tokens | None = None
    corpus: Corpus | None = None
    counts: Cooccurrence | None = None
    ppmi: Ppmi | None = None
    spectrum: Spectrum | None = None
    trained: Trained | None = None
    film: Film | None = None
    embedding: Embedding | None = None
    imported: bool = False
    """The vectors came from a file, so there is no text behind them."""
    file_notes: tuple[str, ...] = ()
    preview: bool = False
    """A quick map of Korean text split at spaces, shown while the stems are found."""

    @property
    def from_svd(self) -> bool:
        return self.settings.method == "svd" and not self.imported

    @property
    def lookup(self) -> Lookup:
        return Lookup(needed(self.embedding), self.settings, self.tokens)


def paths_source(paths: Sequence[Path]) -> Source:
    name = paths[0].resolve().name if len(paths) == 1 else tr("{count:,} files", count=len(paths))
    return Source(name, tuple(paths))


def sample_recipe(name: str) -> Recipe:
    sample = SAMPLES[name]
    source = Source(tr(sample.title), sample=name, suggestions=sample.suggestions)
    return Recipe(source, Settings().change(**sample.settings))


def needed(result: T | None) -> T:
    """A result that the order of the stages guarantees."""
    if result is None:
        raise LookupError("this result has not been made yet")
    return result
