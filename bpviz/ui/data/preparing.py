"""The split, the scaling, and the settings that the data brought with it."""

import streamlit as st

from bpviz.explain.preparation import scaling_table, settings_table, split_table
from bpviz.locales.numbers import plain_number
from bpviz.ui.data import show_table
from bpviz.ui.state import session, t
from bpviz.ui.widgets import bound

SHARES = [n / 20 for n in range(10, 21)]
RANGES = [(0.0, 1.0), (0.1, 0.9), (-1.0, 1.0)]


def preparing() -> None:
    state = session()
    plan, data, lang = state.plan, state.experiment.data, state.view.lang
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        share = plan.settings.train_fraction
        st.select_slider(
            t("settings.label.train_fraction"),
            sorted({*SHARES, share}),
            format_func=lambda stop: f"{plain_number(100 * stop, lang)}%",
            **bound("data_share", share, lambda value: state.change(train_fraction=value)),
        )
        kind = "series" if data.window else "classes" if data.classes else "numbers"
        watched = t("data.split.validation") if plan.settings.validation_fraction else ""
        st.caption(f"{t(f'data.split.{kind}')} {watched}")
        show_table(t("chapter.data"), split_table(plan, lang), 5)
        settings = settings_table(plan, lang)
        if any(settings.values()):
            st.caption(t("data.settings"))
            show_table(
                t("data.settings"), settings, 9, column_config={t("data.in_use"): {"width": 110}}
            )
    with right, st.container(gap="xsmall"):
        _scaling_choice()
        st.caption(t(f"data.scaling.{plan.settings.scaling}"))
        show_table(t("chapter.scaling"), scaling_table(plan, lang), 16)


def _scaling_choice() -> None:
    state = session()
    settings = state.plan.settings
    ranges = {
        t("data.scaling.range", low=low, high=high): {
            "scaling": "minmax",
            "scale_range": (low, high),
        }
        for low, high in (*RANGES, settings.scale_range)
    }
    options = ranges | {t(f"settings.option.{m}"): {"scaling": m} for m in ("standard", "none")}
    now = settings.as_dict().items()
    st.selectbox(
        t("settings.label.scaling"),
        list(options),
        filter_mode=None,
        help=t("data.scaling.help"),
        **bound(
            "data_scaling",
            next(label for label, changes in options.items() if changes.items() <= now),
            lambda label: state.change(**options[label]),
        ),
    )
