"""A tour in progress. It has a workspace of its own, so the user's work is never touched."""

from dataclasses import replace
from functools import partial
from typing import Any

from explorer.core.language import tr
from explorer.core.progress import at_once
from explorer.pipeline.recipe import Recipe
from explorer.text.words import split_words
from explorer.workspace import searching
from explorer.workspace.state import Change, Focus, MapView, Notice
from explorer.workspace.talk import region_focus
from explorer.workspace.tours.facts import FACTS
from explorer.workspace.tours.moment import Facts, Moment
from explorer.workspace.tours.script import Step, Text, read_script
from explorer.workspace.workspace import Workspace

_LIVE_SECONDS = 6.0
_FEWEST_WORDS, _MOST_WORDS = 3, 12


class Tour:
    def __init__(self, name: str, place: int = 0) -> None:
        self.name, self.script = name, read_script(name)
        self.workspace = Workspace()
        self.place = place
        self.given: dict[str, Any] = {}
        """The exhibit's values, as the user has set them."""
        self.facts: Facts | None = None
        """None until they are known. They follow the screen for as long as the step can speak of it."""
        self.shows_maths = False
        self.texts = dict(self.script.texts)
        self._recipes = {name: text.recipe() for name, text in self.texts.items()}
        self._attempts = 0
        self._is_staged = self._facts_are_stale = False
        self.go(place)

    @property
    def step(self) -> Step:
        return self.script.steps[self.place]

    @property
    def is_last(self) -> bool:
        return self.place == len(self.script.steps) - 1

    @property
    def is_ready(self) -> bool:
        """The model on screen is the step's."""
        run = self.workspace.run
        if run is None or run.embedding is None or run.recipe is not self.workspace.started:
            return False
        return self._is_the_steps(run.recipe) and (
            self.step.training != "done" or not (self.workspace.is_making or run.embedding.partial)
        )

    def _is_the_steps(self, recipe: Recipe | None) -> bool:
        ours = self._recipe
        return bool(
            recipe and recipe.source is ours.source and recipe.settings == ours.settings and not recipe.subset
        )

    @property
    def is_stuck(self) -> bool:
        """The step's work was stopped, or the user has turned to another model."""
        return self.workspace.is_idle and (self.facts is None or not self.is_ready)

    def translated(self) -> "Tour":
        """The same step in the language that is now set, with that language's texts."""
        return Tour(self.name, self.place)

    def go(self, place: int) -> None:
        if not 0 <= place < len(self.script.steps):
            return
        workspace, goes_on, self.place = self.workspace, place == self.place + 1, place
        step = self.step
        for lane in ("facts", "search"):
            workspace.jobs.stop(lane)
        self.given, self.facts, self._is_staged = dict(step.given), None if step.cites else {}, False
        self._make(goes_on)
        workspace.tell(None)
        workspace.select(Focus())
        workspace.map.restore(MapView())
        workspace.classifying.change(**vars(step.documents))
        workspace.show_tab(step.tab, step.page)
        workspace.changed(Change.TALK)

    def _make(self, goes_on: bool) -> None:
        """A paused training carries over into the next step. Any other to be watched starts afresh."""
        workspace, step, playback = self.workspace, self.step, self.workspace.playback
        recipe = self._recipe = self._recipes[step.text].change(**step.settings)
        playback.set_speed(0.0 if step.training == "done" else _LIVE_SECONDS)
        playback.wind_to(None)
        is_same = self._is_the_steps(workspace.started)
        is_paused = workspace.is_making and playback.watch.paused
        if step.training == "done":
            if not is_same or is_paused or workspace.is_pending:
                workspace.make(recipe)
        elif not (goes_on and is_same and is_paused and step.training == "paused"):
            self._attempts += 1
            workspace.make(replace(recipe, attempt=1000 * self._attempts), paused=step.training == "paused")

    def give(self, **values: Any) -> None:
        self.given, self._facts_are_stale = self.given | values, True
        self.workspace.changed(Change.TALK)

    def show_maths(self, shown: bool) -> None:
        self.shows_maths = shown
        self.workspace.changed(Change.TALK)

    def retype(self, lines: str) -> None:
        """Puts the user's sentence in place of the tour's, in this step and the others that use it."""
        name = self.step.text
        text = Text(lines=lines, settings=self.texts[name].settings)
        recipe = text.recipe()
        words = split_words(lines, recipe.settings.change(punctuation=True))
        if len(set(words)) < _FEWEST_WORDS or len(words) > _MOST_WORDS:
            hint = tr(
                "Use {fewest} to {most} words, so that every cell can be read.",
                fewest=_FEWEST_WORDS,
                most=_MOST_WORDS,
            )
            self.workspace.tell(Notice(tr("That sentence does not fit this picture."), hint))
            return
        self.texts[name], self._recipes[name] = text, recipe
        self.go(self.place)

    def notice(self, changes: Change) -> None:
        """Called after each poll of the workspace."""
        workspace = self.workspace
        if self.is_ready and not self._is_staged:
            self._stage()
        self._facts_are_stale |= bool(changes & ~(Change.TALK | Change.NOTICE))
        self._facts_are_stale &= self.is_ready and self._is_staged and bool(self.step.cites)
        # Snapshots can come faster than answers. Restarting for each would never show one.
        if self._facts_are_stale and workspace.run and not workspace.jobs.get("facts"):
            self._facts_are_stale, classifying = False, workspace.classifying
            pair = workspace.pairs[-1] if workspace.pairs else self.step.pair
            now = Moment(
                workspace.run,
                workspace.atlas,
                workspace.focus,
                pair,
                self.given,
                classifying.classifier,
                classifying.view,
            )
            workspace.jobs.start("facts", at_once(partial(FACTS[self.step.cites], now)), self._learn)

    def _stage(self) -> None:
        """Makes the step's selection, once there is a map to fly over."""
        workspace, step, atlas = self.workspace, self.step, self.workspace.atlas
        if (step.search or step.region_of) and workspace.jobs.get("layout"):
            return
        self._is_staged = self._facts_are_stale = True
        workspace.follow_pairs(((step.pair[0], step.pair[1]),) if step.pair else ())
        while (
            step.training == "paused"
            and workspace.playback.is_training
            and workspace.playback.watch.steps_asked < 2
        ):
            workspace.playback.step(one_example=True)  # The second word has a neighbour on each side.
        if step.search:
            searching.search(workspace, step.search)
        if step.region_of and atlas and atlas.regions:
            region = int(atlas.regions.coarse.of_word[atlas.embedding.index[step.region_of]])
            workspace.select(region_focus(atlas, region))
            workspace.map.fly_to(workspace.focus.words)

    def _learn(self, facts: Facts | None) -> None:
        if facts is not None:
            self.facts = facts
        self.workspace.changed(Change.TALK)
