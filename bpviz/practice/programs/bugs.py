"""The mistakes that programs make, each as a change to a line's tree.

Those that people also make by hand are taken from `practice/mistakes.py`. Here are the ones, and
the forms, that only arrays and batches allow. To add one, write a function under `@bug`, and its
`mistake` and `advice` in `practice.toml`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import (
    HALF,
    ONE,
    ZERO,
    Applied,
    Call,
    Expr,
    Quantity,
    Sum,
    Term,
    operands,
    walk,
)
from bpviz.explain.equations import ACTIVATION, DERIVATIVE, IN_BATCH
from bpviz.explain.network_shape import NetworkShape
from bpviz.practice import mistakes as by_hand
from bpviz.practice.mistakes import Change, swapped
from bpviz.practice.programs.lines import EVERYTHING, PATTERNS, UNITS, Formulas, Lines, total

# A mistake's name, the roles of the lines that it changes together, and the change
BUGS: list[tuple[str, list[str], Change]] = []
# No report of a real program had these, so they describe a layer but do not name its mistake.
RARE = ("bias_forgotten", "exponent_sign", "transposed")


class Suspect(NamedTuple):
    name: str
    changes: Formulas


def bug(*roles: str, name: str = "") -> Callable[[Change], Change]:
    """Registers a mistake for lines of these `Lines.sites` roles. "dW db" changes both at once."""

    def register(change: Change) -> Change:
        BUGS.extend((name or change.__name__, group.split(), change) for group in roles)
        return change

    return register


@lru_cache(maxsize=32)
def suspects(lines: Lines) -> list[Suspect]:
    """Each mistake in one layer, in all hidden layers, and in all layers."""
    found: dict[object, Suspect] = {}
    for name, roles, change in BUGS:
        groups: dict[tuple[int, object], dict[Quantity, Expr]] = defaultdict(dict)
        for _, q, right in (site for site in lines.sites if site[0] in roles):
            extents = [q.layer, "all", *["hidden"] * (q.layer < lines.depth)]
            for form, formula in enumerate(change(q, right, lines.net)):
                for extent in extents if formula != right else ():
                    groups[form, extent][q] = formula
        for changes in groups.values():
            found.setdefault((name, *changes.items()), Suspect(name, changes))
    return sorted(found.values(), key=lambda suspect: len(suspect.changes))


bug("delta")(by_hand.derivative_left_out)
bug("delta")(by_hand.activation_twice)
bug("delta", "sum", "dW", "sum dW")(by_hand.sum_for_signal)
bug("back")(by_hand.updated_weight)
bug("dW")(by_hand.y_for_z)
bug("error", "cancelled")(by_hand.sign_reversed)
bug("sum")(by_hand.bias_forgotten)
bug("signal")(by_hand.exponent_sign)


def _each(name: str, expr: Expr, new: Callable[[Quantity], Expr]) -> Expr:
    return swapped(expr, {q: new(q) for q in operands(expr) if kind(q) == name})


def _slope_from_the_sum(function: str, net_in: Expr) -> Expr:
    return DERIVATIVE[function](net_in, Applied(function, net_in, ACTIVATION[function](net_in)))


@bug("delta", name="other_derivative")
def common_derivative(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    """The bipolar sigmoid's is left out: any stray ½ beside tanh would look like it."""
    forms = by_hand.other_derivative(q, right, net)
    yield from (form for form in forms if HALF not in walk(form))
    slopes = [node for node in walk(right) if isinstance(node, Applied)]
    for function in ("sigmoid", "tanh"):
        other = _slope_from_the_sum(function, net.net_in(q.layer, q.unit))
        is_own = function == net.activation(q.layer)
        yield right if is_own else swapped(right, {f: replace(f, definition=other) for f in slopes})


@bug("error", name="half")
def other_half(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    """Only the form that is a convention: no ½ in the squared error, or one in the mean of it."""
    if net.loss in ("squared", "mse"):
        yield [*by_hand.half(q, right, net)][-1]


@bug("dW", name="y_for_z")
def own_output(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    own, delta = net.out(q.layer, 1), net.as_kind(q, "dE_dnet")
    yield swapped(right, {net.out(q.layer - 1, 1): own})
    yield total(PATTERNS, Term("each", delta * own)) / IN_BATCH  # * for @, spread over the inputs


@bug("back", "dW db", name="sign_reversed")
def minus_sign(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield -right


@bug("back", name="transposed")
def not_transposed(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield _each("W", right, lambda w: Call("transpose", w))


@bug("delta", "cancelled")
def slope_times_sum(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield right * net.net_in(q.layer, q.unit)


@bug("back")
def error_passed_back(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield _each("dE_dnet", right, lambda delta: delta.renamed("dE_dout"))


@bug("back")
def gradient_for_weight(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    through_gradient = _each("W", right, lambda w: net.as_kind(w, "W_grad"))
    yield through_gradient
    yield through_gradient * IN_BATCH  # where 1/m comes only with the update


@bug("db")
def bias_not_trained(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield ZERO


@bug("db")
def bias_before_slope(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield _each("dE_dnet", right, lambda delta: delta.renamed("dE_dout"))


@bug("db")
def bias_summed_over_units(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    delta, units = net.as_kind(q, "dE_dnet"), Quantity("units", q.layer)
    yield from (total(UNITS, delta) / count for count in (IN_BATCH, units))
    yield from (total(EVERYTHING, delta) / count for count in (IN_BATCH, IN_BATCH * units))


@bug("dW db", "dW", "db")
def sum_not_mean(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield next(node for node in walk(right) if isinstance(node, Sum))


@bug("back", "cancelled", "error", "dW db", "dW", "db")
def mean_twice(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield right / IN_BATCH


@bug("signal")
def softmax_over_patterns(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    for powers in (node for node in walk(right) if isinstance(node, Sum)):
        for index in (PATTERNS, EVERYTHING):
            yield swapped(right, {powers: replace(powers, index=index)})
        yield ONE  # of a program that takes one pattern at a time


@bug("cancelled")
def softmax_slope(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    if net.output_activation == "softmax":
        net_in, y = net.net_in(q.layer, q.unit), net.out(q.layer, q.unit)
        yield right * y
        for function in sorted({"sigmoid", net.hidden_activation} - {"linear"}):
            yield right * DERIVATIVE[function](net_in, y)
            yield right * _slope_from_the_sum(function, net_in)


NAMES = tuple(dict.fromkeys(name for name, _, _ in BUGS))
