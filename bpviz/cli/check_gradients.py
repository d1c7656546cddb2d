"""`bpviz check-gradients`"""

import json
from pathlib import Path

import click

from bpviz.cli.options import view_from
from bpviz.errors import InputError, quoted
from bpviz.practice.programs.files import MOST_BYTES, check_named, read_arrays
from bpviz.sources import read_file


@click.command("check-gradients")
@click.argument("file", type=Path)
@click.option("--hidden", metavar="NAME", help="The hidden activation [default: sigmoid]")
@click.option("--output", metavar="NAME", help="The output activation [default: sigmoid]")
@click.option("--loss", metavar="NAME", help="[default: squared; with softmax, cross_entropy]")
@click.option("--alpha", metavar="VALUE", help="The learning rate; new weights need it.")
@click.option("--lang", metavar="VALUE", help="en or id [default: en]")
@click.option("--json", "as_json", is_flag=True, help="Print ok, layer, mistakes and layout.")
def command(file: Path, as_json: bool, lang: str | None, **settings: str | None) -> None:
    """Check a program's gradients, and name its mistake.

    FILE is an .npz or JSON file with X, Y, the weights W1, b1, … and either their gradients dW1,
    db1, … or the new weights W1_new, b1_new, … It may also hold hidden, output, loss and alpha.
    """
    view = view_from({"lang": lang})
    if not file.exists():
        raise InputError("data.no_file", name=quoted(file))
    found = check_named(read_arrays(read_file(file, MOST_BYTES)), lang=view.lang, **settings)
    click.echo(json.dumps(found.as_dict(), ensure_ascii=False) if as_json else found.text())
