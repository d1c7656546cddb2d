"""A data set as the network sees it: split, scaled, and with classes turned into targets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from weakref import WeakValueDictionary

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.compact import Compact, Rows, blocks, rows_of
from bpviz.data.dataset import Dataset
from bpviz.data.scaling import Scaling
from bpviz.data.series import changes, series_values
from bpviz.data.split import Split, split_rows
from bpviz.engine.laid_out import laid_out
from bpviz.engine.settings import Settings
from bpviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Patterns:
    """The training rows come first, then the validation rows, then the test rows."""

    raw: Rows  # [pattern, input], before scaling
    wanted: Floats  # [class or pattern, output]: the scaled targets, once for each class
    labels: Ints | None  # [pattern]: its row of `wanted`, if there are classes
    rows: Ints  # each pattern's row in the data set, from 0
    split: Split
    input_scaling: Scaling
    target_scaling: Scaling
    as_changes: bool  # a series' window and target lose the window's last value before scaling
    _arrays: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    @property
    def x(self) -> Floats:
        """[pattern, input]. Of a large table, do not keep it: see `laid_out`."""
        return self._array("x", self.raw.size, self._all_scaled)

    @property
    def t(self) -> Floats:
        """[pattern, output]. Likewise."""
        if (labels := self.labels) is None:
            return self.wanted
        return self._array("t", len(labels) * self.outputs, lambda: self.wanted[labels])

    @property
    def outputs(self) -> int:
        return int(self.wanted.shape[1])

    @property
    def is_large(self) -> bool:
        return isinstance(self.raw, Compact)

    def _array(self, name: str, size: int, make: Callable[[], Floats]) -> Floats:
        if self.is_large:
            return laid_out(self, name, 8 * size, make)
        if name not in self._arrays:
            self._arrays[name] = make()
        return self._arrays[name]

    def _all_scaled(self) -> Floats:
        x, done = np.empty(self.raw.shape), 0
        for block in blocks(self.raw):
            x[done : done + len(block)] = self.scaled(block)
            done += len(block)
        return x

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
        raw, rows = self.raw[places], self.rows[places]
        wanted = self.wanted[places if self.labels is None else self.labels[places]]
        split = Split(rows, rows[:0], rows[:0])
        return replace(self, raw=raw, wanted=wanted, labels=None, rows=rows, split=split)

    def new(self, inputs: Sequence[float]) -> "Patterns":
        """One pattern that is not in the data set, and so has no target."""
        one, raw = self.only(np.array([0])), np.array([inputs], np.float64)
        raw, wanted = raw.reshape(one.raw.shape), np.full_like(one.wanted, np.nan)
        return replace(one, raw=raw, wanted=wanted, rows=np.array([-1]))


# A large table's, which all plans share that differ in other settings alone.
_PREPARED: WeakValueDictionary[object, Patterns] = WeakValueDictionary()


def prepare(data: Dataset, settings: Settings) -> Patterns:
    if data.window and not settings.in_order:
        raise InputError("errors.series_in_order")
    shares = settings.train_fraction, settings.validation_fraction
    split = split_rows(data, *shares, settings.seed, settings.in_order)
    if settings.series_as == "changes" and not data.window:
        raise InputError("errors.changes_need_series")
    if not isinstance(data.inputs, Compact):
        return _patterns(data, split, settings)
    coding = settings.class_levels, settings.output_activation == "softmax", settings.series_as
    key = data, *(part.tobytes() for part in split), settings.scaling, settings.scale_range, coding
    return _PREPARED.get(key) or _PREPARED.setdefault(key, _patterns(data, split, settings))


def _patterns(data: Dataset, split: Split, settings: Settings) -> Patterns:
    rows, as_changes = np.concatenate(split), settings.series_as == "changes"
    labels = data.labels[rows] if data.task == "classes" else None
    targets = data.targets if labels is None else _class_targets(data, settings)
    if as_changes:
        targets = changes(targets, data.inputs[:, -1:])
    input_scaling, target_scaling = _scalings(data, targets, split.train, settings)
    wanted = target_scaling.apply(targets[rows] if labels is None else targets)
    return Patterns(
        raw=rows_of(data.inputs, rows),
        wanted=np.ascontiguousarray(wanted),
        labels=labels,
        rows=rows,
        split=split,
        input_scaling=input_scaling,
        target_scaling=target_scaling,
        as_changes=as_changes,
    )


def _scalings(
    data: Dataset, targets: Floats, train: Ints, settings: Settings
) -> tuple[Scaling, Scaling]:
    method, span = settings.scaling, settings.scale_range
    if data.window:  # one quantity throughout, so one formula for the window and the target
        if settings.series_as == "changes":
            seen = np.hstack([data.inputs[train], targets[train]])
            seen[:, :-1] -= seen[:, -2:-1].copy()
        else:
            seen = series_values(data)[: data.window + len(train)]
        scaling = Scaling.fit(seen.reshape(-1, 1), method, span)
        return scaling.repeated(data.window), scaling
    of_inputs = Scaling.fit(rows_of(data.inputs, train), method, span)
    if data.task == "numbers":
        return of_inputs, Scaling.fit(targets[train], method, span)
    return of_inputs, Scaling.fit(targets, "none", span)


def _class_targets(data: Dataset, settings: Settings) -> Floats:
    """[class, output]"""
    no, yes = settings.class_levels
    classes = len(data.classes or ())
    targets = np.where(np.eye(classes, dtype=bool), yes, no)
    one_output_will_do = classes == 2 and settings.output_activation != "softmax"
    return targets[:, 1:] if one_output_will_do else targets
