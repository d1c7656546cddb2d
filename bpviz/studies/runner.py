"""Running trials on every core, a slice at a time.

All studies in the process share one pool of threads. A slice that ends goes to the back of the
pool's queue, so a small study takes turns with a large one and never waits for its end.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bpviz.engine.train import QUIET_SECONDS
from bpviz.fields import Whole
from bpviz.studies.analysis import Study
from bpviz.studies.conditions import Condition
from bpviz.studies.design import Design
from bpviz.studies.outcomes import Trial
from bpviz.studies.queue import Queue
from bpviz.studies.significance import FEWEST_ROUNDS
from bpviz.studies.worker import Work, work

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = Whole(CORES, 1, 256).named("workers")
SLICE_SECONDS = 0.02
UNWATCHED_SECONDS = 3.0  # a job pauses when nobody has waited on it for this long

_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="bpviz-study")


class Job:
    """Some designs being run. It works only while its owner keeps calling `wait`."""

    def __init__(self, designs: Sequence[Design], workers: object = None) -> None:
        self.designs = designs
        self.total = sum(design.runs for design in designs)
        self._finished: dict[tuple[Condition, int], Trial] = {}
        self._early: list[Trial] = []  # finished, but ahead of the first rounds
        self._first_rounds = sum(len(d.conditions) * min(d.trials, FEWEST_ROUNDS) for d in designs)
        count = WORKERS.default if workers is None else WORKERS.check(workers)
        queue = Queue(designs, count)
        self._paused = deque(work(queue) for _ in range(count))
        self._watched_until = 0.0
        self._failure: Exception | None = None
        self._lock = threading.Lock()
        self._over = threading.Event()

    @property
    def done(self) -> int:
        return len(self._finished)

    def wait(self, seconds: float) -> bool:
        """Let the job work for up to `seconds`. True once it has finished or been stopped."""
        with self._lock:
            self._watched_until = time.monotonic() + seconds + UNWATCHED_SECONDS
            while self._paused:
                _POOL.submit(self._slice, self._paused.pop())
        over = self._over.wait(seconds)
        if self._failure:
            raise self._failure
        return over

    def stop(self) -> None:
        """Keep the finished trials and give up the rest."""
        with self._lock:
            self._over.set()
            self._paused.clear()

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

    def _slice(self, worker: Work) -> None:
        end = time.monotonic() + SLICE_SECONDS
        try:
            while time.monotonic() < end and not self._over.is_set():
                if trial := next(worker):
                    self._keep(trial)
        except StopIteration:
            return
        except Exception as error:  # for the owner to raise; the pool would swallow it
            self._failure = error
            self.stop()
        with self._lock:
            if self._over.is_set():
                return
            if time.monotonic() > self._watched_until:
                self._paused.append(worker)
            else:
                _POOL.submit(self._slice, worker)

    def _keep(self, trial: Trial) -> None:
        """Trials end out of order. Later ones count once the first rounds can be compared."""
        with self._lock:
            if self._over.is_set():
                return
            if trial.number <= FEWEST_ROUNDS:
                self._finished[trial.condition, trial.number] = trial
            else:
                self._early.append(trial)
            if self.done >= self._first_rounds:
                self._finished |= {(late.condition, late.number): late for late in self._early}
                self._early.clear()
            if self.done == self.total:
                self._over.set()
