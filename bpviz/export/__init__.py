"""Taking the steps away: one module a format."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Protocol

from bpviz.engine.run import Run
from bpviz.errors import InputError, quoted
from bpviz.explain.view import View
from bpviz.export import tables
from bpviz.export.files import write_file
from bpviz.export.selection import Selection, Span, select


class Writer(Protocol):
    def __call__(self, selection: Selection, view: View) -> Iterator[bytes]: ...


class Format(NamedTuple):
    write: Writer
    mime: str
    most_numbers: int


FORMATS = {
    ".csv": Format(tables.trace_csv, "text/csv", 2_000_000),
    ".json": Format(tables.trace_json, "application/json", 1_000_000),
}


def render(selection: Selection, ending: str, view: View) -> Iterator[bytes]:
    """The export's bytes, made as they are read. One that is too large is refused at once."""
    if ending not in FORMATS:
        raise InputError("errors.unknown_ending", ending=quoted(ending), known=", ".join(FORMATS))
    selection.check_size(FORMATS[ending].most_numbers)
    return FORMATS[ending].write(selection, view)


def save(
    run: Run, path: str | PathLike[str], epoch: Span = 1, pattern: Span = None, **view: object
) -> None:
    """Export steps in the format that `path` ends in. `view` takes lang, notation and decimals."""
    selection = select(run, epoch, pattern)
    write_file(Path(path), render(selection, Path(path).suffix.lower(), View(**view)))
