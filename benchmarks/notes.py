"""The Train page's notes, followed on seeded runs."""

from collections.abc import Iterator

from benchmarks.figure import Figure
from tests.insight.advice import any_experiment, followed, is_reversed

RUNS = 500


def figures() -> Iterator[Figure]:
    steps = [step for seed in range(RUNS) for step in followed(any_experiment(seed))]
    name = f"Of {len(steps)} pieces of advice on {RUNS} runs, those that led to their opposite"
    yield Figure(name, sum(is_reversed(*step) for step in steps), "", must=0)
