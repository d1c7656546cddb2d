"""A class's answer sheets: marks by student, and the mistakes that most of them made."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bpviz.data.reading.table import read_grid
from bpviz.errors import InputError, quoted
from bpviz.locales import Message, say
from bpviz.practice.answers import read_sheet
from bpviz.practice.exercises import from_code
from bpviz.practice.feedback import Row, mistake_name, remark
from bpviz.practice.marks import CREDITED, Mark
from bpviz.practice.method import notation_of

MAX_STUDENTS = 200
MAX_SHEET_BYTES = 1_000_000  # a blank answer sheet has about 7,000


@dataclass(frozen=True)
class Result:
    file: str
    student: str = ""
    code: str = ""
    marks: Sequence[Mark] = ()  # one for each line of the exercise, even if its row was deleted
    problem: Message | None = None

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
        (_result(*file) for file in files), key=lambda r: (not r.marks, r.student, r.file)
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
        if not sheet.code:
            raise InputError("practice.bad.not_a_sheet")
        marks = from_code(sheet.code).mark_all(sheet.answers, notation_of(sheet.answers))
    except InputError as error:
        return replace(result, problem=error.message)
    return replace(result, marks=marks)


def _with_twin_noted(result: Result, results: Sequence[Result]) -> Result:
    for other in results if result.marks else ():
        same_student = result.student and other.student == result.student
        if other is not result and (same_student or other.code == result.code):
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
        notes += [remark(mark, lang) for mark in result.marks if mark.verdict == "unreadable"]
        yield [
            result.student,
            result.score,
            *(verdicts[name] if result.marks else None for name in counts),
            "; ".join(mistake_name(name).text(lang) for name in result.mistakes),
            " ".join(notes),
            result.file,
        ]


def common_mistakes(results: Sequence[Result], lang: str) -> Iterator[Row]:
    """A table of how many students made each mistake, the most common first."""
    yield [say(f"worksheet.column.{name}", lang) for name in ("mistake", "students")]
    counts = Counter(name for result in results for name in result.mistakes)
    for name, count in counts.most_common():
        yield [mistake_name(name).text(lang), count]
