"""Where to write each class's name on its region, for readers who cannot tell the colours."""

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.engine.predictor import UNDECIDED
from bpviz.insight.plane import Plane

ROWS, IN_A_ROW = 10, 4
REACH = (0.05, 0.1)  # how far a name extends up and across, as shares of the plane


class RegionLabels:
    """The possible places lie like bricks in a wall, so that no two names overlap."""

    def __init__(self, cut: Plane, across: Floats, up: Floats) -> None:
        """`across` and `up` are the drawn points, which a name should keep clear of."""
        bricks = [
            ((row + 0.5) / ROWS, (n + 0.5 + row % 2 / 2) / IN_A_ROW)
            for row in range(ROWS)
            for n in range(IN_A_ROW - row % 2)
        ]
        shares = np.array(bricks)
        rows, columns = (shares * (len(cut.up), len(cut.across))).astype(np.int64).T
        flat = len(cut.up) == 1  # then the picture reaches from -1 to 1
        self.across = cut.across[columns]
        self.up = 2 * shares[:, 0] - 1 if flat else cut.up[rows]
        self._cells = rows * len(cut.across) + columns
        self._halves = shares[:, 1 if flat else 0] < 0.5
        near = np.abs(self.up[:, None] - up) < REACH[0] * (2 if flat else np.ptp(cut.up))
        near &= np.abs(self.across[:, None] - across) < REACH[1] * np.ptp(cut.across)
        self._crowding = near.sum(axis=1)

    def classes(self, named: Ints, lead: Floats) -> list[int]:
        """The class to write at each place: once in each half, and elsewhere UNDECIDED."""
        named, merit = named[self._cells], lead[self._cells] / (1 + self._crowding)
        best = {(named[n], self._halves[n]): n for n in np.argsort(merit).tolist()}
        return [int(one) if n in best.values() else UNDECIDED for n, one in enumerate(named)]
