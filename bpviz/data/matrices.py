"""Tables of numbers given as nested lists, checked cell by cell."""

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_MAGNITUDE, MAX_ROWS
from bpviz.errors import InputError, quoted
from bpviz.fields import finite_number

_LISTS = (list, tuple, np.ndarray)


def read_matrix(name: str, rows: object) -> Floats:
    """A flat list counts as one column."""
    if not isinstance(rows, _LISTS) or len(rows) == 0:
        raise InputError("errors.not_a_matrix", name=name)
    _check_length(name, len(rows))
    table = [row if isinstance(row, _LISTS) else [row] for row in rows]
    width = len(table[0])
    if width == 0:
        raise InputError("errors.not_a_matrix", name=name)
    _check_length(name, width)
    for r, row in enumerate(table, start=1):
        if len(row) != width:
            raise InputError("errors.ragged", name=name, row=r, count=len(row), width=width)
    cells = (
        cell
        if type(cell) is float or (type(cell) is int and cell.bit_length() < 64)
        else finite_number(cell)
        for row in table
        for cell in row
    )
    matrix = np.fromiter(cells, np.float64, len(table) * width).reshape(-1, width)  # None is NaN
    if len(unusable := np.flatnonzero(~(np.abs(matrix) <= MAX_MAGNITUDE))):
        r, c = divmod(int(unusable[0]), width)
        value = quoted(table[r][c])
        raise InputError("errors.bad_cell", name=name, row=r + 1, column=c + 1, value=value)
    return matrix


def _check_length(name: str, count: int) -> None:
    """Only a quick refusal. What is a little too long gets a more exact one later."""
    if count > 2 * MAX_ROWS:
        raise InputError("errors.list_too_long", name=name, count=count, rows=MAX_ROWS)


def read_weights(matrices: object, name: str = "weights") -> tuple[Floats, ...]:
    if not isinstance(matrices, _LISTS) or len(matrices) < 2:
        raise InputError("errors.not_weights", name=name)
    return tuple(read_matrix(f"{name}[{n}]", matrix) for n, matrix in enumerate(matrices))
