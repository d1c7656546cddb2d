"""The activation functions f, and their derivatives f′."""

import math

from bpviz.engine.compiler import exp, inlined, where
from bpviz.engine.memory import Layer

SIGMOID, BIPOLAR_SIGMOID, TANH, RELU, LINEAR, SOFTMAX = range(6)


@inlined
def activate(function: int, x: float) -> float:
    """f(x). Softmax needs the whole layer, so `feed_forward` works it out."""
    if function == SIGMOID:
        return 1 / (1 + exp(-x))
    if function == BIPOLAR_SIGMOID:
        return 2 / (1 + exp(-x)) - 1
    if function == TANH:
        return math.tanh(x)
    if function == RELU:
        return where(x <= 0, 0.0, x)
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
        return where(y > 0, 1.0, 0.0)
    return 1.0


@inlined
def log_sum_exp(output: Layer) -> float:
    """ln Σ e^y_in, with the largest y_in taken out so that nothing overflows."""
    largest: float = output.net_in[1]
    for k in range(2, output.count + 1):
        largest = where(output.net_in[k] > largest, output.net_in[k], largest)
    total = 0.0
    for k in range(1, output.count + 1):
        total += exp(output.net_in[k] - largest)
    return largest + math.log(total)
