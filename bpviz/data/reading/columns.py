"""A column once it is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import day_text
from bpviz.data.reading.description import Format
from bpviz.errors import InputError
from bpviz.locales import Message

Kind = Literal["number", "text", "date"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # numbers, places in `labels`, or day numbers; NaN where missing
    labels: tuple[str, ...] = ()
    form: Format | None = None  # None if it is not one column of a sheet
    cells: tuple[str, ...] = ()  # where each value stands, if it was gathered from several
    problem: Message | None = None  # stops the reading, but only if the column is used
    notes: tuple[Message, ...] = ()

    @property
    def named(self) -> bool:
        return self.form is None or self.form.named

    @cached_property
    def present(self) -> Floats:
        missing = np.isnan(self.values)
        return self.values[~missing] if missing.any() else self.values

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.present)

    @cached_property
    def whole(self) -> bool:
        return self.kind == "number" and not (self.distinct % 1).any()

    def text(self, value: float) -> str:
        if value != value:  # missing
            return ""
        if self.kind == "date" and not self.problem:
            return day_text(value)
        return self.labels[int(value)] if self.labels else f"{value:.15g}"


def refuse_problems(columns: Iterable[Column]) -> None:
    for column in columns:
        if column.problem:
            raise InputError(column.problem.key, **column.problem.values)


def carried_forward(values: Floats) -> Floats:
    """Each missing value takes the one before it."""
    return values[np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))]


def is_one_hot(columns: Sequence[Column]) -> bool:
    """One column for each class: every row has a single 1, among 0s or among −1s."""
    if len(columns) < 2 or any(column.kind != "number" for column in columns):
        return False
    rows = np.column_stack([column.values for column in columns])
    rows = rows[~np.isnan(rows).any(axis=1)]
    return set(np.unique(rows)) in ({0, 1}, {-1, 1}) and bool(((rows == 1).sum(axis=1) == 1).all())
