"""A second file, whose rows join a data set as its test rows."""

from dataclasses import replace
from itertools import compress

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.data.dates import day_text
from bpviz.data.holdout import with_last, with_test_rows
from bpviz.data.reading import words
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.columns import Column, is_one_hot, refuse_problems
from bpviz.data.reading.description import spans
from bpviz.data.reading.grid import Grid
from bpviz.data.reading.new_rows import by_name, match, new_table, numbers_in, without_codes
from bpviz.data.reading.patterns import as_one_column
from bpviz.data.reading.table import Table
from bpviz.data.series import series_values, windowed
from bpviz.errors import InputError, quoted, some
from bpviz.locales import Message
from bpviz.sources.newer_values import newer_series, values_before

SHARED_CHOICES = ("decimal_mark", "date_order", "missing", "fill_gaps")  # hold for both files


def with_test_file(data: Dataset, grid: Grid, reading: Reading) -> Dataset:
    """`reading` is that of the first file."""
    table = new_table(grid, data, reading.only(SHARED_CHOICES))
    if data.window:
        joined = _continued(data, table, reading.fill_gaps)
    else:
        joined = _appended(data, _named_like(data, table))
    notes = [
        Message("holdout.joined", count=len(joined.chosen_test)),
        *(Message("holdout.in_test_file", problem=note) for note in (*table.notes, *joined.notes)),
    ]
    return replace(joined, name=None, notes=(*data.notes, *notes))


def _continued(data: Dataset, table: Table, fill_gaps: bool) -> Dataset:
    """Periods that the first file has too, as a lead-in for the first window, are not tested."""
    old, new = series_values(data), newer_series(table, data, fill_gaps)
    if new.calendar and data.calendar and new.calendar.every != data.calendar.every:
        raise InputError("holdout.other_step")
    known = len(old) - values_before(new, data)
    if known < 0:
        raise InputError("holdout.gap", count=-known)
    if known >= len(new.values):
        raise InputError("holdout.nothing_newer")
    values = np.concatenate([old, new.values[known:]])
    count = len(values) - len(old)
    dates = [""] * count if new.days is None else map(day_text, new.days[known:].tolist())
    ids = {name: (*cells, *dates) for name, cells in data.ids.items()}
    notes = [*new.notes, *[Message("holdout.overlap", count=known)] * bool(known)]
    joined = windowed(values, data.target_names[0], data.window, data.calendar)
    joined = replace(joined, description=data.description, ids=ids, notes=tuple(notes))
    return with_last(joined, count)


def _appended(data: Dataset, table: Table) -> Dataset:
    inputs = match(table, data).inputs
    targets = _class_numbers(table, data) if data.classes else _targets(table, data)
    kept = ~np.isnan(np.hstack([inputs, targets])).any(axis=1)
    if not kept.any():
        needed = [*(feature.name for feature in data.features), *data.target_names]
        columns = filter(None, map(table.find, needed))
        if empty := [column.name for column in columns if not len(column.present)]:
            raise InputError("holdout.empty_column", column=quoted(empty[0]))
        raise InputError("holdout.no_usable_rows")
    lost = table.lines[~kept].tolist()
    notes = [Message("holdout.dropped", lines=some(lost))] if lost else []
    trained_on = {row.tobytes() for row in data.inputs}
    if repeats := sum(row.tobytes() in trained_on for row in inputs[kept]):
        notes.append(Message("holdout.repeats", count=repeats))
    joined = replace(
        data,
        inputs=np.vstack([data.inputs, inputs[kept]]),
        targets=np.vstack([data.targets, targets[kept]]),
        ids={n: (*cells, *compress(_cells(table, n), kept)) for n, cells in data.ids.items()},
        test_sheet_rows=spans(table.lines[kept].tolist()) if data.sheet_rows else "",
        days=None,
        notes=tuple(notes),
    )
    return with_test_rows(joined, np.arange(len(data), len(joined)))


def _named_like(data: Dataset, table: Table) -> Table:
    """A file without a header has the first file's columns, if it has as many."""
    names = [*(feature.name for feature in data.features), *data.target_names]
    if data.description:
        names = [form.name for form in data.description.formats]
    if len(names) != len(table.columns) or any(column.named for column in table.columns):
        return table
    columns = (replace(c, name=name) for c, name in zip(table.columns, names, strict=True))
    return replace(table, columns=tuple(columns))


def _cells(table: Table, name: str) -> list[str]:
    column = table.find(name)
    return table.as_written(column) if column else [""] * len(table)


def _target(table: Table, data: Dataset, name: str) -> Column:
    if column := by_name(table, data, name):
        return column
    one_hot = [column for label in data.classes or () if (column := table.find(label))]
    if len(one_hot) == len(data.classes or ()) and is_one_hot(one_hot):
        return as_one_column(one_hot)
    raise InputError("holdout.no_target", column=quoted(name))


def _targets(table: Table, data: Dataset) -> Floats:
    columns = zip(data.target_names, data.targets.T, strict=True)
    return np.hstack(
        [numbers_in(without_codes(_target(table, data, n), old), table) for n, old in columns]
    )


def _class_numbers(table: Table, data: Dataset) -> Floats:
    """A class that no output stands for stops it: leaving its rows out would flatter the score."""
    column, classes = _target(table, data, data.target_names[0]), data.classes or ()
    places = {words.label_key(label): place for place, label in enumerate(classes)}
    numbers = np.full((len(table), 1), np.nan)
    for value in column.distinct.tolist():
        rows, label = column.values == value, column.text(value)
        if words.label_key(label) not in places:
            refuse_problems([column])
            line = int(table.lines[rows][0])
            raise InputError(
                "holdout.new_class", line=line, value=quoted(label), known=some(classes, 12)
            )
        numbers[rows] = places[words.label_key(label)]
    return numbers
