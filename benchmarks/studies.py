"""The paper's 220 runs, and a small study while a large one is under way."""

from collections.abc import Iterator

import bpviz
from benchmarks.figure import Figure, seconds
from bpviz.studies import paper_study, study
from bpviz.studies.design import make_design
from bpviz.studies.runner import Job


def figures() -> Iterator[Figure]:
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
