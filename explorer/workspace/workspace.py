"""What is open and what is running. Widgets and tours call its commands; views read its state."""

import logging
import time
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.analysis.atlas import Atlas
from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.language import tr, tr_count
from explorer.core.progress import Steps
from explorer.pipeline.cache import StageCache
from explorer.pipeline.film import Watch
from explorer.pipeline.notes import notes_on
from explorer.pipeline.recipe import Recipe, Run
from explorer.pipeline.runner import run_recipe
from explorer.workspace import shelf
from explorer.workspace.classifying import Classifying
from explorer.workspace.comparing import Comparing
from explorer.workspace.jobs import Jobs
from explorer.workspace.mapping import Mapping
from explorer.workspace.playback import Playback
from explorer.workspace.project import Project
from explorer.workspace.state import Change, Focus, History, MapView, MatrixView, Model, Notice, SavedView

_log = logging.getLogger(__name__)
_DEBOUNCE = 0.2  # seconds
_QUICK_SETTINGS = {"vectors", "power"}
_OF_A_TEXT = ("models", "history", "matrices", "pairs", "saved_views")


class Workspace:
    def __init__(self) -> None:
        self.wake = lambda: None
        """Set by the window: asks for `poll` to be called soon."""
        self.for_opening = lambda: self
        """The workspace that a newly opened text belongs in. For a tour's, that is the user's own."""
        self.jobs = Jobs(self.report, lambda: self.wake())
        self.cache = StageCache()
        self.models: list[Model] = []
        self.model: Model | None = None
        self.draft: Recipe | None = None
        """The recipe in the form. It runs ahead of the model's while work is pending or under way."""
        self.history = History()
        self.tab = "map"
        self.page = ""
        """Within the tab, where it has several."""
        self.matrices = MatrixView()
        self.pairs: tuple[tuple[str, str], ...] = ()
        """The pairs of words that the Training tab follows."""
        self.notice: Notice | None = None
        self.map = Mapping(self)
        self.playback = Playback(self)
        self.saved_views: tuple[SavedView, ...] = ()
        self.comparing = Comparing(self)
        self.classifying = Classifying(self)
        self.project = Project(self)
        self._changes = Change.NOTHING
        self.started: Recipe | None = None
        self._settled: Model | None = None  # to fall back on, if the run in hand comes to nothing
        self._set_aside: tuple[dict[str, Any], MapView] | None = None  # what went with that model
        self._told: object = None
        self._update_at: float | None = None

    @property
    def run(self) -> Run | None:
        return self.model.run if self.model else None

    @property
    def atlas(self) -> Atlas | None:
        return self.model.atlas if self.model else None

    @property
    def embedding(self) -> Embedding | None:
        """The vectors on screen, which are a frame's while the film is wound back."""
        return self.playback.embedding or (self.run.embedding if self.run else None)

    @property
    def focus(self) -> Focus:
        return self.history.current

    @property
    def is_making(self) -> bool:
        return self.jobs.get("model") is not None

    @property
    def is_pending(self) -> bool:
        """The form holds settings that have not been run, or whose run was stopped."""
        if self.draft is None or self.is_making:
            return self.draft is not self.started
        run = self.run
        return (
            run is None
            or self.draft is not run.recipe
            or run.preview
            or bool(run.embedding and run.embedding.partial)
        )

    @property
    def awaits_update(self) -> bool:
        """There is work to do that will not start by itself."""
        return self.is_pending and self._update_at is None

    @property
    def has_news(self) -> bool:
        return bool(self._changes)

    @property
    def is_idle(self) -> bool:
        return not (self.jobs or self._changes or self._update_at or self.playback.needs_ticks)

    def changed(self, change: Change) -> None:
        self._changes |= change
        self.wake()

    def poll(self) -> Change:
        """Takes in what the jobs have finished, and returns everything that changed since the last call."""
        if self._update_at and time.monotonic() >= self._update_at:
            self.update()
        self.jobs.deliver()
        self.playback.advance()
        for part in (self.comparing, self.classifying, self.project) if self._changes else ():
            part.notice(self._changes)
        changes, self._changes = self._changes, Change.NOTHING
        return changes

    def make(self, recipe: Recipe, paused: bool = False) -> None:
        """Starts the work. What is on screen stays until there is something to put in its place."""
        if self.model and self.model.run.embedding:
            self._settled, self._told = self.model, self.model.run.documents
        self.draft = self.started = recipe
        self._update_at = None
        watch: Watch = self.playback.new_watch(paused)
        steps = run_recipe(recipe, self.cache, watch=watch)
        self.jobs.start("model", steps, self._finished, self._show, self._failed, recipe.source.name)
        self.tell(None)
        self.changed(Change.DRAFT)

    def change_settings(self, **values: Any) -> bool:
        """Changes the form, unless a value is refused. Work that takes only seconds then starts by itself."""
        self.changed(Change.DRAFT)
        if self.draft is None:
            return False
        is_quick = values.keys() <= _QUICK_SETTINGS and not (self.is_pending or self.is_making)
        try:
            self.draft = self.draft.change(**values) if values else self.draft
        except ExplorerError as error:
            self.report(error)
            return False
        tokens = len(self.run.tokens.ids) if self.run and self.run.tokens else 0
        if is_quick or tokens < (5e6 if self.draft.settings.method == "svd" else 3e5):
            self._update_at = time.monotonic() + _DEBOUNCE
        return True

    def update(self, **values: Any) -> None:
        """Changes the form, and starts the work however long it takes."""
        self._update_at = None
        if self.change_settings(**values) and self.draft:
            self.make(self.draft)

    def stop(self) -> None:
        """Keeps whatever vectors and positions there are so far."""
        was_making, self._update_at = self.is_making, None
        if self.jobs.get("layout") and not was_making:
            self.map.stop_layout()
        for lane in self.jobs.shown().keys() - {"layout"}:
            self.jobs.stop(lane)
            self.changed(Change.COMPARISON)  # It may have been one of its jobs.
        if was_making:
            self._give_up()

    def keep(self) -> None:
        if self.model:
            shelf.keep(self, self.model)

    def switch_to(self, model: Model | None) -> None:
        """Shows another model, or the welcome screen."""
        self.jobs.stop("model")
        self.draft = self.started = model.run.recipe if model else None
        self._settled = self._set_aside = self._update_at = None
        self._put(model)
        self.map.ensure_layout()
        self.changed(Change.DRAFT)

    def select(self, focus: Focus) -> None:
        self.history.visit(focus)
        self.changed(Change.FOCUS)

    def go(self, step: int) -> None:
        """Back (-1) or forward (1)."""
        self.history.move(step)
        self.changed(Change.FOCUS)

    def show_tab(self, name: str, page: str = "") -> None:
        self.tab, self.page = name, page or (self.page if name == self.tab else "")
        self.changed(Change.TAB)

    def show_matrices(self, **values: Any) -> None:
        self.matrices = replace(self.matrices, **values)
        self.changed(Change.MATRICES)

    def set_saved_views(self, views: tuple[SavedView, ...]) -> None:
        self.saved_views = views
        self.changed(Change.TALK)

    def follow_pairs(self, pairs: tuple[tuple[str, str], ...]) -> None:
        self.pairs = pairs
        self.changed(Change.PAIRS)

    def save_file(self, path: Path, writing: Steps[None]) -> None:
        title = tr("Saving {name}", name=path.name)
        self.jobs.start(f"save {path}", writing, lambda _: self.tell_saved(path), title=title)

    def tell_saved(self, path: Path) -> None:
        self.tell(Notice(tr("Saved “{name}”.", name=path.name), str(path.parent), is_passing=True))

    def tell(self, notice: Notice | None) -> None:
        self.notice = notice
        self.changed(Change.NOTICE)

    def report(self, error: BaseException) -> None:
        if isinstance(error, ExplorerError):
            self.tell(Notice(error.message, error.hint, is_error=True))
            return
        _log.error("Unexpected error", exc_info=error)
        message = tr("Something went wrong that should not have.")
        hint = tr("Your work is still here. The details can be copied into a bug report.")
        self.tell(Notice(message, hint, is_error=True, details="".join(traceback.format_exception(error))))

    def _show(self, run: Run) -> None:
        shown = self.run
        same_text = shown is not None and shown.recipe.source is run.recipe.source
        usable = same_text and shown is not None and shown.embedding is not None
        if run.embedding is None and (usable or run.corpus is None):
            return
        is_half_compressed = run.embedding and run.embedding.partial and run.film is None
        if is_half_compressed and shown and usable and (shown.recipe is not run.recipe or shown.preview):
            return  # The finished model on screen is better.
        if self.model and self.model.run.recipe is run.recipe and self.model is not self._settled:
            moved_only = self.model.run.embedding is not None and self.model.run.corpus is run.corpus
            self.model.run = run
            self.changed(Change.VECTORS if moved_only else Change.MODEL)
        else:
            model = Model(run)
            if same_text and self.model:
                model.atlas, model.region_count = self.model.atlas, self.model.region_count
                model.region_names, model.named_on = self.model.region_names, self.model.named_on
            self._put(model)
        if run.preview:
            self.map.ensure_layout()

    def _put(self, model: Model | None) -> None:
        before, self.model, is_new = self.model, model, model not in self.models
        if before is self._settled and before is not None:
            self._set_aside = {name: getattr(self, name) for name in _OF_A_TEXT}, self.map.view
        if is_new:
            source = model and model.run.recipe.source
            self.models = [
                old
                for old in self.models
                if old.outlasts_text or (old.kept and old.run.recipe.source is source)
            ] + ([model] if model else [])
        new_text = not (before and model and before.run.recipe.source is model.run.recipe.source)
        afresh = new_text and is_new
        if afresh:
            self.history, self.matrices, self.pairs, self.saved_views = History(), MatrixView(), (), ()
        self.map.forget_model(afresh)
        self.playback.wind_to(None)
        self.changed(Change.MODEL | Change.MODELS | Change.FOCUS)

    def _finished(self, run: Run) -> None:
        self._show(run)
        if self.model:
            self.model.run = run
        self._settled = self._set_aside = None
        self.cache.keep_sources({model.run.recipe.source.key for model in self.models})
        self.map.ensure_layout()
        self.changed(Change.MODEL | Change.MODELS | Change.DRAFT | Change.PLAYBACK)
        notes = notes_on(run)
        if notes and (self._told is not run.documents or not notes[0].about_files or run.imported):
            more = tr_count(
                "One more note is under “Your text”.",
                "{n:,} more notes are under “Your text”.",
                len(notes) - 1,
            )
            hint = f"{notes[0].hint} {more}".strip() if len(notes) > 1 else notes[0].hint
            self.tell(Notice(notes[0].message, hint, about_files=any(note.about_files for note in notes)))
        self._told = run.documents

    def _failed(self, error: BaseException) -> None:
        self._give_up()
        self.report(error)

    def _give_up(self) -> None:
        """After Stop or an error. The form keeps its settings unless the text itself is dropped."""
        if self.run is None or self.run.embedding is None:
            self._fall_back()
        if self.run is None or (self.draft and self.draft.source is not self.run.recipe.source):
            self.draft = self.run.recipe if self.run else None
        self.started = self.draft
        self.map.ensure_layout()
        self.changed(Change.MODEL | Change.DRAFT | Change.PLAYBACK)

    def _fall_back(self) -> None:
        self._put(self._settled)
        if self._settled and self._set_aside:
            vars(self).update(self._set_aside[0])
            self.map.change(**vars(self._set_aside[1]))

    def train_again(self, paused: bool = False) -> None:
        if self.draft:
            self.make(replace(self.draft, attempt=self.draft.attempt + 1), paused)
