"""Simulated students: right work must be credited, mistakes named, and no work given nothing."""

import random
from collections import Counter
from collections.abc import Iterator

import bpviz
from benchmarks.figure import Figure
from bpviz.algebra.tree import Quantity
from bpviz.practice import exercise
from bpviz.practice.marks import CREDITED
from tests.practice.class_of_students import IDLERS, Worker, homework, idle_rows
from tests.practice.student import MISTAKES, Student

RIGHT, EACH_MISTAKE, EACH_IDLER = 1000, 100, 100


def figures() -> Iterator[Figure]:
    wronged = 0
    for seed in range(RIGHT):
        run = homework(seed)
        marks = bpviz.check(run, Worker.with_any_habits(seed).solve(run))
        wronged += any(mark.verdict not in ("correct", "rounded") for mark in marks)
    name = f"Of {RIGHT:,} right calculations of three patterns, those with a line not called right"
    yield Figure(name, wronged, "", must=0)

    least = min(map(_share_named, MISTAKES))
    yield Figure("Lines on which the least-named mistake is named", least, "% right", must=95)

    for idler in IDLERS:
        scores = []
        for seed in range(EACH_IDLER):
            run = homework(seed)
            marks = bpviz.check(run, idle_rows(idler, run, seed))
            scores.append(100 * sum(mark.verdict in CREDITED for mark in marks) / len(marks))
        yield Figure(f"The best of {EACH_IDLER} sheets of {idler}", max(scores), "%", must=10)


def _share_named(mistake: str) -> float:
    (lowest, quantities), named = MISTAKES[mistake], Counter[bool]()
    for seed in range(EACH_MISTAKE):
        chance = random.Random(seed)
        student = Student(
            seed, mix=chance.choice([0, 0.5]), mistake=mistake, on=chance.choice(quantities)
        )
        student.inside = True
        problem = exercise(chance.randint(lowest, 3), chance.randrange(40))
        marks = problem.mark(
            {Quantity(*line): text for line, text in student.solve(problem).items()}
        )
        named.update(marks[Quantity(*line)].mistake == mistake for line in student.blundered)
    return 100 * named[True] / named.total()
