"""A network that learns: one run's part of the kernel's memory, and the calls that change it.

Only the engine uses it. Other code gets a read-only `Snapshot`.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bpviz import seeds
from bpviz.arrays import Floats, RawBits
from bpviz.engine import activations, backprop, epoch_steps, epochs, whole_batch
from bpviz.engine.epoch_rule import EpochRule, Solving
from bpviz.engine.memory import Memory, Setup, new_memory
from bpviz.engine.plan import Plan

BLOCK_WORK = 2_000_000  # rows × weights in one call of the kernel: some milliseconds
_NO_ROWS = np.empty((0, 0))


class Checkpoint(NamedTuple):
    """All that is carried from one epoch to the next."""

    epoch: int
    weights: tuple[Floats, ...]
    state: tuple[Floats, ...]  # the last corrections, the update rule's own, and the best epoch


class Network:
    def __init__(self, plan: Plan, shared: Memory | None = None, lane: int = 0) -> None:
        """It starts from the plan's first weights, alone or in a lane of a `shared` memory."""
        self.plan, self.lane = plan, lane
        self._borrows = plan.patterns.is_large and not shared
        rows = (_NO_ROWS, _NO_ROWS) if self._borrows else (plan.patterns.x, plan.patterns.t)
        self.bare = shared or memory_for(plan, rows[0][None], rows[1][None])  # it may lack rows
        self.progress = self.bare.runs[lane]
        self.block_epochs = max(1, BLOCK_WORK // plan.epoch_work)
        self._order_epoch = 0

        rule = plan.settings.update_rule
        self._weights = self.matrices("w")
        self._by_epoch = rule if issubclass(rule, EpochRule) else None
        self.solving: Solving | None = None  # of the last epoch, by Levenberg-Marquardt
        carried = ("dw", *rule.per_weight, *["batch_sum"] * rule.by_epoch)
        self._state = [view for name in carried for view in self.matrices(name)]
        names = (*rule.fields, *rule.per_run)
        numbers = {name: self.bare.rule[f"{name}_by_lane"][:, lane] for name in names}
        self._state += [*numbers.values(), self.bare.runs[lane : lane + 1].view(np.float64)]
        for view in self._state:
            view.fill(0)  # another run may have had this lane
        for name in rule.fields:
            numbers[name].fill(getattr(plan.settings, name))
        self.progress["verdict"], self.progress["best_epoch"] = epochs.KEEP_GOING, 1
        self.set_weights(plan.first_weights.matrices)

    @property
    def memory(self) -> Memory:
        """For one call of the kernel. A large table's rows are only borrowed for that long."""
        if not self._borrows:
            return self.bare
        return self.bare._replace(x=self.plan.patterns.x[None], t=self.plan.patterns.t[None])

    @property
    def epochs_done(self) -> int:
        return int(self.progress["epochs"])

    def matrices(self, name: str) -> list[Floats]:
        """Views of what each weight has, such as "w" or "dw": one [source, unit] matrix a layer."""
        field = self.bare.units[f"{name}_by_lane"][..., self.lane]
        shapes = enumerate(pairwise(self.plan.sizes), start=1)
        return [field[n, 1 : units + 1, : sources + 1].T for n, (sources, units) in shapes]

    def weights(self) -> tuple[Floats, ...]:
        return tuple(view.copy() for view in self._weights)

    def set_weights(self, weights: Sequence[Floats]) -> None:
        for view, matrix in zip(self._weights, weights, strict=True):
            view[:] = matrix

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.epochs_done, self.weights(), tuple(v.copy() for v in self._state))

    def restore(self, checkpoint: Checkpoint) -> None:
        self.set_weights(checkpoint.weights)
        for view, saved in zip(self._state, checkpoint.state, strict=True):
            view[:] = saved

    def train_epochs(self, count: int, curves: Floats) -> None:
        """Train `count` more epochs, or fewer if a stopping condition is met."""
        if self._by_epoch:
            self.solving = epoch_steps.train_epochs(self._by_epoch, self.memory, count, curves)
        else:
            epochs.train_epochs(self.memory, self.order_bits(count)[None], curves[None])

    def replay_to(self, epoch: int) -> None:
        while self.epochs_done < epoch:
            self.train_epochs(min(epoch - self.epochs_done, self.block_epochs), np.empty((0, 2, 3)))

    def arrange_next_epoch(self) -> None:
        epochs.arrange(self.bare.order[0], self.bare.setup.shuffle, self.order_bits(1)[0])

    def train_patterns(self, start: int, stop: int) -> float:
        """Returns their summed E. A rule that steps once an epoch only adds to its sums."""
        if self._by_epoch:
            whole_batch.add_patterns(self.memory, start, stop)
            return float(self.progress["error"])
        epochs.train_patterns(self.memory, start, stop, True)
        return float(self.progress["running_sum"])

    def order_bits(self, count: int) -> RawBits:
        """The draws that shuffle the next `count` epochs: one a pattern.

        So any epoch's order is found by skipping along the stream, forwards or backwards.
        """
        if not self.bare.setup.shuffle:
            return np.empty((count, 0), np.uint64)
        patterns, done = self.bare.order.shape[1], self.epochs_done
        if self._order_epoch != done:
            self._order_stream.advance((done - self._order_epoch) * patterns % 2**128)
        self._order_epoch = done + count
        return self._order_stream.random_raw((count, patterns))

    @cached_property
    def _order_stream(self) -> np.random.PCG64:
        return seeds.stream(self.plan.settings.seed, seeds.ORDER)


def memory_for(plan: Plan, x: Floats, t: Floats) -> Memory:
    settings, rule = plan.settings, plan.settings.update_rule
    setup = Setup(
        hidden_activation=getattr(activations, settings.hidden_activation.upper()),
        output_activation=getattr(activations, settings.output_activation.upper()),
        loss=getattr(backprop, settings.loss.upper()),
        l2=settings.l2,
        train_bias=settings.bias == "trained",
        batch_size=plan.batch_size,
        shuffle=settings.order == "shuffled" and rule.uses("order"),
        by_threshold=settings.decision == "threshold",
        midpoint=settings.class_midpoint,
        keep_running_sum=settings.error_measure == "running_sum" or rule.judges_epochs(),
        stop_on_running_sum=settings.error_measure == "running_sum",
        mean_error=settings.error_measure == "mean",
        target_error=settings.target_error,
        patience=settings.patience,
        max_epochs=settings.max_epochs,
    )
    return new_memory(setup, rule, plan.sizes, x, t, plan.patterns.bounds)
