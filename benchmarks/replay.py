"""Replaying a long run, and what the run keeps for that."""

import gc
import tracemalloc
from collections.abc import Iterator

import bpviz
from benchmarks.figure import Figure, seconds


def figures() -> Iterator[Figure]:
    iris, settings = bpviz.load("iris"), bpviz.Settings(target_error=0)
    run = bpviz.train(iris, settings)
    slowest = max(seconds(lambda e=epoch: run.trace(e, 105)) for epoch in range(9900, 10_001))
    yield Figure(
        "A trace from the last 100 of 10,000 Iris epochs, slowest", 1000 * slowest, "ms", 20, 2
    )

    tracemalloc.start()
    run = bpviz.train(iris, settings)
    gc.collect()
    yield Figure("Memory kept by that run", tracemalloc.get_traced_memory()[0] / 1e6, "MB", 10, 2)
    tracemalloc.stop()
