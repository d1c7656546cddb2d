"""What to vary, over which values, and how many times."""

from typing import NamedTuple

import streamlit as st

from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.settings import Settings
from bpviz.errors import InputError
from bpviz.fields import Choice, Interval, Number
from bpviz.locales.numbers import with_decimal_mark
from bpviz.studies.design import TRIALS, make_design
from bpviz.studies.wording import setting_name
from bpviz.ui.state import session, t
from bpviz.ui.studies.running import Bench
from bpviz.ui.widgets import choose, remembered

UNASKED_WORK = 3 * 10**9  # a first study this small runs without a click
SUGGESTED = {
    "alpha": "0.1:0.9:0.1",
    "momentum": "0.1:0.9:0.1",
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
SMALL_ALPHAS = "0.002; 0.005; 0.01; 0.02; 0.05; 0.1"  # where the paper's would diverge
NAMES = list(dict.fromkeys(n for n in ("alpha", "momentum", *Settings.fields) if n != "seed"))


class Asked(NamedTuple):
    vary: dict[str, object]
    trials: int


def form(bench: Bench) -> Asked:
    """Starts the study on Run, or on a first visit if it is small."""
    lang = session().view.lang
    names = {name: setting_name(name, lang) for name in NAMES}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = choose(t("studies.vary"), "study_first", names, "alpha", width=195)
        vary = {first: _values(first, t("studies.values"))}
        others = {"": t("studies.nothing")} | {n: text for n, text in names.items() if n != first}
        if second := choose(t("studies.vary_too"), "study_second", others, "", width=195):
            vary[second] = _values(second, t("studies.second_values"))
        trials = st.number_input(
            t("studies.trials"),
            TRIALS.low,
            TRIALS.high,
            help=t("studies.trials_help"),
            width=90,
            **remembered("study_trials", TRIALS.default),
        )
        pressed = st.button(t("studies.run"), type="primary", icon=":material/play_arrow:")
    asked = Asked(vary, trials)
    if pressed or bench.asked is None:
        _start(bench, asked, pressed)
    return asked


def _start(bench: Bench, asked: Asked, pressed: bool) -> None:
    try:
        design = make_design(session().experiment, *asked)
    except InputError as error:
        bench.problem = error.message if pressed else bench.problem
        return
    if pressed or design.work <= UNASKED_WORK:
        bench.start([design], asked)


def _values(name: str, label: str) -> object:
    field, lang = Settings.fields[name], session().view.lang
    if isinstance(field, Choice):
        words = {option: t(f"settings.option.{option}") for option in field.options}
        usual = [option for option in field.options if option not in ("softmax", "cross_entropy")]
        kept = remembered(f"study_values_{name}", usual)
        return st.multiselect(
            label, field.options, format_func=words.__getitem__, wrap=True, **kept
        )
    suggested = SUGGESTED.get(name, field.write(field.default))
    if name == "alpha" and resolve(Experiment(session().experiment.data)).alpha < 0.1:
        name, suggested = "small_alpha", SMALL_ALPHAS
    if isinstance(field, Number | Interval):
        suggested = with_decimal_mark(suggested, lang)
    kept = remembered(f"study_values_{name}", suggested)
    return st.text_input(label, help=t("studies.values_help"), **kept)
