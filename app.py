"""bpviz: the navigation and the sidebar. Run it with `bpviz` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from bpviz.ui import navigation, tab
from bpviz.ui.frame import whole_page
from bpviz.ui.internals.network import known_hosts_only
from bpviz.ui.sidebar import sidebar
from bpviz.ui.warm_up import FIRST_PAGE_DRAWN, warm_up


def main() -> None:
    st.set_page_config(
        page_title="bpviz", page_icon=navigation.ICON, layout="wide", initial_sidebar_state=270
    )
    tab.take_back()  # first, since the pages' names are in the workspace's language
    page = st.navigation(navigation.pages(), position="top")
    st.set_page_config(page_title=f"{page.title} · bpviz")
    whole_page(page, sidebar)
    FIRST_PAGE_DRAWN.set()


# With st.App, a deep link to a cold server still goes through `main`.
app = st.App(main, lifespan=warm_up, routes=tab.ROUTES, middleware=[Middleware(known_hosts_only)])

if __name__ == "__main__":  # as under Streamlit's AppTest
    main()
