"""A number as a student wrote it. Its decimals say how closely it can be judged."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from bpviz.algebra.quantities import is_small
from bpviz.algebra.tree import Quantity
from bpviz.locales.numbers import leading_zeros, read_number
from bpviz.practice.ranges import NOISE, Range

FEWEST_DECIMALS = 2  # 0.5 stands for 0.50: a spreadsheet drops the zeros
ASKED_DECIMALS = 4  # by the page and by a worksheet
LARGEST_SLIP = 9  # in the last digit
MOST_BY_HAND = 6  # more decimals than this came from a program
SINGLE_PRECISION = 3e-7  # the error allowed to a program, which may have used 32-bit numbers


@dataclass(frozen=True)
class Written:
    value: float
    decimals: int
    in_tenths: bool = False  # 0.6 for 0.55 is coarse, but it is not wrong

    @classmethod
    def read(cls, text: str) -> "Written | None":
        """None if it is not a number."""
        typed = read_number(text)
        if typed is None or not math.isfinite(typed.value):
            return None
        decimals = ASKED_DECIMALS if typed.decimals is None else typed.decimals
        return cls(typed.value, int(min(max(decimals, FEWEST_DECIMALS), 30)), typed.decimals == 1)

    @property
    def last_digit(self) -> float:
        return 10.0**-self.decimals

    @property
    def digits(self) -> int:
        """How many significant digits it has."""
        return Decimal(repr(self.value)).adjusted() + 1 + self.decimals if self.value else 0

    @cached_property
    def if_rounded(self) -> Range:
        """The numbers that round to it."""
        slack = self.last_digit * (0.5 + NOISE)
        if self.decimals > MOST_BY_HAND:
            size = abs(self.value)
            slack += min(SINGLE_PRECISION * max(size, 0.1), size / 1000) + 1e-15
        return Range(self.value - slack, self.value + slack)

    @cached_property
    def if_shortened(self) -> Range:
        """The numbers that round to it or are cut off to it."""
        almost = self.last_digit * (1 - NOISE)
        low = self.value - almost if self.value <= 0 else self.value
        high = self.value + almost if self.value >= 0 else self.value
        return Range.over(low, high, *self.if_rounded)

    def rounds(self, number: float) -> bool:
        return self.if_rounded.low <= number <= self.if_rounded.high

    def misses(self, numbers: Range) -> float:
        """By how much, counted in its last digit; 0 if one of `numbers` shortens to it."""
        return self.if_shortened.gap_to(numbers) / self.last_digit


def working_decimals(line: Quantity, written: Written) -> int:
    """Who writes a small line as 0.001234 may well have kept four decimals before it."""
    zeros = leading_zeros(written.value) if is_small(line) else 0
    return max(FEWEST_DECIMALS, written.decimals - zeros)
