"""Every equation that is shown evaluates to the kernel's number."""

import pytest
from hypothesis import given, settings

import bpviz
from bpviz.algebra.tree import Quantity, evaluate
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.steps import cells, chapter_steps
from bpviz.explain.values import TraceValues
from bpviz.explain.view import View
from tests.strategies import experiments, matlab_experiments

pytestmark = pytest.mark.slow


def check_every_equation(run, epoch, pattern, notations=("kholis", "setiawan")):
    trace = run.trace(epoch, pattern)
    net, values, checked = NetworkShape.of(run.plan).at(trace), TraceValues(run, trace), set()
    for notation in notations:
        told = equations(net, notation)
        for chapter in ("weights", "scaling", "pattern", "stop"):
            for step, _ in chapter_steps(chapter, net, View(notation=notation)):
                for result in map(told.result, cells(step, net)):
                    formula = None if step == Quantity("x") else told.define(result)
                    if formula:
                        shown = evaluate(formula, values)
                        assert shown == pytest.approx(values(result), rel=1e-9, abs=1e-13), result
                        checked.add(result.name)
    return checked


@settings(max_examples=200)
@given(experiments())
def test_random_networks(experiment):
    run = bpviz.train(experiment)
    for pattern in (2, 3, 7):  # inside a batch, at its end, and in a short last one
        checked = check_every_equation(run, 2, pattern)
        assert checked >= {"x", "z_in", "y", "E", "delta_j", "dV", "V_grad", "W_new", "error"}


@settings(max_examples=200)
@given(matlab_experiments())
def test_rules_that_step_once_an_epoch(experiment):
    run = bpviz.train(experiment)
    for epoch in range(1, run.epochs + 1):
        assert "W_new" not in check_every_equation(run, epoch, 3)
        assert check_every_equation(run, epoch, 7) >= {"V_sum", "V_grad_sum", "W_new", "error"}


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_cross_entropy_with_outputs_that_round_to_0_and_1(output):
    settings = bpviz.Settings(output_activation=output, loss="cross_entropy", max_epochs=1)
    weights = [[[1, 1]] * 5, [[900, -900, 50]] * 3]
    run = bpviz.train(bpviz.load("iris"), settings, weights)
    assert run.stop_reason == "max_epochs"
    for pattern in range(1, 6):
        assert "E" in check_every_equation(run, 1, pattern)
