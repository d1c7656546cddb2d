"""New rows for a trained network, matched to the columns that it was trained on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_MAGNITUDE, Dataset, Feature, numbered
from bpviz.data.reading import words
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.columns import Column, refuse_problems
from bpviz.data.reading.grid import Grid, check_size
from bpviz.data.reading.guess.formats import far_codes
from bpviz.data.reading.guess.table import guess_table
from bpviz.data.reading.numerals import MARKS, read_numeral
from bpviz.data.reading.patterns import UNKNOWN
from bpviz.data.reading.table import Table
from bpviz.data.reading.workbooks import as_cell
from bpviz.errors import InputError, quoted, some
from bpviz.fields import finite_number
from bpviz.locales import LANGUAGES, Message

FAR_OFF = 30  # times; about halfway to the 1,000 by which a misread mark changes a number


class NewRows(NamedTuple):
    inputs: Floats  # [row, input], in the user's units; NaN where a row cannot be used
    faults: dict[int, Message]  # why, by row from 0


def python_grid(rows: Any) -> Grid:
    """A DataFrame, a list of rows or of dictionaries, or one row alone."""
    names: list[object] = []
    if hasattr(rows, "columns"):
        names = [] if list(rows.columns) == list(range(rows.shape[1])) else list(rows.columns)
        rows = rows.to_numpy(dtype=object)
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    if isinstance(rows, Mapping):
        rows = [rows]
    if not isinstance(rows, list | tuple) or not rows:
        raise InputError("data.not_rows")
    if not isinstance(rows[0], list | tuple | np.ndarray | Mapping):
        rows = [rows]
    if all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        rows = [[row.get(name) for name in names] for row in rows]
    if not all(isinstance(r, list | tuple | np.ndarray) and len(r) == len(rows[0]) for r in rows):
        raise InputError("data.not_rows")
    check_size(len(rows), len(rows[0]))
    # An empty row would be skipped, and the answers would no longer line up with the rows.
    cells = [[as_cell(value) or "NA" for value in row] for row in rows]
    return Grid(cells, names=tuple(map(str, names)), bare=True)


def typed_number(text: str, column: str, lang: str) -> float:
    """Either decimal mark will do, but not where the reader's language would mean thousands."""
    names = {"column": quoted(column), "value": quoted(text)}
    number, numeral = finite_number(text), read_numeral(text)
    thousands, decimal = ".," if lang == "id" else ",."
    if numeral and numeral.ambiguous and thousands in text:
        whole, fraction = (text.strip().replace(thousands, mark) for mark in ("", decimal))
        raise InputError("data.type_which", whole=whole, fraction=fraction, **names)
    if number is None or abs(number) > MAX_MAGNITUDE:
        raise InputError("data.type_a_number", **names)
    return number


def new_table(grid: Grid, data: Dataset, reading: Reading) -> Table:
    expected = [data.spell(f.name, lang) for f in data.features for lang in LANGUAGES]
    if data.window:
        expected += data.target_names
    # Among a few new rows 9999 may be anything, so `without_codes` judges it by the trained ones.
    reading = Reading(missing=()) | reading
    readings = (reading, *(Reading(decimal_mark=mark) | reading for mark in MARKS))
    tables = (guess_table(grid, each, expected, data.categories) for each in readings)
    if _is_in_scale(table := next(tables), data):
        return table
    # Nor may they show whether 9.125 has thousands. The trained values do, if only one mark fits.
    fitting = [other for other in tables if _is_in_scale(other, data)]
    return fitting[0] if len(fitting) == 1 else table


def _is_in_scale(table: Table, data: Dataset) -> bool:
    trained = {f.name: data.inputs[:, f.start] for f in data.features if not f.categories}
    if data.window:
        trained[data.target_names[0]] = data.targets
    for name, values in trained.items():
        column = table.find(name)
        if column and column.problem:
            return False
        if column and column.kind == "number" and len(column.present):
            sizes, size = np.abs(values), np.median(np.abs(column.present))
            if size and not sizes.min() / FAR_OFF <= size <= sizes.max() * FAR_OFF:
                return False
    return True


def without_codes(column: Column, trained: Floats) -> Column:
    if column.kind != "number":
        return column
    codes = [code for code in far_codes(np.append(trained, column.values)) if code not in trained]
    return replace(column, values=np.where(np.isin(column.values, codes), np.nan, column.values))


def match(table: Table, data: Dataset) -> NewRows:
    columns = matching_columns(table, data)
    if columns is None:
        lacking = [quoted(f.name) for f in data.features if not by_name(table, data, f.name)]
        key = "data.lacks_columns" if table.columns[0].named else "data.column_count"
        raise InputError(
            key, names=some(lacking, 12), count=len(table.columns), needed=len(data.features)
        )
    inputs, faults = np.empty((len(table), data.inputs.shape[1])), dict[int, Message]()
    for feature, column in zip(data.features, columns, strict=True):
        if feature.categories:
            block = _one_hot(feature, column)
        else:
            column = without_codes(column, data.inputs[:, feature.start])
            block = numbers_in(column, table)
        inputs[:, feature.inputs] = block
        for row in np.flatnonzero(np.isnan(block[:, 0])).tolist():
            faults.setdefault(row, _fault(feature, column, column.values[row]))
    inputs[list(faults)] = np.nan
    return NewRows(inputs, faults)


def matching_columns(table: Table, data: Dataset) -> list[Column] | None:
    """By name. By position only where one side has no names, which could have disagreed."""
    names = tuple(feature.name for feature in data.features)
    unnamed = not any(column.named for column in table.columns)
    if unnamed and len(table.columns) == len(names):
        return list(table.columns)
    found = [column for name in names if (column := by_name(table, data, name))]
    if len(set(found)) == len(names):
        return found
    never_named = names in (numbered("x", len(names)), numbered("column ", len(names)))
    with_targets = len(table.columns) == len(names) + len(data.target_names)
    if never_named and len(table.columns) == len(names):
        return list(table.columns)
    # Only built-in sets are known to have their target last.
    if with_targets and unnamed and (data.name or never_named):
        return list(table.columns[: len(names)])
    return None


def by_name(table: Table, data: Dataset, name: str) -> Column | None:
    return next(filter(None, (table.find(data.spell(name, lang)) for lang in LANGUAGES)), None)


def numbers_in(column: Column, table: Table) -> Floats:
    refuse_problems([column])
    if column.kind != "number" and len(column.present):
        line = int(table.lines[np.flatnonzero(~np.isnan(column.values))[0]])
        value = quoted(column.text(column.present[0]))
        raise InputError("data.needs_a_number", column=quoted(column.name), line=line, value=value)
    return column.values[:, None]


def _one_hot(feature: Feature, column: Column) -> Floats:
    places = {words.label_key(label): n for n, label in enumerate(feature.categories)}
    block = np.full((len(column.values), len(feature.categories)), np.nan)
    known = [places.get(words.label_key(column.text(value)), -1) for value in column.distinct]
    known.append(places.get(UNKNOWN, -1))  # for NaN, which is sorted last
    chosen = np.array(known)[np.searchsorted(column.distinct, column.values)]
    block[chosen >= 0] = np.eye(len(feature.categories))[chosen[chosen >= 0]]
    return block


def _fault(feature: Feature, column: Column, value: float) -> Message:
    name = quoted(feature.name)
    if np.isnan(value):
        return Message("data.missing_input", column=name)
    known = some(feature.categories)
    return Message("data.unknown_label", column=name, value=quoted(column.text(value)), known=known)
