"""What a user may say about a table. Each has one name in Python and on the command line."""

import re

from bpviz.data.reading.description import lines_in, spans
from bpviz.data.reading.grid import MAX_LINES
from bpviz.data.series import WINDOW
from bpviz.fields import Choice, Choices, Field, T, Whole
from bpviz.locales import Message

TASKS = ("classes", "numbers", "series")


class Guessed(Field[T | None]):
    """A field that the table itself decides, unless it is chosen."""

    def __init__(self, field: Field[T]) -> None:
        super().__init__(None)
        self.field, self.allowed = field, field.allowed

    def read(self, value: object) -> T | None:
        return self.field.read(value)


class Name(Field[str]):
    allowed = Message("reading.a_name")

    def read(self, value: object) -> str | None:
        return str(value) if isinstance(value, str | int) else None


class Names(Field[tuple[str, ...]]):
    allowed = Message("reading.some_names")

    def read(self, value: object) -> tuple[str, ...] | None:
        names = value if isinstance(value, list | tuple) else [value]
        return tuple(map(str, names)) if all(isinstance(n, str | int) for n in names) else None


class Marks(Names):
    allowed = Message("reading.some_marks")

    def read(self, value: object) -> tuple[str, ...] | None:
        marks = super().read(value.split(",") if isinstance(value, str) else value)
        return None if marks is None else tuple(mark.strip() for mark in marks)


class Rows(Field[str]):
    """Rows as a spreadsheet numbers them: 24, [24, 30], range(30, 33) or "24,30-32"."""

    allowed = Message("reading.some_rows")

    def read(self, value: object) -> str | None:
        parts = value if isinstance(value, list | tuple | range | set) else [value]
        text = ",".join(map(str, parts)).replace(" ", "").replace("–", "-")
        if text and not all(re.fullmatch(r"[0-9]{1,6}(-[0-9]{1,6})?", s) for s in text.split(",")):
            return None
        ends = [[*map(int, span.split("-"))] for span in text.split(",") if span]
        fits = all(1 <= span[0] <= span[-1] <= MAX_LINES for span in ends)
        return spans(lines_in(text)) if fits else None


class Switch(Field[bool]):
    allowed = Message("reading.a_switch")

    def read(self, value: object) -> bool | None:
        return {"true": True, "false": False}.get(str(value).lower())


class Reading(Choices):
    target = Guessed(Names(()))
    task = Guessed(Choice(*TASKS))
    window = Guessed(WINDOW)
    inputs = Guessed(Names(()))
    add_inputs = Guessed(Names(()))  # beside those that are guessed
    leave_out = Guessed(Names(()))
    id_column = Guessed(Names(()))
    fill_gaps = Switch(False)
    sheet = Guessed(Name(""))
    header_row = Guessed(Whole(1, 0, MAX_LINES))  # 0: the file has no header
    keep_rows = Guessed(Rows(""))
    skip_rows = Guessed(Rows(""))
    decimal_mark = Guessed(Choice("point", "comma"))
    date_order = Guessed(Choice("day_first", "month_first"))
    missing = Guessed(Marks(()))  # in place of the codes that are guessed, such as 8888


# These say where a file's table is and how it is written; the rest, what its columns are for.
FILE_CHOICES = (
    "sheet", "header_row", "keep_rows", "skip_rows", "decimal_mark", "date_order", "missing",
)  # fmt: skip
