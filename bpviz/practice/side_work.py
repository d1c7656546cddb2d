"""What people round on the way through one line: an exponential, a product, a root, a sum."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from operator import mul

from bpviz.algebra.tree import ONE, TWO, Applied, Binary, Call, Constant, Expr, Quantity, Sum, Term
from bpviz.locales.numbers import leading_zeros
from bpviz.practice.ranges import Range, Ranges, combine, from_parts, reach

SETTING_DECIMALS = 4  # nobody takes 0.999² as 1.00 or 0.99


@dataclass
class AnyPart:
    """Each part of the line is rounded, cut off or kept, whatever was done with the others."""

    figures: Ranges
    decimals: int
    most_zeros: int = 0  # a small line counts its digits after these

    def line(self, expr: Expr) -> Range:
        match expr:
            case Applied(definition=inner) | Term(body=inner):
                return self.line(inner)
            case Binary("*"):
                return self._product(expr)
            case Binary("/", Constant(value), bottom) if value > 1:  # 2/a may be 2 × 1/a
                return combine("*", Range(value, value), self._part(ONE / bottom))
            case Binary("/", top, bottom):
                return combine("/", self._part(top), self._not_to_zero(bottom))
            case Call("ln"):
                return from_parts(expr, self._not_to_zero)
            case Call("tanh", x):  # it may be worked from e⁻²ˣ, from e²ˣ, or from eˣ and e⁻ˣ
                ratios = [self._part(Call("exp", -(TWO * x)))]
                for top, bottom in ((ONE, Call("exp", TWO * x)), (Call("exp", -x), Call("exp", x))):
                    ratios.append(combine("/", self._part(top), self._not_to_zero(bottom)))
                return Range.over(*(2 / (1 + end) - 1 for ratio in ratios for end in ratio))
        return from_parts(expr, self._part)

    def _part(self, expr: Expr) -> Range:
        if isinstance(expr, Quantity):
            return self.figures(expr)
        numbers = self.line(expr)
        match expr:
            case Binary("^", _, Quantity()):
                return numbers.shortened(max(self.decimals, SETTING_DECIMALS), "any")
            case Binary("+" | "-", left, right) if not (_is_figure(left) and _is_figure(right)):
                return numbers  # its terms were shortened already
            case Constant() | Call("neg"):
                return numbers
        return numbers.shortened(self._decimals_of(numbers), "any")

    def _decimals_of(self, numbers: Range) -> int:
        if not self.most_zeros:
            return self.decimals
        return self.decimals + min(self.most_zeros, leading_zeros(numbers.size))

    def _not_to_zero(self, expr: Expr) -> Range:
        """With 0 in a divisor's range, any result would be in reach."""
        rounded = self._part(expr)
        if min(map(abs, rounded)) > rounded.width / 2:
            return rounded
        return reach(expr, self.figures)

    def _product(self, expr: Expr) -> Range:
        """Factors are taken in any order. What a rounding loses is multiplied by those to come."""
        factors = [self._part(factor) for factor in _factors(expr)]
        product = reduce(lambda left, right: combine("*", left, right), factors)
        sizes = sorted((f.size for f in factors if f != (1, 1)), reverse=True)
        if len(sizes) < 3 or not product.size:
            return product
        lost = sum(accumulate(sizes[:-2], mul)) * 10.0 ** -self._decimals_of(product)
        low, high = product  # cutting off loses a whole digit, but only towards 0
        return Range(
            max(low - lost, 0) if low > 0 else low - lost / 2,
            min(high + lost, 0) if high < 0 else high + lost / 2,
        )


@dataclass
class NotedParts:
    """All the parts of one sort are shortened alike, and the rest is kept."""

    figures: Ranges
    decimals: int
    how: str
    sort: str  # "terms": f′ and each term of a sum; "functions": exp, ln and √; "e": e itself

    def line(self, expr: Expr) -> Range:
        match self.sort, expr:
            case "terms", Sum() | Term() | Applied("f′"):
                return from_parts(expr, lambda part: self._shorten(self.line(part)))
            case "functions", Call("exp" | "ln" | "sqrt"):
                return self._shorten(from_parts(expr, self.line))
            case "e", Call("exp", power):
                return combine("^", self._shorten(Range.over(math.e)), self.line(power))
        return self.figures(expr) if isinstance(expr, Quantity) else from_parts(expr, self.line)

    def _shorten(self, numbers: Range) -> Range:
        return numbers.shortened(self.decimals, self.how)


def _is_figure(expr: Expr) -> bool:
    return isinstance(expr, Quantity | Constant)


def _factors(expr: Expr) -> Iterator[Expr]:
    match expr:
        case Binary("*", left, right):
            yield from _factors(left)
            yield from _factors(right)
        case Applied(definition=Binary("*") as inner):
            yield from _factors(inner)
        case _:
            yield expr
