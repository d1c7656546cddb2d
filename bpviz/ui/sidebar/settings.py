"""The settings of the experiment in use: its optimizer, a few sliders, and the rest folded away."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from bpviz.algebra.quantities import SETTING_SYMBOLS
from bpviz.engine.defaults import applies
from bpviz.engine.settings import Settings
from bpviz.export.descriptions import setting_name
from bpviz.fields import Choice, Interval, Number
from bpviz.locales.numbers import network_shape, plain_number, with_decimal_mark
from bpviz.ui.binding import Held
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, fold, select, slider, text

ALPHAS = [
    0.001,
    0.002,
    0.005,
    0.01,
    0.02,
    *(n / 20 for n in range(1, 21)),
    1.5,
    2.0,
    3.0,
    5.0,
    10.0,
]
MOMENTA = [*(n / 20 for n in range(20)), 0.99]
UNITS = [*range(1, 13), 16, 24, 32, 48, 64, 100, 128]
FOLDED = {
    "network": ("hidden", "hidden_activation", "output_activation", "bias", "init"),
    "learning": ("loss", "batch_size", "order", "l2", "seed"),
    "rows": (
        "series_as",
        "train_fraction",
        "split",
        "validation_fraction",
        "scaling",
        "scale_range",
        "decision",
    ),
    "stopping": ("target_error", "max_epochs", "error_measure", "patience", "min_grad"),
}


def setting(name: str, widget: str = "setting") -> Held[Any]:
    work = workspace()
    value = getattr(work.plan.settings, name)
    return Held(f"{widget}_{name}", value, lambda new: work.change(**{name: new}), work.entry)


def number_slider(label: str, stops: Sequence[float], held: Held[Any]) -> None:
    slider(label, stops, partial(plain_number, lang=workspace().view.lang), held)


def sliders() -> None:
    work = workspace()
    entry = work.entry
    _box("optimizer", setting("optimizer")._replace(keep=work.choose_optimizer))
    for name, stops in (("alpha", ALPHAS), ("momentum", MOMENTA)):
        if work.plan.settings.update_rule.uses(name):
            number_slider(_label(name), stops, setting(name, "slider"))
    first, *deeper = work.plan.settings.hidden
    units = Held("slider_units", first, lambda new: work.change(hidden=(new, *deeper)), entry)
    number_slider(
        t("settings.label.first_units" if deeper else "settings.label.units"), UNITS, units
    )
    with st.container(key="setting_notes"):
        if weights := entry.set_aside:
            sizes = len(weights[0]) - 1, *(matrix.shape[1] for matrix in weights)
            st.caption(t("app.weights_set_aside", network=network_shape(sizes)))
        if entry.stopped:
            train_on = partial(setattr, entry, "stopped", 0)
            action(t("app.train_on", epoch=entry.stopped), "train_on", train_on, width="stretch")


def folded_settings() -> None:
    """The optimizer's own settings lead those of learning, unless another group lists them."""
    rule = workspace().plan.settings.update_rule
    own = [name for name in rule.fields if not any(name in names for names in FOLDED.values())]
    for group, names in FOLDED.items():
        if folder := fold(t(f"settings.group.{group}"), workspace().folds, group):
            with folder:
                for name in [*own, *names] if group == "learning" else names:
                    if rule.uses(name) and applies(name, workspace().experiment.data):
                        _box(name, setting(name))


def _label(name: str) -> str:
    """With the notation's symbol, such as η."""
    with_symbols = {each: setting_name(each, workspace().view) for each in SETTING_SYMBOLS}
    return with_symbols.get(name) or t(f"settings.label.{name}")


def _box(name: str, held: Held[Any]) -> None:
    work, field = workspace(), Settings.fields[name]
    label, hint = _label(name), t(f"settings.help.{name}") + f" (`{name}`)"
    if name == "optimizer":  # the box is too narrow for the end of its name
        label += f": {held.value}"
    if isinstance(field, Choice):
        options = {option: t(f"settings.option.{option}") for option in field.options}
        fixed = name == "init" and work.experiment.weights is not None
        select(label, options, held, help=hint, filter_mode=None, disabled=fixed)
        return
    written = field.write(held.value)
    if isinstance(field, Interval):
        written = written.replace(",", "; ")
    if isinstance(field, Number | Interval):
        written = with_decimal_mark(written, work.view.lang)
    text(label, held._replace(value=written), help=hint)
