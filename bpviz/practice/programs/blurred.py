"""Arrays that know how far off they may be, through 32-bit arithmetic or a short print."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Bools, Floats

MARGIN = 2.5  # times the blur; for a sum of rounding errors, over four standard deviations
UNDERFLOW = 1e-30  # a program may have 0 for what is smaller
LARGEST_POWER = 300  # of e; a sigmoid is flat long before, and its square still fits in a float


class Blurred(NamedTuple):
    value: Floats
    blur: Floats  # of the same shape

    @classmethod
    def of(cls, value: Floats | float, blur: Floats | float = 0.0) -> "Blurred":
        numbers = np.asarray(value, np.float64)
        return cls(numbers, np.broadcast_to(blur, numbers.shape))

    def moved(self, how: Callable[[Floats], Floats]) -> "Blurred":
        """Cut, turned or reshaped."""
        return Blurred(how(self.value), how(self.blur))

    @property
    def T(self) -> "Blurred":
        return Blurred(self.value.T, self.blur.T)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    def times(self, factor: float) -> "Blurred":
        return Blurred(factor * self.value, abs(factor) * self.blur)

    def allowance(self, given: "Blurred") -> Floats:
        """How far a given number may be from this worked-out one."""
        return MARGIN * self.blur + given.blur + UNDERFLOW

    def agrees(self, given: "Blurred") -> Bools:
        return np.abs(self.value - given.value) <= self.allowance(given)


def combined(operator: str, left: Blurred, right: Blurred, grain: float) -> Blurred:
    """Number by number. `grain` is the share of a result that one operation may lose."""
    (a, a_blur), (b, b_blur) = left, right
    if operator == "*":
        value, blur = a * b, np.abs(a) * b_blur + np.abs(b) * a_blur + a_blur * b_blur
    elif operator == "/":
        value = a / b
        blur = (a_blur + np.abs(value) * b_blur) / np.abs(b)
    else:
        value, blur = a + b if operator == "+" else a - b, a_blur + b_blur
    return Blurred(value, blur + grain * np.abs(value))


def through(function: str, argument: Blurred, grain: float) -> Blurred:
    x, blur = argument
    match function:
        case "exp":
            value = np.exp(np.minimum(x, LARGEST_POWER))
            return Blurred(value, value * (blur + grain))
        case "tanh":
            value = np.tanh(x)
            return Blurred(value, (1 - value**2) * blur + grain * np.abs(value))
        case "relu":
            return Blurred(np.maximum(x, 0), np.where(x < -MARGIN * blur, 0, blur))
        case "step" | "sign":  # at the corner, a program may be on either side
            value = np.sign(x) if function == "sign" else np.where(x > 0, 1.0, 0.0)
            return Blurred(value, np.where(np.abs(x) <= MARGIN * blur, 1.0, 0.0))
        case "transpose":
            return argument.T
    assert function == "neg", function
    return Blurred(-x, blur)


def over_units(left: Blurred, right: Blurred, grain: float) -> Blurred:
    """left @ right. Each weight is rounded by itself, so their errors partly cancel."""
    (a, a_blur), (b, b_blur) = left, right
    blur = np.sqrt(a**2 @ b_blur**2 + a_blur**2 @ b**2)
    return Blurred(a @ b, blur + grain * (np.abs(a) @ np.abs(b)))


def over_patterns(left: Blurred, right: Blurred, grain: float) -> Blurred:
    """left.T @ right. One rounded weight moves every pattern, so these errors add up."""
    (a, a_blur), (b, b_blur) = left, right
    lost = _lost_in_a_sum(len(a), grain) * np.abs(b)
    return Blurred(a.T @ b, np.abs(a).T @ (b_blur + lost) + a_blur.T @ np.abs(b))


def summed(terms: Blurred, axis: int | None, grain: float) -> Blurred:
    lost = _lost_in_a_sum(terms.value.size, grain) * np.abs(terms.value)
    return Blurred(terms.value, terms.blur + lost).moved(lambda a: a.sum(axis, keepdims=True))


def softmax(sums: Blurred, axis: int | None, grain: float) -> Blurred:
    x, blur = sums
    powers = np.exp(x - x.max(axis, keepdims=True))
    y = powers / powers.sum(axis, keepdims=True)
    others = (y * blur).sum(axis, keepdims=True) - y * blur
    return Blurred(y, y * ((1 - y) * blur + np.abs(others)) + 4 * grain * y)


def _lost_in_a_sum(count: int, grain: float) -> float:
    return float(grain * (1 + count**0.5 / 4))
