"""An exercise's statement: its notation, its settings, and the numbers that it gives."""

from typing import NamedTuple

from bpviz.explain.blueprint import kind
from bpviz.explain.boxes import Box, Token
from bpviz.explain.tree import Quantity
from bpviz.explain.view import View
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Equation, Tutor
from bpviz.practice.student_paper import GIVEN_DECIMALS

_OF_A_COLUMN = ("raw", "min", "max", "mean", "sd")


class Statement(NamedTuple):
    sentence: str
    conventions: list[Equation]  # the scaling, E and the error's sign, on which books differ
    groups: list[list[Equation]]  # "symbol = number", in rows that belong together


def statement(exercise: Exercise, view: View) -> Statement:
    method = exercise.method(view.notation)
    net = method.net
    tutor = Tutor(method, exercise.key, view.replace(decimals=max(view.decimals, GIVEN_DECIMALS)))
    sentence = say(
        "practice.statement",
        view.lang,
        shape=network_shape(net.sizes),
        hidden=Message(f"settings.option.{net.hidden_activation}"),
        output=Message(f"settings.option.{net.output_activation}"),
        notation=view.notation.title(),
    )
    weight = net.weight(net.last, 1, 1, "W_new")
    signed = net.delta(net.last, 1) if view.notation == "kholis" else weight
    scaled = [net.out(0, 1)] * (net.input_scaling.method != "none")
    conventions = [tutor.formula(line)[:2] for line in (*scaled, Quantity("E", net.last), signed)]

    lines = [line for _, line in method.lines()]
    used = (q for line in lines for q in method.operands(line))
    given = list(dict.fromkeys(q for q in used if q not in lines))
    if exercise.pattern == 1 and net.has_momentum:  # one sentence says it, for a screen of zeros
        given = [q for q in given if not q.name.endswith("_prev")]
        sentence = f"{say('practice.first_step', view.lang)} {sentence}"
    groups: dict[tuple[int, int, int], list[Equation]] = {}
    for q in sorted(given, key=_place):
        number: Box = Token("number", tutor.figure(q))
        groups.setdefault(_place(q).group, []).append([[tutor.symbols(q)], [number]])
    return Statement(sentence, conventions, list(groups.values()))


class _Place(NamedTuple):
    group: tuple[int, int, int]
    within: tuple[int, ...]


def _place(q: Quantity) -> _Place:
    """The pattern and the rates, then the weights into each unit, then their previous changes."""
    name, unit = kind(q), int(q.unit or 0)
    if name in _OF_A_COLUMN:
        return _Place((0, q.layer, unit), (_OF_A_COLUMN.index(name),))
    if q.source is None:
        return _Place((1, 0, 0), (q.unit is None, q.layer, unit))
    return _Place((2 if name == "W" else 3, q.layer, unit), (int(q.source),))
