"""The data sets that come with bpviz. Links name them, so their rows must never change.

Titles and credits are in `locales/datasets.toml`.
"""

import csv
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from importlib.resources import files

import numpy as np

from bpviz.data.dataset import Dataset
from bpviz.data.dates import Calendar
from bpviz.data.series import windowed
from bpviz.data.shapes import SHAPES, generate
from bpviz.errors import InputError, quoted


def _rows(name: str) -> list[list[str]]:
    text = files(__package__).joinpath("sets", f"{name}.csv").read_text("utf-8")
    return list(csv.reader(text.splitlines()))


def _numbers_from_csv(name: str) -> Dataset:
    header, *rows = _rows(name)
    table = np.array(rows, dtype=np.float64)
    names = tuple(header)
    return Dataset(table[:, :-1], table[:, -1:], "numbers", names[:-1], names[-1:], name=name)


def _monthly_from_csv(name: str) -> Dataset:
    header, *rows = _rows(name)
    calendar = Calendar(date.fromisoformat(f"{rows[0][0]}-01"), "month")
    values = np.array([row[1] for row in rows], dtype=np.float64)
    return replace(windowed(values, header[1], 12, calendar), name=name)


def _classes_from_csv(name: str, **defaults: object) -> Dataset:
    header, *rows = _rows(name)
    classes = sorted({row[-1] for row in rows})
    return Dataset(
        inputs=np.array([row[:-1] for row in rows], dtype=np.float64),
        targets=np.array([[classes.index(row[-1])] for row in rows], dtype=np.float64),
        task="classes",
        input_names=tuple(header[:-1]),
        target_names=(header[-1],),
        classes=tuple(classes),
        name=name,
        defaults=defaults,
    )


_logic_gate = partial(_classes_from_csv, train_fraction=1, order="given")

_LIKE_A_USERS = {"wine": _classes_from_csv, "engel": _numbers_from_csv, "elnino": _monthly_from_csv}

BUILT_IN: dict[str, Callable[[str], Dataset]] = {
    "iris": _classes_from_csv,
    "xor": partial(_logic_gate, hidden=(4,)),
    "and": _logic_gate,
    "or": _logic_gate,
    "dogs_lions": _classes_from_csv,
    **dict.fromkeys(SHAPES, generate),
    **_LIKE_A_USERS,
}


def has_own_defaults(data: Dataset) -> bool:
    """Whether the data keeps Kholis's settings and its own, and takes none from its size."""
    return data.task == "given" or data.name not in (None, *_LIKE_A_USERS)


def is_built_in(name: str) -> bool:
    return name.partition(":")[0] in BUILT_IN


@lru_cache(maxsize=64)
def built_in(name: str) -> Dataset:
    """A generated set takes its noise after a colon: "moons:0.2"."""
    family = name.partition(":")[0]
    if name not in BUILT_IN and family not in SHAPES:
        raise InputError("errors.unknown_data", name=quoted(name), known=", ".join(BUILT_IN))
    data = BUILT_IN[family](name)
    # Everyone on a server shares this one copy.
    np.asarray(data.inputs).flags.writeable = data.targets.flags.writeable = False
    return data
