"""Scaling columns, and scaling them back."""

from dataclasses import dataclass, replace

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.compact import Rows, column_blocks

TINY = 1e-140


def squarable_unit(sizes: Floats) -> Floats:
    """1, or for sizes whose squares would round to 0, a power of two near them."""
    return np.where((sizes > 0) & (sizes < TINY), np.ldexp(1.0, np.frexp(sizes)[1]), 1.0)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Every method is low + (high − low) · (value − origin) / spread, column by column."""

    method: str
    origin: Floats  # the minimum or the mean
    spread: Floats  # max − min or the standard deviation; 1 for a constant column
    constant: tuple[bool, ...]
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def fit(cls, rows: Rows, method: str, scale_range: tuple[float, float]) -> "Scaling":
        """Pass the training rows alone: the others must not shape the network's view."""
        if method == "none":
            columns = rows.shape[1]
            return cls(method, np.zeros(columns), np.ones(columns), (False,) * columns)
        measured = [_origin_and_spread(block, method) for block in column_blocks(rows)]
        origin, spread = measured[0] if len(measured) == 1 else np.hstack(measured)
        constant = spread == 0
        ends = scale_range if method == "minmax" else ()
        return cls(method, origin, np.where(constant, 1.0, spread), tuple(constant.tolist()), *ends)

    def repeated(self, times: int) -> "Scaling":
        """One column's scaling for `times` columns."""
        origin, spread = np.repeat(self.origin, times), np.repeat(self.spread, times)
        return replace(self, origin=origin, spread=spread, constant=self.constant * times)

    def apply(self, values: Floats) -> Floats:
        return self.low + (self.high - self.low) * ((values - self.origin) / self.spread)

    def invert(self, scaled: Floats) -> Floats:
        return self.origin + (scaled - self.low) / (self.high - self.low) * self.spread


def _origin_and_spread(rows: Floats, method: str) -> tuple[Floats, Floats]:
    """A constant column's spread is 0."""
    least = rows.min(axis=0)
    width = rows.max(axis=0) - least
    if method == "minmax":
        return least, width
    unit = squarable_unit(width)
    return rows.mean(axis=0), np.where(width == 0, 0.0, (rows / unit).std(axis=0) * unit)
