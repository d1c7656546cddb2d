"""Answers from a table: a trace table, or a worksheet's answer sheet with the same columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from bpviz.algebra.tree import Quantity
from bpviz.data.reading.grid import Grid, cell_name
from bpviz.data.reading.numerals import is_missing
from bpviz.engine.trace import COLUMNS
from bpviz.errors import InputError, quoted
from bpviz.locales import LANGUAGES, say
from bpviz.locales.numbers import parse_number
from bpviz.practice.marks import Answer
from bpviz.practice.method import ANSWERABLE

MAX_ANSWERS = 50_000
NEEDED = ("layer", "quantity", "unit", "value")
USUAL_NAMES = "x, t, z_in, z, y_in, y, E, delta_k, delta_in, delta_j"  # for a message

_SPELLINGS = {name.casefold(): name for name in ANSWERABLE}


@dataclass(frozen=True)
class Sheet:
    answers: list[Answer]
    student: str = ""
    code: str = ""  # of its exercise; a plain trace table has none
    packed: str = ""  # the rest of what was set; see `assignments.py`


def read_sheet(grid: Grid) -> Sheet:
    rows = [[" ".join(cell.split()) for cell in row] for row in grid.rows]
    for top, header in enumerate(rows):
        if columns := _columns(header):
            answers = _once_each(_answers(rows, top, columns, grid.separator == ","))
            about = (_beside(label, rows[:top]) for label in ("student", "code", "packed"))
            return Sheet(answers, *about)
    raise InputError("practice.bad.no_header")


def _labels(key: str) -> set[str]:
    return {say(key, lang).casefold() for lang in LANGUAGES}


def _columns(header: Sequence[str]) -> dict[str, int]:
    """Each known column's place; empty if this row is not the header."""
    names = [cell.casefold() for cell in header]
    if "quantity" not in names:
        return {}
    if "value" not in names:
        names = ["value" if name in _labels("practice.column.answer") else name for name in names]
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError("practice.bad.column_twice", column=name)
    found = {name: names.index(name) for name in COLUMNS if name in names}
    return found | {"end": len(header)} if found.keys() >= set(NEEDED) else {}


def _beside(label: str, rows: Sequence[Sequence[str]]) -> str:
    labels = _labels(f"worksheet.{label}")
    pairs = (pair for row in rows for pair in pairwise(row))
    return next((value for name, value in pairs if name.casefold() in labels), "")


def _answers(
    rows: Sequence[Sequence[str]], top: int, columns: Mapping[str, int], by_commas: bool
) -> Iterator[Answer]:
    if (count := sum(map(any, rows[top + 1 :]))) > MAX_ANSWERS:
        raise InputError("practice.bad.too_many", count=count, most=MAX_ANSWERS)
    for number, cells in enumerate(rows[top + 1 :], start=top + 2):
        row = _Row(cells, number, columns)
        if by_commas and any(cells[columns["end"] :]):
            raise InputError("practice.bad.split_number", cell=row.cell("value"))
        if row.text("quantity") and cells != rows[top]:
            yield row.answer()
        elif parse_number(row.text("value")) is not None:
            raise InputError("practice.bad.no_quantity", cell=row.cell("quantity"))


@dataclass(frozen=True)
class _Row:
    cells: Sequence[str]
    number: int
    columns: Mapping[str, int]

    def text(self, column: str) -> str:
        place = self.columns.get(column, len(self.cells))
        return self.cells[place] if place < len(self.cells) else ""

    def cell(self, column: str) -> str:
        return cell_name(self.columns[column], self.number)

    def optional_index(self, column: str) -> int | None:
        text = self.text(column)
        return None if _index(text) is None and is_missing(text) else self.index(column)

    def index(self, column: str) -> int:
        if column not in self.columns:  # one pattern's table needs no epoch and no pattern
            return 1
        if (number := _index(self.text(column))) is None:
            found = {"cell": self.cell(column), "text": quoted(self.text(column))}
            raise InputError("practice.bad.index", column=column, **found)
        return number

    def answer(self) -> Answer:
        name = _SPELLINGS.get(self.text("quantity").casefold())
        if name is None:
            found = {"cell": self.cell("quantity"), "text": quoted(self.text("quantity"))}
            raise InputError("practice.bad.quantity", known=USUAL_NAMES, **found)
        line = Quantity(name, self.index("layer"), *map(self.optional_index, ("source", "unit")))
        text = self.text("value").removeprefix("'")  # Excel's mark for "keep this as typed"
        text = "" if text in ("-", "–", "—") else text
        return Answer(self.index("epoch"), self.index("pattern"), line, text, self.cell("value"))


@lru_cache(maxsize=1024)  # a table has the same few on every row
def _index(text: str) -> int | None:
    number = parse_number(text)
    return (
        int(number) if number is not None and number.is_integer() and abs(number) <= 1e9 else None
    )


def _once_each(answers: Iterator[Answer]) -> list[Answer]:
    kept: dict[tuple[int, int, Quantity], Answer] = {}
    for answer in answers:
        place = answer.epoch, answer.pattern, answer.line
        first = kept.setdefault(place, answer)
        if not first.text:
            kept[place] = answer
        elif answer.text not in ("", first.text):
            raise InputError("practice.bad.repeated", cell=answer.cell, other=first.cell)
    if not kept:
        raise InputError("practice.bad.no_answers")
    return list(kept.values())
