"""Rows that their numbers show to be totals, whatever they are called."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column

FEWEST_SUMMED = 5
MOST_ROUNDING = 0.002  # of a sum; small whole numbers would otherwise add up by chance


def total_rows(columns: tuple[Column, ...]) -> tuple[list[int], list[int]]:
    """The places, from 0, of sure totals, and of rows that may as well be large rows of data."""
    numbers = [column.values for column in columns if column.kind == "number"]
    texts = [column for column in columns if column.kind == "text"]
    sure, doubtful = {row for column in texts for row in _subtotals(column, numbers)}, set[int]()
    kept = np.delete(np.arange(len(columns[0].values)), list(sure))
    for rows in (kept, kept[::-1]):  # a country stands below its provinces, or above them
        labels = (replace(column, values=column.values[rows]) for column in texts)
        named = any(len(column.distinct) == len(rows) for column in labels)
        if (named or rows is kept) and (verdict := _last_row((v[rows] for v in numbers), named)):
            (sure if verdict == "total" else doubtful).add(int(rows[-1]))
    return sorted(sure), sorted(doubtful)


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


def _last_row(numbers: Iterable[Floats], named: bool) -> Literal["total", "doubtful"] | None:
    """Only sums make a total. A row that is merely near them may be Java among the islands."""
    columns = sums = towering_sums = near = 0
    for values in numbers:
        last, above = values[-1], values[:-1][~np.isnan(values[:-1])]
        if len(above) < FEWEST_SUMMED or np.isnan(last):
            continue
        gap, towers = abs(last - above.sum()), last > 2 * above.max()
        adds_up = last > above.max() and gap <= MOST_ROUNDING * last and gap <= _rounding(above)
        columns, sums = columns + 1, sums + adds_up
        towering_sums += adds_up and towers  # in 1, 1, 2, 4, 8 each number is the sum so far
        near += towers and gap < above.sum() / 4
    most = max(2, columns / 2)  # beside a name, some columns may hold rates, which do not add up
    if (sums == columns and (towering_sums or sums > 1)) or (named and sums >= most):
        return "total"
    return "doubtful" if sums == columns > 0 or (named and near >= columns / 2 > 0) else None


def _rounding(values: Floats) -> float:
    """How far the sum of these may be from the sum of what they were rounded from."""
    decimals = next((n for n in range(9) if (values.round(n) == values).all()), 9)
    return max(math.sqrt(len(values)) / 10.0**decimals, 1e-9 * abs(float(values.sum())))
