"""The kernel's working arrays, for one run or for one run in each lane.

Layer 0 is the input, units count from 1, and unit 0 is the bias. The arrays hold records of a fixed
size, so compiled code knows where each number lies, and yet one compilation serves every shape.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from bpviz.arrays import Counts, Floats
from bpviz.data.dataset import MAX_INPUTS
from bpviz.engine.compiler import LANES, STORED

CACHE_LINE = 64  # bytes; the processor's vector instructions are quickest on rows that start on one
WIDEST = (MAX_INPUTS // 8 + 1) * 8  # room for the widest layer and its bias, in whole cache lines

Records = Any  # a NumPy array of records, whose fields type checkers cannot see


def _record(**fields: Any) -> np.dtype[np.void]:
    """A kind of record, padded to whole cache lines."""
    padding = -np.dtype(list(fields.items())).itemsize % CACHE_LINE
    return np.dtype([*fields.items(), ("padding", np.uint8, padding)], align=True)


def _unit(number: DTypeLike) -> np.dtype[np.void]:
    return _record(
        w=(number, WIDEST),  # [source]: v_ij into hidden unit j, w_jk into output unit k
        dw=(number, WIDEST),  # the last Δ that was applied
        batch_sum=(number, WIDEST),  # δ·z, summed over the batch so far
        slope=number,  # f′(z_in) or f′(y_in)
        delta_in=number,  # −∂E/∂z or −∂E/∂y
        delta=number,  # δ_j or δ_k
    )


def _layer(number: DTypeLike) -> np.dtype[np.void]:
    return _record(
        net_in=(number, WIDEST),  # [unit]: z_in or y_in
        out=(number, WIDEST),  # x, z or y; out[0] is always 1
        target=(number, WIDEST),  # t, in the output layer
        alpha=number,  # α and μ are here, and not in the `Rule`, so that each lane has its own
        momentum=number,
        size=np.uint8,  # how many units
    )


_UNIT = {1: _unit(float), LANES: _unit(STORED)}
_LAYER = {1: _layer(float), LANES: _layer(STORED)}
_RUN = _record(
    epochs=np.int64,  # done so far
    best_epoch=np.int64,  # from 0: the one with the lowest validation error
    verdict=np.int64,  # EMPTY until a run takes the lane, then KEEP_GOING or why it stopped
    running_sum=float,  # E of the patterns last learnt, summed
    error=float,  # E of the rows last measured, summed
    recognised=float,  # how many of them
)


class Network(NamedTuple):
    units: Records  # [layer, unit]
    learning: Records  # [layer]: the signals of the pattern that each run is learning
    measuring: Records  # [layer]: those of the patterns being measured, one in each lane
    runs: Records  # [run]


class Rule(NamedTuple):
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
    running_sum: bool  # stop on the error gathered during the epoch
    mean_error: bool  # otherwise E is summed
    target_error: float
    patience: int


class Record(NamedTuple):
    """What is measured after each epoch, up to the last that is allowed."""

    errors: Floats  # [run, epoch from 0, part]; the parts are TRAIN, VALIDATION and TEST
    recognised: Counts


def new_record(epochs: int, runs: int = 1) -> Record:
    return Record(np.empty((runs, epochs, 3)), np.empty((runs, epochs, 3), np.int32))


def new_network(sizes: Sequence[int], runs: int = 1) -> Network:
    """`runs` is 1 or LANES."""
    if max(sizes) >= WIDEST:  # the kernel checks no bounds
        raise ValueError(f"a layer has room for {WIDEST - 1} units, got {max(sizes)}")
    units = _empty((len(sizes), max(sizes[1:]) + 1), _UNIT[runs])
    units.view(np.uint8).fill(0)
    learning, measuring = (_empty((len(sizes),), _LAYER[lanes]) for lanes in (runs, LANES))
    learning["alpha"] = learning["momentum"] = 0
    for layers in (learning, measuring):
        layers["size"] = sizes
        layers["out"][:, 0] = 1
    return Network(units, learning, measuring, np.zeros(runs, _RUN))


def in_lane(numbers: Records, lane: int) -> Floats:
    """A view of one run's part of a field."""
    view: Floats = numbers["lane"][..., lane] if numbers.dtype.names else numbers
    return view


def _empty(shape: tuple[int, ...], record: np.dtype[np.void]) -> Records:
    """Like `np.empty`, but starting on a cache line."""
    memory = np.empty(math.prod(shape) * record.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, record, memory, -memory.ctypes.data % CACHE_LINE)
