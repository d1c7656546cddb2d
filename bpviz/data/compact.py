"""A large table's inputs, in a small part of the room that one float for each would take."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bpviz.arrays import Floats, Ints

BLOCK_NUMBERS = 50_000  # that are laid out at a time; they stay in the processor's cache
BLOCK_INPUTS = 16
EVERY = slice(None)
Stored = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Compact:
    """Indexed like an array [row, input], it gives floats, and lays out only those asked for."""

    stored: Stored  # [row, feature]: a number, or the place of a category; or else a whole series
    categories: tuple[int, ...]  # how many each feature has; 0 for a number
    picked: Stored | None = None  # the stored rows that it stands for, if not all in their order

    @classmethod
    def of(cls, inputs: Floats, widths: list[int]) -> "Compact":
        """`widths` has each feature's number of inputs. No bit of any number is lost."""
        if _same(inputs[1:, :-1], inputs[:-1, 1:]):  # each row is the last one, moved on
            series = np.concatenate([inputs[0], inputs[1:, -1]])
            return cls(series, (0,) * inputs.shape[1])
        columns: list[Stored] = []
        categories: list[int] = []
        for block in np.split(inputs, np.cumsum(widths)[:-1], axis=1):
            width, places = block.shape[1], block.argmax(axis=1)
            if width > 1 and _same(block, np.eye(width)[places]):
                columns.append(places.astype(np.uint8))
                categories.append(width)
            else:
                columns += map(_narrowest, block.T)
                categories += [0] * width
        return cls(np.column_stack(columns), tuple(categories))

    def __len__(self) -> int:
        return len(self._table if self.picked is None else self.picked)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self._sources[0])

    @property
    def size(self) -> int:
        return len(self) * self.shape[1]

    @property
    def nbytes(self) -> int:
        return self.stored.nbytes

    def __getitem__(self, key: Any) -> Floats:
        rows, inputs = key if isinstance(key, tuple) else (key, slice(None))
        features, places = (np.asarray(row[inputs]) for row in self._sources)
        first, last = features.min(initial=len(self.categories)), features.max(initial=0)
        rows = rows if self.picked is None else self.picked[rows]
        values = self._table[rows, first : last + 1].take(features - first, axis=-1)
        found: Floats = np.where(places < 0, values, values == places).astype(float, copy=False)
        return found[()]  # one number, if no more was asked for

    def __iter__(self) -> Iterator[Floats]:
        return (row for block in blocks(self) for row in block)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self[:]

    def only(self, rows: Ints | slice) -> "Compact":
        every = np.arange(len(self)) if self.picked is None else self.picked
        return replace(self, picked=every[rows])

    @property
    def _table(self) -> Stored:
        is_series = self.stored.ndim == 1
        return sliding_window_view(self.stored, len(self.categories)) if is_series else self.stored

    @cached_property
    def _sources(self) -> tuple[Stored, Stored]:
        """For each input, its feature, and its place among the categories or else −1."""
        places = [range(count) or [-1] for count in self.categories]
        features = np.repeat(np.arange(len(places)), [len(some) for some in places])
        return features, np.concatenate(places).astype(np.int16)


Rows = Floats | Compact


def rows_of(table: Rows, rows: Ints | slice) -> Rows:
    """`table[rows]`, which stays compact if the table is."""
    return table.only(rows) if isinstance(table, Compact) else table[rows]


def cut_out(table: Rows, rows: Ints | slice) -> Rows:
    """The same as a table of its own, which a data set can hold and a browser can keep."""
    if not isinstance(table, Compact):
        return table[rows]
    if table.stored.ndim == 1 and isinstance(rows, slice):
        start, stop, _ = rows.indices(len(table))
        return Compact(table.stored[start : stop + table.shape[1] - 1], table.categories)
    return Compact(table._table[rows], table.categories)


def are_equal(one: Rows, other: Rows) -> bool:
    if isinstance(one, Compact) and isinstance(other, Compact) and one.shape == other.shape:
        return one is other or all(map(np.array_equal, blocks(one), blocks(other)))
    return one is other or (one.shape == other.shape and np.array_equal(one, other))


def category_places(table: Rows, inputs: slice) -> Floats:
    """For each row, which of these one-hot inputs is on."""
    places = [some.argmax(axis=1) for some in blocks(table, inputs)]
    return np.concatenate(places).astype(np.float64)


def blocks(table: Rows, inputs: slice = EVERY) -> Iterator[Floats]:
    """All of its rows: some at a time, if it is compact."""
    width = len(range(table.shape[1])[inputs])
    step = max(1, BLOCK_NUMBERS // width if isinstance(table, Compact) else len(table))
    return (table[start : start + step, inputs] for start in range(0, len(table) or 1, step))


def column_blocks(table: Rows) -> Iterator[Floats]:
    """All of its inputs, some at a time. NumPy would sum one that is alone in another order."""
    count = table.shape[1] // BLOCK_INPUTS if isinstance(table, Compact) else 0
    ends = [n * BLOCK_INPUTS for n in range(1, count)]
    return (table[:, start:stop] for start, stop in pairwise([0, *ends, table.shape[1]]))


def _narrowest(column: Floats) -> Stored:
    with np.errstate(all="ignore"):
        copies = (column.astype(kind) for kind in (np.uint8, np.int16, np.float32))
        return next((copy for copy in copies if _same(copy.astype(np.float64), column)), column)


def _same(one: Floats, other: Floats) -> bool:
    """Bit for bit, so that −0 is not 0."""
    return np.array_equal(one.view(np.int64), other.view(np.int64))
