"""A class's answer sheets: marks by student and by line, and the commonest mistakes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import multimode

from bpviz.data.reading.table import read_grid
from bpviz.errors import InputError, quoted
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape
from bpviz.practice.answers import read_sheet
from bpviz.practice.assignments import assignment_of
from bpviz.practice.feedback import Row, mistake_name, remark, symbol_text
from bpviz.practice.marks import CREDITED, Mark
from bpviz.progress import counted

MAX_STUDENTS = 200
MAX_SHEET_BYTES = 1_000_000  # a blank answer sheet has about 7,000


@dataclass(frozen=True)
class Result:
    file: str
    student: str = ""
    code: str = ""
    marks: Sequence[Mark] = ()  # one for each line that was asked, even if its row was deleted
    problem: Message | None = None
    for_all: bool = False  # the whole class had its numbers

    @property
    def score(self) -> float | None:
        """The percentage of lines with the right method. None if the sheet could not be read."""
        if not self.marks:
            return None
        return round(100 * sum(m.verdict in CREDITED for m in self.marks) / len(self.marks), 1)

    @property
    def mistakes(self) -> list[str]:
        """Each once, in the order of the calculation."""
        wrong = (mark for mark in self.marks if mark.verdict == "wrong")
        names = (m.mistake or ("several" if m.mistakes else "unexplained") for m in wrong)
        return list(dict.fromkeys(names))


def mark_class(files: Iterable[tuple[str, bytes]]) -> list[Result]:
    """From (a file's name, its content). A sheet that cannot be marked gets a `problem`."""
    files = list(files)
    check_class_size(len(files))
    results = sorted(
        (_result(*file) for file in counted(files, "sheet")),
        key=lambda r: (not r.marks, r.student, r.file),
    )
    return [_with_twin_noted(result, results) for result in results]


def check_class_size(count: int) -> None:
    if count > MAX_STUDENTS:
        raise InputError("worksheet.bad.too_many", count=count, most=MAX_STUDENTS)


def _result(name: str, content: bytes) -> Result:
    result = Result(name)
    try:
        if len(content) > MAX_SHEET_BYTES:
            raise InputError("errors.file_too_large", megabytes=MAX_SHEET_BYTES // 10**6)
        sheet = read_sheet(read_grid(content))
        result = Result(name, sheet.student, sheet.code)
        assigned = assignment_of(sheet)
        marks = assigned.mark(sheet.answers)
    except InputError as error:
        return replace(result, problem=error.message)
    return replace(result, marks=marks, for_all=assigned.for_all)


def _with_twin_noted(result: Result, results: Sequence[Result]) -> Result:
    for other in results if result.marks else ():
        same_student = result.student and other.student == result.student
        same_exercise = other.code == result.code and not result.for_all
        if other is not result and (same_student or same_exercise):
            key = "same_student" if same_student else "same_exercise"
            return replace(result, problem=Message(f"worksheet.{key}", other=quoted(other.file)))
    return result


def by_student(results: Sequence[Result], lang: str) -> Iterator[Row]:
    """A table, with its header first."""
    counts = ("credited", "wrong", "unanswered")
    columns = ("student", "score", *counts, "mistakes", "note", "file")
    yield [say(f"worksheet.column.{name}", lang) for name in columns]
    for result in results:
        verdicts = Counter("credited" if m.verdict in CREDITED else m.verdict for m in result.marks)
        notes = [result.problem.text(lang)] if result.problem else []
        if count := verdicts["no_working"]:
            notes.append(say("worksheet.no_working", lang, count=count))
        notes += [remark(mark, lang) for mark in result.marks if mark.verdict == "unreadable"]
        yield [
            result.student,
            result.score,
            *(verdicts[name] if result.marks else None for name in counts),
            "; ".join(mistake_name(name).text(lang) for name in result.mistakes),
            " ".join(notes),
            result.file,
        ]


def by_line(results: Sequence[Result], lang: str) -> Iterator[Row]:
    """A table of how the class did on each line, in the order of the calculation."""
    lines: dict[tuple[str | int, ...], list[Mark]] = {}
    for mark in (mark for result in results for mark in result.marks):
        symbol = symbol_text(mark.answer.line, mark.net, mark.notation, lang)
        place: tuple[str | int, ...] = network_shape(mark.net.sizes), mark.answer.pattern, symbol
        lines.setdefault(place, []).append(mark)
    # The network and the pattern are said only where they tell lines apart.
    shown = [len({place[n] for place in lines}) > 1 for n in (0, 1)] + [True]
    counts = ("credited", "wrong", "unanswered", "no_working")
    places = [say(f"worksheet.column.{name}", lang) for name in ("network", "pattern", "line")]
    columns = [say(f"worksheet.column.{n}", lang) for n in ("share", *counts, "usual_mistake")]
    yield [*compress(places, shown), *columns]
    for place, marks in lines.items():
        verdicts = Counter("credited" if m.verdict in CREDITED else m.verdict for m in marks)
        wrong = (mark for mark in marks if mark.verdict == "wrong")
        usual = multimode(name for mark in wrong for name in mark.mistakes or ["unexplained"])
        yield [
            *compress(place, shown),
            round(100 * verdicts["credited"] / len(marks), 1),
            *(verdicts[name] for name in counts),
            " / ".join(mistake_name(name).text(lang) for name in usual),
        ]


def common_mistakes(results: Sequence[Result], lang: str) -> Iterator[Row]:
    """A table of how many students made each mistake, the most common first."""
    yield [say(f"worksheet.column.{name}", lang) for name in ("mistake", "students")]
    counts = Counter(name for result in results for name in result.mistakes)
    for name, count in counts.most_common():
        yield [mistake_name(name).text(lang), count]
