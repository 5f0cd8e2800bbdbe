"""A tour as it is written in `resources/tours/NAME.toml`.

Any value may be a table of one value per language. Each step says all that it shows, so steps can be
visited in any order. Its sentences have {named} gaps for whatever the entry of `facts.FACTS` that it `cites`
works out.
"""

import tomllib
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.language import LANGUAGES, language, tr
from explorer.core.places import RESOURCES
from explorer.core.settings import Settings
from explorer.pipeline.recipe import Recipe, Source, sample_recipe
from explorer.workspace.classifying import DocumentsView

FOLDER = RESOURCES / "tours"


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Text(_Table):
    """A sample, or a few lines of the tour's own."""

    sample: str = ""
    lines: str = ""
    settings: dict[str, Any] = {}

    def recipe(self) -> Recipe:
        if self.sample:
            return sample_recipe(self.sample).change(**self.settings)
        name = tr("The tour's example")
        return Recipe(
            Source(name, documents=Documents.of([self.lines], name)), Settings().change(**self.settings)
        )


class Step(_Table):
    title: str
    says: str
    attempt: str = ""
    """Something to try."""
    maths: str = ""
    cites: str = ""

    text: str
    settings: dict[str, Any] = {}
    training: Literal["done", "paused", "live"] = "done"
    tab: str = "map"
    page: str = ""
    exhibit: str = ""
    """A picture of the tour's own, in place of the tabs."""
    given: dict[str, Any] = {}
    """What the exhibit starts from."""
    search: str = ""
    """As it would be typed in the search box."""
    region_of: str = ""
    """Selects the region that holds this word."""
    pair: tuple[str, ...] = ()
    """For the Training tab to follow."""
    documents: DocumentsView = DocumentsView()
    """How the Documents tab is set."""
    highlight: str = "exhibit"
    """One of the guide's targets, or the object name of a widget."""


class Script(_Table):
    texts: dict[str, Text]
    steps: tuple[Step, ...]


def tour_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def read_script(name: str) -> Script:
    """In the current language."""
    if name not in tour_names():
        raise ExplorerError(
            tr("There is no tour called “{name}”.", name=name[:100]),
            tr("Choose one of: {choices}.", choices=", ".join(tour_names())),
        )
    return Script(**_in_language(tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))))


def _in_language(value: Any) -> Any:
    if isinstance(value, list):
        return [_in_language(each) for each in value]
    if isinstance(value, dict) and "en" in value and value.keys() <= LANGUAGES.keys():
        return value.get(language(), value["en"])
    return {key: _in_language(each) for key, each in value.items()} if isinstance(value, dict) else value
