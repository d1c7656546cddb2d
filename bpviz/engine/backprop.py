"""Backpropagation of one pattern: feed it forward, send its error back, correct the weights.

This is the only implementation. Training calls it for every pattern, and a `Trace` is a copy of
what it leaves behind. The symbols and the numbers in brackets are those of Kholis (2015):

    x_i ──v_ij──▶ z_j ──w_jk──▶ y_k, which should be t_k

    layers[n].count       how many units layer n has; layer 0 is the input
    layers[n].net_in[j]   z_in_j, or y_in_k in the output layer
    layers[n].out[j]      x_i, z_j or y_k; out[0] is always 1, so weight 0 is the bias
    units[n, j].w[i]      the weight from unit i of the layer below: v_ij or w_jk
    units[n, j].dw[i]     its last correction: Δv_ij or Δw_jk
    units[n, j].delta     δ_j or δ_k

`where(test, a, b)` means `a if test else b`, and `@inlined` has Numba compile a function.
To step through these lines in a debugger, set the environment variable NUMBA_DISABLE_JIT=1.
"""

import math

from bpviz.engine import update_rule
from bpviz.engine.activations import RELU, SOFTMAX, activate, derivative, log_sum_exp
from bpviz.engine.compiler import copy_of, exp, inlined, where
from bpviz.engine.memory import Layer, Layers, Memory, Setup, Units

SQUARED, MSE, MAE, CROSS_ENTROPY = range(4)


@inlined
def feed_forward(units: Units, layers: Layers, setup: Setup) -> None:
    """From the inputs x to the outputs y, a layer at a time."""
    for n in range(1, len(layers)):
        below, layer = layers[n - 1], layers[n]

        # z_in_j = v_0j + Σ_i x_i v_ij  (6)        y_in_k = w_0k + Σ_j z_j w_jk  (8)
        sources = range(1, below.count + 1)
        for j in range(1, layer.count + 1):
            w = units[n, j].w
            net_in = w[0]
            for i in sources:
                net_in += below.out[i] * w[i]
            layer.net_in[j] = net_in

        # z_j = f(z_in_j)  (7)                     y_k = f(y_in_k)  (9)
        f = setup.output_activation if n == len(layers) - 1 else setup.hidden_activation
        if f != SOFTMAX:
            for j in range(1, layer.count + 1):
                layer.out[j] = activate(f, layer.net_in[j])
        else:  # y_k = e^y_in_k / Σ e^y_in
            log_total = log_sum_exp(layer)
            for k in range(1, layer.count + 1):
                layer.out[k] = exp(layer.net_in[k] - log_total)


@inlined
def pattern_error(output: Layer, setup: Setup) -> float:
    """E: how far the outputs y are from their targets t."""
    log_total = log_sum_exp(output) if setup.output_activation == SOFTMAX else 0.0
    error = 0.0
    for k in range(1, output.count + 1):
        t, y, y_in = output.target[k], output.out[k], output.net_in[k]
        if setup.loss == SQUARED:  # E = ½ Σ_k (t_k − y_k)²  (19)
            error += 0.5 * ((t - y) * (t - y))
        elif setup.loss == MSE:
            error += (t - y) * (t - y) / output.count
        elif setup.loss == MAE:
            error += math.fabs(t - y) / output.count
        # Cross-entropy is worked from y_in: y can round to 0 or 1, where ln y is lost.
        elif setup.output_activation == SOFTMAX:  # E = −Σ_k t_k ln y_k
            error += t * (log_total - y_in)
        else:  # E = −Σ_k [t_k ln y_k + (1 − t_k) ln(1 − y_k)]
            error += activate(RELU, y_in) - t * y_in + math.log1p(exp(-math.fabs(y_in)))
    return error


@inlined
def propagate_back(units: Units, layers: Layers, setup: Setup) -> None:
    """Give every unit its δ = −∂E/∂net_in, from the output layer down."""
    last = len(layers) - 1
    output = layers[last]

    # δ_k = (t_k − y_k) f′(y_in_k)  (10)
    for k in range(1, output.count + 1):
        unit, y = units[last, k], output.out[k]
        miss = output.target[k] - y
        if setup.loss == CROSS_ENTROPY:  # f′ cancels against this loss's own derivative
            unit.delta = miss
            continue
        if setup.loss == MSE:  # the other losses put their own −∂E/∂y_k in place of t_k − y_k
            miss = 2 * miss / output.count
        elif setup.loss == MAE:
            miss = where(miss > 0, 1.0, where(miss < 0, -1.0, miss)) / output.count
        unit.delta_in = miss
        unit.slope = derivative(setup.output_activation, y)
        unit.delta = unit.delta_in * unit.slope

    pass_back(units, layers, setup)


@inlined
def pass_back(units: Units, layers: Layers, setup: Setup) -> None:
    """From the output layer's δ to that of every hidden unit."""
    # δ_in_j = Σ_k δ_k w_jk  (13)                  δ_j = δ_in_j f′(z_in_j)  (14)
    # No weight has been corrected yet, so these w_jk are the ones that fed forward.
    for n in range(len(layers) - 2, 0, -1):
        above = range(1, layers[n + 1].count + 1)
        for j in range(1, layers[n].count + 1):
            unit, z = units[n, j], layers[n].out[j]
            delta_in = 0.0
            for k in above:
                delta_in += units[n + 1, k].delta * units[n + 1, k].w[j]
            unit.delta_in = delta_in
            unit.slope = derivative(setup.hidden_activation, z)
            unit.delta = unit.delta_in * unit.slope


@inlined
def correct_weights(memory: Memory, in_batch: int, ends_batch: bool) -> None:
    """Move every weight downhill. `in_batch` is this pattern's place in its batch, from 1.

    The update rule says how far. Kholis's rule, in `rules/sgd.py`, is

        Δw_jk = α δ_k z_j + μ Δw_jk(previous)  (11), (12), (20)
        Δv_ij = α δ_j x_i + μ Δv_ij(previous)  (15), (16), (20)
    """
    units, layers, setup = memory.units, memory.layers, memory.setup
    rule = copy_of(memory.rule[0])
    for n in range(1, len(layers)):
        below = layers[n - 1]
        sources = range(0 if setup.train_bias else 1, below.count + 1)
        for j in range(1, layers[n].count + 1):
            unit = units[n, j]
            delta = unit.delta
            for i in sources:
                downhill = delta * below.out[i]  # −∂E/∂w = δ_k z_j, or δ_j x_i

                if setup.batch_size > 1:  # a batch corrects once, by its patterns' mean
                    if in_batch > 1:
                        downhill += unit.batch_sum[i]
                    unit.batch_sum[i] = downhill
                    if not ends_batch:
                        continue
                    downhill /= in_batch
                if setup.l2 > 0 and i > 0:  # L2 draws every weight but the bias towards 0
                    downhill -= setup.l2 * unit.w[i]

                # w_jk ← w_jk + Δw_jk  (17), (21)  v_ij ← v_ij + Δv_ij  (18)
                unit.dw[i] = update_rule.correction(rule, unit, i, downhill)
                unit.w[i] += unit.dw[i]
