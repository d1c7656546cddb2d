"""Training one run, a block of epochs at a time, so that it can be watched and stopped."""

import threading

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.epoch_steps import OF_STEP
from bpviz.engine.epochs import ERROR, RECOGNISED, STOP_REASONS
from bpviz.engine.network import Network
from bpviz.engine.plan import Plan
from bpviz.engine.run import Run

MOST_CHECKPOINTS = 256
CHECKPOINT_BYTES = 8_000_000
CHECKPOINT_WORK = 200_000  # rows × weights: a replay this short needs no checkpoint of its own


class Training:
    """Call `advance` until `stop_reason` is set, or take `run()` early to keep what is done."""

    def __init__(self, plan: Plan, network: Network | None = None) -> None:
        self.plan, self.network = plan, network or Network(plan)
        self.epochs = self._best_epoch = 0
        self.stop_reason: str | None = None
        self._curves = np.empty(
            (plan.settings.max_epochs, 2 + plan.settings.update_rule.by_epoch, 3)
        )
        self._checkpoints = [self.network.checkpoint()]
        self._spacing = max(1, CHECKPOINT_WORK // plan.epoch_work)  # epochs between checkpoints
        size = sum(
            part.nbytes for part in (*self._checkpoints[0].weights, *self._checkpoints[0].state)
        )
        self._room = min(MOST_CHECKPOINTS, max(8, CHECKPOINT_BYTES // size))
        self._lock = threading.Lock()  # a page's old and new run of its script can overlap

    @property
    def errors(self) -> Floats:
        """[epoch, part] for the epochs done so far."""
        return self._curves[: self.epochs, ERROR]

    def advance(self) -> None:
        """Train for some milliseconds at most, or for one epoch if that takes longer."""
        with self._lock:
            if not self.stop_reason:
                curves = self._curves[self.epochs :][
                    : min(self.network.block_epochs, self._spacing)
                ]
                self.network.train_epochs(len(curves), curves)
                self.record(curves)

    def record(self, curves: Floats) -> None:
        """Keep the curves of the epochs that the network has just trained, and a checkpoint."""
        progress, done = self.network.progress, self.network.epochs_done
        self._curves[self.epochs : done] = curves[: done - self.epochs]
        self.epochs, self._best_epoch = done, int(progress["best_epoch"])
        self.stop_reason = STOP_REASONS[progress["verdict"]]
        if self.stop_reason or done - self._checkpoints[-1].epoch >= self._spacing:
            self._checkpoints.append(self.network.checkpoint())
        if len(self._checkpoints) > self._room and not self.stop_reason:
            self._spacing *= 2
            del self._checkpoints[1::2]

    def run(self) -> Run:
        """The epochs done so far. There must be at least one."""
        with self._lock:
            return Run(
                plan=self.plan,
                stop_reason=self.stop_reason or "interrupted",
                errors=self.errors.copy(),
                recognised=self._curves[: self.epochs, RECOGNISED].astype(np.int32),
                of_steps=self._curves[: self.epochs, OF_STEP:].reshape(self.epochs, -1).copy(),
                best_epoch=self._best_epoch,
                checkpoints=tuple(self._checkpoints),
            )
