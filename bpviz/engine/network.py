"""One run's place in the kernel's arrays: its weights, and how far it has come."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bpviz import seeds
from bpviz.arrays import Bools, Floats, RawBits
from bpviz.engine import epochs as kernel
from bpviz.engine.memory import Network, Rule, in_lane
from bpviz.engine.plan import Plan
from bpviz.engine.settings import Settings


class Checkpoint(NamedTuple):
    """All that is carried from one epoch to the next."""

    epoch: int
    weights: Floats
    changes: Floats


class Seat:
    def __init__(self, plan: Plan, net: Network, lane: int = 0) -> None:
        self.plan, self.net, self.lane = plan, net, lane
        self.state = net.runs[lane]
        self.state["epochs"] = self.state["best_epoch"] = 0
        self.state["verdict"] = kernel.KEEP_GOING
        in_lane(net.learning["alpha"], lane)[:] = plan.settings.alpha
        in_lane(net.learning["momentum"], lane)[:] = plan.settings.momentum
        self._order_epoch = 0
        self._in_use = _in_use(plan.sizes)
        self._w, self._dw = self.by_weight("w"), self.by_weight("dw")
        self._dw[:] = 0
        self.set_weights(plan.first_weights.matrices)

    @property
    def epochs_done(self) -> int:
        return int(self.state["epochs"])

    def by_weight(self, name: str) -> Floats:
        """A view of "w", "dw" or "batch_sum" as [layer, source, unit]."""
        sources = self._in_use.shape[1]
        return in_lane(self.net.units[name], self.lane).transpose(0, 2, 1)[:, :sources]

    def matrices(self, array: Floats) -> list[Floats]:
        """Views of a [layer, source, unit] array, one matrix a layer."""
        return _matrices(array, self.plan.sizes)

    def weights(self) -> tuple[Floats, ...]:
        return tuple(self.matrices(self._w.copy()))

    def set_weights(self, weights: Sequence[Floats]) -> None:
        for view, matrix in zip(self.matrices(self._w), weights, strict=True):
            view[:] = matrix

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.epochs_done, self._w[self._in_use], self._dw[self._in_use])

    def restore(self, checkpoint: Checkpoint) -> None:
        self.state["epochs"], self._w[self._in_use], self._dw[self._in_use] = checkpoint

    def order_bits(self, epochs: int) -> RawBits:
        """One draw a pattern, so any epoch's order is found by skipping along the stream."""
        patterns, done = len(self.plan.patterns.split.train), self.epochs_done
        if self.plan.settings.order == "given":
            return np.empty((epochs, 0), np.uint64)
        if self._order_epoch != done:
            self._order_stream.advance((done - self._order_epoch) * patterns % 2**128)
        self._order_epoch = done + epochs
        return self._order_stream.random_raw((epochs, patterns))

    @cached_property
    def _order_stream(self) -> np.random.PCG64:
        return seeds.stream(self.plan.settings.seed, seeds.ORDER)


def rule_of(settings: Settings) -> Rule:
    return Rule(
        hidden_activation=getattr(kernel, settings.hidden_activation.upper()),
        output_activation=getattr(kernel, settings.output_activation.upper()),
        loss=getattr(kernel, settings.loss.upper()),
        l2=settings.l2,
        train_bias=settings.bias == "trained",
        batch_size=settings.batch_size,
        shuffle=settings.order == "shuffled",
        by_threshold=settings.decision == "threshold",
        midpoint=settings.class_midpoint,
        running_sum=settings.error_measure == "running_sum",
        mean_error=settings.error_measure == "mean",
        target_error=settings.target_error,
        patience=settings.patience,
    )


def _matrices(array: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    return [array[n, : sizes[n - 1] + 1, 1 : sizes[n] + 1] for n in range(1, len(sizes))]


@lru_cache(maxsize=32)
def _in_use(sizes: tuple[int, ...]) -> Bools:
    """Which of [layer, source, unit] are weights."""
    in_use = np.zeros((len(sizes), max(sizes[:-1]) + 1, max(sizes[1:]) + 1), bool)
    for matrix in _matrices(in_use, sizes):
        matrix[:] = True
    return in_use
