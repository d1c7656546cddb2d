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
    data: Dataset, train_fraction: float, validation_fraction: float, seed: int
) -> Split:
    """A series is cut in time order, so that the network is never tested on its own past."""
    if not data.window and (train_fraction, validation_fraction) != (1, 0):
        return stratified_split(data.labels, train_fraction, validation_fraction, seed)
    train, validation, _ = part_sizes(len(data), train_fraction, validation_fraction)
    rows = np.arange(len(data))
    return Split(rows[:train], rows[train : train + validation], rows[train + validation :])


def part_counts(data: Dataset, train_fraction: float, validation_fraction: float) -> list[int]:
    """The sizes of the three parts, whatever the seed."""
    groups = [rows for rows in np.bincount(data.labels).tolist() if rows]
    sizes = [part_sizes(rows, train_fraction, validation_fraction) for rows in groups]
    return [sum(part) for part in zip(*sizes, strict=True)]


def stratified_split(
    labels: Ints, train_fraction: float, validation_fraction: float, seed: int
) -> Split:
    """Share out each class by the same fractions. Every class keeps a row to train on."""
    drawn = np.argsort(seeds.stream(seed, seeds.SPLIT).random_raw(len(labels)), kind="stable")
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
