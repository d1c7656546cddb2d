"""`bpviz train`"""

import json
from pathlib import Path

import click

from bpviz.cli.ending import INTERRUPTED
from bpviz.cli.options import (
    ahead_flag,
    ahead_from,
    experiment_flags,
    experiment_from,
    flags_for,
    view_from,
    worked_flag,
)
from bpviz.engine.train import train
from bpviz.explain.summary import report, report_lines
from bpviz.explain.view import View
from bpviz.export.atomic_write import write_file
from bpviz.export.chapter import Chapter, check_ending
from bpviz.export.csv_json import history_csv
from bpviz.sources.experiment_file import write_run


@click.command("train")
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--history", type=Path, metavar="FILE", help="Write each epoch's errors as CSV.")
@click.option("--save", type=Path, metavar="FILE", help="Write the experiment and final weights.")
@click.option(
    "--report",
    "chapter",
    type=Path,
    metavar="FILE",
    help="Write the results chapter, as .docx or .xlsx.",
)
@worked_flag
@ahead_flag
@experiment_flags
@flags_for(View)
def command(
    source: str,
    as_json: bool,
    history: Path | None,
    save: Path | None,
    chapter: Path | None,
    **flags: object,
) -> int:
    """Train on SOURCE and report. SOURCE is a built-in name, such as iris, or a file."""
    view = view_from(flags)
    if chapter:
        check_ending(chapter.suffix.lower())
    experiment = experiment_from(source, flags)
    ahead = ahead_from(flags, experiment)
    run = train(experiment)
    if history:
        write_file(history, history_csv(run))
    if save:
        write_file(save, [write_run(run).encode()])
    if chapter:
        content = Chapter(run, view, ahead, bool(flags["worked"])).file(chapter.suffix.lower())
        write_file(chapter, [content])
    click.echo(
        json.dumps(report(run, ahead)) if as_json else "\n".join(report_lines(run, view, ahead))
    )
    return INTERRUPTED if run.stop_reason == "interrupted" else 0
