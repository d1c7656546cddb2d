"""What to vary, over which values, and how many times."""

from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from bpviz.engine.defaults import applies
from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.settings import Settings
from bpviz.errors import InputError
from bpviz.fields import Choice, Interval, Number
from bpviz.locales.numbers import with_decimal_mark
from bpviz.studies.design import TRIALS
from bpviz.studies.wording import setting_name
from bpviz.ui.binding import attribute, item
from bpviz.ui.messages import shown_if_refused
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import button, select, several, text, whole_number
from bpviz.workspace.bench import Bench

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
    vary: dict[str, str]
    trials: int


def form() -> Asked:
    """Starts the study on Run, or on a first visit if it is small."""
    work = workspace()
    names = {
        name: setting_name(name, work.view.lang)
        for name in NAMES
        if applies(name, work.experiment.data)
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = select(t("studies.vary"), names, attribute(work.study, "first"), width=195)
        vary = {first: _values(first, t("studies.values"))}
        others = {"": t("studies.nothing")} | {n: name for n, name in names.items() if n != first}
        if second := select(
            t("studies.vary_too"), others, attribute(work.study, "second"), width=195
        ):
            vary[second] = _values(second, t("studies.second_values"))
        held, hint = attribute(work.study, "trials"), t("studies.trials_help")
        trials = whole_number(
            t("studies.trials"), TRIALS.low, TRIALS.high, held, help=hint, width=90
        )
        pressed = button(t("studies.run"), "run", type="primary", icon=":material/play_arrow:")
    entry, experiment = work.studied()
    bench = Bench(experiment, vary, trials)
    with st.container(key="study_refusal"), shown_if_refused() if pressed else suppress(InputError):
        if (pressed or not entry.study) and (bench.work <= UNASKED_WORK or pressed):
            entry.study = bench.in_place_of(entry.study)
    return Asked(vary, trials)


def _values(name: str, label: str) -> str:
    work, field = workspace(), Settings.fields[name]
    if isinstance(field, Choice):
        words = {option: t(f"settings.option.{option}") for option in field.options}
        usual = [option for option in field.options if option not in ("softmax", "cross_entropy")]
        held = item("study_options", work.study.options, name, usual)
        return ";".join(several(label, words, held, wrap=True))
    suggested = SUGGESTED.get(name, field.write(field.default))
    if name == "alpha" and resolve(Experiment(work.experiment.data)).alpha < 0.1:
        suggested = SMALL_ALPHAS
    if isinstance(field, Number | Interval):
        suggested = with_decimal_mark(suggested, work.view.lang)
    values = item("study_values", work.study.values, name, suggested)
    return text(label, values, help=t("studies.values_help"))
