"""Replays, stopping, and what a seed decides."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

import bpviz
from bpviz.engine.plan import make_plan
from bpviz.engine.training import Training
from tests.strategies import experiments

IRIS = bpviz.load("iris")


def train(**settings):
    return bpviz.train(IRIS, bpviz.Settings(**settings))


def assert_identical(ours, theirs):
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(a, b)


@given(experiments())
def test_traces_chain_from_the_first_weights_to_the_last_bit_for_bit(experiment):
    run = bpviz.train(experiment)
    weights = run.plan.first_weights.matrices
    for epoch in range(1, 4):
        for pattern in range(1, 8):
            layers = run.trace(epoch, pattern).layers
            assert_identical([layer.weights for layer in layers], weights)
            weights = [layer.new_weights for layer in layers]
    assert_identical(weights, run.weights)


@pytest.mark.parametrize("epoch", [1, 2, 777, 14_999, 30_000])
def test_a_chaotic_run_replays_bit_for_bit(epoch):
    settings = {"alpha": 0.9, "momentum": 0.9, "target_error": 0}
    run = train(max_epochs=30_000, **settings)
    assert len(run.checkpoints) <= 257
    last = run.trace(epoch, 105)
    assert_identical([last.V_new, last.W_new], train(max_epochs=epoch, **settings).weights)


def test_the_error_measures():
    mean, total, running = (
        train(error_measure=name, max_epochs=2) for name in ("mean", "sum", "running_sum")
    )
    after = sum(mean.forward(int(row) + 1).E for row in mean.plan.patterns.split.train)
    assert total.error == pytest.approx(after)
    assert mean.error == pytest.approx(after / 105 / 3)
    assert running.error == pytest.approx(sum(trace.E for trace in running.traces([2])))


def test_class_order_does_not_stop_on_a_flattering_error():
    def mean_rate(**settings):
        runs = [train(order="given", alpha=0.9, seed=seed, **settings) for seed in range(20)]
        return np.mean([run.scores["recognition_rate"]["all"] for run in runs])

    assert mean_rate() > 94
    assert mean_rate(error_measure="running_sum", target_error=0.01 * 105 * 3) < 85


def test_stops_at_the_first_epoch_below_the_target():
    run = train()
    assert run.stop_reason == "target_error"
    assert run.history["error"].iloc[-2] >= 0.01 > run.history["error"].iloc[-1] == run.error
    assert list(run.history["epoch"]) == list(range(1, run.epochs + 1))
    assert (train(max_epochs=5).stop_reason, train(max_epochs=5).epochs) == ("max_epochs", 5)


def test_an_overflow_is_named_and_can_be_stepped_up_to():
    run = train(hidden_activation="linear", output_activation="linear", alpha=5)
    assert (run.stop_reason, run.epochs) == ("diverged", 1)
    assert np.isfinite(run.trace(1, 1).W_new).all()
    assert not np.isfinite(run.trace(1, 105).W_new).all()
    assert_identical(run.weights, run.plan.first_weights.matrices)


def test_an_interrupted_run_is_the_start_of_the_whole_one():
    training = Training(make_plan(bpviz.Experiment(IRIS, bpviz.Settings(target_error=0))))
    training.advance()
    kept = training.run()
    assert kept.stop_reason == "interrupted"
    assert_identical(kept.weights, train(target_error=0, max_epochs=kept.epochs).weights)


def test_threshold_is_stricter_than_largest():
    rates = [
        train(hidden=1, decision=rule, max_epochs=4000).scores["recognition_rate"]["all"]
        for rule in ("largest", "threshold")
    ]
    assert rates[0] > 90 > 70 > rates[1]


def test_early_stopping_keeps_the_best_weights_whatever_the_test_rows_hold():
    data = replace(bpviz.load("curve:0.4"), name=None)
    settings = bpviz.Settings(validation_fraction=0.3, patience=50, target_error=0)
    run = bpviz.train(data, settings)
    best = int(run.history["validation_error"].idxmin()) + 1
    assert (run.stop_reason, run.kept_epoch, run.epochs) == ("early_stopping", best, best + 50)
    assert_identical(run.weights, bpviz.train(data, settings.replace(max_epochs=best)).weights)

    inputs, targets, test = data.inputs.copy(), data.targets.copy(), run.plan.patterns.split.test
    inputs[test], targets[test] = 1e90, -1e90
    spoiled = bpviz.train(replace(data, inputs=inputs, targets=targets), settings)
    assert_identical(spoiled.weights, run.weights)


def order_of(run, epoch):
    return [trace.row for trace in run.traces([epoch])]


def test_each_stream_of_a_seed_is_its_own():
    run, wider, faster = train(), train(hidden=(5, 3)), train(alpha=0.7, momentum=0.9)
    assert order_of(run, 2) == order_of(wider, 2) == order_of(faster, 2) != order_of(run, 1)
    assert sorted(order_of(run, 2)) == list(run.plan.patterns.split.train + 1)
    assert_identical(run.plan.first_weights.matrices, faster.plan.first_weights.matrices)
    assert order_of(train(seed=2), 1) != order_of(run, 1)


def test_seed_1_never_changes_because_links_depend_on_it():
    run = train()
    assert list(run.plan.patterns.split.test[:6]) == [0, 2, 3, 6, 8, 13]
    assert order_of(run, 1)[:6] + order_of(run, 70)[:3] == [17, 145, 112, 30, 49, 55, 32, 33, 115]
    assert list(run.trace(1, 1).V[:, 0].round(10)) == [
        -0.2799139669,
        0.0091999455,
        0.3664614062,
        -0.5102167474,
        0.5461363521,
    ]


def test_nguyen_widrow():
    run = train(hidden=(5, 3), max_epochs=1)
    *hidden, output = run.plan.first_weights.matrices
    for matrix, (n, p) in zip(hidden, pairwise((4, 5, 3)), strict=True):
        beta = 0.7 * p ** (1 / n)
        np.testing.assert_allclose(np.linalg.norm(matrix[1:], axis=0), beta)
        assert abs(matrix[0]).max() <= beta
    assert abs(output).max() <= 0.5


@pytest.mark.parametrize("bias", ["frozen", "none"])
def test_untrained_biases_stay(bias):
    run = train(bias=bias, max_epochs=5, batch_size=4, l2=0.01)
    for first, last in zip(run.plan.first_weights.matrices, run.weights, strict=True):
        np.testing.assert_array_equal(first[0], last[0])
        assert last[0].any() == (bias == "frozen")


@pytest.mark.parametrize(
    ("epoch", "pattern", "named"),
    [(0, 1, "epoch"), (76, 1, "epoch"), (1, 106, "pattern"), (1.5, 1, "epoch")],
)
def test_a_moment_outside_the_run_is_refused(epoch, pattern, named):
    with pytest.raises(bpviz.InputError, match=f"{named} must be a whole number from 1 to"):
        train().trace(epoch, pattern)


def test_one_runs_scores_do_not_wait_for_anothers(monkeypatch):
    slow, quick = (bpviz.train(bpviz.load(name)) for name in ("iris", "xor"))
    started, released = threading.Event(), threading.Event()

    def score(snapshot):
        if snapshot.plan is not slow.plan:
            return released.set()
        started.set()
        return released.wait(10)

    monkeypatch.setattr("bpviz.engine.run.score", score)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(lambda: slow.scores)
        started.wait()
        assert quick.scores is None
        assert waiting.result()


def test_a_snapshot_cannot_be_changed_and_leaves_its_run_alone():
    run = train(max_epochs=5)
    snapshot, x = run.snapshot(), run.plan.patterns.x
    answers, measured = snapshot.answers(x), snapshot.evaluate("train")
    with pytest.raises(ValueError, match="read-only"):
        snapshot.weights[0][0, 0] = 9
    assert snapshot.evaluate("train", run.snapshot(0).weights) == run.snapshot(0).evaluate("train")
    run.weights[0][:] = 9
    for same in (snapshot, run.snapshot()):
        assert same.evaluate("train") == measured
        np.testing.assert_array_equal(same.answers(x), answers)
