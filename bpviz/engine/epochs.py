"""Backpropagation itself, in plain loops that Numba compiles.

This is the only implementation. Training calls `train_patterns` over whole epochs; a trace calls
it for one pattern and copies the working arrays. Numbers in brackets are Kholis's equations.

`network.py` describes the arrays. `units[n, j].w[i]` is the weight from unit i of the layer below
into unit j of layer n, and `layers[n].out[j]` is what that unit puts out.

Read a `Number` as a float. The same lines are also compiled for eight floats side by side
(`lanes.py`): eight patterns when a run is measured, and eight runs when a study trains.

All compiled code stays in this file, because Numba's cache does not notice edits to other files.
"""

import math

import numpy as np

from bpviz.arrays import Floats, Ints, RawBits
from bpviz.engine.compiler import LANES, Number, lane_of, put, where, width
from bpviz.engine.compiling import compiled, inlined
from bpviz.engine.memory import Network, Record, Records, Rule

SIGMOID, BIPOLAR_SIGMOID, TANH, RELU, LINEAR, SOFTMAX = range(6)
SQUARED, MSE, MAE, CROSS_ENTROPY = range(4)
EMPTY, KEEP_GOING, TARGET_ERROR, MAX_EPOCHS, DIVERGED, EARLY_STOPPING = range(6)
TRAIN, VALIDATION, TEST = range(3)


@inlined
def activate(function: int, x: Number) -> Number:
    if function == SIGMOID:
        return 1 / (1 + math.exp(-x))
    if function == BIPOLAR_SIGMOID:
        return 2 / (1 + math.exp(-x)) - 1
    if function == TANH:
        return math.tanh(x)
    if function == RELU:
        return where(x <= 0, 0.0, x)
    return x


@inlined
def derivative(function: int, y: Number) -> Number:
    """f′(x), written in terms of y = f(x), which the forward pass already has."""
    if function == SIGMOID:
        return y * (1 - y)
    if function == BIPOLAR_SIGMOID:
        return (1 + y) * (1 - y) / 2
    if function == TANH:
        return (1 + y) * (1 - y)
    if function == RELU:
        return where(y > 0, 1.0, 0.0)
    return 1.0


@inlined
def log_sum_exp(output: Records) -> Number:
    """ln Σ e^y_in, with the largest y_in taken out so that nothing overflows."""
    largest = output.net_in[1]
    for k in range(2, output.size + 1):
        largest = where(output.net_in[k] > largest, output.net_in[k], largest)
    total = 0.0
    for k in range(1, output.size + 1):
        total += math.exp(output.net_in[k] - largest)
    return largest + math.log(total)


@inlined
def count_runs(net: Network) -> int:
    """1 or LANES. Unlike `len(net.runs)`, it is known when the kernel is compiled."""
    return width(net.units[0, 0].delta)


@inlined
def present(signals: Records, lane: int, values: Floats) -> None:
    """Copy a pattern's inputs or targets into one lane of a layer."""
    for i in range(len(values)):
        put(signals, i + 1, lane, values[i])


@inlined
def feed_forward(units: Records, layers: Records, rule: Rule) -> None:
    for n in range(1, len(layers)):
        below, layer = layers[n - 1], layers[n]
        sources = range(1, below.size + 1)
        for j in range(1, layer.size + 1):
            w = units[n, j].w
            net_in = w[0]
            for i in sources:
                net_in += below.out[i] * w[i]  # (6), (8)
            layer.net_in[j] = net_in

        function = rule.output_activation if n == len(layers) - 1 else rule.hidden_activation
        if function == SOFTMAX:
            log_total = log_sum_exp(layer)
            for k in range(1, layer.size + 1):
                layer.out[k] = math.exp(layer.net_in[k] - log_total)
        else:
            for j in range(1, layer.size + 1):
                layer.out[j] = activate(function, layer.net_in[j])  # (7), (9)


@inlined
def pattern_error(output: Records, rule: Rule) -> Number:
    """E for the pattern that was just fed forward."""
    log_total = log_sum_exp(output) if rule.output_activation == SOFTMAX else 0.0
    error = 0.0
    for k in range(1, output.size + 1):
        t, y_in = output.target[k], output.net_in[k]
        miss = t - output.out[k]
        if rule.loss == SQUARED:
            error += 0.5 * (miss * miss)  # (19)
        elif rule.loss == MSE:
            error += miss * miss / output.size
        elif rule.loss == MAE:
            error += math.fabs(miss) / output.size
        # Cross-entropy is worked from y_in: y can round to 0 or 1, where ln y is lost.
        elif rule.output_activation == SOFTMAX:
            error += t * (log_total - y_in)
        else:
            error += activate(RELU, y_in) - t * y_in + math.log1p(math.exp(-math.fabs(y_in)))
    return error


@inlined
def propagate_back(units: Records, layers: Records, rule: Rule) -> None:
    last = len(layers) - 1
    output = layers[last]
    for k in range(1, output.size + 1):
        unit, y = units[last, k], output.out[k]
        miss = output.target[k] - y
        if rule.loss == CROSS_ENTROPY:
            unit.delta = miss  # f′ cancels against the loss's own derivative
            continue
        if rule.loss == MSE:
            miss = 2 * miss / output.size
        elif rule.loss == MAE:
            miss = where(miss > 0, 1.0, where(miss < 0, -1.0, miss)) / output.size
        unit.delta_in = miss
        unit.slope = derivative(rule.output_activation, y)
        unit.delta = unit.delta_in * unit.slope  # (10)

    # No weight has changed yet, so δ_in is made from the weights that fed forward.
    for n in range(last - 1, 0, -1):
        above = range(1, layers[n + 1].size + 1)
        for j in range(1, layers[n].size + 1):
            unit, z = units[n, j], layers[n].out[j]
            blame = 0.0
            for k in above:
                blame += units[n + 1, k].delta * units[n + 1, k].w[j]  # (13)
            unit.delta_in = blame
            unit.slope = derivative(rule.hidden_activation, z)
            unit.delta = unit.delta_in * unit.slope  # (14)


@inlined
def update_weights(
    units: Records, layers: Records, rule: Rule, in_batch: int, ends_batch: bool
) -> None:
    """`in_batch` counts this pattern's place in its batch, from 1."""
    for n in range(1, len(layers)):
        below, alpha, momentum = layers[n - 1], layers[n].alpha, layers[n].momentum
        sources = range(0 if rule.train_bias else 1, below.size + 1)
        for j in range(1, layers[n].size + 1):
            unit = units[n, j]
            delta = unit.delta
            for i in sources:
                pull = delta * below.out[i]  # −∂E/∂w
                if rule.batch_size > 1:
                    if in_batch > 1:
                        pull += unit.batch_sum[i]
                    unit.batch_sum[i] = pull
                    if not ends_batch:
                        continue
                    pull /= in_batch
                if rule.l2 > 0 and i > 0:
                    pull -= rule.l2 * unit.w[i]
                unit.dw[i] = alpha * pull + momentum * unit.dw[i]  # (11), (15), (20)
                unit.w[i] += unit.dw[i]  # (17), (18), (21)


@compiled
def train_patterns(
    net: Network,
    rule: Rule,
    x: Floats,
    t: Floats,
    order: Ints,
    start: int,
    stop: int,
    with_error: bool,
) -> None:
    """Learn from places `start` to `stop` of an epoch's order, and sum their E if asked.

    `x`, `t` and `order` have the run as their first index.
    """
    units, layers, runs = net.units, net.learning, count_runs(net)
    total = 0.0
    in_batch = start % rule.batch_size
    for place in range(start, stop):
        in_batch = 1 if in_batch == rule.batch_size else in_batch + 1
        ends_batch = in_batch == rule.batch_size or place == order.shape[1] - 1
        for run in range(runs):
            present(layers[0].out, run, x[run, order[run, place]])
            present(layers[-1].target, run, t[run, order[run, place]])
        feed_forward(units, layers, rule)
        if with_error:
            total += pattern_error(layers[-1], rule)
        propagate_back(units, layers, rule)
        update_weights(units, layers, rule, in_batch, ends_batch)
    for run in range(runs):
        net.runs[run].running_sum = lane_of(total, run)


@inlined
def is_recognised(output: Records, rule: Rule) -> Number:
    """1 or 0."""
    y, t = output.out, output.target
    if rule.by_threshold or output.size == 1:
        right = 1.0
        for k in range(1, output.size + 1):
            right *= (y[k] >= rule.midpoint) == (t[k] >= rule.midpoint)
        return right
    largest, its_target = y[1], t[1]
    for k in range(2, output.size + 1):
        its_target = where(y[k] > largest, t[k], its_target)
        largest = where(y[k] > largest, y[k], largest)
    return its_target >= rule.midpoint


@compiled
def evaluate(net: Network, rule: Rule, x: Floats, t: Floats, start: int, stop: int) -> None:
    """Feed rows forward without learning. Sums each run's E and counts what it recognises."""
    layers, runs = net.measuring, count_runs(net)
    for run in range(runs):
        net.runs[run].error = net.runs[run].recognised = 0
    for first in range(start, stop, LANES // runs):  # eight rows of one run, or one row of eight
        for lane in range(LANES):
            run, row = lane % runs, min(first + lane // runs, stop - 1)
            present(layers[0].out, lane, x[run, row])
            present(layers[-1].target, lane, t[run, row])
        feed_forward(net.units, layers, rule)
        error, recognised = pattern_error(layers[-1], rule), is_recognised(layers[-1], rule)
        for lane in range(LANES):
            if first + lane // runs < stop:
                net.runs[lane % runs].error += lane_of(error, lane)
                net.runs[lane % runs].recognised += lane_of(recognised, lane)


@compiled
def arrange(order: Ints, rule: Rule, random_bits: RawBits) -> None:
    """One epoch's order: as given, or a Fisher-Yates shuffle that uses one draw a pattern."""
    for place in range(len(order)):
        other = place
        if rule.shuffle:
            other = int(np.int64(random_bits[place] >> np.uint64(32)) * (place + 1) >> 32)
        order[place] = order[other]
        order[other] = place


@inlined
def weights_are_finite(net: Network) -> Number:
    nothing = 0.0  # stays 0, unless 0 × ∞ makes it NaN
    for n in range(1, len(net.learning)):
        for j in range(1, net.learning[n].size + 1):
            for i in range(net.learning[n - 1].size + 1):
                nothing += 0 * net.units[n, j].w[i]
    return nothing == 0


@inlined
def stopping_test(state: Records, rule: Rule, errors: Floats, finite: bool) -> int:
    """`errors` is one run's [epoch, part]. The test rows play no part here."""
    epoch = state.epochs - 1
    if not (finite and math.isfinite(errors[epoch, TRAIN])):
        return DIVERGED
    if errors[epoch, VALIDATION] < errors[state.best_epoch, VALIDATION]:
        state.best_epoch = epoch
    if errors[epoch, TRAIN] < rule.target_error:
        return TARGET_ERROR
    if 0 < rule.patience <= epoch - state.best_epoch:
        return EARLY_STOPPING
    return MAX_EPOCHS if state.epochs == len(errors) else KEEP_GOING


@inlined
def measure(net: Network, rule: Rule, x: Floats, t: Floats, bounds: Ints, record: Record) -> None:
    """Record each part's error at the end of an epoch."""
    for part in range(3):
        rows = bounds[part + 1] - bounds[part]
        evaluate(net, rule, x, t, bounds[part], bounds[part + 1])
        for run in range(count_runs(net)):
            state = net.runs[run]
            if state.verdict != KEEP_GOING:
                continue
            error = state.error
            if rule.mean_error:
                error /= rows * net.learning[-1].size if rule.loss == SQUARED else rows
            elif rule.running_sum and part == TRAIN:
                error = state.running_sum
            record.errors[run, state.epochs - 1, part] = error
            record.recognised[run, state.epochs - 1, part] = state.recognised


@compiled
def train_epochs(
    net: Network,
    rule: Rule,
    x: Floats,
    t: Floats,
    bounds: Ints,
    order: Ints,
    random_bits: RawBits,
    record: Record,
) -> None:
    """Train one epoch for each of random_bits[run], or until one of the runs stops.

    Part p is rows bounds[p] to bounds[p + 1]. A replay passes an empty record, and nothing is
    measured.
    """
    runs = range(count_runs(net))
    first = bounds[TRAIN]  # 0, but a bare 0 would have `train_patterns` compiled a second time
    for epoch in range(random_bits.shape[1]):
        for run in runs:
            arrange(order[run], rule, random_bits[run, epoch])
            net.runs[run].epochs += 1
        train_patterns(net, rule, x, t, order, first, order.shape[1], rule.running_sum)
        if record.errors.size == 0:
            continue

        measure(net, rule, x, t, bounds, record)
        finite, stopped = weights_are_finite(net), False
        for run in runs:
            state = net.runs[run]
            if state.verdict == KEEP_GOING:
                state.verdict = stopping_test(state, rule, record.errors[run], lane_of(finite, run))
                stopped |= state.verdict != KEEP_GOING
        if stopped:
            return


@compiled
def feed_rows(net: Network, rule: Rule, x: Floats, layer: int, answers: Floats) -> None:
    """Fill answers[row, unit] with what `layer` puts out for each row of x."""
    layers = net.measuring
    for first in range(0, len(x), LANES):
        for lane in range(LANES):
            present(layers[0].out, lane, x[min(first + lane, len(x) - 1)])
        feed_forward(net.units, layers, rule)
        for lane in range(min(LANES, len(x) - first)):
            for j in range(layers[layer].size):
                answers[first + lane, j] = lane_of(layers[layer].out[j + 1], lane)
