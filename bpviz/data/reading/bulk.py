"""A long column of numbers with thousands marks, brackets or a unit, without parsing each cell.

Cells that differ only in their digits 1 to 9 are read alike, so one of them can stand for all.
"""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import day_number
from bpviz.data.reading.grid import Stored
from bpviz.data.reading.numerals import Numeral, is_missing, read_numeral

FEWEST_CELLS = 1000
_SHAPE = bytes.maketrans(b"23456789", b"1" * 8)
_NO_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
# A float holds 15 digits exactly. Around them stand signs, brackets and units, but no exponent.
_AROUND = r"[A-Za-z$€£¥°%()/+−–.,\s-]*"
_SIMPLE = re.compile(rf"{_AROUND}([0-9][.,'’\s]?){{1,15}}{_AROUND}")


def typical_numerals(cells: Sequence[str]) -> dict[str, Numeral]:
    """One cell of each shape. Empty unless all are simple numbers in one unit, or missing."""
    if len(cells) < FEWEST_CELLS or Stored in map(type, cells):
        return {}
    shapes = _shapes(cells)
    if len(shapes) != len(cells) or any(day_number(cell.strip()) for cell in cells[:20]):
        return {}
    found = {}
    for cell in dict(zip(shapes, cells, strict=True)).values():
        if _SIMPLE.fullmatch(cell) and (numeral := read_numeral(cell)):
            found[cell] = numeral
        elif not is_missing(cell):
            return {}
    one_unit = len({n.unit for n in found.values() if n.unit or n.by_point != 0}) == 1
    one_mark = len({numeral.mark for numeral in found.values()} - {None}) <= 1
    return found if one_unit and one_mark else {}


def all_values(cells: Sequence[str], typical: Mapping[str, float]) -> Floats:
    """Each cell's digits as a whole number, over the signed power of ten that its shape has."""
    divisors = {
        shape: math.copysign(10 ** round(math.log10(whole / abs(value))) if whole else 1, value)
        for shape, whole, value in zip(
            _shapes([*typical]), _digits([*typical]), typical.values(), strict=True
        )
    }
    each: Floats = np.array([divisors.get(shape, np.nan) for shape in _shapes(cells)])
    return _digits(cells) / each


def _shapes(cells: Sequence[str]) -> list[bytes]:
    return "\n".join(cells).encode(errors="replace").translate(_SHAPE).split(b"\n")


def _digits(cells: Sequence[str]) -> Floats:
    digits = ("0" + "\n0".join(cells)).encode(errors="replace").translate(None, _NO_DIGITS)
    return np.fromstring(digits, np.int64, sep="\n").astype(np.float64)
