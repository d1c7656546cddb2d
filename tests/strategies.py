"""Seeded random experiments, shared by the property-based tests."""

import numpy as np
from hypothesis import strategies as st

import bpviz
from bpviz.data.dataset import Dataset, numbered
from bpviz.engine.settings import ACTIVATIONS

OUTPUTS_AND_LOSSES = [
    *((output, loss) for output in ACTIVATIONS for loss in ("squared", "mse", "mae")),
    ("sigmoid", "cross_entropy"),
    ("softmax", "cross_entropy"),
]


def random_data(seed, rows=7, inputs=3, outputs=3, task="classes"):
    random = np.random.RandomState(seed)
    x = random.normal(size=(rows, inputs))
    if task == "classes":
        labels = (np.arange(rows) % max(outputs, 2)).astype(float)[:, None]
        return Dataset(
            x, labels, task, numbered("x", inputs), ("class",), numbered("c", max(outputs, 2))
        )
    t = random.uniform(size=(rows, outputs)) * (10 if task == "numbers" else 1)
    return Dataset(x, t, task, numbered("x", inputs), numbered("t", outputs))


@st.composite
def experiments(draw, most_units=4, optimizers=("sgd", "adam", "rmsprop")):
    output, loss = draw(st.sampled_from(OUTPUTS_AND_LOSSES))
    task = (
        "classes"
        if loss == "cross_entropy"
        else draw(st.sampled_from(["classes", "numbers", "given"]))
    )
    seed = draw(st.integers(0, 1000))
    data = random_data(seed, 7, draw(st.integers(1, most_units)), draw(st.integers(1, 3)), task)
    settings = bpviz.Settings(
        hidden=draw(st.lists(st.integers(1, most_units), min_size=1, max_size=4)),
        hidden_activation=draw(st.sampled_from(ACTIVATIONS)),
        output_activation=output,
        loss=loss,
        optimizer=draw(st.sampled_from(optimizers)),
        alpha=draw(st.sampled_from([0.01, 0.05])),
        momentum=draw(st.sampled_from([0, 0.6])),
        l2=draw(st.sampled_from([0, 0.03])),
        init=draw(st.sampled_from(["nguyen_widrow", "random", "zeros"])),
        bias=draw(st.sampled_from(["trained", "frozen", "none"])),
        batch_size=draw(st.sampled_from([1, 3, 7])),
        order=draw(st.sampled_from(["shuffled", "given"])),
        scaling=draw(st.sampled_from(["minmax", "standard", "none"])),
        scale_range=draw(st.sampled_from([(0, 1), (0.1, 0.9), (-1, 1)])),
        error_measure=draw(st.sampled_from(["mean", "sum", "running_sum"])),
        train_fraction=1,
        validation_fraction=0,
        patience=0,
        max_epochs=3,
        target_error=0,
        seed=seed,
    )
    return bpviz.Experiment(data, settings)


MATLAB_RULES = ("traingd", "traingdm", "traingda", "traingdx", "trainrp", "trainlm")


@st.composite
def matlab_experiments(draw, most_units=4):
    """The larger rates get steps rejected, and the small damping gets tries to fail."""
    experiment, optimizer = draw(experiments(most_units)), draw(st.sampled_from(MATLAB_RULES))
    changes = {"optimizer": optimizer, "batch_size": "all", "l2": 0, "min_grad": 0}
    if optimizer == "trainlm":
        changes["damping"] = draw(st.sampled_from([1e-6, 0.1]))
        if experiment.settings.loss not in ("squared", "mse"):
            changes |= {"loss": "mse", "output_activation": "sigmoid"}
    elif optimizer in ("traingda", "traingdx"):
        changes["alpha"] = draw(st.sampled_from([0.05, 2, 20]))
    return experiment.with_settings(
        **changes,
        init=draw(st.sampled_from(["initnw", "random"])),
        error_measure=draw(st.sampled_from(["mean", "sum"])),
        deltamax=0.1,
    )


# Every setting that classes can have, away from its default.
UNUSUAL_SETTINGS = bpviz.Settings(
    hidden=(3, 5),
    hidden_activation="tanh",
    output_activation="softmax",
    loss="cross_entropy",
    alpha=1 / 3,
    momentum=0.35,
    init="random",
    bias="frozen",
    batch_size=4,
    order="given",
    scaling="standard",
    scale_range=(-0.1, 1e-7),
    train_fraction=0.8,
    split="in_order",
    max_epochs=12,
    target_error=1e-20,
    error_measure="sum",
    decision="threshold",
    seed=-(2**60),
    l2=0.001,
    validation_fraction=0.25,
    patience=3,
)


def assert_same_run(ours, theirs):
    ours, theirs = bpviz.train(ours), bpviz.train(theirs)
    assert ours.settings == theirs.settings
    assert ours.data.input_names == theirs.data.input_names
    assert ours.data.classes == theirs.data.classes
    for a, b in zip(ours.weights, theirs.weights, strict=True):
        np.testing.assert_array_equal(a, b)
