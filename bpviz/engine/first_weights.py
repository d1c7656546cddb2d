"""The weights that training starts from. Numbers in brackets are Kholis's equations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from bpviz import seeds
from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_MAGNITUDE
from bpviz.engine.patterns import Patterns
from bpviz.engine.settings import Settings

MATLAB_SEED = 5489  # what `rng(0)` and `rng('default')` stand for
# Of each S-shaped function: half the width of the sums to which it responds, and its least value.
_RESPONSE = {"tanh": (2, -1), "sigmoid": (4, 0), "bipolar_sigmoid": (4, -1)}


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
    sizes: Sequence[int], settings: Settings, given: Sequence[Floats] | None, patterns: Patterns
) -> FirstWeights:
    if given is None and settings.init == "initnw":
        x = patterns.x[patterns.part("train")]
        made = FirstWeights("initnw", tuple(_initnw(sizes, settings, x)))
    elif given is None:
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


def _initnw(sizes: Sequence[int], settings: Settings, x: Floats) -> Iterator[Floats]:
    """MATLAB's Nguyen-Widrow, which spreads each layer's units over the range of its inputs."""
    draw = np.random.RandomState(settings.seed % 2**32 or MATLAB_SEED).random_sample
    low, high = x.min(axis=0), x.max(axis=0)
    for layer, (inputs, units) in enumerate(pairwise(sizes), start=1):
        function = settings.hidden_activation
        function = settings.output_activation if layer == len(sizes) - 1 else function
        varying = np.flatnonzero(high > low)
        if function not in _RESPONSE or not len(varying):  # its weights, and then its biases
            yield np.roll(2 * draw((inputs + 1, units)) - 1, 1, axis=0)
        else:
            length = 0.7 * units ** (1 / len(varying)) * _RESPONSE[function][0]
            w = 2 * draw((len(varying), units)) - 1
            w *= length / np.sqrt((w**2).sum(axis=0))
            bias = length * np.linspace(-1, 1, units) * np.sign(w[0]) if units > 1 else 0
            stretch = 2 / np.maximum(high - low, 1 / MAX_MAGNITUDE)[varying, None]
            matrix = np.zeros((inputs + 1, units))
            matrix[0] = bias + (w * (1 - high[varying, None] * stretch)).sum(axis=0)
            matrix[varying + 1] = w * stretch
            yield matrix
        # Like MATLAB, take −1 to 1 for the range of a function that has no bounds.
        low, high = np.full(units, _RESPONSE.get(function, (0, -1))[1]), np.ones(units)
