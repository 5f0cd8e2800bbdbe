"""Automatic settings. Each follows from the size of the text, so it is known once the text has been read."""

from typing import Any

import numpy as np

from explorer.core.corpus import Tokens
from explorer.core.parallel import CORES
from explorer.core.settings import Settings
from explorer.pipeline.methods import METHODS
from explorer.pipeline.recipe import Run
from explorer.text import korean

TEXTBOOK: dict[str, Any] = {
    "tokenizer": "words",
    "punctuation": True,
    "sentence_ends": False,
    "line_breaks": "always",
    "min_count": 1,
    "max_words": 10**6,
    "window": 1,
    "weighting": "flat",
    "subsample": 0.0,
    "smoothing": 1.0,
    "power": 0.0,
    "refinements": 40,
}


def resolve(run: Run) -> Settings:
    """The recipe's settings, with each automatic value that the results so far decide."""
    settings = run.recipe.settings
    values: dict[str, Any] = {"threads": CORES}
    if run.documents and korean.available() and korean.looks_korean(run.documents):
        values["tokenizer"] = "korean"
    if run.tokens:
        values["min_count"] = _minimum_count(run.tokens)
    if run.corpus:
        values |= METHODS[settings.method].automatic(
            settings.method, len(run.corpus.ids), len(run.corpus.words)
        )
    if settings.preset == "textbook":
        values |= TEXTBOOK
    settings = settings.with_automatic(values)
    return settings.change(threads=1) if settings.repeatable else settings


def _minimum_count(tokens: Tokens) -> int:
    """1, 2, 3 or 5 as the text passes 2,000, 20,000 and 200,000 words; lower if that would leave under 50."""
    usual = (1, 2, 3, 5)[np.searchsorted([2_000, 20_000, 200_000], len(tokens.ids), side="right")]
    return next((least for least in range(usual, 1, -1) if np.count_nonzero(tokens.counts >= least) >= 50), 1)
