"""The training error over two weights, with every other weight held at its final value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.insight.moments import sample_plan
from bpviz.insight.plane import padded

SIDE = 41
WORK = 150_000_000  # grid points × rows × weights


class WeightPlace(NamedTuple):
    layer: int  # from 1
    source: int  # 0 for the bias
    unit: int  # from 1

    def of(self, weights: Sequence[Floats]) -> float:
        return float(weights[self.layer - 1][self.source, self.unit - 1])


@dataclass(frozen=True, eq=False)
class Surface:
    across: Floats
    up: Floats
    errors: Floats  # [up, across]: the `mean` error measure
    rows: int  # how many training rows it was measured on

    def minima(self) -> list[tuple[float, float]]:
        """The grid points that are lower than all eight around them, lowest first."""
        blocks = sliding_window_view(self.errors, (3, 3))
        middles = self.errors[1:-1, 1:-1]
        is_dip = (blocks > middles[..., None, None]).sum(axis=(2, 3)) == 8
        dips = sorted(np.argwhere(is_dip) + 1, key=lambda place: self.errors[tuple(place)])
        return [(float(self.across[column]), float(self.up[row])) for row, column in dips]


def error_surface(run: Run, places: tuple[WeightPlace, WeightPlace], to_cover: Floats) -> Surface:
    """`to_cover` is [point, weight]: the paths that must fit on it."""
    plan = sample_plan(run, max(4, WORK // (SIDE**2 * run.plan.weight_count)))
    sample, rows = Snapshot(plan, run.weights), len(plan.patterns.rows)
    divisor = rows * (run.plan.sizes[-1] if run.settings.loss == "squared" else 1)
    across, up = (np.linspace(*_with_room(to_cover[:, n]), SIDE) for n in range(2))
    weights, errors = [matrix.copy() for matrix in run.weights], np.empty((SIDE, SIDE))
    for row, column in np.ndindex(errors.shape):
        for place, value in zip(places, (across[column], up[row]), strict=True):
            weights[place.layer - 1][place.source, place.unit - 1] = value
        errors[row, column] = sample.evaluate("train", weights)[0] / divisor
    return Surface(across, up, errors, rows)


def most_moved(run: Run, count: int) -> list[WeightPlace]:
    """The weights that training changed most, the most changed first."""
    moves = [
        (-abs(move), WeightPlace(layer, source, unit + 1))
        for layer, (first, last) in enumerate(
            zip(run.plan.first_weights.matrices, run.weights, strict=True), start=1
        )
        for (source, unit), move in np.ndenumerate(last - first)
        if source or run.settings.bias != "none"
    ]
    return [place for _, place in sorted(moves)[:count]]


def _with_room(values: Floats) -> tuple[float, float]:
    low, high = padded(values, 0.6)
    return low - 1, high + 1
