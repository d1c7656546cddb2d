"""MATLAB's training functions: against a plain NumPy program, and networks that MATLAB trained."""

import json
from pathlib import Path

import numpy as np
import pytest

import bpviz
from bpviz.engine.plan import make_plan
from bpviz.explain.stopping import stopping_tests
from bpviz.explain.values import RunValues
from bpviz.explain.view import View
from tests.strategies import MATLAB_RULES, random_data

SAVED = sorted((Path(__file__).parents[3] / "shared/matlab").glob("*.result.json"))
DATA, IRIS = random_data(5, rows=21, outputs=2, task="numbers"), bpviz.load("iris")
USUAL = bpviz.Settings(hidden=(3, 2), train_fraction=1, validation_fraction=0, max_epochs=25)


class Reference:
    """A tansig network with a linear output. Its derivatives are by the complex step."""

    def __init__(self, plan):
        self.first, self.settings = plan.first_weights.matrices, plan.settings
        self.x, self.t = plan.patterns.x, plan.patterns.t

    def outputs(self, w):
        signals = self.x
        for n, first in enumerate(self.first, start=1):
            matrix, w = w[: first.size].reshape(first.shape), w[first.size :]
            signals = matrix[0] + signals @ matrix[1:]
            signals = np.tanh(signals) if n < len(self.first) else signals
        return signals.ravel()

    def perf(self, w):
        return np.mean((self.t.ravel() - self.outputs(w)) ** 2)

    def slopes(self, w):
        """J, and g = −∂perf/∂w."""
        j = np.array([self.outputs(w + 1e-30j * unit).imag / 1e-30 for unit in np.eye(len(w))]).T
        return j, 2 * j.T @ (self.t.ravel() - self.outputs(w)) / len(j)

    def epochs(self):
        """After each: the weights, and the rate or damping, and how many tries failed."""
        name, w = self.settings.optimizer, flat(self.first)
        lr, mc = self.settings.alpha, 0.9 if name in ("traingdm", "traingdx") else 0
        previous = self.slopes(w)[1]
        d, size, mu = lr * previous, 0.07, 0.001
        while True:
            (j, g), perf, failed = self.slopes(w), self.perf(w), 0
            if name == "trainlm":
                while True:
                    d = np.linalg.solve(j.T @ j / len(j) + mu * np.eye(len(w)), g / 2)
                    if self.perf(w + d) < perf:
                        break
                    mu, failed = mu * 10, failed + 1
                w, mu = w + d, mu / 10
            elif name == "trainrp":
                size = np.minimum(size * np.where(g * previous > 0, 1.2, 0.5), 50)
                w, previous = w + size * np.sign(g), g
            else:
                d = mc * d + (1 - mc) * lr * g
                adapts, tried = name in ("traingda", "traingdx"), self.perf(w + d)
                if adapts and tried / perf > 1.04:
                    lr, failed = lr * 0.7, 1
                    d = lr * g
                else:
                    w, lr = w + d, lr * 1.05 if adapts and tried < perf else lr
            yield w, mu if name == "trainlm" else lr, failed


def flat(matrices):
    return np.concatenate([matrix.ravel() for matrix in matrices])


@pytest.mark.parametrize("optimizer", MATLAB_RULES)
def test_each_epoch_equals_the_references(optimizer):
    alpha = 2 if optimizer in ("traingda", "traingdx") else 0.3
    run = bpviz.train(DATA, USUAL.replace(optimizer=optimizer, alpha=alpha))
    reference, history = Reference(run.plan), run.history
    for epoch, (w, rate, failed) in zip(range(1, 26), reference.epochs(), strict=False):
        np.testing.assert_allclose(flat(run.snapshot(epoch).weights), w, rtol=1e-6, atol=1e-8)
        row = history.iloc[epoch - 1]
        assert row["error"] == pytest.approx(reference.perf(w))
        assert row["gradient_norm"] == pytest.approx(np.linalg.norm(reference.slopes(w)[1]), 1e-5)
        if "rejected" in row:
            assert row["damping" if optimizer == "trainlm" else "learning_rate"] == pytest.approx(
                rate
            )
            assert row["rejected"] == failed
    assert "rejected" not in history or history["rejected"].any()
    assert run.kept_epoch == history["error"].argmin() + 1


@pytest.mark.skipif(not SAVED, reason="the saved networks have no licence, so they are not here")
@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.name.partition(".")[0])
def test_a_network_that_matlab_saved(path):
    saved, run = (
        json.loads(path.read_text()),
        bpviz.train(bpviz.load(str(path).replace(".result", ""))),
    )
    assert (run.epochs, run.stop_reason) == (saved["epochs"], saved["stop_reason"])
    np.testing.assert_allclose(flat(run.weights), flat(map(np.array, saved["weights"])), 0, 1e-6)


@pytest.mark.parametrize("optimizer", MATLAB_RULES)
def test_any_moment_replays_bit_for_bit(optimizer):
    settings = bpviz.Settings(optimizer=optimizer, alpha=9, hidden=3, max_epochs=150, min_grad=0)
    run = bpviz.train(IRIS, settings)
    for epoch in (run.epochs - 1, 1, 38, 37):
        first, last = run.traces([epoch], [1, 105])
        ended_there = bpviz.train(IRIS, settings.replace(max_epochs=epoch)).checkpoints[-1].weights
        assert flat([last.V_new, last.W_new]).tobytes() == flat(ended_there).tobytes()
        assert flat([first.V, first.W]).tobytes() == flat(run.snapshot(epoch - 1).weights).tobytes()
        assert last.state["error"] == run.errors[epoch - 1, 0]


@pytest.mark.parametrize(
    ("reason", "settings"),
    [
        ("target_error", {"target_error": 9, "max_epochs": 1, "min_grad": 9}),
        ("max_epochs", {"max_epochs": 1, "min_grad": 9}),
        ("min_grad", {"min_grad": 9, "damping_max": 0.001, "damping_dec": 1}),
        ("damping_max", {"max_epochs": 500, "min_grad": 0, "hidden_activation": "purelin"}),
        ("early_stopping", {"validation_fraction": 0.3, "max_epochs": 500, "hidden": 8}),
    ],
)
def test_the_stopping_tests_in_their_order(reason, settings):
    run = bpviz.train(DATA, USUAL.replace(optimizer="trainlm", **settings))
    assert run.stop_reason == reason
    for epoch in range(max(1, run.epochs - 8), run.epochs + 1):
        holds = [test.holds for test in stopping_tests(RunValues(run, epoch), View())]
        assert any(holds) == (epoch == run.epochs)
    if reason == "early_stopping":
        assert (run.settings.patience, run.epochs - run.kept_epoch) == (6, 6)


def test_the_first_weights_are_kept_if_no_epoch_beats_them():
    run = bpviz.train(DATA, USUAL.replace(optimizer="traingd", alpha=50, max_epochs=2))
    first = flat(run.plan.first_weights.matrices)
    assert run.kept_epoch == 0 and (flat(run.weights) == first).all()
    assert run.error == pytest.approx(Reference(run.plan).perf(first))


def test_a_singular_system_is_a_failed_try():
    settings = bpviz.Settings(optimizer="trainlm", damping=1e-20, hidden=9, max_epochs=1)
    run = bpviz.train(bpviz.load("xor"), settings)
    tries = run.trace(1, 4).solving.tries
    assert tries[0].error is None and tries[-1].error == run.error
    assert run.history["rejected"][0] == len(tries) - 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"loss": "cross_entropy"}, "squared errors"),
        ({"batch_size": 4}, "batch_size cannot be 4"),
        ({"l2": 0.1}, "no weight decay"),
        ({"error_measure": "running_sum"}, "running_sum"),
        ({"damping": 2, "damping_max": 1}, "above damping_max"),
        ({"hidden": "60x60"}, "up to 2500.*trainrp"),
        ({"hidden": "40x40", "max_epochs": 9000}, "too long.*trainrp"),
    ],
)
def test_what_cannot_work_is_refused(settings, words):
    with pytest.raises(bpviz.InputError, match=words):
        bpviz.train(IRIS, bpviz.Settings(optimizer="trainlm", **settings))


def test_initnw_spreads_the_units_over_the_inputs_ranges():
    data = random_data(1, rows=30, task="numbers")
    data.inputs[:, 1] = 7
    settings = USUAL.replace(init="initnw", hidden=5, scaling="none", seed=0)
    v, w = make_plan(bpviz.Experiment(data, settings)).first_weights.matrices
    low, high = data.inputs.min(axis=0), data.inputs.max(axis=0)
    length, on_unit_range = 0.7 * 5**0.5 * 2, v[1:] * (high - low)[:, None] / 2
    np.testing.assert_allclose(np.linalg.norm(on_unit_range, axis=0), length)
    at_middle = v[0] + (low + high) / 2 @ v[1:]
    np.testing.assert_allclose(
        at_middle, length * np.linspace(-1, 1, 5) * np.sign(v[1]), atol=1e-12
    )
    assert not v[2].any()
    # After `rng default`, MATLAB's 11th to 13th numbers from `rand`
    np.testing.assert_allclose((w[1] + 1) / 2, [0.1576, 0.9706, 0.9572], atol=5e-5)


def test_a_study_may_vary_the_optimizer():
    study = bpviz.study(DATA, {"optimizer": MATLAB_RULES}, 2, USUAL, workers=1, progress=False)
    alone = [bpviz.train(DATA, USUAL.replace(optimizer=name)).error for name in MATLAB_RULES]
    assert set(alone) < {trial.error for trial in study.trials}
