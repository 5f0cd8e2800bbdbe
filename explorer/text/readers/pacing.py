"""Readers yield after every small piece of work. Their caller hears from them at a steadier pace."""

import time
from contextlib import closing
from typing import TypeVar

from explorer.core.progress import Progress, Steps

T = TypeVar("T")

_SECONDS = 0.02


def paced(steps: Steps[T]) -> Steps[T]:
    """The same steps, with progress that comes about every 20 ms and never goes back."""
    due = fraction = 0.0
    with closing(steps):
        while True:
            try:
                fraction = max(fraction, next(steps).fraction)
            except StopIteration as end:
                return end.value
            if time.monotonic() >= due:
                yield Progress(min(fraction, 1.0))
                due = time.monotonic() + _SECONDS
