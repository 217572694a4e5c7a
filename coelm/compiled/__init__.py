"""The decorators that compile our inner loops with numba.

numba takes half a second to import, which is longer than a search of an index. After installing, it also compiles for
most of a minute. So it is imported only when a compiled function is first used, and small work is left to the
interpreter, which runs the very same functions.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from threading import Thread
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable)
Result = TypeVar("Result")


_is_interpreting = ContextVar("is_interpreting", default=False)


class Allowance:
    seconds = 0.8
    """How long this process may still interpret kernels. Beyond that, loading their machine code is quicker."""


@contextmanager
def interpreted_if_small(seconds: float) -> Iterator[None]:
    """Have the interpreter run the block's kernels, if the `seconds` that it would take are within the allowance."""
    is_small = seconds < Allowance.seconds
    Allowance.seconds -= seconds * is_small
    token = _is_interpreting.set(is_small)
    try:
        with np.errstate(over="ignore"):  # Hashes overflow on purpose.
            yield
    finally:
        _is_interpreting.reset(token)


class _Compiled:
    """Stands for a compiled function, both in Python and in other compiled functions."""

    def __init__(self, function: Callable, is_kept: bool = False, **options: bool) -> None:
        update_wrapper(self, function)
        self._function = self.interpreted = function
        self._is_kept = is_kept
        self._options: dict[str, Any] = options | {"error_model": "numpy"}

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        from coelm.compiled.machine_code import MachineCode

        Allowance.seconds = 0
        dispatcher = numba.njit(**self._options)(self._function)
        if self._is_kept:
            # numba refuses to cache where neither the installation nor the home folder can be written.
            with suppress(RuntimeError):
                dispatcher._cache = MachineCode(self._function)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when another function calls this one."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return (self.interpreted if _is_interpreting.get() else self._dispatcher)(*arguments, **keywords)


def kernel(function: Function) -> Function:
    """Compile a function when it is first called, and keep the machine code on disk for later processes.

    The compiled function releases the interpreter's lock, so several threads can run it at once.
    """
    return cast(Function, _Compiled(function, is_kept=True, nogil=True))


def kernel_without_memory(function: Function) -> Function:
    """Like `kernel`, for a function that makes no arrays. It is then spared counting the references to its own."""
    return cast(Function, _Compiled(function, is_kept=True, nogil=True, _nrt=False))


def inline(function: Function) -> Function:
    """Compile a small function into the kernels that call it.

    A real call would be slower, because it counts the references to each array that it passes.
    """
    return cast(Function, _Compiled(function, forceinline=True))


def arithmetic(function: Function) -> Function:
    """Like `inline`, but let the compiler reorder sums of floats, so that it can add many at once."""
    return cast(Function, _Compiled(function, forceinline=True, fastmath=True))


def in_numpy(whole_arrays: Callable) -> Callable[[Function], Function]:
    """Give a compiled loop over single numbers a twin for the interpreter, which works on whole arrays."""

    def with_twin(function: Function) -> Function:
        cast(_Compiled, function).interpreted = whole_arrays
        return function

    return with_twin


def interruptibly(function: Callable[..., Result], *arguments: Any) -> Result:
    """Return what a kernel does, but let Ctrl-C through. Python sees no signal while its own thread runs a kernel."""
    if _is_interpreting.get():
        return function(*arguments)
    future = Future[Result]()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return future.result()
