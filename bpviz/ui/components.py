"""Our own components, and the assets that every page shares."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from bpviz.player import bundle
from bpviz.ui.internals import words

_ASSETS = Path(__file__).with_name("assets")


@cache
def asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def component(name: str, css: str | None = None, js: str | None = None) -> Callable[..., Any]:
    """The component whose code is `assets/<name>.js`. Streamlit sends it again with its data."""
    code = js or bundle.script(_ASSETS / f"{name}.js")
    return st.components.v2.component(f"bpviz_{name}", js=code, css=css, isolate_styles=False)


@cache
def shared_styles() -> str:
    mended = (asset(f"../internals/{name}.css") for name in ("page", "everyone"))
    return bundle.styles() + "".join(mended) + words.styles()
