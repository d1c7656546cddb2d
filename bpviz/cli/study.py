"""`bpviz study`"""

import json
from pathlib import Path
from typing import Any

import click

from bpviz.cli.ending import INTERRUPTED
from bpviz.cli.options import (
    Flags,
    chosen,
    experiment_flags,
    experiment_from,
    flags_for,
    view_from,
)
from bpviz.engine.settings import Settings
from bpviz.errors import InputError, quoted
from bpviz.explain.view import View
from bpviz.export.atomic_write import write_file
from bpviz.export.terminal import terminal_text
from bpviz.sources import is_data_file
from bpviz.studies.analysis import Study, study_blocks
from bpviz.studies.design import TRIALS, make_design
from bpviz.studies.kholis_2015 import RECOGNITION, paper_designs
from bpviz.studies.kholis_report import Paper, paper_blocks
from bpviz.studies.runner import Job
from bpviz.studies.spreadsheets import ENDINGS, study_file
from bpviz.studies.varied_values import read_values


@click.command("study")
@click.argument("source", required=False)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=VALUES",
    help="Up to three times: alpha=0.1:0.9:0.1 (first:last:step), hidden=2,8x4 or window=3,12.",
)
@click.option("--paper", is_flag=True, help="Run Tables 1 to 3 of Kholis (2015) again.")
@click.option("--trials", default=str(TRIALS.default), metavar="N", show_default=True)
@click.option("--folds", metavar="K", help="K-fold cross-validation, in place of the trials.")
@click.option("--score", help="What the table shows: recognition_rate, rmse, …, or epochs.")
@click.option(
    "--part",
    help="The rows that pick the winner: validation (the default, if any), test, train or all.",
)
@click.option("--workers", metavar="N", help="Trials at a time. [default: one a core]")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a trial.")
@click.option("-o", "--output", type=Path, metavar="FILE", help="Also write a .csv or .xlsx file.")
@experiment_flags
@flags_for(View)
def command(paper: bool, as_json: bool, output: Path | None, **flags: Any) -> int:
    """Vary up to three things on SOURCE, and say which differences are more than noise."""
    view = view_from(flags)
    if output and output.suffix.lower() not in ENDINGS:
        ending = quoted(output.suffix)
        raise InputError("errors.unknown_ending", ending=ending, known=", ".join(ENDINGS))
    found = _paper(flags) if paper else _study(flags)
    measure = RECOGNITION
    if isinstance(found, Study):
        measure = found.design.measure(flags["score"], flags["part"])
    if as_json:
        click.echo(json.dumps(found.records()))
    elif isinstance(found, Study):
        click.echo(terminal_text(study_blocks(found, measure, view)))
    else:
        click.echo(terminal_text(paper_blocks(found, view)))
    if output:
        write_file(output, [study_file(found, output.suffix.lower(), view, measure)])
    return INTERRUPTED if found.stopped else 0


def _paper(flags: Flags) -> Paper:
    if any(flags[name] for name in ("source", "vary", "score", "part", "folds")):
        raise InputError("paper.stands_alone")
    designs = paper_designs(chosen(Settings, flags), flags["trials"])
    return Paper(Job(designs, flags["workers"]).finish(progress=True))


def _study(flags: Flags) -> Study:
    if not flags["source"] or not (flags["vary"] or flags["folds"]):
        raise InputError("studies.error.usage")
    varied = {}
    for text in flags["vary"]:
        name, equals, values = text.partition("=")
        name = name.strip().lower().replace("-", "_")
        if not equals:
            raise InputError("studies.error.name_and_values", text=quoted(text))
        if name in varied or name in chosen(Settings, flags) or (name == "window" and flags[name]):
            raise InputError("studies.error.twice", name=name)
        varied[name] = values
    if "window" in varied and is_data_file(flags["source"]):  # so that it is read as a series
        flags["window"] = min(read_values("window", varied["window"]))
    experiment = experiment_from(flags["source"], flags)
    design = make_design(experiment, varied, flags["trials"], flags["folds"])
    design.measure(flags["score"], flags["part"])  # refuses a bad one before training
    return Job([design], flags["workers"]).finish(progress=True)[0]
