"""Worksheets for a class: a level or any problem, a sheet to fill in, and the keys."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from bpviz.algebra.quantities import is_small
from bpviz.algebra.tree import Quantity
from bpviz.data.dataset import Dataset
from bpviz.engine.plan import Experiment
from bpviz.engine.train import as_experiment
from bpviz.errors import InputError, quoted
from bpviz.explain.boxes import Box, as_text, row, words
from bpviz.explain.typeset import Pieces, Working, joined
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Equation, Heading, PageBreak, Paragraph, Table
from bpviz.export.word import word_file
from bpviz.locales import say
from bpviz.practice.assignments import Assignment, first_patterns
from bpviz.practice.classroom import MAX_STUDENTS
from bpviz.practice.exercises import Exercise, exercise, with_own_weights
from bpviz.practice.feedback import Tutor
from bpviz.practice.statement import further_givens, statement, update_formulas
from bpviz.practice.workbooks import answer_sheet, keys_workbook
from bpviz.progress import counted
from bpviz.sources.experiment_file import write_experiment

LONGEST_NAME = 80
FEW_LINES = 12  # keys that are no longer than this share their pages
GAP = "     "


def worksheets(
    students: str | Iterable[object],
    level: int = 1,
    seed: int = 1,
    view: View | None = None,
    *,
    problem: Experiment | Dataset | None = None,
    patterns: int = 1,
    same: bool = False,
    lines: str | Iterable[str] = (),
) -> bytes:
    """A zip file with a worksheet and an answer sheet for each student, and the keys.

    Parameters
    ----------
    students : str or list
        One entry a student. With `same` it may be empty, for one sheet that everyone signs.
    level, seed : int
        A student's numbers depend on these, or `problem`, and on their own entry alone.
    problem : what `bpviz.load` gives
        Your own, in place of a level. Each student gets its patterns, and their own first weights.
    patterns : int
        How many of the problem's patterns are worked, from the first.
    same : bool
        Everyone gets the same numbers: the problem as it stands, or one exercise of the level.
    lines : list of str
        What is asked: phases such as "update", quantities such as "W_new", or single lines such as
        "W_new.2.1.1" (layer, source, unit). By default, every line.
    """
    view = view or View()
    names = class_list(students, may_be_empty=same) or [""]
    own = None if problem is None else as_experiment(problem)
    usual = class_assignment(own, patterns, level, seed, view.notation)
    usual = usual.asking([lines] if isinstance(lines, str) else lines)
    if same:
        assignments = dict.fromkeys(names, replace(usual, for_all=True))
        keyed = {say("worksheet.everyone", view.lang): assignments[names[0]]}
    else:
        keyed = assignments = {
            name: replace(usual, parts=_own_parts(own, patterns, level, f"{seed}/{name}"))
            for name in names
        }
    return _archive(assignments, keyed, view)


def class_assignment(
    problem: Experiment | None, patterns: int, level: int, seed: int, notation: str
) -> Assignment:
    """Every line, with the numbers that a class gets if all get the same."""
    parts = first_patterns(problem, patterns) if problem else (exercise(level, seed),)
    return Assignment(parts, notation)


def _own_parts(
    problem: Experiment | None, patterns: int, level: int, seed: str
) -> tuple[Exercise, ...]:
    if problem:
        return first_patterns(with_own_weights(problem, seed), patterns)
    return (exercise(level, seed),)


def _archive(
    assignments: Mapping[str, Assignment], keyed: Mapping[str, Assignment], view: View
) -> bytes:
    folder, keys, paper, answers = (
        say(f"worksheet.file.{name}", view.lang)
        for name in ("students", "keys", "paper", "answers")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for start, (student, own) in zip(
            _file_starts(assignments), counted(assignments.items(), "student"), strict=True
        ):
            document = word_file(_worksheet(student, own, view), view.lang)
            archive.writestr(f"{folder}/{start}{paper}.docx", document)
            archive.writestr(f"{folder}/{start}{answers}.xlsx", answer_sheet(student, own, view))
        for start, own in zip(_file_starts(keyed), keyed.values(), strict=True):
            archive.writestr(f"{keys}/{start[:-1]}.json", write_experiment(own.parts[0].experiment))
        archive.writestr(f"{keys}/{keys}.docx", word_file(_keys(keyed, view), view.lang))
        archive.writestr(f"{keys}/{keys}.xlsx", keys_workbook(keyed, view))
    return file.getvalue()


def _file_starts(students: Iterable[str]) -> Iterator[str]:
    """The number keeps two names apart when only their unsafe characters differ."""
    for number, student in enumerate(students, start=1):
        safe = re.sub(r"[^\w-]+", "_", student, flags=re.ASCII)[:40]
        yield f"{number:03}-{safe}-" if student else ""


def class_list(students: str | Iterable[object], may_be_empty: bool = False) -> list[str]:
    """Each line is one student (a number, perhaps with a name), or several students' numbers."""
    entries: Iterable[object] = students
    if isinstance(students, str):
        entries = (entry for line in students.splitlines() for entry in _entries(line))
    names = [name for entry in entries if (name := " ".join(str(entry).split()))]
    if not names and not may_be_empty:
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


def _heading(student: str, own: Assignment, view: View) -> str:
    return say("worksheet.for", view.lang, student=student or "_" * 24, code=own.code)


def _pattern(part: Exercise, view: View) -> str:
    return say("practice.homework.pattern", view.lang, number=part.pattern)


def _worksheet(student: str, own: Assignment, view: View) -> Iterator[Block]:
    sentence, conventions, groups = statement(own.parts[0], view)
    yield Heading(say("worksheet.title", view.lang), 0)
    yield Paragraph(_heading(student, own, view))
    yield Paragraph(sentence, leads=True)
    rule = update_formulas(own.parts, view)
    yield from (Equation.of(Working(each, [])) for each in conventions if each not in rule)
    if rule:
        yield Paragraph(say("worksheet.rule", view.lang), leads=True)
        yield from (Equation.of(Working(equation, [])) for equation in rule)
    yield Heading(say("practice.page.given", view.lang), 2)
    yield from _figures(groups)
    for done, part in enumerate(own.parts[1:], start=1):
        yield Paragraph(say("worksheet.go_on", view.lang, number=part.pattern), leads=True)
        yield from _figures(further_givens(part, own.parts[:done], view))
    yield Heading(say("worksheet.task", view.lang), 2)
    yield Paragraph(say("worksheet.instructions", view.lang))
    if any(is_small(question.line) for question in own.every_line):
        yield Paragraph(say("worksheet.small", view.lang))
    header = [say(f"worksheet.column.{name}", view.lang) for name in ("working", "answer")]
    for (part, phase), questions in groupby(own.questions, lambda q: (q.part, q.phase)):
        symbols, title = _tutor(part, view).symbols, say(f"steps.phase.{phase}", view.lang)
        yield Heading(f"{_pattern(part, view)}: {title}" if len(own.parts) > 1 else title, 3)
        rows: list[list[Cell]] = [[f"{as_text(symbols(q.line))} =", ""] for q in questions]
        yield Table([header, *rows], wordy=True, by_hand=True)
    yield Paragraph(say("worksheet.not_an_exam", view.lang))


def _tutor(part: Exercise, view: View) -> Tutor:
    return Tutor(part.method(view.notation), part.key, view)


def _figures(groups: Iterable[Sequence[list[Pieces]]]) -> Iterator[Equation]:
    for group in groups:
        yield from _side_by_side([row(*joined(given)) for given in group])


def _side_by_side(givens: Sequence[Box]) -> Iterator[Equation]:
    """As many to a line as fit, so that no symbol is parted from its number."""

    def together(boxes: Sequence[Box]) -> Equation:
        return Equation.of(row(*(box for given in boxes for box in (words(GAP), given))))

    line: list[Box] = []
    for given in givens:
        if line and len(together([*line, given]).lines) > 1:
            yield together(line)
            line = []
        line.append(given)
    if line:
        yield together(line)


def _keys(assignments: Mapping[str, Assignment], view: View) -> Iterator[Block]:
    yield Heading(say("worksheet.keys", view.lang), 0)
    yield Paragraph(say("worksheet.not_an_exam", view.lang))
    for number, (student, own) in enumerate(assignments.items()):
        if number and len(own.questions) > FEW_LINES:
            yield PageBreak()
        yield Heading(_heading(student, own, view))
        for part, on_the_way in zip(own.parts, own.on_the_way(), strict=True):
            asked = [question.line for question in own.questions if question.part is part]
            if len(own.parts) > 1 and (asked or on_the_way):
                yield Heading(_pattern(part, view), 2)
            yield from _worked(asked, on_the_way, _tutor(part, view))


def _worked(asked: list[Quantity], on_the_way: list[Quantity], tutor: Tutor) -> Iterator[Block]:
    """The lines' working, after the bare results of those that they rest on."""
    if on_the_way:
        yield Paragraph(say("worksheet.on_the_way", tutor.view.lang), leads=True)
        yield from _figures([[tutor.stated(line) for line in on_the_way]])
    if on_the_way and asked:
        yield Paragraph(say("worksheet.asked", tutor.view.lang), leads=True)
    yield from (Equation.of(Working([], tutor.worked(line))) for line in asked)
