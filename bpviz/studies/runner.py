"""Running trials on every core, a slice at a time.

All studies in the process share one pool of threads. A slice that ends goes to the back of the
pool's queue, so a small study takes turns with a large one and never waits for its end.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bpviz.engine.plan import make_plan
from bpviz.engine.train import QUIET_SECONDS
from bpviz.engine.training import Training
from bpviz.fields import Whole
from bpviz.studies.design import Condition, Design
from bpviz.studies.results import Study, Trial

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = Whole(CORES, 1, 256).named("workers")
SLICE_SECONDS = 0.02
UNWATCHED_SECONDS = 3.0  # a job pauses when nobody has waited on it for this long

# A trial's time leaves out its waits for a core, except on Windows, whose clock for that is coarse.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time
_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="bpviz-study")

Lane = Iterator[None]  # trains one trial after another, and yields wherever it may be paused


class Job:
    """Some designs being run. It works only while its owner keeps calling `wait`."""

    def __init__(self, designs: Sequence[Design], workers: object = None) -> None:
        self.designs = designs
        self.total = sum(design.runs for design in designs)
        # Trial 1 of every condition comes first, so that a stopped study is still paired.
        self._waiting = deque(
            (condition, number)
            for number in range(1, max(design.trials for design in designs) + 1)
            for design in designs
            for condition in design.conditions
            if number <= design.trials
        )
        self._finished: dict[tuple[Condition, int], Trial] = {}
        self._compiled: set[Condition] = set()
        lanes = WORKERS.default if workers is None else WORKERS.check(workers)
        self._paused = deque(self._lane() for _ in range(lanes))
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

    def _slice(self, lane: Lane) -> None:
        end = time.monotonic() + SLICE_SECONDS
        try:
            while time.monotonic() < end and not self._over.is_set():
                next(lane)
        except StopIteration:
            return
        except Exception as error:  # for the owner to raise; the pool would swallow it
            self._failure = error
            self.stop()
        with self._lock:
            if self._over.is_set():
                return
            if time.monotonic() > self._watched_until:
                self._paused.append(lane)
            else:
                _POOL.submit(self._slice, lane)

    def _lane(self) -> Lane:
        while task := self._take():
            condition, number = task
            plan = make_plan(condition.trial(number))
            if condition not in self._compiled:  # compiling is no part of a trial's time
                Training(replace(plan, settings=plan.settings.replace(max_epochs=1))).advance()
                self._compiled.add(condition)
            training, seconds = Training(plan), 0.0
            while not training.stop_reason:
                yield
                start = _clock()
                training.advance()
                seconds += _clock() - start
            self._keep(Trial.of(condition, number, training.run(), seconds))

    def _take(self) -> tuple[Condition, int] | None:
        with self._lock:
            return self._waiting.popleft() if self._waiting else None

    def _keep(self, trial: Trial) -> None:
        with self._lock:
            if not self._over.is_set():
                self._finished[trial.condition, trial.number] = trial
            if self.done == self.total:
                self._over.set()
