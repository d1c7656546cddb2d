"""Marking whole epochs of MATLAB's training functions."""

import pytest

import bpviz
from bpviz.algebra.quantities import kind
from bpviz.explain.calculator import Reckoner
from bpviz.explain.values import TraceValues
from bpviz.explain.view import View
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Tutor
from bpviz.practice.marking import mark
from bpviz.practice.marks import CREDITED, Answer
from bpviz.practice.method import method_for
from bpviz.practice.statement import statement
from tests.strategies import MATLAB_RULES, random_data

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("optimizer", MATLAB_RULES),
    pytest.mark.parametrize("notation", View.notation.options),
]


def trained(optimizer):
    """With α = 3 the adaptive rules reject a step."""
    alpha = 3 if optimizer in ("traingda", "traingdx") else 0.3
    settings = bpviz.Settings(optimizer=optimizer, hidden=2, alpha=alpha, max_epochs=3)
    return bpviz.train(random_data(4, 3, 2, 1, "numbers"), settings.replace(init="random"))


def sheet(patterns, notation, decimals):
    for values in patterns:
        for _, line in method_for(values.net, notation).lines():
            text = f"{values(line):.{decimals}f}"
            yield Answer(values.trace.epoch, values.trace.pattern, line, text)


def test_a_hand_calculation_is_credited(optimizer, notation):
    run = trained(optimizer)
    by_hand = Reckoner(run, View(rounding="calculator", notation=notation))
    answers = list(sheet(map(by_hand.at, run.traces([1, 2])), notation, 4))
    assert "W_new" in {answer.line.name for answer in answers}
    assert [m.answer for m in mark(run, answers, notation) if m.verdict not in CREDITED] == []


def test_a_wrong_sum_is_blamed_once_and_follows_into_the_step(optimizer, notation):
    run = trained(optimizer)

    class Slipped(TraceValues):
        """Each running sum of one weight is too large by 0.3."""

        def __call__(self, q):
            slips = kind(q) in ("W_sum", "W_grad_sum") and (q.layer, q.source) == (2, 1)
            return super().__call__(q) + 0.3 * slips

    answers = list(sheet((Slipped(run, trace) for trace in run.traces([1])), notation, 6))
    sums = [m for m in mark(run, answers, notation) if m.answer.line.name.endswith("_sum")]
    slipped = [m.verdict for m in sums if (m.answer.line.layer, m.answer.line.source) == (2, 1)]
    assert slipped == ["wrong", "follows", "follows"]


def test_the_last_pattern_is_an_exercise_that_gives_all_it_needs(optimizer, notation):
    problem, view = Exercise(trained(optimizer).plan.experiment, 3), View(notation=notation)
    tutor = Tutor(problem.method(notation), problem.key, view)
    assert statement(problem, view).groups
    assert all(tutor.hint(line) and tutor.formula(line) for _, line in tutor.method.lines())


def test_the_trace_table_is_marked_correct(optimizer, notation):
    run = trained(optimizer)
    for pattern in (2, 3):
        marks = bpviz.check(run, run.trace(2, pattern).to_frame(), notation=notation)
        assert {mark.verdict for mark in marks} == {"correct"}
