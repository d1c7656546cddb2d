"""A number with eight lanes, which the processor works on in one instruction.

This teaches Numba to treat `Lanes` as it does floats, so the kernel is written once, for one
number. Each lane gets exactly the bits that a float alone would get. A float beside a `Lanes`
stands for itself in every lane, and a comparison gives 1 or 0 in each.

Nothing here is backpropagation. After an edit, touch `kernel.py` to renew Numba's cache.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, from_dtype, types
from numba.core import cgutils
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing import templates

LANES = 8
STORED = np.dtype([("lane", float, LANES)], align=True)  # one such number in an array

Number = Any  # a float or a `Lanes`
Emit = Callable[..., Any]  # given Numba's context, a builder and the operands, writes instructions


# What the kernel may call, beside arithmetic. These bodies serve floats.


def where(test: Number, yes: Number, no: Number) -> Number:
    return yes if test else no


def width(number: Number) -> int:
    """How many lanes a number has."""
    return 1


def lane_of(number: Number, lane: int) -> Number:
    return number


def put(numbers: Any, index: int, lane: int, value: float) -> None:
    """Set one lane of `numbers[index]`."""
    numbers[index] = value


# The type, and its way to and from floats and arrays.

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


# The operations.


def _teach(function: Callable[..., Any], emit: Emit) -> None:
    """If any operand has lanes, all are given them, and so is the result."""

    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return _LANES(*[_LANES] * len(kinds)) if _has_lanes(*kinds) else None

    templates.infer_global(function)(Typing)
    extending.lower_builtin(function, types.VarArg(Lanes))(
        lambda context, builder, _, values: emit(context, builder, *values)
    )


def _instruction(name: str) -> Emit:
    return lambda _, builder, a, b: getattr(builder, name)(a, b)


def _comparison(sign: str) -> Emit:
    return lambda _, builder, a, b: builder.uitofp(builder.fcmp_ordered(sign, a, b), _VECTOR)


def _lane_by_lane(function: Callable[..., float]) -> Emit:
    def emit(context: Any, builder: Any, vector: Any) -> Any:
        for_a_float = context.get_function(function, types.float64(types.float64))
        floats = [builder.extract_element(vector, cgutils.int32_t(n)) for n in range(LANES)]
        return _gathered(builder, [for_a_float(builder, [value]) for value in floats])

    return emit


def _select(_: Any, builder: Any, test: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", test, _VECTOR(None)), yes, no)


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _teach(getattr(operator, _name), _instruction(_code))
    _teach(getattr(operator, f"i{_name}"), _instruction(_code))
for _name, _code in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _teach(getattr(operator, _name), _comparison(_code))
for _function in (operator.neg, math.fabs, math.exp, math.tanh, math.log, math.log1p):
    _teach(_function, _lane_by_lane(_function))
_teach(where, _select)


@extending.overload(where, strict=False)
def _where(test: Any, yes: Any, no: Any) -> Any:
    return None if _has_lanes(test, yes, no) else where


@extending.overload(width, strict=False)
def _width(number: Any) -> Any:
    return (lambda number: LANES) if _has_lanes(number) else width


def _extraction(_: Any, number: Any, lane: Any) -> Any:
    return types.float64(_LANES, lane), lambda _, builder, __, both: builder.extract_element(*both)


_extract: Any = extending.intrinsic(_extraction)


@extending.overload(lane_of, strict=False)
def _lane_of(number: Any, lane: Any) -> Any:
    return (lambda number, lane: _extract(number, lane)) if _has_lanes(number) else lane_of


@extending.overload(put, strict=False)
def _put(numbers: Any, index: Any, lane: Any, value: Any) -> Any:
    def into_lane(numbers: Any, index: int, lane: int, value: float) -> None:
        numbers[index].lane[lane] = value

    return into_lane if _has_lanes(numbers.dtype) else put
