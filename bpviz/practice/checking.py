"""`bpviz.check`: answers from a file or from Python, marked against their experiment."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from bpviz.data.reading.grid import MAX_BYTES, Grid
from bpviz.data.reading.table import read_grid
from bpviz.data.reading.workbooks import as_cell
from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.run import Run
from bpviz.engine.train import as_experiment, train
from bpviz.errors import InputError, quoted
from bpviz.explain.view import View
from bpviz.export.blocks import Paragraph, Table
from bpviz.export.html import html_of
from bpviz.locales import Message
from bpviz.locales.numbers import plain_number
from bpviz.practice.answers import Sheet, read_sheet
from bpviz.practice.assignments import assignment_of
from bpviz.practice.batch_answers import mark_with_batches
from bpviz.practice.feedback import mark_rows, tally
from bpviz.practice.marking import mark
from bpviz.practice.marks import Mark
from bpviz.sources import Source, load, read_file

WORKSHEET = "worksheet"  # as a source: the exercise that the answer sheet itself names


class Marks(list[Mark]):
    """It prints a sentence a line, and a notebook shows it as a table."""

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self), tally(self).text()])

    def _repr_html_(self) -> str:
        rows = [[_shown(cell) for cell in row] for row in mark_rows(self, "en")]
        return html_of([Paragraph(tally(self).text()), Table(rows, wordy=True)])


def _shown(cell: str | float | None) -> str:
    return plain_number(float(f"{cell:.6g}"), "en") if isinstance(cell, float) else str(cell or "")


def check(source: Source, answers: object, notation: str = "kholis") -> list[Mark]:
    """Mark a hand calculation, or a program's output.

    Parameters
    ----------
    source : Run, "worksheet", or what `bpviz.load` takes or gives
        What was calculated. "worksheet" is the exercise that the answer sheet itself names.
    answers : path, DataFrame or list of dictionaries
        A trace table or an answer sheet: one number a row, with the columns of `Trace.to_frame`.
        A gradient or a step that stands once in a batch may be that of the whole batch.
    notation : {"kholis", "siang", "setiawan", "ng", "nielsen"}, default "kholis"

    Returns
    -------
    list of Mark
        One for each answer, in their order, with its `verdict` and the name of its `mistake`.

    Examples
    --------
    >>> line = {"layer": 1, "quantity": "z_in", "unit": 1, "value": "0.0275"}
    >>> [(mark.verdict, mark.mistake) for mark in bpviz.check("mazur", [line])]
    [('wrong', 'bias_forgotten')]
    """
    return Marks(mark_sheet(source, read_sheet(_grid(answers)), View(notation=notation).notation))


def marks_of_file(content: bytes, experiment: Experiment, notation: str) -> list[Mark] | Message:
    """A worksheet's answers go by its own exercise. A message says why there are no marks."""
    try:
        sheet = read_sheet(read_grid(content))
        return mark_sheet(WORKSHEET if sheet.code else experiment, sheet, notation)
    except InputError as error:
        return error.message


def mark_sheet(source: Source, sheet: Sheet, notation: str = "kholis") -> list[Mark]:
    if isinstance(source, str) and source == WORKSHEET:
        assigned = assignment_of(sheet)
        notation = assigned.notation if sheet.packed else notation
        return mark(assigned.parts[0].run, sheet.answers, notation)
    run = source if isinstance(source, Run) else _trained_for(as_experiment(load(source)), sheet)
    if sheet.code and not _starts_alike(run, assignment_of(sheet).parts[0].run):
        raise InputError("practice.bad.other_exercise", code=sheet.code)
    return mark_with_batches(run, sheet.answers, notation)


def read_answers_file(path: Path) -> bytes:
    if not path.exists():
        raise InputError("practice.bad.no_file", name=quoted(path))
    return read_file(path, MAX_BYTES)


def _trained_for(experiment: Experiment, sheet: Sheet) -> Run:
    """Epochs after the last one that is answered need not be trained."""
    last = max(1, *(answer.epoch for answer in sheet.answers))
    epochs = min(last, resolve(experiment).max_epochs)
    return train(experiment.with_settings(max_epochs=epochs), progress=False)


def _starts_alike(one: Run, other: Run) -> bool:
    return np.array_equal(one.trace().V, other.trace().V)


def _grid(answers: object) -> Grid:
    if isinstance(answers, str | PathLike):
        return read_grid(read_answers_file(Path(answers)))
    if hasattr(answers, "notna") and hasattr(answers, "columns"):  # pandas is slow to import
        answers = answers.astype(object).where(answers.notna(), None).to_dict("records")  # type: ignore[attr-defined]
    if not isinstance(answers, list | tuple) or not all(isinstance(a, Mapping) for a in answers):
        raise InputError("practice.bad.answers_type")
    names = list(dict.fromkeys(name for row in answers for name in row))
    rows = [[as_cell(row.get(name)) for name in names] for row in answers]
    return Grid([list(map(str, names)), *rows])
