"""Which rows train, which watch for overfitting, and which are kept for the test."""

from typing import NamedTuple

import numpy as np

from bpviz import seeds
from bpviz.arrays import Ints
from bpviz.data.dataset import Dataset

FEWEST_TO_SPLIT = 12  # a smaller table is a hand calculation or a logic gate: all of it trains


class Split(NamedTuple):
    """Row numbers from 0, each part in the data's own order."""

    train: Ints
    validation: Ints
    test: Ints


def split_rows(
    data: Dataset, train_fraction: float, validation_fraction: float, seed: int, in_order: bool
) -> Split:
    """Test rows that the user chose take the place of `train_fraction`."""
    rows, train_fraction = _to_share_out(data, train_fraction)
    if in_order or (train_fraction, validation_fraction) == (1, 0):
        train, validation, _ = part_sizes(len(rows), train_fraction, validation_fraction)
        parts = np.split(oldest_first(data, rows), [train, train + validation])
        split = Split(*map(np.sort, parts))
    else:
        places = stratified_split(data.labels[rows], train_fraction, validation_fraction, seed)
        split = Split(*(rows[part] for part in places))
    return split._replace(test=data.chosen_test) if data.test_rows else split


def part_counts(
    data: Dataset, train_fraction: float, validation_fraction: float, in_order: bool
) -> list[int]:
    """The sizes of the three parts, whatever the seed."""
    rows, train_fraction = _to_share_out(data, train_fraction)
    groups = [len(rows)] if in_order else np.bincount(data.labels[rows]).tolist()
    sizes = [part_sizes(count, train_fraction, validation_fraction) for count in groups if count]
    train, validation, test = map(sum, zip(*sizes, strict=True))
    return [train, validation, test + len(data.chosen_test)]


def oldest_first(data: Dataset, rows: Ints) -> Ints:
    return rows[::-1] if data.time_order == "newest_first" else rows


def drawn_order(count: int, seed: int) -> Ints:
    return np.argsort(seeds.stream(seed, seeds.SPLIT).random_raw(count), kind="stable")


def _to_share_out(data: Dataset, train_fraction: float) -> tuple[Ints, float]:
    rows = np.arange(len(data))
    return (np.delete(rows, data.chosen_test), 1) if data.test_rows else (rows, train_fraction)


def stratified_split(
    labels: Ints, train_fraction: float, validation_fraction: float, seed: int
) -> Split:
    """Share out each class by the same fractions. Every class keeps a row to train on."""
    drawn = drawn_order(len(labels), seed)
    part_of_row = np.empty(len(labels), np.int64)
    for label in np.flatnonzero(np.bincount(labels)):
        rows = drawn[labels[drawn] == label]
        part_of_row[rows] = np.repeat(
            range(3), part_sizes(len(rows), train_fraction, validation_fraction)
        )
    return Split(*(np.flatnonzero(part_of_row == part) for part in range(3)))


def part_sizes(rows: int, train_fraction: float, validation_fraction: float) -> list[int]:
    """How many of `rows` go to training, validation and test."""
    not_test = max(1, _share(rows, train_fraction))
    validation = min(not_test - 1, _share(not_test, validation_fraction))
    return [not_test - validation, validation, rows - not_test]


def _share(rows: int, fraction: float) -> int:
    # A half rounds up, also where binary arithmetic puts it a hair below (0.7 × 45).
    return int(rows * fraction + 0.5 + 1e-9)
