"""What the trainers share: the order of work, its division into chunks, and the guard against blowing up."""

from collections.abc import Callable, Iterable, Iterator
from math import gcd, inf, isnan, nan
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bools, Floats
from explorer.core.errors import ExplorerError
from explorer.core.language import tr
from explorer.core.parallel import CORES, in_parallel, spans
from explorer.core.progress import Progress, Steps
from explorer.core.training import Checkpoint, Example, Trained, Weights
from explorer.methods.training_simd import inlined

FEWEST_CHUNKS = 150
CHUNK_COST = 30_000_000
"""One thread's work between checkpoints. Costs are estimated from the settings, in rough nanoseconds."""
_TASKS_PER_THREAD = 4
_LARGEST_WEIGHT = 1e4
_PIECE = 2**20


class Chunk(NamedTuple):
    """The work between two checkpoints."""

    fraction: float
    loss: float
    """Summed over the predictions."""
    predictions: int
    example: Example | None = None
    whole: bool = True
    """False where a viewer has asked for an early checkpoint, and the rest of the chunk follows."""


def automatic_threads(tokens: int) -> int:
    """Below 200,000 tokens one thread is done within a second, and its result is repeatable."""
    return 1 if tokens < 200_000 else CORES


def rounded(value: float) -> float:
    """To two figures, for a setting that is shown."""
    return float(f"{value:.2g}")


@inlined
def random_bits(key: int, counter: int) -> int:
    """32 bits that depend only on the arguments (SplitMix64), so work can be cut up in any way."""
    bits = np.uint64(key) + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(32))  # type: ignore[return-value]


def scattering_stride(count: int) -> int:
    """Steps of this size, modulo `count`, reach every place once and are evenly spread all the way."""
    stride = round(count * 0.6180339887)
    while gcd(stride, count) != 1:
        stride += 1
    return stride


def random_rows(matrix: Floats, used: Bools, spread: float, random: np.random.Generator) -> Steps[None]:
    """Fills a matrix of zeros evenly within ±`spread`, but for the rows of words without any context."""
    for start, stop in spans(len(matrix), _PIECE // matrix.shape[1]):
        values = (random.random(matrix[start:stop].shape, np.float32) - 0.5) * (2 * spread)
        np.copyto(matrix[start:stop], values, where=used[start:stop, None])
        yield Progress(0)


def chunk_size(visits: int, cost: float, threads: int = 1) -> int:
    return max(1, min(visits // FEWEST_CHUNKS, threads * int(CHUNK_COST / cost)))


def parallel_chunks(
    learn: Callable[[int, int], tuple[float, int]], visits: int, cost: float, threads: int
) -> Iterator[Chunk]:
    """Runs `learn(first, stop) -> (loss, predictions)` over `range(visits)`, each of about `cost`.

    Threads change the same weights without locks (Hogwild, Recht et al. 2011).
    """
    size = chunk_size(visits, cost, threads)
    task_size = size if threads == 1 else -(-size // (threads * _TASKS_PER_THREAD))
    for first in range(0, visits, size):
        stop = min(first + size, visits)
        tasks = [(first + start, first + end) for start, end in spans(stop - first, task_size)]
        losses, predictions = zip(*in_parallel(lambda task: learn(*task), tasks, threads), strict=True)
        yield Chunk(stop / visits, sum(losses), sum(predictions))


def supervise(
    weights: Weights, chunks: Iterable[Chunk], epochs: int, untrained_loss: float
) -> Steps[Trained]:
    """Turns chunks into checkpoints, and falls back on the last sound weights if the numbers blow up.

    Every changed row has just been scored, so the loss shows a blow-up long before a weight overflows.
    That leaves the weights themselves to be checked and copied only now and then.
    """
    live = [array for array in vars(weights).values() if array is not None]
    sound = [np.empty_like(array) for array in live]
    backup_every = 1 + sum(array.size for array in live) // 200_000
    yield from _copy(live, sound, 0)
    yield Progress(0, Checkpoint(weights, nan, 0))

    mean_loss, loss, predictions, finished = nan, 0.0, 0, 0
    for chunk in chunks:
        loss, predictions = loss + chunk.loss, predictions + chunk.predictions
        if chunk.whole:
            finished += 1
            backup = finished % backup_every == 0 or chunk.fraction == 1
            healthy = loss <= predictions * 10 * (1 + untrained_loss)
            if not healthy or (backup and not (yield from _all_below(_LARGEST_WEIGHT, live, chunk.fraction))):
                return Trained(Weights(*sound), diverged=True)
            if backup and chunk.fraction < 1:
                yield from _copy(live, sound, chunk.fraction)
            loss, predictions = 0.0, 0
        elif not (loss < inf and (yield from _all_below(inf, live, chunk.fraction))):
            return Trained(Weights(*sound), diverged=True)
        mean_loss = chunk.loss / chunk.predictions if chunk.predictions else mean_loss
        yield Progress(chunk.fraction, Checkpoint(weights, mean_loss, chunk.fraction * epochs, chunk.example))
    if isnan(mean_loss):
        raise ExplorerError(
            tr("So many words were thinned out that no pair was left to learn from."),
            tr("Set “Thin out common words” to 0, or back to automatic."),
        )
    return Trained(weights)


def _pieces(arrays: list[Floats], fraction: float, work: Callable[[int, slice], object]) -> Steps[None]:
    for number, array in enumerate(arrays):
        for start, stop in spans(len(array), 2 * _PIECE // array[:1].size):
            if start:
                yield Progress(fraction)
            work(number, slice(start, stop))


def _copy(sources: list[Floats], copies: list[Floats], fraction: float) -> Steps[None]:
    return _pieces(sources, fraction, lambda n, rows: np.copyto(copies[n][rows], sources[n][rows]))


def _all_below(limit: float, arrays: list[Floats], fraction: float) -> Steps[bool]:
    """False for NaN too."""
    sizes: list[float] = []
    yield from _pieces(arrays, fraction, lambda n, rows: sizes.append(np.abs(arrays[n][rows]).max()))
    return all(size < limit for size in sizes)
