"""The sidebar: the one experiment that every page looks at, and how it is told."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from bpviz.data.builtin import BUILT_IN, built_in
from bpviz.data.dataset import Dataset
from bpviz.data.shapes import SHAPES, split_name
from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.train import as_experiment
from bpviz.fields import Choice, Interval, Number
from bpviz.locales import say
from bpviz.locales.numbers import plain_number, with_decimal_mark
from bpviz.player.address import write_address
from bpviz.player.position import Position
from bpviz.sources import load
from bpviz.sources.examples import EXAMPLES, example_with
from bpviz.ui.share import share_dialog
from bpviz.ui.state import session, t
from bpviz.ui.telling import language, telling
from bpviz.ui.typed_weights import typing_dialog
from bpviz.ui.widgets import bound, distinct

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
UNITS = [*range(1, 13), 16, 24, 32, 48, 64]
NOISES = [n / 20 for n in range(11)]
FOLDED = {
    "network": ("hidden", "hidden_activation", "output_activation", "bias", "init"),
    "learning": ("alpha", "momentum", "loss", "batch_size", "order", "l2", "seed"),
    "rows": ("train_fraction", "validation_fraction", "scaling", "scale_range", "decision"),
    "stopping": ("target_error", "max_epochs", "error_measure", "patience"),
}
OWN, MOST_OWN = "own", 5


def sidebar() -> None:
    language()
    _data()
    _sliders()
    _dialogs()
    for group, names in FOLDED.items():
        folder = st.expander(t(f"settings.group.{group}"), key=f"fold_{group}", on_change="rerun")
        if folder.open:
            with folder:
                for name in names:
                    _setting(name)
    telling()


def _data() -> None:
    state = session()
    data = state.experiment.data
    name = (data.name or "").partition(":")[0] or example_with(data) or OWN
    chosen = _keep_own(state.experiment) if name == OWN else name
    titles = {key: _own_title(own.data) for key, own in state.kept.get(OWN, {}).items()}
    titles = distinct(titles) | {key: t(f"datasets.title.{key}") for key in (*BUILT_IN, *EXAMPLES)}
    st.selectbox(
        t("settings.label.data"),
        list(titles),
        format_func=titles.__getitem__,
        help=t(f"datasets.credit.{name}"),
        filter_mode=None,
        **bound("data", chosen, _open_data),
    )
    if name in EXAMPLES:
        st.caption(t(f"datasets.credit.{name}"))
    if name in SHAPES and data.name:
        _slider(t("settings.label.noise"), "noise", NOISES, split_name(data.name)[1], _set_noise)


def _keep_own(experiment: Experiment) -> str:
    """The last few stay in the list, so that a look at Iris or an exercise does not lose them."""
    data, own = experiment.data, session().kept.setdefault(OWN, {})
    key = f"{OWN} {hash((data.target_names, data.inputs[:3].tobytes()))}"
    own[key] = experiment
    if len(own) > MOST_OWN:  # a table took more work to bring than typed patterns did
        others = (other for other in own if other != key)
        del own[min(others, key=lambda other: own[other].data.task != "given")]
    return key


def _own_title(data: Dataset) -> str:
    size = f"{len(data)}×{len(data.input_names)}"
    return f"{t('datasets.title.own')}: {data.target_names[0][:20]} ({size})"


def _open_data(name: str) -> None:
    """The new data brings its own defaults. What the user changed goes along where it can."""
    state = session()
    old = state.experiment
    new = state.kept.get(OWN, {}).get(name) or as_experiment(load(name))
    changed = {}
    if old.data.name and new.data.name:
        usual = resolve(Experiment(old.data)).as_dict()
        changed = {key: value for key, value in old.settings.chosen.items() if value != usual[key]}
    if not state.open(new.with_settings(**changed), Position()):
        state.open(new, Position())
        st.toast(t("app.settings_reset"))


def _set_noise(noise: float) -> None:
    state = session()
    family, _ = split_name(state.experiment.data.name or "")
    state.open(replace(state.experiment, data=built_in(f"{family}:{noise}")))


def _sliders() -> None:
    state = session()
    settings = state.plan.settings
    for name, stops in (("alpha", ALPHAS), ("momentum", MOMENTA)):
        _slider(t(f"settings.label.{name}"), name, stops, getattr(settings, name), _setter(name))
    first, *deeper = settings.hidden
    label = t("settings.label.first_units" if deeper else "settings.label.units")
    _slider(label, "units", UNITS, first, lambda units: state.change(hidden=(units, *deeper)))
    if state.set_aside:
        st.caption(
            t(
                "app.weights_set_aside",
                hidden="x".join(str(m.shape[1]) for m in state.set_aside[:-1]),
            )
        )


def _dialogs() -> None:
    if not write_address(session().moment)[1]:
        st.caption(t("share.too_large"))
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(t("share.button"), help=t("share.title"), width="stretch"):
            share_dialog()
        if st.button(t("share.type.button"), help=t("share.type.title"), width="stretch"):
            typing_dialog()


def _slider(
    label: str, key: str, stops: Sequence[float], value: float, on_change: Callable[[float], object]
) -> None:
    """A select slider, because a plain one cannot write 0,2. A typed value becomes a stop too."""
    state = session()
    if value not in stops:
        state.kept[f"typed_{key}"] = value  # kept, so that the stops do not shift under a drag
    options = sorted({*stops, state.kept.get(f"typed_{key}", value)})
    lang = state.view.lang
    st.select_slider(
        label,
        options,
        format_func=lambda stop: plain_number(stop, lang),
        **bound(f"slider_{key}", value, on_change),
    )


def _setting(name: str) -> None:
    state, field = session(), Settings.fields[name]
    value, lang = getattr(state.plan.settings, name), state.view.lang
    shared: dict[str, Any] = {
        "label": t(f"settings.label.{name}"),
        "help": t(f"settings.help.{name}") + f" (`{name}`)",
    }
    if isinstance(field, Choice):
        st.selectbox(
            **shared,
            options=field.options,
            format_func=lambda option: say(f"settings.option.{option}", lang),
            filter_mode=None,
            disabled=name == "init" and state.experiment.weights is not None,
            **bound(f"setting_{name}", value, _setter(name)),
        )
        return
    text = field.write(value)
    if isinstance(field, Interval):
        text = text.replace(",", "; ")
    if isinstance(field, Number | Interval):
        text = with_decimal_mark(text, lang)
    st.text_input(**shared, **bound(f"setting_{name}", text, _setter(name)))


def _setter(name: str) -> Callable[[object], object]:
    return lambda value: session().change(**{name: value})
