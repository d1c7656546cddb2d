"""How the kernel is compiled. After an edit here, touch `kernel.py` to renew Numba's cache."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from llvmlite.binding import add_symbol
from numba import njit
from numba.core.registry import cpu_target

Function = TypeVar("Function", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, function: Function, /) -> Function: ...


# The kernel allocates nothing, so it runs without reference counting (`_nrt`), which would
# otherwise cost more than a small network's arithmetic.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True, "_nrt": False}
# What only compiled code calls needs no entry for Python, which shortens the first start.
NOT_FOR_PYTHON: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
compiled: Decorator = njit(cache=True, nogil=True, **OPTIONS)
inlined: Decorator = njit(**OPTIONS, **NOT_FOR_PYTHON)

# Half of a small network's time goes to `exp`. On Linux, Numba calls it through a wrapper that
# glibc keeps for old programs. Calling the function itself gives the same bits sooner.
if sys.platform == "linux":
    _ = cpu_target.target_context  # Numba binds its own when this is first made
    add_symbol("exp", ctypes.cast(ctypes.CDLL(None).exp, ctypes.c_void_p).value)
