"""Rows that their numbers show to be totals, whatever they are called."""

from dataclasses import replace

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column

FEWEST_SUMMED = 5


def total_rows(columns: tuple[Column, ...]) -> list[int]:
    """Their places, from 0."""
    numbers = [column.values for column in columns if column.kind == "number"]
    texts = [column for column in columns if column.kind == "text"]
    found = {row for column in texts for row in _subtotals(column, numbers)}
    kept = np.delete(np.arange(len(columns[0].values)), list(found))
    for rows in (kept, kept[::-1]):  # a country stands below its provinces, or above them
        labels = [replace(column, values=column.values[rows]) for column in texts]
        named = any(len(column.distinct) == len(rows) for column in labels)
        if (named or rows is kept) and _ends_in_a_total([v[rows] for v in numbers], named):
            found.add(int(rows[-1]))
    return sorted(found)


def _subtotals(column: Column, numbers: list[Floats]) -> list[int]:
    """ "Total" is also a fair label, so each such row has to be the sum of its group."""
    totals = [n for n, label in enumerate(column.labels) if words.names_a_total(label)]
    rows = np.flatnonzero(np.isin(column.values, totals)).tolist()
    groups = list(zip([-1, *rows], rows, strict=False))
    summed = any(
        all(
            end - start > 2 and np.isclose(values[end], np.nansum(values[start + 1 : end]))
            for start, end in groups
        )
        and values[rows].all()
        for values in numbers
    )
    return rows if summed else []


def _ends_in_a_total(numbers: list[Floats], named: bool) -> bool:
    """A row with a name of its own may be rounded, or cover places that the table lacks."""
    ends = [
        (values[-1], above.max(), above.sum())
        for values in numbers
        if len(above := values[:-1][~np.isnan(values[:-1])]) >= FEWEST_SUMMED
        and not np.isnan(values[-1])
    ]
    exact = sum(last > most and np.isclose(last, total) for last, most, total in ends)
    near = sum(last > 3 * most and abs(last - total) < total / 4 for last, most, total in ends)
    return bool(exact == len(ends) > 0 or (named and max(exact, near) >= max(2, len(ends) / 2)))
