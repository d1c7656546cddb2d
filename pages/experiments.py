"""Experiments: which α, μ and hidden size are best, and is the difference real?"""

import streamlit as st

from bpviz.ui.state import t
from bpviz.ui.studies.own import own_study
from bpviz.ui.studies.paper import paper_study
from bpviz.ui.widgets import remembered

studies = {"own": own_study, "paper": paper_study}
titles = {name: t(f"studies.{name}") for name in studies}

with st.container(gap="xsmall"):
    chosen = st.segmented_control(
        t("studies.which"),
        list(studies),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **remembered("study_kind", "own"),
    )
    with st.container(key=f"study_{chosen}_page", gap="xsmall"):
        studies[chosen or "own"]()
