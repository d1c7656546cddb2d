"""The list of experiments: the visitor's own, then the built-in sets and worked examples."""

from dataclasses import replace

import streamlit as st

from bpviz.data.builtin import BUILT_IN, built_in
from bpviz.data.dataset import distinct_names
from bpviz.data.shapes import SHAPES, split_name
from bpviz.sources.examples import EXAMPLES
from bpviz.ui.binding import Held
from bpviz.ui.messages import as_text
from bpviz.ui.session import t, workspace
from bpviz.ui.sidebar.settings import number_slider
from bpviz.ui.widgets import action, select, sure_action

NOISES = [n / 20 for n in range(11)]


def entry_list() -> None:
    work = workspace()
    entry, titles = work.entry, _titles()
    data = entry.experiment.data
    credited = entry.id if entry.id in EXAMPLES else (data.name or "own").partition(":")[0]
    credit = t(f"datasets.credit.{credited}")
    held = Held("entry", entry.id, work.select, work)
    select(t("settings.label.data"), titles, held, help=credit, filter_mode=None)
    # Both are always there, so that the sliders below are not mounted anew.
    with st.container(
        key="entry_tools", horizontal=True, gap="xxsmall", vertical_alignment="center", wrap=False
    ):
        _tools(titles)
    with st.container(key="entry_notes"):
        if credited in EXAMPLES:
            st.caption(credit)
        if credited in SHAPES and data.name:

            def set_noise(noise: float) -> None:
                work.edit(replace(work.experiment, data=built_in(f"{credited}:{noise}")))

            noise = Held("noise", split_name(data.name)[1], set_noise, entry)
            number_slider(t("settings.label.noise"), NOISES, noise)


def _titles() -> dict[str, str]:
    work = workspace()
    own = {e.id: e.title(work.view.lang) for e in work.entries.values() if e.origin != "built_in"}
    titles = own | {name: t(f"datasets.title.{name}") for name in (*BUILT_IN, *EXAMPLES)}
    return dict(zip(titles, distinct_names(titles.values()), strict=True))


def _tools(titles: dict[str, str]) -> None:
    """The first screen has neither: there is nothing to go back to, or to remove."""
    work = workspace()
    if (back := work.previous) in titles:
        action(
            as_text(titles[back]),
            f"back_{back}",
            lambda: work.select(back),
            help=as_text(t("workspace.back", name=titles[back])),
            icon=":material/undo:",
            type="tertiary",
            wrap=False,
        )
    if len(work.entries) > 1 or work.entry.origin != "built_in":
        st.space("stretch")
        way = "reset" if work.entry.origin == "built_in" else "remove"
        label, sure = t(f"workspace.{way}"), t(f"workspace.{way}_sure")
        question = t(f"workspace.{way}_question", name=titles[work.current])
        sure_action(label, sure, "remove_entry", work.remove, question, type="tertiary")
