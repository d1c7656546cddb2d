"""The paper's 220 runs, a small study beside a large one, and studies against FANN.

FANN gets as many threads as a study has, and each trial's rows and first weights ready made.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from operator import call

import numpy as np

import bpviz
from benchmarks import peers
from benchmarks.figure import Figure, seconds
from bpviz.jobs.turns import CORES
from bpviz.studies import Study, paper_study, study
from bpviz.studies.design import make_design
from bpviz.studies.runner import Job

ALPHAS = (0.125, 0.25, 0.375, 0.5)  # exact in FANN's single precision
JOBS = (
    peers.Job((2, 2, 1), 4, 3000),
    peers.Job((4, 2, 3), 105, 75),  # as short as Iris at the defaults
    peers.Job((4, 8, 3), 105, 300),
    peers.Job((8, 8, 8, 2), 500, 30),
    peers.Job((64, 64, 10), 300, 5),
)


def against_fann(job: peers.Job) -> Figure:
    experiment = job.experiment()

    def ours() -> Study:
        return study(experiment, {"alpha": ALPHAS}, progress=False)

    runs = [bpviz.train(trial.experiment, progress=False) for trial in ours().trials]
    trainers = [peers.fann_trainer(run) for run in runs]
    with ThreadPoolExecutor(CORES) as pool:  # ctypes lets go of the interpreter's lock

        def theirs() -> list[float]:
            return [errors[0] for errors in pool.map(call, trainers)]

        first_errors = [run.errors[0, 0] for run in runs]
        np.testing.assert_allclose(theirs(), first_errors, rtol=1e-2, err_msg="not the same work")
        own, fann = seconds(ours), seconds(theirs)  # by the clock: one thread's time would not do
    work = f"A study of {len(runs)} runs on {CORES} cores, {job}"
    name = f"{work}: {own * 1000:.0f} ms, FANN {fann * 1000:.0f} ms"
    return Figure(name, fann / own, "×", must=1.5, goal=4)


def figures() -> Iterator[Figure]:
    yield from map(against_fann, JOBS)
    iris = bpviz.load("iris")
    yield Figure("The paper's 220 runs", seconds(paper_study), "s", must=2, goal=0.5)
    yield Figure("The same, one at a time", seconds(lambda: paper_study(workers=1)), "s")
    paper = paper_study()
    yield Figure("Its tables, tests and conclusions", 1000 * seconds(lambda: repr(paper)), "ms")

    def small() -> object:
        return study(iris, {"alpha": "0.1:0.9:0.1"}, progress=False)

    yield Figure("A study of α on Iris, 90 runs", seconds(small), "s")
    endless = bpviz.Experiment(iris, bpviz.Settings(target_error=0))
    large = Job([make_design(endless, {"hidden": "1:12"}, 100)])

    def beside_large() -> object:
        large.wait(0)
        return small()

    yield Figure("The same, while a large study runs", seconds(beside_large), "s")
    large.stop()
