"""How every numba kernel is compiled: without the GIL, and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def fast_kernel(function: Function) -> Function:
    """A kernel whose arithmetic may be reordered to use vector instructions. It cannot see NaN."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy", fastmath=True)(function))
