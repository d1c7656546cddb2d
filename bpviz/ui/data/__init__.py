"""The parts of the Data page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from bpviz.export.csv_json import csv_lines
from bpviz.jobs.calls import LIGHT_NUMBERS
from bpviz.ui import widgets
from bpviz.ui.binding import Held
from bpviz.ui.session import t

SHOWN_ROWS = 200
ROW_HEIGHT = 28

Columns = Mapping[str, Sequence[Any]]


def one_of(section: str, options: Iterable[str], held: Held[Any]) -> str:
    """A row of buttons. Only the chosen one's content is made."""
    labels = {option: t(f"data.{section}.{option}") for option in options}
    return widgets.segments(t(f"data.{section}.label"), labels, held, width="stretch")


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


def download(label: str, file_name: str, make: Callable[[], Columns], rows: int) -> None:
    def content() -> bytes:
        columns = make()
        rows = [tuple(columns), *zip(*columns.values(), strict=True)]
        return csv_lines(rows)

    widgets.download(label, file_name, "text/csv", content, light=10 * rows < LIGHT_NUMBERS)


def say_if_cut(rows: int) -> None:
    if rows > SHOWN_ROWS:
        st.caption(t("data.first_rows", shown=SHOWN_ROWS, rows=rows))
