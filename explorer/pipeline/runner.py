"""Runs a recipe's stages in order, taking from the cache whatever its settings have not changed."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from explorer.core.corpus import Corpus
from explorer.core.embedding import Embedding
from explorer.core.language import mark
from explorer.core.progress import Progress, Steps, relay, showing
from explorer.pipeline import stages
from explorer.pipeline.automatic import resolve
from explorer.pipeline.cache import StageCache
from explorer.pipeline.film import Watch
from explorer.pipeline.methods import METHODS
from explorer.pipeline.recipe import Recipe, Run, needed
from explorer.pipeline.stages import Stage
from explorer.text import korean
from explorer.text.readers.vectors import is_vector_file


def run_recipe(
    recipe: Recipe, cache: StageCache | None = None, until: str = "embedding", watch: Watch | None = None
) -> Steps[Run]:
    """Works until the run has the result named `until`. Snapshots are `Run`s.

    With a `watch`, someone is looking: the counts are made whatever the method, training is filmed, and
    Korean text gets a quick first map.
    """
    runner = _Runner(recipe, cache or StageCache(0), watch)
    if recipe.source.paths and is_vector_file(recipe.source.paths):
        return (yield from runner.through([stages.IMPORT]))

    method = METHODS[recipe.settings.method].stages
    evidence = [stages.COUNT, stages.WEIGH] if watch or until in ("counts", "ppmi") else []
    later = list(dict.fromkeys([stages.KEEP, *evidence, *method]))
    if until != "embedding":
        later = later[: ["tokens", "corpus", "counts", "ppmi"].index(until)]
    if recipe.subset:
        later.insert(0, stages.SELECT)
    run = yield from runner.through([stages.READ, stages.SPLIT], later)
    if run.settings.tokenizer == "korean":
        slow = korean.available() and not korean.is_cached(
            needed(run.documents), needed(run.tokens), run.settings
        )
        if watch and slow and len(needed(run.tokens).ids) > 20_000:
            yield from _preview(recipe, runner.cache, watch)
        yield from runner.through([stages.STEM], later)
    return (yield from runner.through(later))


def retrain(run: Run, corpus: Corpus, seed: int) -> Steps[Embedding]:
    """The vectors that the run's method and settings make of another corpus. Nothing else is kept."""
    fixed = run.settings.change(**run.settings.model_dump() | {"seed": seed})
    runner = _Runner(Recipe(run.recipe.source, fixed), StageCache(0), None)
    runner.start_from(corpus)
    again = yield from showing(runner.through(METHODS[fixed.method].stages), lambda _: None)
    return needed(again.embedding)


def stage_titles(recipe: Recipe, run: Run | None) -> list[str]:
    """The steps that the window lists for a recipe. `run` is what is known of it so far."""
    run = run if run and run.recipe.source is recipe.source else Run(recipe, recipe.settings)
    if run.imported:
        return [stages.IMPORT.title, LAY_OUT]
    stem = [stages.STEM] if run.settings.tokenizer == "korean" or run.preview else []
    every = [stages.READ, *stem, stages.COUNT, stages.WEIGH, *METHODS[recipe.settings.method].stages]
    return [*dict.fromkeys(stage.title for stage in every), LAY_OUT]


LAY_OUT = mark("Lay out")


def _preview(recipe: Recipe, cache: StageCache, watch: Watch) -> Steps[None]:
    quick = run_recipe(recipe.change(tokenizer="words", method="svd", dimensions=None), cache, watch=watch)
    run = yield from relay(showing(quick, lambda _: None), lambda progress: replace(progress, fraction=0))
    yield Progress(0, replace(run, recipe=recipe, preview=True), stages.STEM.title)


class _Runner:
    def __init__(self, recipe: Recipe, cache: StageCache, watch: Watch | None) -> None:
        self.cache = cache
        self._watch = watch
        self._run = Run(recipe, recipe.settings)
        self._keys: dict[str, Hashable] = {
            "source": recipe.source.key,
            "attempt": recipe.attempt,
            "subset": recipe.subset,
        }
        self._used: list[Hashable] = []
        self._cost_done = 0.0

    def start_from(self, corpus: Corpus) -> None:
        self._run = replace(self._run, corpus=corpus)
        self._keys["corpus"] = corpus

    def through(self, now: Sequence[Stage], later: Sequence[Stage] = ()) -> Steps[Run]:
        total = self._cost_done + sum(stage.cost for stage in (*now, *later))
        for stage in now:
            self._run = replace(self._run, settings=resolve(self._run))
            yield from self._perform(stage, total)
            self._cost_done += stage.cost
            yield Progress(self._cost_done / total, self._run, stage.title)
        self._run = replace(self._run, settings=resolve(self._run))
        return self._run

    def _perform(self, stage: Stage, total: float) -> Steps[None]:
        run, settings = self._run, self._run.settings
        if stage is stages.SPLIT and settings.tokenizer == "korean":
            settings = settings.change(tokenizer="words")  # The analyser starts from these.
        inputs = tuple(self._keys[name] for name in stage.inputs)
        key = (stage, inputs, tuple(getattr(settings, name) for name in stage.reads))
        self._used.append(key)

        def in_run(progress: Progress) -> Progress:
            so_far = replace(run, **progress.snapshot) if progress.snapshot else None
            return Progress((self._cost_done + stage.cost * progress.fraction) / total, so_far, stage.title)

        results = self.cache.get(key)
        if results is None:
            yield in_run(Progress(0))
            results = yield from relay(
                stage.work(run, settings.only({*stage.reads, "threads"}), self._watch), in_run
            )
            self.cache.put(key, results, self._used)
        self._keys |= dict.fromkeys(results, key)
        self._run = replace(run, **results)
