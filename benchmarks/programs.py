"""Checking a program's gradients: how soon, and how well on the simulated students' programs."""

from collections.abc import Iterator

import bpviz
from benchmarks.figure import Figure, seconds
from tests.programs.scoring import shares
from tests.programs.test_gradients import network

SETTINGS = "relu", "softmax", "cross_entropy"


def figures() -> Iterator[Figure]:
    for sizes, count, must in (((4, 8, 3), 32, 100), ((784, 64, 10), 100, 2000)):
        for kind, bug in (("right", ""), ("with a mistake that has no name", "leaky_slope")):
            given = network(sizes, count, SETTINGS, bug)
            took = seconds(lambda given=given: str(bpviz.check_gradients(**given)))
            name = f"Check {'-'.join(map(str, sizes))} with {count} patterns, {kind}"
            yield Figure(name, 1000 * took, "ms", must=must)

    found = shares(right=2000, each=50)
    yield Figure("Right programs that are blamed", found["blamed"], "%", must=0)
    yield Figure("Wrong programs that are not located", 100 - found["located"], "%", must=2)
    yield Figure("Known bugs that are not named", 100 - found["named"], "%", must=5)
    yield Figure("Other bugs that get a name", found["misnamed"], "%", must=5)
