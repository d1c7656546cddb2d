"""One column's cells as numbers, dates or labels, or the reason why they are none of these."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_MAGNITUDE
from bpviz.data.dates import MONTHS, day_number, days_from_numbers, runs_backwards, school_year
from bpviz.data.reading import bulk, words
from bpviz.data.reading.columns import Column, Kind
from bpviz.data.reading.grid import Stored, cell_name
from bpviz.data.reading.layout import some
from bpviz.data.reading.numerals import Numeral, is_missing, looks_numeric, read_numeral
from bpviz.errors import quoted
from bpviz.locales import Message

SAMPLE_CELLS = 200
MOST_ORDERED = 1000
_ODD_CELL = re.compile(r"\n([^0-9\n]+|#DIV/0!)(?=\n)")
_MAYBE_THOUSANDS = re.compile(r"\n *[+-]?[1-9]\d{0,2}[.,]\d{3} *(?=\n)")
_SURELY_DECIMAL = re.compile(r"[.,](?:\d\d?|\d{4,})(?!\d)|\n *-?0?[.,]\d")
_AS_A_TIME = re.compile(r"\n *(0\d[.:][0-5]\d|\d\d?:[0-5]\d)([.:][0-5]\d)? *(?=\n)")
_AS_A_DAY = re.compile(rf"\d\d?[-/ ]({'|'.join(MONTHS)})", re.IGNORECASE)
_INFINITE = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)
_MISSING_CODES = (8888, 9999, 99999, -999, -9999)


@dataclass
class Cells:
    """A column as written. `shown_marks` is asked of every column before `read` is of any."""

    name: str
    place: int
    unpack: Callable[[], Sequence[str]]  # gives the cells, which are too bulky to keep
    lines: Sequence[int]
    named: bool = True
    nominal: bool = False  # labels, however much they look like numbers
    notes: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        cells = self.unpack()
        text = "\n" + "\n".join(cells) + "\n"
        self.top = cells[:SAMPLE_CELLS]
        self.sample = cells[:: max(1, len(cells) // SAMPLE_CELLS)]
        self.has_commas = "," in text
        self.a_time = found[0].strip() if (found := _AS_A_TIME.search(text)) else None
        self.plain = None if self.nominal else self._plain_numbers(text, cells)

    def _plain_numbers(self, text: str, cells: Sequence[str]) -> Floats | None:
        """The quick way, for bare numbers whose decimal mark is beyond doubt."""
        if not _is_plain(text[:2000]) and not self.mostly_numbers:
            return None
        if blank := set(filter(is_missing, set(_ODD_CELL.findall(text)))):
            cells = ["" if cell in blank else cell for cell in cells]
            text = "\n" + "\n".join(cells) + "\n"
        if not _is_plain(text) or ("," in text and "." in text):
            return None
        marked = "," in text or "." in text
        if marked and not _SURELY_DECIMAL.search(text) and _MAYBE_THOUSANDS.search(text):
            return None
        if "," in text:
            cells = text[1:-1].replace(",", ".").split("\n")
        if "\n\n" in text:
            cells = [cell or "nan" for cell in cells]
        try:
            return np.array(cells, np.float64).reshape(len(self.lines))
        except ValueError:
            return None

    @cached_property
    def mostly_numbers(self) -> bool:
        sample = [cell for cell in self.sample if not is_missing(cell)]
        return 2 * sum(map(looks_numeric, sample)) >= len(sample)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.unpack())

    @cached_property
    def typical(self) -> dict[str, Numeral]:
        return (
            {} if self.nominal or not self.mostly_numbers else bulk.typical_numerals(self.unpack())
        )

    @cached_property
    def numerals(self) -> dict[str, Numeral]:
        """Empty for a column of labels."""
        if self.nominal or not self.mostly_numbers:
            return {}
        if self.typical:
            return self.typical
        found = {
            cell: Numeral(float(cell), float(cell), "")
            if isinstance(cell, Stored)
            else read_numeral(cell)
            for cell in self.counts
            if not is_missing(cell)
        }
        return {cell: numeral for cell, numeral in found.items() if numeral}

    def shown_marks(self) -> set[str]:
        if self.plain is None:
            return {numeral.mark for numeral in self.numerals.values() if numeral.mark}
        first = zip(self.top, self.plain, strict=False)
        typed = (c for c, value in first if not (isinstance(c, Stored) or np.isnan(value)))
        return {mark for cell in typed for mark in ".," if mark in cell}

    def read(self, chosen_mark: str | None, file_mark: str | None, commas_separate: bool) -> Column:
        if self.a_time:
            if words.names_a_time(self.name) and ":" in self.a_time:
                return self._times_of_day()
            return self._refuse("saved_as_time", self.a_time)
        if self.plain is not None:
            days = days_from_numbers(self.plain) if words.names_a_date(self.name) else None
            return self._numbers(self.plain) if days is None else self._column("date", days)
        if self.typical:
            return self._from_numerals(chosen_mark, file_mark, commas_separate)
        filled = [cell for cell in self.counts if not is_missing(cell)]
        if not self.nominal and (dates := self._dates(filled)):
            return dates
        if not self.numerals:
            day_like = [cell for cell in filled if _AS_A_DAY.fullmatch(cell.strip())]
            spoiled_days = 2 * len(day_like) > len(filled) and not words.names_a_time(self.name)
            return self._refuse("saved_as_date", day_like[0]) if spoiled_days else self._labels()
        if strays := [cell for cell in filled if cell not in self.numerals]:
            return self._with_strays(strays)
        return self._from_numerals(chosen_mark, file_mark, commas_separate)

    def _with_strays(self, strays: list[str]) -> Column:
        cell = strays[0]
        if _INFINITE.fullmatch(cell.strip()):
            return self._refuse("infinite", cell)
        if _AS_A_DAY.fullmatch(cell.strip()) or day_number(cell.strip()):
            return self._refuse("saved_as_date", cell)
        few = len(self.numerals) <= 10 and not any(
            n.value(None) % 1 for n in self.numerals.values()
        )
        if few and all(self.counts[stray] > 2 for stray in strays):
            return self._labels()  # such as 0, 1, 2, 3+
        return self._refuse("not_a_number", cell)

    def _from_numerals(self, chosen: str | None, file_mark: str | None, commas: bool) -> Column:
        numerals = self.numerals
        units = Counter(n.unit for n in numerals.values() if n.unit or n.by_point != 0)
        if len(units.keys() - {""}) > 1 and len(numerals) <= min(20, len(self.lines) / 2):
            return self._labels()  # such as 1st, 2nd, 3rd
        if len(units.keys() - {""}) > 1 or units.keys() == {"", "%"}:
            rare = units.most_common()[-1][0]
            return self._refuse(
                "mixed_units", next(c for c in numerals if numerals[c].unit == rare)
            )
        if len(units) > 1 and units[""] > len(numerals) / 2:  # 12O is a slip, not twelve of O
            return self._refuse("not_a_number", next(c for c in numerals if numerals[c].unit))
        if unit := max(units, default=""):
            self.notes.append(Message("reading.unit", column=quoted(self.name), unit=quoted(unit)))

        own = self.shown_marks()
        mark = own.pop() if len(own) == 1 else chosen or (None if own else file_mark)
        if doubtful := [cell for cell, numeral in numerals.items() if numeral.ambiguous]:
            mark = mark or ("," if unit in ("rp", "idr") else "." if unit in ("$", "usd") else None)
            if not mark and commas and not own and self._reads_as_plain_csv(doubtful):
                mark = "."
            cell = doubtful[0]
            if not mark:
                return self._refuse("ambiguous", cell)
            if mark not in cell:
                value = f"{numerals[cell].value(mark):.0f}"
                self._note("thousands", cell=quoted(cell), value=value)
        values = {cell: numeral.value(mark) for cell, numeral in numerals.items()}
        return self._numbers(
            bulk.all_values(self.unpack(), values) if self.typical else self._spread(values)
        )

    def _reads_as_plain_csv(self, doubtful: list[str]) -> bool:
        """Programs write 1.25 and 950, or 1.250 and 950.000; 1.250 beside 950 has thousands."""
        padded = any(cell.strip().endswith("0") for cell in doubtful)
        bare = any("." not in cell and n.by_point for cell, n in self.numerals.items())
        return not self.has_commas and not (padded and bare)

    def _numbers(self, values: Floats) -> Column:
        if (huge := np.abs(values) > MAX_MAGNITUDE).any():
            return self._refuse("infinite", self.unpack()[int(huge.argmax())])
        for code in _MISSING_CODES:
            others = np.abs(values[~np.isin(values, _MISSING_CODES)]) if code in values else None
            if others is not None and not (others > abs(code) / 5).any():
                self._note("missing_code", value=str(code))
        return self._column("number", values)

    def _dates(self, filled: list[str]) -> Column | None:
        if len(filled) > 2 and all(school_year(words.tidy(cell)) for cell in filled):
            if any(self.counts[cell] > 1 for cell in filled):
                return self._labels()  # a year of several rows
            years = {cell: school_year(words.tidy(cell)) or np.nan for cell in filled}
            return self._column("date", self._spread(years))
        if not filled or sum(day_number(words.tidy(c)) is None for c in filled[:3]) > 1:
            return None
        texts = [words.tidy(cell) for cell in filled]
        readings = [[day_number(text) for text in texts]]
        if any(re.match(r"\d\d?[-/.]\d\d?[-/.]", text) for text in texts[:3]):
            readings.append([day_number(text, day_first=False) for text in texts])
        days = min(readings, key=lambda reading: reading.count(None))
        if 2 * days.count(None) > len(days):
            return None
        if None in days:
            strays = [cell for cell, day in zip(filled, days, strict=True) if day is None]
            if any(cell in self.numerals or read_numeral(cell) for cell in strays):
                return self._refuse("saved_as_date", next(c for c in filled if c not in strays))
            return replace(self._refuse("not_a_date", strays[0]), kind="date")
        possible = [np.array(reading, np.float64) for reading in readings if None not in reading]
        column = self._column(
            "date", self._spread(dict(zip(filled, _likelier(possible), strict=True)))
        )
        if len({tuple(np.argsort(reading)) for reading in possible}) > 1 and not any(
            map(_in_order, possible)
        ):
            return replace(column, problem=self._message("day_or_month", filled[0]))
        return column

    def _times_of_day(self) -> Column:
        """Times of day say nothing of the day, so they show only which way the rows run."""
        labels, seconds = self._labels(), np.arange(len(self.lines))
        days = 1 + (seconds[::-1] if runs_backwards(labels.values) else seconds) / 86_400
        return replace(labels, kind="date", values=days)

    def _labels(self) -> Column:
        signs = "+" in self.counts  # then "-" is its opposite, not a missing value
        spellings: dict[str, list[str]] = {}
        for cell, _ in self.counts.most_common():
            if not is_missing(cell, among_numbers=False) or (signs and cell.strip() == "-"):
                spellings.setdefault(words.label_key(cell), []).append(cell)
        # The order of thousands of names does not matter, and would be slow to find.
        order = _natural_order if len(spellings) <= MOST_ORDERED or self.a_time else None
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

    def _spread(self, values: dict[str, float]) -> Floats:
        return np.array([values.get(cell, np.nan) for cell in self.unpack()], np.float64)

    def _column(self, kind: Kind, values: Floats) -> Column:
        return Column(self.name, kind, values, named=self.named, notes=tuple(self.notes))

    def _note(self, key: str, **values: object) -> None:
        self.notes.append(Message(f"reading.{key}", column=quoted(self.name), **values))

    def _refuse(self, cause: str, cell: str) -> Column:
        return replace(self._labels(), problem=self._message(cause, cell))

    def _message(self, cause: str, cell: str) -> Message:
        row = next((n for n, text in enumerate(self.unpack()) if text.strip() == cell.strip()), 0)
        where = cell_name(self.place, self.lines[row])
        named = {"cell": where, "column": quoted(self.name), "value": quoted(cell.strip())}
        return Message(f"reading.cell.{cause}", **named)


def _is_plain(text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, b"0123456789eE+-., \n")


def _likelier(readings: list[Floats]) -> list[float]:
    """01/02/2020 may be day first or month first. The right reading has the more even steps."""

    def unevenness(days: Floats) -> tuple[bool, float]:
        steps = np.diff(np.sort(days))
        # Twelve firsts of the month also read as 1 to 12 January, which is the rarer table.
        twelve_days = len(days) == 12 and np.ptp(days) == 11
        return not _in_order(days), np.inf if twelve_days else np.ptp(steps) if len(steps) else 0

    likeliest: list[float] = min(readings, key=unevenness).tolist()
    return likeliest


def _in_order(days: Floats) -> bool:
    steps = np.diff(days)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _natural_order(key: str) -> tuple[str, ...]:
    """So that class 2 comes before class 10."""
    return (re.sub(r"\d+", lambda digits: digits[0].zfill(12), key), key)
