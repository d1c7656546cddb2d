"""Data: how do I use my own table, and what was done to it?"""

import streamlit as st

from bpviz.ui.binding import attribute
from bpviz.ui.chapter import chapter_menu
from bpviz.ui.data import one_of
from bpviz.ui.data.overview import overview
from bpviz.ui.data.predicting import predicting
from bpviz.ui.data.preparing import preparing
from bpviz.ui.data.scores import results
from bpviz.ui.session import workspace

PARTS = {"table": overview, "preparing": preparing, "results": results, "predict": predicting}

tabs, menu = st.columns([9, 2])
with tabs:
    part = one_of("tab", PARTS, attribute(workspace().data, "part"))
with menu:
    chapter_menu()
PARTS[part]()
