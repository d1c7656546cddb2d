"""Where a table comes from: a file, the clipboard, or the keyboard."""

import csv
import io
from functools import partial

import streamlit as st

from bpviz.data.reading.grid import MAX_BYTES
from bpviz.ui.binding import Held, attribute
from bpviz.ui.data import ROW_HEIGHT, one_of
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, text, text_grid, uploader
from bpviz.workspace.tables import bring_file, bring_text

TYPED_COLUMNS = "ABCDEFGH"
XOR = [["x1", "x2", "t"], ["0", "0", "0"], ["0", "1", "1"], ["1", "0", "1"], ["1", "1", "0"]]


def source() -> None:
    ways = {"upload": _upload, "paste": _paste, "type": _type}
    ways[one_of("way", ways, attribute(workspace().data, "way"))]()


def _upload() -> None:
    """Any ending is let in, since the content decides."""
    work = workspace()
    uploader(t("data.upload"), "data_upload", lambda files: bring_file(work, *files), MAX_BYTES)


def _paste() -> None:
    work = workspace()
    form = work.data

    def keep(pasted: str) -> None:
        form.pasted = pasted.encode(errors="replace")

    held = Held("data_paste", form.pasted.decode(errors="replace"), keep, form)
    pasted = text(t("data.paste"), held, lines=True, height=120)
    action(t("data.use"), "use_pasted", lambda: bring_text(work, pasted), type="primary")


def _type() -> None:
    work = workspace()
    st.caption(t("data.type"))
    held = attribute(work.data, "typed", XOR)
    rows = text_grid(t("data.tab.table"), TYPED_COLUMNS, held, row_height=ROW_HEIGHT)
    table = io.StringIO()
    csv.writer(table, delimiter="\t").writerows(rows)
    use = partial(bring_text, work, table.getvalue(), target_last=True)
    action(t("data.use"), "use_typed", use, type="primary")
