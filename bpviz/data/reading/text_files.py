"""CSV, TSV, text with spaces between its columns, and Weka's ARFF."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from bpviz.data.reading.grid import Grid, check_size
from bpviz.data.reading.numerals import looks_numeric
from bpviz.data.reading.packed import BETWEEN, Packed
from bpviz.errors import InputError
from bpviz.locales import Message

SEPARATORS = "\t;|, "  # of two that fit equally well the first wins: 5,1;3,5 is two numbers
SAMPLE_LINES = 200
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # a byte-order mark goes before these
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x80-\x9f]")
_NO_DATA = re.compile(r"\s*+(```|sep=.\s*$|# |##|#\s*$|[|: ]*+---[-|: ]*+$)")
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{?)""", re.IGNORECASE)


def decode(content: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and built-in data does not need it

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it calls an empty file undecodable
    return UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""


def text_grid(text: str) -> Grid:
    start = text[:4000].lstrip()
    if len(_CONTROL.findall(start)) > 2 + len(start) // 50 or start.startswith(("%PDF", "{", "<")):
        raise InputError("reading.not_a_table")
    text = text.replace(BETWEEN, "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a")
    check_size(text.count("\n"), 0)
    lines = text.split("\n")
    if re.search(r"^ *@(relation|attribute)\s", text[:100_000], re.IGNORECASE | re.MULTILINE):
        return _arff_grid(lines)

    lines[:SAMPLE_LINES] = ["" if _NO_DATA.match(line) else line for line in lines[:SAMPLE_LINES]]
    if lines[-1].startswith("```"):
        lines.pop()
    separator = _separator([line for line in lines[:SAMPLE_LINES] if line.strip()])
    rows = Packed(_split(lines, separator))
    if separator == "\t":
        rows = _without_doubled_tabs(rows)
    notes = (Message(f"reading.separator.{SEPARATORS.index(separator)}"),) if separator else ()
    return Grid(rows, separator, notes=notes)


def split_on_spaces(line: str) -> list[str]:
    return next(_split([line], " "))


def _split(lines: list[str], separator: str, quote: str = '"') -> Iterator[list[str]]:
    """No separator means one column."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    most = max(line.count(separator) for line in lines) if separator.strip(" ") else 0
    check_size(0, most // 4)  # a quick refusal; marks inside quotes may be among those counted
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=separator or "\0",
        quotechar=quote,
        skipinitialspace=True,
    )
    done = 0
    try:
        for row in reader:
            # A line break in a cell is fine, but a stray quote would swallow whole rows.
            if reader.line_num > done + 1 and _holds_rows(row, separator):
                raise csv.Error
            done = reader.line_num
            yield row
    except csv.Error:
        raise InputError("reading.open_quote", line=done + 1) from None


def _holds_rows(row: Iterable[str], separator: str) -> bool:
    cells = list(row)
    later_lines = (line for cell in cells for line in cell.split("\n")[1:])
    return any(line.count(separator or "\0") >= max(1, len(cells) - 1) for line in later_lines)


def _separator(sample: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""
    sample = [re.sub(r'"[^"]*"', "x", line) for line in sample]
    if _is_one_column(sample):
        return ""
    fits = {}
    for separator in SEPARATORS:
        counts = Counter(_cell_count(line, separator) for line in sample)
        fits[separator] = max((lines for cells, lines in counts.items() if cells > 1), default=0)
        if separator in "\t;":  # these seldom stand in a text, so ragged rows count too
            fits[separator] = len(sample) - counts[1]
        if fits[separator] == len(sample) and separator != " ":
            return separator
    best = max(fits.values())
    if 3 * best <= len(sample):
        return ""
    return next(mark for mark in SEPARATORS if fits[mark] >= (0.5 if mark == "," else 0.7) * best)


def _cell_count(line: str, separator: str) -> int:
    return len(line.split() if separator == " " else line.split(separator))


def _is_one_column(sample: list[str]) -> bool:
    """Under a lone name, 335,9 and Rp 5.000 are single numbers. With 0,1 all the way down, not."""
    body = [line.strip() for line in sample]
    names = next((n for n, line in enumerate(body) if looks_numeric(line)), len(body))
    numbers = [line for line in body[names:] if len(line) > 3 or any(map(str.isdigit, line))]
    if not numbers or not all(map(looks_numeric, numbers)):
        return False
    if any(re.search(r"[\t;|]|\d +\d", line) for line in numbers):
        return False
    if names:
        return "," not in body[names - 1]
    return not all("," in line for line in numbers)


def _without_doubled_tabs(rows: Packed) -> Packed:
    """Tabs typed to line columns up. An empty cell differs: it leaves its row the usual length."""
    shapes = {(len(row), len(row) - row.count("")) for row in rows if len(row) > 1}
    if len(shapes) < 2 or len({filled for _, filled in shapes}) > 1:
        return rows
    return Packed(filter(None, row) for row in rows)


def _arff_grid(lines: list[str]) -> Grid:
    start = next((n for n, line in enumerate(lines) if line.strip().lower() == "@data"), None)
    declared = [found for line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if start is None or not declared:
        raise InputError("reading.bad_arff")
    check_size(0, len(declared))
    body = ["" if line.lstrip().startswith("%") else line for line in lines[start + 1 :]]
    if any(line.lstrip().startswith("{") for line in body):
        raise InputError("reading.bad_arff")
    quote = '"' if any('"' in line for line in body) else "'"
    separator = "," if any("," in line for line in body) else " "
    names = tuple(found[1].strip("'\"") for found in declared)
    return Grid(
        Packed(_split([""] * (start + 1) + body, separator, quote)),
        separator,
        names=names,
        nominal=frozenset(name for name, found in zip(names, declared, strict=True) if found[2]),
    )
