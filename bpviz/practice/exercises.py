"""Exercises: small networks with friendly numbers, in which each mistake gives its own number."""

import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import combinations, count, islice, pairwise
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
TRIES, FEW_TRIES = 60, 8  # few, where some mistakes are bound to look alike
NEAR_KINK = 0.05  # of ReLU, where a rounded sum might switch a unit on or off
MOST_WEIGHTS, MOST_PATTERNS = 60, 8  # of an experiment that is to be worked by hand

Texts = Mapping[Quantity, str]  # what is written on each line


class Level(NamedTuple):
    sizes: tuple[int, int, int]
    settings: Settings
    alphas: tuple[float, ...] = (0.3, 0.4, 0.5, 0.6)
    momenta: tuple[float, ...] = ()
    pattern: int = 1  # the second gives momentum a last Δ, and Adam its moments
    tries: int = TRIES


_CLASSIFIER = Settings(hidden_activation="relu", output_activation="softmax", loss="cross_entropy")

# A sheet names its exercise by level and draw, so a level and `_drawn` must never change.
LEVELS = {
    1: Level((2, 2, 1), Settings(hidden_activation="sigmoid")),
    2: Level((2, 2, 2), Settings(hidden_activation="bipolar_sigmoid")),
    3: Level(
        (2, 2, 2),
        Settings(hidden_activation="tanh", scaling="minmax"),
        momenta=(0.5, 0.7, 0.8, 0.9),
        pattern=2,
    ),
    4: Level((2, 3, 2), _CLASSIFIER, tries=FEW_TRIES),
    5: Level((2, 1, 1), Settings(optimizer="adam"), (0.05, 0.1, 0.2), pattern=2, tries=FEW_TRIES),
}
LEVEL = Whole(1, 1, len(LEVELS)).named("level")
_STREAMS_A_DRAW = 3  # as many as there were levels when the first codes were printed
_TENTHS = [n / 10 for n in range(-9, 10) if abs(n) > 1]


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
    first, scored = _first_draw(seed), []
    draws = (_drawn(level, draw) for draw in count(first))
    for drawn in islice(filter(_suits_its_level, draws), LEVELS[level].tries):
        scored.append((lookalikes(drawn), drawn))
        if scored[-1][0] == 0:
            break
    return min(scored, key=lambda pair: pair[0])[1]


def with_own_weights(problem: Experiment, seed: str) -> Experiment:
    """The problem with other first weights: of some draws, one with the fewest idle lines."""
    plan, best = make_plan(problem), []
    bits = seeds.stream(_first_draw(seed), seeds.FIRST_WEIGHTS)
    for _ in range(FEW_TRIES):
        weights = tuple(_some(bits, _TENTHS, *m.shape) for m in plan.first_weights.matrices)
        for matrix in weights if plan.settings.bias == "none" else ():
            matrix[0] = 0
        drawn = Exercise(replace(problem, weights=weights, saved=None))
        idle = sum(abs(drawn.key(line)) < APART for _, line in drawn.method("kholis").lines())
        best.append(((_is_near_kink(drawn), idle), drawn))
    return min(best, key=lambda pair: pair[0])[1].experiment


def from_code(code: str) -> Exercise:
    found = re.fullmatch(r"B(\d)-(\d{1,10})", code.strip().upper(), re.ASCII)
    if not found or int(found[1]) not in LEVELS:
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
    alike = 0
    for _, line in method.lines():
        results = [(name, evaluate(formula, key)) for name, formula in mistaken(method, line)]
        pairs = combinations([("right", key(line)), *results], 2)
        alike += sum(one != other and abs(a - b) < APART for (one, a), (other, b) in pairs)
    return alike


def _first_draw(seed: int | str) -> int:
    return int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:4])


def _relu_sums(drawn: Exercise) -> Floats:
    net, layers = NetworkShape.of(drawn.run.plan), enumerate(drawn.key.trace.layers, start=1)
    return np.array([s for n, layer in layers if net.activation(n) == "relu" for s in layer.net_in])


def _is_near_kink(drawn: Exercise) -> bool:
    return bool((abs(_relu_sums(drawn)) < NEAR_KINK).any())


def _suits_its_level(drawn: Exercise) -> bool:
    """One ReLU unit is off, to show what that does. Adam's first step can miss the tenths."""
    if drawn.run.settings.optimizer == "adam":
        weights = [layer.weights for layer in drawn.key.trace.layers]
        return all(np.allclose(matrix, matrix.round(1), rtol=0, atol=1e-11) for matrix in weights)
    sums = _relu_sums(drawn)
    return not sums.size or ((sums < 0).sum() == 1 and not _is_near_kink(drawn))


def _some(bits: np.random.PCG64, options: Sequence[float], *shape: int) -> Floats:
    """No option twice while others are left, so that a wrong answer shows which was used."""
    size = math.prod(shape)
    rounds = [np.argsort(bits.random_raw(len(options))) for _ in range(0, size, len(options))]
    return np.array(options, np.float64)[np.concatenate(rounds)[:size]].reshape(shape)


def _drawn(level: int, draw: int) -> Exercise:
    sizes, own_settings, alphas, momenta, pattern, _ = LEVELS[level]
    some = partial(_some, seeds.stream(draw * _STREAMS_A_DRAW + level, seeds.SAMPLE))
    weights = tuple(some(_TENTHS, sources + 1, units) for sources, units in pairwise(sizes))
    inputs = some([0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], 2, sizes[0])
    targets = np.vstack([some([0, 1], 1, sizes[-1]) for _ in range(4)])
    settings = Settings(
        alpha=float(some(alphas, 1)[0]),
        momentum=float(some(momenta, 1)[0]) if momenta else 0,
        scaling="none",
        order="given",
        train_fraction=1,
    )
    settings |= own_settings
    if settings.scaling == "minmax":  # two more rows hold each input's least and greatest value
        least, spread = some([2, 4, 5, 10, 20], sizes[0]), some([10, 20, 50], sizes[0])
        inputs = (least + spread * np.vstack([inputs, [0] * sizes[0], [1] * sizes[0]])).round(6)
    else:
        inputs, targets = inputs[:pattern], targets[:pattern]
    experiment = Experiment(given_patterns(inputs, targets), settings, weights)
    if pattern == 2:  # so that the second pattern meets `weights`
        experiment = replace(experiment, weights=rewound(make_plan(experiment), weights))
    return Exercise(experiment, pattern, f"B{level}-{draw}")
