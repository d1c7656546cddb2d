"""Training an epoch at a time: the patterns' order, the curves, and when to stop. Compiled."""

import math
from typing import Any

import numpy as np

from bpviz.arrays import Floats, Ints, RawBits
from bpviz.engine import backprop, update_rule
from bpviz.engine.compiler import LANES, compiled, inlined
from bpviz.engine.measuring import count_runs, evaluate, in_error_measure, present
from bpviz.engine.memory import Memory, Setup

KEEP_GOING, TARGET_ERROR, MAX_EPOCHS, DIVERGED, EARLY_STOPPING, MIN_GRAD, DAMPING_MAX = range(1, 8)
STOP_REASONS = (None, None, "target_error", "max_epochs", "diverged", "early_stopping",
                "min_grad", "damping_max")  # fmt: skip
TRAIN, VALIDATION, TEST = range(3)
ERROR, RECOGNISED = range(2)


@compiled
def arrange(order: Ints, shuffle: bool, random_bits: RawBits) -> None:
    """One epoch's order: as given, or a Fisher-Yates shuffle that uses one draw a pattern."""
    for place in range(len(order)):
        other = place
        if shuffle:  # the draw's upper 32 bits, scaled to a whole number from 0 to `place`
            other = int(np.int64(random_bits[place] >> np.uint64(32)) * (place + 1) >> 32)
        order[place] = order[other]
        order[other] = place


@compiled
def train_patterns(memory: Memory, start: int, stop: int, with_error: bool) -> None:
    """Learn from places `start` to `stop` of the epoch's order, and sum their E if asked."""
    units, layers, order, setup = memory.units, memory.layers, memory.order, memory.setup
    runs = range(count_runs(memory))
    total = 0.0
    in_batch, lane = start % setup.batch_size, 0
    looks_ahead = count_runs(memory) == 1 and setup.batch_size >= LANES > 1
    for place in range(start, stop):
        in_batch = 1 if in_batch == setup.batch_size else in_batch + 1
        ends_batch = in_batch == setup.batch_size or place == order.shape[1] - 1
        for run in runs:
            present(layers[0].out_by_lane, run, memory.x[run, order[run, place]])
            present(layers[-1].target_by_lane, run, memory.t[run, order[run, place]])
        if looks_ahead:  # the weights stand still during a batch
            lane = 0 if in_batch == 1 or place == start else (lane + 1) % LANES
            feed_ahead(memory, place, lane)
        else:
            backprop.feed_forward(units, layers, setup)
        if with_error:
            total += backprop.pattern_error(layers[-1], setup)
        backprop.propagate_back(units, layers, setup)
        if ends_batch:
            update_rule.start_step(memory.rule[0])
        backprop.correct_weights(memory, in_batch, ends_batch)
    layers[-1].error = total
    for run in runs:
        memory.runs[run].running_sum = layers[-1].error_by_lane[run]


@inlined
def feed_ahead(memory: Memory, place: int, lane: int) -> None:
    """Take this pattern's signals from `lane`. Lane 0 first feeds it and the next seven at once."""
    layers, ahead, order = memory.layers, memory.measured, memory.order[0]
    if lane == 0:
        for later in range(LANES):
            row = order[min(place + later, len(order) - 1)]
            present(ahead[0].out_by_lane, later, memory.x[0, row])
        backprop.feed_forward(memory.units, ahead, memory.setup)
    for n in range(1, len(layers)):
        for j in range(1, layers[n].count + 1):
            layers[n].net_in_by_lane[j, 0] = ahead[n].net_in_by_lane[j, lane]
            layers[n].out_by_lane[j, 0] = ahead[n].out_by_lane[j, lane]


@compiled
def train_epochs(memory: Memory, random_bits: RawBits, curves: Floats) -> None:
    """Train one epoch for each of random_bits[run], or until one of the runs stops.

    Fills curves[run, epoch of this call, ERROR or RECOGNISED, part]. A replay passes no room for
    curves; then nothing is measured, and nothing stops.
    """
    setup, output, runs = memory.setup, memory.layers[-1], range(count_runs(memory))
    first = memory.bounds[TRAIN]  # 0, but a bare 0 would have `train_patterns` compiled again
    for epoch in range(random_bits.shape[1]):
        for run in runs:
            arrange(memory.order[run], setup.shuffle, random_bits[run, epoch])
            memory.runs[run].epochs += 1
        train_patterns(memory, first, memory.order.shape[1], setup.keep_running_sum)
        update_rule.end_epoch(memory.rule[0], memory)
        if curves.size == 0:
            continue

        measure(memory, curves, epoch)
        output.finite, stopped = weights_are_finite(memory), False
        for run in runs:
            state, errors = memory.runs[run], curves[run, epoch, ERROR]
            if state.verdict == KEEP_GOING:
                state.verdict = stopping_test(state, setup, errors, output.finite_by_lane[run])
                stopped |= state.verdict != KEEP_GOING
        if stopped:
            return


@inlined
def measure(memory: Memory, curves: Floats, epoch: int) -> None:
    setup, bounds = memory.setup, memory.bounds
    for part in range(3):
        evaluate(memory, bounds[part], bounds[part + 1])
        for run in range(count_runs(memory)):
            state = memory.runs[run]
            error = in_error_measure(memory, state.error, bounds[part + 1] - bounds[part])
            if setup.stop_on_running_sum and part == TRAIN:
                error = state.running_sum
            curves[run, epoch, ERROR, part] = error
            curves[run, epoch, RECOGNISED, part] = state.recognised


@inlined
def weights_are_finite(memory: Memory) -> float:
    zero = 0.0  # 0 × w is 0 for a finite weight, and NaN for any other
    for n in range(1, len(memory.layers)):
        for j in range(1, memory.layers[n].count + 1):
            for i in range(memory.layers[n - 1].count + 1):
                zero += 0 * memory.units[n, j].w[i]
    return zero == 0


@inlined
def stopping_test(state: Any, setup: Setup, errors: Floats, finite: float) -> int:
    """`errors` are one run's, by part, after this epoch. The test rows play no part here."""
    if not (finite and math.isfinite(errors[TRAIN])):
        return DIVERGED
    if state.epochs == 1 or errors[VALIDATION] < state.best_error:
        state.best_epoch, state.best_error = state.epochs, errors[VALIDATION]
    if errors[TRAIN] < setup.target_error:
        return TARGET_ERROR
    if 0 < setup.patience <= state.epochs - state.best_epoch:
        return EARLY_STOPPING
    return MAX_EPOCHS if state.epochs == setup.max_epochs else KEEP_GOING
