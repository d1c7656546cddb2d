"""Training runs side by side, one in each lane. Each comes out as it would alone, bit for bit."""

import numpy as np

from bpviz.engine import epochs as kernel
from bpviz.engine.compiler import LANES
from bpviz.engine.logbook import Logbook
from bpviz.engine.memory import new_network, new_record
from bpviz.engine.network import Seat, rule_of
from bpviz.engine.plan import Plan

FEWEST_RUNS = 5  # empty lanes cost as much as full ones, so fewer runs are quicker one at a time
BLOCK_WORK = 100_000  # rows × weights of one run between two looks at the clock
MOST_EPOCH_WORK = 20_000_000  # an epoch cannot be paused
MOST_NUMBERS = 300_000  # in one run's patterns and curves, since a pack holds eight runs' at once


def fits_a_pack(plan: Plan) -> bool:
    numbers = plan.patterns.x.size + plan.patterns.t.size + 3 * plan.settings.max_epochs
    return numbers <= MOST_NUMBERS and plan.epoch_work <= MOST_EPOCH_WORK


class Pack:
    """For runs that differ from `like` only in α, μ and the seed."""

    def __init__(self, like: Plan) -> None:
        patterns = like.patterns
        self.members: dict[int, Logbook] = {}  # by lane
        self._net, self._rule = new_network(like.sizes, LANES), rule_of(like.settings)
        self._x, self._t = (np.zeros((LANES, *rows.shape)) for rows in (patterns.x, patterns.t))
        self._bounds = patterns.bounds
        self._order = np.zeros((LANES, len(patterns.split.train)), np.int64)
        self._record = new_record(like.settings.max_epochs, LANES)
        block_epochs = min(max(1, BLOCK_WORK // like.epoch_work), like.settings.max_epochs)
        draws = len(patterns.split.train) if self._rule.shuffle else 0
        self._bits = np.zeros((LANES, block_epochs, draws), np.uint64)

    def add(self, plan: Plan) -> Logbook:
        lane = min(set(range(LANES)) - self.members.keys())
        self._x[lane], self._t[lane] = plan.patterns.x, plan.patterns.t
        self.members[lane] = Logbook(Seat(plan, self._net, lane), self._record)
        return self.members[lane]

    def advance(self) -> list[Logbook]:
        """Train for a millisecond or so. Returns the runs that stopped, until the next `add`."""
        for lane, member in self.members.items():
            self._bits[lane] = member.seat.order_bits(self._bits.shape[1])
        job = self._net, self._rule, self._x, self._t
        kernel.train_epochs(*job, self._bounds, self._order, self._bits, self._record)
        for member in self.members.values():
            member.note()
        stopped = [lane for lane, member in self.members.items() if member.stop_reason]
        return [self.members.pop(lane) for lane in stopped]
