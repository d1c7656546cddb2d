"""The pages, and going from one to another with an experiment or a position."""

import streamlit as st

from bpviz.player.position import Position
from bpviz.ui.components import asset
from bpviz.ui.session import t, workspace

ICON = asset("icon.svg")  # a Material icon would be fetched from another host

# file in pages/: (its address, its icon)
PAGES = {
    "step_through": ("step", "footprint"),
    "train": ("train", "show_chart"),
    "experiments": ("experiments", "science"),
    "data": ("data", "table"),
    "practice": ("practice", "edit_note"),
    "lessons": ("lessons", "school"),
}


def pages() -> list[st.Page]:
    return [
        st.Page(
            f"pages/{name}.py",
            title=t(f"app.page.{name}"),
            icon=f":material/{icon}:",
            url_path=address,
            default=name == "step_through",
        )
        for name, (address, icon) in PAGES.items()
    ]


def go_to(page: str, position: Position | None = None) -> None:
    """Switch pages. Call it from the page's own flow, as in `if button(...)`."""
    if position:
        workspace().jump(position)
    st.switch_page(f"pages/{page}.py")
