"""What the kernel's speed rests on: lanes, and records that fit every shape."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS
from bpviz.engine import epochs, measuring
from bpviz.engine.compiler import LANES
from bpviz.engine.memory import WIDEST
from bpviz.engine.network import Network
from tests.strategies import OUTPUTS_AND_LOSSES, random_data


def train(data, **settings):
    every_row = bpviz.Settings(train_fraction=1, validation_fraction=0, patience=0)
    return bpviz.train(data, every_row.replace(max_epochs=1, alpha=0.01, momentum=0.2, **settings))


@given(
    st.sampled_from([3, LANES - 1, LANES, LANES + 1, 2 * LANES + 13]),
    st.sampled_from(OUTPUTS_AND_LOSSES),
    st.lists(st.integers(1, 20), min_size=1, max_size=2),
)
def test_a_pattern_in_a_lane_equals_the_pattern_alone_bit_for_bit(rows, output_and_loss, hidden):
    output, loss = output_and_loss
    data = random_data(1, rows)
    run = train(data, hidden=hidden, output_activation=output, loss=loss, error_measure="sum")
    snapshot, x = run.snapshot(1), run.plan.patterns.x
    alone = [run.forward(row + 1) for row in range(rows)]

    np.testing.assert_array_equal(snapshot.answers(x), [trace.y for trace in alone])
    np.testing.assert_array_equal(snapshot.answers(x, 1), [trace.z for trace in alone])
    assert run.error == np.cumsum([trace.E for trace in alone])[-1]
    assert run.recognised[0, 0] == sum(trace.y.argmax() == trace.t.argmax() for trace in alone)


def test_the_largest_network_agrees_with_matrix_arithmetic():
    data = random_data(2, LANES + 5, MAX_INPUTS, MAX_OUTPUTS, "given")
    run = train(data, hidden=(64,) * 6, hidden_activation="tanh", output_activation="linear")

    trace = run.trace(1, 9)
    signals = [trace.x, *(layer.out for layer in trace.layers[:-1])]
    for layer, signal in zip(trace.layers, signals, strict=True):
        change = 0.01 * np.outer([1, *signal], layer.delta) + 0.2 * layer.previous_change
        np.testing.assert_allclose(layer.change, change, atol=1e-14)

    z = x = run.plan.patterns.x
    for matrix in run.weights:
        net_in = matrix[0] + z @ matrix[1:]
        z = np.tanh(net_in)
    np.testing.assert_allclose(run.snapshot(1).answers(x), net_in, atol=1e-11)


def is_for_one_run_of_sgd(memory_type):
    weight = memory_type.types[1].dtype.typeof("w").dtype
    return str(weight) == "float64" and "sgd" in str(memory_type)


def test_one_compilation_serves_every_shape_and_setting():
    for inputs, settings in [
        (1, {"hidden": 1}),
        (30, {"hidden": (64, 3, 9), "batch_size": 2, "l2": 1, "order": "given"}),
        (4, {"output_activation": "softmax", "error_measure": "running_sum", "bias": "none"}),
    ]:
        run = train(random_data(3, inputs=inputs), **settings)
        run.trace(1, 2)
        run.snapshot(1).evaluate("all")
        run.snapshot(1).answers(run.plan.patterns.x)
    called = epochs.train_epochs, epochs.train_patterns, measuring.evaluate, measuring.feed_rows
    for function in called:
        for_one_run = [
            kinds for kinds in function.made.signatures if is_for_one_run_of_sgd(kinds[0])
        ]
        assert len(for_one_run) == 1


def test_a_layer_without_room_is_refused():
    with pytest.raises(ValueError, match="room"):
        Network(replace(train(random_data(1)).plan, sizes=(WIDEST, 2, 1)))
