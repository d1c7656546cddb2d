"""A column once it is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bpviz.arrays import Floats
from bpviz.errors import InputError
from bpviz.locales import Message

Kind = Literal["number", "text", "date"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # numbers, places in `labels`, or day numbers; NaN where missing
    labels: tuple[str, ...] = ()
    named: bool = True  # False if the file gave it no name
    problem: Message | None = None  # stops the reading, but only if the column is used
    notes: tuple[Message, ...] = ()

    @cached_property
    def present(self) -> Floats:
        missing = np.isnan(self.values)
        return self.values[~missing] if missing.any() else self.values

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.present)

    @property
    def whole(self) -> bool:
        return self.kind == "number" and not (self.distinct % 1).any()

    def text(self, value: float) -> str:
        return self.labels[int(value)] if self.kind == "text" else f"{value:.15g}"


def refuse_problems(columns: Iterable[Column]) -> None:
    for column in columns:
        if column.problem:
            raise InputError(column.problem.key, **column.problem.values)
