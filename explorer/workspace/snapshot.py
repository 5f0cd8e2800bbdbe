"""A workspace as a value, and its way to and from a project file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from explorer.analysis.classifier import Classifier
from explorer.core.documents import Documents
from explorer.core.progress import Steps
from explorer.storage.archive import Damaged, as_json, require
from explorer.storage.project_reader import damaged, read_project
from explorer.storage.project_writer import Contents, write_project
from explorer.workspace.classifying import DocumentsView
from explorer.workspace.comparing import Choice
from explorer.workspace.reviving import with_settings_held
from explorer.workspace.scene import Request
from explorer.workspace.state import Focus, MapView, MatrixView, Model, SavedView

_MANY = 10**9
_WORDS_IN_FOCUS = {
    "none": (0, 0),
    "word": (1, 1),
    "pair": (2, 2),
    "cell": (2, 2),
    "sum": (1, _MANY),
    "odd": (2, _MANY),
    "group": (1, _MANY),
}


class _Labels(BaseModel):
    kept: bool
    leaves_with_text: bool = False
    name: str
    region_count: int = Field(ge=0, le=1000)
    region_names: dict[int, str]


class Session(BaseModel):
    """What was on screen."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    current: int = Field(default=0, ge=0)
    tab: Literal["map", "matrices", "training", "documents", "compare"] = "map"
    page: str = ""
    focus: Focus = Focus()
    map: MapView = MapView()
    matrices: MatrixView = MatrixView()
    pairs: tuple[tuple[str, str], ...] = ()
    saved_views: tuple[SavedView, ...] = ()
    comparison: Choice = Choice()
    documents: DocumentsView = DocumentsView()


class _Stored(Session):
    models: tuple[_Labels, ...]


@dataclass(frozen=True, eq=False)
class Snapshot:
    models: Sequence[Model]
    """Each has vectors."""
    session: Session = field(default_factory=Session)
    classifier: tuple[Classifier, Documents] | None = None

    @property
    def model(self) -> Model:
        return self.models[self.session.current]

    def request(self) -> Request:
        """For the map as it was left."""
        model, session = self.model, self.session
        classifier = self.classifier[0] if self.classifier else None
        return Request(
            model.run, model.atlas, session.map, session.focus, model.region_names, classifier=classifier
        )


def save(path: Path, snapshot: Snapshot, with_text: bool = True) -> Steps[None]:
    labels = [
        {
            "kept": model.kept,
            "leaves_with_text": model.leaves_with_text,
            # The usual title is made from things that go with the text.
            "name": model.name if with_text else model.title,
            "region_count": model.region_count,
            "region_names": model.region_names,
        }
        for model in snapshot.models
    ]
    # What was typed in the Documents tab is text too.
    session = snapshot.session.model_dump(exclude=None if with_text else {"documents"}) | {"models": labels}
    results = [(model.run, model.atlas) for model in snapshot.models]
    return write_project(path, Contents(results, snapshot.classifier, session), with_text)


def load(path: Path) -> Steps[Snapshot]:
    contents = yield from read_project(path)
    try:
        session = _Stored.model_validate_json(as_json(contents.session))
        models = [
            Model(with_settings_held(run), atlas, **vars(labels))
            for (run, atlas), labels in zip(contents.models, session.models, strict=True)
        ]
        _check(session, len(models))
    except (ValueError, Damaged) as error:
        raise damaged(path) from error
    for model in models:
        count = _region_count(model)
        model.region_names = {
            number: name for number, name in model.region_names.items() if 0 <= number < count
        }
    count = _region_count(models[session.current])
    view = replace(session.map, only_regions=tuple(each for each in session.map.only_regions if each < count))
    focus = session.focus if (session.focus.region or 0) < count else replace(session.focus, region=None)
    text = models[session.current].run.documents
    last = len(text) - 1 if text else 0
    documents = replace(session.documents, document=min(session.documents.document, last))
    fitted = session.model_copy(update={"map": view, "focus": focus, "documents": documents})
    return Snapshot(models, fitted, contents.classifier)


def _region_count(model: Model) -> int:
    """A map that was saved before it had settled has none, and nothing may refer to them."""
    return len(model.atlas.regions.colours) if model.atlas and model.atlas.regions else 0


def _check(session: Session, models: int) -> None:
    choice = session.comparison
    require(session.current < models, "current")
    typed = session.documents
    require(0 <= typed.alpha < 1e6 and min((typed.document, *(typed.cell or ()))) >= 0, "documents")
    require(min(choice.first, choice.second) >= 0 and 0 <= choice.blend <= 1, "comparison")
    for focus, view in (
        (session.focus, session.map),
        *((each.focus, each.map) for each in session.saved_views),
    ):
        fewest, most = _WORDS_IN_FOCUS[focus.kind]
        require(fewest <= len(focus.words) <= most and (focus.kind == "sum" or not focus.taken), "focus")
        numbers = (*view.components, *view.only_regions, focus.region or 0)
        require(all(0 <= number < 10**6 for number in numbers) and len(view.axis_words) in (0, 4), "map")
        if camera := view.camera:
            require(abs(camera.x) + abs(camera.y) < 1e9 and 0.01 < camera.zoom < 1e5, "camera")
