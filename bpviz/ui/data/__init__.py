"""The parts of the Data page."""

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from bpviz.export.csv_json import csv_lines
from bpviz.ui.state import new_id, session, t

SHOWN_ROWS = 200
ROW_HEIGHT = 28

Columns = Mapping[str, Sequence[Any]]


def data_key(name: str) -> str:
    """The key of a widget that starts afresh with other data.

    Under one key, the browser keeps a select box's old label for as long as its value stays.
    """
    kept, data = session().kept, session().experiment.data
    if kept.get("data_keys_of") is not data:
        for key in [key for key in kept if key.startswith("data_own_")]:
            del kept[key]
        kept |= {"data_keys_of": data, "data_keys_id": new_id()}
    return f"data_own_{kept['data_keys_id']}_{name}"


def show_table(title: str, columns: Columns, most_rows: int, **more: Any) -> None:
    """A data frame shows the user's text as text, where `st.table` would read Markdown."""
    frame = pd.DataFrame(columns)
    height = 38 + ROW_HEIGHT * min(most_rows, max(1, len(frame)))
    st.dataframe(frame, hide_index=True, height=height, row_height=ROW_HEIGHT, alt=title, **more)


def as_read(columns: Columns, number: Callable[[float], str]) -> dict[str, list[str]]:
    """The first rows, with their numbers written for the reader."""
    return {
        name: [
            number(cell) if isinstance(cell, float) else "" if cell is None else str(cell)
            for cell in cells[:SHOWN_ROWS]
        ]
        for name, cells in columns.items()
    }


def download(label: str, file_name: str, make: Callable[[], Columns]) -> None:
    def content() -> bytes:
        columns = make()
        rows = [tuple(columns), *zip(*columns.values(), strict=True)]
        return BOM_UTF8 + csv_lines(rows)  # without the mark, Excel garbles names

    icon = ":material/download:"
    st.download_button(label, content, file_name, "text/csv", on_click="ignore", icon=icon)


def say_if_cut(rows: int) -> None:
    if rows > SHOWN_ROWS:
        st.caption(t("data.first_rows", shown=SHOWN_ROWS, rows=rows))
