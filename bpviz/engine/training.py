"""Training, a block of epochs at a time, so that it can be watched and stopped."""

import threading

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine import kernel
from bpviz.engine.learner import Learner, new_record
from bpviz.engine.plan import Plan
from bpviz.engine.run import Run

MOST_CHECKPOINTS = 256
CHECKPOINT_BYTES = 8_000_000
CHECKPOINT_WORK = 100_000  # rows × weights: a replay this short needs no checkpoint of its own

_STOP_REASONS = {
    kernel.TARGET_ERROR: "target_error",
    kernel.DIVERGED: "diverged",
    kernel.EARLY_STOPPING: "early_stopping",
}


class Training:
    """Call `advance` until `stop_reason` is set, or take `run()` early to keep what is done."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.stop_reason: str | None = None
        self.epochs = 0
        self._lock = threading.Lock()  # a page's old and new run of its script can overlap
        self._learner = Learner(plan)
        self._record = new_record(plan.settings.max_epochs)
        self._checkpoints = [self._learner.checkpoint()]
        self._spacing = max(1, CHECKPOINT_WORK // plan.epoch_work)
        self._room = min(MOST_CHECKPOINTS, max(8, CHECKPOINT_BYTES // (16 * plan.weight_count)))

    @property
    def errors(self) -> Floats:
        """[epoch, part] for the epochs done so far."""
        return self._record.errors[: self.epochs]

    def advance(self) -> None:
        """Train for some milliseconds, or for one epoch if that takes longer."""
        with self._lock:
            if not self.stop_reason:
                self._train_block()

    def _train_block(self) -> None:
        learner, max_epochs = self._learner, self.plan.settings.max_epochs
        to_checkpoint = self._spacing - self.epochs % self._spacing
        count = min(learner.block_epochs, to_checkpoint, max_epochs - self.epochs)
        verdict = learner.train_epochs(count, self._record)
        self.epochs = learner.epochs_done
        if verdict != kernel.KEEP_GOING:
            self.stop_reason = _STOP_REASONS[verdict]
        elif self.epochs == max_epochs:
            self.stop_reason = "max_epochs"
        if self.stop_reason or count == to_checkpoint:
            self._checkpoints.append(learner.checkpoint())
        if len(self._checkpoints) > self._room and not self.stop_reason:
            self._spacing *= 2
            self._checkpoints = [c for c in self._checkpoints if c.epoch % self._spacing == 0]

    def finish(self) -> Run:
        while not self.stop_reason:
            self.advance()
        return self.run()

    def run(self) -> Run:
        """The epochs done so far. There must be at least one."""
        with self._lock:
            return Run(
                plan=self.plan,
                stop_reason=self.stop_reason or "interrupted",
                errors=np.array(self.errors),
                recognised=np.array(self._record.recognised[: self.epochs]),
                best_epoch=int(self._record.best_epoch[0]) + 1,
                checkpoints=tuple(self._checkpoints),
            )
