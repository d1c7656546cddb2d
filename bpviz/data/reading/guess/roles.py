"""Which columns are inputs, which name the rows, and what the task is, unless the user says."""

from collections.abc import Sequence

import numpy as np

from bpviz.data.reading import words
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.columns import Column, is_one_hot
from bpviz.data.reading.description import Roles
from bpviz.data.reading.guess.target import Guess, guess_target
from bpviz.data.reading.guess.usable import holds_classes, reason_to_leave_out
from bpviz.data.reading.table import Table
from bpviz.data.reading.timeline import time_columns

MOST_IDS = 2
SAMPLE_ROWS = 5000
FEWEST_LOST = 5  # rows; in a smaller table every column is worth more than they are
GAPPY, OFTEN_UNKNOWN = 0.3, 0.2  # shares of the rows


def guess_roles(table: Table, reading: Reading) -> Roles:
    """Where the target is "unclear", the roles are those that go with the likeliest one."""
    unwanted = table.named(reading.leave_out) + table.named(reading.id_column)
    wanted = table.named(reading.inputs) + table.named(reading.add_inputs)
    targets, reason = table.named(reading.target), "chosen"
    if not targets:
        targets, reason, *_ = likeliest_target(table, reading)
    left_out = {}
    for column in table.columns:
        why = reason_to_leave_out(column, table)
        if column in unwanted or (reading.inputs is not None and column not in wanted):
            why = why or "chosen"
        elif column in wanted:
            why = None
        if why and column not in targets:
            left_out[column] = why
    inputs = [c for c in table.columns if c not in targets and c not in left_out]
    quoted_prices = (
        not wanted
        and targets[0].kind == "number"
        and len(targets) == 1
        and (
            reason == "market"
            or (reason == "chosen" and likeliest_target(table, Reading()).reason == "market")
        )
    )
    task = reading.task or (
        "series" if reading.window or quoted_prices else _task(table, targets, inputs)
    )
    unknown = [] if task == "series" else _often_unknown(inputs, len(table))
    for column in [column for column in inputs if column not in wanted or task == "series"]:
        others = [other for other in inputs if other is not column]
        if task == "series":
            left_out[column] = "series"
        elif others and any(_is_a_copy(column, target) for target in targets):
            left_out[column] = "copy"
        elif others and column not in unknown and _is_gappy(column, [*others, *targets], unknown):
            left_out[column] = "gappy"
        else:
            continue
        inputs.remove(column)
    return Roles(
        task,
        _names(targets),
        _names(inputs),
        _names(id_columns(table, reading, [*inputs, *targets])),
        {column.name: why for column, why in left_out.items()},
        _names([column for column in unknown if column in inputs]),
        reason,
        reading.window,
        reading.fill_gaps,
    )


def likeliest_target(table: Table, reading: Reading) -> Guess:
    given = (reading.leave_out, reading.id_column, reading.inputs, reading.add_inputs)
    taken = {column for names in given for column in table.named(names)}
    free = [column for column in table.columns if column not in taken]
    if reading.window or reading.task == "series":
        free = [column for column in free if column.kind == "number" or column.problem] or free
    return guess_target(table, free or table.columns)


def id_columns(table: Table, reading: Reading, used: Sequence[Column]) -> list[Column]:
    """The columns by which the user knows a row: an ID or a name, or else its date."""
    if reading.id_column is not None:
        return table.named(reading.id_column)
    spare = {c: reason_to_leave_out(c, table) for c in table.columns if c not in used}
    ids = [column for column, why in spare.items() if why == "id"]
    names = [
        column
        for column, why in spare.items()
        if why not in ("id", "hidden", "empty", "date")
        and (why == "names" or words.names_a_name(column.name) or words.names_an_id(column.name))
    ]
    dates = [column for column, why in spare.items() if why == "date"]
    found = [*ids[:1], *names[:1], *ids[1:], *dates][:MOST_IDS]
    return sorted(found, key=table.columns.index)


def _names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def _task(table: Table, targets: Sequence[Column], inputs: Sequence[Column]) -> str:
    if is_one_hot(targets):
        return "classes"
    if len(targets) > 1 or targets[0].problem:
        return "numbers"
    times = time_columns(table)
    if targets[0].kind == "number" and all(column in times for column in inputs):
        return "series"
    return "classes" if holds_classes(targets[0]) else "numbers"


def _often_unknown(inputs: Sequence[Column], rows: int) -> list[Column]:
    """Where "?" is a common answer, as in a vote, leaving its rows out would cost too many."""
    asked = [c for c in inputs if c.kind == "text" and c.form and "?" in c.form.missing_marks]
    lost = np.any([np.isnan(column.values) for column in asked], axis=0).sum()
    return asked if lost >= max(FEWEST_LOST, OFTEN_UNKNOWN * rows) else []


def _is_gappy(column: Column, others: Sequence[Column], unknown: Sequence[Column]) -> bool:
    """Whether this one column costs a large share of the rows that are otherwise complete."""
    if len(column.values) - len(column.present) < FEWEST_LOST:
        return False
    complete = ~np.any([np.isnan(c.values) for c in others if c not in unknown], axis=0)
    lost = np.isnan(column.values[complete]).sum()
    return bool(lost >= max(FEWEST_LOST, GAPPY * complete.sum()))


def _is_a_copy(column: Column, target: Column) -> bool:
    """The target again: corrected here and there, in another unit, or as numbers for its labels."""
    step = len(column.values) // SAMPLE_ROWS + 1
    ours, theirs = column.values[::step], target.values[::step]
    both = ~(np.isnan(ours) | np.isnan(theirs))
    ours, theirs = ours[both], theirs[both]
    if len(ours) < 10 or column.problem or target.problem or not (np.ptp(ours) and np.ptp(theirs)):
        return False
    related = words.share_a_word(column.name, target.name)
    if holds_classes(target):
        levels = len(target.distinct)
        if len(column.distinct) != levels or 3 * levels > len(ours):
            return False
        same = column.labels == target.labels != ()
        return (related or same or len(ours) >= 30) and len(np.unique(ours + 1j * theirs)) == levels
    if column.kind != "number":
        return False
    scaled = [(values - values.min()) / np.ptp(values) for values in (ours, theirs)]
    varied = theirs != np.median(theirs)  # two columns of mostly zeros agree by chance
    same = varied.any() and (ours == theirs)[varied].mean() >= 0.8
    return bool(same or np.abs(scaled[0] - scaled[1]).max() < (0.02 if related else 0.002))
