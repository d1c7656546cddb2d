"""A data set as the network sees it: split, scaled, and with classes turned into targets."""

from dataclasses import dataclass

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import Dataset
from bpviz.data.scaling import Scaling
from bpviz.data.split import Split, stratified_split
from bpviz.engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Patterns:
    """The training rows come first, then the validation rows, then the test rows."""

    x: Floats  # [pattern, input]
    t: Floats  # [pattern, output]
    rows: Ints  # each pattern's row in the data set, from 0
    split: Split
    input_scaling: Scaling
    target_scaling: Scaling

    @property
    def bounds(self) -> Ints:
        return np.cumsum([0, *map(len, self.split)])

    def part(self, name: str) -> slice:
        """The patterns of "train", "validation", "test" or "all"."""
        if name == "all":
            return slice(None)
        index = Split._fields.index(name)
        return slice(*self.bounds[index : index + 2].tolist())


def prepare(data: Dataset, settings: Settings) -> Patterns:
    split = stratified_split(
        data.labels, settings.train_fraction, settings.validation_fraction, settings.seed
    )
    rows = np.concatenate(split)
    targets = _one_hot(data, settings) if data.task == "classes" else data.targets
    target_method = settings.scaling if data.task == "numbers" else "none"
    input_scaling = Scaling.fit(data.inputs[split.train], settings.scaling, settings.scale_range)
    target_scaling = Scaling.fit(targets[split.train], target_method, settings.scale_range)
    return Patterns(
        x=np.ascontiguousarray(input_scaling.apply(data.inputs[rows])),
        t=np.ascontiguousarray(target_scaling.apply(targets[rows])),
        rows=rows,
        split=split,
        input_scaling=input_scaling,
        target_scaling=target_scaling,
    )


def _one_hot(data: Dataset, settings: Settings) -> Floats:
    no, yes = settings.class_levels
    classes = len(data.classes or ())
    targets = np.where(data.labels[:, None] == np.arange(classes), yes, no)
    one_output_will_do = classes == 2 and settings.output_activation != "softmax"
    return targets[:, 1:] if one_output_will_do else targets
