"""Training runs side by side, one in each lane. Each comes out as it would alone, bit for bit."""

import numpy as np

from bpviz.engine.compiler import LANES
from bpviz.engine.epochs import train_epochs
from bpviz.engine.network import Network, memory_for
from bpviz.engine.plan import Plan
from bpviz.engine.training import Training

MOST_RUNS = LANES
FEWEST_RUNS = 5  # empty lanes cost as much as full ones, so fewer runs are quicker one at a time
BLOCK_WORK = 100_000  # rows × weights of one run in one call of the kernel
MOST_EPOCH_WORK = 20_000_000  # an epoch cannot be paused
MOST_NUMBERS = 300_000  # in one run's patterns and curves, since a group holds eight runs' at once


def fits_a_group(plan: Plan) -> bool:
    if plan.settings.update_rule.judges_epochs():  # an `if` cannot go both ways in two lanes
        return False
    numbers = plan.experiment.data.numbers + 3 * plan.settings.max_epochs
    return numbers <= MOST_NUMBERS and plan.epoch_work <= MOST_EPOCH_WORK


class TrainingGroup:
    """For runs that differ from `like` only in the seed and the update rule's own settings."""

    def __init__(self, like: Plan) -> None:
        self.members: list[Training] = []
        x, t = (np.zeros((LANES, *rows.shape)) for rows in (like.patterns.x, like.patterns.t))
        self._memory = memory_for(like, x, t)
        epochs = min(max(1, BLOCK_WORK // like.epoch_work), like.settings.max_epochs)
        draws = len(like.patterns.split.train) if self._memory.setup.shuffle else 0
        self._bits = np.zeros((LANES, epochs, draws), np.uint64)
        self._curves = np.empty((LANES, epochs, 2, 3))

    def add(self, plan: Plan) -> Training:
        lane = min(set(range(LANES)) - {member.network.lane for member in self.members})
        self._memory.x[lane], self._memory.t[lane] = plan.patterns.x, plan.patterns.t
        self.members.append(Training(plan, Network(plan, self._memory, lane)))
        return self.members[-1]

    def advance(self) -> list[Training]:
        """Train for a millisecond or so. Returns the members that stopped, which leave."""
        for member in self.members:
            self._bits[member.network.lane] = member.network.order_bits(self._bits.shape[1])
        train_epochs(self._memory, self._bits, self._curves)
        for member in self.members:
            member.record(self._curves[member.network.lane])
        stopped = [member for member in self.members if member.stop_reason]
        self.members = [member for member in self.members if not member.stop_reason]
        return stopped

    def disband(self) -> list[Training]:
        """Give each member a network of its own, so that its own `advance` can go on with it."""
        members, self.members = self.members, []
        for member in members:
            in_lane, member.network = member.network, Network(member.plan)
            member.network.restore(in_lane.checkpoint())
        return members
