"""Serial `nogil` kernels on a thread pool. numba's own `parallel=True` can abort when two jobs use it."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.core.arrays import Ints
from explorer.core.progress import Progress, Steps

Task = TypeVar("Task")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Room for several jobs at once, so that a query never queues behind training.
_pool = ThreadPoolExecutor(4 * CORES, thread_name_prefix="kernel")
# The pool spreads matrix products over the cores. BLAS's own threads would spin beside it, and would make
# the last bits of a result depend on how many cores there are.
threadpool_limits(1, user_api="blas")


def in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task], threads: int = CORES) -> list[Result]:
    """`work` on every task. Each thread takes the next free task, so a slow one holds nobody up."""
    results: dict[int, Result] = {}
    waiting = iter(range(len(tasks)))

    def drain() -> None:
        for number in waiting:
            results[number] = work(tasks[number])

    helpers = [_pool.submit(drain) for _ in range(min(threads, len(tasks)) - 1)]
    try:
        drain()
    finally:
        wait(helpers)
    for helper in helpers:
        helper.result()
    return [results[number] for number in range(len(tasks))]


def in_rounds(
    work: Callable[[Task], Result], tasks: Sequence[Task], threads: int = CORES
) -> Steps[list[Result]]:
    """`in_parallel` for tasks of about 10 ms each, with a chance to stop after every few."""
    results: list[Result] = []
    for first in range(0, len(tasks), 4 * threads):
        results += in_parallel(work, tasks[first : first + 4 * threads], threads)
        yield Progress(len(results) / len(tasks))
    return results


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """`range(total)` cut into (start, stop) pieces of at most `size`."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def balanced_spans(running_cost: Ints, size: int) -> list[tuple[int, int]]:
    """Rows cut into (start, stop) pieces that cost about `size`. `running_cost` is like a CSR `indptr`."""
    cuts = np.searchsorted(running_cost, np.arange(size, running_cost[-1], size))
    return list(pairwise(sorted({0, *cuts.tolist(), len(running_cost) - 1})))


def one_ahead(items: Iterator[Result]) -> Iterator[Result]:
    """The same items, each made on the pool while the caller is busy with the one before."""
    coming = _pool.submit(next, items, None)
    while (item := coming.result()) is not None:
        coming = _pool.submit(next, items, None)
        yield item
