"""Data sets from the user's tables."""

from dataclasses import replace

import numpy as np

from bpviz.data.dataset import Dataset
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.recipe import make_dataset, make_recipe, read_table
from bpviz.data.reading.table import table_of
from bpviz.engine.plan import Experiment
from bpviz.errors import InputError

FILE_CHOICES = ("sheet", "header_row", "decimal_mark")


def read_dataset(content: bytes | str, reading: Reading) -> Dataset:
    table = read_table(content, reading)
    return make_dataset(table, make_recipe(table, reading))


def as_it_is(data: Dataset) -> Reading:
    """The choices that turn `table_of(data)` into this data again."""
    names = [column.name for column in table_of(data).columns]
    if data.window:
        return Reading(task="series", target=names[-1], window=data.window)
    count = len(data.features)
    task = "classes" if data.classes else "numbers"
    return Reading(task=task, inputs=names[:count], target=names[count:])


def read_again(source: Dataset | Experiment, reading: Reading) -> Dataset | Experiment:
    """A built-in set or an experiment's data, with another target, task, window or inputs."""
    if reading.chosen.keys() & set(FILE_CHOICES):
        raise InputError("reading.not_a_file")
    old = source if isinstance(source, Dataset) else source.data
    table, usual = table_of(old), as_it_is(old)
    kept = {"target": usual.target}
    if old.window and reading.task in (None, "series"):
        kept |= usual.chosen
    data = make_dataset(table, make_recipe(table, Reading(**{**kept, **reading.chosen})))
    same = np.array_equal(data.inputs, old.inputs) and np.array_equal(data.targets, old.targets)
    if same and data.task == old.task:
        return source
    return data if isinstance(source, Dataset) else replace(source, data=data, weights=None)
