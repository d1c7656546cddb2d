"""`bpviz trace`"""

import sys
from dataclasses import replace
from pathlib import Path

import click

from bpviz.cli.options import experiment_flags, experiment_from, flags_for, view_from
from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.run import Run
from bpviz.engine.train import train
from bpviz.explain.view import View
from bpviz.export import format_of, render
from bpviz.export.atomic_write import write_file
from bpviz.export.selection import select, span_of


@click.command("trace")
@click.argument("source")
@click.option("--epoch", metavar="E", help="3, 1-5 or all [default: 1]")
@click.option("--pattern", metavar="P", help="3, 1-5 or all [default: all with --epoch, else 1]")
@click.option("-o", "--output", type=Path, metavar="FILE", help="The ending picks the format.")
@click.option("--summary", is_flag=True, help="Add the training's outcome and curve to a document.")
@experiment_flags
@flags_for(View)
def command(
    source: str,
    epoch: str | None,
    pattern: str | None,
    output: Path | None,
    summary: bool,
    **flags: object,
) -> None:
    """Print every number of a pattern, an epoch or a range as CSV, or export them to FILE.

    FILE may end in .xlsx, .docx, .tex, .md, .html, .svg, .csv or .json.
    """
    view = view_from(flags)
    if epoch is None:
        epoch, pattern = "1", "1" if pattern is None else pattern
    ending = output.suffix.lower() if output else ".csv"
    tells_the_end = format_of(ending).has_summary and summary
    experiment = experiment_from(source, flags)
    run = train(experiment) if tells_the_end else _train_until(epoch, experiment)
    if run.stop_reason == "interrupted":
        raise click.Abort
    content = render(select(run, epoch, pattern, summary), ending, view)
    if output:
        write_file(output, content)
    else:
        sys.stdout.buffer.writelines(content)


def _train_until(epoch: str, experiment: Experiment) -> Run:
    """Later epochs cannot change earlier ones, so they need not be trained.

    One more is, which tells whether training goes on. The run keeps the user's own epoch limit.
    """
    limit = resolve(experiment).max_epochs
    last = min(span_of("epoch", epoch, limit)[-1] + 1, limit)
    run = train(experiment.with_settings(max_epochs=last))
    settings = run.settings.replace(max_epochs=limit)
    return replace(run, plan=replace(run.plan, experiment=experiment, settings=settings))
