"""Where experiments come from: built-in names, experiment files and links."""

from os import PathLike
from pathlib import Path

from bpviz.data.builtin import BUILT_IN, built_in, is_built_in
from bpviz.data.dataset import Dataset
from bpviz.engine.plan import Experiment
from bpviz.errors import InputError, quoted
from bpviz.sources.examples import EXAMPLES, example
from bpviz.sources.experiment_file import MAX_FILE_BYTES, read_experiment


def load(source: str | PathLike[str]) -> Dataset | Experiment:
    """A built-in data set, a worked example, or an experiment file. `train` takes any of them."""
    if isinstance(source, str):
        if is_built_in(source.lower()):
            return built_in(source.lower())
        if source.lower() in EXAMPLES:
            return example(source.lower())
    return read_experiment(read_file(Path(source), MAX_FILE_BYTES))


def read_file(path: Path, limit: int) -> bytes:
    """At most one byte past `limit`, which is enough for the reader to refuse the file."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        known = ", ".join([*BUILT_IN, *EXAMPLES])
        raise InputError("errors.unknown_source", name=quoted(path), known=known) from None
    except OSError as error:
        raise InputError("errors.unreadable", name=quoted(path), cause=error.strerror) from None
