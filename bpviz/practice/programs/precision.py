"""How closely a program's numbers can be judged: their own digits tell."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.practice.programs.blurred import Blurred

# The share that one operation may lose. 64 bits get room for the 1e-8 that guards a division.
SINGLE, DOUBLE = 1.2e-7, 1e-9
SINGLE_DIGITS, FULL_DIGITS = 9, 14  # a 32-bit number prints no more; a 64-bit one seldom fewer
TELLING_DIGITS = 3  # an array with fewer, such as zeros, does not show how it was printed
FEWEST_DECIMALS, USUAL_PRINT = 2, 4
SAMPLE = 64  # numbers of an array whose digits are counted


class Digits(NamedTuple):
    """The most that any number of an array has."""

    decimals: int
    significant: int
    in_32_bits: bool  # long numbers, which 32 bits hold exactly

    @classmethod
    def of(cls, array: Floats) -> "Digits":
        numbers = array[np.isfinite(array) & (array != 0)]
        numbers = numbers[:: max(1, len(numbers) // SAMPLE)]
        fits = bool((numbers.astype(np.float32) == numbers).all())
        decimals, significant = _most_digits(numbers.tolist())
        if fits and significant > SINGLE_DIGITS:
            return cls(*_most_digits(list(numbers.astype(np.float32))), True)
        return cls(decimals, significant, False)

    def last_half(self, array: Floats) -> Floats:
        """Half of each number's last digit, whether it was printed as 0.0012 or as 1.2e-03."""
        power = np.floor(np.log10(np.abs(array))) + 1 - max(self.significant, TELLING_DIGITS)
        last_digit: Floats = 10.0 ** np.fmax(power, -self.decimals)
        return 0.5000001 * last_digit


class Precision(NamedTuple):
    grain: float  # SINGLE or DOUBLE
    decimals: int  # of the program's results
    printed: int  # their significant digits if they were cut short, as its inputs then may be

    @classmethod
    def of(cls, inputs: Sequence[Floats], results: Sequence[Floats]) -> "Precision":
        digits = [Digits.of(array) for array in results]
        longest = max(found.significant for found in digits)
        telling = [found.decimals for found in digits if found.significant >= TELLING_DIGITS]
        decimals = min(telling, default=max(FEWEST_DECIMALS, *(d.decimals for d in digits)))
        if not longest:  # all are 0
            return cls(SINGLE, USUAL_PRINT, printed=0)
        single = longest <= SINGLE_DIGITS or all(
            (np.abs(array - array.astype(np.float32)) <= found.last_half(array)).all()
            for array, found in zip(results, digits, strict=True)
        )
        single |= any(found.in_32_bits for found in (*digits, *map(Digits.of, inputs)))
        in_full = all(
            found.significant >= FULL_DIGITS or (found.in_32_bits and found.significant > 6)
            for found in digits
            if found.significant == longest
        )
        return cls(SINGLE if single else DOUBLE, decimals, 0 if in_full else longest)

    def result(self, array: Floats) -> Blurred:
        digits = Digits.of(array)
        if digits.significant < TELLING_DIGITS:
            digits = Digits(max(digits.decimals, self.decimals), FULL_DIGITS, False)
        stored = (SINGLE if self.grain == SINGLE else 1e-15) * np.abs(array)
        return Blurred(array, np.nan_to_num(digits.last_half(array) + stored, posinf=0))

    def input(self, array: Floats) -> Blurred:
        """A weight of 0.15 beside results with six decimals is 0.150000."""
        digits = Digits.of(array)
        if not self.printed or digits.decimals <= 0:
            return Blurred.of(array)
        if digits.decimals < USUAL_PRINT:
            significant = max(digits.significant, self.printed, USUAL_PRINT)
            digits = Digits(max(digits.decimals, self.decimals), significant, False)
        return Blurred(array, digits.last_half(array))


def _most_digits(numbers: Sequence[object]) -> tuple[int, int]:
    written = [Decimal(str(number)).normalize().as_tuple() for number in numbers]
    decimals = max((-int(number.exponent) for number in written), default=0)
    return max(decimals, 0), max((len(number.digits) for number in written), default=0)
