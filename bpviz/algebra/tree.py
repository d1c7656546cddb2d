"""Expression trees over named quantities. Every formula that bpviz shows is one of these.

A tree holds no numbers. It is read with a `Values` function that looks each quantity up, so one
tree serves every pattern of a run.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

Index = int | str  # a unit's number, or the letter that stands for any unit


class Expr:
    def __add__(self, other: "Expr | float") -> "Binary":
        return Binary("+", self, _expr(other))

    def __sub__(self, other: "Expr | float") -> "Binary":
        return Binary("-", self, _expr(other))

    def __mul__(self, other: "Expr | float") -> "Binary":
        return Binary("*", self, _expr(other))

    def __truediv__(self, other: "Expr | float") -> "Binary":
        return Binary("/", self, _expr(other))

    def __pow__(self, other: "Expr | float") -> "Binary":
        return Binary("^", self, _expr(other))

    def __neg__(self) -> "Call":
        return Call("neg", self)


@dataclass(frozen=True)
class Quantity(Expr):
    """One number, named as in the trace table."""

    name: str
    layer: int = 0
    source: Index | None = None
    unit: Index | None = None

    def renamed(self, name: str) -> "Quantity":
        return Quantity(name, self.layer, self.source, self.unit)


@dataclass(frozen=True)
class Constant(Expr):
    value: float


@dataclass(frozen=True)
class Binary(Expr):
    operator: str  # a key of OPERATORS
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Call(Expr):
    function: str  # a key of FUNCTIONS
    argument: Expr


@dataclass(frozen=True)
class Sum(Expr):
    """Σ over `index`. `general` is the term written with that letter; `terms` count from 1."""

    index: str
    general: Expr
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Applied(Expr):
    """f(argument) or f′(argument), together with what it works out to."""

    name: str
    argument: Expr
    definition: Expr


@dataclass(frozen=True)
class Term(Expr):
    """A part of a sum that is shown with a label and a result of its own, such as momentum."""

    label: str
    body: Expr


Values = Callable[[Quantity], float]

ZERO, ONE, TWO = Constant(0), Constant(1), Constant(2)
HALF = Binary("/", ONE, TWO)

OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": np.divide,  # NumPy gives ∞ where Python would raise, as the kernel does
    "^": np.float_power,
    "min": np.minimum,
    "max": np.maximum,
}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "neg": operator.neg,
    "exp": np.exp,
    "ln": np.log,
    "sqrt": np.sqrt,
    "abs": abs,
    "sign": np.sign,
    "tanh": math.tanh,
    "relu": lambda x: 0.0 if x <= 0 else x,
    "step": lambda x: 1.0 if x > 0 else 0.0,
}


def sum_over(index: str, count: int, term: Callable[[Index], Expr]) -> Sum:
    return Sum(index, term(index), tuple(term(n) for n in range(1, count + 1)))


def evaluate(expr: Expr, values: Values) -> float:
    if isinstance(expr, Quantity):  # the commonest case, and entering errstate is slow
        return values(expr)
    with np.errstate(all="ignore"):
        return float(_evaluate(expr, values))


def _evaluate(expr: Expr, values: Values) -> float:
    match expr:
        case Quantity():
            return values(expr)
        case Constant(value):
            return value
        case Binary(symbol, left, right):
            return OPERATORS[symbol](_evaluate(left, values), _evaluate(right, values))
        case Call(function, argument):
            return FUNCTIONS[function](_evaluate(argument, values))
    return sum(_evaluate(child, values) for child in children(expr))


def children(expr: Expr) -> Iterable[Expr]:
    """The parts that an expression's value is made from."""
    match expr:
        case Binary(_, left, right):
            return left, right
        case Call(_, inner) | Applied(_, _, inner) | Term(_, inner):
            return (inner,)
        case Sum(terms=terms):
            return terms
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    for child in children(expr):
        yield from walk(child)


def operands(expr: Expr) -> list[Quantity]:
    """The quantities that an expression reads, each once, from left to right."""
    return list(dict.fromkeys(node for node in walk(expr) if isinstance(node, Quantity)))


def rewrite(expr: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """A copy with `rule` applied to every node, the leaves first."""
    match expr:
        case Binary(symbol, left, right):
            expr = Binary(symbol, rewrite(left, rule), rewrite(right, rule))
        case Call(function, argument):
            expr = Call(function, rewrite(argument, rule))
        case Sum(index, general, terms):
            expr = Sum(index, rewrite(general, rule), tuple(rewrite(t, rule) for t in terms))
        case Applied(definition=definition):
            expr = replace(expr, definition=rewrite(definition, rule))
        case Term(label, body):
            expr = Term(label, rewrite(body, rule))
    return rule(expr)


def _expr(value: Expr | float) -> Expr:
    return value if isinstance(value, Expr) else Constant(value)
