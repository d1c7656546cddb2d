"""How closely the outputs follow the targets, in the figures that MATLAB's scripts report."""

import math
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.snapshot import Snapshot


class FittedLine(NamedTuple):
    """output ≈ slope × target + intercept, by least squares."""

    slope: float
    intercept: float
    r: float | None  # Pearson's; outputs that are all the same have none


@np.errstate(all="ignore")  # a diverged run's answers may be huge
def network_mse(snapshot: Snapshot) -> dict[str, float | None]:
    """The mean of (t − y)² on the network's own scale, for each part that has rows."""
    patterns = snapshot.plan.patterns
    squares = (patterns.t - snapshot.answers(patterns.x)) ** 2
    parts = {part: squares[patterns.part(part)] for part in (*patterns.split._fields, "all")}
    means = {part: float(own.sum()) / own.size for part, own in parts.items() if own.size}
    return {part: mean if math.isfinite(mean) else None for part, mean in means.items()}


@np.errstate(all="ignore")
def fitted_line(targets: Floats, outputs: Floats) -> FittedLine | None:
    """None if the targets are all the same, or the outputs overflowed."""
    if not len(targets) or not np.ptp(targets):
        return None
    unit = np.ptp(targets)  # so that no square overflows
    t, y = (targets - targets.mean()) / unit, (outputs - outputs.mean()) / unit
    slope, r = float(t @ y / (t @ t)), float(t @ y / np.sqrt((t @ t) * (y @ y)))
    if not math.isfinite(y @ y):
        return None
    intercept = float(outputs.mean() - slope * targets.mean())
    return FittedLine(slope, intercept, r if np.ptp(outputs) and math.isfinite(r) else None)
