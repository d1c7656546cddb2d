"""Which column is the target, which are inputs, and what the task is, unless the user says."""

import re
from collections.abc import Sequence

import numpy as np

from bpviz.data.dataset import MAX_OUTPUTS
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column
from bpviz.data.reading.table import Table
from bpviz.data.reading.timeline import time_columns

MOST_CATEGORIES = 50


def reason_to_leave_out(column: Column, table: Table) -> str | None:
    """A key under `reading.why`, or None for a column that makes a good input."""
    filled, distinct = len(column.present), len(column.distinct)
    if column.kind == "date":
        return "date"
    if filled == 0:
        return "empty"
    if _is_an_id(column, table):
        return "id"
    if 2 * filled < len(table):
        return "mostly_empty"
    if column.problem:
        return None  # the user should hear of it, and not lose the column unawares
    if distinct == 1 and filled > 1:
        return "constant"
    # People's names may repeat. But a last column such as "Nama Penyakit" holds the classes.
    people = words.names_a_name(column.name) and column is not table.columns[-1]
    most = max(4, filled / (4 if people else 2))
    if column.kind == "text" and distinct > min(MOST_CATEGORIES, most):
        return "names"
    return None


def _is_an_id(column: Column, table: Table) -> bool:
    filled, distinct = len(column.present), len(column.distinct)
    if words.names_an_id(column.name) and (column.whole or column.kind == "text"):
        return distinct > max(2, filled / 2) or (distinct == filled > 1)
    if not column.whole or distinct < filled or filled < 3:
        return False
    first = column is table.columns[0]
    steps = np.diff(column.present)
    if first and not column.named and table.header_row:
        return True
    if len(table.columns) == 1 or (len(table.columns) == 2 and first and column.named):
        return False  # in a table of x and y, x may well be 1, 2, 3
    one_by_one = np.ptp(column.distinct) == filled - 1
    if first and (steps > 0).all():  # also with rows deleted, as long as most are there
        return bool((one_by_one and filled >= 5) or (filled >= 20 and np.median(steps) == 1))
    return bool(one_by_one and filled >= 20)


def guess_targets(table: Table) -> list[Column]:
    """The last column, unless a name or the look of the columns shows otherwise."""
    # A constant last column is a file with one class, which the user should hear of.
    usable = [
        column
        for column in table.columns
        if (why := reason_to_leave_out(column, table)) is None
        or (why == "constant" and not words.names_a_remark(column.name))
    ]
    last = table.columns[-1]
    if words.names_a_class(last.name) or words.names_the_target(last.name):
        usable += [last] * (last not in usable and len(last.present) > 0)
    usable = usable or [last]
    times = time_columns(table)
    usable = [column for column in usable if column not in times] or usable
    for pattern in (r"(y|target|output|keluaran)[ _]?\d+", r"t_?\d+"):
        several = [c for c in usable if re.fullmatch(pattern, c.name, re.IGNORECASE)]
        at_the_end = 1 < len(several) < len(usable) and several == usable[-len(several) :]
        if at_the_end and all(column.kind == "number" for column in several):
            return several
        if len(several) < len(usable) and is_one_hot(several):
            return several
    dummies = [c for c in usable if words.names_a_class(c.name) or words.names_the_target(c.name)]
    if len(dummies) < len(usable) and is_one_hot(dummies):
        return dummies
    first, last = usable[0], usable[-1]
    if words.names_a_class(last.name) or words.names_the_target(last.name):
        return [last]
    named = [c for c in usable if words.names_the_target(c.name) and len(c.name) > 1]
    # "Kelas" is also a pupil's form and "class" a ticket's, so a last column of labels still wins.
    if not named and (last.kind != "text" or len(times) > 0):
        named = [column for column in usable if words.names_a_class(column.name)]
    if len(named) == 1:
        return named
    sorted_by_first = holds_classes(first) and np.count_nonzero(np.diff(first.present)) < len(
        first.distinct
    )
    return [first if not table.header_row and sorted_by_first and not holds_classes(last) else last]


def is_one_hot(columns: Sequence[Column]) -> bool:
    """One column for each class: every row has a single 1, among 0s or among −1s."""
    if len(columns) < 2 or any(column.kind != "number" for column in columns):
        return False
    rows = np.column_stack([column.values for column in columns])
    rows = rows[~np.isnan(rows).any(axis=1)]
    return set(np.unique(rows)) in ({0, 1}, {-1, 1}) and bool(((rows == 1).sum(axis=1) == 1).all())


def holds_classes(column: Column) -> bool:
    """Labels, or a few whole numbers that each come up again and again."""
    if column.kind == "text":
        return True
    values, rows = column.distinct, len(column.present)
    if not column.whole or not 0 < len(values) <= MOST_CATEGORIES:
        return False
    if words.names_a_class(column.name) or (len(values) <= 2 and rows > 2):
        return len(values) <= MAX_OUTPUTS
    from_the_start = values[0] in (0, 1) and np.ptp(values) == len(values) - 1
    if from_the_start and len(values) > 10:  # counts thin out towards the top; classes do not
        return bool(
            np.unique(column.present, return_counts=True)[1].min() >= rows / len(values) / 2 >= 2
        )
    return (
        rows >= 1.5 * len(values)
        if from_the_start
        else len(values) <= 7 and rows >= 5 * len(values)
    )


def guess_task(table: Table, targets: Sequence[Column], inputs: Sequence[Column]) -> str:
    times = time_columns(table)
    if is_one_hot(targets):
        return "classes"
    if len(targets) > 1 or targets[0].problem:
        return "numbers"
    if targets[0].kind == "number" and all(column in times for column in inputs):
        return "series"
    return "classes" if holds_classes(targets[0]) else "numbers"
