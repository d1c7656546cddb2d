"""A run in a lane, among others, is the same run as alone."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.engine.compiler import LANES
from bpviz.engine.group import TrainingGroup, fits_a_group
from bpviz.engine.plan import make_plan
from tests.strategies import experiments, random_data

STOPPING = [
    {"max_epochs": 3},
    {"max_epochs": 40, "target_error": 0.1, "decision": "threshold"},
    {"max_epochs": 40, "validation_fraction": 0.3, "patience": 2, "batch_size": 2},
]


def relatives(experiment, count):
    """Some learn slowly, some fast, and some diverge."""
    rates = [(0.01, 0), (0.3, 0.5), (100, 0.9), (0.9, 0.2)]
    return [
        make_plan(experiment.with_settings(seed=n, alpha=alpha, momentum=momentum))
        for n, (alpha, momentum) in enumerate((rates * count)[:count])
    ]


def assert_as_alone(run):
    alone = bpviz.train(run.plan.experiment)
    assert (run.stop_reason, run.kept_epoch) == (alone.stop_reason, alone.kept_epoch)
    np.testing.assert_array_equal(run.errors, alone.errors)
    np.testing.assert_array_equal(run.recognised, alone.recognised)
    for ours, theirs in zip(run.weights, alone.weights, strict=True):
        assert ours.tobytes() == theirs.tobytes()


def grouped(plans):
    group, waiting, runs = TrainingGroup(plans[0]), list(plans), []
    while waiting or group.members:
        while waiting and len(group.members) < LANES:
            group.add(waiting.pop())
        runs += [member.run() for member in group.advance()]
    assert len(runs) == len(plans)
    return runs


@given(experiments(), st.sampled_from(STOPPING), st.integers(1, 2 * LANES + 3))
def test_every_setting_gives_the_same_bits(experiment, stopping, count):
    for run in grouped(relatives(experiment.with_settings(**stopping), count)):
        assert_as_alone(run)


def test_lanes_stop_for_different_reasons_and_are_used_again():
    settings = bpviz.Settings(
        output_activation="linear",
        validation_fraction=0.3,
        patience=20,
        max_epochs=150,
        target_error=0.02,
    )
    runs = grouped(relatives(bpviz.Experiment(bpviz.load("iris"), settings), 40))
    assert len({run.stop_reason for run in runs}) == 4
    for run in runs:
        assert_as_alone(run)


@pytest.mark.parametrize("patience", [0, 30])
def test_a_run_can_leave_its_group_and_go_on_alone(patience):
    settings = bpviz.Settings(
        target_error=0, max_epochs=300, validation_fraction=0.3, patience=patience
    )
    plans = relatives(bpviz.Experiment(bpviz.load("iris"), settings), LANES)
    group = TrainingGroup(plans[0])
    for plan in plans:
        group.add(plan)
    for _ in range(3):
        group.advance()
    assert len(group.members) > 2
    for training in group.disband():
        assert training.epochs > 0
        while not training.stop_reason:
            training.advance()
        assert_as_alone(training.run())


def test_what_would_take_much_memory_eight_times_over_trains_alone():
    small = bpviz.Experiment(random_data(1, 100), bpviz.Settings(max_epochs=100))
    assert fits_a_group(make_plan(small))
    assert not fits_a_group(make_plan(replace(small, data=random_data(1, 100_000))))
    assert not fits_a_group(make_plan(small.with_settings(max_epochs=1_000_000)))
