"""Files of answers on the page: one student's own, and a class's worksheets and marks."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from bpviz.data.reading.grid import MAX_BYTES
from bpviz.data.reading.table import read_grid
from bpviz.errors import InputError
from bpviz.explain.mathml import mathml
from bpviz.explain.symbols import Symbols
from bpviz.locales import Message
from bpviz.locales.numbers import plain_number
from bpviz.practice.answers import read_sheet
from bpviz.practice.checking import WORKSHEET, mark_sheet
from bpviz.practice.classroom import (
    MAX_SHEET_BYTES,
    Result,
    by_student,
    common_mistakes,
    mark_class,
)
from bpviz.practice.exercises import LEVELS
from bpviz.practice.feedback import Row, mark_rows, tally
from bpviz.practice.marks import Mark
from bpviz.ui.marks import note_html
from bpviz.ui.maths import paragraph, typeset
from bpviz.ui.state import session, t
from bpviz.ui.widgets import as_text, choose, remembered, show_error

MOST_NOTES = 12
ENDINGS = ["xlsx", "xls", "ods", "csv", "tsv", "txt"]


def check_a_file() -> None:
    state, kept = session(), session().kept
    st.caption(t("practice.page.upload_how"))
    _uploader(t("practice.page.upload"), "practice_file", MAX_BYTES, several=False)
    if not (files := kept.get("practice_file")):
        return
    # Marked again only for another file, experiment or notation.
    occasion = files, state.plan, state.view.notation
    if kept.get("practice_occasion") != occasion:
        kept["practice_marks"], kept["practice_occasion"] = _marked(files[0][1]), occasion
    st.text(files[0][0])
    if isinstance(outcome := kept["practice_marks"], Message):
        show_error(outcome)
    else:
        _show_marks(outcome)


def _marked(content: bytes) -> list[Mark] | Message:
    state = session()
    try:
        sheet = read_sheet(read_grid(content))
        return mark_sheet(WORKSHEET if sheet.code else state.experiment, sheet, state.view.notation)
    except InputError as error:
        return error.message


def for_the_lecturer() -> None:
    st.info(t("worksheet.not_an_exam"), icon=":material/info:")
    making, marking = st.columns([1, 2], gap="medium")
    with making:
        _make_worksheets()
    with marking:
        _mark_sheets()


def _make_worksheets() -> None:
    from bpviz.practice.worksheets import class_list, worksheets  # Word's library is slow to load

    st.markdown(f"###### {as_text(t('worksheet.page.make'))}", anchors=False)
    students = st.text_area(t("worksheet.page.list"), height=130, **remembered("class_list", ""))
    levels = {level: t(f"practice.page.level_{level}") for level in LEVELS}
    level = choose(t("practice.page.level"), "class_level", levels, 1)
    seed = st.number_input(t("worksheet.page.seed"), 0, 10**9, **remembered("class_seed", 1))
    names: list[str] = []
    try:
        names = class_list(students) if students.strip() else []
    except InputError as error:
        show_error(error.message)
    st.download_button(
        t("worksheet.page.download"),
        partial(worksheets, names, level, seed or 0, session().view),
        "bpviz-worksheets.zip",
        "application/zip",
        on_click="ignore",
        type="primary",
        disabled=not names,
        width="stretch",
    )
    st.caption(f"{t('worksheet.page.count', count=len(names))}. {t('worksheet.page.how')}")


def _mark_sheets() -> None:
    from bpviz.practice.workbooks import marks_workbook

    kept, view = session().kept, session().view
    st.markdown(f"###### {as_text(t('worksheet.page.mark'))}", anchors=False)
    _uploader(t("worksheet.page.upload"), "class_files", MAX_SHEET_BYTES, several=True)
    if not (files := kept.get("class_files")):
        return
    try:
        if kept.get("class_marked") is not files:
            kept["class_results"], kept["class_marked"] = mark_class(files), files
    except InputError as error:
        show_error(error.message)
        return
    results: list[Result] = kept["class_results"]
    marked = {n: result.student or result.file for n, result in enumerate(results) if result.marks}
    counted = t("worksheet.page.marked", marked=len(marked), count=len(results))
    st.caption(f"{counted} {t('worksheet.page.scoring')}")
    for result in [result for result in results if result.problem][:MOST_NOTES]:
        assert result.problem
        st.warning(as_text(f"{result.file}: {result.problem.text(view.lang)}"))
    _table(t("practice.table.students"), by_student(results, view.lang))
    _table(t("practice.table.mistakes"), common_mistakes(results, view.lang))
    st.download_button(
        t("worksheet.page.save"),
        partial(marks_workbook, results, view),
        "bpviz-marks.xlsx",
        on_click="ignore",
    )
    if marked:
        chosen = choose(t("worksheet.page.look"), "class_sheet", marked, min(marked))
        _show_marks(results[chosen].marks)


def _uploader(label: str, key: str, most_bytes: int, several: bool) -> None:
    """The files go to `kept[key]` as (name, content), and so outlast a page switch."""

    def keep() -> None:
        uploaded: Any = st.session_state[f"{key}_widget"]
        files = uploaded if several else [uploaded] * bool(uploaded)
        session().kept[key] = [(file.name, file.getvalue()) for file in files]

    st.file_uploader(
        label,
        ENDINGS,
        accept_multiple_files=several,
        max_upload_size=most_bytes // 10**6,
        key=f"{key}_widget",
        on_change=keep,
    )


def _show_marks(marks: Sequence[Mark]) -> None:
    view = session().view
    st.markdown(f"**{tally(marks).text(view.lang)}**")
    faults = [mark for mark in marks if mark.verdict in ("wrong", "unreadable")]
    notes = [note_html(mark, view, _heading(mark)) for mark in faults[:MOST_NOTES]]
    if len(faults) > MOST_NOTES:
        notes.append(paragraph(t("practice.page.more_wrong", count=len(faults) - MOST_NOTES)))
    typeset("".join(notes), "file_notes")
    _table(t("practice.table.lines"), mark_rows(marks, view.lang))


def _heading(mark: Mark) -> str:
    answer, view = mark.answer, session().view.replace(notation=mark.notation)
    place = t("practice.place", epoch=answer.epoch, pattern=answer.pattern)
    written = "" if mark.value is None else f" = {answer.text}"  # it was read as a number
    symbol = mathml(Symbols(mark.net, view)(answer.line))
    return f'<p>{symbol}{written} <span class="quiet">· {place} · {answer.cell}</span></p>'


def _table(title: str, rows: Iterable[Row]) -> None:
    import pandas as pd

    header, *body = rows
    if body:
        cells = [[_cell_text(cell) for cell in row] for row in body]
        st.dataframe(pd.DataFrame(cells, columns=header), hide_index=True, alt=title)


def _cell_text(cell: object) -> str:
    """Streamlit's own numbers would follow the browser's language, and not the page's."""
    view = session().view
    if isinstance(cell, float):
        return plain_number(round(cell, view.decimals + 2), view.lang)
    return "" if cell is None else str(cell)
