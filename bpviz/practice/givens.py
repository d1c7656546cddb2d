"""An exercise's statement: its notation, its settings, and the numbers that it gives."""

from typing import NamedTuple

from bpviz.explain.blueprint import ALPHA, L2, MOMENTUM, kind
from bpviz.explain.boxes import Box, Token
from bpviz.explain.tree import Quantity, operands
from bpviz.explain.view import View
from bpviz.locales import Message, say
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Equation, Tutor
from bpviz.practice.paper import GIVEN_DECIMALS


class Statement(NamedTuple):
    sentence: str
    conventions: list[Equation]  # E and the update, which books write with differing signs
    groups: list[list[Equation]]  # "symbol = number", in rows that belong together


def statement(exercise: Exercise, view: View) -> Statement:
    method = exercise.method(view.notation)
    net = method.net
    tutor = Tutor(method, exercise.key, view.replace(decimals=max(view.decimals, GIVEN_DECIMALS)))
    sentence = say(
        "practice.statement",
        view.lang,
        shape="-".join(map(str, net.sizes)),
        hidden=Message(f"settings.option.{net.hidden_activation}"),
        output=Message(f"settings.option.{net.output_activation}"),
        notation=view.notation.title(),
    )
    weight = net.weight(net.last, 1, 1, "W_new")
    signed = net.delta(net.last, 1) if view.notation == "kholis" else weight
    conventions = [tutor.formula(line)[:2] for line in (Quantity("E", net.last), signed)]

    lines = [line for _, line in method.lines()]
    used = (q for line in lines for q in operands(method.formula(line) or line))
    groups: dict[tuple[int, int, str], list[Equation]] = {}
    for q in sorted({q for q in used if q not in lines}, key=_place):
        number: Box = Token("number", tutor.figure(q))
        groups.setdefault(_place(q)[:3], []).append([[tutor.symbols(q)], [number]])
    return Statement(sentence, conventions, list(groups.values()))


def _place(q: Quantity) -> tuple[int, int, str, bool, int, int, str]:
    """The pattern and the rates come first, then the weights, then what the past left behind."""
    name, unit, source = kind(q), int(q.unit or 0), int(q.source or 0)
    if name in ("raw", "min", "max", "mean", "sd"):
        return 0, q.layer, "", False, unit, name != "raw", "" if name == "min" else name
    if q.source is None:
        return 1, 0, "", q in (ALPHA, MOMENTUM, L2), q.layer, unit, name
    return 2 if name == "W" else 3, q.layer, name, False, unit, source, ""
