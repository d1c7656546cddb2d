"""What can be varied in an experiment, and values worth trying."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from bpviz.engine.defaults import applies
from bpviz.engine.plan import Experiment, Plan, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.update_rule import RULES
from bpviz.errors import InputError
from bpviz.fields import Choice, Field
from bpviz.studies.design import fixed_because
from bpviz.studies.varied_values import field_of, read_values

SUGGESTED = {
    "alpha": "0.1:0.9:0.1",
    "momentum": "0.1:0.9:0.1",
    "beta1": "0; 0.5; 0.9; 0.99",
    "beta2": "0.9; 0.99; 0.999",
    "epsilon": "1e-8; 1e-6; 1e-4; 0.01",
    "hidden": "1:4",
    "batch_size": "1; 2; 4; 16",
    "scale_range": "0:1; 0.1:0.9; -1:1",
    "train_fraction": "0.5:0.9:0.1",
    "max_epochs": "10; 100; 1000",
    "target_error": "0.05; 0.02; 0.01; 0.005",
    "l2": "0; 0.0001; 0.001; 0.01",
    "validation_fraction": "0.1:0.3:0.1",
    "patience": "5; 20; 100",
}
USUAL = ("alpha", "momentum", "hidden", "window", "train_fraction")
SMALL_ALPHAS = "0.002; 0.005; 0.01; 0.02; 0.05; 0.1"  # where the paper's would diverge


def offered(plan: Plan, optimizers: Sequence[str], has_folds: bool) -> list[str]:
    """What makes a difference under all these optimizers, with what is most often varied first."""
    data, own = plan.experiment.data, RULES[optimizers[0]].fields
    return [
        name
        for name in dict.fromkeys((*USUAL, *own, "optimizer", *Settings.fields))
        if name != "seed"
        and applies(name, data)
        and not fixed_because(name, data, has_folds)
        and can_vary(name, plan, optimizers)
    ]


def can_vary(name: str, plan: Plan, optimizers: Sequence[str]) -> bool:
    if not all(RULES[optimizer].uses(name) for optimizer in optimizers):
        return False
    return len(list(islice(taken_values(name, plan, optimizers), 2))) == 2


def taken_values(name: str, plan: Plan, optimizers: Sequence[str]) -> Iterator[Any]:
    """Of a setting's options, or of its suggested values, those that every optimizer takes."""
    field = field_of(name)
    if isinstance(field, Choice):
        values: Sequence[Any] = field.options
    else:
        values = read_values(name, suggested(name, plan.experiment))
    if name == "optimizer":
        return (value for value in values if _is_taken(name, value, plan, value))
    return (v for v in values if all(_is_taken(name, v, plan, rule) for rule in optimizers))


def suggested(name: str, experiment: Experiment) -> str:
    """As text with decimal points, for what is not a choice among options."""
    if name == "window":
        window = experiment.data.window
        return "; ".join(map(str, sorted({max(1, window // 4), max(2, window // 2), window})))
    if name in SUGGESTED and name not in ("alpha", "hidden"):
        return SUGGESTED[name]
    defaults = resolve(Experiment(experiment.data, experiment.settings.only(["optimizer"])))
    if name == "alpha":
        return SMALL_ALPHAS if defaults.alpha < 0.1 else SUGGESTED[name]
    if name == "hidden":  # 1 to 4 suits Iris, but not a table whose own default is 16
        most = defaults.hidden[0]
        return SUGGESTED[name] if most <= 4 else "; ".join(str(most * n // 4) for n in (1, 2, 4, 6))
    return _around(field_of(name), getattr(defaults, name))


def _is_taken(name: str, value: object, plan: Plan, optimizer: str) -> bool:
    if name == "window":
        return True
    data = plan.experiment.data
    settings = resolve(plan.experiment.with_settings(**{"optimizer": optimizer, name: value}))
    idle = {
        "patience": not settings.validation_fraction,
        "scale_range": settings.scaling != "minmax",
        "decision": not data.classes or plan.sizes[-1] == 1,
    }
    sizes = (plan.sizes[0], *settings.hidden, plan.sizes[-1])
    try:
        settings.update_rule.check(settings, sizes, len(plan.patterns.split.train))
    except InputError:
        return False
    return not idle.get(name)


def _around(field: Field[Any], usual: float) -> str:
    """For a setting with no suggestion of its own: its default, and half and twice that."""
    allowed = (field.read(usual * factor) for factor in (0.5, 1, 2))
    return "; ".join(dict.fromkeys(field.write(value) for value in allowed if value is not None))
