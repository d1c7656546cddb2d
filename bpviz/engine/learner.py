"""The kernel's driver for one run: a network part-way through training, or through a replay."""

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine import epochs as kernel
from bpviz.engine.memory import Record, new_network, new_record
from bpviz.engine.network import Seat, rule_of
from bpviz.engine.plan import Plan

BLOCK_WORK = 2_000_000  # rows × weights between two looks at the clock: some milliseconds


class Learner(Seat):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan, new_network(plan.sizes))
        units, patterns = self.net.units, plan.patterns
        units["slope"] = units["delta_in"] = np.nan  # stays where cross-entropy has no use for one
        self.rule = rule_of(plan.settings)
        self.order = np.zeros(len(patterns.split.train), np.int64)
        self.block_epochs = max(1, BLOCK_WORK // plan.epoch_work)
        self._job = self.net, self.rule, patterns.x[None], patterns.t[None]  # None: a single run

    def by_unit(self, name: str) -> Floats:
        """A view of "net_in", "out", "slope", "delta_in" or "delta" as [layer, unit]."""
        view: Floats = (self.net.learning if name in ("net_in", "out") else self.net.units)[name]
        return view

    def train_epochs(self, count: int, record: Record) -> None:
        """Train `count` more epochs, or fewer if a stopping condition is met."""
        bounds, bits = self.plan.patterns.bounds, self.order_bits(count)
        kernel.train_epochs(*self._job, bounds, self.order[None], bits[None], record)

    def replay_to(self, epochs_done: int) -> None:
        while self.epochs_done < epochs_done:
            self.train_epochs(min(epochs_done - self.epochs_done, self.block_epochs), new_record(0))

    def arrange_next_epoch(self) -> None:
        kernel.arrange(self.order, self.rule, self.order_bits(1)[0])

    def train_patterns(self, start: int, stop: int) -> float:
        """Returns their summed E."""
        kernel.train_patterns(*self._job, self.order[None], start, stop, True)
        return float(self.state["running_sum"])

    def evaluate(self, part: str) -> tuple[float, int]:
        """The summed E of a part's patterns and how many are recognised, with today's weights."""
        patterns = self.plan.patterns
        start, stop, _ = patterns.part(part).indices(len(patterns.x))
        kernel.evaluate(*self._job, start, stop)
        return float(self.state["error"]), int(self.state["recognised"])

    def answers(self, x: Floats, layer: int = -1) -> Floats:
        """What a layer, by default the output, puts out for each row of scaled inputs."""
        layer %= len(self.plan.sizes)
        if x.ndim != 2 or x.shape[1] != self.plan.sizes[0]:  # the kernel checks no bounds
            raise ValueError(f"expected rows of {self.plan.sizes[0]} inputs, got shape {x.shape}")
        answers = np.empty((len(x), self.plan.sizes[layer]))
        kernel.feed_rows(self.net, self.rule, np.require(x, np.float64, ["C", "W"]), layer, answers)
        return answers
