"""Files of answers on the page: one student's own, and a class's marks."""

from collections.abc import Iterable, Sequence
from functools import partial

import streamlit as st

from bpviz.data.reading.grid import MAX_BYTES
from bpviz.explain.mathml import mathml
from bpviz.explain.symbols import Symbols
from bpviz.export import FORMATS
from bpviz.locales import Message
from bpviz.locales.numbers import plain_number
from bpviz.practice.checking import marks_of_file
from bpviz.practice.classroom import (
    MAX_SHEET_BYTES,
    by_line,
    by_student,
    common_mistakes,
    mark_class,
)
from bpviz.practice.feedback import Row, mark_rows, tally
from bpviz.practice.marks import Mark
from bpviz.ui.binding import attribute, item
from bpviz.ui.maths import paragraph, typeset
from bpviz.ui.messages import as_text, show_error
from bpviz.ui.practice.marks import note_html
from bpviz.ui.practice.worksheet_form import is_typing_a_problem, make_worksheets
from bpviz.ui.problem_form import problem_form
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import (
    action,
    download,
    menu,
    select,
    uploader,
)
from bpviz.workspace.forms import Upload
from bpviz.workspace.identity import identity
from bpviz.workspace.problems import add_sheets

MOST_NOTES = 12
LIGHT_SHEET = 20_000  # bytes: one student's answers
LIGHT_WORK = 10**8  # rows × weights × epochs
ENDINGS = ["xlsx", "xls", "ods", "csv", "tsv", "txt"]


def check_a_file() -> None:
    work = workspace()

    def take(files: list[Upload]) -> None:
        work.check_room(files[0].content)
        work.practice.answer_file = files[0]

    st.caption(t("practice.page.upload_how"))
    uploader(t("practice.page.upload"), "practice_file", take, MAX_BYTES, type=ENDINGS)
    if not (file := work.practice.answer_file):
        return
    st.text(file.name)
    occasion = file, identity(work.experiment), work.view.notation
    mark = partial(marks_of_file, file.content, work.experiment, work.view.notation)
    training = work.plan.epoch_work * work.plan.settings.max_epochs  # answers may be of any epoch
    light = len(file.content) < LIGHT_SHEET and training < LIGHT_WORK
    outcome = session().worked_apart("checking", occasion, mark, light)
    if isinstance(outcome, Message):
        show_error(outcome)
    else:
        _show_marks(outcome)


def for_the_lecturer() -> None:
    if is_typing_a_problem():
        problem_form("class")
        return
    st.info(t("worksheet.not_an_exam"), icon=":material/info:")
    making, marking = st.columns([2, 3], gap="medium")
    with making:
        make_worksheets()
    with marking:
        _mark_sheets()


def _mark_sheets() -> None:
    from bpviz.practice.workbooks import marks_workbook

    work = workspace()
    form, view = work.classroom, work.view
    st.markdown(f"###### {as_text(t('worksheet.page.mark'))}", anchors=False)
    label, take = t("worksheet.page.upload"), partial(add_sheets, work)
    uploader(label, "class_files", take, MAX_SHEET_BYTES, type=ENDINGS, accept_multiple_files=True)
    if not (sheets := list(form.sheets)):
        return
    _remove_sheets()  # before the marking, which may be cancelled
    files = [(sheet.name, sheet.content) for sheet in sheets]
    light = sum(len(sheet.content) for sheet in sheets) < LIGHT_SHEET
    results = session().worked_apart("marking", sheets, partial(mark_class, files), light)
    marked = {n: result.student or result.file for n, result in enumerate(results) if result.marks}
    counted = t("worksheet.page.marked", marked=len(marked), count=len(results))
    st.caption(f"{counted} {t('worksheet.page.scoring')}")
    for result in [result for result in results if result.problem][:MOST_NOTES]:
        assert result.problem
        st.warning(as_text(f"{result.file}: {result.problem.text(view.lang)}"))
    _table(t("practice.table.students"), by_student(results, view.lang))
    if marked:
        st.caption(t("worksheet.page.by_line"))
    _table(t("worksheet.by_line"), by_line(results, view.lang))
    _table(t("practice.table.mistakes"), common_mistakes(results, view.lang))
    make = partial(marks_workbook, results, view)
    download(t("worksheet.page.save"), "bpviz-marks.xlsx", FORMATS[".xlsx"].mime, make)
    if marked:
        chosen = select(t("worksheet.page.look"), marked, attribute(form, "sheet"))
        _show_marks(results[chosen].marks)


def _remove_sheets() -> None:
    """Uploads add up, so a corrected sheet needs a way to take the first one out."""
    sheets = workspace().classroom.sheets
    if removing := menu(t("worksheet.page.remove"), "remove_sheets"):
        with removing:
            chosen = session().worked_out("sheet to remove", list(sheets), dict[str, Upload])
            names = {sheet: sheet.name for sheet in reversed(sheets)}
            held = item("remove", chosen, "sheet", sheets[-1])
            sheet = select(t("worksheet.column.file"), names, held)
            action(t("worksheet.page.remove_one"), "remove_one", partial(sheets.remove, sheet))
            action(t("worksheet.page.remove_all"), "remove_all", sheets.clear)


def _show_marks(marks: Sequence[Mark]) -> None:
    view = workspace().view
    st.markdown(f"**{tally(marks).text(view.lang)}**")
    faults = [mark for mark in marks if mark.verdict in ("wrong", "unreadable")]
    notes = [note_html(mark, view, _heading(mark)) for mark in faults[:MOST_NOTES]]
    if len(faults) > MOST_NOTES:
        notes.append(paragraph(t("practice.page.more_wrong", count=len(faults) - MOST_NOTES)))
    typeset("".join(notes), "file_notes")
    _table(t("practice.table.lines"), mark_rows(marks, view.lang))


def _heading(mark: Mark) -> str:
    answer, view = mark.answer, workspace().view.replace(notation=mark.notation)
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
    view = workspace().view
    if isinstance(cell, float):
        return plain_number(round(cell, view.decimals + 2), view.lang)
    return "" if cell is None else str(cell)
