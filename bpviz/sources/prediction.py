"""`bpviz.predict`: a trained network's answers for new rows, or its forecast."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import LARGE_NUMBERS, Dataset, headed
from bpviz.data.dates import Calendar
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.columns import Column
from bpviz.data.reading.grid import MAX_BYTES, Grid
from bpviz.data.reading.guess.roles import id_columns
from bpviz.data.reading.new_rows import NewRows, match, matching_columns, new_table, python_grid
from bpviz.data.reading.table import Table, read_grid, skipped_notes
from bpviz.data.series import period_labels, series_values
from bpviz.engine.plan import Experiment, make_plan
from bpviz.engine.predictor import UNDECIDED, Predictor, checked_ahead, class_places
from bpviz.engine.run import Run
from bpviz.engine.train import as_experiment, train
from bpviz.errors import InputError, quoted, some
from bpviz.locales import Message, say
from bpviz.sources import Source, load, read_file
from bpviz.sources.newer_values import continued_series

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Answers:
    """One row for each new row, in the same order."""

    columns: dict[str, list[Any]]  # the inputs, the answers and a note; None is an empty cell
    answer_names: list[str]
    inputs: Floats  # [row, input], to step through
    unanswered: int
    outside: int  # rows with an input outside the training range
    notes: tuple[Message, ...] = ()  # what was done to the file: no row is left out in silence
    spare: tuple[str, ...] = ()  # the file's columns that are no inputs
    ids: tuple[str, ...] = ()  # those of them that stand beside the answers
    left_off: int = 0  # rows, by `first`

    def first(self, count: int) -> "Answers":
        """Only so many rows, if all of them would take much room. The counts are still of all."""
        if self.inputs.size + len(self.inputs) * len(self.columns) < LARGE_NUMBERS:
            return self
        columns = {name: cells[:count] for name, cells in self.columns.items()}
        inputs = self.inputs[:count].copy()
        left_off = len(self.inputs) - len(inputs)
        return replace(self, columns=columns, inputs=inputs, left_off=left_off)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        yield tuple(self.columns)
        yield from zip(*self.columns.values(), strict=True)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and the command line does not need it

        return pd.DataFrame(self.columns)


def predict(
    source: Source,
    rows: object = None,
    *,
    ahead: int | None = None,
    lang: str = "en",
    **choices: object,
) -> "pd.DataFrame":
    """A trained network's answers for new rows, or its forecast of a series.

    Parameters
    ----------
    source : Run, or what `bpviz.load` takes or gives
        A run, or a saved one, answers with its final weights. Any other source is trained first.
    rows : path, DataFrame, list of dictionaries, or array of shape (rows, inputs) or (inputs,)
        In the user's units. For a series they may be left out.
    ahead : int, optional
        How many steps past its end a series is forecast. By default, one window.
    lang : {"en", "id"}, default "en"
        The language of the notes and of the answers' headings.
    **choices
        How to read a file of rows: `sheet`, `header_row`, `keep_rows`, `skip_rows`,
        `decimal_mark`, `date_order`, `missing`, `id_column`, `fill_gaps`.

    Returns
    -------
    DataFrame
        One row for each new row or step ahead. A warning names any row of the file that is skipped.

    Examples
    --------
    >>> run = bpviz.train(bpviz.load("iris"))
    >>> "setosa" in bpviz.predict(run, [5.1, 3.5, 1.4, 0.2]).iloc[0].tolist()
    True
    """
    reading = Reading(**choices)
    grid = None if rows is None else grid_of(rows, reading)
    if isinstance(source, Run):
        predictor = Predictor.of(source)
    else:
        predictor = predictor_for(as_experiment(load(source)))
    answers = answer(predictor, grid, reading, checked_ahead(ahead, predictor.data), lang)
    for note in answers.notes:
        warnings.warn(note.text(lang), stacklevel=2)
    return answers.to_frame()


def grid_of(rows: object, reading: Reading) -> Grid:
    if isinstance(rows, str | PathLike):
        if not Path(rows).exists():
            raise InputError("data.no_file", name=quoted(rows))
        return read_grid(read_file(Path(rows), MAX_BYTES), reading.sheet)
    return python_grid(rows)


def predictor_for(experiment: Experiment) -> Predictor:
    if saved := Predictor.saved(make_plan(experiment)):
        return saved
    run = train(experiment)
    if run.stop_reason == "interrupted":
        raise KeyboardInterrupt
    return Predictor.of(run)


def answer(
    predictor: Predictor, grid: Grid | None, reading: Reading, ahead: int | None, lang: str
) -> Answers:
    data = predictor.data
    if grid is None:
        if not data.window:
            raise InputError("data.needs_rows")
        return _forecast(predictor, series_values(data), data.calendar, ahead, lang)
    flat = grid.bare and len(grid.rows) == 1 and not grid.names
    if flat and data.window not in (0, len(grid.rows[0])):  # newer values, and no ready window
        grid = replace(grid, rows=[[cell] for cell in grid.rows[0]])
    table = new_table(grid, data, reading)
    notes = (*grid.notes * bool(grid.sheets), *skipped_notes(grid, table.layout))
    used = matching_columns(table, data)
    if data.window and (used is None or (data.window == 1 and not used[0].named)):
        series = continued_series(table, data, reading.fill_gaps)
        answers = _forecast(predictor, series.values, series.calendar, ahead, lang)
        said = [
            note for note in series.notes if note.key not in ("reading.sorted", "reading.uneven")
        ]
        return replace(answers, notes=(*notes, *said))
    spare = [column for column in table.columns if column not in (used or ())]
    ids = _ids(table, data, reading, spare)
    beside = {column.name: [text or None for text in table.as_written(column)] for column in ids}
    answers = answer_rows(predictor, match(table, data), lang, beside)
    return replace(answers, notes=notes, spare=tuple(c.name for c in spare), ids=tuple(beside))


def _ids(table: Table, data: Dataset, reading: Reading, spare: list[Column]) -> list[Column]:
    """The user's choice, or else the trained table's ID columns and any that look like one."""
    if reading.id_column is not None:
        return table.named(reading.id_column)
    answered = {table.find(name) for name in data.target_names}
    others = [column for column in spare if column not in answered]
    found = {
        *map(table.find, data.ids),
        *(c for c in others if c.kind == "text" and len(table) < 5),
    }
    found |= {*id_columns(table, reading, [c for c in table.columns if c not in others])}
    return [column for column in others if column in found]


def answer_rows(
    predictor: Predictor, new: NewRows, lang: str, beside: dict[str, list[Any]] | None = None
) -> Answers:
    """`beside` are columns that tell the rows apart, such as IDs. They are passed through."""
    data = predictor.data
    given = list((beside or {}).items())
    for feature in data.features:
        block = new.inputs[:, feature.inputs]
        cells = (
            np.array(feature.categories)[block.argmax(axis=1)]
            if feature.categories
            else block[:, 0]
        )
        given.append((data.spell(feature.name, lang), cells.tolist()))
    pieces = np.array_split(new.inputs, 1 + new.inputs.size // LARGE_NUMBERS)  # each is copied
    outputs = np.concatenate([predictor.outputs(np.nan_to_num(piece)) for piece in pieces])
    notes = _range_notes(predictor, new.inputs, lang)
    outside = len(notes)
    targets = [data.spell(name, lang) for name in data.target_names]
    if data.classes:
        names = [data.spell(name, lang) for name in data.classes]
        places = class_places(outputs, predictor.plan.settings)
        found = [(targets[0], [None if n == UNDECIDED else names[n] for n in places.tolist()])]
        shown = [f"y({name})" for name in names[-outputs.shape[1] :]]
        found += zip(shown, outputs.T.tolist(), strict=True)
        for row in np.flatnonzero(places == UNDECIDED).tolist():
            notes[row] = f"{notes.get(row, '')} {say('data.undecided', lang)}".strip()
    else:
        found = list(zip(targets, outputs.T.tolist(), strict=True))
    for row, fault in new.faults.items():
        notes[row] = fault.text(lang)
        for _, column in (*given[len(beside or ()) :], *found):
            column[row] = None
    noted = (say("data.note", lang), [notes.get(row, "") for row in range(len(new.inputs))])
    table = headed([*given, *found, noted])
    answer_names = list(table)[len(given) :][: len(targets)]
    return Answers(table, answer_names, new.inputs, len(new.faults), outside)


def _range_notes(predictor: Predictor, inputs: Floats, lang: str) -> dict[int, str]:
    data, outside = predictor.data, predictor.outside(inputs)
    key = "data.range_of_changes" if predictor.plan.patterns.as_changes else "data.range"
    ranges = [
        say(key, lang, column=data.spell(name, lang), low=low, high=high)
        for name, low, high in zip(
            data.input_names, *(ends.tolist() for ends in predictor.training_range), strict=True
        )
    ]
    for feature in data.features:
        if feature.categories:  # a category is new only in the rows that have it
            outside[:, feature.inputs] &= inputs[:, feature.inputs] == 1
            ranges[feature.inputs] = feature.input_names
    return {
        row: say(
            "data.outside", lang, ranges=some([ranges[n] for n in np.flatnonzero(outside[row])], 3)
        )
        for row in np.flatnonzero(outside.any(axis=1)).tolist()
    }


def _forecast(
    predictor: Predictor, series: Floats, calendar: Calendar | None, ahead: int | None, lang: str
) -> Answers:
    window = predictor.data.window
    if len(series) < window:
        raise InputError("data.too_few_values", count=len(series), window=window)
    forecast = predictor.forecast(series, ahead)
    values = np.concatenate([series[-window:], forecast[:-1]])
    windows = np.lib.stride_tricks.sliding_window_view(values, window)
    notes = _range_notes(predictor, windows, lang)
    target = predictor.data.spell(predictor.data.target_names[0], lang)
    steps = len(forecast)
    columns: list[tuple[str, list[Any]]] = [
        (say("data.period", lang), period_labels(calendar, len(series), len(series) + steps)),
        (target, forecast.tolist()),
        (say("data.naive", lang), [float(series[-1])] * steps),
        (say("data.note", lang), [notes.get(row, "") for row in range(steps)]),
    ]
    table = headed(columns)
    return Answers(table, list(table)[1:2], windows, 0, len(notes))
