"""How the kernel's functions are marked for Numba, which is not loaded until one of them is called.

Nothing here is backpropagation, and the kernel can be read without it. With NUMBA_DISABLE_JIT=1
nothing is compiled: the same lines run as plain Python, and give the same numbers.
"""

import math
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from bpviz.engine.lanes import LANES, PLAIN_PYTHON, where
from bpviz.libraries import missing_library

__all__ = ["LANES", "chosen_by_record", "compiled", "copy_of", "exp", "inlined", "shared", "where"]

Function = TypeVar("Function", bound=Callable[..., Any])

_MAKING = threading.RLock()


def load_numba() -> Any:
    """Raises InputError, with what to install, if it cannot be loaded on this computer."""
    try:
        from bpviz.engine import machine_code
    except (ImportError, OSError) as error:  # OSError: LLVM's library lacks one that it needs
        raise missing_library(error) from error
    return machine_code


class _OnFirstUse:
    """Stands for what `make` gives, to Python and to Numba alike. `make` gets `machine_code`."""

    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make
        self._made: Any = None

    @property
    def made(self) -> Any:
        if self._made is None:
            with _MAKING:
                self._made = self._made or self._make(load_numba())
        return self._made

    def __call__(self, *arguments: Any) -> Any:
        return self.made(*arguments)

    @property
    def _numba_type_(self) -> Any:
        return load_numba().type_of(self.made)


def compiled(function: Function, inline: bool = True) -> Function:
    """For a function that Python calls. Its machine code is kept on disk."""
    if PLAIN_PYTHON:
        return np.errstate(all="ignore")(function)  # compiled code overflows without a warning
    return cast(Function, _OnFirstUse(lambda code: code.compiled(function, inline)))


def shared(function: Function) -> Function:
    """The same, for a long one that the kernel calls in several places: it compiles sooner."""
    return compiled(function, inline=False)


def inlined(function: Function) -> Function:
    """For a function that only the kernel calls. With no code of its own, it compiles sooner."""
    if PLAIN_PYTHON:
        return function
    return cast(Function, _OnFirstUse(lambda code: code.inlined(function)))


def chosen_by_record(choose: Callable[[Any], Any]) -> Callable[..., Any]:
    """A function whose body `choose` picks, when compiling, from its first argument's dtype."""

    def call(record: Any, *rest: Any) -> Any:
        return choose(record.dtype)(record, *rest)

    return call if PLAIN_PYTHON else _OnFirstUse(lambda code: code.overloaded(call, choose))


# A copy of a record can stay in registers; the original is read anew after each write to an array.
copy_of: Any = np.record.copy if PLAIN_PYTHON else _OnFirstUse(lambda code: code.copy_of)


def _exp_or_infinity(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:  # Python raises where compiled code gives ∞
        return math.inf


exp = _exp_or_infinity if PLAIN_PYTHON else math.exp
