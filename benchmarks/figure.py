"""One measured figure, and the timing that the benchmarks share."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


class Figure(NamedTuple):
    name: str
    value: float
    unit: str  # "ms", "s", "MB", "%", or "×" and "% right", where more is better
    must: float | None = None
    goal: float | None = None

    def meets(self, target: float | None) -> bool:
        if target is None:
            return True
        return self.value >= target if self.unit in ("×", "% right") else self.value <= target


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median of `repeats` runs, after one that warms up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return percentile(times, 50)


def percentile(values: Sequence[float], share: float) -> float:
    return float(np.percentile(values, share))
