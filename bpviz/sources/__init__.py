"""Where experiments come from: built-in names, data files, experiment files and links."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from bpviz.data.builtin import BUILT_IN, built_in, is_built_in
from bpviz.data.dataset import Dataset
from bpviz.data.holdout import Holdout
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.grid import MAX_BYTES, Grid
from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.errors import InputError, quoted
from bpviz.sources.examples import EXAMPLES, example
from bpviz.sources.experiment_file import MAX_FILE_BYTES, read_experiment
from bpviz.sources.holding_out import held_out

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = (
    "str | PathLike[str] | Dataset | Experiment | Run | pd.DataFrame | pd.Series | tuple[Any, Any]"
)


def load(source: Source, **choices: object) -> Dataset | Experiment:
    """Read a data set or an experiment, for `train` and `study`.

    Parameters
    ----------
    source : str, path, DataFrame or (X, y)
        A built-in data set ("iris"), a worked example ("mazur"), a data file or an experiment file.
        A DataFrame is read as a file's table is. In (X, y), the patterns are rows. A `Dataset` or
        an `Experiment` is taken as it is, and a `Run` gives its experiment.
    **choices
        How to read a table: `target`, `task`, `window`, `inputs`, `add_inputs`, `leave_out`,
        `id_column`, `fill_gaps`, `sheet`, `header_row`, `keep_rows`, `skip_rows`, `decimal_mark`,
        `date_order`, `missing`. What is left out is guessed from the table.
        The test rows, in place of a share: the last so many (`test_last`), those from a date on
        (`test_from`), or those of a second file (`test_file`, and its `test_sheet`).

    Returns
    -------
    Dataset or Experiment
        A `Dataset` has `inputs` of shape (rows, inputs). An `Experiment` has one as its `data`,
        with `settings` and perhaps first `weights`.

    Examples
    --------
    >>> iris = bpviz.load("iris")
    >>> iris.inputs.shape, len(iris.classes)
    ((150, 4), 3)
    """
    given = {name: value for name, value in choices.items() if value is not None}
    test_file = given.pop("test_file", None)
    holdout = Holdout(**{name: given.pop(name) for name in Holdout.fields if name in given})
    reading = Reading(**given)
    found = _read(source, reading)
    second = None if test_file is None else partial(_test_grid, test_file)
    if isinstance(found, Dataset):
        return held_out(found, holdout, second, reading)
    data = held_out(found.data, holdout, second, reading)
    return found if data is found.data else replace(found, data=data)


def _test_grid(file: object, sheet: str | None) -> Grid:
    from bpviz.data.reading.new_rows import python_grid  # slow to import
    from bpviz.data.reading.table import read_grid

    if isinstance(file, str | PathLike):
        return read_grid(read_file(Path(file), MAX_BYTES), sheet)
    return python_grid(file)


def _read(source: Source, reading: Reading) -> Dataset | Experiment:
    name = source.lower() if isinstance(source, str) else ""
    found: Dataset | Experiment
    if isinstance(source, Dataset | Experiment):
        found = source
    elif isinstance(source, Run):
        found = source.plan.experiment
    elif not isinstance(source, str | PathLike):
        from bpviz.sources.frames import frame_dataset  # slow to import

        return frame_dataset(source, reading)
    elif is_built_in(name):
        found = built_in(name)
    elif name in EXAMPLES:
        found = example(name)
    else:
        content = read_file(Path(source), MAX_FILE_BYTES)
        if not is_experiment(str(source), content):
            from bpviz.sources.tables import read_dataset  # slow to import

            return read_dataset(content, reading)
        found = read_experiment(content)
    if not reading.chosen:
        return found
    from bpviz.sources.tables import read_again

    return read_again(found, reading)


def is_data_file(source: str) -> bool:
    if is_built_in(source.lower()) or source.lower() in EXAMPLES:
        return False
    with suppress(OSError):  # `read_file` will name the cause
        if Path(source).is_fifo():  # a look at its start would take that away from the reader
            return True
    return not is_experiment(source, read_file(Path(source), 200))


def is_experiment(file_name: str, content: bytes) -> bool:
    if file_name.lower().endswith(".json"):
        return True
    from bpviz.data.reading.text_files import decode  # slow to import

    return decode(content[:200]).lstrip().startswith("{")


def read_file(path: Path, limit: int) -> bytes:
    """At most one byte past `limit`, which is enough for the reader to refuse the file."""
    try:
        with path.open("rb") as file:
            # `read` claims room for all that it is asked for. A pipe's size is 0, or on macOS
            # only what has arrived so far.
            size = path.stat().st_size if path.is_file() else limit
            return file.read(min(size, limit) + 1)
    except FileNotFoundError:
        known = ", ".join([*BUILT_IN, *EXAMPLES])
        raise InputError("errors.unknown_source", name=quoted(path), known=known) from None
    except OSError as error:
        raise InputError("errors.unreadable", name=quoted(path), cause=error.strerror) from None
