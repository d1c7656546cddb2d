"""A grid's rows as named columns, by a layout and a format for each column."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bpviz.arrays import Ints
from bpviz.data.compact import category_places
from bpviz.data.dataset import Dataset, distinct_names
from bpviz.data.reading import words
from bpviz.data.reading.cells import Cells, read_column
from bpviz.data.reading.columns import Column
from bpviz.data.reading.description import Format, Layout, lines_in
from bpviz.data.reading.grid import MAX_BYTES, Grid, cell_name
from bpviz.data.reading.numerals import is_missing
from bpviz.data.reading.packed import columns_of
from bpviz.data.reading.text_files import decode, text_grid
from bpviz.data.reading.workbooks import workbook_grid
from bpviz.data.series import series_values
from bpviz.errors import InputError, quoted, some
from bpviz.locales import Message

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints  # each row's number in the file
    grid: Grid = field(default_factory=lambda: Grid([]))
    layout: Layout = field(default_factory=Layout)
    formats: tuple[Format, ...] = ()
    periods_across: dict[str, int] = field(default_factory=dict)
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def cell(self, column: Column, row: int) -> str:
        """Where a value stands in the sheet."""
        if column.cells:
            return column.cells[row]
        place = column.form.place if column.form else self.columns.index(column)
        return cell_name(place, int(self.lines[row]))

    def as_written(self, column: Column) -> list[str]:
        """An ID such as 007, or one of 16 digits, is no longer the same as a number."""
        if column.form is None or column.form.fills_down:
            return [*map(column.text, column.values.tolist())]
        place, rows = column.form.place, self.grid.rows
        return [
            words.tidy("".join(rows[line - 1][place : place + 1])) for line in self.lines.tolist()
        ]

    def find(self, name: str) -> Column | None:
        """By its exact name, or else whatever the case and punctuation."""
        for key in (str, words.label_key, words.name_key):
            if found := [column for column in self.columns if key(column.name) == key(name)]:
                return found[0] if len(found) == 1 else None
        return None

    def named(self, names: Sequence[str] | None) -> list[Column]:
        """ "a,b" is two columns, unless one is called that."""
        parts = (
            p for name in names or () for p in ([name] if self.find(name) else name.split(","))
        )
        return list(dict.fromkeys(map(self.column, parts)))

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


def written_columns(grid: Grid, layout: Layout, width: int) -> list[Cells]:
    lines = lines_in(layout.data_rows)
    columns = columns_of(grid.rows, lines.tolist(), width)
    for place, top, bottom in grid.merged:
        if place < width and top > max(layout.header_rows, default=0):
            start, stop = np.searchsorted(lines, [top, bottom + 1]).tolist()
            columns[place][start:stop] = grid.rows[top - 1][place : place + 1] * (stop - start)
    return [Cells(partial(columns.__getitem__, place), lines) for place in range(width)]


def read_table(
    grid: Grid, layout: Layout, formats: Sequence[Format], written: Sequence[Cells] = ()
) -> Table:
    """Whoever has the `written_columns` at hand saves time by passing them."""
    written = written or written_columns(grid, layout, len(formats))
    columns = [read_column(written[form.place], form) for form in formats]
    columns = [
        column
        for column, form in zip(columns, formats, strict=True)
        if form.named
        or len(column.present)
        or any(map(is_missing, filter(None, form.missing_marks)))
    ]
    if not columns:
        raise InputError("reading.no_rows")
    notes = list(grid.notes)
    if layout.header_rows:
        notes.append(Message("reading.header", line=some(layout.header_rows)))
    elif not grid.names:
        notes.append(Message("reading.no_header"))
    notes += skipped_notes(grid, layout)
    if {form.decimal_mark for form in formats} - {None} == {","}:
        notes.append(Message("reading.decimal_comma"))
    return Table(tuple(columns), written[0].lines, grid, layout, tuple(formats), notes=tuple(notes))


def skipped_notes(grid: Grid, layout: Layout) -> list[Message]:
    return [
        Message(
            f"reading.skipped.{why}",
            lines=some(rows.split(","), 12),
            text=quoted(" ".join(filter(str.strip, grid.rows[lines_in(rows)[0] - 1]))),
        )
        for why, rows in layout.skipped.items()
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
            Column(f.name, "text", category_places(data.inputs, f.inputs), f.categories)
            if f.categories
            else Column(f.name, "number", data.inputs[:, f.start])
            for f in data.features
        ]
        for name, cells in reversed(list(data.ids.items())):
            labels, places = np.unique(np.array(cells, object), return_inverse=True)
            columns.insert(0, Column(name, "text", places.astype(np.float64), tuple(labels)))
        for name, values in zip(data.target_names, data.targets.T, strict=True):
            columns.append(
                Column(name, "text" if data.classes else "number", values, data.classes or ())
            )
    names = distinct_names(column.name for column in columns)
    renamed = tuple(replace(c, name=name) for c, name in zip(columns, names, strict=True))
    return Table(renamed, np.arange(1, len(columns[0].values) + 1))
