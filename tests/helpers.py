"""Short ways to the pipeline's results."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from explorer.core.documents import Documents
from explorer.core.embedding import Embedding
from explorer.core.progress import finish
from explorer.core.settings import Settings
from explorer.pipeline.recipe import Recipe, Source, paths_source
from explorer.pipeline.runner import run_recipe

ROOT = Path(__file__).parent.parent


def text_recipe(*texts, **settings):
    return Recipe(Source("text", documents=Documents.of(texts, "text")), Settings().change(**settings))


def run_text(*texts, until="embedding", **settings):
    return finish(run_recipe(text_recipe(*texts, **settings), until=until))


def run_file(path, until="embedding", **settings):
    return finish(run_recipe(Recipe(paths_source([path])).change(**settings), until=until))


def sentences(run):
    tokens = run.tokens
    return [
        [tokens.words[word] for word in ids] for ids in np.split(tokens.ids, tokens.sentence_starts[1:-1])
    ]


def grouped_embedding(groups=8, size=40, dimensions=20, seed=0):
    """Words named g<group>w<member>, scattered around one centre for each group."""
    random = np.random.default_rng(seed)
    vectors = np.tile(random.normal(size=(groups, dimensions)), (size, 1))
    vectors += 0.35 * random.normal(size=vectors.shape)
    words = [f"g{number % groups}w{number // groups}" for number in range(groups * size)]
    return Embedding(words, vectors.astype(np.float32), np.arange(len(words), 0, -1) + 4)


def command(*arguments, **environment):
    """The real program, in another process."""
    env = {name: value for name, value in (os.environ | environment).items() if value is not None}
    program = [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]
    return subprocess.run(program, capture_output=True, encoding="utf-8", env=env, timeout=200, check=False)
