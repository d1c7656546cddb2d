"""All training patterns at once, for the rules that take one step an epoch. Compiled.

The patterns go through `backprop.py` eight at a time, and add to each sum in their order. A step
ends by summing them at the new weights. That one pass gives the step's error, the gradient's length
for the stopping test, and the next epoch's gradient.
"""

import math

from bpviz.arrays import Floats
from bpviz.engine import backprop, update_rule
from bpviz.engine.activations import derivative
from bpviz.engine.compiler import LANES, compiled, copy_of, inlined, shared, where
from bpviz.engine.measuring import evaluate, feed_lanes, in_error_measure
from bpviz.engine.memory import Memory


@compiled
def add_patterns(memory: Memory, start: int, stop: int) -> None:
    """Add δ × signal of rows `start` to `stop` to each weight's sum. Row 0 starts the sums anew."""
    units, layers = memory.units, memory.measured
    memory.runs[0].error = memory.runs[0].recognised = 0
    for first in range(start, stop, LANES):
        feed_lanes(memory, first, stop)
        backprop.propagate_back(units, layers, memory.setup)
        patterns = range(min(LANES, stop - first))
        for n in range(1, len(layers)):
            below = layers[n - 1]
            # With each pattern's signals in a row, eight weights can add theirs at once.
            for i in range(0 if memory.setup.train_bias else 1, below.count + 1):
                for lane in range(LANES):
                    below.by_pattern[lane, i] = below.out_by_lane[i, lane]
            for j in range(1, layers[n].count + 1):
                sums, delta = units[n, j].batch_sum_by_block, units[n, j].delta_by_lane
                for block in range(below.count // LANES + 1):
                    total = where(first == 0, 0.0, sums[block])
                    for lane in patterns:
                        total += delta[lane] * below.by_pattern_by_block[lane, block]
                    sums[block] = total


@shared
def survey(memory: Memory) -> None:
    """Measure the weights as they are: the sums, the error and the gradient's length ‖g‖."""
    rule, layers, start, stop = memory.rule[0], memory.measured, memory.bounds[0], memory.bounds[1]
    add_patterns(memory, start, stop)
    rule.error = in_error_measure(memory, memory.runs[0].error, stop)
    rule.recognised = memory.runs[0].recognised
    squares = 0.0
    for n in range(1, len(layers)):
        for j in range(1, layers[n].count + 1):
            for i in range(layers[n - 1].count + 1):
                total = memory.units[n, j].batch_sum[i]
                squares += total * total
    rule.gradient_norm = math.sqrt(squares) / stop


@inlined
def step_downhill(memory: Memory) -> None:
    """Give every weight the rule's correction for g, the mean of its sum."""
    rule, layers, patterns = copy_of(memory.rule[0]), memory.measured, memory.bounds[1]
    for n in range(1, len(layers)):
        for j in range(1, layers[n].count + 1):
            unit = memory.units[n, j]
            for i in range(0 if memory.setup.train_bias else 1, layers[n - 1].count + 1):
                unit.dw[i] = update_rule.correction(rule, unit, i, unit.batch_sum[i] / patterns)
                unit.old[i] = unit.w[i]
                unit.w[i] += unit.dw[i]


@compiled
def undo_step(memory: Memory) -> None:
    layers = memory.measured
    for n in range(1, len(layers)):
        for j in range(1, layers[n].count + 1):
            for i in range(0 if memory.setup.train_bias else 1, layers[n - 1].count + 1):
                memory.units[n, j].w[i] = memory.units[n, j].old[i]


# For a rule that works on all weights as one vector: by layer, then by unit, then by source.


@compiled
def begin_tries(memory: Memory, sums: Floats) -> None:
    """Fill the vector of the weights' sums, and remember the weights for `try_step`."""
    layers, place = memory.measured, 0
    for n in range(1, len(layers)):
        for j in range(1, layers[n].count + 1):
            unit = memory.units[n, j]
            for i in range(0 if memory.setup.train_bias else 1, layers[n - 1].count + 1):
                sums[place], unit.old[i] = unit.batch_sum[i], unit.w[i]
                place += 1


@compiled
def try_step(memory: Memory, step: Floats) -> float:
    """Move the weights by `step` from where the tries began, and give their error there."""
    layers, place = memory.measured, 0
    for n in range(1, len(layers)):
        for j in range(1, layers[n].count + 1):
            unit = memory.units[n, j]
            for i in range(0 if memory.setup.train_bias else 1, layers[n - 1].count + 1):
                unit.dw[i], unit.w[i] = step[place], unit.old[i] + step[place]
                place += 1
    evaluate(memory, memory.bounds[0], memory.bounds[1])
    return in_error_measure(memory, memory.runs[0].error, memory.bounds[1])


@compiled
def fill_jacobian(memory: Memory, start: int, stop: int, jacobian: Floats) -> None:
    """jacobian[weight, k − 1, row − start] = ∂y_k/∂w. The δ that stay behind are those of y_1."""
    units, layers, setup = memory.units, memory.measured, memory.setup
    last = len(layers) - 1
    for first in range(start, stop, LANES):
        feed_lanes(memory, first, stop)
        for k in range(layers[last].count, 0, -1):
            for other in range(1, layers[last].count + 1):
                slope = derivative(setup.output_activation, layers[last].out[other])
                units[last, other].delta = where(other == k, slope, 0.0)
            backprop.pass_back(units, layers, setup)
            place, lanes = 0, min(LANES, stop - first)
            for n in range(1, last + 1):
                signals = layers[n - 1].out_by_lane
                for j in range(1, layers[n].count + 1):
                    delta = units[n, j].delta_by_lane
                    for i in range(0 if setup.train_bias else 1, layers[n - 1].count + 1):
                        into = jacobian[place, k - 1, first - start :]
                        for lane in range(lanes):
                            into[lane] = delta[lane] * signals[i, lane]
                        place += 1
