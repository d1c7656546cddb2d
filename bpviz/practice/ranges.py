"""Trees read with ranges for numbers: a student may hold a figure rounded, cut off or in full."""

import math
from collections.abc import Callable
from typing import NamedTuple

from bpviz.algebra.tree import (
    FUNCTIONS,
    OPERATORS,
    Binary,
    Call,
    Constant,
    Expr,
    Quantity,
    children,
)

NOISE = 1e-7  # of a last digit, allowed because in binary, 0.29 × 100 falls just short of 29


class Range(NamedTuple):
    low: float
    high: float

    @classmethod
    def over(cls, *values: float) -> "Range":
        return cls(min(values), max(values))

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def size(self) -> float:
        return max(abs(self.low), abs(self.high))

    def gap_to(self, other: "Range") -> float:
        """0 if they overlap, and ∞ if either is not a number."""
        (a, b), (c, d) = self, other
        return math.inf if math.isnan(a + b + c + d) else max(c - b, a - d, 0.0)

    def shortened(self, decimals: int, how: str) -> "Range":
        """`how` is "round", "cut", or "any": rounded, cut or kept, at `decimals` or more."""
        scale = 10.0**decimals
        low, high = self.low * scale, self.high * scale
        if not abs(low) + abs(high) < 1e15:
            return self
        down, up = _SHORTEN[how]
        return Range(down(low) / scale, up(high) / scale)


def _cut(x: float) -> int:
    return math.trunc(x + math.copysign(NOISE, x))


_SHORTEN: dict[str, tuple[Callable[[float], int], Callable[[float], int]]] = {
    "any": (lambda x: math.floor(x + NOISE), lambda x: math.ceil(x - NOISE)),
    "round": (lambda x: round(x - NOISE), lambda x: round(x + NOISE)),  # a half may go either way
    "cut": (_cut, _cut),
}

Ranges = Callable[[Quantity], Range]


def reach(expr: Expr, ranges: Ranges) -> Range:
    """All that `expr` can come to, with nothing rounded on the way.

    Call it under `np.errstate(all="ignore")`, since a student's figures may overflow.
    """

    def part(node: Expr) -> Range:
        return ranges(node) if isinstance(node, Quantity) else from_parts(node, part)

    return part(expr)


def from_parts(expr: Expr, part: Callable[[Expr], Range]) -> Range:
    """The last operation of `expr`, on the ranges that `part` gives for its operands."""
    if isinstance(expr, Binary):  # the commonest case, and `match` is slow
        return combine(expr.operator, part(expr.left), part(expr.right))
    match expr:
        case Quantity():
            return part(expr)
        case Constant(value):
            return Range(value, value)
        case Call(function, argument):
            inner = part(argument)
            if function == "sqrt" and inner.low < inner.high / 16:
                # A step divides by this root. With 0 in its range, any step would be in reach.
                inner = Range(0.8 * inner.high, inner.high)
            turns = [0.0] if function == "abs" and inner.low < 0 < inner.high else []
            return Range.over(*(float(FUNCTIONS[function](x)) for x in (*inner, *turns)))
    lows, highs = zip(*map(part, children(expr)), strict=True)
    return Range(sum(lows), sum(highs))


def combine(symbol: str, left: Range, right: Range) -> Range:
    (a, b), (c, d) = left, right
    match symbol:
        case "+":
            return Range(a + c, b + d)
        case "-":
            return Range(a - d, b - c)
        case "*":
            ends = a * c, a * d, b * c, b * d
            return Range(min(ends), max(ends))
    turns = [0.0] if symbol == "^" and a < 0 < b else []
    return Range.over(*(float(OPERATORS[symbol](x, y)) for x in (a, b, *turns) for y in right))
