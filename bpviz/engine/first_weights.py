"""The weights that training starts from. Numbers in brackets are Kholis's equations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from bpviz import seeds
from bpviz.arrays import Floats
from bpviz.engine.settings import Settings


@dataclass(frozen=True, eq=False)
class NguyenWidrow:
    """How one hidden layer's weights were made."""

    beta: float
    drawn: Floats  # [source from 1, unit], before scaling
    norms: Floats  # [unit]


@dataclass(frozen=True, eq=False)
class FirstWeights:
    method: str  # an `init` setting, or "given"
    matrices: tuple[Floats, ...]  # one a layer, [source, unit], with the bias as row 0
    nguyen_widrow: dict[int, NguyenWidrow] = field(default_factory=dict)  # by layer


def count_weights(sizes: Sequence[int]) -> int:
    """Of a network with these layers, biases included."""
    return sum((sources + 1) * units for sources, units in pairwise(sizes))


def first_weights(
    sizes: Sequence[int], settings: Settings, given: Sequence[Floats] | None
) -> FirstWeights:
    if given is None:
        made = _draw(sizes, settings)
    else:
        made = FirstWeights("given", tuple(matrix.copy() for matrix in given))
    if settings.bias == "none":
        for matrix in made.matrices:
            matrix[0] = 0
    return made


def _draw(sizes: Sequence[int], settings: Settings) -> FirstWeights:
    bits = seeds.stream(settings.seed, seeds.FIRST_WEIGHTS)
    matrices, working = [], {}
    for layer, (n, p) in enumerate(pairwise(sizes), start=1):
        matrix = seeds.uniform(bits, -0.5, 0.5, (n + 1, p))  # (2)
        if settings.init == "zeros":
            matrix[:] = 0
        elif settings.init == "nguyen_widrow" and layer < len(sizes) - 1:
            beta = 0.7 * p ** (1 / n)  # (1)
            drawn = matrix[1:].copy()
            norms = np.sqrt((drawn**2).sum(axis=0))  # (3), taken over the unit's inputs
            matrix[1:] = beta * drawn / norms  # (4)
            matrix[0] *= 2 * beta  # (5): a draw in ±0.5 becomes one in ±β
            working[layer] = NguyenWidrow(beta, drawn, norms)
        matrices.append(matrix)
    return FirstWeights(settings.init, tuple(matrices), working)
