"""An experiment, and the checks that turn it into a plan that is sure to run."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.engine.defaults import suited
from bpviz.engine.first_weights import FirstWeights, count_weights, first_weights
from bpviz.engine.patterns import Patterns, prepare
from bpviz.engine.settings import Settings
from bpviz.engine.update_rule import MAX_WORK
from bpviz.errors import InputError
from bpviz.locales.numbers import network_shape

_DEFAULTS = Settings(**{name: field.default for name, field in Settings.fields.items()})


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that decides a run."""

    data: Dataset
    settings: Settings = field(default_factory=Settings)
    weights: tuple[Floats, ...] | None = None  # first weights; drawn from the seed if None
    saved: "SavedRun | None" = None

    def with_settings(self, /, **changes: object) -> "Experiment":
        return replace(self, settings=self.settings.replace(**changes))


@dataclass(frozen=True, eq=False)
class SavedRun:
    """The final weights in a file, and the experiment that they came from."""

    experiment: Experiment
    weights: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    experiment: Experiment
    settings: Settings  # resolved: nothing is unset
    patterns: Patterns
    sizes: tuple[int, ...]  # units in each layer, from the input to the output
    first_weights: FirstWeights

    @property
    def saved_weights(self) -> tuple[Floats, ...] | None:
        """A saved run's final weights, for as long as nothing that led to them is changed."""
        now, saved = self.experiment, self.experiment.saved
        if saved is None:
            return None
        then = saved.experiment
        same = then.data is now.data and then.weights is now.weights
        return saved.weights if same and resolve(then) == self.settings else None

    @property
    def batch_size(self) -> int:
        return self.settings.batch_of(len(self.patterns.split.train))

    @cached_property
    def weight_count(self) -> int:
        return count_weights(self.sizes)

    @cached_property
    def epoch_work(self) -> int:
        return self.settings.update_rule.epoch_work(self.sizes, len(self.patterns.rows))


def make_plan(experiment: Experiment, resolved: Settings | None = None) -> Plan:
    """Raises InputError, before any training, if the experiment's parts do not fit together."""
    settings = resolved or resolve(experiment)
    patterns = prepare(experiment.data, settings)
    sizes = (patterns.raw.shape[1], *settings.hidden, patterns.outputs)
    settings.update_rule.check(settings, sizes, len(patterns.split.train))
    _check_loss(settings, patterns.wanted)
    _check_split(settings, patterns)
    if experiment.weights is not None:
        _check_shapes(experiment.weights, sizes)
    weights = first_weights(sizes, settings, experiment.weights, patterns)
    plan = Plan(experiment, settings, patterns, sizes, weights)
    if plan.saved_weights is not None:
        _check_shapes(plan.saved_weights, sizes)
    if settings.max_epochs * plan.epoch_work > MAX_WORK:
        raise InputError(
            "errors.too_much_work",
            epochs=settings.max_epochs,
            rows=len(patterns.rows),
            weights=plan.weight_count,
            limit=MAX_WORK,
            fits=MAX_WORK // plan.epoch_work,
        )
    return plan


def resolve(experiment: Experiment) -> Settings:
    """The user's choices and what follows from them; then the optimizer's, the data's, Kholis's."""
    rule, in_use = experiment.settings.update_rule, experiment.settings.in_use()
    chosen = experiment.settings.only(in_use)
    implied: dict[str, object] = {}
    if chosen.output_activation == "softmax":
        implied["loss"] = "cross_entropy"
    if experiment.weights is not None and len(experiment.weights) > 1:
        implied["hidden"] = [matrix.shape[1] for matrix in experiment.weights[:-1]]
    decided = Settings(**implied) | chosen
    preferred = Settings(**rule.defaults) | decided
    settings = _DEFAULTS.replace(**suited(experiment.data, preferred)).only(in_use) | preferred
    return settings.replace(**rule.defaults_under(settings)) | decided


def loosened(experiment: Experiment) -> Experiment:
    """The same run, with every setting unset that would come out the same anyway.

    Links and files spell every setting out. This lets defaults follow the user's next choice again.
    """
    resolved = resolve(experiment)
    for name in [*experiment.settings.chosen] * 2:  # twice, since one default can rest on another
        chosen = experiment.settings.chosen
        if name in chosen:
            rest = {other: value for other, value in chosen.items() if other != name}
            looser = replace(experiment, settings=Settings(**rest))
            experiment = looser if resolve(looser) == resolved else experiment
    return experiment


def _check_loss(settings: Settings, t: Floats) -> None:
    softmax = settings.output_activation == "softmax"
    if settings.loss != "cross_entropy":
        if softmax:
            raise InputError("errors.softmax_loss", loss=settings.loss)
        return
    if not softmax and settings.output_activation != "sigmoid":
        raise InputError("errors.cross_entropy_output", activation=settings.output_activation)
    if t.min() < 0 or t.max() > 1:
        raise InputError("errors.cross_entropy_targets")
    if softmax and (t.shape[1] < 2 or not np.allclose(t.sum(axis=1), 1, rtol=0, atol=1e-12)):
        raise InputError("errors.softmax_targets")


def _check_split(settings: Settings, patterns: Patterns) -> None:
    train, validation, _ = map(len, patterns.split)
    if settings.batch_of(train) > train:
        raise InputError("errors.batch_too_large", most=train, value=settings.batch_size)
    if settings.validation_fraction and not validation:
        raise InputError("errors.validation_empty", value=settings.validation_fraction, rows=train)
    if settings.patience and not validation:
        raise InputError("errors.patience_needs_validation")


def _check_shapes(weights: tuple[Floats, ...], sizes: tuple[int, ...]) -> None:
    needed = [(sources + 1, units) for sources, units in pairwise(sizes)]
    given = [matrix.shape for matrix in weights]
    if given != needed:
        raise InputError(
            "errors.weight_shapes",
            network=network_shape(sizes),
            needed=", ".join(f"{rows}×{columns}" for rows, columns in needed),
            given=", ".join(f"{rows}×{columns}" for rows, columns in given) or "–",
        )
