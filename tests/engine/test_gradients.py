"""The kernel against finite differences of a forward pass written apart from it."""

import numpy as np
import pytest

import bpviz
from bpviz.engine.settings import ACTIVATIONS
from tests.strategies import OUTPUTS_AND_LOSSES, random_data

FUNCTIONS = {
    "sigmoid": lambda a: 1 / (1 + np.exp(-a)),
    "bipolar_sigmoid": lambda a: np.tanh(a / 2),
    "tanh": np.tanh,
    "relu": lambda a: np.maximum(a, 0),
    "linear": lambda a: a,
    "softmax": lambda a: np.exp(a) / np.exp(a).sum(),
}


def loss_of(weights, x, t, settings):
    y = x
    for n, matrix in enumerate(weights, start=1):
        name = settings.output_activation if n == len(weights) else settings.hidden_activation
        y = FUNCTIONS[name](matrix[0] + y @ matrix[1:])
    if settings.loss == "cross_entropy":
        others = 0 if settings.output_activation == "softmax" else (1 - t) @ np.log(1 - y)
        return -(t @ np.log(y) + others)
    miss = t - y
    return {"squared": miss @ miss / 2, "mse": np.mean(miss**2), "mae": np.mean(abs(miss))}[
        settings.loss
    ]


@pytest.mark.parametrize(
    ("hidden", "batch", "l2"), [((3,), 1, 0), ((3, 2), 3, 0.1), ((2, 3, 2, 3, 2, 3), 1, 0.1)]
)
@pytest.mark.parametrize("hidden_activation", ACTIVATIONS)
@pytest.mark.parametrize(("output_activation", "loss"), OUTPUTS_AND_LOSSES)
def test_change_is_minus_the_gradient(
    hidden, batch, l2, hidden_activation, output_activation, loss
):
    settings = bpviz.Settings(
        hidden=hidden,
        hidden_activation=hidden_activation,
        output_activation=output_activation,
        loss=loss,
        batch_size=batch,
        l2=l2,
        alpha=1,
        momentum=0,
        max_epochs=1,
    )
    run = bpviz.train(random_data(seed=5), settings)
    traces = [run.trace(1, pattern) for pattern in range(1, batch + 1)]
    weights = [layer.weights.copy() for layer in traces[0].layers]
    assert traces[0].E == pytest.approx(loss_of(weights, traces[0].x, traces[0].t, settings))  # noqa: SIM300

    def minimised():
        penalty = l2 / 2 * sum((matrix[1:] ** 2).sum() for matrix in weights)
        return np.mean([loss_of(weights, trace.x, trace.t, settings) for trace in traces]) + penalty

    for matrix, layer in zip(weights, traces[-1].layers, strict=True):
        for cell in np.ndindex(matrix.shape):
            matrix[cell] += 1e-6
            above = minimised()
            matrix[cell] -= 2e-6
            below = minimised()
            matrix[cell] += 1e-6
            assert -layer.change[cell] == pytest.approx((above - below) / 2e-6, abs=1e-7)
