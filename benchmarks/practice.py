"""Marking one answer, and making and marking a class's worksheets, at the hardest level."""

import random
import time
from collections.abc import Iterator
from itertools import islice

import bpviz
from benchmarks.figure import Figure, seconds
from bpviz.algebra.tree import Quantity
from bpviz.practice import exercise, mark_class
from bpviz.practice.answers import MAX_ANSWERS
from bpviz.practice.worksheets import worksheets
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import MISTAKES, Student

LEVEL, CLASS = 3, [f"2110{number:03}" for number in range(40)]


def figures() -> Iterator[Figure]:
    problem = exercise(LEVEL, 1)
    work = Student(1, mistake="updated_weight", on="delta_in").solve(problem)
    whole = {Quantity(*line): text for line, text in work.items()}
    alone = {Quantity("V_new", 1, 1, 1): "0.1234"}  # every line before it is a suspect
    for name, sheet in (("a full sheet", whole), ("a lone wrong last line", alone)):
        took = seconds(lambda sheet=sheet: problem.mark(sheet))
        yield Figure(f"Mark one answer, on {name}", 1000 * took, "ms", must=100)

    def make() -> bytes:
        exercise.cache_clear()
        return worksheets(CLASS, LEVEL)

    yield Figure("Make forty worksheets", seconds(make, 1), "s", must=10)

    mistakes = [(name, lines[0]) for name, (_, lines) in MISTAKES.items()] * 3
    files = [
        (name, filled(blank, Student(name, skip=0.2, mistake=mistake, on=line)))
        for (name, blank), (mistake, line) in zip(blank_sheets(make()), mistakes, strict=False)
    ]
    yield Figure("Mark forty answer sheets", seconds(lambda: mark_class(files), 3), "s", must=10)

    run = bpviz.train(bpviz.load("iris"))
    table = [row for trace in run.traces([1]) for row in trace.to_frame().to_dict("records")]
    took = seconds(lambda: bpviz.check(run, table), 3)
    yield Figure("Check a program's trace of one Iris epoch", took, "s")

    yield _all_wrong("every line of 4-4-3", hidden=4, ending="")
    yield _all_wrong("only the new weights of 4-24-3", hidden=24, ending="_new")


def _all_wrong(what: str, hidden: int, ending: str) -> Figure:
    chance = random.Random(1)
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(hidden=hidden, max_epochs=4))
    rows = (row for trace in run.traces(range(1, 5)) for row in trace.to_frame().to_dict("records"))
    asked = islice((row for row in rows if row["quantity"].endswith(ending)), MAX_ANSWERS)
    wrong = [row | {"value": f"{chance.uniform(-1, 1):.4f}"} for row in asked]
    start = time.process_time()
    name = f"CPU time to check {len(bpviz.check(run, wrong)):,} wrong answers: {what}"
    return Figure(name, time.process_time() - start, "s", must=10, goal=3)
