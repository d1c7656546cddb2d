"""Backpropagation itself, in plain loops that Numba compiles.

This is the only implementation. Training calls `train_patterns` over whole epochs; a trace calls
it for one pattern and copies the working arrays. Numbers in brackets are Kholis's equations.

`network.py` describes the arrays. `units[n, j].w[i]` is the weight from unit i of the layer below
into unit j of layer n, and `layers[n].out[j, p]` is what that unit puts out for pattern p.

All compiled code stays in this file, because Numba's cache does not notice edits to other files.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numba import njit

from bpviz.arrays import Counts, Floats, Ints, RawBits
from bpviz.engine.network import GROUP, Network, Records

SIGMOID, BIPOLAR_SIGMOID, TANH, RELU, LINEAR, SOFTMAX = range(6)
SQUARED, MSE, MAE, CROSS_ENTROPY = range(4)
KEEP_GOING, TARGET_ERROR, DIVERGED, EARLY_STOPPING = range(4)
TRAIN, VALIDATION, TEST = range(3)

Function = TypeVar("Function", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, function: Function, /) -> Function: ...


# The kernel allocates nothing, so it runs without reference counting (`_nrt`), which would
# otherwise cost more than a small network's arithmetic.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
# What only compiled code calls needs no entry for Python, which shortens the first start.
NOT_FOR_PYTHON: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
compiled: Decorator = njit(cache=True, nogil=True, **OPTIONS)
inlined: Decorator = njit(forceinline=True, **OPTIONS, **NOT_FOR_PYTHON)


class Rule(NamedTuple):
    """The settings, as the plain numbers that compiled code can take."""

    hidden_activation: int
    output_activation: int
    loss: int
    alpha: float
    momentum: float
    l2: float
    train_bias: bool
    batch_size: int
    shuffle: bool
    by_threshold: bool  # otherwise the largest output wins
    midpoint: float  # halfway between a class's "no" and "yes"
    running_sum: bool  # stop on the error gathered during the epoch
    mean_error: bool  # otherwise E is summed
    target_error: float
    patience: int


class Record(NamedTuple):
    """What is measured after each epoch."""

    errors: Floats  # [epoch from 0, part]; the parts are TRAIN, VALIDATION and TEST
    recognised: Counts
    best_epoch: Ints  # one number: the epoch, from 0, with the lowest validation error


@inlined
def activate(function: int, x: float) -> float:
    if function == SIGMOID:
        return 1 / (1 + math.exp(-x))
    if function == BIPOLAR_SIGMOID:
        return 2 / (1 + math.exp(-x)) - 1
    if function == TANH:
        return math.tanh(x)
    if function == RELU:
        return 0.0 if x <= 0 else x
    return x


@inlined
def derivative(function: int, y: float) -> float:
    """f′(x), written in terms of y = f(x), which the forward pass already has."""
    if function == SIGMOID:
        return y * (1 - y)
    if function == BIPOLAR_SIGMOID:
        return (1 + y) * (1 - y) / 2
    if function == TANH:
        return (1 + y) * (1 - y)
    if function == RELU:
        return 1.0 if y > 0 else 0.0
    return 1.0


@inlined
def log_sum_exp(output: Records, p: int) -> float:
    """ln Σ e^y_in, with the largest y_in taken out so that nothing overflows."""
    largest = output.net_in[1, p]
    for k in range(1, output.size + 1):
        largest = max(largest, output.net_in[k, p])
    total = 0.0
    for k in range(1, output.size + 1):
        total += math.exp(output.net_in[k, p] - largest)
    return float(largest + math.log(total))


@inlined
def feed_forward(
    units: Records, layers: Records, rule: Rule, x: Floats, row: int, count: int
) -> None:
    """Feed `count` patterns side by side, from `row` on.

    Training feeds one. Measuring feeds a group, which the processor works on several at a time.
    """
    patterns = range(count)
    for p in patterns:
        for i in range(layers[0].size):
            layers[0].out[i + 1, p] = x[row + p, i]

    for n in range(1, len(layers)):
        below, layer = layers[n - 1], layers[n]
        sources = range(1, below.size + 1)
        for j in range(1, layer.size + 1):
            bias = units[n, j].w[0]
            for p in patterns:
                layer.net_in[j, p] = bias
            for i in sources:
                weight = units[n, j].w[i]
                for p in patterns:
                    layer.net_in[j, p] += below.out[i, p] * weight  # (6), (8)

        function = rule.output_activation if n == len(layers) - 1 else rule.hidden_activation
        if function == SOFTMAX:
            for p in patterns:
                log_total = log_sum_exp(layer, p)
                for k in range(1, layer.size + 1):
                    layer.out[k, p] = math.exp(layer.net_in[k, p] - log_total)
        else:
            for j in range(1, layer.size + 1):
                for p in patterns:
                    layer.out[j, p] = activate(function, layer.net_in[j, p])  # (7), (9)


@inlined
def pattern_error(output: Records, p: int, rule: Rule, t: Floats, row: int) -> float:
    """E for pattern `p` of those that were just fed forward."""
    log_total = log_sum_exp(output, p) if rule.output_activation == SOFTMAX else 0.0
    error = 0.0
    for k in range(1, output.size + 1):
        target, y, y_in = t[row, k - 1], output.out[k, p], output.net_in[k, p]
        if rule.loss == SQUARED:
            error += 0.5 * (target - y) ** 2  # (19)
        elif rule.loss == MSE:
            error += (target - y) ** 2 / output.size
        elif rule.loss == MAE:
            error += abs(target - y) / output.size
        # Cross-entropy is worked from y_in: y can round to 0 or 1, where ln y is lost.
        elif rule.output_activation == SOFTMAX:
            error += target * (log_total - y_in)
        else:
            error += max(y_in, 0.0) - target * y_in + math.log1p(math.exp(-abs(y_in)))
    return error


@inlined
def propagate_back(units: Records, layers: Records, rule: Rule, t: Floats, row: int) -> None:
    last = len(layers) - 1
    outputs = layers[last].size
    for k in range(1, outputs + 1):
        unit, y = units[last, k], layers[last].out[k, 0]
        miss = t[row, k - 1] - y
        if rule.loss == CROSS_ENTROPY:
            unit.delta = miss  # f′ cancels against the loss's own derivative
            continue
        if rule.loss == MSE:
            miss = 2 * miss / outputs
        elif rule.loss == MAE:
            miss = np.sign(miss) / outputs
        unit.delta_in = miss
        unit.slope = derivative(rule.output_activation, y)
        unit.delta = unit.delta_in * unit.slope  # (10)

    # No weight has changed yet, so δ_in is made from the weights that fed forward.
    for n in range(last - 1, 0, -1):
        above = range(1, layers[n + 1].size + 1)
        for j in range(1, layers[n].size + 1):
            unit, z = units[n, j], layers[n].out[j, 0]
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
        below = layers[n - 1]
        sources = range(0 if rule.train_bias else 1, below.size + 1)
        for j in range(1, layers[n].size + 1):
            unit = units[n, j]
            delta = unit.delta
            for i in sources:
                pull = delta * below.out[i, 0]  # −∂E/∂w
                if rule.batch_size > 1:
                    if in_batch > 1:
                        pull += unit.batch_sum[i]
                    unit.batch_sum[i] = pull
                    if not ends_batch:
                        continue
                    pull /= in_batch
                if rule.l2 > 0 and i > 0:
                    pull -= rule.l2 * unit.w[i]
                unit.dw[i] = rule.alpha * pull + rule.momentum * unit.dw[i]  # (11), (15), (20)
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
) -> float:
    """Learn from places `start` to `stop` of an epoch's order. Returns their summed E, if asked."""
    units, layers = net.units, net.one
    total = 0.0
    in_batch = start % rule.batch_size
    for place in range(start, stop):
        row = order[place]
        in_batch = 1 if in_batch == rule.batch_size else in_batch + 1
        ends_batch = in_batch == rule.batch_size or place == len(order) - 1
        feed_forward(units, layers, rule, x, row, 1)
        if with_error:
            total += pattern_error(layers[-1], 0, rule, t, row)
        propagate_back(units, layers, rule, t, row)
        update_weights(units, layers, rule, in_batch, ends_batch)
    return total


@inlined
def is_recognised(output: Records, p: int, rule: Rule, t: Floats, row: int) -> bool:
    if rule.by_threshold or output.size == 1:
        right = True
        for k in range(1, output.size + 1):
            right &= (output.out[k, p] >= rule.midpoint) == (t[row, k - 1] >= rule.midpoint)
        return right
    winner, largest = 1, output.out[1, p]
    for k in range(2, output.size + 1):
        if output.out[k, p] > largest:
            winner, largest = k, output.out[k, p]
    return bool(t[row, winner - 1] >= rule.midpoint)


@compiled
def evaluate(
    net: Network, rule: Rule, x: Floats, t: Floats, start: int, stop: int
) -> tuple[float, int]:
    """Feed rows forward without learning. Returns their summed E and how many were recognised."""
    total, recognised = 0.0, 0
    for row in range(start, stop, GROUP):
        count = min(GROUP, stop - row)
        feed_forward(net.units, net.group, rule, x, row, count)
        for p in range(count):
            total += pattern_error(net.group[-1], p, rule, t, row + p)
            recognised += is_recognised(net.group[-1], p, rule, t, row + p)
    return total, recognised


@compiled
def arrange(order: Ints, rule: Rule, random_bits: RawBits, epoch: int) -> None:
    """One epoch's order: as given, or a Fisher-Yates shuffle that uses one draw a pattern."""
    for place in range(len(order)):
        other = place
        if rule.shuffle:
            other = int(np.int64(random_bits[epoch, place] >> np.uint64(32)) * (place + 1) >> 32)
        order[place] = order[other]
        order[other] = place


@inlined
def weights_are_finite(net: Network) -> bool:
    finite = True
    for n in range(1, len(net.one)):
        for j in range(1, net.one[n].size + 1):
            for i in range(net.one[n - 1].size + 1):
                finite &= math.isfinite(net.units[n, j].w[i])
    return finite


@inlined
def stopping_test(net: Network, rule: Rule, record: Record, epoch: int) -> int:
    """The test rows play no part here."""
    errors, best_epoch = record.errors, record.best_epoch
    if not (math.isfinite(errors[epoch, TRAIN]) and weights_are_finite(net)):
        return DIVERGED
    if errors[epoch, VALIDATION] < errors[best_epoch[0], VALIDATION]:
        best_epoch[0] = epoch
    if errors[epoch, TRAIN] < rule.target_error:
        return TARGET_ERROR
    if 0 < rule.patience <= epoch - best_epoch[0]:
        return EARLY_STOPPING
    return KEEP_GOING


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
    done: int,
) -> tuple[int, int]:
    """Train one epoch for each row of `random_bits`, following the `done` epochs before.

    Part p is rows bounds[p] to bounds[p + 1]. A replay passes an empty record, and nothing is
    measured. Returns the epochs done in all and why training stopped.
    """
    outputs = net.one[-1].size
    first = bounds[TRAIN]  # 0, but a bare 0 would have `train_patterns` compiled a second time
    for epoch in range(done, done + len(random_bits)):
        arrange(order, rule, random_bits, epoch - done)
        running_sum = train_patterns(net, rule, x, t, order, first, len(order), rule.running_sum)
        if len(record.errors) == 0:
            continue

        for part in range(3):
            rows = bounds[part + 1] - bounds[part]
            error, recognised = 0.0, 0
            if rows > 0:
                error, recognised = evaluate(net, rule, x, t, bounds[part], bounds[part + 1])
            if rule.mean_error:
                error /= rows * outputs if rule.loss == SQUARED else rows
            elif rule.running_sum and part == TRAIN:
                error = running_sum
            record.errors[epoch, part] = error
            record.recognised[epoch, part] = recognised

        verdict = stopping_test(net, rule, record, epoch)
        if verdict != KEEP_GOING:
            return epoch + 1, verdict
    return done + len(random_bits), KEEP_GOING


@compiled
def feed_rows(net: Network, rule: Rule, x: Floats, layer: int, answers: Floats) -> None:
    """Fill answers[row, unit] with what `layer` puts out for each row of x."""
    for row in range(0, len(x), GROUP):
        count = min(GROUP, len(x) - row)
        feed_forward(net.units, net.group, rule, x, row, count)
        for p in range(count):
            for j in range(net.group[layer].size):
                answers[row + p, j] = net.group[layer].out[j + 1, p]
