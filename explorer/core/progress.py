"""Long work is a generator: it does 20-50 ms of work, yields a `Progress`, and returns its result."""

from collections.abc import Callable, Generator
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


def relay(steps: Steps[T], change: Callable[[Progress], Progress]) -> Steps[T]:
    """The steps with each progress report passed through `change`."""
    try:
        while True:
            yield change(next(steps))
    except StopIteration as end:
        return end.value
    finally:
        steps.close()


def part(steps: Steps[T], start: float, end: float) -> Steps[T]:
    """The steps as the stretch of a larger job that runs from `start` to `end`."""
    return relay(
        steps, lambda progress: replace(progress, fraction=start + (end - start) * progress.fraction)
    )


def showing(steps: Steps[T], convert: Callable[[Any], Any]) -> Steps[T]:
    """The steps with each snapshot passed through `convert`."""

    def converted(progress: Progress) -> Progress:
        return (
            progress if progress.snapshot is None else replace(progress, snapshot=convert(progress.snapshot))
        )

    return relay(steps, converted)


def at_once(work: Callable[[], T]) -> Steps[T]:
    """A short piece of work in the shape of a long one."""
    yield Progress(0)
    return work()
