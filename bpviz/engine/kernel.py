"""Backpropagation itself, in plain loops that Numba compiles.

This is the only implementation. Training calls `train_patterns` over whole epochs; a trace calls
it for one pattern and copies the working arrays. Numbers in brackets are Kholis's equations.

All compiled code stays in this file, because Numba's cache does not notice edits to other files.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numba import njit

from bpviz.arrays import Counts, Floats, Ints, RawBits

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
compiled: Decorator = njit(cache=True, nogil=True, **OPTIONS)
inlined: Decorator = njit(forceinline=True, **OPTIONS)


class Network(NamedTuple):
    """The working arrays. Layer 0 is the input, units count from 1, and unit 0 is the bias."""

    sizes: Ints  # [layer]: how many units
    w: Floats  # [layer, source, unit]: V into a hidden layer, W into the output
    dw: Floats  # the last Δ that was applied
    batch_sum: Floats  # δ·z, summed over the batch so far
    net_in: Floats  # [layer, unit]: z_in and y_in
    out: Floats  # x, z and y; out[layer, 0] is always 1
    slope: Floats  # f′(z_in) and f′(y_in)
    delta_in: Floats  # −∂E/∂z and −∂E/∂y
    delta: Floats  # δ_j and δ_k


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
def log_sum_exp(net: Network) -> float:
    """ln Σ e^y_in, with the largest y_in taken out so that nothing overflows."""
    last = len(net.sizes) - 1
    largest = net.net_in[last, 1]
    for k in range(1, net.sizes[last] + 1):
        largest = max(largest, net.net_in[last, k])
    total = 0.0
    for k in range(1, net.sizes[last] + 1):
        total += math.exp(net.net_in[last, k] - largest)
    return float(largest + math.log(total))


@inlined
def feed_forward(net: Network, rule: Rule, x: Floats, row: int) -> None:
    sizes, w, net_in, out = net.sizes, net.w, net.net_in, net.out
    last = len(sizes) - 1
    for i in range(sizes[0]):
        out[0, i + 1] = x[row, i]

    for layer in range(1, last + 1):
        units = range(1, sizes[layer] + 1)
        for j in units:
            net_in[layer, j] = w[layer, 0, j]
        for i in range(1, sizes[layer - 1] + 1):
            signal = out[layer - 1, i]
            for j in units:
                net_in[layer, j] += signal * w[layer, i, j]  # (6), (8)

        function = rule.output_activation if layer == last else rule.hidden_activation
        if function == SOFTMAX:
            log_total = log_sum_exp(net)
            for j in units:
                out[layer, j] = math.exp(net_in[layer, j] - log_total)
        else:
            for j in units:
                out[layer, j] = activate(function, net_in[layer, j])  # (7), (9)


@inlined
def pattern_error(net: Network, rule: Rule, t: Floats, row: int) -> float:
    """E for the pattern that was just fed forward."""
    last = len(net.sizes) - 1
    outputs = net.sizes[last]
    log_total = log_sum_exp(net) if rule.output_activation == SOFTMAX else 0.0
    error = 0.0
    for k in range(1, outputs + 1):
        target, y, y_in = t[row, k - 1], net.out[last, k], net.net_in[last, k]
        if rule.loss == SQUARED:
            error += 0.5 * (target - y) ** 2  # (19)
        elif rule.loss == MSE:
            error += (target - y) ** 2 / outputs
        elif rule.loss == MAE:
            error += abs(target - y) / outputs
        # Cross-entropy is worked from y_in: y can round to 0 or 1, where ln y is lost.
        elif rule.output_activation == SOFTMAX:
            error += target * (log_total - y_in)
        else:
            error += max(y_in, 0.0) - target * y_in + math.log1p(math.exp(-abs(y_in)))
    return error


@inlined
def propagate_back(net: Network, rule: Rule, t: Floats, row: int) -> None:
    sizes, w, out = net.sizes, net.w, net.out
    slope, delta_in, delta = net.slope, net.delta_in, net.delta
    last = len(sizes) - 1

    for k in range(1, sizes[last] + 1):
        miss = t[row, k - 1] - out[last, k]
        if rule.loss == CROSS_ENTROPY:
            delta[last, k] = miss  # f′ cancels against the loss's own derivative
            continue
        if rule.loss == MSE:
            miss = 2 * miss / sizes[last]
        elif rule.loss == MAE:
            miss = np.sign(miss) / sizes[last]
        delta_in[last, k] = miss
        slope[last, k] = derivative(rule.output_activation, out[last, k])
        delta[last, k] = miss * slope[last, k]  # (10)

    # No weight has changed yet, so δ_in is made from the weights that fed forward.
    for layer in range(last - 1, 0, -1):
        for j in range(1, sizes[layer] + 1):
            blame = 0.0
            for k in range(1, sizes[layer + 1] + 1):
                blame += delta[layer + 1, k] * w[layer + 1, j, k]  # (13)
            delta_in[layer, j] = blame
            slope[layer, j] = derivative(rule.hidden_activation, out[layer, j])
            delta[layer, j] = blame * slope[layer, j]  # (14)


@inlined
def update_weights(net: Network, rule: Rule, in_batch: int, ends_batch: bool) -> None:
    """`in_batch` counts this pattern's place in its batch, from 1."""
    sizes, w, dw, batch_sum = net.sizes, net.w, net.dw, net.batch_sum
    for layer in range(1, len(sizes)):
        for i in range(0 if rule.train_bias else 1, sizes[layer - 1] + 1):
            signal = net.out[layer - 1, i]
            decay = rule.l2 if i > 0 else 0.0
            for j in range(1, sizes[layer] + 1):
                pull = net.delta[layer, j] * signal  # −∂E/∂w
                if rule.batch_size > 1:
                    if in_batch > 1:
                        pull += batch_sum[layer, i, j]
                    batch_sum[layer, i, j] = pull
                    if not ends_batch:
                        continue
                    pull /= in_batch
                pull -= decay * w[layer, i, j]
                change = rule.alpha * pull + rule.momentum * dw[layer, i, j]  # (11), (15), (20)
                dw[layer, i, j] = change
                w[layer, i, j] += change  # (17), (18), (21)


@compiled
def train_patterns(
    net: Network, rule: Rule, x: Floats, t: Floats, order: Ints, start: int, stop: int
) -> float:
    """Learn from places `start` to `stop` of an epoch's order. Returns the sum of their E."""
    total = 0.0
    in_batch = start % rule.batch_size
    for place in range(start, stop):
        row = order[place]
        in_batch = 1 if in_batch == rule.batch_size else in_batch + 1
        feed_forward(net, rule, x, row)
        total += pattern_error(net, rule, t, row)
        propagate_back(net, rule, t, row)
        update_weights(net, rule, in_batch, in_batch == rule.batch_size or place == len(order) - 1)
    return total


@inlined
def is_recognised(net: Network, rule: Rule, t: Floats, row: int) -> bool:
    last = len(net.sizes) - 1
    outputs = net.sizes[last]
    if rule.by_threshold or outputs == 1:
        right = True
        for k in range(1, outputs + 1):
            right &= (net.out[last, k] >= rule.midpoint) == (t[row, k - 1] >= rule.midpoint)
        return right
    winner = 1
    for k in range(2, outputs + 1):
        if net.out[last, k] > net.out[last, winner]:
            winner = k
    return bool(t[row, winner - 1] >= rule.midpoint)


@compiled
def evaluate(
    net: Network, rule: Rule, x: Floats, t: Floats, start: int, stop: int
) -> tuple[float, int]:
    """Feed rows forward without learning. Returns their summed E and how many were recognised."""
    total, recognised = 0.0, 0
    for row in range(start, stop):
        feed_forward(net, rule, x, row)
        total += pattern_error(net, rule, t, row)
        recognised += is_recognised(net, rule, t, row)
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
    for layer in range(1, len(net.sizes)):
        for i in range(net.sizes[layer - 1] + 1):
            for j in range(1, net.sizes[layer] + 1):
                finite &= math.isfinite(net.w[layer, i, j])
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
    outputs = net.sizes[len(net.sizes) - 1]
    for epoch in range(done, done + len(random_bits)):
        arrange(order, rule, random_bits, epoch - done)
        running_sum = train_patterns(net, rule, x, t, order, 0, len(order))
        if len(record.errors) == 0:
            continue

        for part in range(3):
            rows = bounds[part + 1] - bounds[part]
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
    for row in range(len(x)):
        feed_forward(net, rule, x, row)
        for j in range(net.sizes[layer]):
            answers[row, j] = net.out[layer, j + 1]
