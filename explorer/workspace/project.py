"""The open project: its file, and whether there is unsaved work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from explorer.core.language import tr
from explorer.core.progress import Steps, part
from explorer.pipeline.recipe import Run, Source
from explorer.storage import preferences
from explorer.workspace import reviving
from explorer.workspace.state import Change, History, MapView, Model

if TYPE_CHECKING:
    from explorer.workspace.snapshot import Snapshot
    from explorer.workspace.workspace import Workspace

SUFFIX = ".explorer"
LONG_TRAINING = 20  # seconds
Next = Callable[[], object]


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and not path.is_dir()


class Project:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.confirm: Callable[[Next], object] = lambda go_on: go_on()
        """Set by the window: asks about the unsaved work, and goes on unless the user cancels."""
        self.recoverable = False
        """Work from before a crash is waiting to be restored."""
        self.with_text = True
        self._path: Path | None = None
        self._sources: set[Source] = set()
        self._saved: object = None
        self._after_saving: Next | None = None
        self._after_layout: Next | None = None
        self._uncounted: WeakSet[Model] = WeakSet()

    @property
    def models(self) -> list[Model]:
        """Those that have something to save."""
        return [model for model in self._workspace.models if model.run.embedding]

    @property
    def _is_attached(self) -> bool:
        """Once another text is opened, saving must not replace the project of the text before."""
        return bool(self.models) and all(model.run.recipe.source in self._sources for model in self.models)

    @property
    def path(self) -> Path | None:
        return self._path if self._is_attached else None

    @property
    def is_saving(self) -> bool:
        """The project, or an export."""
        return bool(self._after_layout) or any(
            lane.startswith("save ") for lane in self._workspace.jobs.shown()
        )

    def work(self) -> object:
        """Differs whenever something worth saving does. Looking around changes nothing."""
        workspace, view = self._workspace, self._workspace.map.view
        models = [
            (model.run.embedding, model.kept, model.name, model.region_count, dict(model.region_names))
            for model in self.models
        ]
        return models, view.pinned, view.hidden, workspace.saved_views, workspace.pairs

    def is_unsaved(self, kept_models_stay: bool = False) -> bool:
        workspace = self._workspace
        if self._is_attached:
            return self.work() != self._saved
        at_stake = [model for model in self.models if not (kept_models_stay and model.outlasts_text)]
        marked = workspace.map.view.pinned or workspace.map.view.hidden or workspace.saved_views
        return bool(self.models and marked) or any(map(self._took_effort, at_stake))

    def _took_effort(self, model: Model) -> bool:
        run, film = model.run, model.run.film
        is_pasted = run.recipe.source.documents is not None and run.recipe.source not in self._sources
        words = film.frames[-1].epoch * len(run.corpus.ids) if film and run.corpus else 0
        was_long = film is not None and words > LONG_TRAINING * film.words_per_second
        return bool(model.kept or model.name or model.region_names or is_pasted or was_long)

    def before_discarding(self, go_on: Next, kept_models_stay: bool = False) -> None:
        if self.is_saving:
            self._after_saving = lambda: self.before_discarding(go_on, kept_models_stay)
        elif self.is_unsaved(kept_models_stay):
            self.confirm(go_on)
        else:
            go_on()

    def snapshot(self) -> "Snapshot":
        """The models are copies, so a job can save them while the work goes on."""
        from explorer.workspace.snapshot import Session, Snapshot

        workspace, models = self._workspace, self.models
        session = Session.model_construct(
            current=models.index(workspace.model) if workspace.model in models else 0,
            tab=workspace.tab,
            page=workspace.page,
            focus=workspace.focus,
            map=workspace.map.view,
            matrices=workspace.matrices,
            pairs=workspace.pairs,
            saved_views=workspace.saved_views,
            comparison=workspace.comparing.choice,
            documents=workspace.classifying.view,
        )
        classifier, documents = workspace.classifying.classifier, workspace.run and workspace.run.documents
        fits = classifier and documents and len(classifier.labels) == len(documents)
        return Snapshot(
            [replace(model) for model in models],
            session,
            (classifier, documents) if classifier and documents and fits else None,
        )

    def writing(self, path: Path, with_text: bool = True) -> Steps[None]:
        from explorer.workspace.snapshot import save

        return save(path, self.snapshot(), with_text)

    def save(self, path: Path, with_text: bool = True, then: Next | None = None) -> None:
        """`then` follows only if the saving succeeds."""
        workspace, work, models = self._workspace, self.work(), self.models
        if workspace.jobs.get("layout") and workspace.model and workspace.model.region_names:
            self._after_layout = partial(self.save, path, with_text, then)  # The names need their regions.
            return

        def saved(_: None) -> None:
            if with_text or all(model.run.recipe.source.documents is None for model in models):
                self._attach(path, models, work)
                self.with_text = with_text
            elif path == self._path:
                self._saved = None  # The text is now nowhere but in memory, so it is still unsaved.
            workspace.tell_saved(path)
            if then:
                then()

        title = tr("Saving {name}", name=path.name)
        workspace.jobs.start("save project", self.writing(path, with_text), saved, title=title)

    def open(self, path: Path, recovered: Next | None = None) -> None:
        """What is on screen stays unless the file is sound. `recovered` work opens as unsaved."""
        workspace = self._workspace

        def opened(snapshot: "Snapshot") -> None:
            self._install(snapshot)
            self.with_text = True
            self._attach(None if recovered else path, snapshot.models, None if recovered else self.work())
            if recovered:
                recovered()

        workspace.jobs.stop("download")
        workspace.jobs.start(
            "open project", self._reading(path), opened, title=tr("Opening {name}", name=path.name)
        )

    def close(self) -> None:
        workspace = self._workspace
        for lane in ("download", "open project"):
            workspace.jobs.stop(lane)
        self._replace_models((), None)
        workspace.cache.keep_sources(())
        workspace.show_tab("map")
        self._attach(None, (), None)

    def notice(self, changes: Change) -> None:
        """Hears of every change before the views do."""
        workspace, model = self._workspace, self._workspace.model
        if self._after_layout and not workspace.jobs.get("layout"):
            save, self._after_layout = self._after_layout, None
            save()
        if self._after_saving and not self.is_saving:
            go_on, self._after_saving = self._after_saving, None
            if not (workspace.notice and workspace.notice.is_error):
                go_on()
        if model is not None and model in self._uncounted:
            self._uncounted.remove(model)
            before = model.run

            def counted(run: Run) -> None:
                model.run = run if model.run is before else model.run
                workspace.changed(Change.MODEL)

            counting = reviving.count_again(model.run, workspace.cache)
            workspace.jobs.start(f"count again {id(model)}", counting, counted)

    def _reading(self, path: Path) -> Steps["Snapshot"]:
        from explorer.workspace.snapshot import load

        snapshot = yield from load(path)
        for model in snapshot.models:
            if not model.run.imported:
                yield from part(reviving.remember(model.run, self._workspace.cache), 1, 1)
        return snapshot

    def _attach(self, path: Path | None, models: Sequence[Model], work: object) -> None:
        self._path, self._saved = path, work
        self._sources = {model.run.recipe.source for model in models}
        if path:
            preferences.remember_opened([path])
        self._workspace.changed(Change.PROJECT | Change.MODELS)

    def _replace_models(self, models: Sequence[Model], current: Model | None) -> None:
        workspace = self._workspace
        for model in workspace.models:
            workspace.jobs.stop(f"count again {id(model)}")
        workspace.models = list(models)
        workspace.switch_to(current)
        workspace.map.view = MapView()
        workspace.tell(None)

    def _install(self, snapshot: "Snapshot") -> None:
        workspace, session = self._workspace, snapshot.session
        self._replace_models(snapshot.models, snapshot.model)
        workspace.map.change(**vars(session.map))
        workspace.history = History()
        workspace.select(session.focus)
        workspace.tab, workspace.page = session.tab, session.page
        workspace.matrices, workspace.pairs = session.matrices, session.pairs
        workspace.saved_views, workspace.comparing.choice = session.saved_views, session.comparison
        workspace.classifying.restore(*snapshot.classifier or (None, None))
        workspace.classifying.view = session.documents
        self._uncounted = WeakSet(model for model in snapshot.models if model.run.corpus)
        workspace.changed(~Change.NOTHING)
