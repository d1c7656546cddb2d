"""Exercises: small networks with friendly numbers, in which each mistake gives its own number."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from bpviz import seeds
from bpviz.algebra.tree import Quantity, evaluate
from bpviz.arrays import Floats
from bpviz.data.dataset import given_patterns
from bpviz.engine.plan import Experiment, make_plan
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.engine.snapshot import rewound
from bpviz.engine.train import train
from bpviz.errors import InputError, quoted
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.values import TraceValues
from bpviz.fields import Whole
from bpviz.practice.marking import mark
from bpviz.practice.marks import Answer, Mark
from bpviz.practice.method import Method, method_for
from bpviz.practice.mistakes import mistaken

APART = 0.0004  # at four decimals, further than rounding can carry a number
TRIES = 60
MOST_WEIGHTS = 60  # of an experiment that is to be worked by hand

Texts = Mapping[Quantity, str]  # what is written on each line


class Level(NamedTuple):
    sizes: tuple[int, int, int]
    hidden_activation: str
    in_training: bool = False  # raw inputs, and a second pattern, so that momentum has a last Δ


# A sheet names its exercise by level and draw, so these and `_drawn` must never change.
LEVELS = {
    1: Level((2, 2, 1), "sigmoid"),
    2: Level((2, 2, 2), "bipolar_sigmoid"),
    3: Level((2, 2, 2), "tanh", in_training=True),
}
LEVEL = Whole(1, 1, len(LEVELS)).named("level")


@dataclass(frozen=True, eq=False)
class Exercise:
    """One pattern of an experiment's first epoch."""

    experiment: Experiment
    pattern: int = 1
    code: str = ""  # "B2-4711" for draw 4711 of level 2; empty for the user's own experiment

    @cached_property
    def run(self) -> Run:
        return train(self.experiment.with_settings(max_epochs=1), progress=False)

    @cached_property
    def key(self) -> TraceValues:
        return TraceValues(self.run, self.run.trace(1, self.pattern))

    def method(self, notation: str) -> Method:
        return method_for(NetworkShape.of(self.run.plan).at(self.key.trace), notation)

    def mark(
        self, texts: Texts, notation: str = "kholis", earlier: Mapping[int, Texts] | None = None
    ) -> dict[Quantity, Mark]:
        """`earlier` has other patterns' answers, whose new weights this one may start from."""
        answers = [Answer(1, self.pattern, line, text) for line, text in texts.items()]
        for pattern in range(self.pattern - 1, 0, -1):
            if not (written := (earlier or {}).get(pattern)):
                break
            net = NetworkShape.of(self.run.plan).at(self.run.trace(1, pattern))
            lines = (line for _, line in method_for(net, notation).lines() if line in written)
            answers += [Answer(1, pattern, line, written[line]) for line in lines]
        return {found.answer.line: found for found in self.mark_all(answers, notation)}

    def mark_all(self, answers: Sequence[Answer], notation: str) -> list[Mark]:
        """A mark for each of the exercise's lines, whether it is among the answers or not."""
        given = {a.line: a for a in answers if (a.epoch, a.pattern) == (1, self.pattern)}
        lines = self.method(notation).lines()
        asked = [given.get(line) or Answer(1, self.pattern, line, "") for _, line in lines]
        before = [a for a in answers if a.epoch == 1 and 1 <= a.pattern < self.pattern]
        return mark(self.run, [*before, *asked], notation)[len(before) :]


@lru_cache(maxsize=256)
def exercise(level: int = 1, seed: int | str = 1) -> Exercise:
    """Of the draws that `seed` gives, the one in which the fewest mistakes look alike."""
    level = LEVEL.check(level)
    first = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:4])
    scored = []
    for draw in range(first, first + TRIES):
        drawn = _drawn(level, draw)
        scored.append((lookalikes(drawn), drawn))
        if scored[-1][0] == 0:
            break
    return min(scored, key=lambda pair: pair[0])[1]


def from_code(code: str) -> Exercise:
    found = re.fullmatch(r"B([1-3])-(\d{1,10})", code.strip().upper(), re.ASCII)
    if not found:
        raise InputError("practice.bad.code", code=quoted(code))
    return _drawn(int(found[1]), int(found[2]))


def own_exercise(experiment: Experiment, pattern: int = 1) -> Exercise:
    plan = make_plan(experiment)
    if plan.weight_count > MOST_WEIGHTS:
        raise InputError("practice.bad.too_large", count=plan.weight_count, most=MOST_WEIGHTS)
    return Exercise(experiment, pattern)


def lookalikes(drawn: Exercise) -> int:
    """How many pairs of results, right or mistaken, are too near to be told apart."""
    method, key = drawn.method("kholis"), lru_cache(maxsize=None)(drawn.key)
    count = 0
    for _, line in method.lines():
        results = [(name, evaluate(formula, key)) for name, formula in mistaken(method, line)]
        pairs = combinations([("right", key(line)), *results], 2)
        count += sum(one != other and abs(a - b) < APART for (one, a), (other, b) in pairs)
    return count


def _drawn(level: int, draw: int) -> Exercise:
    sizes, activation, in_training = LEVELS[level]
    bits = seeds.stream(draw * len(LEVELS) + level, seeds.SAMPLE)

    def some(options: Sequence[float], *shape: int) -> Floats:
        """No option twice, so that a wrong answer shows which number was used."""
        order = np.argsort(bits.random_raw(len(options)))
        return np.array(options, np.float64)[order[: np.prod(shape)]].reshape(shape)

    tenths = [n / 10 for n in range(-9, 10) if abs(n) > 1]
    weights = tuple(some(tenths, sources + 1, units) for sources, units in pairwise(sizes))
    inputs = some([0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], 2, sizes[0])
    targets = np.vstack([some([0, 1], 1, sizes[-1]) for _ in range(4)])
    settings = Settings(
        hidden_activation=activation,
        alpha=float(some([0.3, 0.4, 0.5, 0.6], 1)[0]),
        momentum=float(some([0.5, 0.7, 0.8, 0.9], 1)[0]) if in_training else 0,
        scaling="minmax" if in_training else "none",
        order="given",
        train_fraction=1,
    )
    if in_training:  # two more rows hold each input's least and greatest value
        least, spread = some([2, 4, 5, 10, 20], sizes[0]), some([10, 20, 50], sizes[0])
        inputs = (least + spread * np.vstack([inputs, [0] * sizes[0], [1] * sizes[0]])).round(6)
    else:
        inputs, targets = inputs[:1], targets[:1]
    data = given_patterns(inputs, targets)
    experiment, code = Experiment(data, settings, weights), f"B{level}-{draw}"
    if in_training:
        first = rewound(make_plan(experiment), weights)  # so the second pattern meets `weights`
        return Exercise(replace(experiment, weights=first), 2, code)
    return Exercise(experiment, 1, code)
