"""Numba's compiler. Numba is slow to import, so import this only where a loop must be compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """The machine code is cached on disk. If no folder can be written, each run compiles anew."""
    try:
        return cast(Function, njit(cache=True, nogil=True)(function))
    except RuntimeError:  # Numba's only sign that it found no folder
        return cast(Function, njit(nogil=True)(function))
