"""What a user may say about a table. Each has one name in Python and on the command line."""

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


class Reading(Choices):
    target = Guessed(Names(()))
    task = Guessed(Choice(*TASKS))
    window = Guessed(WINDOW)
    inputs = Guessed(Names(()))
    leave_out = Guessed(Names(()))
    sheet = Guessed(Name(""))
    header_row = Guessed(Whole(1, 0, MAX_LINES))  # 0: the file has no header
    decimal_mark = Guessed(Choice("point", "comma"))
