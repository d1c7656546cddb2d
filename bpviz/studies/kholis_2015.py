"""Tables 1 to 3 of Kholis (2015): the published numbers, and the designs that run them again.

I. Kholis, "Analisis Variasi Parameter Backpropagation Artificial Neural Network terhadap
Pengenalan Pola Data Iris". `kholis-2015.csv` holds the tables as printed.
"""

import csv
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from bpviz.data.builtin import built_in
from bpviz.engine.plan import Experiment
from bpviz.engine.settings import Settings
from bpviz.errors import InputError
from bpviz.studies.design import TRIALS, Design, make_design
from bpviz.studies.measure import Measure

STATED = Settings(
    alpha=0.2,
    momentum=0.2,
    hidden=2,
    init="nguyen_widrow",
    train_fraction=0.7,
    max_epochs=10_000,
    target_error=0.01,
)
ONE_UNIT_EPOCHS = 4000  # where Table 3's trials with one hidden unit end

# What the paper leaves open. This reading was chosen, of several tried, because it fits Table 1.
READING = Settings(
    error_measure="mean",
    decision="threshold",
    order="shuffled",
    scaling="minmax",
    scale_range=(0, 1),
)
RECOGNITION = Measure("recognition_rate", "all")  # the training flowers count too


class Published(NamedTuple):
    parameter: str
    value: Any
    trials: tuple[float, ...]
    recognition_rate: float
    seconds: float
    epochs: float


@cache
def published() -> tuple[tuple[Published, ...], ...]:
    """[table from 0][row]"""
    tables: dict[str, list[Published]] = {}
    text = files(__package__).joinpath("kholis-2015.csv").read_text("utf-8")
    for table, name, value, *numbers in list(csv.reader(text.splitlines()))[1:]:
        *trials, rate, seconds, epochs = map(float, numbers)
        row = Published(name, Settings.field(name).check(value), (*trials,), rate, seconds, epochs)
        tables.setdefault(table, []).append(row)
    return tuple(map(tuple, tables.values()))


def paper_designs(reading: Mapping[str, object], trials: object = TRIALS.default) -> list[Design]:
    """`reading` may change the seed, and whatever the paper leaves open."""
    allowed = [*READING.chosen, "seed"]
    for name in Settings(**reading).chosen:
        if name not in allowed:
            raise InputError("paper.fixed", name=name, allowed=", ".join(allowed))
    experiment = Experiment(built_in("iris"), STATED.replace(**{**READING.chosen, **reading}))
    alpha, momentum, hidden = (
        make_design(experiment, {rows[0].parameter: [row.value for row in rows]}, trials)
        for rows in published()
    )
    one_unit, *more_units = hidden.conditions
    cut_short = one_unit.experiment.with_settings(max_epochs=ONE_UNIT_EPOCHS)
    conditions = (replace(one_unit, experiment=cut_short), *more_units)
    return [alpha, momentum, replace(hidden, conditions=conditions)]
