"""Training one run, a block of epochs at a time, so that it can be watched and stopped."""

import threading

from bpviz.engine.learner import Learner
from bpviz.engine.logbook import Logbook
from bpviz.engine.memory import new_record
from bpviz.engine.plan import Plan
from bpviz.engine.run import Run


class Training(Logbook):
    """Call `advance` until `stop_reason` is set, or take `run()` early to keep what is done."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._learner = Learner(plan)
        self._record = new_record(plan.settings.max_epochs)
        self._lock = threading.Lock()  # a page's old and new run of its script can overlap
        super().__init__(self._learner, self._record)

    def advance(self) -> None:
        """Train for some milliseconds at most, or for one epoch if that takes longer."""
        with self._lock:
            if not self.stop_reason:
                left = self.plan.settings.max_epochs - self.epochs
                count = min(self._learner.block_epochs, self.spacing, left)
                self._learner.train_epochs(count, self._record)
                self.note()

    def finish(self) -> Run:
        while not self.stop_reason:
            self.advance()
        return self.run()

    def run(self) -> Run:
        with self._lock:
            return super().run()
