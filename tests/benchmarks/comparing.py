"""Splitting the speeches at 1900, comparing the halves, and checking one model's neighbours."""

from dataclasses import replace

from explorer.core.progress import finish
from explorer.pipeline.cache import StageCache
from explorer.pipeline.recipe import sample_recipe
from explorer.pipeline.resampling import RESAMPLES, times_near, train_on_resamples
from explorer.pipeline.runner import run_recipe
from explorer.text.splits import columns_to_split_by
from explorer.workspace.morph import compare
from explorer.workspace.shelf import halves_around
from tests.benchmarks.report import Row, timed


def run(data_dir):
    recipe, cache = sample_recipe("speeches"), StageCache()
    whole = finish(run_recipe(recipe, cache))
    halves = halves_around(finish(columns_to_split_by(whole.documents))[0], "1900")

    def split_and_compare():
        runs = [finish(run_recipe(replace(recipe, subset=half), cache)) for half in halves]
        return finish(compare(*(each.embedding for each in runs)))

    seconds, comparison = timed(split_and_compare)
    top = ", ".join(shift.word for shift in comparison.shifts[:8])
    yield Row("Split 2M words, train both halves, compare", f"{seconds:.1f} s ({top})", "6 s", seconds <= 6)
    seconds, resamples = timed(lambda: finish(train_on_resamples(whole)))
    yield Row(f"Retrain 2M words on {RESAMPLES} resamples", f"{seconds:.1f} s", "10 s", seconds <= 10)
    seconds, _ = timed(lambda: times_near(resamples, "navy", 10))
    yield Row("Mark another word's neighbours", f"{1000 * seconds:.0f} ms", "50 ms", seconds <= 0.05)
