"""The `bpviz` command. Each subcommand has a module of its own here."""

import sys
from importlib import import_module

import click

from bpviz.cli.options import BAD_INPUT, INTERRUPTED
from bpviz.errors import InputError

COMMANDS = ("train", "trace", "study", "predict", "check")


class Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"bpviz.cli.{name}").command if name in COMMANDS else None


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--host", default="127.0.0.1", help="Where to listen; 0.0.0.0 lets the room in.")
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501 or the next free.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="bpviz")
@click.pass_context
def bpviz(context: click.Context, host: str, port: int | None, no_browser: bool) -> None:
    """See, check and teach backpropagation. With no command, serves the app."""
    if context.invoked_subcommand is None:
        from bpviz.cli.serve import serve

        serve(host, port, open_browser=not no_browser)


def main(arguments: list[str] | None = None) -> None:
    for output in (sys.stdout, sys.stderr):
        output.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # α and δ, also in pipes
    shared = {"lang": "en"}  # a subcommand's --lang lands here
    try:
        status = bpviz.main(arguments, "bpviz", standalone_mode=False, obj=shared)
    except InputError as error:
        click.echo(f"bpviz: {error.message.text(shared['lang'])}", err=True)
        status = BAD_INPUT
    except click.ClickException as error:
        click.echo(f"bpviz: {error.format_message()}", err=True)
        status = BAD_INPUT
    except click.Abort:
        status = INTERRUPTED
    sys.exit(status or 0)
