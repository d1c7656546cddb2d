"""The steps as a document's blocks, with blanks that each pattern fills with its own numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from bpviz.algebra.quantities import is_weight, kind
from bpviz.algebra.tree import Quantity
from bpviz.explain.between_patterns import entering
from bpviz.explain.boxes import Box, Token, row, sign
from bpviz.explain.equations import equations
from bpviz.explain.line_breaks import Chain, break_lines, side_by_side
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.sentences import kholis_number, sentence
from bpviz.explain.steps import Step, cells, chapter_steps
from bpviz.explain.symbols import Symbols
from bpviz.explain.typeset import Setter, general_formula, with_numbers
from bpviz.explain.values import RunValues
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Equation, Heading, Paragraph, Table
from bpviz.locales import say
from bpviz.player.outline import ends_epoch
from bpviz.player.slots import Slots
from bpviz.player.stage import Names


def step_groups(chapter: str, net: NetworkShape, view: View) -> Iterator[list[Step]]:
    """The steps that work out one thing for each unit of a layer go together."""
    steps = chapter_steps(chapter, net, view.replace(detail="matrix"))
    for _, group in groupby(steps, lambda step: (step.about.name, step.about.layer)):
        yield list(group)


class StepBlocks:
    def __init__(
        self, net: NetworkShape, view: View, names: Names, samples: Sequence[RunValues]
    ) -> None:
        """`samples` are the numbers that will fill the blanks: lines leave room for the longest."""
        self.net, self.view, self.names = net, view, names
        self.worked, self.symbols = equations(net, view.notation), Symbols(net, view)
        self.slots = Slots(view)
        self._length = cache(partial(self.slots.longest, samples=samples))

    def chapter(self, chapter: str, explained: bool = True) -> Iterator[Block]:
        """Unless `explained`, the sentences and general formulas are left out."""
        groups = step_groups(chapter, self.net, self.view)
        for phase, of_phase in groupby(groups, lambda group: group[0].phase):
            if chapter == "pattern":
                yield Heading(say(f"steps.phase.{phase}", self.view.lang), 2)
            for group in of_phase:
                if not ends_epoch(group[0], self.net):
                    yield from self._group([step.about for step in group], explained)

    def at_epoch_end(self, line: str) -> Iterator[Block]:
        """`chapter` leaves these steps out, because tables of varying size stand between them."""
        for step, *_ in step_groups("pattern", self.net, self.view):
            if ends_epoch(step, self.net) and kind(step.about) == line:
                yield from self._group([step.about], explained=True)

    def entering(self) -> Iterator[Block]:
        for whole in entering(self.net, self.view.notation):
            yield from self._matrix(whole)

    def _group(self, steps: list[Quantity], explained: bool) -> Iterator[Block]:
        first = steps[0]
        results = [self.worked.result(cell) for step in steps for cell in cells(step, self.net)]
        waits = self.worked.waits(first)
        if first.name == "W_new" if waits else explained:  # that the batch goes on is said once
            yield self._introduction(steps, leads=not waits)
        if waits:
            return
        if first == Quantity("x"):
            yield self._given()
        elif chains := list(self._chains(results, explained)):
            yield Equation(break_lines(chains, self._length))
        solved = kind(first) == "dW" and self.net.rule.uses_jacobian
        if solved or kind(first) in ("W_drawn", "W_first", "W_new"):
            yield from self._matrix(first)

    def _introduction(self, steps: list[Quantity], leads: bool) -> Paragraph:
        net, lang, step = self.net, self.view.lang, steps[0]
        if step.name in ("change", "scale", "y_real"):
            names = self.names.outputs if step.layer else self.names.inputs
            text = sentence(step, net, self.view, names[0])
            return Paragraph(
                f"{text} {say('export.doc.likewise', lang)}" if steps[1:] else text, True
            )
        text = sentence(self.worked.general(step) if steps[1:] else step, net, self.view)
        if number := kholis_number(step, net, self.view):
            text += f" ({say('steps.source.kholis', lang, number=number)})"
        return Paragraph(text, leads)

    def _chains(self, results: Iterable[Quantity], explained: bool) -> Iterator[Chain]:
        """The biases follow the other weights, under a general formula of their own."""
        plain = Setter(self.symbols, self.slots.number, unfold=True, labels=False)
        for is_bias, group in groupby(sorted(results, key=_is_bias), _is_bias):
            first, *others = group
            general = general_formula(first, self.worked, self.symbols)
            if not general and is_weight(first):  # drawn, given or solved, and so only in the table
                continue
            if explained and general:
                yield general
            yield with_numbers(first, self.worked, replace(plain, labels=explained and not is_bias))
            yield from (with_numbers(q, self.worked, plain) for q in others)

    def _given(self) -> Equation:
        net = self.net
        inputs = [net.out(0, unit) for unit in net.units(0)]
        targets = [net.target(unit) for unit in net.units(net.last)]
        chains = [
            [side_by_side([row(self.symbols(q), sign("="), self._number(q)) for q in given])]
            for given in (inputs, targets)
        ]
        return Equation(break_lines(chains, self._length))

    def _matrix(self, whole: Quantity) -> Iterator[Table]:
        net, layer = self.net, whole.layer
        units = (self.symbols(net.out(layer, unit)) for unit in net.units(layer))
        rows: list[list[Cell]] = [[self.symbols(whole), *units]]
        for numbers in net.entries(whole):
            source = numbers[0].source
            bias = say("player.bias", self.view.lang)
            name = self.symbols(net.out(layer - 1, source)) if source else bias
            rows.append([name, *map(self._number, numbers)])
        return Table(rows).fitted(self._length)

    def _number(self, q: Quantity) -> Box:
        return Token("number", self.slots.number(q))


def _is_bias(q: Quantity) -> bool:
    return q.source == 0
