"""What a column is good for, judged by itself."""

import numpy as np

from bpviz.data.dataset import MAX_OUTPUTS
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column
from bpviz.data.reading.table import Table

MOST_CATEGORIES = 50
FEWEST_COUNTED = 20  # fewer numbers in a row may be a dose or an hour, whatever they are called


def reason_to_leave_out(column: Column, table: Table) -> str | None:
    """A key under `reading.why`, or None for a column that makes a good input."""
    filled, distinct = len(column.present), len(column.distinct)
    if column.form and column.form.place in table.grid.hidden_columns:
        return "hidden"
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
    if not column.whole or filled < 3 or len(table.columns) == 1:
        return False
    first = column is table.columns[0]
    if first and not column.named and _are_long_codes(column, table):
        return True
    if distinct < filled or words.names_a_measure(column.name):
        return False
    if first and not column.named and table.layout.header_rows:
        return True
    if len(table.columns) == 2 and first and column.named:
        return False  # in a table of x and y, x may well be 1, 2, 3
    steps = np.diff(column.present)
    one_by_one = np.ptp(column.distinct) == filled - 1
    if first and (steps > 0).all():  # also with rows deleted, as long as most are there
        counted = not column.named or words.names_what_is_counted(column.name)
        many = filled >= FEWEST_COUNTED and np.median(steps) == 1
        return bool(many or (one_by_one and counted and filled >= 5))
    return bool(one_by_one and filled >= FEWEST_COUNTED)


def _are_long_codes(column: Column, table: Table) -> bool:
    """Long numbers that seldom repeat, are not round as prices are, and dwarf the other columns."""
    values = column.present
    others = [c.present for c in table.columns[1:] if c.kind == "number" and len(c.present)]
    dwarfed = [np.median(np.abs(other)) < np.median(values) / 100 for other in others]
    long = len(values) >= 10 and np.median(values) >= 10_000 and (values % 10 == 0).mean() < 0.5
    unique = len(column.distinct) > 0.85 * len(values)
    return bool(long and unique and len(table.columns) > 2 and sum(dwarfed) >= 0.8 * len(dwarfed))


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
