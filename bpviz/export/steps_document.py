"""The worked calculation as a document: what Word, LaTeX and Markdown all write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from bpviz.algebra.tree import Quantity
from bpviz.explain.batches import as_shown, columns_of, own_pattern
from bpviz.explain.between_patterns import patterns_before
from bpviz.explain.boxes import Token
from bpviz.explain.calculator import Reckoner
from bpviz.explain.epoch_end import TABLES, panel, step_tests, step_verdict
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.steps import epoch_end_lines
from bpviz.explain.stopping import StoppingTest, stopping_tests, verdict
from bpviz.explain.summary import report_lines
from bpviz.explain.symbols import Symbols
from bpviz.explain.values import RunValues, TraceValues, number_text
from bpviz.explain.view import View
from bpviz.export import descriptions, pictures
from bpviz.export.blocks import Block, Cell, Equation, Heading, Markup, Paragraph, Table
from bpviz.export.selection import Selection
from bpviz.export.step_blocks import StepBlocks
from bpviz.locales import say
from bpviz.locales.numbers import plain_number
from bpviz.player.scenes import class_name
from bpviz.player.slots import filled
from bpviz.player.stage import Names
from bpviz.progress import counted

CURVE_ROWS = 10
Part = Block | str  # a string is already written in the format, and filled with its numbers
Blocks = Callable[[StepBlocks], Iterable[Block]]


class StepsDocument:
    def __init__(
        self, selection: Selection, view: View, markup: Markup, alone: bool = True
    ) -> None:
        """Inside another document, it is brief, and has no title, network or settings."""
        self.alone = alone
        self.selection, self.run, self.view, self.markup = selection, selection.run, view, markup
        self.net, self.names = NetworkShape.of(self.run.plan), Names.of(self.run, view.lang)
        self.symbols = Symbols(self.net, view)

    def parts(self) -> Iterator[str]:
        opening = self._opening() if self.alone else self._introduction()
        for part in chain(opening, self._all()):
            yield part if isinstance(part, str) else self.markup.write(part)

    def _all(self) -> Iterator[Part]:
        reckoner = Reckoner(self.run, self.view)
        patterns = list(as_shown(reckoner, self.selection.epochs, self.selection.patterns))
        by_row = {each.trace.row: each for values, _ in patterns for each in columns_of(values)}
        yield from self._data(by_row)
        if self.net.before_scaling(0):
            yield from self._scaling(own_pattern(patterns[0][0]), by_row)
        yield Heading(self._say("steps.phase.weights"))
        yield from self._filled(_chapter("weights"), [reckoner.at(self.run.trace(1, 1))])
        yield from self._patterns(patterns)
        if self.selection.summary:
            yield from self._summary()

    def _introduction(self) -> Iterator[Block]:
        yield Paragraph(descriptions.introduction(self.selection, self.view))
        yield Paragraph(descriptions.rounding_note(self.view))

    def _opening(self) -> Iterator[Block]:
        yield Heading(self._say("export.doc.title"), 0)
        yield from self._introduction()
        yield Heading(self._say("export.doc.network"))
        yield pictures.network(self.run, self.view)
        settings = descriptions.settings_in_words(self.run, self.view)
        rows = [
            [descriptions.setting_name(name, self.view), text] for name, text in settings.items()
        ]
        header = [self._say("export.doc.setting"), self._say("export.doc.value")]
        yield Table([header, *rows], wordy=True)

    def _data(self, by_row: dict[int, TraceValues]) -> Iterator[Block]:
        net, data, lang = self.net, self.run.data, self.view.lang
        yield Heading(self._say("settings.label.data"))
        yield Paragraph(self._say("export.doc.columns"), leads=True)
        named: list[list[Cell]] = [[self._say("export.doc.name"), self._say("export.doc.symbol")]]
        for q in descriptions.columns(self.net):
            named.append([self.names.of_unit(q.layer, int(q.unit or 0), net), self.symbols(q)])
        yield Table(named, wordy=True)
        yield Paragraph(self._say("export.doc.rows"), leads=True)
        columns = [q.renamed("raw") for q in descriptions.columns(self.net)]
        rows = self._by_row(by_row, columns[: net.sizes[0]] if data.classes else columns)
        if data.classes:
            rows[0].append(self._say("export.doc.class"))
            for cells, row in zip(rows[1:], by_row, strict=True):
                cells.append(class_name(data, row, lang))
        yield from Table(rows).fitted()

    def _scaling(self, first: TraceValues, by_row: dict[int, TraceValues]) -> Iterator[Part]:
        yield Heading(self._say("steps.phase.scaling"))
        yield Paragraph(self._say("export.doc.scaling", row=first.trace.row))
        yield from self._filled(_chapter("scaling"), [first])
        yield Paragraph(self._say("export.doc.scaled_rows"), leads=True)
        yield from Table(self._by_row(by_row, descriptions.columns(self.net))).fitted()

    def _patterns(self, patterns: list[tuple[TraceValues, bool]]) -> Iterator[Part]:
        """The first pattern has sentences and general formulas; the others, only the working."""
        run, every = self.run, [values for values, _ in patterns]
        after_gaps = [v for v, follows in patterns if not follows and patterns_before(v.trace, run)]
        lasts = [v for v in every if v.trace.pattern == run.patterns_per_epoch]
        ends, epoch_ends = [TraceValues(run, v.trace) for v in lasts], self._epoch_ends(lasts)
        starts = dict(zip(after_gaps, self._filled(StepBlocks.entering, after_gaps), strict=True))
        unrounded = self.view.replace(rounding="display")  # the stopping test is never rounded
        stops = self._filled(_chapter("stop"), ends, unrounded)
        steps = chain(
            self._filled(_chapter("pattern"), every[:1]),
            self._filled(_chapter("pattern", explained=False), every[1:]),
        )
        for values, worked in zip(counted(every, "pattern"), steps, strict=True):
            epoch, pattern = values.trace.epoch, values.trace.pattern
            yield Heading(descriptions.pattern_title(values, self.view))
            if values in starts:
                yield Paragraph(self._say("export.doc.entering"), leads=True)
                yield starts[values]
            yield worked
            if pattern == run.patterns_per_epoch:
                yield from next(epoch_ends)
                yield Heading(self._say("export.doc.stop", epoch=epoch))
                yield next(stops)
                end = RunValues(run, epoch)
                yield from self._tests(stopping_tests(end, self.view), verdict(end, self.view))

    def _epoch_ends(self, last_patterns: list[TraceValues]) -> Iterator[list[Part]]:
        """For a rule that steps once an epoch: each line, and the table that goes with it."""
        lines = epoch_end_lines(self.net)
        texts = [
            self._filled(partial(StepBlocks.at_epoch_end, line=line), last_patterns)
            for line in lines
        ]
        for values in last_patterns:
            parts: list[Part] = []
            for line, text in zip(lines, texts, strict=True):
                parts += [next(text), *self._table_after(line, values)]
            yield parts

    def _table_after(self, line: str, values: TraceValues) -> Iterator[Block]:
        if line == "ratio":
            yield from self._tests(step_tests(values, self.view), step_verdict(values, self.view))
        elif line in ("JJ", "damped", "damping_used"):
            caption, rows = panel(TABLES[line], values, self.view)
            yield Paragraph(caption, leads=True)
            yield from Table([[*cells] for cells in rows]).fitted()

    def _tests(self, tests: list[StoppingTest], outcome: str) -> Iterator[Block]:
        for test in tests:
            answer = self._say("player.yes" if test.holds else "player.no").capitalize()
            yield Paragraph(f"{test.question} {test.numbers} {answer}.")
        yield Paragraph(outcome)

    def _summary(self) -> Iterator[Block]:
        run, view = self.run, self.view
        yield Heading(self._say("export.doc.summary"))
        yield from map(Paragraph, report_lines(run, view))
        if curve := pictures.error_curve(run, view):
            yield curve
        measure = self._say(f"run.measure.{run.settings.error_measure}")
        rows: list[list[Cell]] = [[self._say("chart.epoch"), measure]]
        last = run.epochs - (run.stop_reason == "diverged")  # that epoch has no error to show
        if not last:
            return
        for epoch in np.unique(np.geomspace(1, last, CURVE_ROWS).round()).astype(int):
            error = view.number(float(run.errors[epoch - 1, 0]))
            rows.append([plain_number(int(epoch), view.lang), Token("number", error)])
        yield Table(rows)

    def _by_row(self, by_row: dict[int, TraceValues], columns: list[Quantity]) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[self._say("export.doc.row"), *map(self.symbols, columns)]]
        for row, values in by_row.items():
            texts = (number_text(q, values(q), self.view) for q in columns)
            rows.append([str(row), *(Token("number", text) for text in texts)])
        return rows

    def _filled(
        self, blocks: Blocks, patterns: Sequence[TraceValues], view: View | None = None
    ) -> Iterator[str]:
        """Each pattern's text. Blocks are typeset once for each form of the equations."""
        markup, templates = self.markup, {}
        for net in {values.net for values in patterns}:
            samples = [values for values in patterns if values.net == net]
            worked = StepBlocks(net, view or self.view, self.names, samples, brief=not self.alone)
            text = "".join(
                worked.slots.respell(
                    markup.write(block),
                    markup.in_equation if isinstance(block, Equation) else markup.in_table,
                )
                for block in blocks(worked)
            )
            templates[net] = text, worked.slots
        for values in patterns:
            text, slots = templates[values.net]
            yield filled(text, slots.fill(values))

    def _say(self, key: str, **values: object) -> str:
        return say(key, self.view.lang, **values)


def _chapter(name: str, explained: bool = True) -> Blocks:
    return partial(StepBlocks.chapter, chapter=name, explained=explained)
