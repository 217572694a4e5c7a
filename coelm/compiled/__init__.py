"""The decorators that compile our inner loops with numba.

numba takes half a second to import, which is longer than a search of an index. So it is imported only when a compiled
function is first used.
"""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property, update_wrapper
from threading import Thread
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable)
Result = TypeVar("Result")


class _Compiled:
    """Stands for a compiled function, both in Python and in other compiled functions."""

    def __init__(self, function: Callable, **options: bool) -> None:
        update_wrapper(self, function)
        self._function = function
        self._options: dict[str, Any] = options | {"error_model": "numpy"}

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        try:
            return numba.njit(**self._options)(self._function)
        except RuntimeError:
            # numba refuses to cache where neither the installation nor the home folder can be written.
            return numba.njit(**self._options | {"cache": False})(self._function)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when another function calls this one."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._dispatcher(*arguments, **keywords)


def kernel(function: Function) -> Function:
    """Compile a function when it is first called, and keep the machine code on disk for later processes.

    The compiled function releases the interpreter's lock, so several threads can run it at once.
    """
    return cast(Function, _Compiled(function, cache=True, nogil=True))


def kernel_without_memory(function: Function) -> Function:
    """Like `kernel`, for a function that makes no arrays. It is then spared counting the references to its own."""
    return cast(Function, _Compiled(function, cache=True, nogil=True, _nrt=False))


def inline(function: Function) -> Function:
    """Compile a small function into the kernels that call it.

    A real call would be slower, because it counts the references to each array that it passes.
    """
    return cast(Function, _Compiled(function, forceinline=True))


def arithmetic(function: Function) -> Function:
    """Like `inline`, but let the compiler reorder sums of floats, so that it can add many at once."""
    return cast(Function, _Compiled(function, forceinline=True, fastmath=True))


def interruptibly(function: Callable[..., Result], *arguments: Any) -> Result:
    """Return what a kernel does, but let Ctrl-C through. Python sees no signal while its own thread runs a kernel."""
    future = Future[Result]()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return future.result()
