"""Published worked examples. Their titles and credits are in `locales/datasets.toml`."""

from functools import cache
from importlib.resources import files

import numpy as np

from bpviz.arrays import Floats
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


def example_with(experiment: Experiment) -> str | None:
    """The example whose patterns and first weights these are, so that its credit follows a link."""

    def numbers(of: Experiment) -> list[Floats]:
        return [of.data.inputs[:], of.data.targets, *(of.weights or ())]

    if experiment.data.task != "given":
        return None
    ours = numbers(experiment)
    for name in EXAMPLES:
        theirs = numbers(example(name))
        if len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs)):
            return name
    return None
