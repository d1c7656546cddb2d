"""An exercise's statement: its notation, its settings, and the numbers that it gives."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bpviz.algebra.quantities import KINDS, declared, kind
from bpviz.algebra.tree import Quantity
from bpviz.engine.settings import Settings
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.view import View
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Equation, Tutor
from bpviz.practice.method import Method
from bpviz.practice.student_paper import GIVEN_DECIMALS


class Statement(NamedTuple):
    sentence: str
    conventions: list[Equation]  # the scaling, E and the error's sign, on which books differ
    groups: list[list[Equation]]  # "symbol = number", in rows that belong together


def statement(exercise: Exercise, view: View) -> Statement:
    method = exercise.method(view.notation)
    net, notation = method.net, NOTATIONS[view.notation]
    tutor = _tutor(exercise, view)
    sentence = say(
        "practice.statement",
        view.lang,
        shape=network_shape(net.sizes),
        hidden=Message(f"settings.option.{net.hidden_activation}"),
        output=Message(f"settings.option.{net.output_activation}"),
        indexes=Message(f"practice.indexes.{'receiver' if notation.receiver_first else 'source'}"),
        notation=view.notation.title(),
    )
    shows_sign = "delta"
    if notation.derivation.by_gradient:  # within a batch, the new weight is only the old one
        shows_sign = "W_new" if net.ends_batch else "dE_dnet"
    signed = net.as_kind(net.weight(net.last, 1, 1), shows_sign)
    scaled = [Quantity("change", 0, None, 1)] * net.as_changes
    scaled += [net.out(0, 1)] * bool(net.before_scaling(0))
    conventions = [tutor.formula(line)[:2] for line in (*scaled, Quantity("E", net.last), signed)]

    given, key = _given(method), exercise.key
    if exercise.pattern == 1:  # a sentence replaces a screen of zeros
        given = [q for q in given if kind(q) == "W" or not declared(q).carried_from or key(q)]
    if exercise.pattern == 1 and net.state:
        opening = "first_step" if "dW_prev" in net.state else "first_step_moments"
        sentence = f"{say(f'practice.{opening}', view.lang)} {sentence}"
    if net.bias == "frozen":
        sentence = f"{say('practice.frozen', view.lang)} {sentence}"
    if (count := exercise.run.plan.batch_size) > 1:
        sentence = f"{say('practice.batch', view.lang, count=count)} {sentence}"
    if net.optimizer != Settings.optimizer.default:
        optimizer = Message(f"settings.option.{net.optimizer}")
        sentence = f"{say('practice.optimizer', view.lang, name=optimizer)} {sentence}"
    return Statement(sentence, conventions, _grouped(given, tutor))


def further_givens(part: Exercise, earlier: Sequence[Exercise], view: View) -> list[list[Equation]]:
    """What a later pattern adds. The weights and the rule's state are the student's own by then."""
    tutor = _tutor(part, view)
    net = tutor.method.net
    said = {(q, other.key(q)) for other in earlier for q in _given(other.method(view.notation))}
    worked = {q for other in earlier for _, q in other.method(view.notation).lines()}

    def is_new(q: Quantity) -> bool:
        if origin := declared(q).carried_from:
            return kind(q) != "W" and part.key(q) != 0 and net.as_kind(q, origin) not in worked
        return q.name in ("x", "t", "raw") or (q, part.key(q)) not in said

    return _grouped(filter(is_new, _given(tutor.method)), tutor)


def update_formulas(parts: Sequence[Exercise], view: View) -> list[Equation]:
    """One of each kind, unless the update is the textbooks' own: books differ on all others."""
    found: dict[str, Equation] = {}
    for tutor in (_tutor(part, view) for part in parts):
        net = tutor.method.net
        if net.optimizer == Settings.optimizer.default and not (net.batched or net.has_l2):
            break
        for _, line in tutor.method.lines():
            is_update = kind(line) in (*net.rule.lines, "W_sum", "W_grad_sum", "W_grad_mean")
            if is_update and line.source != 0 and line.layer == net.last and net.ends_batch:
                found.setdefault(kind(line), tutor.formula(line)[:2])
    return list(found.values())


def _tutor(exercise: Exercise, view: View) -> Tutor:
    view = view.replace(decimals=max(view.decimals, GIVEN_DECIMALS))
    return Tutor(exercise.method(view.notation), exercise.key, view)


def _given(method: Method) -> list[Quantity]:
    lines = dict.fromkeys(line for _, line in method.lines())
    used = (q for line in lines for q in method.operands(line))
    return list(dict.fromkeys(q for q in used if q not in lines))


def _grouped(given: Iterable[Quantity], tutor: Tutor) -> list[list[Equation]]:
    groups: dict[tuple[int, ...], list[Equation]] = {}
    for q in sorted(given, key=_place):
        groups.setdefault(_place(q)[:3], []).append(tutor.stated(q))
    return list(groups.values())


def _place(q: Quantity) -> tuple[int, ...]:
    """The pattern and the rates, then the weights into each unit, then their previous changes.

    The first three numbers give the group, and the others the order within it.
    """
    unit = int(q.unit or 0)
    if declared(q).shape == "column":
        return 0, q.layer, unit, list(KINDS).index(q.name)
    if q.source is None:
        return 1, 0, 0, q.unit is None, q.layer, unit
    return 2 if kind(q) == "W" else 3, q.layer, unit, int(q.source)
