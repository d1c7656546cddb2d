"""Experiments: which α, μ and hidden size are best, and is the difference real?"""

import streamlit as st

from bpviz.ui.binding import attribute
from bpviz.ui.experiments.own import own_study
from bpviz.ui.experiments.paper import paper_study
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import segments

studies = {"own": own_study, "paper": paper_study}
titles = {name: t(f"studies.{name}") for name in studies}

with st.container(gap="xsmall"):
    chosen = segments(t("studies.which"), titles, attribute(workspace().study, "kind"))
    with st.container(key=f"study_{chosen}_page", gap="xsmall"):
        studies[chosen]()
