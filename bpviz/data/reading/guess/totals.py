"""Rows that sum up other rows. A name alone is seldom enough: Max may be a pupil."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import month_number, part_number, quarter_month
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column
from bpviz.data.reading.table import Table

FEWEST_SUMMED = 5
FOOT_ROWS = 12
MOST_ROUNDING = 0.002  # of a sum; small whole numbers would otherwise add up by chance
_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "total": np.sum,
    "mean": np.mean,
    "median": np.median,
    "max": np.max,
    "min": np.min,
    "std": np.std,
}


def total_rows(table: Table) -> dict[int, str]:
    """By place from 0: a key under `reading.skipped`, or "doubtful" for a row that is kept."""
    numbers = [column.values for column in table.columns if column.kind == "number"]
    texts = [column for column in table.columns if column.labels]
    found = {row: "total" for column in texts for row in _by_name(column, table, numbers)}
    kept = np.delete(np.arange(len(table)), list(found))
    for rows in (kept, kept[::-1]) if len(kept) > 1 else ():  # below its provinces, or above them
        names = [column for column in texts if len(np.unique(column.values[rows])) == len(rows)]
        verdict = _last_row((values[rows] for values in numbers), bool(names))
        if verdict != "sums" and any(_is_the_whole(c, c.values[rows]) for c in names):
            found[int(rows[-1])] = "whole"
        elif verdict and (names or rows is kept):
            found[int(rows[-1])] = verdict
    return found


def _by_name(column: Column, table: Table, numbers: list[Floats]) -> Iterator[int]:
    named = {n: name for n, label in enumerate(column.labels) if (name := words.statistic(label))}
    if not named:
        return
    rows = np.flatnonzero(np.isin(column.values, list(named))).tolist()
    if _holds_periods(column) or (column.problem and len(rows) <= max(FOOT_ROWS, len(table) / 4)):
        yield from rows  # a word among periods or numbers can be nothing else
        return
    plain = [row for row in rows if words.names_a_total(column.text(column.values[row]))]
    before = table.columns[: table.columns.index(column)]
    leading = all(np.isnan(other.values[plain]).all() for other in before)
    if (leading and len(plain) <= max(1, len(table) // 6)) or _end_their_groups(plain, numbers):
        yield from plain
    foot = len(table)
    while foot - 1 in rows[-FOOT_ROWS:] and foot > 1:
        foot -= 1
    for row in range(foot, len(table)):
        name = named[int(column.values[row])]
        once = np.count_nonzero(column.values == column.values[row]) == 1
        gappy = any(np.isnan(other.values[row]) for other in table.columns)
        no_person = name not in ("max", "min") or row + 1 < len(table) or foot < row
        certain = name in ("mean", "std") and words.is_a_statistic(column.text(column.values[row]))
        if once and (certain or (gappy and no_person) or _agrees(name, numbers, foot, row)):
            yield row


def _holds_periods(column: Column) -> bool:
    named = words.names_a_time(column.name)
    labels = [column.text(value) for value in column.present[:100]]
    periods = (
        month_number(label)
        or quarter_month(label, bare=False)
        or (named and part_number(label) and not words.statistic(label))
        for label in labels
    )
    return 2 * sum(map(bool, periods)) > len(labels)


def _end_their_groups(rows: list[int], numbers: list[Floats]) -> bool:
    """ "Total" is also a fair label, so each such row has to be the sum of its group."""
    groups = list(zip([-1, *rows], rows, strict=False))
    return any(
        all(
            end - start > 2 and np.isclose(values[end], np.nansum(values[start + 1 : end]), atol=0)
            for start, end in groups
        )
        and values[rows].all()
        for values in numbers
    )


def _agrees(statistic: str, numbers: list[Floats], foot: int, row: int) -> bool:
    """Whether most of the row's numbers are that statistic of the rows above the foot."""
    votes = []
    for values in numbers:
        above = values[:foot][~np.isnan(values[:foot])]
        if len(above) > 1 and not np.isnan(values[row]):
            slack = 0 if statistic in ("max", "min") else _rounding(values[row : row + 1])
            votes.append(abs(values[row] - _STATISTICS[statistic](above)) <= slack)
    return 2 * sum(votes) > len(votes)


def _is_the_whole(column: Column, values: Floats) -> bool:
    """The country beside its provinces, or a province beside its regencies. Rates do not add up."""
    if len(values) < 4 or not (level := words.region_level(column.text(values[-1]))):
        return False
    parts = [words.region_level(column.text(value)) for value in values[:-1][:100]]
    if max(parts) >= level or level == words.REGENCY:
        return False
    return 2 * parts.count(level - 1) > len(parts) or words.region_level(column.name) == level - 1


def _last_row(numbers: Iterable[Floats], named: bool) -> Literal["sums", "doubtful"] | None:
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
        return "sums"
    return "doubtful" if sums == columns > 0 or (named and near >= columns / 2 > 0) else None


def _rounding(values: Floats) -> float:
    """How far the sum of these may be from the sum of what they were rounded from."""
    decimals = next((n for n in range(9) if (values.round(n) == values).all()), 9)
    return max(math.sqrt(len(values)) / 10.0**decimals, 1e-9 * abs(float(values.sum())))
