"""A hint to the processor, for compiled code."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic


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
