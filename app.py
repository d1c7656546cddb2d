"""bpviz: the navigation and the sidebar. Run it with `bpviz` or `streamlit run app.py`."""

import streamlit as st

from bpviz.ui import components, navigation
from bpviz.ui.sidebar import sidebar
from bpviz.ui.warm_up import warm_up


def main() -> None:
    st.set_page_config(
        page_title="bpviz", page_icon=navigation.ICON, layout="wide", initial_sidebar_state=270
    )
    page = st.navigation(navigation.pages(), position="top")
    st.set_page_config(page_title=f"{page.title} · bpviz")
    components.shared_assets()
    with st.sidebar:
        sidebar()
    navigation.problems()
    address = st.container(key="unseen_address")
    with address:
        components.keep_address("before")  # a long run should not leave the old experiment there
    page.run()
    with address:
        components.keep_address("after")


# With st.App, a deep link to a cold server still goes through `main`.
app = st.App(main, lifespan=warm_up)

if __name__ == "__main__":  # as under Streamlit's AppTest
    main()
