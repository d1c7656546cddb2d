"""A file's cells as text, before anything is known about headers or numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS, MAX_ROWS
from bpviz.errors import InputError
from bpviz.locales import Message

MAX_BYTES = 20_000_000
MAX_LINES = 2 * MAX_ROWS + 1000  # room for titles, and for an empty line after every row
MAX_COLUMNS = 2 * (MAX_INPUTS + MAX_OUTPUTS)  # room for columns that are left out
MAX_CELLS = MAX_BYTES // 2  # what a full CSV file of one-digit numbers holds


class Stored(str):
    """A number that a workbook holds as a number, so its point is surely a decimal point."""

    __slots__ = ()


@dataclass(frozen=True)
class Grid:
    rows: Sequence[list[str]]  # rows[n] is what a spreadsheet calls row n + 1
    separator: str | None = None  # None for a workbook
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    names: tuple[str, ...] = ()  # declared apart from the rows, as in ARFF
    nominal: frozenset[str] = frozenset()  # columns declared to hold labels
    bare: bool = False  # rows from a program: no header, title or total to look for
    hidden_rows: frozenset[int] = frozenset()  # from 1
    hidden_columns: frozenset[int] = frozenset()  # from 0
    merged: Sequence[tuple[int, int, int]] = ()  # cells merged down: column, top row, bottom row
    notes: tuple[Message, ...] = ()


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_LINES:
        raise InputError("reading.too_many_rows", most=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", most=MAX_COLUMNS, inputs=MAX_INPUTS)
    if rows * columns > MAX_CELLS:
        raise InputError("reading.too_many_cells", most=MAX_CELLS)


def cell_name(place: int, line: int) -> str:
    """Column `place`, from 0, in row `line`, as a spreadsheet names it: C17."""
    letters = ""
    while place >= 0:
        place, letter = divmod(place, 26)
        letters, place = chr(ord("A") + letter) + letters, place - 1
    return f"{letters}{line}"
