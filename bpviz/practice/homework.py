"""A problem from a lecturer's slide, typed one number to a box, and the experiment that it is."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import given_patterns
from bpviz.engine.first_weights import count_weights
from bpviz.engine.plan import Experiment, Plan, make_plan, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.update_rule import UpdateRule
from bpviz.errors import InputError, quoted
from bpviz.explain.boxes import as_text
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.fields import Whole
from bpviz.locales import say
from bpviz.locales.numbers import network_shape, parse_number, with_decimal_mark
from bpviz.practice.exercises import MOST_WEIGHTS
from bpviz.sources.typed import with_typed_patterns, write_typed

MOST_PATTERNS = 8
INPUTS, TARGETS = 0, -1
PATTERNS = Whole(1, 1, MOST_PATTERNS).named("patterns")
CHOICES = ("hidden_activation", "output_activation", "bias", "loss")
AS_TYPED = {"scaling": "none", "order": "given", "train_fraction": 1, "l2": 0}

Texts = Mapping[str, str]  # what was typed, by a key of `blank` or of a Box


class Box(NamedTuple):
    table: int  # INPUTS, TARGETS, or the layer whose weights it holds
    row: int
    column: int
    label: str

    @property
    def key(self) -> str:
        return f"{self.table}_{self.row}_{self.column}"


class Group(NamedTuple):
    title: str
    rows: list[list[Box]]


def setting_names(texts: Texts) -> tuple[str, ...]:
    """Those that the form asks for. The optimizer's own are typed as numbers."""
    return "optimizer", *_numbers(texts), *CHOICES


def _numbers(texts: Texts) -> list[str]:
    """`min_grad` only says when to stop, so it changes no line of a hand calculation."""
    return [name for name in _rule(texts).fields if name != "min_grad"]


def blank(texts: Texts, lang: str = "en") -> dict[str, str]:
    """What a box holds until it is typed in. Every slide gives α, so that starts empty."""
    rule = _rule(texts)
    usual = Settings(optimizer=rule.name, momentum=0).replace(**rule.defaults)
    found = {name: with_decimal_mark(usual.as_text()[name], lang) for name in setting_names(texts)}
    return found | {"shape": "2-2-1", "patterns": "1", "alpha": ""}


def _rule(texts: Texts) -> type[UpdateRule]:
    return Settings(optimizer=texts.get("optimizer", Settings.optimizer.default)).update_rule


def is_homework(experiment: Experiment) -> bool:
    """Whether the experiment could have been typed here."""
    data, weights = experiment.data, experiment.weights
    if data.task != "given" or weights is None:
        return False
    small = len(data) <= MOST_PATTERNS and sum(matrix.size for matrix in weights) <= MOST_WEIGHTS
    settings = resolve(experiment)
    usual = settings.replace(**AS_TYPED | {"batch_size": _batch(settings.update_rule)})
    return small and settings == usual


def _batch(rule: type[UpdateRule]) -> object:
    return rule.defaults.get("batch_size", 1)


def groups(texts: Texts, view: View) -> list[Group]:
    """The boxes to fill. A weight is named by its ends too: books differ on v's indexes."""
    plan = make_plan(_outline(texts))
    net, lang = NetworkShape.of(plan), view.lang
    symbols = Symbols(net, view)

    def unit(layer: int, number: int) -> str:
        return as_text(symbols(net.out(layer, number))) if number else "bias"

    def weight(layer: int, source: int, to: int) -> Box:
        symbol = as_text(symbols(net.weight(layer, source, to)))
        return Box(
            layer, source, to - 1, f"{symbol}: {unit(layer - 1, source)} → {unit(layer, to)}"
        )

    names = [(INPUTS, i, unit(0, i)) for i in net.units(0)]
    names += [(TARGETS, k, as_text(symbols(net.target(k)))) for k in net.units(net.last)]
    found = [
        Group(
            say("practice.homework.pattern", lang, number=row + 1),
            [[Box(table, row, number - 1, name) for table, number, name in names]],
        )
        for row in range(len(plan.experiment.data))
    ]
    for layer in range(1, net.last + 1):
        sources = [0] * (net.bias != "none") + [*net.units(layer - 1)]
        units = ", ".join(unit(layer, to) for to in net.units(layer))
        rows = [[weight(layer, source, to) for to in net.units(layer)] for source in sources]
        found.append(Group(say("practice.homework.weights", lang, units=units), rows))
    return found


def read_homework(texts: Texts, view: View) -> Experiment:
    """Raises InputError, which names the first box that is empty or not a number."""
    texts, outline = {**blank(texts), **texts}, _outline(texts)
    labels = {name: say(f"settings.label.{name}", view.lang) for name in _numbers(texts)}
    rates = {name: _number(texts[name], label, math.inf) for name, label in labels.items()}
    tables = _tables(outline)
    for title, rows in groups(texts, view):
        for box in (box for row in rows for box in row):
            name = box.label if box.table > 0 else f"{title}, {box.label}"
            tables[box.table][box.row, box.column] = _number(texts.get(box.key, ""), name)
    x, t, *weights = tables.values()
    filled = with_typed_patterns(outline.with_settings(**rates), x, t)
    return make_plan(replace(filled, weights=tuple(weights))).experiment


def write_homework(plan: Plan, lang: str) -> dict[str, str]:
    """The texts from which `read_homework` makes this experiment."""

    def typed(number: float) -> str:
        return write_typed(np.array([[number]]), lang)

    texts = {"shape": network_shape(plan.sizes), "patterns": str(len(plan.experiment.data))}
    for name in setting_names({"optimizer": plan.settings.optimizer}):
        value = getattr(plan.settings, name)
        texts[name] = value if isinstance(value, str) else typed(value)
    for n, table in _tables(plan.experiment).items():
        for (row, column), number in np.ndenumerate(table):
            texts[Box(n, row, column, "").key] = typed(number)
    return texts


def _outline(texts: Texts) -> Experiment:
    """The network that the texts describe, with stand-ins for its numbers."""
    texts = {**blank(texts), **texts}
    sizes, count = _sizes(texts["shape"]), PATTERNS.check(texts["patterns"])
    x, t = np.zeros((count, sizes[0])), np.zeros((count, sizes[-1]))
    t[:, 0] = 1  # softmax needs targets that add up to 1
    data = given_patterns(x, t)
    settings = Settings(
        hidden=sizes[1:-1], **{name: texts[name] for name in ("optimizer", *CHOICES)}
    )
    weights = tuple(np.zeros((sources + 1, units)) for sources, units in pairwise(sizes))
    return replace(with_typed_patterns(Experiment(data, settings), x, t), weights=weights)


def _sizes(shape: str) -> tuple[int, ...]:
    parts = re.split(r"[-–−x×:;,.\s]+", shape.strip().lower())
    if len(parts) < 3 or not all(re.fullmatch(r"[1-9][0-9]{0,2}", part) for part in parts):
        raise InputError("practice.homework.bad_shape", shape=quoted(shape))
    sizes = tuple(map(int, parts))
    count = count_weights(sizes)
    if count > MOST_WEIGHTS:
        raise InputError("practice.homework.too_large", count=count, most=MOST_WEIGHTS)
    return sizes


def _tables(experiment: Experiment) -> dict[int, Floats]:
    tables = {INPUTS: experiment.data.inputs, TARGETS: experiment.data.targets}
    tables |= dict(enumerate(experiment.weights or (), start=1))
    return {key: table.copy() for key, table in tables.items()}


def _number(text: str, name: str, largest: float = 1e9) -> float:
    if not text.strip():
        raise InputError("practice.homework.empty", name=name)
    number = parse_number(text)
    if number is None or not abs(number) <= largest:
        raise InputError("practice.homework.not_a_number", name=name, text=quoted(text))
    return number
