"""What the student reads: a hint, the formula, the worked line, and what went wrong."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NamedTuple

from bpviz.algebra.quantities import is_small, kind
from bpviz.algebra.tree import Constant, Expr, Quantity, Sum, Term, Values, evaluate, rewrite
from bpviz.errors import quoted
from bpviz.explain.boxes import Box, Token, as_text, row
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.typeset import NumberText, Pieces, Setter, bracketed, joined, work_out
from bpviz.explain.values import number_text
from bpviz.explain.view import View
from bpviz.locales import Message, say
from bpviz.locales.numbers import plain_number
from bpviz.practice.marks import CREDITED, SLIP, Mark
from bpviz.practice.method import Method
from bpviz.practice.written_number import MOST_BY_HAND, Written

Equation = list[Pieces]  # sides that are joined by "="
Row = list[str | int | float | None]


class Line(NamedTuple):
    label: str
    equation: Equation


@dataclass(frozen=True)
class Tutor:
    """Help with one exercise, in the notation of its method."""

    method: Method
    key: Values
    view: View

    @property
    def symbols(self) -> Symbols:
        return Symbols(self.method.net, self.view.replace(notation=self.method.notation))

    def hint(self, line: Quantity) -> str:
        name, net = kind(line), self.method.net
        if edge := self.method.equations.edge(line):
            name = net.rule.hint(edge)
        elif name in ("delta", "dE_dout") and line.layer == net.last:
            name += "_output"
        return say(f"practice.hint.{name}", self.view.lang)

    def formula(self, line: Quantity) -> Equation:
        return work_out(line, self.method.equations, self.symbols, self._number).general

    def worked(self, line: Quantity) -> Equation:
        return work_out(line, self.method.equations, self.symbols, self._number).worked

    def figure(self, q: Quantity) -> str:
        return self._number(q, False)

    def stated(self, q: Quantity) -> Equation:
        return [[self.symbols(q)], [Token("number", self.figure(q))]]

    @property
    def _number(self) -> NumberText:
        return _numbers(self.key, self.view)


@lru_cache(maxsize=4096)
def symbol_text(line: Quantity, net: NetworkShape, notation: str, lang: str) -> str:
    return as_text(Symbols(net, View(lang=lang, notation=notation))(line))


def mistake_name(name: str) -> Message:
    return Message(f"practice.mistake.{name}")


def remark(mark: Mark, lang: str) -> str:
    """Why the answer got its verdict, in a sentence or two."""
    if mark.verdict == "follows" and mark.carried_from:
        origin = symbol_text(mark.carried_from, mark.net, mark.notation, lang)
        return say("practice.remark.follows", lang, origin=origin)
    if mark.verdict == "unreadable" and mark.answer.cell:
        where = {"cell": mark.answer.cell, "text": quoted(mark.answer.text)}
        return say("practice.unreadable_cell", lang, **where)
    if mark.verdict != "wrong":
        return say(f"practice.remark.{mark.verdict}", lang)
    names = [mistake_name(name).text(lang) for name in mark.mistakes]
    if not names:
        return say(f"practice.remark.{'none_fits' if mark.searched else 'not_searched'}", lang)
    if len(names) > 1:
        return say("practice.remark.several_fit", lang, names="; ".join(names))
    sentences = [f"{names[0]}.", say(f"practice.advice.{mark.mistake}", lang)]
    if mark.also_slips:
        sentences.append(say("practice.remark.also_slips", lang))
    return " ".join(sentences)


def tally(marks: Iterable[Mark]) -> Message:
    counts = Counter(mark.verdict for mark in marks)
    summary = Message(
        "practice.summary",
        credited=sum(counts[verdict] for verdict in CREDITED),
        count=counts.total(),
        wrong=counts["wrong"],
        blank=counts["unanswered"],
    )
    if counts["no_working"]:
        summary = Message(
            "practice.summary_no_working", summary=summary, count=counts["no_working"]
        )
    if counts["unreadable"]:
        return Message("practice.summary_unreadable", summary=summary, count=counts["unreadable"])
    return summary


def mark_rows(marks: Iterable[Mark], lang: str) -> Iterator[Row]:
    """A table of marks, with its header first."""
    columns = ("epoch", "pattern", "line", "answer", "key", "verdict", "remark")
    yield [say(f"practice.column.{name}", lang) for name in columns]
    for mark in marks:
        answer = mark.answer
        yield [
            answer.epoch,
            answer.pattern,
            symbol_text(answer.line, mark.net, mark.notation, lang),
            answer.text,
            mark.expected if math.isfinite(mark.expected) else None,
            say(f"practice.verdict.{mark.verdict}", lang),
            remark(mark, lang) if mark.needs_a_word else "",
        ]


def side_by_side(mark: Mark, view: View) -> list[Line]:
    """The student's line, as far as it can be told, and the right one with the same figures."""
    written = Written.read(mark.answer.text)
    if not (mark.comparison and written):
        return []
    decimals = min(max(written.decimals, view.decimals), MOST_BY_HAND + 4)
    view = view.replace(notation=mark.notation, decimals=decimals)
    symbols = Symbols(mark.net, view)
    number = _numbers(mark.comparison.figures.__getitem__, view)

    def line(label: str, formula: Expr) -> Line:
        formula = rewrite(formula, _written_out)
        sides = [Setter(symbols, n, unfold=True).pieces(formula) for n in (None, number)]
        if isinstance(formula, Quantity | Constant):
            sides.pop()
        result: list[Box] = [Token("number", number(Term("", formula), False))]
        return Line(label, [[symbols(mark.answer.line)], *sides, result])

    names = [name for name in mark.mistakes if name != SLIP]
    labels = [mistake_name(name).text(view.lang) for name in names]
    if len(labels) == 1:
        labels = [say("practice.your_line", view.lang)]
    theirs = [line(*pair) for pair in zip(labels, mark.comparison.theirs, strict=True)]
    right = line(say("practice.right_line", view.lang), mark.comparison.right)
    return [*theirs, right]


def equation_text(equation: Equation) -> str:
    return " ".join(as_text(row(*joined(equation))).split())


def _written_out(node: Expr) -> Expr:
    """A mistake may hide in one term of a Σ, or in which terms there are."""
    if isinstance(node, Sum):
        return reduce(lambda left, right: left + right, node.terms)
    return node.body if isinstance(node, Term) else node


def _numbers(values: Values, view: View) -> NumberText:
    def text(expr: Expr, guarded: bool) -> str:
        value = evaluate(expr, values)
        short = isinstance(expr, Quantity) and math.isclose(
            value, round(value, view.decimals), rel_tol=0, abs_tol=0 if is_small(expr) else 1e-11
        )
        if short:  # 0.3 stays 0.3
            found = plain_number(round(value, view.decimals), view.lang)
        else:
            found = number_text(expr, value, view)
        return bracketed(found) if guarded else found

    return text
