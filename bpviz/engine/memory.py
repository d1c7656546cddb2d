"""The arrays that the kernel works in, for one run or for one run in each lane.

Layer 0 is the input, units count from 1, and unit 0 is the bias. The arrays hold records of a fixed
size, so compiled code knows where each number lies, and yet one compilation serves every shape.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import MAX_INPUTS
from bpviz.engine.lanes import LANES, PLAIN_PYTHON, STORED

CACHE_LINE = 64  # bytes; the processor's vector instructions are quickest on rows that start on one
WIDEST = (MAX_INPUTS // 8 + 1) * 8  # room for the widest layer and its bias, in whole cache lines

# NumPy records, and arrays of them, whose fields type checkers cannot see.
Unit = Any
Units = Any
Layer = Any
Layers = Any


class Setup(NamedTuple):
    """The settings that all lanes share, as the plain numbers that compiled code can take."""

    hidden_activation: int
    output_activation: int
    loss: int
    l2: float
    train_bias: bool
    batch_size: int
    shuffle: bool
    by_threshold: bool  # otherwise the largest output wins
    midpoint: float  # halfway between a class's "no" and "yes"
    keep_running_sum: bool  # sum E during the epoch, for the stopping test or the update rule
    stop_on_running_sum: bool
    mean_error: bool  # otherwise E is summed
    target_error: float
    patience: int
    max_epochs: int


class Memory(NamedTuple):
    setup: Setup
    units: Units  # [layer, unit]
    layers: Layers  # [layer]: the signals of the pattern that each run is learning
    measured: Layers  # [layer]: those of the patterns being measured, one in each lane
    rule: Any  # [0]: the update rule's settings and its state for the whole run
    runs: Any  # [run]: how far each has come
    x: Floats  # [run, row, input]
    t: Floats  # [run, row, output]
    order: Ints  # [run, place]: the training rows, as this epoch shows them
    bounds: Ints  # part p (train, validation, test) is rows bounds[p] to bounds[p + 1]


def _record(**fields: Any) -> np.dtype[Any]:
    """A kind of record, padded to whole cache lines.

    Each number `name` can also be reached a lane at a time, as `name_by_lane[..., lane]`,
    and a row of floats eight at a time, as `name_by_block[..., block]`.
    """
    padding = -np.dtype(list(fields.items())).itemsize % CACHE_LINE
    places: Any = dict(np.dtype([*fields.items(), ("padding", np.uint8, padding)]).fields or {})
    for name, (field, offset) in list(places.items()):
        if field.base in (float, STORED):  # a second field over the same bytes
            lanes = LANES if field.base == STORED else 1
            places[f"{name}_by_lane"] = (float, (*field.shape, lanes)), offset
        if field.base.kind == "f" and field.shape:
            blocks = (*field.shape[:-1], WIDEST // LANES)
            places[f"{name}_by_block"] = (STORED if LANES > 1 else float, blocks), offset
    kind = np.record if PLAIN_PYTHON else np.void  # `np.record` lets Python say `unit.delta`
    return np.dtype((kind, np.dtype(places, align=True)))


RUN = _record(
    epochs=np.int64,  # done so far
    verdict=np.int64,  # 0 until a run takes the lane, then KEEP_GOING or why it stopped
    best_epoch=np.int64,  # the one with the lowest validation error
    best_error=float,
    failures=np.int64,  # epochs with a higher one since then, as MATLAB counts them
    running_sum=float,  # E of the patterns last learnt, summed
    error=float,  # E of the rows last measured, summed
    recognised=float,  # how many of them
)


@cache
def _records(rule: Any, lanes: int) -> tuple[np.dtype[Any], ...]:
    """Those of a unit, of a layer, and of the `UpdateRule`."""
    number = float if lanes == 1 else STORED
    # A rule that steps once an epoch sends eight patterns back at once, and may undo its step.
    sent_back = STORED if rule.by_epoch and LANES > 1 else number
    undoing = {"old": (number, WIDEST)} if rule.by_epoch else {}
    turned = {"by_pattern": (float, (LANES, WIDEST))} if rule.by_epoch else {}  # `out`, transposed
    unit = _record(
        w=(number, WIDEST),  # [source]: v_ij into hidden unit j, w_jk into output unit k
        dw=(number, WIDEST),  # the last Δ that was applied
        batch_sum=(number, WIDEST),  # δ·z, summed over the batch so far
        **dict.fromkeys(rule.per_weight, (number, WIDEST)),
        **undoing,
        slope=sent_back,  # f′(z_in) or f′(y_in)
        delta_in=sent_back,  # −∂E/∂z or −∂E/∂y
        delta=sent_back,  # δ_j or δ_k
    )
    layer = _record(
        net_in=(number, WIDEST),  # [unit]: z_in or y_in
        out=(number, WIDEST),  # x, z or y; out[0] is always 1
        target=(number, WIDEST),  # t, in the output layer
        **turned,
        error=number,  # E, in the output layer
        recognised=number,  # 1 or 0, likewise
        finite=number,  # 1 while every weight is, likewise
        count=np.uint8,  # how many units
    )
    numbers = dict.fromkeys((*rule.fields, *rule.per_run), number)
    return unit, layer, _record(**numbers, **{rule.name: np.uint8})


def new_memory(
    setup: Setup, rule: type, sizes: Sequence[int], x: Floats, t: Floats, bounds: Ints
) -> Memory:
    """`x` and `t` have the rows of one run, or of LANES runs."""
    if max(sizes) >= WIDEST:  # the kernel checks no bounds
        raise ValueError(f"a layer has room for {WIDEST - 1} units, got {max(sizes)}")
    unit, layer, numbers = _records(rule, len(x))
    units, rule_numbers = _zeros(unit, len(sizes), max(sizes[1:]) + 1), _zeros(numbers, 1)
    layers, measured = _zeros(layer, len(sizes)), _zeros(_records(rule, LANES)[1], len(sizes))
    for signals in (layers, measured):
        signals["count"], signals["out"][:, 0] = sizes, 1
    runs, order = np.zeros(len(x), RUN), np.zeros((len(x), bounds[1]), np.int64)
    return Memory(setup, units, layers, measured, rule_numbers, runs, x, t, order, bounds)


def _zeros(record: np.dtype[Any], *shape: int) -> Any:
    """Like `np.zeros`, but starting on a cache line."""
    memory = np.zeros(math.prod(shape) * record.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, record, memory, -memory.ctypes.data % CACHE_LINE)
