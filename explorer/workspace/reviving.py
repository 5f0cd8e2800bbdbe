"""Puts a project's runs back into the pipeline, so that a changed setting reruns only the later stages."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any, cast

from explorer.core.progress import Steps, showing
from explorer.pipeline import stages
from explorer.pipeline.automatic import resolve
from explorer.pipeline.cache import StageCache
from explorer.pipeline.recipe import Run, needed
from explorer.pipeline.runner import run_recipe
from explorer.pipeline.stages import Stage


def with_settings_held(run: Run) -> Run:
    """An automatic setting that would now differ, as without the Korean analyser, becomes a choice."""
    if run.imported:
        return run
    made_with, now = run.settings.model_dump(), resolve(run).model_dump()
    differing = {name: value for name, value in made_with.items() if value != now[name] and name != "threads"}
    return replace(run, recipe=run.recipe.change(**differing))


def remember(run: Run, cache: StageCache) -> Steps[None]:
    """Files the run's results in `cache` under the keys that its recipe will ask for. Nothing is computed."""
    yield from showing(run_recipe(run.recipe, _Replay(run, cache, counting=False)), lambda _: None)


def count_again(run: Run, cache: StageCache) -> Steps[Run]:
    """The run with its counts and PPMI, which a project leaves out."""
    steps = run_recipe(run.recipe, _Replay(run, cache, counting=True), until="ppmi")
    counted = yield from showing(steps, lambda _: None)
    return replace(run, counts=counted.counts, ppmi=counted.ppmi)


class _Replay(StageCache):
    """Answers for each stage from a stored run, and passes those answers on to the real cache."""

    def __init__(self, run: Run, cache: StageCache, counting: bool) -> None:
        self._run, self._cache, self._counting = run, cache, counting
        splitting = stages.STEM if run.settings.tokenizer == "korean" else stages.SPLIT
        self._tokens_from = stages.SELECT if run.recipe.subset else splitting
        self._asked: list[Hashable] = []

    def get(self, key: Hashable) -> dict[str, Any] | None:
        stage, run = cast(tuple[Stage, ...], key)[0], self._run
        self._asked.append(key)
        if stage in (stages.COUNT, stages.WEIGH):
            name = "counts" if stage is stages.COUNT else "ppmi"
            return self._cache.get(key) if self._counting else {name: None}
        names = _RESULTS[stage]
        results = {name: getattr(run, name) for name in names}
        if "tokens" in names:
            is_true = stage is self._tokens_from
        elif names[0] in ("documents", "corpus"):
            is_true = True
        elif run.from_svd:
            is_true = run.spectrum is not None and not needed(run.embedding).partial
        else:
            is_true = run.trained is not None
        if is_true:
            self.put(key, results)
        return results

    def put(self, key: Hashable, results: dict[str, Any], in_use: Collection[Hashable] = ()) -> None:
        self._cache.put(key, results, self._asked)


_RESULTS = {
    stages.READ: ("documents",),
    stages.SPLIT: ("tokens",),
    stages.STEM: ("tokens",),
    stages.SELECT: ("tokens",),
    stages.KEEP: ("corpus",),
    stages.COMPRESS: ("spectrum",),
    stages.SVD_VECTORS: ("embedding",),
    stages.WORD2VEC: ("trained", "film"),
    stages.GLOVE: ("trained", "film"),
    stages.TRAINED_VECTORS: ("embedding",),
}
