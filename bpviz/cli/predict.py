"""`bpviz predict`"""

import sys
from pathlib import Path

import click

from bpviz.cli.options import (
    ahead_flag,
    ahead_from,
    chosen,
    experiment_flags,
    experiment_from,
    flags_for,
    view_from,
)
from bpviz.data.reading.choices import Reading
from bpviz.explain.summary import answers_sentences
from bpviz.explain.view import View
from bpviz.export.atomic_write import write_file
from bpviz.export.csv_json import csv_lines
from bpviz.sources import is_data_file
from bpviz.sources.prediction import answer, grid_of, predictor_for
from bpviz.sources.tables import FILE_CHOICES


@click.command("predict")
@click.argument("source")
@click.argument("file", type=Path, required=False)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write the CSV here.")
@ahead_flag
@experiment_flags
@flags_for(View)
def command(source: str, file: Path | None, output: Path | None, **flags: object) -> None:
    """Print the trained network's answers for FILE's rows as CSV.

    A saved run answers with its stored weights; any other SOURCE is trained first. For a series,
    the forecast follows FILE's values or, without FILE, SOURCE's own. --sheet and --header-row
    describe SOURCE if it is a data file, and otherwise FILE.
    """
    view = view_from(flags)
    about_file = {name: flags[name] for name in FILE_CHOICES}
    if is_data_file(source):
        about_file = {"decimal_mark": flags["decimal_mark"]}
    else:
        flags |= dict.fromkeys(FILE_CHOICES)
    experiment = experiment_from(source, flags)
    ahead, reading = ahead_from(flags, experiment), Reading(**chosen(Reading, about_file))
    grid = grid_of(file, reading) if file else None
    answers = answer(predictor_for(experiment), grid, reading, ahead, view.lang)
    table = csv_lines(answers.rows())
    if output:
        write_file(output, [table])
    else:
        sys.stdout.buffer.write(table)
    for sentence in answers_sentences(answers.unanswered, answers.outside, view.lang):
        click.echo(f"bpviz: {sentence}", err=True)
