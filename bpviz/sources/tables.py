"""Data sets from the user's tables."""

from dataclasses import replace

import numpy as np

from bpviz.data.dataset import Dataset
from bpviz.data.holdout import split_alike
from bpviz.data.reading.choices import FILE_CHOICES, Reading
from bpviz.data.reading.grid import Grid
from bpviz.data.reading.guess.across import periods_across
from bpviz.data.reading.guess.roles import guess_roles, likeliest_target
from bpviz.data.reading.guess.table import guess_table
from bpviz.data.reading.patterns import make_dataset
from bpviz.data.reading.table import read_grid, table_of
from bpviz.data.reading.unfolding import unfolded
from bpviz.engine.plan import Experiment
from bpviz.errors import InputError, quoted, some


def read_dataset(content: bytes | str, reading: Reading) -> Dataset:
    return dataset_of(read_grid(content, reading.sheet), reading)


def dataset_of(grid: Grid, reading: Reading) -> Dataset:
    table = guess_table(grid, reading)
    table = unfolded(table, periods_across(table, reading))
    roles = guess_roles(table, reading)
    if roles.target_reason == "unclear":
        guess = likeliest_target(table, reading)
        names = [quoted(column.name) for column in guess.candidates[: guess.likely]]
        raise InputError("reading.which_target", names=some(names, 12))
    return make_dataset(table, roles)


def as_it_is(data: Dataset) -> Reading:
    """The choices that turn `table_of(data)` into this data again."""
    names = [column.name for column in table_of(data).columns]
    if data.window:
        return Reading(task="series", target=names[-1], window=data.window)
    start = len(data.ids)
    stop = start + len(data.features)
    task = "classes" if data.classes else "numbers"
    return Reading(
        task=task, id_column=names[:start], inputs=names[start:stop], target=names[stop:]
    )


def read_again(source: Dataset | Experiment, reading: Reading) -> Dataset | Experiment:
    """A built-in set or an experiment's data, with another target, task, window or inputs."""
    if reading.chosen.keys() & set(FILE_CHOICES):
        raise InputError("reading.not_a_file")
    old = source if isinstance(source, Dataset) else source.data
    table, usual = table_of(old), as_it_is(old)
    kept = {"target": usual.target} | ({"id_column": usual.id_column} if usual.id_column else {})
    if old.window and reading.task in (None, "series"):
        kept |= usual.chosen
    data = make_dataset(table, guess_roles(table, Reading(**{**kept, **reading.chosen})))
    same = np.array_equal(data.inputs, old.inputs) and np.array_equal(data.targets, old.targets)
    if same and data.task == old.task and reading.id_column is None:
        return source
    data = split_alike(old, data)
    return data if isinstance(source, Dataset) else replace(source, data=data, weights=None)
