"""A hint to the processor, for compiled code."""

from functools import cached_property
from typing import Any


class _Prefetch:
    """In compiled code, `prefetch(array, offset)` asks the processor to begin fetching a byte of the array's memory."""

    @cached_property
    def _numba_type_(self) -> Any:
        """numba asks for this when it compiles a call, and so need not be imported before."""
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        self._intrinsic = intrinsic(_signature_and_code)
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(self._intrinsic)


def _signature_and_code(typing_context: Any, array: Any, offset: Any) -> Any:
    import numba
    from llvmlite import ir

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


prefetch: Any = _Prefetch()
