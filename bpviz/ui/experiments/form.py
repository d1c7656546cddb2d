"""What to vary, over which values, and how many times."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import streamlit as st

from bpviz.engine.plan import Plan, make_plan
from bpviz.errors import InputError
from bpviz.fields import Choice, Interval, Number
from bpviz.locales.numbers import with_decimal_mark
from bpviz.studies.design import FOLDS, TRIALS
from bpviz.studies.offers import can_vary, offered, suggested, taken_values
from bpviz.studies.varied_values import field_of
from bpviz.studies.wording import setting_name
from bpviz.ui.binding import attribute, item
from bpviz.ui.messages import shown_if_refused
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import button, select, several, text, whole_number
from bpviz.workspace.bench import Bench

UNASKED_WORK = 3 * 10**9  # a first study this small runs without a click
USUAL_OPTIMIZERS = ("sgd", "rmsprop", "adam")  # each is compiled when it is first used
PLACES = {  # in the form, with the labels of the two boxes
    "first": ("studies.vary", "studies.values"),
    "second": ("studies.vary_too", "studies.second_values"),
    "third": ("studies.vary_third", "studies.third_values"),
}


class Asked(NamedTuple):
    vary: dict[str, str]
    trials: int
    as_folds: bool


def form() -> Asked:
    """Starts the study on Run, or on a first visit if it is small."""
    work = workspace()
    entry, experiment = work.studied()
    plan = session().worked_out("studied plan", experiment, partial(make_plan, experiment))
    as_folds = work.study.repeats == "folds"
    vary: dict[str, str] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place in PLACES:
            if not _vary_one(place, vary, plan, as_folds):
                break
        with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
            count = _repeats(as_folds)
            pressed = button(t("studies.run"), "run", type="primary", icon=":material/play_arrow:")
    bench = Bench(experiment, vary, count, as_folds)
    with st.container(key="study_refusal"), shown_if_refused() if pressed else suppress(InputError):
        if (pressed or not entry.study) and (bench.work <= UNASKED_WORK or pressed):
            entry.study = bench.in_place_of(entry.study)
    return Asked(vary, count, as_folds)


def _vary_one(place: str, vary: dict[str, str], plan: Plan, as_folds: bool) -> bool:
    """Adds to `vary` what is chosen in this place, if anything."""
    work, (label, values_label) = workspace(), PLACES[place]
    optimizers = (vary.get("optimizer") or plan.settings.optimizer).split(";")
    offer = partial(offered, plan, optimizers, as_folds)
    names = session().worked_out(f"offered {place}", (plan, optimizers, as_folds), offer)
    options = {name: setting_name(name, work.view.lang) for name in names if name not in vary}
    if vary:
        options = {"": t("studies.nothing")} | options
    elif as_folds:
        options[""] = t("studies.nothing_at_all")
    held = attribute(work.study, place)
    name = held.value if held.value in options else next(iter(options))
    # The two boxes wrap together.
    with st.container(horizontal=True, vertical_alignment="bottom", width=430 if name else 175):
        if select(t(label), options, held, width=175):
            vary[name] = _values(name, t(values_label), plan, optimizers, list(vary))
    return bool(name)


def _repeats(as_folds: bool) -> int:
    study = workspace().study
    ways = {"trials": t("studies.trials"), "folds": t("studies.folds")}
    held, hint = attribute(study, "repeats"), t("studies.repeats_help")
    way = select(t("studies.repeats"), ways, held, help=hint, width=110, filter_mode=None)
    limits = FOLDS if as_folds else TRIALS
    return whole_number(ways[way], limits.low, limits.high, attribute(study, way), width=80)


def _values(name: str, label: str, plan: Plan, optimizers: list[str], others: list[str]) -> str:
    work, field = workspace(), field_of(name)
    if isinstance(field, Choice):
        options = list(taken_values(name, plan, optimizers))
        usual = [option for option in options if option not in ("softmax", "cross_entropy")]
        if name == "optimizer":
            options = [o for o in options if all(can_vary(n, plan, [o]) for n in others)]
            usual = list(dict.fromkeys([plan.settings.optimizer, *USUAL_OPTIMIZERS]))
        words = {option: t(f"settings.option.{option}") for option in options}
        held = item("study_options", work.study.options, name, usual)
        return ";".join(several(label, words, held, wrap=True))
    first = suggested(name, plan.experiment)
    if isinstance(field, Number | Interval):
        first = with_decimal_mark(first, work.view.lang)
    values = item("study_values", work.study.values, name, first)
    return text(label, values, help=t("studies.values_help"))
