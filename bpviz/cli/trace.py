"""`bpviz trace`"""

import sys
from pathlib import Path

import click

from bpviz.cli.options import experiment_flags, experiment_from, flags_for, view_from
from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.train import train
from bpviz.explain.view import View
from bpviz.export import render
from bpviz.export.files import write_file
from bpviz.export.selection import select, span_of


@click.command("trace")
@click.argument("source")
@click.option("--epoch", metavar="E", help="3, 1-5 or all [default: 1]")
@click.option("--pattern", metavar="P", help="3, 1-5 or all [default: all with --epoch, else 1]")
@click.option("-o", "--output", type=Path, metavar="FILE", help="The ending picks the format.")
@experiment_flags
@flags_for(View)
def command(
    source: str, epoch: str | None, pattern: str | None, output: Path | None, **flags: object
) -> None:
    """Print every number of a pattern, an epoch or a range as CSV, or export them to FILE."""
    view = view_from(flags)
    if epoch is None:
        epoch, pattern = "1", "1" if pattern is None else pattern
    run = train(_only_until(epoch, experiment_from(source, flags)))
    if run.stop_reason == "interrupted":
        raise click.Abort
    selection = select(run, epoch, pattern)
    if output:
        write_file(output, render(selection, output.suffix.lower(), view))
    else:
        sys.stdout.buffer.writelines(render(selection, ".csv", view))


def _only_until(epoch: str, experiment: Experiment) -> Experiment:
    """Later epochs cannot change earlier ones, so they need not be trained."""
    last = span_of("epoch", epoch, resolve(experiment).max_epochs)[-1]
    return experiment.with_settings(max_epochs=last)
