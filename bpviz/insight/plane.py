"""A flat cut through the inputs: one or two of them vary, and the others are held."""

from dataclasses import dataclass

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.compact import column_blocks, rows_of
from bpviz.engine.run import Run
from bpviz.insight.moments import evenly

MARGIN = 0.08
MOST_SAMPLED = 5000  # rows


@dataclass(frozen=True, eq=False)
class Plane:
    across: Floats  # the grid, in the user's units
    up: Floats  # a single value if only one input varies
    held: dict[int, float]  # each other input, at its mean in the training rows
    raw: Floats  # [point, input], in the user's units; `across` varies fastest
    x: Floats  # the same, scaled for the network

    def shaped(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(len(self.up), len(self.across))


def plane(run: Run, inputs: tuple[int, ...], side: int) -> Plane:
    """`inputs` are the one or two that vary, from 0."""
    patterns = run.plan.patterns
    trained_on = column_blocks(rows_of(patterns.raw, patterns.part("train")))
    means = np.concatenate([some.mean(axis=0) for some in trained_on])
    axes = [np.linspace(*padded(patterns.raw[:, n]), side) for n in inputs]
    points = np.tile(means, (side ** len(inputs), 1))
    for n, grid in zip(inputs, np.meshgrid(*axes), strict=True):
        points[:, n] = grid.ravel()
    held = {n: mean for n, mean in enumerate(means.tolist()) if n not in inputs}
    up = axes[1] if len(axes) > 1 else np.zeros(1)
    return Plane(axes[0], up, held, points, patterns.scaled(points))


def padded(values: Floats, margin: float = MARGIN) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    room = (high - low) * margin or max(abs(high) * margin, 0.5)
    return low - room, high + room


def most_useful_inputs(run: Run) -> list[int]:
    """The two inputs most correlated with the targets in the training rows, in their own order."""
    patterns = run.plan.patterns
    sample = patterns.only(evenly(len(patterns.split.train), MOST_SAMPLED))
    x, t = (table - table.mean(axis=0) for table in (sample.x, sample.t))
    with np.errstate(all="ignore"):
        strength = np.nan_to_num(np.linalg.norm(x.T @ t, axis=1) / np.linalg.norm(x, axis=0))
    return sorted(np.argsort(-strength, kind="stable")[:2].tolist())
