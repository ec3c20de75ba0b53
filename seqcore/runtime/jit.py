"""Compile hot loops with Numba.

`_KernelCache` uses Numba's private interfaces, so pyproject.toml limits Numba's version.
"""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core import caching, compiler, event, serialize
from numba.core.runtime import rtsys

from seqcore.runtime import cache

COMPILATION_NOTICE = (
    "seqlab: compiling for this computer. Compilation runs once, and takes some seconds."
)

# "contract" computes a · b + c in one instruction. "nnan" and "nsz" ignore NaN and the sign of
# zero, so that a minimum is one instruction. Sums keep their order, so results are reproducible.
_FAST_MATH_FLAGS = {"contract", "nnan", "nsz"}

# Integer casts for kernels. An unsigned index is faster, because Numba omits the test for < 0.
signed = cast("Callable[[Any], int]", np.int64)
unsigned = cast("Callable[[Any], int]", np.uint64)


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """Stores one file for each signature of a kernel.

    Numba's public `cache=True` imports the whole compiler before it loads machine code, which
    doubles the start-up time. It also fails on a read-only directory or a truncated file.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the compiled code for the argument types `signature`, or None on a miss."""
        payload = cache.read_entry(self._get_entry_name(signature, context))
        if payload is None:
            return None
        rtsys.initialize(context)  # cached machine code needs only Numba's memory allocator
        return compiler.CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, result: Any) -> None:
        """Store `result`, the compiled code for the argument types `signature`."""
        if result.library.has_dynamic_globals:
            return  # the code contains addresses that are valid only in this process
        entry_name = self._get_entry_name(signature, result.target_context)
        cache.write_entry(entry_name, serialize.dumps(result._reduce()))

    def _get_entry_name(self, signature: Any, context: Any) -> str:
        function = self._function
        argument_types = [str(argument_type) for argument_type in signature]
        processor = context.codegen().magic_tuple()
        key = (function.__module__, function.__qualname__, argument_types, processor)
        digest = hashlib.sha256(repr(key).encode())
        # The directory's fingerprint does not cover a kernel that is defined outside seqcore.
        digest.update(Path(inspect.getfile(function)).read_bytes())
        return f"{function.__name__}-{digest.hexdigest()[:16]}.kernel"


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` on its first call. It runs without the GIL, and is cached on disk."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = _KernelCache(function)
    return cast("F", dispatcher)


def inline[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` into each kernel that calls it. It cannot allocate arrays.

    The restriction removes Numba's reference counting, which costs more than most such functions.
    """
    options = {
        "forceinline": True,
        "_nrt": False,
        "error_model": "numpy",
        "no_cpython_wrapper": True,
    }
    return cast("F", numba.njit(**options)(function))


def fast_math[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` for kernels, with relaxed floating-point rules. No input may be NaN."""
    return cast("F", numba.njit(fastmath=_FAST_MATH_FLAGS, error_model="numpy")(function))


def on_first_compile(callback: Callable[[], object]) -> None:
    """Call `callback` once, when the first kernel that is not cached starts to compile."""

    class Listener(event.Listener):  # type: ignore[misc]
        has_fired = False

        def on_start(self, _event: object) -> None:
            if not self.has_fired:
                self.has_fired = True
                callback()

        def on_end(self, _event: object) -> None:
            pass

    event.register("numba:compile", Listener())
