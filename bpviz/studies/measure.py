"""What trials are compared by."""

import math
from typing import NamedTuple


class Measure(NamedTuple):
    """One of a run's scores on one part of the rows, or its epochs, final error or time."""

    score: str
    part: str = ""

    @property
    def higher_is_better(self) -> bool:
        return self.score in ("recognition_rate", "r2")

    @property
    def on_test_rows(self) -> "Measure":
        return self._replace(part="test")

    @property
    def bounds(self) -> tuple[float, float]:
        limited = {"recognition_rate": (0.0, 100.0), "r2": (-math.inf, 1.0)}
        return limited.get(self.score, (0.0, math.inf))


EPOCHS, ERROR, SECONDS = Measure("epochs"), Measure("error"), Measure("seconds")
