"""What a study will run, checked whole before any training starts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from bpviz.engine import scores as scoring
from bpviz.engine.defaults import applies
from bpviz.engine.group import fits_a_group
from bpviz.engine.plan import Experiment, Plan, make_plan, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.snapshot import Snapshot
from bpviz.engine.update_rule import RULES
from bpviz.errors import InputError
from bpviz.fields import Choice, Whole
from bpviz.studies.measure import EPOCHS, Measure
from bpviz.studies.varied_values import MAX_COMBINATIONS, read_values

TRIALS = Whole(10, 1, 1000).named("trials")
MAX_RUNS = 5000
MAX_WORK = 5 * 10**11  # epochs × rows × weights, if every trial ran to its epoch limit
SETUP_EPOCHS = 10  # splitting, scaling and scoring a trial take about this long


@dataclass(frozen=True, eq=False)
class Condition:
    """One value of each varied setting: a row of the table."""

    values: Mapping[str, Any]
    experiment: Experiment  # that of the first trial
    scored_rows: Mapping[str, int]  # by part
    fits_a_group: bool

    @cached_property
    def settings(self) -> Settings:
        return resolve(self.experiment)

    @property
    def seed(self) -> int:
        return self.settings.seed

    @property
    def structure(self) -> Settings:
        """The same for conditions that differ only in the update rule's settings: α and μ."""
        return self.settings.replace(**self.settings.update_rule().as_dict())

    def trial(self, number: int) -> Experiment:
        """Trial n has the same seed under every condition, which pairs the comparisons."""
        return self.experiment.with_settings(seed=self.seed + number - 1)

    def plan(self, number: int, twin: Plan | None = None) -> Plan:
        """`twin` is this trial under another α or μ, whose rows and first weights are the same."""
        experiment = self.trial(number)
        settings = self.settings.replace(seed=experiment.settings.seed)
        if twin:
            return replace(twin, experiment=experiment, settings=settings)
        return make_plan(experiment, settings)


@dataclass(frozen=True, eq=False)
class Design:
    experiment: Experiment  # before anything is varied
    varied: Mapping[str, tuple[Any, ...]]
    conditions: tuple[Condition, ...]
    trials: int
    work: int
    score_names: tuple[str, ...]  # the usual one first

    @property
    def runs(self) -> int:
        return len(self.conditions) * self.trials

    @property
    def seeds(self) -> range:
        return range(self.conditions[0].seed, self.conditions[0].seed + self.trials)

    @property
    def parts(self) -> list[str]:
        """Those that every condition has rows in, the held-out ones first."""
        return [
            part
            for part in ("test", "validation", "train", "all")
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
        data = self.conditions[0].experiment.data
        return {name: found for name, found in values.items() if found and applies(name, data)}

    @property
    def followers(self) -> list[str]:
        """Unset settings whose default follows what is varied, as the loss follows softmax."""
        chosen = self.conditions[0].experiment.settings.chosen
        accounted_for = {*chosen, *self.fixed_settings, "seed"}
        return [name for name in self._values_in_use if name not in accounted_for]


def make_design(experiment: Experiment, vary: object, trials: object = TRIALS.default) -> Design:
    if not isinstance(vary, Mapping) or not 1 <= len(vary) <= 2:
        raise InputError("studies.error.one_or_two")
    varied = {str(name): read_values(str(name), given) for name, given in vary.items()}
    _check_used(varied, varied.get("optimizer", [experiment.settings.optimizer]))
    count = TRIALS.check(trials)
    combinations = math.prod(map(len, varied.values()))
    if combinations > MAX_COMBINATIONS:
        raise InputError("studies.error.combinations", count=combinations, most=MAX_COMBINATIONS)
    if combinations * count > MAX_RUNS:
        raise InputError("studies.error.runs", count=combinations * count, most=MAX_RUNS)

    # Given first weights would fix the very thing that is to be varied.
    base = replace(experiment, weights=None) if varied.keys() & {"hidden", "init"} else experiment
    grid = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
    first = _plan(base, grid[0])
    work = _checked_work(first, grid, count)
    conditions = [_condition(first, grid[0])]
    conditions += (_condition(_plan(base, values), values) for values in grid[1:])
    conditions[0].trial(count)  # the last seed must be a valid one too
    untrained = Snapshot(first, first.first_weights.matrices)  # it has the same kinds of score
    names = [*scoring.score(untrained), "epochs"]
    names.sort(key=lambda name: name not in ("recognition_rate", "rmse"))
    return Design(experiment, varied, tuple(conditions), count, work, tuple(names))


def _check_used(varied: Iterable[str], optimizers: Iterable[str]) -> None:
    """Rows that differed only by an ignored setting would be the same runs, counted twice."""
    for name, optimizer in product(varied, optimizers):
        if not RULES[optimizer].uses(name):
            raise InputError("studies.error.ignored", name=name, optimizer=optimizer)


def _checked_work(first: Plan, grid: Sequence[Mapping[str, Any]], trials: int) -> int:
    """Worked out from one plan, because on large data even making them all takes long."""
    inputs, *_, outputs = first.sizes
    work = epoch_work = 0
    for values in grid:
        settings = resolve(first.experiment.with_settings(**values))
        sizes = (inputs, *settings.hidden, outputs)
        one_epoch = trials * settings.update_rule.epoch_work(sizes, len(first.patterns.x))
        epoch_work += one_epoch
        work += one_epoch * (settings.max_epochs + SETUP_EPOCHS)
    if work > MAX_WORK:
        fits = MAX_WORK // epoch_work - SETUP_EPOCHS
        key = "studies.error.work" if fits > 0 else "studies.error.work_at_any_length"
        raise InputError(key, runs=len(grid) * trials, limit=MAX_WORK, fits=fits)
    return work


def _condition(plan: Plan, values: Mapping[str, Any]) -> Condition:
    rows = {part: len(rows) for part, rows in plan.patterns.split._asdict().items()}
    rows["all"] = len(plan.patterns.x)
    return Condition(values, plan.experiment, rows, fits_a_group(plan))


def _plan(experiment: Experiment, values: Mapping[str, Any]) -> Plan:
    try:
        return make_plan(experiment.with_settings(**values))
    except InputError as error:
        named = ", ".join(f"{name}={Settings.fields[name].write(v)}" for name, v in values.items())
        raise InputError("studies.error.impossible", values=named, problem=error.message) from None
