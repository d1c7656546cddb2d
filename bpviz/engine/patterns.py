"""A data set as the network sees it: split, scaled, and with classes turned into targets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import Dataset
from bpviz.data.scaling import Scaling
from bpviz.data.series import series_values
from bpviz.data.split import Split, split_rows
from bpviz.engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Patterns:
    """The training rows come first, then the validation rows, then the test rows."""

    raw: Floats  # [pattern, input], before scaling
    x: Floats  # [pattern, input]
    t: Floats  # [pattern, output]
    rows: Ints  # each pattern's row in the data set, from 0
    split: Split
    input_scaling: Scaling
    target_scaling: Scaling

    @cached_property
    def bounds(self) -> Ints:
        return np.array([0, *accumulate(map(len, self.split))])

    def part(self, name: str) -> slice:
        """The patterns of "train", "validation", "test" or "all"."""
        if name == "all":
            return slice(None)
        index = Split._fields.index(name)
        return slice(*self.bounds[index : index + 2].tolist())

    def only(self, places: Ints) -> "Patterns":
        """The patterns at these places alone, all of them as training rows."""
        raw, x, t, rows = self.raw[places], self.x[places], self.t[places], self.rows[places]
        return replace(self, raw=raw, x=x, t=t, rows=rows, split=Split(rows, rows[:0], rows[:0]))

    def new(self, inputs: Sequence[float]) -> "Patterns":
        """One pattern that is not in the data set, and so has no target."""
        one, raw = (
            self.only(np.array([0])),
            np.array([inputs], np.float64).reshape(1, self.x.shape[1]),
        )
        x, t = self.input_scaling.apply(raw), np.full_like(one.t, np.nan)
        return replace(one, raw=raw, x=x, t=t, rows=np.array([-1]))


def prepare(data: Dataset, settings: Settings) -> Patterns:
    split = split_rows(data, settings.train_fraction, settings.validation_fraction, settings.seed)
    rows = np.concatenate(split)
    targets = _one_hot(data, settings) if data.task == "classes" else data.targets
    input_scaling, target_scaling = _scalings(data, targets, split.train, settings)
    raw = data.inputs[rows]
    return Patterns(
        raw=raw,
        x=np.ascontiguousarray(input_scaling.apply(raw)),
        t=np.ascontiguousarray(target_scaling.apply(targets[rows])),
        rows=rows,
        split=split,
        input_scaling=input_scaling,
        target_scaling=target_scaling,
    )


def _scalings(
    data: Dataset, targets: Floats, train: Ints, settings: Settings
) -> tuple[Scaling, Scaling]:
    method, span = settings.scaling, settings.scale_range
    if data.window:  # one quantity throughout, so one formula for the window and the target
        seen = series_values(data)[: data.window + len(train), None]
        scaling = Scaling.fit(seen, method, span)
        return scaling.repeated(data.window), scaling
    return (
        Scaling.fit(data.inputs[train], method, span),
        Scaling.fit(targets[train], method if data.task == "numbers" else "none", span),
    )


def _one_hot(data: Dataset, settings: Settings) -> Floats:
    no, yes = settings.class_levels
    classes = len(data.classes or ())
    targets = np.where(data.labels[:, None] == np.arange(classes), yes, no)
    one_output_will_do = classes == 2 and settings.output_activation != "softmax"
    return targets[:, 1:] if one_output_will_do else targets
