"""How every numba kernel is compiled: without the GIL, and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def fast_kernel(function: Function) -> Function:
    """A kernel whose arithmetic may be reordered to use vector instructions. It cannot see NaN."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy", fastmath=True)(function))


class _Compiling(event.Listener):
    """Hears only of real compiling, not of loading from the cache."""

    depth = 0

    def on_start(self, _: event.Event) -> None:
        self.depth += 1

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1


_compiling = _Compiling()
event.register("numba:compile", _compiling)


def is_compiling() -> bool:
    return _compiling.depth > 0
