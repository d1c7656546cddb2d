"""Published worked examples. Their titles and credits are in `locales/datasets.toml`."""

from functools import cache
from importlib.resources import files

import numpy as np

from bpviz.data.dataset import Dataset
from bpviz.engine.plan import Experiment
from bpviz.sources.experiment_file import read_experiment

EXAMPLES = (
    "mazur",
    "han-kamber",
    "hagan",
    "hmkcode",
    "cross-entropy",
    "fausett-xor-binary",
    "fausett-xor-bipolar",
)


@cache
def example(name: str) -> Experiment:
    return read_experiment(files(__package__).joinpath("worked", f"{name}.json").read_bytes())


def example_with(data: Dataset) -> str | None:
    """The example whose patterns these are, so that its credit follows it through a link."""
    if data.task != "given":
        return None
    for name in EXAMPLES:
        known = example(name).data
        same_inputs = np.array_equal(known.inputs, data.inputs)
        if same_inputs and np.array_equal(known.targets, data.targets):
            return name
    return None
