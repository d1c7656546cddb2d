"""The steps as a document's blocks, with blanks that each pattern fills with its own numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from math import prod

from bpviz.algebra.quantities import is_weight, kind
from bpviz.algebra.tree import Quantity
from bpviz.explain.between_patterns import entering
from bpviz.explain.boxes import Box, Token, row, sign
from bpviz.explain.equations import equations
from bpviz.explain.line_breaks import COLUMN_GAP, LETTER, Chain, break_lines, side_by_side
from bpviz.explain.matrices import MatrixStep, is_matrix_step
from bpviz.explain.matrix_typeset import cell_line, general_line, item_box, matrix_line
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import laid_out
from bpviz.explain.sentences import citation, sentence
from bpviz.explain.steps import Step, cells, chapter_steps, shown_steps
from bpviz.explain.symbols import Symbols
from bpviz.explain.typeset import Setter, general_formula, with_numbers
from bpviz.explain.values import RunValues
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Equation, Heading, Paragraph, Table
from bpviz.locales import say
from bpviz.player.outline import ends_epoch
from bpviz.player.slots import Slots
from bpviz.player.stage import Names

MOST_ROWS, MOST_COLUMNS = 12, 8  # of a matrix in an equation
MOST_LINES, SAMPLE_LINES = 20, 3  # of one step's weights, when it is to be brief
MATRIX_WIDTH = 25  # em, which leaves room for a symbol and a factor before it


def step_groups(chapter: str, net: NetworkShape, view: View) -> Iterator[list[Step]]:
    """The steps that work out one thing for each unit of a layer go together."""
    steps = chapter_steps(chapter, net, view.replace(detail="matrix"))
    for _, group in groupby(steps, lambda step: (step.about.name, step.about.layer)):
        yield list(group)


class StepBlocks:
    def __init__(
        self,
        net: NetworkShape,
        view: View,
        names: Names,
        samples: Sequence[RunValues],
        brief: bool = False,
    ) -> None:
        """`samples` are the numbers that will fill the blanks: lines leave room for the longest.

        If `brief`, a large layer has a few weights worked out, and then a table of them all.
        """
        self.net, self.view, self.names, self.brief = net, view, names, brief
        self.worked, self.symbols = equations(net, view.notation), Symbols(net, view)
        self.slots = Slots(view)
        self._length = cache(partial(self.slots.longest, samples=samples))

    def chapter(self, chapter: str, explained: bool = True) -> Iterator[Block]:
        """Unless `explained`, the sentences and general formulas are left out."""
        for phase, of_phase in groupby(self._groups(chapter), lambda group: group[0].phase):
            if chapter == "pattern":
                yield Heading(say(f"steps.phase.{phase}", self.view.lang), 2)
            for group in of_phase:
                if not ends_epoch(group[0], self.net):
                    yield from self._group([step.about for step in group], explained)

    def at_epoch_end(self, line: str) -> Iterator[Block]:
        """`chapter` leaves these steps out, because tables of varying size stand between them."""
        for step, *_ in self._groups("pattern"):
            if ends_epoch(step, self.net) and kind(step.about) == line:
                yield from self._group([step.about], explained=True)

    def entering(self) -> Iterator[Block]:
        """A brief one is of the first batch, in which only the running sums have changed."""
        for whole in entering(self.net, self.view.notation):
            if self.brief and kind(whole) in ("W", *self.net.state):
                continue
            if not self.worked.derivation.keeps_in_full(kind(whole)):  # a batch starts at 0
                yield from self._matrix(whole)

    def _groups(self, chapter: str) -> Iterator[list[Step]]:
        if chapter == "pattern" and self.worked.derivation.in_matrices:
            return ([step] for step in shown_steps(chapter, self.net, self.view))
        return step_groups(chapter, self.net, self.view)

    def _group(self, steps: list[Quantity], explained: bool) -> Iterator[Block]:
        first = steps[0]
        results = [self.worked.result(cell) for step in steps for cell in cells(step, self.net)]
        waits = self.worked.waits(first)
        says_once = first.name == "W_new" and first.source is None  # that the batch goes on
        if says_once if waits else explained:
            yield self._introduction(steps, leads=not waits)
        if waits:
            return
        if is_matrix_step(first, self.view):
            yield from self._in_matrices(first, explained)
            return
        is_cut = self.brief and is_weight(first) and len(results) > MOST_LINES
        if is_cut:
            biases = [q for q in results if _is_bias(q)]
            results = [*[q for q in results if not _is_bias(q)][:SAMPLE_LINES], *biases[:1]]
        if first == Quantity("x"):
            yield self._given()
        elif chains := list(self._chains(results, explained)):
            yield Equation(break_lines(chains, self._length))
            yield from [Paragraph(say("export.doc.other_weights", self.view.lang), True)] * is_cut
        solved = kind(first) == "dW" and self.net.rule.uses_jacobian
        if is_cut or solved or kind(first) in ("W_drawn", "W_first", "W_new"):
            yield from self._matrix(first)

    def _in_matrices(self, about: Quantity, explained: bool) -> Iterator[Block]:
        """The general line, the shapes, the matrices, and the sum of the first cell."""
        net, step = self.net, self._fitted(about)
        numbers = Setter(self.symbols, self.slots.number, unfold=True, labels=False)
        if about == Quantity("x"):
            grids = step.result, step.grid(net.target(None))
            given = ([[self.symbols(grid.whole)], [item_box(grid, numbers)]] for grid in grids)
            yield Equation(break_lines(list(given), self._length))
            return
        chains = [matrix_line(step, numbers)]
        if len(example := cell_line(step, step.result.cells()[0], numbers)) > 2:
            is_one_number = step.result.shape == (1, 1) and about.name in ("E", "cost")
            chains = [example] if is_one_number else [*chains, example]
        if explained and (general := general_line(step, self.symbols)):
            yield Equation(break_lines([general]))
        if explained and about.name not in ("E", "cost"):
            yield Paragraph(say("export.doc.shapes", self.view.lang, shapes=step.shapes()), True)
        yield Equation(break_lines(chains, self._length))
        is_cut = len(step.result.cells()) < prod(step.result.shape)
        if is_cut and kind(about) == "W_new" and about.source is None:  # the next step needs all
            yield from self._matrix(about)

    def _fitted(self, about: Quantity) -> MatrixStep:
        """With as many columns as the page has room for, given the longest number."""
        widest = MatrixStep(about, self.net, self.view, (MOST_ROWS, MOST_COLUMNS))
        grids = widest.result, *widest.inputs(), widest.grid(self.net.target(None))
        longest = max(self._length(self.slots.number(q)) for g in grids for q in g.cells())
        fit = int(MATRIX_WIDTH / (LETTER * longest + COLUMN_GAP))
        return MatrixStep(about, self.net, self.view, (MOST_ROWS, max(1, min(fit, MOST_COLUMNS))))

    def _introduction(self, steps: list[Quantity], leads: bool) -> Paragraph:
        net, lang, step = self.net, self.view.lang, steps[0]
        if step.name == "y_real" and step.unit is None:
            return Paragraph(sentence(step, net, self.view, self.names.of_step(step, net)), True)
        if step.name in ("change", "scale", "y_real"):
            names = self.names.outputs if step.layer else self.names.inputs
            text = sentence(step, net, self.view, names[0])
            return Paragraph(
                f"{text} {say('export.doc.likewise', lang)}" if steps[1:] else text, True
            )
        text = sentence(self.worked.general(step) if steps[1:] else step, net, self.view)
        if source := citation(step, net, self.view):
            text += f" ({source})"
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
        return Table(laid_out(rows, self.view.notation)).fitted(self._length, narrowest=9)

    def _number(self, q: Quantity) -> Box:
        return Token("number", self.slots.number(q))


def _is_bias(q: Quantity) -> bool:
    return q.source == 0
