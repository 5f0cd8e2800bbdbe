"""Long work is a generator: it does 20-50 ms of work, yields a `Progress`, and returns its result."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    fraction: float
    snapshot: Any = None
    """The result so far, where there is one worth showing."""
    stage: str = ""


Steps = Generator[Progress, None, T]


def finish(steps: Steps[T]) -> T:
    """Runs the steps to their end."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def part(steps: Steps[T], start: float, end: float) -> Steps[T]:
    """The steps as the stretch of a larger job that runs from `start` to `end`."""
    try:
        while True:
            progress = next(steps)
            yield replace(progress, fraction=start + (end - start) * progress.fraction)
    except StopIteration as last:
        return last.value
    finally:
        steps.close()
