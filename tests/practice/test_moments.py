"""Marking Adam's lines, whose second moment lies far below the fourth decimal."""

import random
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

import bpviz
from bpviz.algebra.tree import Quantity
from bpviz.explain.view import View
from bpviz.practice import exercise
from bpviz.practice.homework import is_homework, read_homework, setting_names, write_homework
from bpviz.practice.statement import statement
from tests.practice.student import MOMENT_MISTAKES, AdamStudent
from tests.practice.test_marking import marked, solved, wrong

pytestmark = pytest.mark.slow


def adam_exercise(chance):
    """Level 3 is a second pattern, so its moments do not start at 0."""
    drawn = exercise(chance.randint(1, 3), chance.randrange(10))
    return replace(drawn, experiment=drawn.experiment.with_settings(optimizer="adam", alpha=0.1))


@pytest.mark.parametrize("decimals", [3, 4, 6])
def test_right_work_is_never_wrong(decimals):
    for seed in range(40):
        chance = random.Random(seed)
        habits = chance.random() < 0.3, chance.choice([0, 0.5, 1]), chance.choice([0, 0.3, 0.8])
        assert not wrong(
            marked(AdamStudent(seed, decimals, *habits), adam_exercise(chance)).values()
        )


@pytest.mark.parametrize("mistake", MOMENT_MISTAKES)
def test_a_mistake_is_named_at_its_line_and_blamed_once(mistake):
    named = Counter()
    for seed in range(15):
        chance = random.Random(seed)
        student = AdamStudent(seed, mistake=mistake, on=chance.choice(MOMENT_MISTAKES[mistake]))
        marks = marked(student, adam_exercise(chance))
        blunders = {Quantity(*line) for line in student.blundered}
        named.update(marks[line].mistake == mistake for line in blunders)
        assert {mark.answer.line for mark in wrong(marks.values())} <= blunders
    assert named[True] >= 0.95 * named.total() > 0


@pytest.mark.parametrize("second_moments", ["", "0.0000"])
def test_a_second_moment_that_is_skipped_or_written_as_0_excuses_no_step(second_moments):
    for seed in range(15):
        problem = adam_exercise(random.Random(seed))
        sheet = solved(AdamStudent(seed), problem)
        sheet = {q: text for q, text in sheet.items() if not q.name.endswith(("_s_hat", "_new"))}
        sheet |= {q: second_moments for q in sheet if q.name.endswith("_s")}
        steps = [q for q in sheet if q.name in ("dV", "dW") and abs(problem.key(q)) > 0.01]
        assert not set(steps) & {mark.answer.line for mark in wrong(problem.mark(sheet).values())}
        marks = problem.mark(sheet | {q: f"{2 * problem.key(q):.4f}" for q in steps})
        assert steps and not {marks[q].verdict for q in steps} & {"correct", "rounded"}


def test_another_optimizers_line_is_refused_by_name():
    answer = {"layer": 2, "quantity": "W_m", "source": 1, "unit": 1, "value": 0.1}

    for optimizer in ("sgd", "rmsprop"):
        run = bpviz.train(bpviz.load("xor"), bpviz.Settings(optimizer=optimizer, max_epochs=1))
        with pytest.raises(bpviz.InputError, match="W_m"):
            bpviz.check(run, pd.DataFrame([answer]))


def test_the_statement_names_the_optimizer_and_gives_its_numbers():
    found = statement(adam_exercise(random.Random(1)), View())
    assert "(adam)" in found.sentence and "every moment starts at 0" in found.sentence


@pytest.mark.parametrize("optimizer", bpviz.Settings.optimizer.options)
def test_homework_can_be_typed_for_any_optimizer(optimizer):
    plan = exercise(1, 1).run.plan
    numbers = write_homework(plan, "id").items()
    texts = {key: text for key, text in numbers if key not in setting_names({})}
    typed = read_homework(texts | {"optimizer": optimizer, "alpha": "0,3"}, View(lang="id"))
    run = bpviz.train(typed)
    assert is_homework(typed) and run.settings.optimizer == optimizer
    again = read_homework(write_homework(run.plan, "id"), View(lang="id"))
    assert bpviz.train(again).settings == run.settings
