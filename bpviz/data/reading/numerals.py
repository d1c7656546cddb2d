"""Numbers as they stand in cells: 5,1 or 1.234.567 or Rp 5.000 or 4.01 %."""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.reading.grid import Stored
from bpviz.data.reading.packed import BETWEEN

MARKS = {"point": ".", "comma": ","}

_MISSING = {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "?", "-", "--", "–", "—"}
_MISSING_NUMBER = {"none", "nil", "missing", "kosong", "tidak ada", ".", "..", "...", "…", "_"}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|div/0!|value!|ref!|name\?|num!|null!)")
_NUMERAL = re.compile(
    r"\s*+'?(?P<open>\()?(?P<sign>[+-]?) ?(?P<currency>rp\.?|idr|usd|us\$|[$€£¥])? ?(?P<late>-?)"
    r"(?P<digits>[.,]?\d[\d.,' ]{0,60}?)(?<! )(?P<power>e[+-]?\d{1,4})?(?:[.,]-|(?P<last>-))?"
    r" ?(?P<unit>[%$€£℃]|°[cf]?|[a-zµμ]{1,6}(?:/[a-z]{1,5})?(?:(?<=m)[23²³])?)?"
    r"(?(open)\))(?: ?\*+\)?)?\s*+",  # stars point to a footnote
    re.ASCII | re.IGNORECASE,
)
_WITH_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?"),
}
# Both tables leave every character in its place. Python reads 1_234 as a number.
_AS_PYTHON = {".": str.maketrans(",' ", "___"), ",": str.maketrans(",.' ", ".___")}
_AS_TYPED = str.maketrans("−–’\u00a0\u2007\u2009\u202f\u3000", "--'     ")
_AS_TYPED |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_ONES = bytes.maketrans(b"23456789", b"1" * 8)


class Numeral(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. One may be None."""

    by_point: float | None
    by_comma: float | None
    unit: str
    digits: slice  # where they stand in the cell
    sign: float

    @property
    def mark(self) -> str | None:
        """The decimal mark that this cell shows its file to have."""
        return "," if self.by_point is None else "." if self.by_comma is None else None

    @property
    def ambiguous(self) -> bool:
        return self.mark is None and self.by_point != self.by_comma

    def value(self, mark: str | None) -> float:
        first, second = (self.by_comma, self.by_point) if mark == "," else self[:2]
        return (second or 0.0) if first is None else first


def read_numeral(cell: str) -> Numeral | None:
    found = _NUMERAL.fullmatch(_as_typed(cell))
    if not found:
        return None
    sign = -1.0 if found["open"] or "-" in (found["sign"], found["late"], found["last"]) else 1.0
    digits = slice(found.start("digits"), max(found.end("digits"), found.end("power")))
    by_point, by_comma = (
        sign * float(found.string[digits].translate(_AS_PYTHON[mark]))
        if _WITH_MARK[mark].fullmatch(found["digits"])
        else None
        for mark in (".." if isinstance(cell, Stored) else ".,")
    )
    if by_point is None and by_comma is None:
        return None
    unit = (found["currency"] or found["unit"] or "").rstrip(".").lower()
    return Numeral(by_point, by_comma, unit, digits, sign)


class Shapes:
    """A column by the shapes of its cells. 4.25 and 7.10 are read alike, so one stands for both."""

    def __init__(self, cells: Sequence[str]) -> None:
        ones = BETWEEN.join(cells).encode(errors="replace").translate(_ONES)
        shapes = ones.replace(b"00", b"01").replace(b"10", b"11").split(b"\0")  # a first 0 stays
        if Stored in map(type, cells):
            marked = zip(shapes, cells, strict=True)
            shapes = [shape + b"\0" * isinstance(cell, Stored) for shape, cell in marked]
        first_rows: dict[bytes, int] = {}
        firsts = np.fromiter(map(first_rows.setdefault, shapes, count()), np.int32, len(shapes))
        places = np.zeros(len(shapes), np.min_scalar_type(len(first_rows)))
        places[[*first_rows.values()]] = np.arange(len(first_rows))
        self.of_row = places[firsts]
        self.examples = [(cells[row], read_numeral(cells[row])) for row in first_rows.values()]
        self.numerals = [(cell, numeral) for cell, numeral in self.examples if numeral]

    def values(self, cells: Sequence[str], mark: str) -> Floats:
        """NaN where a cell is no number."""
        alike = [
            n if n and n.mark in (None, mark) and not (mark == "," and type(c) is Stored) else None
            for c, n in self.examples
        ]
        texts = list(cells)
        if any(_as_typed(c).translate(_AS_PYTHON[mark]) != c for c, _ in self.numerals):
            texts = _as_typed(BETWEEN.join(cells)).translate(_AS_PYTHON[mark]).split(BETWEEN)
        bare = all(
            cell[: n.digits.start] in ("", "-") and not cell[n.digits.stop :]
            for cell, n in self.numerals
        )
        if not bare:
            digits = [numeral.digits if numeral else slice(0) for numeral in alike]
            texts = [text[digits[n]] for text, n in zip(texts, self.of_row.tolist(), strict=True)]
        others = np.flatnonzero(np.array([not n for n in alike])[self.of_row]).tolist()
        for row in others:
            texts[row] = "nan"
        values = np.array(texts, np.float64)
        if not bare:
            values *= np.array([numeral.sign if numeral else 1 for numeral in alike])[self.of_row]
        for row in others:
            if self.examples[self.of_row[row]][1] and (numeral := read_numeral(cells[row])):
                values[row] = numeral.value(mark)
        return values


def _as_typed(text: str) -> str:
    return text if text.isascii() else text.translate(_AS_TYPED)


def looks_numeric(cell: str) -> bool:
    return read_numeral(cell) is not None


def is_missing(cell: str, among_numbers: bool = True) -> bool:
    """ "None" is no number, but it is a fair label."""
    word = cell.strip().strip("'").lower()
    if word in _MISSING or (among_numbers and word in _MISSING_NUMBER):
        return True
    return word.startswith("#") and bool(_SPREADSHEET_ERROR.fullmatch(word))
