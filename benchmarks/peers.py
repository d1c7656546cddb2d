"""One run through `bpviz.train` beside FANN and scikit-learn, and the command's whole process.

All three get the same rows in the same order, update after every pattern with momentum, and
measure the error over the rows after each epoch. Needs a C compiler and Debian's libfann-dev.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import bpviz
from benchmarks.figure import Figure, seconds
from bpviz.arrays import Floats
from bpviz.data.dataset import numbered

ALPHA = MOMENTUM = 0.25  # FANN keeps these in single precision, where 0.25 is exact


class Job(NamedTuple):
    sizes: tuple[int, ...]
    rows: int
    epochs: int

    def __str__(self) -> str:
        return f"{'-'.join(map(str, self.sizes))}, {self.rows} rows, {self.epochs} epochs"

    def experiment(self) -> bpviz.Experiment:
        """Random inputs, with classes that a network can learn: each is one side of a plane."""
        inputs, *hidden, outputs = self.sizes
        random = np.random.RandomState(0)
        x = random.rand(self.rows, inputs)
        t = ((x - 0.5) @ random.randn(inputs, outputs) > 0).astype(np.float64)
        data = bpviz.Dataset(x, t, "given", numbered("x", inputs), numbered("t", outputs))
        settings = bpviz.Settings(
            hidden=hidden,
            hidden_activation="sigmoid",
            output_activation="sigmoid",
            alpha=ALPHA,
            momentum=MOMENTUM,
            order="given",
            scaling="none",
            train_fraction=1,
            validation_fraction=0,
            patience=0,
            max_epochs=self.epochs,
            target_error=0,
        )
        return bpviz.Experiment(data, settings)


FOUR_ROWS = Job((2, 2, 1), 4, 10_000)  # nearly all waiting for `exp`, so it has no must
JOBS = (
    FOUR_ROWS,
    Job((2, 2, 1), 1000, 200),
    Job((4, 2, 3), 105, 75),  # as short as Iris at the defaults
    Job((4, 2, 3), 105, 2000),
    Job((4, 8, 3), 105, 1000),
    Job((13, 8, 3), 20_000, 10),
    Job((8, 8, 8, 2), 500, 100),
    Job((30, 16, 1), 500, 100),
    Job((20, 32, 32, 5), 200, 50),
    Job((64, 64, 10), 1000, 10),
)
# The kernel was not tuned on these.
UNSEEN_JOBS = (
    Job((3, 5, 1), 30, 3000),
    Job((7, 3, 2), 300, 400),
    Job((5, 6, 4, 3), 150, 400),
    Job((12, 10, 1), 60, 1000),
    Job((9, 21, 7), 5000, 10),
    Job((35, 13, 26), 26, 500),
    Job((50, 45, 19, 6), 400, 20),
)


@cache
def _fann() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("fann_driver.c"), f"{folder}/driver.so"
        command = ["cc", "-O2", "-shared", "-fPIC", str(source), "-ldoublefann", "-o", library]
        subprocess.run(command, check=True)
        return ctypes.CDLL(library)


def fann_trainer(run: bpviz.Run) -> Callable[[], Floats]:
    """A call that repeats `run` in FANN, from the same first weights, and returns its errors."""
    plan, train = run.plan, _fann().train
    sizes = np.array(plan.sizes, np.uintc)
    weights = np.concatenate([np.roll(m, -1, 0).T.ravel() for m in plan.first_weights.matrices])
    x, t, rows = plan.patterns.x, plan.patterns.t, run.patterns_per_epoch
    algorithm = ("sgd", "traingd", "trainrp").index(run.settings.optimizer)  # as FANN numbers them
    rates = ctypes.c_float(run.settings.alpha), ctypes.c_float(run.settings.momentum)

    def work() -> Floats:
        errors = np.empty(run.epochs)
        network = len(sizes), sizes.ctypes, weights.ctypes
        train(*network, rows, x.ctypes, t.ctypes, algorithm, *rates, run.epochs, errors.ctypes)
        return errors

    return work


def scikit_learn_trainer(run: bpviz.Run) -> Callable[[], None]:
    """The same for scikit-learn, which draws its own first weights and uses cross-entropy."""
    from sklearn.neural_network import MLPClassifier

    x, t = run.plan.patterns.x, run.plan.patterns.t.squeeze()

    def work() -> None:
        network = MLPClassifier(
            run.settings.hidden,
            activation="logistic",
            solver="sgd",
            alpha=0,
            batch_size=1,
            learning_rate_init=run.settings.alpha,
            momentum=run.settings.momentum,
            nesterovs_momentum=False,
            shuffle=False,
            random_state=0,
        )
        for _ in range(run.epochs):
            network.partial_fit(x, t, classes=range(t.shape[1] if t.ndim == 2 else 2))
            np.mean((t.T - network.predict_proba(x).T) ** 2)

    return work


def best_seconds(*works: Callable[[], object], repeats: int = 9) -> list[float]:
    """Each one's best time. They take turns, so that a busy spell slows them all alike."""
    times = np.empty((repeats, len(works)))
    for repeat, index in np.ndindex(times.shape):
        start = time.thread_time()
        works[index]()
        times[repeat, index] = time.thread_time() - start
    return times.min(axis=0).tolist()


def against_fann(job: Job) -> Figure:
    experiment = job.experiment()
    run = bpviz.train(experiment, progress=False)
    fann = fann_trainer(run)
    # Not exactly: FANN sums its error in single precision, and keeps f′ at 0.0099 or more.
    np.testing.assert_allclose(fann()[0], run.errors[0, 0], rtol=1e-3, err_msg="not the same work")
    ours, theirs = best_seconds(lambda: bpviz.train(experiment, progress=False), fann)
    name = f"{job}: {ours * 1000:.3g} ms, FANN {theirs * 1000:.3g} ms"
    return Figure(name, theirs / ours, "×", must=None if job == FOUR_ROWS else 1.5, goal=2)


def against_scikit_learn(job: Job) -> Figure:
    experiment = job.experiment()
    peer = scikit_learn_trainer(bpviz.train(experiment, progress=False))
    ours, theirs = best_seconds(lambda: bpviz.train(experiment, progress=False), peer, repeats=2)
    name = f"{job}: {ours * 1000:.3g} ms, scikit-learn {theirs * 1000:.0f} ms"
    return Figure(name, theirs / ours, "×")


def second_start() -> Figure:
    """The first start leaves Python's and Numba's caches behind, as it does for a user."""
    command = [sys.executable, "-m", "bpviz", "train", "iris"]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        taken = seconds(lambda: subprocess.run(command, env=env, check=True, capture_output=True))
    return Figure("`bpviz train iris`, whole process, second start", taken, "s", must=1.5, goal=0.8)


def figures() -> Iterator[Figure]:
    yield from map(against_fann, JOBS + UNSEEN_JOBS)
    yield against_scikit_learn(Job((4, 2, 3), 105, 75))
    yield against_scikit_learn(Job((20, 32, 32, 5), 200, 25))
    yield against_scikit_learn(Job((64, 64, 10), 1000, 5))

    yield second_start()
