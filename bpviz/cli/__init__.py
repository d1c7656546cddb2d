"""The `bpviz` command. Each subcommand has a module of its own here."""

import os
import sys
from importlib import import_module

import click

from bpviz.cli import ending
from bpviz.errors import InputError
from bpviz.libraries import missing_library
from bpviz.locales import say
from bpviz.progress import progress_shown

COMMANDS = ("train", "trace", "study", "predict", "check", "check-gradients")


class Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        with ending.quitting_on_ctrl_c():
            module = f"bpviz.cli.{name.replace('-', '_')}"
            return import_module(module).command if name in COMMANDS else None


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--host", default="127.0.0.1", help="Where to listen; 0.0.0.0 lets the room in.")
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501 or the next free.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Answer to this host name, as behind a proxy. May be repeated.",
)
@click.version_option(package_name="bpviz")
@click.pass_context
def bpviz(
    context: click.Context,
    host: str,
    port: int | None,
    no_browser: bool,
    allow_host: tuple[str, ...],
) -> None:
    """See, check and teach backpropagation. With no command, serves the app."""
    if context.invoked_subcommand is None:
        with ending.quitting_on_ctrl_c():  # once it is up, the server shuts down first
            from bpviz.cli.serve import serve

            serve(host, port, not no_browser, allow_host)


def main(arguments: list[str] | None = None) -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before the start
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        getattr(sys, name).reconfigure(encoding="utf-8")  # α and δ, also in pipes
    shared = {"lang": "en"}  # a subcommand's --lang lands here
    problem = ""
    try:
        with progress_shown():
            status = bpviz.main(arguments, "bpviz", standalone_mode=False, obj=shared)
        sys.stdout.flush()
    except InputError as error:
        problem, status = error.message.text(shared["lang"]), ending.BAD_INPUT
    except click.ClickException as error:
        problem, status = error.format_message(), ending.BAD_INPUT
    except ImportError as error:
        problem, status = missing_library(error).message.text(shared["lang"]), ending.BAD_INPUT
    except OSError as error:  # files have messages of their own, so this is the output
        status = ending.FAILED
        if not ending.is_closed_pipe(error):
            problem = say("errors.cannot_finish", shared["lang"], cause=error.strerror or error)
    except (click.Abort, KeyboardInterrupt):
        status = ending.INTERRUPTED
    ending.drop_unwritten_output()
    if problem:
        click.echo(f"bpviz: {problem}", err=True)
    sys.exit(status or 0)
