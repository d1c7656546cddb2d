"""Right work is credited however it is rounded, and no work earns next to nothing."""

import pytest

import bpviz
from bpviz.algebra.tree import Quantity
from bpviz.explain.calculator import Reckoner
from bpviz.explain.steps import step_name
from bpviz.explain.values import number_text
from bpviz.explain.view import View
from bpviz.export.csv_json import csv_lines
from bpviz.locales.numbers import read_number
from bpviz.practice import exercise
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import equation_text, remark, side_by_side, tally
from bpviz.practice.marks import CREDITED
from bpviz.workspace import problems
from bpviz.workspace.workspace import Workspace
from tests.practice.class_of_students import IDLERS, Worker, homework, idle_rows
from tests.practice.student import Student

pytestmark = pytest.mark.slow

PLAIN = {"optimizer": "sgd", "hidden_activation": "sigmoid", "alpha": 0.5}
Z_IN, Z = Quantity("z_in", 1, None, 1), Quantity("z", 1, None, 1)


def share(marks):
    return sum(mark.verdict in CREDITED for mark in marks) / len(marks)


def line_of(row):
    return Quantity(row["quantity"], row["layer"], row["source"], row["unit"])


def test_right_work_is_right_with_any_network_and_any_habit_of_rounding():
    for seed in (*range(100), 680):
        run = homework(seed)
        marks = bpviz.check(run, Worker.with_any_habits(seed).solve(run))
        assert {mark.verdict for mark in marks} <= {"correct", "rounded"}, seed


@pytest.mark.parametrize(
    ("z", "verdict"),
    [
        ("0.7150", "correct"),
        ("0.7151", "rounded"),  # 1/1.3985
        ("0.7143", "rounded"),  # 1/1.40
        ("0.7152", "rounded"),  # e = 2.72
        ("0.7156", "wrong"),
    ],
)
def test_the_exponential_may_be_rounded(z, verdict):
    experiment = exercise(1, 1).experiment
    V, W = (matrix.copy() for matrix in experiment.weights)
    V[:, 0] = 0.92, 0, 0
    problem = Exercise(bpviz.Experiment(experiment.data, experiment.settings, (V, W)))
    assert problem.mark({Z_IN: "0.92", Z: z})[Z].verdict == verdict


@pytest.mark.parametrize("idler", IDLERS)
def test_no_work_earns_next_to_nothing(idler):
    runs = [*map(homework, range(6)), exercise(1, 1).run, exercise(2, 1).run]
    for seed, run in enumerate(runs):
        assert share(bpviz.check(run, idle_rows(idler, run, seed))) < 0.1


def test_zeros_are_not_taken_for_a_known_mistake():
    run = exercise(1, 1).run
    assert not any(mark.mistakes for mark in bpviz.check(run, idle_rows("zeros", run, 1)))


def test_zeros_after_a_right_forward_pass_earn_nothing_more():
    for seed in range(10):
        run = exercise(2, seed).run
        real, idle = Worker(seed).solve(run, 1), idle_rows("zeros and the old weights", run, seed)
        forward = 1 + [row["quantity"] for row in real].index("E")
        marks = bpviz.check(run, real[:forward] + idle[forward:])
        assert (share(marks[:forward]), share(marks[forward:])) == (1, 0)
    assert "four decimals" in remark(marks[-1], "en")
    assert "with no working shown" in tally(marks).text()


def test_a_slip_that_switches_a_relu_off_costs_one_line():
    run = homework(
        3, **PLAIN | {"hidden_activation": "relu", "hidden": homework(3).settings.hidden}
    )
    for unit in (1, 2):
        worker = Worker(1)
        worker.slips[1, "z_in", 1, None, unit] = -3.21
        marks = bpviz.check(run, worker.solve(run))
        assert [m.answer.line.name for m in marks if m.verdict not in CREDITED] == ["z_in"]


def on_the_page(run, rows, pattern):
    work, experiment = Workspace(), run.plan.experiment
    for row in rows:
        attempt = problems.attempt(work, Exercise(experiment, row["pattern"]))
        problems.write_answer(attempt, None, step_name(line_of(row)), row["value"])
    return list(problems.marks(work, Exercise(experiment, pattern), "kholis").values())


@pytest.mark.parametrize("seed", range(5))
def test_the_patterns_after_a_slip_follow_on_the_page_as_in_a_file(seed):
    run, worker = homework(seed, **PLAIN), Worker(seed)
    worker.slips[1, "delta_k", len(run.weights), None, 1] = 0.0765
    rows = worker.solve(run)
    in_file = bpviz.check(run, rows)
    assert [m.answer.line.name for m in in_file if m.verdict not in CREDITED] == ["delta_k"]
    for pattern in (2, 3):
        verdicts = {m.answer.line: m.verdict for m in in_file if m.answer.pattern == pattern}
        assert {m.answer.line: m.verdict for m in on_the_page(run, rows, pattern)} == verdicts
        assert "follows" in verdicts.values()


def test_after_a_slip_the_student_may_go_on_from_the_printed_weights():
    run, slipping = homework(1, **PLAIN), Worker(1)
    slipping.slips[1, "delta_k", len(run.weights), None, 1] = 0.0765
    second = [row for row in Worker(1, 3).solve(run, 2) if row["pattern"] == 2]
    marks = on_the_page(run, slipping.solve(run, 1) + second, 2)
    assert {mark.verdict for mark in marks} == {"correct", "rounded"}


@pytest.mark.parametrize("with_first", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_starting_again_from_the_first_weights_is_named_once(seed, with_first):
    run, worker = homework(seed, **PLAIN), Worker(seed)
    worker.restarts = True
    rows = [row for row in worker.solve(run, 2) if with_first or row["pattern"] == 2]
    (found,) = (mark for mark in bpviz.check(run, rows) if mark.verdict not in CREDITED)
    assert (found.answer.pattern, found.mistake) == (2, "first_weights_again")
    theirs, right = (equation_text(line.equation) for line in side_by_side(found, View()))
    assert theirs != right and "bobot baru" in remark(found, "id")


def test_a_repeated_mistake_costs_each_of_its_lines_and_no_others():
    problem, student = exercise(1, 1), Student(1, mistake="alpha_left_out", on="dV")
    marks = problem.mark({Quantity(*line): text for line, text in student.solve(problem).items()})
    lost = {line for line, mark in marks.items() if mark.verdict not in CREDITED}
    assert lost == {Quantity(*line) for line in student.blundered}


@pytest.mark.parametrize(
    ("texts", "read"),
    [
        (
            ("9.97×10⁻⁴", "9.97x10^-4", "9,97 X 10^(−4)", "9.97*10**-4", "9.97·10-4", "9.97E-04"),
            (0.000997, 6),
        ),
        (("- 0.0439", "−\u00a00,0439", "(−0.0439)", "–.0439"), (-0.0439, 4)),
        (("1/2", "1 / 2", "0,5/1"), (0.5, None)),
        (("1.5×10³",), (1500, -2)),
        (("1/0", "1 2", "2x103", "3x10", "(1", "1/2/3", "--1", "2²", "1,2.3", ""), None),
    ],
)
def test_the_one_reader_of_numbers(texts, read):
    assert [read_number(text) for text in texts] == [read] * len(texts)


def test_settings_are_read_by_it_too_and_a_fraction_stays_text_in_a_spreadsheet():
    assert bpviz.Settings(alpha="1/2", l2="1×10⁻⁴") == bpviz.Settings(alpha=0.5, l2=0.0001)
    assert csv_lines([["-1/2", "-0.5"]]).strip().endswith(b"'-1/2,-0.5")


def test_calculator_mode_leaves_typed_numbers_as_they_are():
    experiment = exercise(1, 1).experiment
    V, W = (matrix.copy() for matrix in experiment.weights)
    V[:, 0] = 0.125, 8, 0
    data = bpviz.data.dataset.given_patterns(experiment.data.inputs * 0 + 0.125, V[:1, :1])
    run = bpviz.train(bpviz.Experiment(data, experiment.settings.replace(max_epochs=1), (V, W)))
    view = View(rounding="calculator", decimals=2)
    values = Reckoner(run, view).at(run.trace())
    lines = Quantity("x", 0, None, 1), Quantity("t", 2, None, 1), Quantity("V", 1, 0, 1), Z_IN
    assert [number_text(q, values(q), view) for q in lines] == ["0.125"] * 3 + ["1.13"]
