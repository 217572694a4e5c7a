"""The decorators that compile our inner loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function, **options: bool) -> Function:
    """Compile a function when it is first called, and keep the machine code on disk for later processes.

    The compiled function releases the interpreter's lock, so several threads can run it at once.
    """
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    except RuntimeError:
        # numba refuses to cache where neither the installation nor the home folder can be written.
        return numba.njit(nogil=True, error_model="numpy", **options)(function)


def kernel_without_memory(function: Function) -> Function:
    """Like `kernel`, for a function that makes no arrays. It is then spared counting the references to its own."""
    return kernel(function, _nrt=False)


def inline(function: Function) -> Function:
    """Compile a small function into the kernels that call it.

    A real call would be slower, because it counts the references to each array that it passes.
    """
    return numba.njit(forceinline=True, error_model="numpy")(function)


def arithmetic(function: Function) -> Function:
    """Like `inline`, but let the compiler reorder sums of floats, so that it can add many at once."""
    return numba.njit(forceinline=True, fastmath=True, error_model="numpy")(function)


@intrinsic
def prefetch(typing_context: Any, array: Any, offset: Any) -> Any:
    """In compiled code, ask the processor to begin fetching the byte at an offset in an array's memory."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte_pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, byte_pointer), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, number, number, number])
        # The three numbers ask for reading, into the nearest cache, of data.
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind),
            [address, number(0), number(3), number(1)],
        )

    return numba.void(array, offset), generate
