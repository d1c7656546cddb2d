"""Files made from a run: its steps in the formats below, and its results for a thesis."""

import gc
from collections.abc import Iterator
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from bpviz.engine.run import Run
from bpviz.errors import InputError, quoted
from bpviz.explain.view import View
from bpviz.export.atomic_write import write_file
from bpviz.export.selection import Selection, Span, select

_OFFICE = "application/vnd.openxmlformats-officedocument"
_OBJECTS_A_COLLECTION = 500_000


class Format(NamedTuple):
    writer: str  # module.function in this package, imported on first use since some are slow
    mime: str
    most_numbers: int  # the limit, in rows of the trace table
    has_summary: bool = False


FORMATS = {
    ".xlsx": Format("steps_workbook.workbook", f"{_OFFICE}.spreadsheetml.sheet", 200_000),
    ".docx": Format("word.document", f"{_OFFICE}.wordprocessingml.document", 40_000, True),
    ".tex": Format("tex.document", "application/x-tex", 60_000, True),
    ".md": Format("markdown.document", "text/markdown", 60_000, True),
    ".html": Format("offline_player.page", "text/html", 100_000),
    ".svg": Format("svg.diagram", "image/svg+xml", 2_000_000),
    ".csv": Format("csv_json.trace_csv", "text/csv", 2_000_000),
    ".json": Format("csv_json.trace_json", "application/json", 1_000_000),
}


def format_of(ending: str) -> Format:
    if ending not in FORMATS:
        raise InputError("errors.unknown_ending", ending=quoted(ending), known=", ".join(FORMATS))
    return FORMATS[ending]


def render(selection: Selection, ending: str, view: View) -> Iterator[bytes]:
    """The export's bytes, made as they are read. One that is too large is refused at once."""
    chosen = format_of(ending)
    selection.check_size(chosen.most_numbers)
    return _written(chosen, selection, view)


def save(
    run: Run,
    path: str | PathLike[str],
    epoch: Span = 1,
    pattern: Span = None,
    summary: bool = False,
    **view: object,
) -> None:
    """Write the steps of some patterns to a file.

    Parameters
    ----------
    run : Run
    path : str or path
        Its ending chooses the format: .xlsx, .docx, .tex, .md, .html, .svg, .csv or .json.
    epoch : int, range or str, default 1
        From 1: 3, range(1, 6), "1-5" or "all".
    pattern : int, range or str, optional
        Likewise. By default, every pattern of those epochs.
    summary : bool, default False
        Add the training's outcome and its curve to a document.
    **view
        How the steps are shown: `lang`, `notation`, `decimals`, `rounding`.

    Examples
    --------
    >>> run = bpviz.train(bpviz.load("iris"))
    >>> bpviz.save(run, "steps.md", epoch=3, pattern="1-2", lang="id", decimals=6)
    """
    selection = select(run, epoch, pattern, summary)
    write_file(Path(path), render(selection, Path(path).suffix.lower(), View(**view)))


def _written(chosen: Format, selection: Selection, view: View) -> Iterator[bytes]:
    module, function = chosen.writer.split(".")
    write = getattr(import_module(f"{__name__}.{module}"), function)
    # A large export keeps millions of small objects. Looking for garbage among them as often as
    # Python usually does would take a third of its time.
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        yield from write(selection, view)
    finally:
        if usual[0] != _OBJECTS_A_COLLECTION:  # else another export set it, and will put it back
            gc.set_threshold(*usual)
