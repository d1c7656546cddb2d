"""`traingd` and `trainrp` beside FANN's batch training and RPROP, and `trainlm` beside SciPy.

Both sides start from the same weights, on the same rows. Needs what `peers` needs.
"""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit
from threadpoolctl import threadpool_limits

import bpviz
from benchmarks.figure import Figure
from benchmarks.peers import FOUR_ROWS, Job, best_seconds, fann_trainer
from bpviz.arrays import Floats

BATCH_JOBS = (
    Job((2, 2, 1), 1000, 200),
    Job((4, 2, 3), 105, 1000),
    Job((12, 10, 1), 60, 1000),
    Job((13, 8, 3), 20_000, 10),
    Job((20, 32, 32, 5), 200, 50),
    Job((64, 64, 10), 1000, 10),
)
SOLVED_JOBS = (
    Job((4, 2, 3), 105, 20),
    Job((4, 8, 3), 105, 20),
    Job((12, 10, 1), 500, 10),
    Job((13, 8, 3), 5000, 5),
    Job((20, 32, 5), 400, 3),
)


def experiment(job: Job, optimizer: str) -> bpviz.Experiment:
    return job.experiment().with_settings(optimizer=optimizer, min_grad=0)


def against_fann(job: Job, optimizer: str) -> Figure:
    ours = experiment(job, optimizer)
    run = bpviz.train(ours, progress=False)
    fann = fann_trainer(run)
    assert run.epochs == job.epochs, "not the same work"
    np.testing.assert_allclose(fann()[0], run.first_error("train"), rtol=1e-3)
    taken, theirs = best_seconds(lambda: bpviz.train(ours, progress=False), fann)
    name = f"`{optimizer}`, {job}: {taken * 1000:.3g} ms, FANN {theirs * 1000:.3g} ms"
    return Figure(name, theirs / taken, "×", must=1.3, goal=2)


def against_scipy(job: Job) -> Figure:
    """An epoch is one Jacobian and the tries that follow it."""
    ours = experiment(job, "trainlm")
    run = bpviz.train(ours, progress=False)
    x, t = np.insert(run.plan.patterns.x, 0, 1, axis=1), run.plan.patterns.t
    first_v, first_w = run.plan.first_weights.matrices

    def signals(weights: Floats) -> tuple[Floats, Floats, Floats]:
        v, w = np.split(weights, [first_v.size])
        w = w.reshape(first_w.shape)
        z = np.insert(expit(x @ v.reshape(first_v.shape)), 0, 1, axis=1)
        return z, expit(z @ w), w

    def misses(weights: Floats) -> Floats:
        return (signals(weights)[1] - t).ravel()

    def jacobian(weights: Floats) -> Floats:
        z, y, w = signals(weights)
        slopes = y * (1 - y)
        hidden = slopes[:, :, None] * w[1:].T * (z * (1 - z))[:, None, 1:]
        by_v = x[:, None, :, None] * hidden[:, :, None, :]
        by_w = z[:, None, :, None] * (slopes[:, :, None] * np.eye(t.shape[1]))[:, :, None, :]
        return np.hstack([by_v.reshape(t.size, -1), by_w.reshape(t.size, -1)])

    start, calls = np.concatenate([first_v.ravel(), first_w.ravel()]), {"max_nfev": job.epochs + 1}
    np.testing.assert_allclose(np.mean(misses(start) ** 2), run.first_error("train"))

    def scipy() -> int:
        return int(least_squares(misses, start, jacobian, method="lm", **calls).njev)

    taken, theirs = best_seconds(lambda: bpviz.train(ours, progress=False), scipy, repeats=3)
    taken, theirs = 1000 * taken / run.epochs, 1000 * theirs / scipy()
    shape = str(job).rpartition(",")[0]
    name = f"`trainlm`, {shape}, an epoch: {taken:.3g} ms, SciPy {theirs:.3g} ms"
    return Figure(name, theirs / taken, "×", must=2, goal=5)


def figures() -> Iterator[Figure]:
    yield against_fann(FOUR_ROWS, "traingd")  # `trainrp` soon has no gradient left there
    for optimizer in ("traingd", "trainrp"):
        yield from (against_fann(job, optimizer) for job in BATCH_JOBS)
    with threadpool_limits(1):  # the times are those of one thread
        yield from map(against_scipy, SOLVED_JOBS)
