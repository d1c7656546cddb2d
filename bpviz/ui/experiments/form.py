"""What to vary, over which values, and how many times."""

from contextlib import suppress
from typing import Any, NamedTuple

import streamlit as st

from bpviz.engine.defaults import applies
from bpviz.engine.plan import Experiment, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.update_rule import RULES
from bpviz.errors import InputError
from bpviz.fields import Choice, Field, Interval, Number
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
SMALL_ALPHAS = "0.002; 0.005; 0.01; 0.02; 0.05; 0.1"  # where the paper's would diverge
USUAL_OPTIMIZERS = ("sgd", "rmsprop", "adam")  # each is compiled when it is first used


class Asked(NamedTuple):
    vary: dict[str, str]
    trials: int


def form() -> Asked:
    """Starts the study on Run, or on a first visit if it is small."""
    work = workspace()
    entry, experiment = work.studied()
    optimizers = [experiment.settings.optimizer]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = _names(optimizers)
        first = select(t("studies.vary"), names, attribute(work.study, "first"), width=195)
        vary = {first: _values(first, t("studies.values"), experiment)}
        names = _names(vary["optimizer"].split(";") if vary.get("optimizer") else optimizers)
        others = {"": t("studies.nothing")} | {n: name for n, name in names.items() if n != first}
        if second := select(
            t("studies.vary_too"), others, attribute(work.study, "second"), width=195
        ):
            vary[second] = _values(second, t("studies.second_values"), experiment)
        held, hint = attribute(work.study, "trials"), t("studies.trials_help")
        trials = whole_number(
            t("studies.trials"), TRIALS.low, TRIALS.high, held, help=hint, width=90
        )
        pressed = button(t("studies.run"), "run", type="primary", icon=":material/play_arrow:")
    bench = Bench(experiment, vary, trials)
    with st.container(key="study_refusal"), shown_if_refused() if pressed else suppress(InputError):
        if (pressed or not entry.study) and (bench.work <= UNASKED_WORK or pressed):
            entry.study = bench.in_place_of(entry.study)
    return Asked(vary, trials)


def _names(optimizers: list[str]) -> dict[str, str]:
    """The settings that all these optimizers use, with their own first."""
    rules, lang = [RULES[optimizer] for optimizer in optimizers], workspace().view.lang
    names = (name for name in (*rules[0].fields, "optimizer", *Settings.fields) if name != "seed")
    return {
        name: setting_name(name, lang)
        for name in names
        if applies(name, workspace().experiment.data) and all(rule.uses(name) for rule in rules)
    }


def _values(name: str, label: str, experiment: Experiment) -> str:
    work, field = workspace(), Settings.fields[name]
    defaults = resolve(Experiment(experiment.data, experiment.settings.only(["optimizer"])))
    if isinstance(field, Choice):
        words = {option: t(f"settings.option.{option}") for option in field.options}
        usual = [option for option in field.options if option not in ("softmax", "cross_entropy")]
        if name == "optimizer":
            usual = list(dict.fromkeys([defaults.optimizer, *USUAL_OPTIMIZERS]))
        held = item("study_options", work.study.options, name, usual)
        return ";".join(several(label, words, held, wrap=True))
    suggested = SUGGESTED.get(name) or _around(field, getattr(defaults, name))
    if name == "alpha" and defaults.alpha < 0.1:
        suggested = SMALL_ALPHAS
    if isinstance(field, Number | Interval):
        suggested = with_decimal_mark(suggested, work.view.lang)
    values = item("study_values", work.study.values, name, suggested)
    return text(label, values, help=t("studies.values_help"))


def _around(field: Field[Any], usual: float) -> str:
    """For a setting with no suggestion of its own: its default, and half and twice that."""
    allowed = (field.read(usual * factor) for factor in (0.5, 1, 2))
    return "; ".join(dict.fromkeys(field.write(value) for value in allowed if value is not None))
