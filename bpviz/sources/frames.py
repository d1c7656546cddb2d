"""Data sets from Python: a DataFrame, or the inputs and the targets as (X, y)."""

from typing import Any

import numpy as np
import pandas as pd

from bpviz.data.dataset import Dataset, distinct_names, numbered
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.grid import check_size
from bpviz.data.reading.new_rows import python_grid
from bpviz.errors import InputError, quoted
from bpviz.sources.tables import dataset_of


def frame_dataset(source: Any, reading: Reading) -> Dataset:
    """It is read as a file's table is, so the same things are guessed and the same choices hold."""
    if isinstance(source, tuple | list) and len(source) == 2:
        frame, roles = _joined(*source)
        reading = roles | reading
    elif isinstance(source, pd.DataFrame | pd.Series | np.ndarray):
        frame = _as_frame(source, "x")
        if frame.index.name or isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
            frame = frame.reset_index(allow_duplicates=True)  # dates, or the rows' names
    else:
        raise InputError("errors.not_a_source", kind=quoted(type(source).__name__))
    return dataset_of(python_grid(frame.astype(object).where(frame.notna(), None)), reading)


def _joined(X: Any, y: Any) -> tuple[pd.DataFrame, Reading]:
    """Every column of X is an input, even one that looks like a row number."""
    inputs, targets = (_as_frame(*pair).reset_index(drop=True) for pair in ((X, "x"), (y, "y")))
    if len(inputs) != len(targets):
        raise InputError("errors.row_counts", inputs=len(inputs), targets=len(targets))
    task = {}
    if (
        targets.shape[1] > 1
        and targets.isin([0, 1]).all(axis=None)
        and (targets.sum(axis=1) == 1).all()
    ):
        targets, task = targets.idxmax(axis=1).to_frame("y"), {"task": "classes"}  # one-hot
    frame = pd.concat([inputs, targets], axis=1)
    names = frame.columns = distinct_names(map(str, frame.columns))
    count = inputs.shape[1]
    return frame, Reading(inputs=names[:count], target=names[count:], **task)


def _as_frame(table: Any, letter: str) -> pd.DataFrame:
    try:
        frame = pd.DataFrame(table)
    except (TypeError, ValueError):
        frame = pd.DataFrame()
    if frame.empty:
        raise InputError("errors.not_a_table")
    check_size(*frame.shape)
    if frame.columns.equals(pd.RangeIndex(frame.shape[1])):
        names = numbered(letter, frame.shape[1]) if frame.shape[1] > 1 else (letter,)
        return frame.set_axis(list(names), axis=1)
    return frame
