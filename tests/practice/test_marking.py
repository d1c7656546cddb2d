import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.algebra.tree import Quantity, evaluate
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.practice import exercise, marking, mistakes
from bpviz.practice.exercises import Exercise, from_code, lookalikes
from bpviz.practice.feedback import Tutor, equation_text, remark, side_by_side
from bpviz.practice.statement import statement
from tests.practice.student import MISTAKES, MOMENT_MISTAKES, Student
from tests.strategies import experiments

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
Z_IN, Y_IN = Quantity("z_in", 1, None, 1), Quantity("y_in", 2, None, 1)
DELTA = Quantity("delta_k", 2, None, 1)


def real(name):
    return bpviz.check(HERE / f"{name}.json", HERE / f"{name}.answers.csv")


def solved(student, problem):
    return {Quantity(*line): text for line, text in student.solve(problem).items()}


def marked(student, problem):
    return problem.mark(solved(student, problem))


def random_exercise(chance, lowest=1):
    return exercise(chance.randint(lowest, 3), chance.randrange(40))


def wrong(marks):
    return [mark for mark in marks if mark.verdict == "wrong"]


def cut(numbers):
    return np.trunc(np.round(numbers * 1e4, 6)) / 1e4


def rows(sheet, pattern=1):
    names = ("quantity", "layer", "source", "unit")
    return [
        dict(zip(names, line, strict=True), pattern=pattern, value=text)
        for line, text in sheet.items()
    ]


def test_a_real_calculation_carried_at_two_decimals_has_nothing_wrong():
    assert {mark.verdict for mark in real("xor-rounded")} == {"correct", "rounded"}


def test_a_real_calculation_with_the_updated_weight():
    marks = real("updated-weight")
    found = [(m.answer.line.name, m.mistake, m.also_slips) for m in wrong(marks)]
    assert found == [("delta_j", "updated_weight", False), ("delta_j", "updated_weight", True)]
    assert {m.verdict for m in marks if m.answer.line.name == "V_new"} == {"follows"}
    theirs, right = (equation_text(line.equation) for line in side_by_side(marks[9], View()))
    assert theirs.endswith("(−0.0406)(0.272392) (0.68)(1 − 0.68) = −0.002406")
    assert right.endswith("(−0.0406)(0.3) (0.68)(1 − 0.68) = −0.002650")


@pytest.mark.parametrize("name", ["mazur", "han-kamber", "hagan", "hmkcode", "cross-entropy"])
def test_published_examples_have_nothing_wrong(name):
    marks = bpviz.check(name, HERE.parent / "published" / f"{name}.published.csv")
    assert {mark.verdict for mark in marks} <= {"correct", "rounded"}


def test_the_simulated_student_can_make_every_known_mistake():
    names = MISTAKES.keys() | MOMENT_MISTAKES.keys()
    assert names == mistakes.MISTAKES.keys()
    assert all(say(f"practice.{part}.{n}", "id") for n in names for part in ("mistake", "advice"))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_at_its_line_and_blamed_once(mistake):
    lowest, quantities = MISTAKES[mistake]
    named = Counter()
    for seed in range(60):
        chance = random.Random(seed)
        student = Student(
            seed, mix=chance.choice([0, 0.5]), mistake=mistake, on=chance.choice(quantities)
        )
        student.inside = seed % 2
        marks = marked(student, random_exercise(chance, lowest))
        blunders = {Quantity(*line) for line in student.blundered}
        named.update(marks[line].mistake == mistake for line in blunders)
        assert {mark.answer.line for mark in wrong(marks.values())} <= blunders
    assert named[True] >= 0.95 * named.total() > 0


@pytest.mark.parametrize("decimals", range(2, 7))
def test_right_work_is_never_wrong_however_it_is_shortened_mixed_or_skipped(decimals):
    for seed in range(200):
        chance = random.Random(seed)
        habits = chance.random() < 0.3, chance.choice([0, 0.5, 1]), chance.choice([0, 0.3, 0.8])
        marks = marked(Student(seed, decimals, *habits), random_exercise(chance))
        assert {mark.verdict for mark in marks.values()} <= {"correct", "rounded", "unanswered"}


@pytest.mark.parametrize(
    ("mistake", "on", "shows_at"),
    [
        ("bias_forgotten", "z_in", "z"),
        ("sign_reversed", "delta_k", "dW"),
        ("derivative_left_out", "delta_j", "dV"),
    ],
)
def test_a_mistake_on_a_skipped_line_is_blamed_where_it_first_shows(mistake, on, shows_at):
    for seed in range(10):
        problem, student = exercise(1, seed), Student(seed, mistake=mistake, on=on)
        sheet = {
            Quantity(*line): text for line, text in student.solve(problem).items() if line[0] != on
        }
        found = wrong(problem.mark(sheet).values())
        assert len(found) == len(student.blundered)
        assert {(m.answer.line.name, m.mistake) for m in found} == {(shows_at, mistake)}


class Careless(Student):
    """Gets a kind of line wrong in a way that has no name."""

    def write(self, line, right, **slips):
        if line[0] == self.on:
            right *= self.random.uniform(0.6, 0.85)
            self.blundered.append(line)
        return super().write(line, right)


@pytest.mark.parametrize("instead", ["", "0.1.2"])
@pytest.mark.parametrize(
    ("level", "on"), [(1, "y"), (1, "delta_j"), (2, "delta_k"), (3, "delta_k")]
)
def test_an_unknown_mistake_on_a_skipped_or_unreadable_line_is_blamed_once(level, on, instead):
    for seed in range(10):
        problem, student = exercise(level, seed), Careless(seed, on=on)
        sheet = {
            Quantity(*line): instead if line[0] == on else text
            for line, text in student.solve(problem).items()
        }
        assert len(wrong(problem.mark(sheet).values())) == len(student.blundered)


def test_two_unrelated_errors_after_a_skipped_line_are_both_blamed():
    for seed in range(20):
        problem = exercise(1, seed)
        sheet = solved(Student(seed), problem)
        lines = [Quantity("dW", 2, source, 1) for source in (0, 1)]
        sheet = {line: sheet[line] for line in sheet if line.name in ("z", "y")}
        sheet |= {
            q: f"{problem.key(q) + off:.4f}" for q, off in zip(lines, (0.3, -0.2), strict=True)
        }
        assert [mark.answer.line for mark in wrong(problem.mark(sheet).values())] == lines


def test_the_search_for_mistakes_ends_and_says_so(monkeypatch):
    monkeypatch.setattr(marking, "MOST_EFFORT", 20_000)
    run, chance = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=1)), random.Random(1)
    table = pd.concat(trace.to_frame() for trace in run.traces([1], range(1, 6)))
    table = table[table.quantity.isin(["V_new", "W_new"])]
    marks = bpviz.check(run, table.assign(value=[f"{chance.random():.4f}" for _ in table.value]))
    assert len(wrong(marks)) == len(marks)
    assert any(mark.searched for mark in marks)
    assert "was not looked for" in remark(marks[-1], "en")


def test_a_program_that_prints_only_its_weights_has_its_mistake_named():
    settings = bpviz.Settings(alpha=0.5, max_epochs=1)
    right, forgetful = (
        bpviz.train(bpviz.load("iris"), settings.replace(momentum=mu)) for mu in (0.6, 0)
    )
    table = pd.concat(trace.to_frame() for trace in forgetful.traces([1], [1, 2]))
    table = table[table.quantity.isin(["V_new", "W_new"])]
    found = wrong(bpviz.check(right, table.assign(value=table.value.map("{:.4f}".format))))
    assert {m.mistake for m in found if m.answer.line.layer == 2} == {"momentum_left_out"}


def test_setiawans_momentum_may_use_the_step_that_was_really_taken():
    """He has no line for Δ, and with every figure cut off it drifts from the key's."""
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(alpha=0.7, momentum=0.9, max_epochs=1))
    V, W = (cut(layer.weights) for layer in run.trace().layers)
    dV, dW, answers = 0 * V, 0 * W, []
    for pattern, trace in enumerate(run.traces([1], range(1, 5)), start=1):
        x = np.r_[1, cut(trace.x)]
        z = cut(1 / (1 + np.exp(-cut(x @ V))))
        y = cut(1 / (1 + np.exp(-cut(np.r_[1, z] @ W))))
        at_y = cut(cut(y - trace.t) * cut(y * (1 - y)))
        at_z = cut(cut(W[1:] @ at_y) * cut(z * (1 - z)))
        gW, gV = cut(np.outer(np.r_[1, z], at_y)), cut(np.outer(x, at_z))
        dW, dV = cut(0.9 * dW - 0.7 * gW), cut(0.9 * dV - 0.7 * gV)
        W, V = cut(W + dW), cut(V + dV)
        matrices = {("V_grad", 1): gV, ("V_new", 1): V, ("W_grad", 2): gW, ("W_new", 2): W}
        sheet = {
            (*name, source, unit + 1): f"{number:.4f}"
            for name, matrix in matrices.items()
            for (source, unit), number in np.ndenumerate(matrix)
        }
        answers += rows(sheet, pattern)
    assert not wrong(bpviz.check(run, answers))


def test_a_slip_in_the_last_digit_is_called_that_and_is_carried():
    called = Counter()
    for seed in range(40):
        problem = exercise(1, seed)
        sheet = solved(Student(seed), problem)
        sheet[Y_IN] = f"{float(sheet[Y_IN]) + 0.0005:.4f}"
        called.update((m.answer.line, m.mistake) for m in wrong(problem.mark(sheet).values()))
    assert called == {(Y_IN, "last_digit"): 40}


def test_a_slip_does_not_hide_a_mistake_of_method():
    problem = exercise(1, 1)
    student = Student(1, mistake="derivative_left_out", on="delta_k")
    sheet = solved(student, problem)
    found = problem.mark(sheet | {DELTA: f"{float(sheet[DELTA]) + 0.0004:.4f}"})[DELTA]
    assert (found.mistake, found.also_slips) == ("derivative_left_out", True)


def test_an_answer_that_is_a_little_off_is_seldom_let_through():
    verdicts = Counter()
    for seed in range(200):
        chance = random.Random(seed)
        problem = random_exercise(chance)
        sheet = solved(Student(seed), problem)
        line = chance.choice(list(sheet))
        sheet[line] = (
            f"{float(sheet[line]) + chance.choice([-1, 1]) * chance.uniform(0.0004, 0.01):.4f}"
        )
        verdicts[problem.mark(sheet)[line].verdict] += 1
    assert verdicts["wrong"] >= 198


def test_it_says_when_no_mistake_fits_and_when_several_do():
    nothing = exercise(1, 1).mark({Z_IN: "7.1234"})[Z_IN]
    assert (nothing.verdict, nothing.mistakes) == ("wrong", ())
    assert remark(nothing, "en").startswith("None of the usual")

    # Twice the bipolar sigmoid's slope is the slope of tanh.
    problem = Exercise(exercise(1, 1).experiment.with_settings(output_activation="bipolar_sigmoid"))
    several = problem.mark({DELTA: f"{2 * problem.key(DELTA):.4f}"})[DELTA]
    assert (several.mistake, set(several.mistakes)) == (None, {"half", "other_derivative"})
    assert remark(several, "en").startswith("More than one")
    assert len(side_by_side(several, View())) == 3


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((text, "correct") for text in ("0.3318", " 0,3318 ", ",332", "3.318E-1", "+0.33")),
        *((text, "rounded") for text in ("0.331", "0.3")),
        *((text, "wrong") for text in ("0", "1/3", "0.4", "0.3300", "−0.3318", "1e308", "1e-400")),
        *((text, "unreadable") for text in ("1/0", "0.33.18", "nan", "1e999", "z")),
        ("  ", "unanswered"),
    ],
)
def test_ways_of_writing_a_number(text, verdict):
    line = Quantity("z", 1, None, 1)  # 0.331812 in Han and Kamber's example
    assert Exercise(bpviz.load("han-kamber")).mark({line: text})[line].verdict == verdict


@pytest.mark.parametrize("mistake", [None, "updated_weight"])
def test_the_students_own_weights_are_carried_into_the_next_pattern(mistake):
    experiment = bpviz.load("fausett-xor-bipolar").with_settings(
        momentum=0.5, alpha=0.9, max_epochs=1
    )
    run = bpviz.train(experiment)
    weights = [matrix.tolist() for matrix in experiment.weights]
    changes, answers = [np.zeros_like(matrix).tolist() for matrix in weights], []
    for pattern, trace in enumerate(run.traces([1]), start=1):
        student = Student(pattern, 3, mistake=mistake if pattern == 1 else None, on="delta_in")
        x = [lambda value=value: value for value in trace.x]
        weights, changes = student.work(run.settings, x, trace.x, trace.t, weights, changes)
        answers += rows(student.sheet, pattern)
    marks = bpviz.check(experiment, answers)
    assert {(m.answer.pattern, m.mistake) for m in wrong(marks)} == (
        {(1, mistake)} if mistake else set()
    )
    last = {m.verdict for m in marks if m.answer.pattern == 4}
    assert ("follows" in last) == bool(mistake)


@settings(max_examples=40)
@given(experiments(most_units=3), st.sampled_from([np.float64, np.float32]))
def test_the_engines_own_trace_is_correct_for_any_network(experiment, precision):
    run = bpviz.train(experiment)
    for trace in run.traces([2], [1, 3]):
        table = trace.to_frame()
        table["value"] = table["value"].astype(precision).astype(float)
        assert {mark.verdict for mark in bpviz.check(run, table)} <= {"correct", "rounded"}


@settings(max_examples=40)
@given(experiments(most_units=2), st.sampled_from(["kholis", "setiawan"]), st.randoms())
def test_any_experiment_can_be_set_helped_and_marked(experiment, notation, chance):
    problem, view = Exercise(experiment, 3), View(notation=notation, lang="id")
    tutor = Tutor(problem.method(notation), problem.key, view)
    lines = [line for _, line in tutor.method.lines()]
    assert statement(problem, view).groups
    assert all(tutor.hint(line) and tutor.worked(line) for line in lines)
    key = problem.mark({line: f"{problem.key(line):.5f}" for line in lines}, notation)
    assert {mark.verdict for mark in key.values()} == {"correct"}
    nonsense = {line: chance.choice(["", "0.1234", "-1e300", "5"]) for line in lines}
    for mark in problem.mark(nonsense, notation).values():
        assert remark(mark, "id")
        assert bool(side_by_side(mark, view)) == (mark.verdict == "wrong")


def test_mistakes_are_named_in_setiawans_notation_too():
    problem, seen = exercise(3, 1), set()
    method = problem.method("setiawan")
    key = {line: f"{problem.key(line):.6f}" for _, line in method.lines()}
    for line in key:
        for name, formula in mistakes.mistaken(method, line):
            sheet = key | {line: f"{evaluate(formula, problem.key):.6f}"}
            assert name in problem.mark(sheet, "setiawan")[line].mistakes
            seen.add(name)
    assert seen == MISTAKES.keys()


@pytest.mark.parametrize("level", [1, 2, 3])
def test_exercises_have_friendly_numbers_and_tell_the_mistakes_apart(level):
    problems = [exercise(level, seed) for seed in range(40)]
    assert sum(lookalikes(problem) == 0 for problem in problems) >= 36
    for trace in (problem.key.trace for problem in problems):
        for numbers in (trace.x, trace.V, trace.W):
            assert np.abs(numbers - numbers.round(1)).max() < 1e-9


def test_a_code_keeps_its_numbers_since_sheets_in_students_hands_depend_on_it():
    errors = [from_code(f"B{level}-4711").key.trace.E for level in (1, 2, 3)]
    assert errors == pytest.approx([0.1506847745, 0.1410338936, 0.2833175794], abs=1e-9)


def test_skipped_weights_do_not_make_later_patterns_pass_anything():
    line = {"layer": 2, "quantity": "W_new", "source": 1, "unit": 1}
    chance = random.Random(1)
    answers = [line | {"pattern": n, "value": f"{chance.random():.4f}"} for n in range(1, 61)]
    assert len(wrong(bpviz.check("iris", answers))) == 60
