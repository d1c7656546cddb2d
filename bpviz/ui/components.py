"""Our own components: the assets that every page shares, and the address bar."""

import time
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from bpviz.player import bundle
from bpviz.player.address import write_address
from bpviz.ui import streamlit_words
from bpviz.ui.state import session


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def component(name: str, js: str | None = None, css: str | None = None) -> Callable[..., Any]:
    """The component whose code is `assets/<name>.js`. Streamlit sends it again with its data."""
    return st.components.v2.component(
        f"bpviz_{name}", js=js or asset(f"{name}.js"), css=css, isolate_styles=False
    )


def shared_assets() -> None:
    """The large, fixed parts. They have no data, so a browser is sent them once."""
    component("shared", _shared_script(), _shared_styles())(key="unseen_assets")


def keep_address(key: str) -> None:
    """Call it last in a page, and in any fragment that moves the position."""
    state = session()
    query, _ = write_address(state.moment)
    data = {"query": query, "at": time.time(), "lang": state.view.lang, "session": state.id}
    component("address")(key=f"unseen_address_{key}", data=data)


@cache
def _shared_styles() -> str:
    return bundle.styles() + asset("page.css") + asset("everyone.css") + streamlit_words.styles()


@cache
def _shared_script() -> str:
    return asset("shared.js").replace("./player.js", bundle.module_address("player.js"))
