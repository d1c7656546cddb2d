"""How the kernel is compiled. This is the only file that imports Numba or leans on its internals.

Nothing here is backpropagation, and the kernel can be read without it. With NUMBA_DISABLE_JIT=1
nothing is compiled: the same lines run as plain Python, and give the same numbers.

Most of the file defines `Lanes`, a number of eight floats that the processor works on in one
instruction. The kernel is written for one float, and Numba compiles the same lines for `Lanes`.
Each lane gets exactly the bits that a float alone would get. A comparison gives 1 or 0 in each.
"""

import ctypes
import hashlib
import math
import operator
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import binding, ir
from numba import extending, from_dtype, njit, types
from numba.core import cgutils, config, registry
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing import templates

PLAIN_PYTHON = bool(vars(config)["DISABLE_JIT"])
LANES = 1 if PLAIN_PYTHON else 8
STORED = np.dtype([("lane", float, LANES)], align=True)  # a `Lanes` as it lies in an array

Function = TypeVar("Function", bound=Callable[..., Any])
Emit = Callable[..., Any]  # given Numba's context, a builder and the operands, writes instructions

# The kernel allocates nothing, so it runs without reference counting (`_nrt`), which would
# otherwise cost more than a small network's arithmetic.
_OPTIONS: Any = {"error_model": "numpy", "forceinline": True, "_nrt": False}
_SOURCES = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("*.py"))))


def compiled(function: Function, inline: bool = True) -> Function:
    """For a function that Python calls. Its machine code is kept on disk."""
    if PLAIN_PYTHON:
        return np.errstate(all="ignore")(function)  # compiled code overflows without a warning
    dispatcher: Any = njit(cache=True, nogil=True, **_OPTIONS | {"forceinline": inline})(function)
    # Numba watches only the function's own file. This makes an edit to any engine file count.
    dispatcher._cache._cache_file._version += hashlib.sha256(_SOURCES).hexdigest()
    return cast(Function, dispatcher)


def shared(function: Function) -> Function:
    """The same, for a long one that the kernel calls in several places: it compiles sooner."""
    return compiled(function, inline=False)


def inlined(function: Function) -> Function:
    """For a function that only the kernel calls. With no entry for Python, it compiles sooner."""
    options: Any = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(**options)(function))


def chosen_by_record(choose: Callable[[Any], Any]) -> Callable[..., Any]:
    """A function whose body `choose` picks, when compiling, from its first argument's dtype."""

    def call(record: Any, *rest: Any) -> Any:
        return choose(record.dtype)(record, *rest)

    extending.overload(call, _OPTIONS, strict=False)(lambda record, *_: choose(record.dtype))
    return call


def _copy(_: Any, builder: Any, __: Any, places: Any) -> Any:
    return cgutils.alloca_once_value(builder, builder.load(*places))


# A copy of a record can stay in registers; the original is read anew after each write to an array.
copy_of: Any = np.record.copy if PLAIN_PYTHON else extending.intrinsic(lambda _, r: (r(r), _copy))


def _exp_or_infinity(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:  # Python raises where compiled code gives ∞
        return math.inf


exp = _exp_or_infinity if PLAIN_PYTHON else math.exp

# Half of a small network's time goes to `exp`. On Linux, Numba calls it through a wrapper that
# glibc keeps for old programs. Calling the function itself gives the same bits sooner.
if sys.platform == "linux":
    _ = registry.cpu_target.target_context  # Numba binds its own when this is first made
    binding.add_symbol("exp", ctypes.cast(ctypes.CDLL(None).exp, ctypes.c_void_p).value)


# The type `Lanes`, and its conversions to and from floats and arrays.

_STORED = from_dtype(STORED)
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class Lanes(types.Type):
    def can_convert_from(self, typing: Any, other: Any) -> Conversion | None:
        plain = isinstance(other, types.Float | types.Integer | types.Boolean)
        return Conversion.safe if plain or other == _STORED else None

    def can_convert_to(self, typing: Any, other: Any) -> Conversion | None:
        return Conversion.safe if other == _STORED else None

    def unify(self, typing: Any, other: Any) -> "Lanes | None":
        return self if self.can_convert_from(typing, other) else None


_LANES = Lanes("Lanes")
extending.register_model(Lanes)(partial(extending.models.PrimitiveModel, be_type=_VECTOR))


def _has_lanes(*kinds: Any) -> bool:
    return _LANES in kinds or _STORED in kinds


def _gathered(builder: Any, floats: list[Any]) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane, value in enumerate(floats):
        vector = builder.insert_element(vector, value, cgutils.int32_t(lane))
    return vector


def _spread(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    return _gathered(builder, [context.cast(builder, value, kind, types.float64)] * LANES)


def _load(context: Any, builder: Any, kind: Any, _: Any, place: Any) -> Any:
    return builder.load(builder.bitcast(place, _VECTOR.as_pointer()), align=8)


def _store(context: Any, builder: Any, _: Any, kind: Any, vector: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, vector), context.get_value_type(kind))


extending.lower_cast(types.Number, Lanes)(_spread)
extending.lower_cast(types.Boolean, Lanes)(_spread)
extending.lower_cast(types.Record, Lanes)(_load)
extending.lower_cast(Lanes, types.Record)(_store)


# Arithmetic on lanes.


def _teach(function: Callable[..., Any], emit: Emit) -> None:
    """Define `function` for lanes. A float among its operands is copied into every lane."""

    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return _LANES(*[_LANES] * len(kinds)) if _has_lanes(*kinds) else None

    templates.infer_global(function)(Typing)
    extending.lower_builtin(function, types.VarArg(Lanes))(
        lambda context, builder, _, values: emit(context, builder, *values)
    )


def _instruction(name: str, _: Any, builder: Any, a: Any, b: Any) -> Any:
    return getattr(builder, name)(a, b)


def _comparison(sign: str, _: Any, builder: Any, a: Any, b: Any) -> Any:
    return builder.uitofp(builder.fcmp_ordered(sign, a, b), _VECTOR)


def _lane_by_lane(function: Any, context: Any, builder: Any, vector: Any) -> Any:
    for_a_float = context.get_function(function, types.float64(types.float64))
    floats = [builder.extract_element(vector, cgutils.int32_t(n)) for n in range(LANES)]
    return _gathered(builder, [for_a_float(builder, [value]) for value in floats])


def _select(_: Any, builder: Any, test: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", test, _VECTOR(None)), yes, no)


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _teach(getattr(operator, _name), partial(_instruction, _code))
    _teach(getattr(operator, f"i{_name}"), partial(_instruction, _code))
for _name, _code in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _teach(getattr(operator, _name), partial(_comparison, _code))
for _function in (operator.neg, math.fabs, math.exp, math.tanh, math.log, math.log1p, math.sqrt):
    _teach(_function, partial(_lane_by_lane, _function))


def where(test: Any, yes: float, no: float) -> float:
    """`yes if test else no`, which each lane decides for itself."""
    return yes if test else no


_teach(where, _select)
extending.overload(where, strict=False)(lambda *kinds: None if _has_lanes(*kinds) else where)
