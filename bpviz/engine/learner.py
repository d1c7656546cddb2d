"""The kernel's driver: a network part-way through training. Runs and replays both use it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bpviz import seeds
from bpviz.arrays import Floats, RawBits
from bpviz.engine import kernel
from bpviz.engine.network import new_network
from bpviz.engine.plan import Plan
from bpviz.engine.settings import Settings

BLOCK_WORK = 2_000_000  # rows × weights between two looks at the clock: some milliseconds


class Checkpoint(NamedTuple):
    """All that is carried from one epoch to the next."""

    epoch: int
    weights: Floats
    changes: Floats


def new_record(epochs: int) -> kernel.Record:
    return kernel.Record(
        np.empty((epochs, 3)), np.empty((epochs, 3), np.int32), np.zeros(1, np.int64)
    )


class Learner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.rule = _rule(plan.settings)
        self.net = new_network(plan.sizes)
        self.order = np.zeros(len(plan.patterns.split.train), np.int64)
        self.epochs_done = 0
        self.block_epochs = max(1, BLOCK_WORK // plan.epoch_work)
        self._bounds = plan.patterns.bounds
        self._order_stream = seeds.stream(plan.settings.seed, seeds.ORDER)
        self._order_epoch = 0
        sources = max(plan.sizes[:-1]) + 1
        self._w, self._dw = (self.net.by_weight(name)[:, :sources] for name in ("w", "dw"))
        self._in_use = np.zeros(self._w.shape, bool)
        for matrix in self.matrices(self._in_use):
            matrix[:] = True
        self.set_weights(plan.first_weights.matrices)

    def matrices(self, array: np.ndarray) -> list[np.ndarray]:
        """Views of a [layer, source, unit] working array, one matrix a layer."""
        sizes = self.plan.sizes
        return [
            array[layer, : sizes[layer - 1] + 1, 1 : sizes[layer] + 1]
            for layer in range(1, len(sizes))
        ]

    def weights(self) -> tuple[Floats, ...]:
        return tuple(self.matrices(self._w.copy()))

    def set_weights(self, weights: Sequence[Floats]) -> None:
        for view, matrix in zip(self.matrices(self._w), weights, strict=True):
            view[:] = matrix

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.epochs_done, self._w[self._in_use], self._dw[self._in_use])

    def restore(self, checkpoint: Checkpoint) -> None:
        self.epochs_done, self._w[self._in_use], self._dw[self._in_use] = checkpoint

    def train_epochs(self, count: int, record: kernel.Record) -> int:
        """Train up to `count` more epochs. Returns the kernel's verdict on the last one."""
        x, t = self.plan.patterns.x, self.plan.patterns.t
        bits, done = self._order_bits(count), self.epochs_done
        self.epochs_done, verdict = kernel.train_epochs(
            self.net, self.rule, x, t, self._bounds, self.order, bits, record, done
        )
        return verdict

    def replay_to(self, epochs_done: int) -> None:
        while self.epochs_done < epochs_done:
            self.train_epochs(min(epochs_done - self.epochs_done, self.block_epochs), new_record(0))

    def arrange_next_epoch(self) -> None:
        kernel.arrange(self.order, self.rule, self._order_bits(1), 0)

    def train_patterns(self, start: int, stop: int) -> float:
        x, t = self.plan.patterns.x, self.plan.patterns.t
        return kernel.train_patterns(self.net, self.rule, x, t, self.order, start, stop, True)

    def evaluate(self, part: str) -> tuple[float, int]:
        """The summed E of a part's patterns and how many are recognised, with today's weights."""
        patterns = self.plan.patterns
        start, stop, _ = patterns.part(part).indices(len(patterns.x))
        return kernel.evaluate(self.net, self.rule, patterns.x, patterns.t, start, stop)

    def answers(self, x: Floats, layer: int = -1) -> Floats:
        """What a layer, by default the output, puts out for each row of scaled inputs."""
        layer %= len(self.plan.sizes)
        if x.ndim != 2 or x.shape[1] != self.plan.sizes[0]:  # the kernel checks no bounds
            raise ValueError(f"expected rows of {self.plan.sizes[0]} inputs, got shape {x.shape}")
        answers = np.empty((len(x), self.plan.sizes[layer]))
        kernel.feed_rows(self.net, self.rule, np.require(x, np.float64, ["C", "W"]), layer, answers)
        return answers

    def _order_bits(self, epochs: int) -> RawBits:
        """One draw a pattern, so any epoch's order is found by skipping along the stream."""
        patterns = len(self.order)
        if not self.rule.shuffle:
            return np.empty((epochs, 0), np.uint64)
        if self._order_epoch != self.epochs_done:
            self._order_stream.advance((self.epochs_done - self._order_epoch) * patterns % 2**128)
        self._order_epoch = self.epochs_done + epochs
        return self._order_stream.random_raw((epochs, patterns))


def _rule(settings: Settings) -> kernel.Rule:
    return kernel.Rule(
        hidden_activation=getattr(kernel, settings.hidden_activation.upper()),
        output_activation=getattr(kernel, settings.output_activation.upper()),
        loss=getattr(kernel, settings.loss.upper()),
        alpha=settings.alpha,
        momentum=settings.momentum,
        l2=settings.l2,
        train_bias=settings.bias == "trained",
        batch_size=settings.batch_size,
        shuffle=settings.order == "shuffled",
        by_threshold=settings.decision == "threshold",
        midpoint=sum(settings.class_levels) / 2,
        running_sum=settings.error_measure == "running_sum",
        mean_error=settings.error_measure == "mean",
        target_error=settings.target_error,
        patience=settings.patience,
    )
