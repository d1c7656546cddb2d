"""What the subcommands share: SOURCE, a flag for every setting, and how results are printed."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from bpviz.data.holdout import Holdout
from bpviz.data.reading.choices import Reading, Switch
from bpviz.engine.plan import Experiment
from bpviz.engine.predictor import checked_ahead
from bpviz.engine.settings import Settings
from bpviz.engine.train import as_experiment
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.fields import Choices
from bpviz.sources import load

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = dict[str, Any]


def flags_for(group: type[Choices]) -> Callable[[Command], Command]:
    """One flag a field. Values stay text here: the fields check them, as they do everywhere."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(group.fields.items()):
            default = "from the data" if field.default is None else field.write(field.default)
            text = f"{field.allowed.text()} [default: {default}]"
            flag = f"--{name.replace('_', '-')}"
            if isinstance(field, Switch):
                option = click.option(flag, name, flag_value="true", help=field.allowed.text())
            else:
                option = click.option(flag, name, metavar="VALUE", help=text)
            command = option(command)
        return command

    return decorate


def chosen(group: type[Choices], flags: Flags) -> Flags:
    return {name: flags[name] for name in group.fields if flags.get(name) is not None}


def view_from(flags: Flags) -> View:
    """Call this first, so that later messages come in the chosen language."""
    view = View(**chosen(View, flags))
    click.get_current_context().obj["lang"] = view.lang
    return view


def experiment_flags(command: Command) -> Command:
    command = flags_for(Settings)(command)
    for flag, metavar, text in (
        ("--test-sheet", "NAME", "The sheet of the test file."),
        ("--test-file", "FILE", "Test on the rows of this second file."),
        ("--test-from", "DATE", "Test on the rows from this date on, such as 2023-01."),
        ("--test-last", "N", "Test on the last N rows or periods."),
    ):
        command = click.option(flag, metavar=metavar, help=text)(command)
    return flags_for(Reading)(command)


def ahead_flag(command: Command) -> Command:
    text = "Steps to forecast, for a series [default: one window]"
    return click.option("--ahead", metavar="N", help=text)(command)


def worked_flag(command: Command) -> Command:
    text = "Add one pattern, worked by hand, to the results chapter."
    return click.option("--worked", is_flag=True, help=text)(command)


def ahead_from(flags: Flags, experiment: Experiment) -> int | None:
    return checked_ahead(flags["ahead"], experiment.data)


def experiment_from(source: str, flags: Flags) -> Experiment:
    settings = Settings(**chosen(Settings, flags))
    holdout = chosen(Holdout, flags) | {"test_file": flags["test_file"]}
    experiment = as_experiment(load(source, **chosen(Reading, flags), **holdout), settings)
    if experiment.data.test_rows and "train_fraction" in settings.chosen:
        raise InputError("holdout.no_share")
    return experiment
