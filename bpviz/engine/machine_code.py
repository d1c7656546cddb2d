"""The only file that imports Numba or leans on its internals. `compiler.py` is the way in.

The second half teaches Numba the type `Lanes`.
"""

import ctypes
import hashlib
import math
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from llvmlite import binding, ir
from numba import extending, from_dtype, njit, types
from numba.core import cgutils, codegen, compiler, registry
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing import templates

from bpviz.engine.lanes import LANES, STORED, where

Emit = Callable[..., Any]  # given Numba's context, a builder and the operands, writes instructions

# The kernel allocates nothing, so it runs without reference counting (`_nrt`), which would
# otherwise cost more than a small network's arithmetic.
_OPTIONS: Any = {"error_model": "numpy", "forceinline": True, "_nrt": False}
_OPTIONS |= {"no_cfunc_wrapper": True, "no_rewrites": True}  # C callers, and whole-array sums
_SOURCES = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("*.py"))))


_JitCode: Any = codegen.JITCodeLibrary  # Numba's insides have no annotations
_NumbaCompiler: Any = compiler.Compiler


class _Code(_JitCode):  # type: ignore[misc]
    """Optimised once. Numba's two rounds before that serve its reference counting."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _CodeForCallers(_Code):
    """Its callers optimise it and write its machine code, so that is not done here as well."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # makes the copy that callers take in
        for function in self.get_defined_functions():
            function.linkage = "available_externally"  # LLVM writes no code for those
        super()._finalize_final_module()


class _Compiler(_NumbaCompiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        kind = _CodeForCallers if state.flags.no_cpython_wrapper else _Code
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


def compiled(function: Callable[..., Any], inline: bool) -> Any:
    options = _OPTIONS | {"forceinline": inline, "pipeline_class": _Compiler}
    dispatcher: Any = njit(nogil=True, **options)(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:  # no folder can be written to, so every start compiles
        return dispatcher
    cache = dispatcher._cache
    cache._guard_against_spurious_io_errors = partial(suppress, OSError)  # such as a full disk
    # Numba watches only the function's own file. This makes an edit to any engine file count.
    cache._cache_file._version += hashlib.sha256(_SOURCES).hexdigest()
    return dispatcher


def inlined(function: Callable[..., Any]) -> Any:
    return njit(**_OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": _Compiler})(function)


def overloaded(call: Callable[..., Any], choose: Callable[[Any], Any]) -> Any:
    extending.overload(call, _OPTIONS, strict=False)(lambda record, *_: choose(record.dtype))
    registry.cpu_target.typing_context.refresh()
    return call


def type_of(function: Any) -> Any:
    return registry.cpu_target.typing_context.resolve_value_type(function)


def _copy(_: Any, builder: Any, __: Any, places: Any) -> Any:
    return cgutils.alloca_once_value(builder, builder.load(*places))


copy_of = extending.intrinsic(lambda _, record: (record(record), _copy))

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
_teach(where, _select)
extending.overload(where, strict=False)(lambda *kinds: None if _has_lanes(*kinds) else where)
