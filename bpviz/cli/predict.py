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
from bpviz.data.reading.choices import FILE_CHOICES, Reading
from bpviz.explain.summary import answers_sentences
from bpviz.explain.view import View
from bpviz.export.atomic_write import write_file
from bpviz.export.csv_json import csv_lines
from bpviz.sources import is_data_file
from bpviz.sources.prediction import answer, grid_of, predictor_for


@click.command("predict")
@click.argument("source")
@click.argument("file", type=Path, required=False)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write the CSV here.")
@click.option("--file-sheet", metavar="NAME", help="The sheet of FILE, whatever SOURCE is.")
@ahead_flag
@experiment_flags
@flags_for(View)
def command(source: str, file: Path | None, output: Path | None, **flags: object) -> None:
    """Print the trained network's answers for FILE's rows as CSV.

    A saved run answers with its stored weights; any other SOURCE is trained first. For a series,
    the forecast follows FILE's values or, without FILE, SOURCE's own. --sheet, --header-row,
    --keep-rows and --skip-rows describe SOURCE if it is a data file, and otherwise FILE.
    """
    view = view_from(flags)
    names = (*FILE_CHOICES, "id_column", "fill_gaps")
    about_file = {name: flags[name] for name in names}
    if is_data_file(source):
        about_file |= dict.fromkeys(("sheet", "header_row", "keep_rows", "skip_rows"))
        flags["id_column"] = None  # only the answers show it
    else:
        flags |= dict.fromkeys(names)
    about_file["sheet"] = flags["file_sheet"] or about_file["sheet"]
    experiment = experiment_from(source, flags)
    ahead, reading = ahead_from(flags, experiment), Reading(**chosen(Reading, about_file))
    grid = grid_of(file, reading) if file else None
    answers = answer(predictor_for(experiment), grid, reading, ahead, view.lang)
    table = csv_lines(answers.rows())
    if output:
        write_file(output, [table])
    else:
        sys.stdout.buffer.write(table)
    notes = [note.text(view.lang) for note in answers.notes]
    for sentence in notes + answers_sentences(answers.unanswered, answers.outside, view.lang):
        click.echo(f"bpviz: {sentence}", err=True)
