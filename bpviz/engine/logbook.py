"""What is kept of a run while it trains: its curves, and a bounded set of checkpoints."""

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine import epochs as kernel
from bpviz.engine.memory import Record
from bpviz.engine.network import Seat
from bpviz.engine.run import Run

MOST_CHECKPOINTS = 256
CHECKPOINT_BYTES = 8_000_000
CHECKPOINT_WORK = 200_000  # rows × weights: a replay this short needs no checkpoint of its own

_STOP_REASONS = {
    kernel.TARGET_ERROR: "target_error",
    kernel.MAX_EPOCHS: "max_epochs",
    kernel.DIVERGED: "diverged",
    kernel.EARLY_STOPPING: "early_stopping",
}


class Logbook:
    def __init__(self, seat: Seat, record: Record) -> None:
        plan = seat.plan
        self.seat = seat
        self.epochs = 0
        self.stop_reason: str | None = None
        self.spacing = max(1, CHECKPOINT_WORK // plan.epoch_work)  # epochs between checkpoints
        self._errors, self._recognised = record.errors[seat.lane], record.recognised[seat.lane]
        self._checkpoints = [seat.checkpoint()]
        self._room = min(MOST_CHECKPOINTS, max(8, CHECKPOINT_BYTES // (16 * plan.weight_count)))

    @property
    def errors(self) -> Floats:
        """[epoch, part] for the epochs done so far."""
        errors: Floats = self._errors[: self.epochs]
        return errors

    def note(self) -> None:
        """Take note of the epochs that the kernel has just trained."""
        self.epochs = self.seat.epochs_done
        self.stop_reason = _STOP_REASONS.get(self.seat.state["verdict"])
        if self.stop_reason or self.epochs - self._checkpoints[-1].epoch >= self.spacing:
            self._checkpoints.append(self.seat.checkpoint())
        if len(self._checkpoints) > self._room and not self.stop_reason:
            self.spacing *= 2
            del self._checkpoints[1::2]

    def take_over(self, other: "Logbook") -> None:
        """Go on with a run that began in another seat."""
        self.seat.restore(other.seat.checkpoint())
        self.seat.state["best_epoch"] = other.seat.state["best_epoch"]
        self.epochs, self.spacing = other.epochs, other.spacing
        self._checkpoints = other._checkpoints
        self._errors[: self.epochs] = other.errors
        self._recognised[: self.epochs] = other._recognised[: self.epochs]

    def run(self) -> Run:
        """The epochs done so far. There must be at least one."""
        return Run(
            plan=self.seat.plan,
            stop_reason=self.stop_reason or "interrupted",
            errors=np.array(self.errors),
            recognised=np.array(self._recognised[: self.epochs]),
            best_epoch=int(self.seat.state["best_epoch"]) + 1,
            checkpoints=tuple(self._checkpoints),
        )
