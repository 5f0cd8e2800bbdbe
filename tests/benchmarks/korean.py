"""What Kiwi adds on the petitions corpus, by counting with default settings, and how long it takes."""

import os
import tempfile
from unittest.mock import patch

from explorer.analysis.evaluation import evaluate
from explorer.core.progress import finish
from explorer.pipeline.recipe import Recipe, paths_source
from explorer.pipeline.runner import run_recipe
from explorer.text import korean
from tests.benchmarks.report import Row, timed


def run(data_dir):
    recipe = Recipe(paths_source([data_dir / "korean/petitions.txt.gz"]))

    def measured(recipe):
        seconds, result = timed(lambda: finish(run_recipe(recipe)))
        score = finish(evaluate(result.embedding, data_dir / "evaluation/WS353_korean.csv"))
        return seconds, score, f"{score.value:.3f} on {score.covered} of {score.total} pairs, {seconds:.1f} s"

    seconds, spaced, summary = measured(recipe.change(tokenizer="words"))
    yield Row("Korean WordSim, split at spaces", summary, "6 s", seconds <= 6)
    if not korean.available():
        return
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, EMBEDDING_EXPLORER_HOME=home):
        _, stemmed, summary = measured(recipe)
        better = stemmed.value > spaced.value and stemmed.covered > spaced.covered
        yield Row("Korean WordSim, Kiwi stems", summary, "better, on more pairs", better)
        seconds, _, summary = measured(recipe)
        yield Row("Korean WordSim, cached stems", summary, "6 s", seconds <= 6)
