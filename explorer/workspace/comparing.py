"""Several models at once: which two are compared, and how far one model's neighbours can be trusted."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from explorer.core.embedding import Embedding
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.progress import Steps
from explorer.pipeline.recipe import Source
from explorer.pipeline.resampling import RESAMPLES, Resample, can_resample, train_on_resamples
from explorer.workspace.jobs import Handler
from explorer.workspace.morph import Comparison, compare
from explorer.workspace.state import Change, Model

if TYPE_CHECKING:
    from explorer.workspace.workspace import Workspace

BATCH, COMPARE, RESAMPLE = "batch", "compare", "resample"
"""Lanes."""


@dataclass(frozen=True)
class Choice:
    """What the Compare tab shows."""

    first: int = 0
    second: int = 1
    """The two models, by their place in the workspace's list."""
    blend: float = 0.0
    """The slider: 0 is the first model's map, 1 the second's."""


class Comparing:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.choice = Choice()
        self.outcome: Comparison | ExplorerError | None = None
        """Always of the chosen pair. None while it is being worked out, or if that was stopped."""
        self.batch_source: Source | None = None
        self.awaits_pair = False
        """The batch under way will choose the pair."""
        self._followed: tuple[Choice, tuple[Model, ...]] = (self.choice, ())
        self._compared: tuple[Embedding, Embedding] | None = None
        self._resampled: Embedding | None = None
        self._resamples: tuple[Resample, ...] = ()

    @property
    def pair(self) -> tuple[Model, Model] | None:
        models, first, second = self._workspace.models, self.choice.first, self.choice.second
        valid = first != second and min(first, second) >= 0 and max(first, second) < len(models)
        return (models[first], models[second]) if valid else None

    @property
    def is_waiting(self) -> bool:
        """One of the two is still being made."""
        workspace = self._workspace
        if self.awaits_pair:
            return True
        return workspace.is_making and any(model.run.recipe is workspace.started for model in self.pair or ())

    def choose(self, first: int, second: int) -> None:
        self._set(replace(self.choice, first=first, second=second))

    def choose_side(self, side: int, place: int) -> None:
        """Choosing the other side's model swaps the two."""
        own, other = (self.choice.first, self.choice.second)[:: -1 if side else 1]
        self.choose(*(place, own if place == other else other)[:: -1 if side else 1])

    def set_blend(self, blend: float) -> None:
        self._set(replace(self.choice, blend=blend))

    def compare_again(self) -> None:
        self._compared = None
        self._workspace.changed(Change.COMPARISON)

    @property
    def can_check_neighbours(self) -> bool:
        run = self._workspace.run
        return run is not None and can_resample(run) and self._workspace.embedding is run.embedding

    @property
    def is_checking_neighbours(self) -> bool:
        return self._workspace.jobs.get(RESAMPLE) is not None

    def check_neighbours(self) -> None:
        run = self._workspace.run
        if run and self.can_check_neighbours and not self.is_checking_neighbours:
            self._resampled, self._resamples = run.embedding, ()
            title = tr("Retraining on {count} resamples of the text", count=RESAMPLES)
            self.start(RESAMPLE, train_on_resamples(run), self._keep_resamples, title)

    def resamples_of(self, embedding: Embedding) -> tuple[Resample, ...]:
        """Empty unless they were trained for these very vectors. Only one model's are held at a time."""
        return self._resamples if embedding is self._resampled else ()

    def start(
        self, lane: str, steps: Steps[Any], done: Handler, title: str, failed: Handler | None = None
    ) -> None:
        """A job whose start and end the views hear of."""
        workspace = self._workspace

        def ended(handler: Handler, outcome: object) -> None:
            workspace.changed(Change.COMPARISON)
            handler(outcome)

        failed = partial(ended, failed or workspace.report)
        workspace.jobs.start(lane, steps, partial(ended, done), failed=failed, title=title)
        workspace.changed(Change.COMPARISON)

    def notice(self, changes: Change) -> None:
        """Hears of every change before the views do."""
        workspace = self._workspace
        self._follow_models()
        runs = [model.run for model in workspace.models]
        if self.batch_source and all(run.recipe.source is not self.batch_source for run in runs):
            workspace.jobs.stop(BATCH)
        if not workspace.jobs.get(BATCH):
            self.batch_source, self.awaits_pair = None, False
        if self._resampled:
            on_screen = workspace.run is not None and workspace.run.embedding is self._resampled
            if not on_screen:
                workspace.jobs.stop(RESAMPLE)
            if all(run.embedding is not self._resampled for run in runs):
                self._resampled, self._resamples = None, ()
        self._keep_outcome_current()

    def _set(self, choice: Choice) -> None:
        self.choice = choice
        self._followed = (choice, self.pair or ())
        self._workspace.changed(Change.COMPARISON)

    def _follow_models(self) -> None:
        """Places shift as the list changes. A model that has gone is replaced by the newest."""
        models, (known, pair) = self._workspace.models, self._followed
        if self.choice is not known or not pair:  # as a project file has set it
            pair = self.pair or tuple(models[:2])
        if len(models) < 2:
            self.choice = Choice()
            self._followed = (self.choice, ())
            return
        spare = [model for model in models if model not in pair]
        first, second = (models.index(model if model in models else spare.pop()) for model in pair)
        if (first, second) != (self.choice.first, self.choice.second):
            self.choose(first, second)
        self._followed = (self.choice, self.pair or ())

    def _keep_outcome_current(self) -> None:
        workspace, pair = self._workspace, self.pair
        one, other = (model.run.embedding for model in pair) if pair and not self.is_waiting else (None, None)
        if self._compared and self._compared != (one, other):
            workspace.jobs.stop(COMPARE)
            self._compared = self.outcome = None
            workspace.changed(Change.COMPARISON)
        if one and other and self._compared is None and workspace.tab == "compare":
            self._compared, self.outcome = (one, other), None
            self.start(
                COMPARE,
                compare(one, other),
                self._keep_outcome,
                tr("Comparing the two models"),
                self._refused,
            )

    def _keep_outcome(self, outcome: Comparison) -> None:
        self.outcome = outcome

    def _refused(self, error: BaseException) -> None:
        if isinstance(error, ExplorerError):
            self.outcome = error
            self._workspace.changed(Change.COMPARISON)
        else:
            self._workspace.report(error)

    def _keep_resamples(self, resamples: tuple[Resample, ...]) -> None:
        self._resamples = resamples
