"""What a note may advise. Each remedy gives its settings, or None where it does not apply.

Remedies that undo each other never apply to the same settings, and each stops at the line between
them. So whoever follows one is never sent back by the other.
"""

from typing import NamedTuple

from bpviz.engine.settings import MAX_EPOCHS, Settings
from bpviz.insight.signals import OUTPUT_RANGES
from bpviz.locales import Message

MIDDLING_UNITS = 8
MILD_DECAY = 0.0001
VALIDATION_SHARE, PATIENCE = 0.2, 50
# α/(1 − μ), which is what momentum builds α up to, or α where the step is as long as α itself
BRISK_STEP, BRISK_SCALED_STEP = 2, 0.02


class Remedy(NamedTuple):
    name: str
    changes: dict[str, object]
    words: Message


def haste(settings: Settings) -> float | None:
    """How many times a brisk step this run's is. None if the rule finds its own."""
    rule = settings.update_rule
    if not rule.uses("alpha"):
        return None
    if rule.uses("beta2"):
        return settings.alpha / BRISK_SCALED_STEP
    momentum = settings.momentum if settings.optimizer == "sgd" else 0  # MATLAB's only smooths
    return settings.alpha / (1 - momentum) / BRISK_STEP


def _cannot_overshoot_far(settings: Settings) -> bool:
    """Only then is a brisk step known to be safe."""
    functions = {settings.hidden_activation, settings.output_activation}
    return functions <= OUTPUT_RANGES.keys()


def larger_rate(settings: Settings) -> Remedy | None:
    pace = haste(settings)
    if pace is None or pace > 0.5 or not _cannot_overshoot_far(settings):
        return None
    alpha = _tidy(settings.alpha * min(10, 0.9 / pace))
    rates = Message("train.try.alpha_or_momentum") if settings.optimizer == "sgd" else "α"
    return Remedy(
        "larger_rate", {"alpha": alpha}, Message("train.try.larger_rate", rates=rates, alpha=alpha)
    )


def smaller_rate(settings: Settings) -> Remedy | None:
    pace = haste(settings)
    if pace is None or (_cannot_overshoot_far(settings) and pace <= 1):
        return None
    if _cannot_overshoot_far(settings):
        alpha = _tidy(settings.alpha * 0.7 / pace)
    else:
        alpha = _tidy(settings.alpha * min(0.1, 0.1 / pace))
    rates = Message("train.try.alpha_or_momentum") if settings.optimizer == "sgd" else "α"
    return Remedy(
        "smaller_rate",
        {"alpha": alpha},
        Message("train.try.smaller_rate", rates=rates, alpha=alpha),
    )


def more_units(settings: Settings) -> Remedy | None:
    """Not for a network that is being held back on purpose."""
    if max(settings.hidden) >= MIDDLING_UNITS or settings.l2 or settings.patience:
        return None
    hidden = tuple(min(2 * units, MIDDLING_UNITS) for units in settings.hidden)
    return Remedy(
        "more_units",
        {"hidden": hidden},
        Message("train.try.more_units", units=Settings.hidden.write(hidden)),
    )


def fewer_units(settings: Settings) -> Remedy | None:
    if max(settings.hidden) <= MIDDLING_UNITS:
        return None
    hidden = tuple(min(units, MIDDLING_UNITS) for units in settings.hidden)
    return Remedy(
        "fewer_units",
        {"hidden": hidden},
        Message("train.try.fewer_units", units=Settings.hidden.write(hidden)),
    )


def decay(settings: Settings) -> Remedy | None:
    if settings.l2 or settings.update_rule.by_epoch:  # those rules refuse it
        return None
    return Remedy("decay", {"l2": MILD_DECAY}, Message("train.try.decay", l2=MILD_DECAY))


def less_decay(settings: Settings) -> Remedy | None:
    if settings.l2 <= 10 * MILD_DECAY:
        return None
    return Remedy("less_decay", {"l2": MILD_DECAY}, Message("train.try.less_decay", l2=MILD_DECAY))


def more_epochs(settings: Settings) -> Remedy | None:
    if settings.max_epochs == MAX_EPOCHS:
        return None
    epochs = min(2 * settings.max_epochs, MAX_EPOCHS)
    return Remedy("more_epochs", {"max_epochs": epochs}, Message("train.try.more_epochs"))


def early_stopping(settings: Settings) -> Remedy | None:
    if settings.patience:
        return None
    share = settings.validation_fraction or VALIDATION_SHARE
    changes: dict[str, object] = {"validation_fraction": share, "patience": PATIENCE}
    return Remedy("early_stopping", changes, Message("train.try.early_stopping"))


def scaling(settings: Settings) -> Remedy | None:
    if settings.scaling != "none":
        return None
    return Remedy("scaling", {"scaling": "minmax"}, Message("train.try.scaling"))


def linear_output(settings: Settings) -> Remedy | None:
    """Unscaled targets would only make it diverge."""
    if settings.scaling == "none":
        return None
    return Remedy(
        "linear_output", {"output_activation": "linear"}, Message("train.try.linear_output")
    )


def tanh_units(settings: Settings) -> Remedy:
    return Remedy("tanh_units", {"hidden_activation": "tanh"}, Message("train.try.tanh_units"))


def drawn_weights(settings: Settings) -> Remedy:
    return Remedy("drawn_weights", {"init": "nguyen_widrow"}, Message("train.try.drawn_weights"))


def other_seed(settings: Settings) -> Remedy:
    return Remedy("other_seed", {"seed": settings.seed ^ 1}, Message("train.try.other_seed"))


def _tidy(number: float) -> float:
    return float(f"{number:.2g}")
