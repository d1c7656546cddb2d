"""The mistakes that people make, each as a change to the right formula's tree.

To add one, write a function here and its `mistake` and `advice` in `practice.toml`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Applied,
    Binary,
    Call,
    Expr,
    Quantity,
    Sum,
    Term,
    operands,
    rewrite,
    walk,
)
from bpviz.engine.rules.adam import BETA1
from bpviz.engine.rules.rmsprop import BETA2
from bpviz.engine.rules.sgd import ALPHA, MOMENTUM
from bpviz.explain.equations import ACTIVATION, DERIVATIVE
from bpviz.explain.network_shape import NetworkShape
from bpviz.practice.method import Method

# (the line, its right formula, the network) → the formulas that the mistake would give
Change = Callable[[Quantity, Expr, NetworkShape], Iterator[Expr]]
MISTAKES: dict[str, tuple[tuple[str, ...], Change]] = {}

DELTA_IN = ("delta_in", "dE_dout")  # kinds of line, by the δ rule and by the chain rule
SLOPE = ("delta", "slope")
SIGNAL = ("dW", "W_sum", "W_grad", "W_g")
STEP = ("dW", "W_new")
S_SHAPED = ("sigmoid", "bipolar_sigmoid", "tanh")


def mistake(*kinds: str) -> Callable[[Change], Change]:
    """Registers a mistake, under its function's name, for these kinds of line."""

    def register(change: Change) -> Change:
        MISTAKES[change.__name__] = kinds, change
        return change

    return register


@lru_cache(maxsize=4096)
def mistaken(method: Method, q: Quantity) -> tuple[tuple[str, Expr], ...]:
    """Every known way to get line `q` wrong: the mistake's name, and the formula that it gives."""
    right = method.formula(q)
    if right is None:
        return ()
    found = (
        (name, formula)
        for name, (kinds, change) in MISTAKES.items()
        if kind(q) in kinds
        for formula in change(q, right, method.net)
        if formula != right
    )
    return tuple(dict.fromkeys(found))


def swapped(expr: Expr, swaps: Mapping[Any, Expr]) -> Expr:
    return rewrite(expr, lambda node: swaps.get(node, node))


def without(expr: Expr, unwanted: Callable[[Expr], bool]) -> Expr:
    """With the unwanted factors and terms left out."""

    def rule(node: Expr) -> Expr:
        if not (isinstance(node, Binary) and node.operator in "+*"):
            return node
        return node.right if unwanted(node.left) else node.left if unwanted(node.right) else node

    return rewrite(expr, rule)


def _of_kind(name: str, expr: Expr) -> list[Quantity]:
    return [q for q in operands(expr) if kind(q) == name]


def _is_slope(node: Expr) -> bool:
    return isinstance(node, Applied | Quantity) and node.name in ("f′", "slope")


def _slopes(expr: Expr) -> list[Applied]:
    return [node for node in walk(expr) if isinstance(node, Applied) and _is_slope(node)]


def _roots(expr: Expr) -> list[Call]:
    return [node for node in walk(expr) if isinstance(node, Call) and node.function == "sqrt"]


@mistake(*DELTA_IN)
def updated_weight(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield swapped(right, {w: net.as_kind(w, "W_new") for w in _of_kind("W", right)})


@mistake("delta", "dE_dout", "dE_dnet")
def sign_reversed(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    t, y = q.renamed("t"), q.renamed("y")
    yield swapped(right, {t - y: y - t, y - t: t - y})


@mistake("delta", "dE_dnet")
def derivative_left_out(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield without(right, _is_slope)


@mistake(*SLOPE)
def activation_twice(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    out, function = net.out(q.layer, q.unit), net.activation(q.layer)
    if function in S_SHAPED:
        twice = {out: ACTIVATION[function](out)}
        yield swapped(right, {f: swapped(f, twice) for f in _slopes(right)})


@mistake(*SLOPE)
def other_derivative(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    for function in S_SHAPED:
        other = DERIVATIVE[function](net.net_in(q.layer, q.unit), net.out(q.layer, q.unit))
        yield swapped(right, {f: replace(f, definition=other) for f in _slopes(right)})


@mistake("out")
def other_activation(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    net_in = net.net_in(q.layer, q.unit)
    yield from (Applied("f", net_in, ACTIVATION[f](net_in)) for f in (*S_SHAPED, "linear"))


@mistake("out")
def exponent_sign(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    net_in = net.net_in(q.layer, q.unit)
    yield swapped(right, {-net_in: net_in})


@mistake("net_in")
def bias_forgotten(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield without(right, lambda node: node == net.weight(q.layer, 0, q.unit))


@mistake("net_in", "E", "dE_dout", *SLOPE, *SIGNAL)
def sum_for_signal(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    sums = {z: net.net_in(z.layer, z.unit) for z in _of_kind("out", right)}
    yield swapped(right, sums)
    yield swapped(right, {f: swapped(f, sums) for f in _slopes(right)})


@mistake(*SIGNAL)
def z_for_x(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    for x in _of_kind("x", right):
        units = (unit for unit in (q.unit, x.unit) if unit in net.units(1))
        yield from (swapped(right, {x: net.out(1, unit)}) for unit in units)


@mistake(*SLOPE, *SIGNAL)
def y_for_z(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    for z in (out for out in _of_kind("out", right) if out.layer < net.last):
        unit = q.unit if q.unit in net.units(net.last) else 1
        yield swapped(right, {z: net.out(net.last, unit)})


@mistake("net_in", *DELTA_IN)
def transposed(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    turned = {w: Quantity(w.name, w.layer, w.unit, w.source) for w in _of_kind("W", right)}
    turned = {w: other for w, other in turned.items() if w.source}
    if all(
        w.unit in net.units(w.layer) and w.source in net.units(w.layer - 1) for w in turned.values()
    ):
        yield swapped(right, turned)


@mistake(*STEP)
def alpha_left_out(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield without(right, lambda node: node == ALPHA)


@mistake(*STEP)
def momentum_left_out(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield without(right, lambda node: isinstance(node, Term) and node.label == "momentum")


@mistake(*STEP)
def momentum_on_weight(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    weight = net.as_kind(q, "W")
    yield swapped(right, dict.fromkeys(_of_kind("dW_prev", right), weight))
    if kind(q) == "W_new" and "dW_prev" in net.state:
        yield swapped(right, {weight: MOMENTUM * weight})


@mistake("W_new")
def update_reversed(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    for node in walk(right):
        if isinstance(node, Binary) and node.left == net.as_kind(q, "W"):
            opposite = Binary("-" if node.operator == "+" else "+", node.left, node.right)
            yield swapped(right, {node: opposite})


@mistake(*DELTA_IN)
def one_output_only(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    if isinstance(right, Sum) and len(right.terms) > 1:
        yield from right.terms


@mistake("E", "delta", "dE_dout")
def half(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    if q.name == "E":
        yield without(right, lambda node: node == HALF) if net.loss == "squared" else HALF * right
    elif q.layer == net.last:
        yield HALF * right
        if net.loss == "squared":
            yield TWO * right


@mistake("x", "net_in", *SIGNAL)
def unscaled_inputs(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    if q.name == "x":
        yield q.renamed("raw")
    elif net.before_scaling(0):
        yield swapped(right, {x: x.renamed("raw") for x in _of_kind("x", right)})


@mistake("W_g")
def gradient_reversed(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    minuses = (node for node in walk(right) if isinstance(node, Call) and node.function == "neg")
    yield swapped(right, {minus: minus.argument for minus in minuses})


@mistake("W_m", "W_s")
def shares_swapped(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    beta = BETA1 if kind(q) == "W_m" else BETA2
    yield swapped(right, {beta: ONE - beta, ONE - (ONE - beta): beta})


@mistake("W_s")
def square_left_out(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield swapped(right, {g**2: g for g in _of_kind("W_g", right)})


@mistake("W_m_hat", "W_s_hat", *STEP)
def correction_left_out(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    plain = {"W_m_hat": "W_m", "W_s_hat": "W_s"}
    if kind(q) in plain:
        yield net.as_kind(q, plain[kind(q)])
    else:
        yield swapped(right, {net.as_kind(q, hat): net.as_kind(q, plain[hat]) for hat in plain})


@mistake(*STEP)
def root_left_out(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield swapped(right, {root: root.argument for root in _roots(right)})


@mistake(*STEP)
def rounded_to_zero(q: Quantity, right: Expr, net: NetworkShape) -> Iterator[Expr]:
    yield swapped(right, {root: Call("sqrt", ZERO) for root in _roots(right)})
