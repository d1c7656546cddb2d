"""The kernel gives the same numbers as plain Python, and its cache notices every edit."""

import os
import shutil
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest

import bpviz
from bpviz.engine.settings import ACTIVATIONS
from tests.strategies import MATLAB_RULES, OUTPUTS_AND_LOSSES, random_data

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
VARIANTS = [
    {"error_measure": "running_sum"},
    {"batch_size": 3, "l2": 0.03, "order": "given", "decision": "threshold"},
    {"alpha": 100, "momentum": 0.9, "scale_range": (-900, 900)},  # e^x overflows
    {"validation_fraction": 0.3, "patience": 1, "alpha": 5, "bias": "none"},
]


def python(code, folder=ROOT, **variables):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    env = os.environ | {"PYTHONPATH": str(folder)} | variables
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def numbers():
    """Lines of text, in which `repr` keeps every bit."""
    data = random_data(1, rows=20)
    usual = bpviz.Settings(hidden=(3, 2), max_epochs=6, scaling="minmax", target_error=0)
    for (output, loss), hidden, variant in zip(
        OUTPUTS_AND_LOSSES * len(VARIANTS), cycle(ACTIVATIONS), cycle(VARIANTS)
    ):
        chosen = {"hidden_activation": hidden, "output_activation": output, "loss": loss}
        run = bpviz.train(data, usual.replace(**chosen, **variant), progress=False)
        yield run.stop_reason
        yield repr([run.errors.tolist(), run.recognised.tolist(), run.best_epoch, run.scores])
        yield repr([matrix.tolist() for matrix in run.weights])
        yield repr(list(run.trace(run.epochs, 6).rows()))
        yield repr(run.snapshot().answers(run.plan.patterns.x, 1).tolist())
    for optimizer in MATLAB_RULES:
        run = bpviz.train(data, usual.replace(optimizer=optimizer, alpha=9), progress=False)
        yield repr([run.history.to_numpy().tolist(), [matrix.tolist() for matrix in run.weights]])
        yield repr(list(run.trace(run.epochs, run.patterns_per_epoch).rows()))
    study = bpviz.study(data, {"alpha": [0.1, 0.5, 20]}, 4, usual, workers=1, progress=False)
    yield from (repr([t.epochs, t.error, t.scores, t.unstable]) for t in study.trials)


def test_plain_python_gives_the_same_numbers():
    code = f"from {__name__} import numbers; print(*numbers(), sep='\\n')"
    plain = python(code, NUMBA_DISABLE_JIT="1")
    assert plain == list(numbers())
    assert {"diverged", "early_stopping", "max_epochs"} <= set(plain)


def test_a_debugger_sees_the_lines_of_backpropagation_and_of_the_rule():
    code = """if True:
        import sys, bpviz
        run = bpviz.train(bpviz.load("xor"), bpviz.Settings(max_epochs=1))
        sys.settrace(lambda frame, *_: print(frame.f_code.co_name))
        run.trace(1, 1)
    """
    entered = set(python(code, NUMBA_DISABLE_JIT="1"))
    assert {"feed_forward", "propagate_back", "correct_weights", "correction"} <= entered


def test_an_edit_to_another_compiled_file_renews_the_cache(tmp_path):
    shutil.copytree(ROOT / "bpviz", tmp_path / "bpviz", ignore=lambda *_: ["__pycache__"])
    code = """if True:
        import bpviz
        from bpviz.engine.epochs import train_epochs
        print(bpviz.train(bpviz.load("xor"), bpviz.Settings(max_epochs=3)).error)
        print(bool(train_epochs.made.stats.cache_hits))
    """
    error, cached = python(code, tmp_path)
    assert (cached, python(code, tmp_path)) == ("False", [error, "True"])

    rule = tmp_path / "bpviz/engine/rules/sgd.py"
    rule.write_text(rule.read_text("utf-8").replace("return self", "return 2 * self"), "utf-8")
    new_error, cached = python(code, tmp_path)
    assert cached == "False" and new_error != error
