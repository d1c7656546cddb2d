"""The data set that follows from a table and the roles of its columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from bpviz.arrays import Bools, Floats
from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS, Dataset, Feature
from bpviz.data.dates import day_text
from bpviz.data.reading.columns import Column, is_one_hot, refuse_problems
from bpviz.data.reading.description import Description, Roles, spans
from bpviz.data.reading.table import Table
from bpviz.data.reading.timeline import ordered_series, row_days, time_columns, time_order
from bpviz.data.series import windowed
from bpviz.data.split import FEWEST_TO_SPLIT
from bpviz.errors import InputError, quoted, some
from bpviz.locales import Message

UNKNOWN = "?"


def make_dataset(table: Table, roles: Roles) -> Dataset:
    inputs, targets = ([*map(table.column, names)] for names in (roles.inputs, roles.targets))
    inputs = [_with_unknown(c) if c.name in roles.unknown_is_label else c for c in inputs]
    if roles.task == "classes" and is_one_hot(targets):
        targets = [as_one_column(targets)]
    used = (*inputs, *targets)
    # A target with a problem is never guessed to be classes. If told so, any cell is a label.
    refuse_problems(inputs if roles.task == "classes" else used)
    if len(targets) > 1 and roles.task != "numbers":
        raise InputError("reading.one_target")
    if roles.window and roles.task != "series":
        raise InputError("reading.window_needs_series")
    for column in used:
        if column.kind == "date":
            raise InputError("reading.date_in_use", column=quoted(column.name))
    if roles.task == "series":
        data = _series_from(table, targets[0], roles)
    else:
        data = _patterns_from(table, inputs, targets, roles)
    if not data.classes and not np.ptp(data.targets, axis=0).all():
        name = data.target_names[int(np.ptp(data.targets, axis=0).argmin())]
        raise InputError("reading.constant_target", column=quoted(name))
    notes = (
        *_role_notes(table, roles),
        *data.notes,
        *(n for c in used for n in c.notes),
        *table.notes,
    )
    description = Description(table.layout, table.formats, table.periods_across, roles)
    return replace(data, notes=notes, description=description if table.formats else None)


def _role_notes(table: Table, roles: Roles) -> list[Message]:
    times = [column.name for column in time_columns(table)] if roles.task == "series" else []
    notes = [
        Message("reading.left_out", column=quoted(name), why=Message(f"reading.why.{why}"))
        for name, why in roles.left_out.items()
        if name not in times
    ]
    if roles.target_reason not in ("chosen", "only"):
        column = some([quoted(name) for name in roles.targets])
        notes.insert(0, Message(f"reading.target.{roles.target_reason}", column=column))
    return notes


def _series_from(table: Table, target: Column, roles: Roles) -> Dataset:
    series = ordered_series(table, target, roles.fill_gaps)
    data = windowed(series.values, target.name, roles.window, series.calendar)
    ids = {}
    if series.days is not None and not series.calendar:
        dates = next(column for column in time_columns(table) if column is not target)
        days = series.days[data.window :].tolist()
        ids[dates.name] = tuple(map(day_text, days))
    return replace(data, ids=ids, notes=tuple(series.notes))


def _with_unknown(column: Column) -> Column:
    return replace(
        column,
        values=np.nan_to_num(column.values, nan=len(column.labels)),
        labels=(*column.labels, UNKNOWN),
        notes=(*column.notes, Message("reading.unknown_is_label", column=quoted(column.name))),
    )


def as_one_column(one_hot: Sequence[Column]) -> Column:
    rows = np.column_stack([column.values for column in one_hot])
    places = np.where(np.isnan(rows).any(axis=1), np.nan, rows.argmax(axis=1))
    names = tuple(column.name for column in one_hot)
    note = Message("reading.one_hot_targets", columns=some([quoted(name) for name in names]))
    return Column(some(names, 3), "text", places, names, notes=(note,))


def _patterns_from(
    table: Table, inputs: list[Column], answers: list[Column], roles: Roles
) -> Dataset:
    if not inputs:
        raise InputError("reading.no_inputs", column=quoted(answers[0].name))
    kept, notes = _complete_rows(table, (*inputs, *answers))
    categories = {c.name: _levels(c, kept) for c in inputs if c.kind == "text"}
    count = len(inputs) + sum(len(levels) - 1 for levels in categories.values())
    if count > MAX_INPUTS:
        raise InputError("errors.data_size.inputs", count=count, most=MAX_INPUTS)
    blocks, names, texts = [], list[str](), {}
    for column in inputs:
        values = column.values[:, None] if kept.all() else column.values[kept, None]
        if column.kind == "text":
            texts[column.name] = tuple(map(column.text, categories[column.name]))
            values = values == categories[column.name]
            notes.append(
                Message("reading.one_hot", column=quoted(column.name), count=values.shape[1])
            )
        blocks.append(values)
        names += Feature(column.name, 0, texts.get(column.name, ())).input_names

    classes = None
    if roles.task == "classes":
        targets, classes = _classes(answers[0], kept, notes)
    else:
        for column in answers:
            if column.kind != "number":
                raise InputError("reading.needs_numbers", column=quoted(column.name))
        targets = np.column_stack([column.values[kept] for column in answers])
    days = row_days(table, answers[0])
    days = None if days is None else days[kept]
    return Dataset(
        np.hstack(blocks, dtype=np.float64),
        targets,
        "classes" if classes else "numbers",
        tuple(names),
        tuple(column.name for column in answers),
        classes,
        categories=texts,
        notes=tuple(notes),
        sheet_rows=spans(table.lines[kept].tolist()) if table.formats else "",
        ids={
            name: tuple(compress(table.as_written(table.column(name)), kept)) for name in roles.ids
        },
        time_order="" if days is None else time_order(days),
        days=days,
    )


def _complete_rows(table: Table, columns: Sequence[Column]) -> tuple[Bools, list[Message]]:
    """A missing value is never made up: its row is left out."""
    missing = {column: np.isnan(column.values) for column in columns}
    kept = ~np.any(list(missing.values()), axis=0)
    if kept.all():
        return kept, []
    holes = sorted(((int(rows.sum()), c.name) for c, rows in missing.items()), reverse=True)
    where = some([f"{quoted(name)} ×{count}" for count, name in holes if count])
    if not kept.any():
        raise InputError("reading.all_incomplete", columns=where)
    lines = table.lines[~kept].tolist()
    note = Message(
        "reading.dropped", count=len(lines), rows=len(table), columns=where, lines=some(lines)
    )
    return kept, [note]


def _levels(column: Column, kept: Bools) -> Floats:
    return np.unique(column.values[kept])


def _classes(column: Column, kept: Bools, notes: list[Message]) -> tuple[Floats, tuple[str, ...]]:
    levels, places, counts = np.unique(column.values[kept], return_inverse=True, return_counts=True)
    name = quoted(column.name)
    if len(levels) == 1:
        raise InputError("reading.one_class", column=name, value=quoted(column.text(levels[0])))
    if len(levels) > MAX_OUTPUTS:
        raise InputError(
            "reading.too_many_classes", column=name, count=len(levels), most=MAX_OUTPUTS
        )
    if column.kind == "number":
        notes.append(Message("reading.numbered_classes", column=name, count=len(levels)))
    lonely = [quoted(column.text(level)) for level in levels[counts == 1]]
    if lonely and len(places) >= FEWEST_TO_SPLIT:
        notes.append(Message("reading.lonely_class", classes=some(lonely)))
    return places[:, None].astype(np.float64), tuple(map(column.text, levels))
