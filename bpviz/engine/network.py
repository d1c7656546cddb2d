"""The kernel's working arrays.

Layer 0 is the input, units count from 1, and unit 0 is the bias. The arrays hold records of a fixed
size, so compiled code knows where each number lies, yet one compilation serves every shape.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_INPUTS

CACHE_LINE = 64  # bytes; the processor's vector instructions are quickest on rows that start on one
WIDEST = (MAX_INPUTS // 8 + 1) * 8  # room for the widest layer and its bias, in whole cache lines
GROUP = 64  # patterns that are fed forward side by side when nothing is learnt from them

Records = Any  # a NumPy array of records, whose fields type checkers cannot see


def _record(**fields: Any) -> np.dtype[np.void]:
    """A kind of record, padded to whole cache lines."""
    padding = -np.dtype(list(fields.items())).itemsize % CACHE_LINE
    return np.dtype([*fields.items(), ("padding", np.uint8, padding)], align=True)


UNIT = _record(
    w=(float, WIDEST),  # [source]: v_ij into hidden unit j, w_jk into output unit k
    dw=(float, WIDEST),  # the last Δ that was applied
    batch_sum=(float, WIDEST),  # δ·z, summed over the batch so far
    slope=float,  # f′(z_in) or f′(y_in)
    delta_in=float,  # −∂E/∂z or −∂E/∂y
    delta=float,  # δ_j or δ_k
)


def _layer(patterns: int) -> np.dtype[np.void]:
    return _record(
        net_in=(float, (WIDEST, patterns)),  # [unit, pattern]: z_in or y_in
        out=(float, (WIDEST, patterns)),  # x, z or y; out[0] is always 1
        size=np.uint8,  # how many units
    )


LAYER_FOR_ONE, LAYER_FOR_GROUP = _layer(1), _layer(GROUP)


class Network(NamedTuple):
    units: Records  # [layer, unit] of UNIT
    one: Records  # [layer] of LAYER_FOR_ONE: the signals of the pattern that is being learnt
    group: Records  # [layer] of LAYER_FOR_GROUP: those of the patterns that are being measured

    def by_weight(self, name: str) -> Floats:
        """A view of "w", "dw" or "batch_sum" as [layer, source, unit]."""
        view: Floats = self.units[name].transpose(0, 2, 1)
        return view

    def by_unit(self, name: str) -> Floats:
        """A view of "net_in", "out", "slope", "delta_in" or "delta" as [layer, unit]."""
        view: Floats = self.one[name][:, :, 0] if name in ("net_in", "out") else self.units[name]
        return view


def new_network(sizes: Sequence[int]) -> Network:
    if max(sizes) >= WIDEST:  # the kernel checks no bounds
        raise ValueError(f"a layer has room for {WIDEST - 1} units, got {max(sizes)}")
    units = _empty((len(sizes), max(sizes[1:]) + 1), UNIT)
    units.view(np.uint8).fill(0)
    units["slope"] = units["delta_in"] = np.nan  # stays where cross-entropy has no use for a value
    one, group = (_empty((len(sizes),), layer) for layer in (LAYER_FOR_ONE, LAYER_FOR_GROUP))
    for layers in (one, group):
        layers["size"] = sizes
        layers["out"][:, 0] = 1
    return Network(units, one, group)


def _empty(shape: tuple[int, ...], record: np.dtype[np.void]) -> Records:
    """Like `np.empty`, but starting on a cache line."""
    memory = np.empty(math.prod(shape) * record.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, record, memory, -memory.ctypes.data % CACHE_LINE)
