"""A table of patterns in the user's own units, before any split or scaling."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.compact import Compact, Rows
from bpviz.data.dates import Calendar
from bpviz.data.reading.description import Description, lines_in
from bpviz.errors import InputError
from bpviz.locales import UNNAMED_COLUMN, Message, built_in_word, say

MAX_ROWS = 100_000
MAX_INPUTS = 200
MAX_OUTPUTS = 50
LARGE_NUMBERS = 500_000  # inputs and outputs, in all rows
MAX_MAGNITUDE = 1e100  # squares and sums of such numbers still fit in a float
_LARGEST = np.float64(MAX_MAGNITUDE)  # a plain float would take the type of a narrower array

# "classes": one column of class numbers. "numbers": targets that are scaled like the inputs.
# "given": the network's own targets, used as they stand.
Task = Literal["classes", "numbers", "given"]
T = TypeVar("T")


class Feature(NamedTuple):
    """One of the user's columns. A text column has one input for each of its categories."""

    name: str
    start: int  # its first input, from 0
    categories: tuple[str, ...] = ()

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={value}" for value in self.categories) or (self.name,)

    @property
    def inputs(self) -> slice:
        return slice(self.start, self.start + (len(self.categories) or 1))


@dataclass(frozen=True, eq=False)
class Dataset:
    inputs: Rows  # [row, input]; an array, except for a large table in the app
    targets: Floats  # [row, target]
    task: Task
    input_names: tuple[str, ...]
    target_names: tuple[str, ...]
    classes: tuple[str, ...] | None = None
    name: str | None = None  # set for built-in data alone, which files and links name
    defaults: Mapping[str, object] = field(default_factory=dict)  # settings that suit this data
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by text column
    window: int = 0  # above 0, the rows are the sliding windows of a series, oldest first
    calendar: Calendar | None = None  # of a series
    notes: tuple[Message, ...] = ()  # what was done to the user's file
    description: Description | None = None  # how that file was read
    sheet_rows: str = ""  # the rows that the patterns have in it, such as "2-41,43"
    ids: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column, one a pattern
    test_rows: str = ""  # the patterns that the user keeps for the test, from 1: "121-144"
    test_sheet_rows: str = ""  # as `sheet_rows`, for the last patterns if a second file had them
    time_order: str = ""  # "oldest_first" or "newest_first", if a table is in date order
    days: Floats | None = None  # the day number of each row of a dated table

    def __post_init__(self) -> None:
        for what, count, most in (
            ("rows", len(self.inputs), MAX_ROWS),
            ("inputs", self.inputs.shape[1], MAX_INPUTS),
            ("outputs", self._outputs, MAX_OUTPUTS),
        ):
            if not 1 <= count <= most:
                raise InputError(f"errors.data_size.{what}", count=count, most=most)
        if len(self.targets) != len(self.inputs):
            raise InputError("errors.row_counts", inputs=len(self), targets=len(self.targets))
        for table, names in ((self.inputs, self.input_names), (self.targets, self.target_names)):
            held = table.stored if isinstance(table, Compact) else table
            unusable = ~((held >= -_LARGEST) & (held <= _LARGEST))
            if unusable.any():
                row, column = np.argwhere(unusable)[0].tolist()
                raise InputError("errors.unusable_number", row=row + 1, column=names[column])

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def numbers(self) -> int:
        """How many the network meets in all rows: at most one for each input and output."""
        return len(self) * (len(self.input_names) + self._outputs)

    @property
    def _outputs(self) -> int:
        return len(self.classes) if self.classes else int(self.targets.shape[1])

    def compacted(self) -> "Dataset":
        """The same data for a server to hold, where one-hot inputs take the room of one."""
        if isinstance(self.inputs, Compact) or self.numbers < LARGE_NUMBERS or self.name:
            return self
        widths = [len(feature.input_names) for feature in self.features]
        return replace(self, inputs=Compact.of(self.inputs, widths))

    def spell(self, name: str, lang: str) -> str:
        """A column or class name for a reader. The user's own names are never translated."""
        if found := re.fullmatch(UNNAMED_COLUMN, name):
            return say("reading.unnamed_column", lang, number=found[1])
        if name == "value" and self.description and self.description.periods_across:
            return say("reading.unfolded_value", lang)
        return built_in_word(name, lang) if self.name else name

    def known_by(self, rows: Ints, lang: str) -> list[tuple[str, list[str | int]]]:
        """Headed columns by which the user finds these patterns, from 0, in their own sheet."""
        found: list[tuple[str, list[str | int]]] = [
            (self.spell(name, lang), [cells[row] for row in rows.tolist()])
            for name, cells in self.ids.items()
        ]
        if self.sheet_rows and not found:
            lines = np.concatenate([lines_in(self.sheet_rows), lines_in(self.test_sheet_rows)])
            found.append((say("reading.sheet_row", lang), lines[rows].tolist()))
        return found

    @cached_property
    def chosen_test(self) -> Ints:
        """`test_rows`, from 0."""
        return lines_in(self.test_rows) - 1

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        """The columns that a new row has to fill."""
        by_first_input = {
            f"{name}={values[0]}": (name, values) for name, values in self.categories.items()
        }
        found, start = [], 0
        while start < len(self.input_names):
            first = self.input_names[start]
            name, values = by_first_input.get(first, (first, ()))
            found.append(Feature(name, start, values))
            start = found[-1].inputs.stop
        return tuple(found)

    @property
    def labels(self) -> Ints:
        """Each row's place in `classes`. Without classes, all rows count as one group."""
        if self.task == "classes":
            return self.targets[:, 0].astype(np.int64)
        return np.zeros(len(self), np.int64)


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """Names for columns that came without: x1, x2, …"""
    return tuple(f"{letter}{n}" for n in range(1, count + 1))


def given_patterns(inputs: Floats, targets: Floats) -> Dataset:
    """A textbook's patterns: x1, x2, … and the network's own targets t1, t2, …"""
    names = numbered("x", inputs.shape[1]), numbered("t", targets.shape[1])
    return Dataset(inputs, targets, "given", *names)


def distinct_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        free, copy = name, 1
        while free in taken:
            copy += 1
            free = f"{name} ({copy})"
        taken[free] = None
    return list(taken)


def headed(columns: Sequence[tuple[str, T]]) -> dict[str, T]:
    """Columns by heading. One of the user's may have the same heading as one of ours."""
    names = distinct_names(name for name, _ in columns)
    return {name: cells for name, (_, cells) in zip(names, columns, strict=True)}
