"""What one student is set: a problem, its patterns, and the lines that are asked.

An answer sheet carries all of that, so marking needs nothing but the sheet.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from bpviz.algebra.quantities import declared, kind
from bpviz.algebra.tree import Quantity
from bpviz.engine.plan import Experiment, make_plan
from bpviz.errors import InputError, quoted
from bpviz.explain.steps import step_name
from bpviz.explain.view import View
from bpviz.fields import Whole
from bpviz.practice.answers import Sheet
from bpviz.practice.exercises import MOST_PATTERNS, Exercise, from_code, own_exercise
from bpviz.practice.marking import mark
from bpviz.practice.marks import Answer, Mark
from bpviz.practice.method import notation_of
from bpviz.sources.experiment_file import read_experiment, write_experiment

OWN = "P-"  # starts the code of a lecturer's own problem
LONGEST_PACKED, MOST_UNPACKED = 32_000, 1_000_000  # an Excel cell holds 32,767 characters


class Question(NamedTuple):
    part: Exercise
    phase: str
    line: Quantity

    @property
    def names(self) -> set[str]:
        """It can be picked by its phase, its quantity or its own name: W_new.2.1.1."""
        return {self.phase, self.line.name, step_name(self.line)}


@dataclass(frozen=True, eq=False)
class Assignment:
    parts: tuple[Exercise, ...]  # patterns that follow each other
    notation: str
    picks: tuple[str, ...] = ()  # none asks for every line
    for_all: bool = False  # the whole class has these numbers

    @cached_property
    def every_line(self) -> list[Question]:
        """Within a batch the new weights are the old ones, and copying those earns no mark."""
        return [
            Question(part, phase, line)
            for part in self.parts
            for phase, line in part.method(self.notation).lines()
            if part.method(self.notation).net.ends_batch or kind(line) not in ("dW", "W_new")
        ]

    @cached_property
    def questions(self) -> list[Question]:
        picks = set(self.picks)
        return [q for q in self.every_line if not picks or q.names & picks]

    def asking(self, picks: Iterable[str]) -> "Assignment":
        """Raises InputError for a pick that names none of the lines."""
        picks, known = tuple(picks), {name for q in self.every_line for name in q.names}
        for pick in picks:
            if pick not in known:
                example = step_name(self.every_line[-1].line)
                raise InputError("worksheet.bad.line", name=quoted(pick), example=example)
        return replace(self, picks=picks)

    def on_the_way(self) -> list[list[Quantity]]:
        """For each pattern, the unasked lines that a question rests on, its own or a later one."""
        found: list[list[Quantity]] = []
        needed: set[Quantity] = set()
        for part in reversed(self.parts):
            method = part.method(self.notation)
            asked = {q.line for q in self.questions if q.part is part}
            carried = ((q, declared(q).carried_from) for q in needed)
            needed = asked | {method.net.as_kind(q, origin) for q, origin in carried if origin}
            for _, line in reversed([*method.lines()]):
                needed.update(method.operands(line) if line in needed else ())
            lines = (q.line for q in self.every_line if q.part is part)
            found.insert(0, [line for line in lines if line in needed - asked])
        return found

    @cached_property
    def code(self) -> str:
        return self.parts[0].code or _own_code(self.packed)

    @cached_property
    def packed(self) -> str:
        """As one cell's text. A level's numbers are left out, since its code gives them."""
        first = self.parts[0]
        content = {"notation": self.notation, "picks": self.picks, "for_all": self.for_all}
        if not first.code:
            content |= {"problem": write_experiment(first.experiment), "patterns": len(self.parts)}
        plain = json.dumps(content).encode()
        text = base64.urlsafe_b64encode(zlib.compress(plain)).decode()
        if len(text) > LONGEST_PACKED or len(plain) > MOST_UNPACKED:
            raise InputError("worksheet.bad.table_too_large")
        return text

    def mark(self, answers: Sequence[Answer]) -> list[Mark]:
        """A mark for each line that is asked, whether it is among the answers or not."""
        given = {(a.pattern, a.line): a for a in answers if a.epoch == 1}
        places = ((question.part.pattern, question.line) for question in self.questions)
        asked = [given.get(place) or Answer(1, *place, "") for place in places]
        return mark(self.parts[0].run, asked, self.notation)


def first_patterns(problem: Experiment, count: int) -> tuple[Exercise, ...]:
    most = min(MOST_PATTERNS, len(make_plan(problem).patterns.split.train))
    count = Whole(1, 1, most).named("patterns").check(count)
    return tuple(own_exercise(problem, pattern) for pattern in range(1, count + 1))


def assignment_of(sheet: Sheet) -> Assignment:
    if not sheet.code:
        raise InputError("practice.bad.not_a_sheet")
    if sheet.packed or sheet.code.upper().startswith(OWN):
        return _unpacked(sheet.code.upper(), sheet.packed)
    # Up to 0.2.0 a sheet had only its code, and asked for every line.
    return Assignment((from_code(sheet.code),), notation_of(sheet.answers))


@lru_cache(maxsize=16)
def _unpacked(code: str, packed: str) -> Assignment:
    damaged = InputError("worksheet.bad.damaged")
    try:
        plain = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), MOST_UNPACKED)
        content = json.loads(plain)
        notation, picks = View(notation=content["notation"]).notation, [*map(str, content["picks"])]
        problem, count = content.get("problem", "").encode(), content.get("patterns")
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error):
        raise damaged from None
    if (problem or code.startswith(OWN)) and code != _own_code(packed):
        raise damaged
    parts = first_patterns(read_experiment(problem), count) if problem else (from_code(code),)
    return Assignment(parts, notation, tuple(picks), bool(content.get("for_all")))


def _own_code(packed: str) -> str:
    return OWN + hashlib.sha256(packed.encode()).hexdigest()[:8].upper()
