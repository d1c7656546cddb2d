"""Numbers as people read and type them: with a point in English and a comma in Indonesian."""

import math
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

MINUS = "−"
MAX_DECIMALS = 10
GROUPED, WRITTEN_OUT = 10_000, 1e15  # amounts between these have separators and no power of ten
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_AS_TYPED = str.maketrans("−–—‐‑⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹×·⋅", "------+0123456789xxx")
_DIGITS = r"(?:\d++[.,]?\d*+|[.,]\d++)"
_TYPED_NUMBER = re.compile(
    rf"(?P<open>\( ?)?(?P<sign>[+-]?) ?(?P<digits>{_DIGITS})"
    rf"(?:[eE](?P<e>[+-]?\d++)| ?/ ?(?P<divisor>{_DIGITS})"
    r"| ?[xX*] ?10 ?(?:(?:\^|\*\*) ?|(?=-))[({]?(?P<power>[+-]? ?\d++)[)}]?)?(?(open) ?\))",
    re.ASCII,
)
_RAISED = re.compile("[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SCHOOL_ROUNDING = Context(prec=40, rounding=ROUND_HALF_UP)


def network_shape(sizes: Iterable[int]) -> str:
    """The units in each layer, as in "4-2-3"."""
    return "-".join(map(str, sizes))


def round_half_up(value: float, decimals: int) -> Decimal:
    """Round as at school. In binary 0.125 would go to 0.12, and 0.3775 may be 0.37749999…"""
    return Decimal(f"{value:.15g}").quantize(Decimal(1).scaleb(-decimals), context=_SCHOOL_ROUNDING)


def rounded_number(value: float, decimals: int, lang: str) -> str:
    """`value` to `decimals` places. One that would keep under two digits gets a power of ten."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else _localise("∞" if value > 0 else "-∞", lang)
    if value == 0:
        return "0"
    if 10.0 ** -max(decimals - 1, 2) <= abs(value) < 1e7:
        rounded = round_half_up(value, decimals)
        if rounded:
            return _localise(f"{rounded:f}", lang)
    return _with_power(f"{value:.{max(decimals - 2, 1)}e}", lang)


def amount(value: float, decimals: int, lang: str, places: int | None = None) -> str:
    """A value in the user's own units. Money is written out, and grouped: 1,237,000,000.

    `places` is for a column whose amounts are to share their number of decimals.
    """
    if not abs(value) < WRITTEN_OUT or (places is None and abs(value) < GROUPED):
        return rounded_number(value, decimals, lang)
    rounded = round_half_up(
        value + 0.0, amount_decimals(value, decimals) if places is None else places
    )
    return _localise(f"{rounded:,f}" if abs(rounded) >= GROUPED else f"{rounded:f}", lang)


def amount_decimals(value: float, decimals: int) -> int:
    """One fewer for each digit past the fourth: nobody reads the cents of a house."""
    return max(0, decimals - max(0, len(f"{abs(value):.0f}") - 4))


def power_of_ten(value: float, lang: str) -> str:
    """A round number, such as 10⁻⁶ or 2.5×10¹⁴."""
    mantissa, exponent = f"{value:.9e}".split("e")
    return _with_power(f"{float(mantissa):.10g}e{exponent}", lang).removeprefix("1×")


def leading_zeros(value: float) -> int:
    """How many zeros stand between the point and the first digit: 2 for 0.005."""
    return max(0, -math.floor(math.log10(abs(value))) - 1) if 0 < abs(value) < 1 else 0


def significant_number(value: float, digits: int, lang: str) -> str:
    """A number below 1, to so many significant digits: 0.001234, and below that 1.234×10⁻⁴."""
    zeros = leading_zeros(value)
    rounded = round_half_up(value, digits + zeros)
    if zeros < 3:
        return _localise(f"{rounded:f}", lang)
    return _with_power(f"{rounded:.{digits - 1}e}", lang)


def plain_number(value: float, lang: str) -> str:
    """A count or a typed setting, with no digits added: 0.2, 105, 10,000."""
    if isinstance(value, int):
        return _localise(f"{value:,}" if abs(value) > 9999 else str(value), lang)
    if not math.isfinite(value):
        return rounded_number(value, 0, lang)
    text = f"{value + 0.0:.12g}"
    return _with_power(text, lang) if "e" in text else _localise(text, lang)


def int_if_whole(value: float) -> float:
    """So that it is written as a count: 58 and not 58.0000, and 1,100,000 with its separators."""
    return int(value) if float(value).is_integer() and abs(value) < WRITTEN_OUT else float(value)


def with_decimal_mark(text: str, lang: str) -> str:
    """For text whose only points are decimal points."""
    return text.replace(".", ",") if lang == "id" else text


def list_separator(lang: str) -> str:
    """Between numbers, as in max(0, a). Where the comma is the decimal mark, it is a semicolon."""
    return "; " if lang == "id" else ", "


class Typed(NamedTuple):
    value: float
    decimals: float | None  # 6 for 9.97×10⁻⁴; a fraction has none


def read_number(text: str) -> Typed | None:
    """What every box reads: 0,25, − 0.25, (−0.25), 1/4, 2.5e-1, 2.5×10⁻¹ or 2.5x10^-1."""
    if not text.isascii():
        text = _RAISED.sub(r"^\g<0>", text).translate(_AS_TYPED)
    found = _TYPED_NUMBER.fullmatch(" ".join(text.replace(",", ".").split()))
    if not found:
        return None
    power = (found["e"] or found["power"] or "0").replace(" ", "")
    value = float(f"{found['sign']}{found['digits']}e{power}")
    if found["divisor"]:
        return Typed(value / divisor, None) if (divisor := float(found["divisor"])) else None
    return Typed(value, len(found["digits"].partition(".")[2]) - float(power))


def parse_number(text: str) -> float | None:
    """The value of a typed number; None if it is not one."""
    typed = read_number(text)
    return typed.value if typed else None


def _with_power(text: str, lang: str) -> str:
    mantissa, exponent = text.split("e")
    return f"{_localise(mantissa, lang)}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def _localise(text: str, lang: str) -> str:
    if lang == "id":
        text = text.replace(",", "_").replace(".", ",").replace("_", ".")
    return text.replace("-", MINUS)
