"""Refuses a job that would not fit in memory, before it starts, and names the setting to lower."""

import numpy as np
import psutil

from explorer.core.corpus import Corpus
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.settings import Settings
from explorer.text.cooccurrence import keep_chances

_MOST_CELLS = 2**31 - 1  # the sparse matrices have 32-bit indices


def check_counting(corpus: Corpus, settings: Settings) -> None:
    words = len(corpus.words)
    contexts = 2 * settings.window * corpus.counts * keep_chances(corpus.counts, settings.subsample)
    # Contexts repeat: a row with n of them fills roughly this many of its cells (Heaps' law, with a ceiling).
    cells = float((1 / (1 / (1.5 * contexts**0.87) + 1 / words)).sum())
    hint = tr("Lower “How far to look (window)” or “Most words”.")
    if cells > _MOST_CELLS:
        raise ExplorerError(tr("This would count more than two billion different pairs of words."), hint)
    _check(2.5 * 8 * cells + 9 * len(corpus.ids), hint)  # counts, PPMI, and some of its transpose


def check_vectors(corpus: Corpus, settings: Settings) -> None:
    needed = 6 * np.float32().nbytes * len(corpus.words) * (settings.dimensions + 16)
    _check(needed, tr("Lower “Numbers per word (dimensions)” or “Most words”."))


def _check(needed: float, hint: str) -> None:
    free = psutil.virtual_memory().available
    if needed > free:
        message = tr(
            "This would need about {needed:.1f} GB of memory, and {free:.1f} GB is free.",
            needed=needed / 1e9,
            free=free / 1e9,
        )
        raise ExplorerError(message, hint)
