"""Commands that open something. Each first lets the window ask about unsaved work."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.core.documents import Documents
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.settings import Settings
from explorer.pipeline.recipe import Recipe, Source, paths_source, sample_recipe
from explorer.storage import downloads, preferences
from explorer.workspace.project import is_project
from explorer.workspace.workspace import Workspace


def open_paths(workspace: Workspace, paths: Sequence[Path], **settings: Any) -> None:
    workspace = workspace.for_opening()
    project = next(filter(is_project, paths), None)
    if project is None:
        _open(workspace, Recipe(paths_source(paths), Settings().change(**settings)), paths)
    elif len(paths) == 1:
        workspace.project.before_discarding(lambda: workspace.project.open(project))
    else:
        message = tr("“{name}” is a project, so it cannot be opened with other files.", name=project.name)
        workspace.report(ExplorerError(message, tr("Open it by itself.")))


def open_text(workspace: Workspace, text: str, **settings: Any) -> None:
    name = tr("Pasted text")
    _open(
        workspace, Recipe(Source(name, documents=Documents.of([text], name)), Settings().change(**settings))
    )


def open_sample(workspace: Workspace, name: str, **settings: Any) -> None:
    _open(workspace, sample_recipe(name).change(**settings))


def open_download(workspace: Workspace, name: str) -> None:
    workspace, download = workspace.for_opening(), downloads.GALLERY[name]

    def fetched(path: Path) -> None:
        source = Source(tr(download.title), (path,), suggestions=tuple(download.suggestions))
        _open(workspace, Recipe(source, Settings().change(**download.settings)))

    title = tr("Downloading {name}", name=tr(download.title))
    workspace.jobs.start("download", downloads.fetch(download), fetched, title=title)


def _open(workspace: Workspace, recipe: Recipe, remembered: Sequence[Path] = ()) -> None:
    workspace = workspace.for_opening()

    def start() -> None:
        for lane in ("download", "open project"):
            workspace.jobs.stop(lane)
        workspace.make(recipe)
        workspace.show_tab("map")
        preferences.remember_opened(remembered)

    workspace.project.before_discarding(start, kept_models_stay=True)
