"""A long column of numbers with thousands marks or a unit, without parsing each cell.

Cells that differ only in their digits 1 to 9 are read alike, so one of them can stand for all.
"""

import re
import string
from collections.abc import Sequence

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import day_number
from bpviz.data.reading.grid import Stored
from bpviz.data.reading.numerals import Numeral, is_missing, read_numeral

FEWEST_CELLS = 1000
_SHAPE = str.maketrans("23456789", "1" * 8)
_SIMPLE = re.compile(r"(-?[A-Za-z$ ]*|[A-Za-z$ ]*-)\d([\d.,]*\d)?[A-Za-z% ]*", re.ASCII)
_UNIT_SIGNS = string.ascii_letters + "$% "


def typical_numerals(cells: Sequence[str]) -> dict[str, Numeral]:
    """One cell of each shape. Empty unless all are simple numbers in one unit, or missing."""
    if len(cells) < FEWEST_CELLS or Stored in map(type, cells):
        return {}
    shapes = "\n".join(cells).translate(_SHAPE).split("\n")
    if len(shapes) != len(cells) or any(day_number(cell.strip()) for cell in cells[:20]):
        return {}
    found = {}
    for cell in dict(zip(shapes, cells, strict=True)).values():
        if _SIMPLE.fullmatch(cell) and (numeral := read_numeral(cell)):
            found[cell] = numeral
        elif not is_missing(cell):
            return {}
    one_unit = len({numeral.unit for numeral in found.values()}) == 1
    one_mark = len({numeral.mark for numeral in found.values()} - {None}) <= 1
    return found if one_unit and one_mark else {}


def all_values(cells: Sequence[str], mark: str | None) -> Floats:
    """For a column that has `typical_numerals`."""
    thousands = "." if mark == "," else ","
    text = "\n".join(cells).translate(str.maketrans("", "", _UNIT_SIGNS + thousands))
    bare = text.replace(",", ".").split("\n")
    return np.array([cell if cell[-1:].isdigit() else "nan" for cell in bare], np.float64)
