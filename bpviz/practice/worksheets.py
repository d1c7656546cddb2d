"""Worksheets for a class: each student's own numbers, a sheet to fill in, and the keys."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bpviz.errors import InputError, quoted
from bpviz.explain.boxes import Box, as_text, row, words
from bpviz.explain.typeset import Working, joined
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Equation, Heading, PageBreak, Paragraph, Table
from bpviz.export.word import word_file
from bpviz.locales import say
from bpviz.practice.classroom import MAX_STUDENTS
from bpviz.practice.exercises import Exercise, exercise
from bpviz.practice.feedback import Tutor
from bpviz.practice.statement import statement
from bpviz.practice.workbooks import answer_sheet, keys_workbook
from bpviz.sources.experiment_file import write_experiment

LONGEST_NAME = 80
GAP = "     "


def worksheets(
    students: str | Iterable[object], level: int = 1, seed: int = 1, view: View | None = None
) -> bytes:
    """A zip file. A student's numbers depend on their own entry, the level and the seed alone."""
    view = view or View()
    exercises = {name: exercise(level, f"{seed}/{name}") for name in class_list(students)}
    folder, keys, paper, answers = (
        say(f"worksheet.file.{name}", view.lang)
        for name in ("students", "keys", "paper", "answers")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (student, own) in enumerate(exercises.items(), start=1):
            # The number keeps two names apart when only their unsafe characters differ.
            name = f"{number:03}-" + re.sub(r"[^\w-]+", "_", student, flags=re.ASCII)[:40]
            document = word_file(_worksheet(student, own, view), view.lang)
            archive.writestr(f"{folder}/{name}-{paper}.docx", document)
            archive.writestr(f"{folder}/{name}-{answers}.xlsx", answer_sheet(student, own, view))
            archive.writestr(f"{keys}/{name}.json", write_experiment(own.experiment))
        archive.writestr(f"{keys}/{keys}.docx", word_file(_keys(exercises, view), view.lang))
        archive.writestr(f"{keys}/{keys}.xlsx", keys_workbook(exercises, view))
    return file.getvalue()


def class_list(students: str | Iterable[object]) -> list[str]:
    """Each line is one student (a number, perhaps with a name), or several students' numbers."""
    entries: Iterable[object] = students
    if isinstance(students, str):
        entries = (entry for line in students.splitlines() for entry in _entries(line))
    names = [name for entry in entries if (name := " ".join(str(entry).split()))]
    if not names:
        raise InputError("worksheet.bad.nobody")
    if len(names) > MAX_STUDENTS:
        raise InputError("worksheet.bad.too_many", count=len(names), most=MAX_STUDENTS)
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError("worksheet.bad.twice", name=quoted(name))
        if len(name) > LONGEST_NAME or not name.isprintable():
            raise InputError("worksheet.bad.entry", name=quoted(name), most=LONGEST_NAME)
    return names


def _entries(line: str) -> list[str]:
    parts = re.findall(r"[^\s,;]+", line)
    return parts if all(re.search(r"\d{3}", part) for part in parts) else [line]


def _heading(student: str, own: Exercise, view: View) -> str:
    return say("worksheet.for", view.lang, student=student, code=own.code)


def _worksheet(student: str, own: Exercise, view: View) -> Iterator[Block]:
    sentence, conventions, groups = statement(own, view)
    tutor = Tutor(own.method(view.notation), own.key, view)
    yield Heading(say("worksheet.title", view.lang), 0)
    yield Paragraph(_heading(student, own, view))
    yield Paragraph(sentence, leads=True)
    yield from (Equation.of(Working(equation, [])) for equation in conventions)
    yield Heading(say("practice.page.given", view.lang), 2)
    for group in groups:
        yield from _side_by_side([row(*joined(given)) for given in group])
    yield Heading(say("worksheet.task", view.lang), 2)
    yield Paragraph(say("worksheet.instructions", view.lang))
    header = [say(f"worksheet.column.{name}", view.lang) for name in ("working", "answer")]
    phases: dict[str, list[list[Cell]]] = {}
    for phase, line in tutor.method.lines():
        phases.setdefault(phase, []).append([f"{as_text(tutor.symbols(line))} =", ""])
    for phase, rows in phases.items():
        yield Heading(say(f"steps.phase.{phase}", view.lang), 3)
        yield Table([header, *rows], wordy=True, by_hand=True)
    yield Paragraph(say("worksheet.not_an_exam", view.lang))


def _side_by_side(givens: Sequence[Box]) -> Iterator[Equation]:
    """As many to a line as fit, so that no symbol is parted from its number."""
    together = Equation.of(row(*(box for given in givens for box in (words(GAP), given))))
    if len(together.lines) == 1 or len(givens) == 1:
        yield together
    else:
        yield from _side_by_side(givens[:-1])
        yield from _side_by_side(givens[-1:])


def _keys(exercises: Mapping[str, Exercise], view: View) -> Iterator[Block]:
    yield Heading(say("worksheet.keys", view.lang), 0)
    yield Paragraph(say("worksheet.not_an_exam", view.lang))
    for number, (student, own) in enumerate(exercises.items()):
        if number:
            yield PageBreak()
        yield Heading(_heading(student, own, view))
        tutor = Tutor(own.method(view.notation), own.key, view)
        for _, line in tutor.method.lines():
            yield Equation.of(Working([], tutor.worked(line)))
