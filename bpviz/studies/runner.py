"""Running trials on every core that is free, in turns with all other heavy work."""

from collections.abc import Sequence

from bpviz.engine.laid_out import room_for
from bpviz.engine.train import QUIET_SECONDS
from bpviz.fields import Whole
from bpviz.jobs import job
from bpviz.jobs.turns import CORES
from bpviz.studies.analysis import Study
from bpviz.studies.conditions import Condition
from bpviz.studies.design import Design
from bpviz.studies.outcomes import Trial
from bpviz.studies.queue import Queue
from bpviz.studies.significance import FEWEST_ROUNDS
from bpviz.studies.worker import work

WORKERS = Whole(CORES, 1, 256).named("workers")


class Job(job.Job):
    """Some designs being run. It works only while its owner keeps calling `wait`."""

    def __init__(self, designs: Sequence[Design], workers: object = None) -> None:
        self.designs = designs
        self.total = sum(design.runs for design in designs)
        self._finished: dict[tuple[Condition, int], Trial] = {}
        self._early: list[Trial] = []  # finished, but ahead of the first rounds
        self._first_rounds = sum(len(d.conditions) * min(d.trials, FEWEST_ROUNDS) for d in designs)
        count = WORKERS.default if workers is None else WORKERS.check(workers)
        queue = Queue(designs, count)
        memory = max(room_for(row.experiment.data) for d in designs for row in d.conditions)
        super().__init__((map(self._keep, work(queue)) for _ in range(count)), memory=memory)

    @property
    def done(self) -> int:
        return len(self._finished)

    def studies(self) -> list[Study]:
        """The trials finished so far, one study a design."""
        with self._lock:
            finished = dict(self._finished)
        return [Study.of(design, finished) for design in self.designs]

    def finish(self, progress: bool = False) -> list[Study]:
        """Wait for the end, or for Ctrl-C, which keeps the finished trials."""
        try:
            if not self.wait(QUIET_SECONDS):
                from tqdm import tqdm  # most studies are over before they need it

                hidden = None if progress else True  # None: only if the output is not a terminal
                with tqdm(total=self.total, unit="trial", leave=False, disable=hidden) as bar:
                    while not self.wait(0.2):
                        bar.update(self.done - bar.n)
        except KeyboardInterrupt:
            self.stop()
        return self.studies()

    def _keep(self, trial: Trial | None) -> None:
        """Trials end out of order. Later ones count once the first rounds can be compared."""
        with self._lock:
            if not trial or self.is_over:
                return
            if trial.number <= FEWEST_ROUNDS:
                self._finished[trial.condition, trial.number] = trial
            else:
                self._early.append(trial)
            if self.done >= self._first_rounds:
                self._finished |= {(late.condition, late.number): late for late in self._early}
                self._early.clear()
            if self.done == self.total:
                self.stop()
