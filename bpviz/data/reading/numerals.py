"""Numbers as they stand in cells: 5,1 or 1.234.567 or Rp 5.000 or 4.01 %."""

import re
import unicodedata
from typing import NamedTuple

MARKS = {"point": ".", "comma": ","}

_MISSING = {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "?", "-", "--", "–", "—"}
_MISSING_NUMBER = {"none", "nil", "missing", "kosong", "tidak ada", ".", "..", "...", "…", "_"}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|div/0!|value!|ref!|name\?|num!|null!)")
_NUMERAL = re.compile(
    r"(?P<open>\()?(?P<sign>[+-]?) ?(?P<currency>rp\.?|idr|usd|us\$|[$€£¥])? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d[\d.,' ]{0,60}?)(?P<power>e[+-]?\d{1,4})?(?:[.,]-|(?P<last_sign>-$))?"
    r" ?(?P<unit>%|[$€£]|°[cf]?|[a-zμ]{1,6}(?:/[a-z]{1,5})?(?<=m)[23]|[a-zμ]{1,6}(?:/[a-z]{1,5})?)?"
    r"(?(open)\))",
    re.ASCII,
)
_WITH_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?"),
}
_AS_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Numeral(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. One may be None."""

    by_point: float | None
    by_comma: float | None
    unit: str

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
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(
            {0x2212: "-", 0x2013: "-", 0x2019: "'"}
        )
    found = _NUMERAL.fullmatch(cell.strip().lstrip("'").lower())
    if not found:
        return None
    negative = found["open"] or "-" in (found["sign"], found["late_sign"], found["last_sign"])
    digits = found["digits"].rstrip()
    by_point, by_comma = (
        float("-" * bool(negative) + digits.translate(_AS_PYTHON[mark]) + (found["power"] or ""))
        if _WITH_MARK[mark].fullmatch(digits)
        else None
        for mark in ".,"
    )
    if by_point is None and by_comma is None:
        return None
    return Numeral(by_point, by_comma, (found["currency"] or found["unit"] or "").rstrip("."))


def looks_numeric(cell: str) -> bool:
    return read_numeral(cell) is not None


def is_missing(cell: str, among_numbers: bool = True) -> bool:
    """ "None" is no number, but it is a fair label."""
    word = cell.strip().lower()
    if word in _MISSING or (among_numbers and word in _MISSING_NUMBER):
        return True
    return word.startswith("#") and bool(_SPREADSHEET_ERROR.fullmatch(word))
