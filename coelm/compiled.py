"""The decorators that compile our inner loops with numba."""

from collections.abc import Callable
from typing import TypeVar

import numba

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile a function when it is first called, and keep the machine code on disk for later processes.

    The compiled function releases the interpreter's lock, so several threads can run it at once.
    """
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:
        # numba refuses to cache where neither the installation nor the home folder can be written.
        return numba.njit(nogil=True, error_model="numpy")(function)


def inline(function: Function) -> Function:
    """Compile a small function into the kernels that call it.

    A real call would be slower, because it counts the references to each array that it passes.
    """
    return numba.njit(forceinline=True, error_model="numpy")(function)
