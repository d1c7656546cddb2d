"""One column's cells read in a given format, or the cell that does not fit it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import MAX_MAGNITUDE
from bpviz.data.dates import MONTHS, day_number, days_from_numbers, runs_backwards, year_number
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column, Kind, carried_forward
from bpviz.data.reading.description import Format
from bpviz.data.reading.grid import cell_name
from bpviz.data.reading.numerals import Shapes, is_missing, looks_numeric, read_numeral
from bpviz.errors import quoted, some
from bpviz.locales import Message

SAMPLE_CELLS = 200
MOST_ORDERED = 1000
AS_A_TIME = re.compile(r" *(0\d[.:][0-5]\d|\d\d?:[0-5]\d)([.:][0-5]\d)? *")
AS_A_DAY = re.compile(rf" *\d\d?[-/ ]({'|'.join(MONTHS)}) *", re.IGNORECASE)
AS_TWO_CELLS = re.compile(r" *-?[\d.,]+([;|\t] *-?[\d.,]+)+ *")
_INFINITE = re.compile(r" *[+-]?(inf|infinity|∞) *", re.IGNORECASE)


class Cells:
    """A column as written. It keeps what is slow to work out, for the guess and the reading."""

    def __init__(self, unpack: Callable[[], Sequence[str]], lines: Ints) -> None:
        self.unpack, self.lines = unpack, lines  # the cells themselves are too bulky to keep
        self._days: dict[bool, dict[str, float | None]] = {}
        self._numbers: dict[str, Floats] = {}
        cells = unpack()
        self.sample = cells[:: max(1, len(cells) // SAMPLE_CELLS)]
        filled = [cell for cell in self.sample if not is_missing(cell)]
        self.mostly_numbers = 2 * sum(map(looks_numeric, filled)) >= len(filled)
        if self.mostly_numbers:  # while the cells are at hand
            self.shapes = Shapes(cells)
            if len(marks := self.marks()) == 1:
                self._numbers = {mark: self.shapes.values(cells, mark) for mark in marks}

    def marks(self) -> set[str]:
        """The decimal marks that the cells show beyond doubt."""
        return {numeral.mark for _, numeral in self.shapes.numerals if numeral.mark}

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.unpack())

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.unpack())

    def numbers(self, mark: str | None) -> Floats:
        if (mark := mark or ".") not in self._numbers:
            self._numbers[mark] = self.shapes.values(self.unpack(), mark)
        return self._numbers[mark]

    def days(self, day_first: bool) -> dict[str, float | None]:
        if day_first not in self._days:
            self._days[day_first] = {c: day_number(words.tidy(c), day_first) for c in self.counts}
        return self._days[day_first]


def read_column(cells: Cells, form: Format) -> Column:
    reader = _Reader(cells, form)
    column = {
        "number": reader.numbers,
        "year": reader.years,
        "date": reader.dates,
        "day_count": reader.day_counts,
        "time": reader.times,
        "text": reader.labels,
    }[form.kind]()
    if form.class_names:
        column = replace(column, kind="text", labels=form.class_names)
    if form.fills_down:
        note = Message("reading.filled_down", column=quoted(form.name))
        column = replace(column, values=carried_forward(column.values), notes=(*column.notes, note))
    return column


class _Reader:
    def __init__(self, cells: Cells, form: Format) -> None:
        self.cells, self.form, self.notes = cells, form, list[Message]()

    def numbers(self) -> Column:
        shapes, mark = self.cells.shapes, self.form.decimal_mark
        for cell, _ in shapes.examples:
            if AS_A_TIME.fullmatch(cell):
                return self._refuse("saved_as_time", self._first(AS_A_TIME.fullmatch))
        if any(not numeral and self._filled(cell) for cell, numeral in shapes.examples):
            cell = self._first(lambda cell: self._filled(cell) and not read_numeral(cell))
            dated = AS_A_DAY.fullmatch(cell) or day_number(cell.strip())
            cause = "infinite" if _INFINITE.fullmatch(cell) else "not_a_number"
            cause = "two_cells" if AS_TWO_CELLS.fullmatch(cell) else cause
            return self._refuse("saved_as_date" if dated else cause, cell)
        values = self.cells.numbers(mark)
        if refusal := self._check_units(values):
            return refusal
        if doubtful := next(((c, n) for c, n in shapes.numerals if n.ambiguous), None):
            cell = self._first(lambda cell: (n := read_numeral(cell)) and n.ambiguous)
            if not mark:
                return self._refuse("ambiguous", cell)
            if mark not in doubtful[0]:
                self._note("thousands", cell=quoted(cell), value=f"{values[self._row(cell)]:.0f}")
        for code in filter(None, map(read_numeral, self.form.missing_marks)):
            if (coded := values == code.value(".")).any():
                self._note("missing_code", value=f"{code.value('.'):g}", count=int(coded.sum()))
                values = np.where(coded, np.nan, values)
        if (huge := np.abs(values) > MAX_MAGNITUDE).any():
            return self._refuse("infinite", self.cells.unpack()[int(huge.argmax())])
        return self._column("number", values)

    def _check_units(self, values: Floats) -> Column | None:
        shapes = self.cells.shapes
        if not any(numeral.unit for _, numeral in shapes.numerals):
            return None
        of_row = np.array([n.unit if n else "" for _, n in shapes.examples])[shapes.of_row]
        counted = (np.abs(values) > 0) | (of_row != "")  # a bare 0 fits any unit
        units = Counter(of_row[counted].tolist())
        mixed = len(units.keys() - {""}) > 1 or units.keys() == {"", "%"}
        if mixed or units[""] > units.total() / 2:  # 12O is a slip, not twelve of O
            row = int((counted & (of_row == units.most_common()[-1][0])).argmax())
            cell = self.cells.unpack()[row]
            cause = "mixed_units" if mixed else "not_a_number"
            return self._refuse("saved_as_date" if AS_A_DAY.fullmatch(cell) else cause, cell)
        self._note("unit", unit=quoted(max(units)))
        return None

    def years(self) -> Column:
        years = {cell: year_number(cell) for cell in self.cells.counts if self._filled(cell)}
        if stray := next((cell for cell, year in years.items() if year is None), None):
            return self._refuse("not_a_number", stray)
        return self._column("number", self._spread(years))

    def dates(self) -> Column:
        days = self.cells.days(self.form.date_order != "month_first")
        filled = [cell for cell in days if self._filled(cell)]
        if strays := [cell for cell in filled if days[cell] is None]:
            return replace(self._refuse("not_a_date", strays[0]), kind="date")
        problem = None if self.form.date_order else self._message("day_or_month", filled[0])
        return replace(self._column("date", self._spread(days)), problem=problem)

    def day_counts(self) -> Column:
        days = days_from_numbers(self.cells.numbers(self.form.decimal_mark))
        return self.numbers() if days is None else self._column("date", days)

    def times(self) -> Column:
        """Times of day say nothing of the day, so they show only which way the rows run."""
        labels, seconds = self.labels(ordered=True), np.arange(len(self.cells.lines))
        days = 1 + (seconds[::-1] if runs_backwards(labels.values) else seconds) / 86_400
        return replace(labels, kind="date", values=days)

    def labels(self, ordered: bool = False) -> Column:
        spellings: dict[str, list[str]] = {}
        for cell, _ in self.cells.counts.most_common():
            if self._filled(cell):
                spellings.setdefault(words.label_key(cell), []).append(cell)
        # The order of thousands of names does not matter, and would be slow to find.
        order = _natural_order if ordered or len(spellings) <= MOST_ORDERED else None
        groups = [spellings[key] for key in sorted(spellings, key=order)]
        merged = [
            " = ".join(map(quoted, tidied))
            for group in groups
            if len(group) > 1 and len(tidied := dict.fromkeys(map(words.tidy, group))) > 1
        ]
        if merged:
            self._note("merged", labels=some(merged, 3))
        places = {cell: float(n) for n, group in enumerate(groups) for cell in group}
        labels = tuple(words.tidy(group[0]) for group in groups)
        return replace(self._column("text", self._spread(places)), labels=labels)

    def _filled(self, cell: str) -> bool:
        return cell.strip() not in self.form.missing_marks

    def _first(self, fits: Callable[[str], object]) -> str:
        return next(filter(fits, self.cells.unpack()))

    def _row(self, cell: str) -> int:
        return self.cells.unpack().index(cell)

    def _spread(self, values: Mapping[str, float | None]) -> Floats:
        return np.array([values.get(cell) for cell in self.cells.unpack()], np.float64)

    def _column(self, kind: Kind, values: Floats) -> Column:
        return Column(self.form.name, kind, values, form=self.form, notes=tuple(self.notes))

    def _note(self, key: str, **values: object) -> None:
        self.notes.append(Message(f"reading.{key}", column=quoted(self.form.name), **values))

    def _refuse(self, cause: str, cell: str) -> Column:
        return replace(self.labels(), problem=self._message(cause, cell))

    def _message(self, cause: str, cell: str) -> Message:
        where = cell_name(self.form.place, int(self.cells.lines[self._row(cell)]))
        named = {"cell": where, "column": quoted(self.form.name), "value": quoted(cell.strip())}
        return Message(f"reading.cell.{cause}", **named)


def _natural_order(key: str) -> tuple[str, ...]:
    """So that class 2 comes before class 10."""
    return (re.sub(r"\d+", lambda digits: digits[0].zfill(12), key), key)
