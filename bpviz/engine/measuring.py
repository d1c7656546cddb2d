"""Feeding rows forward without learning from them, eight at a time. Compiled by Numba."""

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.backprop import SQUARED, feed_forward, pattern_error
from bpviz.engine.compiler import LANES, compiled, inlined, where
from bpviz.engine.memory import Layer, Memory, Setup


@inlined
def count_runs(memory: Memory) -> int:
    """1 or LANES. Unlike `len(memory.runs)`, it is known when the kernel is compiled."""
    return len(memory.layers[0].error_by_lane)


@inlined
def present(signals: Floats, lane: int, values: Floats) -> None:
    """Copy a pattern's inputs or targets into one lane of a layer."""
    for i in range(len(values)):
        signals[i + 1, lane] = values[i]


@inlined
def is_recognised(output: Layer, setup: Setup) -> float:
    """1 or 0."""
    y, t = output.out, output.target
    if setup.by_threshold or output.count == 1:
        right = 1.0
        for k in range(1, output.count + 1):
            right *= (y[k] >= setup.midpoint) == (t[k] >= setup.midpoint)
        return right
    largest, its_target = y[1], t[1]
    for k in range(2, output.count + 1):
        its_target = where(y[k] > largest, t[k], its_target)
        largest = where(y[k] > largest, y[k], largest)
    return where(its_target >= setup.midpoint, 1.0, 0.0)


@compiled
def evaluate(memory: Memory, start: int, stop: int) -> None:
    """Set each run's `error` and `recognised` to their sums over rows `start` to `stop`."""
    for run in range(count_runs(memory)):
        memory.runs[run].error = memory.runs[run].recognised = 0
    for first in range(start, stop, LANES // count_runs(memory)):
        feed_lanes(memory, first, stop)


@inlined
def feed_lanes(memory: Memory, first: int, stop: int) -> None:
    """Feed eight rows of one run, or one row of eight, and add to `error` and `recognised`."""
    layers, output = memory.measured, memory.measured[-1]
    setup, runs = memory.setup, count_runs(memory)
    for lane in range(LANES):
        run, row = lane % runs, min(first + lane // runs, stop - 1)
        present(layers[0].out_by_lane, lane, memory.x[run, row])
        present(output.target_by_lane, lane, memory.t[run, row])
    feed_forward(memory.units, layers, setup)
    output.error, output.recognised = pattern_error(output, setup), is_recognised(output, setup)
    for lane in range(LANES):
        if first + lane // runs < stop:
            memory.runs[lane % runs].error += output.error_by_lane[lane]
            memory.runs[lane % runs].recognised += output.recognised_by_lane[lane]


@inlined
def in_error_measure(memory: Memory, summed: float, rows: int) -> float:
    """The error of so many rows, from their summed E."""
    outputs: int = memory.layers[-1].count if memory.setup.loss == SQUARED else 1
    return summed / np.float64(rows * outputs) if memory.setup.mean_error else summed


@compiled
def feed_rows(memory: Memory, x: Floats, layer: int, answers: Floats) -> None:
    """Fill answers[row, unit] with what `layer` puts out for each row of x."""
    layers = memory.measured
    for first in range(0, len(x), LANES):
        for lane in range(LANES):
            present(layers[0].out_by_lane, lane, x[min(first + lane, len(x) - 1)])
        feed_forward(memory.units, layers, memory.setup)
        for lane in range(min(LANES, len(x) - first)):
            for j in range(layers[layer].count):
                answers[first + lane, j] = layers[layer].out_by_lane[j + 1, lane]
