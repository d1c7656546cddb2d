"""The split, the scaling, and the settings that the data brought with it."""

from html import escape

import streamlit as st

from bpviz.engine.settings import Settings
from bpviz.explain.preparation import (
    scaling_table,
    series_sentence,
    settings_table,
    split_sentences,
    split_table,
)
from bpviz.ui.binding import Held
from bpviz.ui.data import Columns, show_table
from bpviz.ui.data.holding_out import holding_out
from bpviz.ui.messages import as_text
from bpviz.ui.session import t, workspace
from bpviz.ui.sidebar.settings import setting
from bpviz.ui.widgets import select

RANGES = [(0.0, 1.0), (0.1, 0.9), (-1.0, 1.0)]


def preparing() -> None:
    work = workspace()
    plan, lang = work.plan, work.view.lang
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        holding_out()
        st.caption(as_text(" ".join(split_sentences(plan, lang))))
        show_table(t("chapter.table.split"), split_table(plan, lang), 5)
        settings = settings_table(plan, lang)
        if any(settings.values()):
            st.caption(t("data.settings"))
            _wrapped(settings)
    with right, st.container(gap="xsmall"):
        if learnt_as := series_sentence(plan, lang):
            options = {name: t(f"settings.option.{name}") for name in Settings.series_as.options}
            select(
                t("settings.label.series_as"),
                options,
                setting("series_as", "data"),
                filter_mode=None,
            )
            st.caption(learnt_as)
        _scaling_choice()
        st.caption(t(f"data.scaling.{plan.settings.scaling}"))
        _wrapped(scaling_table(plan, lang))


def _wrapped(columns: Columns) -> None:
    """A data frame would cut a formula or a long name short."""
    head = "".join(f"<th>{escape(title)}</th>" for title in columns)
    lines = zip(*columns.values(), strict=True)
    rows = "".join(f"<tr>{''.join(f'<td>{escape(c)}</td>' for c in cells)}</tr>" for cells in lines)
    st.html(
        f'<table class="bpviz-table bpviz-wrapped"><thead><tr>{head}</tr></thead>{rows}</table>'
    )


def _scaling_choice() -> None:
    work = workspace()
    settings = work.plan.settings
    ranges = {
        t("data.scaling.range", low=low, high=high): {
            "scaling": "minmax",
            "scale_range": (low, high),
        }
        for low, high in (*RANGES, settings.scale_range)
    }
    options = ranges | {t(f"settings.option.{m}"): {"scaling": m} for m in ("standard", "none")}
    now = settings.as_dict().items()
    chosen = next(label for label, changes in options.items() if changes.items() <= now)
    held = Held("data_scaling", chosen, lambda label: work.change(**options[label]), work.entry)
    labels = {label: label for label in options}
    select(t("settings.label.scaling"), labels, held, filter_mode=None, help=t("data.scaling.help"))
