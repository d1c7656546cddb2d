"""A file, a paste or some rows from Python, as named columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bpviz.arrays import Ints
from bpviz.data.dataset import Dataset, distinct_names
from bpviz.data.dates import month_number
from bpviz.data.reading import words
from bpviz.data.reading.cells import Cells
from bpviz.data.reading.columns import Column
from bpviz.data.reading.grid import MAX_BYTES, Grid
from bpviz.data.reading.layout import Layout, find_layout, some
from bpviz.data.reading.numerals import MARKS
from bpviz.data.reading.packed import columns_of
from bpviz.data.reading.text_files import decode, text_grid
from bpviz.data.reading.totals import total_rows
from bpviz.data.reading.workbooks import workbook_grid
from bpviz.data.reading.years import plain_years
from bpviz.data.series import series_values
from bpviz.errors import InputError, quoted
from bpviz.locales import Message

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints  # each row's number in the file
    header_row: int = 0
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> Column | None:
        """By its exact name, or else whatever the case and punctuation."""
        for key in (str, words.label_key, words.name_key):
            if found := [column for column in self.columns if key(column.name) == key(name)]:
                return found[0] if len(found) == 1 else None
        return None

    def column(self, name: str) -> Column:
        """By name, or by number from 1. Indonesian messages write "column 1" as "kolom 1"."""
        by_number = {str(n): column for n, column in enumerate(self.columns, start=1)}
        in_english = name.replace("kolom", "column")
        if found := self.find(name) or self.find(in_english) or by_number.get(name.strip()):
            return found
        known = some([quoted(column.name) for column in self.columns], 30)
        raise InputError("reading.no_column", name=quoted(name), known=known)


def read_grid(content: bytes | str, sheet: str | None = None) -> Grid:
    """The content decides the format, since a file's ending is often wrong."""
    if len(content) > MAX_BYTES:
        raise InputError("errors.file_too_large", megabytes=MAX_BYTES // 10**6)
    if isinstance(content, bytes) and content.startswith(_WORKBOOK_STARTS):
        return workbook_grid(content, sheet)
    if sheet is not None:
        raise InputError("reading.has_no_sheets")
    return text_grid(content if isinstance(content, str) else decode(content))


def make_table(
    grid: Grid,
    header_row: int | None = None,
    decimal_mark: str | None = None,
    expected: Collection[str] = (),
    nominal: Collection[str] = (),
) -> Table:
    """`expected` are likely column names, and `nominal` those of columns known to hold labels."""
    layout = find_layout(grid, header_row, expected)
    written = _cells(grid, layout, {words.name_key(name) for name in (*nominal, *grid.nominal)})
    marks = set().union(*(cells.shown_marks() for cells in written))
    file_mark = marks.pop() if len(marks) == 1 else None
    chosen_mark = MARKS.get(decimal_mark or "")
    commas = grid.separator == "," or bool(grid.names) or grid.bare
    columns = [cells.read(chosen_mark, file_mark, commas) for cells in written]
    if layout.class_names and set(columns[-1].distinct) <= set(range(len(layout.class_names))):
        labels = tuple(map(words.tidy, layout.class_names))
        columns[-1] = replace(columns[-1], kind="text", labels=labels)
    columns = [column for column in columns if column.named or len(column.present)]
    if not columns:
        raise InputError("reading.no_rows")
    notes = (*grid.notes, *layout.notes, *[Message("reading.decimal_comma")] * (file_mark == ","))
    lines = np.array(layout.lines)
    table = Table(tuple(columns), lines, layout.header_row, grid.sheets, grid.sheet, notes)
    return table if grid.bare else _without_totals(table)


def _without_totals(table: Table) -> Table:
    totals, doubtful = total_rows(table.columns)
    notes = [
        Message(key, lines=some(table.lines[rows].tolist()))
        for key, rows in (("reading.like_a_total", doubtful), ("reading.bare_total", totals))
        if rows
    ]
    if totals:
        columns = tuple(replace(c, values=np.delete(c.values, totals)) for c in table.columns)
        table = replace(table, columns=columns, lines=np.delete(table.lines, totals))
    return replace(table, notes=(*notes, *table.notes))


def _cells(grid: Grid, layout: Layout, nominal: set[str]) -> list[Cells]:
    names = distinct_names(name or f"column {n}" for n, name in enumerate(layout.names, start=1))
    columns = columns_of(grid.rows, layout.lines, len(names))
    by_month = sum(month_number(name) is not None for name in names) == 12

    def cells(n: int) -> Sequence[str]:
        years = words.dates_by_year(names[n]) or (by_month and n < 2 and not month_number(names[n]))
        return (years and plain_years(columns[n])) or columns[n]

    return [
        Cells(
            name, n, partial(cells, n), layout.lines, bool(given), words.name_key(name) in nominal
        )
        for n, (name, given) in enumerate(zip(names, layout.names, strict=True))
    ]


def table_of(data: Dataset) -> Table:
    """A data set as a table again, so that another target or window can be chosen."""
    if data.window:
        values = series_values(data)
        columns = [Column(data.target_names[0], "number", values)]
        if data.calendar:
            days = [data.calendar.day(n).toordinal() for n in range(len(values))]
            columns.insert(0, Column("date", "date", np.array(days, np.float64)))
    else:
        columns = [
            Column(f.name, "text", data.inputs[:, f.inputs].argmax(axis=1) * 1.0, f.categories)
            if f.categories
            else Column(f.name, "number", data.inputs[:, f.start])
            for f in data.features
        ]
        for name, values in zip(data.target_names, data.targets.T, strict=True):
            columns.append(
                Column(name, "text" if data.classes else "number", values, data.classes or ())
            )
    names = distinct_names(column.name for column in columns)
    renamed = tuple(replace(c, name=name) for c, name in zip(columns, names, strict=True))
    return Table(renamed, np.arange(1, len(columns[0].values) + 1))
