"""A row of a study: one value of each varied thing, and the rows that each of its trials gets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from bpviz.arrays import Ints
from bpviz.data.dataset import Dataset
from bpviz.data.holdout import with_last
from bpviz.data.series import with_window
from bpviz.data.split import Split, part_counts, part_sizes
from bpviz.engine.plan import Experiment, Plan, make_plan, resolve
from bpviz.engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Condition:
    values: Mapping[str, Any]
    experiment: Experiment  # that of the first trial; with folds, before the rows are shared out
    folds: tuple[Dataset, ...] = ()  # one for each trial
    lead: int = 0  # the first patterns, which the study's longest window does not have
    fits_a_group: bool = False

    @cached_property
    def settings(self) -> Settings:
        return resolve(self.experiment)

    @property
    def seed(self) -> int:
        return self.settings.seed

    @cached_property
    def scored_rows(self) -> dict[str, int]:
        """By part: the fewest that any trial has."""
        fewest = dict(zip(Split._fields, map(min, zip(*self._counts, strict=True)), strict=True))
        return fewest | {"all": min(map(sum, self._counts))}

    def overlap(self, part: str) -> float:
        """Held-out rows ÷ training rows, which tells how alike two folds' scores are by chance."""
        held_out = Split._fields.index("validation" if part == "validation" else "test")
        return fmean(counts[held_out] / counts[0] for counts in self._counts) if self.folds else 0.0

    def structure(self, number: int) -> object:
        """The same for trials that differ only in the seed and the update rule's own settings."""
        counts = self._counts[number - 1 if self.folds else 0]
        return self._shared_settings, self.experiment.data.window, *counts

    def trial(self, number: int) -> Experiment:
        """Trial n has the same seed and fold under every condition, which pairs the comparisons."""
        experiment = self.experiment
        if self.folds:  # a fold's own size must not bring other defaults
            experiment = replace(experiment, data=self.folds[number - 1], settings=self.settings)
        return experiment.with_settings(seed=self.seed + number - 1)

    def plan(self, number: int, twin: Plan | None = None) -> Plan:
        """`twin` is this trial under another α or μ, whose rows and first weights are the same."""
        experiment = self.trial(number)
        settings = self.settings.replace(seed=experiment.settings.seed)
        if twin:
            return replace(twin, experiment=experiment, settings=settings)
        return make_plan(experiment, settings)

    def shared_validation(self, split: Split) -> Ints:
        """The validation periods that the longest window has too."""
        patterns = len(split.train) + len(split.validation) - self.lead
        count = part_sizes(patterns, 1, self.settings.validation_fraction)[1]
        return split.validation[len(split.validation) - count :]

    @cached_property
    def _shared_settings(self) -> tuple[tuple[str, Any], ...]:
        own = self.settings.update_rule.fields
        return tuple(item for item in self.settings.as_dict().items() if item[0] not in own)

    @cached_property
    def _counts(self) -> list[list[int]]:
        shares = self.settings.train_fraction, self.settings.validation_fraction
        sets = self.folds or [self.experiment.data]
        return [part_counts(data, *shares, self.settings.in_order) for data in sets]


def settings_among(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name != "window"}


def in_window(experiment: Experiment, window: int, longest: int, by_share: bool) -> Experiment:
    """Every window gets the same test periods. A share is that of the longest window's patterns."""
    data = experiment.data
    periods = len(data.chosen_test)
    if by_share and not periods:
        patterns = max(1, len(data) + data.window - longest)
        periods = part_sizes(patterns, resolve(experiment).train_fraction, 0)[2]
    data = with_window(data, window)
    return replace(experiment, data=with_last(data, periods) if periods else data)
