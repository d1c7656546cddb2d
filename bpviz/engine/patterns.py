"""A data set as the network sees it: split, scaled, and with classes turned into targets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import Dataset
from bpviz.data.scaling import Scaling
from bpviz.data.series import changes, series_values
from bpviz.data.split import Split, split_rows
from bpviz.engine.settings import Settings
from bpviz.errors import InputError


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
    as_changes: bool  # a series' window and target lose the window's last value before scaling

    def scaled(self, inputs: Floats) -> Floats:
        """[row, input] in the user's units, as the network sees them."""
        return self.input_scaling.apply(changes(inputs, inputs) if self.as_changes else inputs)

    def scaled_back(self, outputs: Floats, inputs: Floats) -> Floats:
        """The network's outputs for these inputs, in the targets' own units."""
        answers = self.target_scaling.invert(outputs)
        return inputs[..., -1:] + answers if self.as_changes else answers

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
        x, t = self.scaled(raw), np.full_like(one.t, np.nan)
        return replace(one, raw=raw, x=x, t=t, rows=np.array([-1]))


def prepare(data: Dataset, settings: Settings) -> Patterns:
    if data.window and not settings.in_order:
        raise InputError("errors.series_in_order")
    shares = settings.train_fraction, settings.validation_fraction
    split = split_rows(data, *shares, settings.seed, settings.in_order)
    rows = np.concatenate(split)
    targets = _one_hot(data, settings) if data.task == "classes" else data.targets
    inputs, as_changes = data.inputs, settings.series_as == "changes"
    if as_changes:
        if not data.window:
            raise InputError("errors.changes_need_series")
        inputs, targets = changes(inputs, inputs), changes(targets, inputs)
    input_scaling, target_scaling = _scalings(data, inputs, targets, split.train, settings)
    raw = data.inputs[rows]
    return Patterns(
        raw=raw,
        x=np.ascontiguousarray(input_scaling.apply(inputs[rows] if as_changes else raw)),
        t=np.ascontiguousarray(target_scaling.apply(targets[rows])),
        rows=rows,
        split=split,
        input_scaling=input_scaling,
        target_scaling=target_scaling,
        as_changes=as_changes,
    )


def _scalings(
    data: Dataset, inputs: Floats, targets: Floats, train: Ints, settings: Settings
) -> tuple[Scaling, Scaling]:
    method, span = settings.scaling, settings.scale_range
    if data.window:  # one quantity throughout, so one formula for the window and the target
        if settings.series_as == "changes":
            seen = np.hstack([inputs[train], targets[train]]).ravel()
        else:
            seen = series_values(data)[: data.window + len(train)]
        scaling = Scaling.fit(seen[:, None], method, span)
        return scaling.repeated(data.window), scaling
    return (
        Scaling.fit(inputs[train], method, span),
        Scaling.fit(targets[train], method if data.task == "numbers" else "none", span),
    )


def _one_hot(data: Dataset, settings: Settings) -> Floats:
    no, yes = settings.class_levels
    classes = len(data.classes or ())
    targets = np.where(data.labels[:, None] == np.arange(classes), yes, no)
    one_output_will_do = classes == 2 and settings.output_activation != "softmax"
    return targets[:, 1:] if one_output_will_do else targets
