"""Keeps the kernels' machine code on disk. This module imports numba."""

from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class MachineCode(FunctionCache):
    """numba's own cache sets up the whole compiler before it loads anything, which takes longer than most searches.

    Stored code needs only numba's manager of memory. If it has to compile, numba sets up the rest by itself.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
