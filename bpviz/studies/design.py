"""What a study will run, checked whole before any training starts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from bpviz.data.dataset import Dataset
from bpviz.data.folds import forward_folds, stratified_folds
from bpviz.engine import scores as scoring
from bpviz.engine.defaults import applies
from bpviz.engine.group import fits_a_group
from bpviz.engine.plan import Experiment, Plan, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.snapshot import Snapshot
from bpviz.engine.update_rule import RULES
from bpviz.errors import InputError
from bpviz.fields import Choice, Whole
from bpviz.studies.conditions import Condition, in_window, settings_among
from bpviz.studies.measure import EPOCHS, Measure
from bpviz.studies.varied_values import MAX_COMBINATIONS, field_of, read_values

TRIALS = Whole(10, 1, 1000).named("trials")
FOLDS = Whole(10, 2, 1000).named("folds")
MOST_VARIED = 3
MAX_RUNS = 5000
MAX_WORK = 5 * 10**11  # epochs × rows × weights, if every trial ran to its epoch limit
SETUP_EPOCHS = 10  # splitting, scaling and scoring a trial take about this long


@dataclass(frozen=True, eq=False)
class Design:
    experiment: Experiment  # before anything is varied
    varied: Mapping[str, tuple[Any, ...]]
    conditions: tuple[Condition, ...]
    trials: int  # or folds
    work: int
    score_names: tuple[str, ...]  # the usual one first

    @property
    def runs(self) -> int:
        return len(self.conditions) * self.trials

    @property
    def has_folds(self) -> bool:
        return bool(self.conditions[0].folds)

    @property
    def seeds(self) -> range:
        return range(self.conditions[0].seed, self.conditions[0].seed + self.trials)

    @property
    def parts(self) -> list[str]:
        """Those that every condition has rows in, the usual one first.

        A winner that is picked on the test rows has a test score that flatters it.
        """
        held_out = ("validation", "test") if len(self.conditions) > 1 else ("test", "validation")
        return [
            part
            for part in (*held_out, "train", "all")
            if all(condition.scored_rows[part] for condition in self.conditions)
        ]

    def measure(self, score: str | None = None, part: str | None = None) -> Measure:
        """By default the recognition rate, or RMSE for numbers, on the held-out rows."""
        scores, parts = Choice(*self.score_names).named("score"), Choice(*self.parts).named("part")
        score, part = scores.check(score or scores.default), parts.check(part or parts.default)
        return EPOCHS if score == "epochs" else Measure(score, part)

    @cached_property
    def fixed_settings(self) -> dict[str, Any]:
        """The settings that have one value in all the trials that use them."""
        return {
            name: next(iter(values))
            for name, values in self._values_in_use.items()
            if name not in (*self.varied, "seed") and len(values) == 1
        }

    @cached_property
    def _values_in_use(self) -> dict[str, set[Any]]:
        used = [condition.settings.as_dict() for condition in self.conditions]
        values = {name: {own[name] for own in used if name in own} for name in Settings.fields}
        data = self.conditions[0].folds[0] if self.has_folds else self.experiment.data
        return {name: found for name, found in values.items() if found and applies(name, data)}

    @property
    def followers(self) -> list[str]:
        """Unset settings whose default follows what is varied, as the loss follows softmax."""
        chosen = self.conditions[0].experiment.settings.chosen
        accounted_for = {*chosen, *self.fixed_settings, "seed"}
        return [name for name in self._values_in_use if name not in accounted_for]


def make_design(
    experiment: Experiment, vary: object, trials: object = TRIALS.default, folds: object = None
) -> Design:
    """`folds` take the place of the trials. With them, nothing need be varied."""
    vary = {} if vary is None else vary
    if not isinstance(vary, Mapping) or not (folds is None) <= len(vary) <= MOST_VARIED:
        raise InputError("studies.error.one_to_three")
    varied = {str(name): read_values(str(name), given) for name, given in vary.items()}
    _check_used(varied, varied.get("optimizer", [experiment.settings.optimizer]))
    for name in varied:
        if reason := fixed_because(name, experiment.data, has_folds=folds is not None):
            raise InputError(f"studies.fixed.{reason}", name=name)
    count = TRIALS.check(trials) if folds is None else FOLDS.check(folds)
    combinations = math.prod(map(len, varied.values()))
    if combinations > MAX_COMBINATIONS:
        raise InputError("studies.error.combinations", count=combinations, most=MAX_COMBINATIONS)
    if combinations * count > MAX_RUNS:
        raise InputError("studies.error.runs", count=combinations * count, most=MAX_RUNS)

    # Given first weights would fix the very thing that is to be varied.
    reshapes = varied.keys() & {"hidden", "init", "window"}
    base = replace(experiment, weights=None) if reshapes else experiment
    varied = varied or {"hidden": (resolve(experiment).hidden,)}  # which names the one row
    grid = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
    maker = _Maker(base, max(varied.get("window", [0])), 0 if folds is None else count)
    condition, first = maker.checked(grid[0])
    work = _checked_work(condition.experiment, first, grid, count)
    conditions = (condition, *(maker.checked(values)[0] for values in grid[1:]))
    condition.trial(count)  # the last seed must be a valid one too
    untrained = Snapshot(first, first.first_weights.matrices)  # it has the same kinds of score
    names = [*scoring.score(untrained), "epochs"]
    names.sort(key=lambda name: name not in ("recognition_rate", "rmse"))
    return Design(experiment, varied, conditions, count, work, tuple(names))


def fixed_because(name: str, data: Dataset, has_folds: bool) -> str | None:
    """Why this cannot be varied on this data, as a key under `studies.fixed`."""
    if name == "window" and not data.window:
        return "no_series"
    if name in ("train_fraction", "split") and has_folds:
        return "folds"
    return "test_rows" if name == "train_fraction" and data.test_rows else None


class _Maker:
    """Makes a study's conditions. Those with the same window share their folds."""

    def __init__(self, base: Experiment, longest_window: int, folds: int) -> None:
        self.base, self.longest, self.folds = base, longest_window, folds
        self._by_window: dict[int, tuple[Dataset, ...]] = {}

    def checked(self, values: Mapping[str, Any]) -> tuple[Condition, Plan]:
        """With the plan of its first trial, which has the fewest rows to train on."""
        try:
            condition = self._condition(values)
            plan = condition.plan(1)
        except InputError as error:
            if error.message.key == "studies.error.folds":
                raise
            named = ", ".join(f"{name}={field_of(name).write(v)}" for name, v in values.items())
            raise InputError(
                "studies.error.impossible", values=named, problem=error.message
            ) from None
        return replace(condition, fits_a_group=fits_a_group(plan)), plan

    def _condition(self, values: Mapping[str, Any]) -> Condition:
        experiment, lead = self.base.with_settings(**settings_among(values)), 0
        if window := values.get("window", 0):
            experiment = in_window(experiment, window, self.longest, by_share=not self.folds)
            lead = self.longest - window
        if self.folds and window not in self._by_window:
            data, settings = experiment.data, resolve(experiment)
            self._by_window[window] = (
                forward_folds(data, self.folds, lead)
                if settings.in_order
                else stratified_folds(data, self.folds, settings.seed)
            )
        return Condition(values, experiment, self._by_window.get(window, ()), lead)


def _check_used(varied: Iterable[str], optimizers: Iterable[str]) -> None:
    """Rows that differed only by an ignored setting would be the same runs, counted twice."""
    for name, optimizer in product(varied, optimizers):
        if not RULES[optimizer].uses(name):
            raise InputError("studies.error.ignored", name=name, optimizer=optimizer)


def _checked_work(
    experiment: Experiment, first: Plan, grid: Sequence[Mapping[str, Any]], trials: int
) -> int:
    """Worked out from one plan, because on large data even making them all takes long."""
    inputs, *_, outputs = first.sizes
    work = epoch_work = 0
    for values in grid:
        settings = resolve(experiment.with_settings(**settings_among(values)))
        sizes = (values.get("window", inputs), *settings.hidden, outputs)
        one_epoch = trials * settings.update_rule.epoch_work(sizes, len(experiment.data))
        epoch_work += one_epoch
        work += one_epoch * (settings.max_epochs + SETUP_EPOCHS)
    if work > MAX_WORK:
        fits = MAX_WORK // epoch_work - SETUP_EPOCHS
        key = "studies.error.work" if fits > 0 else "studies.error.work_at_any_length"
        raise InputError(key, runs=len(grid) * trials, limit=MAX_WORK, fits=fits)
    return work
