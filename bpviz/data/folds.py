"""Cross-validation's folds. Each is a data set with its own test rows, so it is scaled alone."""

from dataclasses import replace

import numpy as np

from bpviz.arrays import Ints
from bpviz.data.compact import cut_out
from bpviz.data.dataset import Dataset
from bpviz.data.holdout import with_last, with_test_rows
from bpviz.data.reading.description import lines_in, spans
from bpviz.data.split import drawn_order, oldest_first
from bpviz.errors import InputError


def stratified_folds(data: Dataset, count: int, seed: int) -> tuple[Dataset, ...]:
    """The rows are shuffled, sorted by class and dealt out like cards."""
    data = _without_test_rows(data)
    if count > len(data):
        raise InputError("studies.error.folds", count=count, most=len(data))
    drawn = drawn_order(len(data), seed)
    dealt = drawn[np.argsort(data.labels[drawn], kind="stable")]
    return tuple(with_test_rows(data, dealt[fold::count]) for fold in range(count))


def forward_folds(data: Dataset, count: int, lead: int = 0) -> tuple[Dataset, ...]:
    """Each fold trains on all that came before its stretch, and has none of what comes after.

    `lead` is how many of the first patterns a longer window lacks. They leave the stretches alone.
    """
    data = _without_test_rows(data)
    if not (stretch := max(0, len(data) - lead) // (count + 1)):
        raise InputError("studies.error.folds", count=count, most=max(0, len(data) - lead - 1))
    rows = oldest_first(data, np.arange(len(data)))
    ends = (len(data) - later * stretch for later in reversed(range(count)))
    return tuple(with_last(_only(data, np.sort(rows[:end])), stretch) for end in ends)


def _without_test_rows(data: Dataset) -> Dataset:
    """Those that the user chose stay unseen, for the network that the folds pick."""
    rest = np.delete(np.arange(len(data)), data.chosen_test)
    return _only(data, rest) if data.test_rows else data


def _only(data: Dataset, rows: Ints) -> Dataset:
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    kept = slice(rows[0], rows[-1] + 1) if unbroken else rows  # a slice copies nothing
    lines = lines_in(data.sheet_rows)
    return replace(
        data,
        inputs=cut_out(data.inputs, kept),
        targets=data.targets[kept],
        name=None,
        sheet_rows=spans(lines[rows].tolist()) if rows[-1] < len(lines) else "",
        ids={name: tuple(np.array(cells, object)[kept]) for name, cells in data.ids.items()},
        test_rows="",
        test_sheet_rows="",
        days=None,
    )
