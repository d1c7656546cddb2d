"""The menu that gives the results chapter, on Train, Data and Experiments."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from bpviz.engine.predictor import AHEAD
from bpviz.errors import InputError
from bpviz.export import FORMATS
from bpviz.export.chapter import Chapter
from bpviz.ui import widgets
from bpviz.ui.binding import attribute
from bpviz.ui.messages import show_error
from bpviz.ui.progress import current_run
from bpviz.ui.session import t, workspace


def of_current_run() -> Chapter:
    return Chapter(current_run(), workspace().view)


def chapter_menu(
    make: Callable[[], Chapter] = of_current_run, width: Literal["stretch", "content"] = "stretch"
) -> None:
    """`make` is called only while the menu is open, since it may have to train."""
    menu = widgets.menu(
        t("chapter.page.menu"), "chapter", icon=":material/description:", width=width
    )
    if not menu:
        return
    with menu:
        st.caption(t("chapter.page.how"), width=320)
        chapter, work = make(), workspace()
        if not chapter.compared:
            st.caption(t("chapter.page.one_run"), width=320)
        if window := chapter.run.data.window:
            held = attribute(work.entry.prediction, "ahead", window)._replace(name="chapter_ahead")
            ahead = widgets.whole_number(t("chapter.page.ahead"), 1, AHEAD.high, held)
            chapter = chapter._replace(ahead=ahead)
        worked = widgets.switch(
            t("chapter.page.worked"), attribute(work.export, "worked"), box=True
        )
        chapter = chapter._replace(worked=worked)
        for program, ending in (("word", ".docx"), ("excel", ".xlsx")):
            try:
                chapter.worked_pattern(ending)  # refuses now, and not after the click
            except InputError as error:
                show_error(error.message)
                continue
            label, file = t(f"chapter.page.{program}"), partial(chapter.file, ending)
            name, mime = f"bpviz-chapter{ending}", FORMATS[ending].mime
            widgets.download(label, name, mime, file, type="primary", width="stretch")
