"""An update rule is one class. These two exist only here, to show that such rules fit."""

import math

import numpy as np
import pytest

import bpviz
from bpviz.engine import epochs, measuring
from bpviz.engine.group import TrainingGroup, fits_a_group
from bpviz.engine.plan import make_plan
from bpviz.engine.rules.sgd import Sgd
from bpviz.engine.update_rule import UpdateRule

pytestmark = pytest.mark.slow

IRIS = bpviz.load("iris")


class ScaledByHistory(UpdateRule):
    """Keeps a number for each weight and one for the run, as Adam does."""

    alpha = Sgd.alpha
    per_weight = ("squares",)
    per_run = ("steps",)

    def start_step(self):
        self.steps += 1

    def correction(self, unit, i, downhill):
        unit.squares[i] += downhill * downhill
        return self.alpha * downhill / math.sqrt(unit.squares[i] / self.steps + 1e-8)


class Rejecting(Sgd):
    """Undoes a step that raises the error, and adapts its rate, as MATLAB's traingda does."""

    per_weight = ("old",)

    def correction(self, unit, i, downhill):
        unit.old[i] = unit.w[i]
        return self.alpha * downhill

    def end_epoch(self, memory):
        measuring.evaluate(memory, memory.bounds[0], memory.bounds[1])
        if memory.runs[0].error <= memory.runs[0].running_sum:
            self.alpha *= 1.25
            return
        self.alpha *= 0.5
        for n in range(1, len(memory.layers)):
            for j in range(1, memory.layers[n].count + 1):
                for i in range(memory.layers[n - 1].count + 1):
                    memory.units[n, j].w[i] = memory.units[n, j].old[i]


@pytest.fixture
def use_rule(monkeypatch):
    """Also turns off Numba's cache, which would not notice an edit to this file."""
    for function in (*vars(epochs).values(), *vars(measuring).values()):
        if hasattr(function, "_cache") and hasattr(function._cache, "_enabled"):
            monkeypatch.setattr(function._cache, "_enabled", False)

    def use(rule):
        monkeypatch.setattr(bpviz.Settings.optimizer, "options", (rule.name,))
        monkeypatch.setattr(bpviz.Settings.optimizer, "default", rule.name)
        monkeypatch.setattr(rule, "defaults", {"optimizer": rule.name})

    return use


def experiment(**settings):
    return bpviz.Experiment(IRIS, bpviz.Settings(batch_size=105, target_error=0, **settings))


def error_and_downhill(plan, weights):
    """Of all training rows, in NumPy."""
    x, t = (table[plan.patterns.part("train")] for table in (plan.patterns.x, plan.patterns.t))
    (v, w), x = weights, np.insert(x, 0, 1, axis=1)
    z = np.insert(1 / (1 + np.exp(-x @ v)), 0, 1, axis=1)
    y = 1 / (1 + np.exp(-z @ w))
    delta_k = (t - y) * y * (1 - y)
    delta_j = (delta_k @ w.T * z * (1 - z))[:, 1:]
    return ((t - y) ** 2).sum() / 2, [x.T @ delta_j / len(x), z.T @ delta_k / len(x)]


def assert_close(ours, theirs):
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(a, b, rtol=1e-9, atol=1e-12)


def assert_same_bits(ours, theirs):
    assert [matrix.tobytes() for matrix in ours] == [matrix.tobytes() for matrix in theirs]


def test_a_rule_keeps_state_for_each_weight_and_for_the_run(use_rule):
    use_rule(ScaledByHistory)
    run = bpviz.train(experiment(max_epochs=30))
    weights, squares = list(run.plan.first_weights.matrices), [0, 0]
    for step in range(1, 31):
        for n, downhill in enumerate(error_and_downhill(run.plan, weights)[1]):
            squares[n] += downhill**2
            weights[n] = weights[n] + 0.2 * downhill / np.sqrt(squares[n] / step + 1e-8)
    assert_close(run.weights, weights)


def test_a_rule_may_reject_a_step(use_rule):
    use_rule(Rejecting)
    run = bpviz.train(experiment(max_epochs=40, alpha=5))
    weights, alpha, rejected = run.plan.first_weights.matrices, 5, 0
    for _ in range(40):
        error, downhill = error_and_downhill(run.plan, weights)
        tried = [w + alpha * slope for w, slope in zip(weights, downhill, strict=True)]
        if error_and_downhill(run.plan, tried)[0] <= error:
            weights, alpha = tried, alpha * 1.25
        else:
            alpha, rejected = alpha / 2, rejected + 1
    assert_close(run.weights, weights)
    assert (np.diff(run.errors[:, 0]) == 0).sum() == rejected > 0
    assert not fits_a_group(run.plan)


@pytest.mark.parametrize("rule", [ScaledByHistory, Rejecting])
def test_checkpoints_and_replay_carry_a_rules_state(rule, use_rule):
    use_rule(rule)
    run = bpviz.train(experiment(max_epochs=400))
    between = [333, 100, 101, 7]
    assert len(run.checkpoints) > 3 and not {c.epoch for c in run.checkpoints} & {*between}
    for epoch, snapshot, trace in zip(
        between, run.snapshots(between), run.traces([n + 1 for n in between], [1]), strict=True
    ):
        ended_there = bpviz.train(experiment(max_epochs=epoch)).weights
        assert_same_bits(snapshot.weights, ended_there)
        assert_same_bits([trace.V, trace.W], ended_there)


def test_a_rules_state_has_its_own_lane_and_leaves_with_the_run(use_rule):
    use_rule(ScaledByHistory)
    plans = [make_plan(experiment(max_epochs=90, alpha=n / 20, seed=n)) for n in range(1, 9)]
    group = TrainingGroup(plans[0])
    group.add(plans[0])
    while not group.advance():  # leaves its state behind in the first lane
        pass
    for plan in plans:
        group.add(plan)
    assert not group.advance()
    for training, plan in zip(group.disband(), plans, strict=True):
        while not training.stop_reason:
            training.advance()
        assert_same_bits(training.run().weights, bpviz.train(plan.experiment).weights)


def test_a_trace_has_a_rules_state_before_and_after_its_pattern(use_rule):
    use_rule(ScaledByHistory)
    run = bpviz.train(experiment(max_epochs=9))
    trace = run.trace(7, 105)
    assert (trace.previous_state["steps"], trace.state["steps"]) == (6, 7)
    downhill = error_and_downhill(run.plan, [trace.V, trace.W])[1]
    added = [layer.state["squares"] - layer.previous_state["squares"] for layer in trace.layers]
    assert_close(added, [slope**2 for slope in downhill])
