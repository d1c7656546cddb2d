"""Many epochs with momentum, beside scikit-learn's MLP started from the same weights."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

import bpviz

EPOCHS = 40
THEIR_NAMES = {"sigmoid": "logistic", "tanh": "tanh", "relu": "relu", "linear": "identity"}


@pytest.mark.parametrize(
    ("activation", "hidden", "batch", "l2", "output"),
    [
        ("sigmoid", (3,), 1, 0, "linear"),
        ("tanh", (4, 3), 1, 0.01, "linear"),
        ("relu", (5,), 8, 0, "linear"),  # 105 patterns: the last batch is short
        ("linear", (2,), 5, 0.02, "linear"),
        ("sigmoid", (4,), 7, 0.01, "softmax"),
    ],
)
def test_weights_agree(activation, hidden, batch, l2, output):
    settings = bpviz.Settings(
        hidden=hidden,
        hidden_activation=activation,
        output_activation=output,
        alpha=0.02,
        momentum=0.7,
        batch_size=batch,
        l2=l2,
        order="given",
        max_epochs=EPOCHS,
        target_error=0,
    )
    run = bpviz.train(bpviz.load("iris"), settings)
    train = run.plan.patterns.part("train")
    x, t = run.plan.patterns.x[train], run.plan.patterns.t[train]

    model = (MLPClassifier if output == "softmax" else MLPRegressor)(
        hidden_layer_sizes=hidden,
        activation=THEIR_NAMES[activation],
        solver="sgd",
        batch_size=batch,
        alpha=l2 * batch,  # scikit-learn divides its penalty by the batch size
        learning_rate_init=0.02,
        momentum=0.7,
        nesterovs_momentum=False,
        shuffle=False,
    )
    y = t.argmax(axis=1) if output == "softmax" else t
    model.partial_fit(x, y, **({"classes": [0, 1, 2]} if output == "softmax" else {}))
    for n, matrix in enumerate(run.plan.first_weights.matrices):
        model.intercepts_[n][:], model.coefs_[n][:] = matrix[0], matrix[1:]
    del model._optimizer  # forgets the momentum of the call that set the model up
    for _ in range(EPOCHS):
        model.partial_fit(x, y)

    for n, matrix in enumerate(run.weights):
        theirs = np.vstack([model.intercepts_[n], model.coefs_[n]])
        np.testing.assert_allclose(matrix, theirs, rtol=0, atol=1e-9)
