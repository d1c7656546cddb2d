"""Where a table comes from: a file, the clipboard, or the keyboard."""

import csv
import io
from collections.abc import Callable

import pandas as pd
import streamlit as st

from bpviz.data.reading.grid import MAX_BYTES
from bpviz.ui.data import ROW_HEIGHT
from bpviz.ui.data.draft import bring
from bpviz.ui.state import session, t
from bpviz.ui.widgets import remembered

TYPED_COLUMNS = "ABCDEFGH"
XOR = [["x1", "x2", "t"], ["0", "0", "0"], ["0", "1", "1"], ["1", "0", "1"], ["1", "1", "0"]]


def source() -> None:
    ways = {"upload": _upload, "paste": _paste, "type": _type}
    ways[one_of("data_way", "way", list(ways))]()


def one_of(key: str, section: str, options: list[str]) -> str:
    """A row of buttons that outlasts a page switch. Only the chosen one's content is made."""
    labels = {option: t(f"data.{section}.{option}") for option in options}
    if session().kept.get(key) not in options:
        session().kept[key] = options[0]
    st.segmented_control(
        t(f"data.{section}.label"),
        options,
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **remembered(key, options[0]),
    )
    return str(session().kept[key])


def uploader(label: str, key: str, take: Callable[[str, bytes], None]) -> None:
    """Any ending is let in, since the content decides. The bytes stay in this visitor's memory."""

    def arrived() -> None:
        if upload := st.session_state[key]:
            take(upload.name, upload.getvalue())

    st.file_uploader(label, key=key, on_change=arrived, max_upload_size=MAX_BYTES // 10**6)


def _upload() -> None:
    uploader(t("data.upload"), "data_upload", bring)


def _paste() -> None:
    def use() -> None:
        text = session().kept["data_pasted"] = st.session_state["data_paste"]
        bring("", text)

    st.session_state.setdefault("data_paste", session().kept.get("data_pasted", ""))
    with st.form("data_paste_form", border=False):
        st.text_area(t("data.paste"), key="data_paste", height=120)
        st.form_submit_button(t("data.use"), on_click=use, type="primary")


def _type() -> None:
    """The cells are text: in a column of whole numbers, Streamlit would turn 0.75 into 75."""
    kept = session().kept
    if "data_editor" not in st.session_state:  # it forgets its edits on a page switch
        kept["data_typed_start"] = kept.get("data_typed", XOR)
    width = len(TYPED_COLUMNS)
    rows = [(row + [""] * width)[:width] for row in kept["data_typed_start"]]
    st.caption(t("data.type"))
    edited = st.data_editor(
        pd.DataFrame(rows, columns=list(TYPED_COLUMNS), dtype=object),
        column_config={letter: st.column_config.TextColumn(width=60) for letter in TYPED_COLUMNS},
        num_rows="dynamic",
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="",
        key="data_editor",
        alt=t("data.tab.table"),
    )
    kept["data_typed"] = edited.fillna("").to_numpy().tolist()
    if st.button(t("data.use"), type="primary"):
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows(kept["data_typed"])
        bring("", text.getvalue())
        st.rerun()  # the sidebar is drawn already, and shows the earlier data
