"""The worked calculation as a document: what Word, LaTeX and Markdown all write."""

from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np

from bpviz.explain.blueprint import Blueprint
from bpviz.explain.boxes import Token
from bpviz.explain.calculator import Reckoner
from bpviz.explain.carrying import patterns_before
from bpviz.explain.stopping import stopping_tests, verdict
from bpviz.explain.summary import report_lines
from bpviz.explain.symbols import Symbols
from bpviz.explain.tree import Quantity
from bpviz.explain.values import RunValues, TraceValues, number_text
from bpviz.explain.view import View
from bpviz.export import facts, pictures
from bpviz.export.blocks import Block, Cell, Equation, Heading, Markup, Paragraph, Picture, Table
from bpviz.export.selection import Selection
from bpviz.export.worked import Worked, most_columns
from bpviz.locales import Message, say
from bpviz.locales.numbers import plain_number
from bpviz.player.scenes import class_name, row_heading
from bpviz.player.slots import Slots, filled
from bpviz.player.stage import Names

CURVE_ROWS = 10


class Story:
    def __init__(self, selection: Selection, view: View, markup: Markup) -> None:
        self.selection, self.run, self.view, self.markup = selection, selection.run, view, markup
        self.net, self.names = Blueprint.of(self.run.plan), Names.of(self.run, view.lang)
        self.symbols = Symbols(self.net, view)
        self._templates: dict[Hashable, tuple[str, Slots]] = {}

    def parts(self) -> Iterator[str]:
        reckoner = Reckoner(self.run, self.view)
        patterns = list(reckoner.along(self.selection.traces()))
        by_row = {values.trace.row: values for values, _ in patterns}
        yield from self._written(self._opening())
        yield from self._written(self._data(by_row))
        yield from self._scaling(patterns[0][0], by_row)
        yield self.markup.write(Heading(self._say("steps.phase.weights")))
        yield self._worked("weights", reckoner.at(self.run.trace(1, 1)))
        for n, (values, follows) in enumerate(patterns):
            yield from self._pattern(values, follows, explained=n == 0)
            if values.trace.pattern == self.run.patterns_per_epoch:
                yield from self._stop(values.trace.epoch)
        if self.selection.summary:
            yield from self._written(self._summary())

    def _opening(self) -> Iterator[Block]:
        yield Heading(self._say("export.doc.title"), 0)
        yield Paragraph(facts.introduction(self.selection, self.view))
        yield Paragraph(facts.rounding_note(self.view))
        yield Heading(self._say("export.doc.network"))
        caption = self._say("export.doc.network_caption", shape=facts.shape(self.run))
        yield Picture(pictures.network(self.net, self.view), caption)
        settings = facts.settings_in_words(self.run, self.view)
        rows = [[facts.setting_name(name, self.view), text] for name, text in settings.items()]
        header = [self._say("export.doc.setting"), self._say("export.doc.value")]
        yield Table([header, *rows], wordy=True)

    def _data(self, by_row: dict[int, TraceValues]) -> Iterator[Block]:
        net, data, lang = self.net, self.run.data, self.view.lang
        yield Heading(self._say("settings.label.data"))
        named: list[list[Cell]] = [[self._say("export.doc.name"), self._say("export.doc.symbol")]]
        for q in self._inputs_and_targets():
            named.append([self.names.of_unit(q.layer, int(q.unit or 0), net), self.symbols(q)])
        yield Table(named, wordy=True)
        yield Paragraph(self._say("export.doc.rows"), leads=True)
        columns = [q.renamed("raw") for q in self._inputs_and_targets()]
        rows = self._by_row(by_row, columns[: net.sizes[0]] if data.classes else columns)
        if data.classes:
            rows[0].append(self._say("export.doc.class"))
            for cells, row in zip(rows[1:], by_row, strict=True):
                cells.append(class_name(data, row, lang))
        yield from Table(rows).cut(most_columns(self.view))

    def _scaling(self, first: TraceValues, by_row: dict[int, TraceValues]) -> Iterator[str]:
        if self.net.input_scaling.method == "none":
            return
        yield self.markup.write(Heading(self._say("steps.phase.scaling")))
        yield self.markup.write(Paragraph(self._say("export.doc.scaling", row=first.trace.row)))
        yield self._worked("scaling", first)
        yield self.markup.write(Paragraph(self._say("export.doc.scaled_rows"), leads=True))
        table = Table(self._by_row(by_row, self._inputs_and_targets()))
        yield from self._written(table.cut(most_columns(self.view)))

    def _pattern(self, values: TraceValues, follows: bool, explained: bool) -> Iterator[str]:
        trace = values.trace
        row = row_heading(self.run.data, trace.row, self.view.lang)
        title = self._say("export.doc.pattern", epoch=trace.epoch, pattern=trace.pattern, row=row)
        yield self.markup.write(Heading(title))
        if not follows and patterns_before(trace, self.run):
            yield self.markup.write(Paragraph(self._say("export.doc.entering"), leads=True))
            yield self._filled("entering", Worked.entering, values, self.view)
        yield self._worked("pattern", values, explained)

    def _stop(self, epoch: int) -> Iterator[str]:
        """What stops training is never rounded."""
        values, view = RunValues(self.run, epoch), self.view.replace(rounding="display")
        yield self.markup.write(Heading(self._say("export.doc.stop", epoch=epoch)))
        yield self._filled("stop", lambda worked: worked.chapter("stop"), values, view)
        for test in stopping_tests(values, view):
            answer = self._say("player.yes" if test.holds else "player.no").capitalize()
            yield self.markup.write(Paragraph(f"{test.question} {test.numbers} {answer}."))
        yield self.markup.write(Paragraph(verdict(values, view)))

    def _summary(self) -> Iterator[Block]:
        run, view = self.run, self.view
        yield Heading(self._say("export.doc.summary"))
        yield from map(Paragraph, report_lines(run, view))
        measure = Message(f"run.measure.{run.settings.error_measure}")
        if curve := pictures.error_curve(run, view):
            yield Picture(curve, self._say("chart.by_epoch", measure=measure))
        rows: list[list[Cell]] = [[self._say("chart.epoch"), measure.text(view.lang)]]
        for epoch in np.unique(np.geomspace(1, run.epochs, CURVE_ROWS).round()).astype(int):
            error = view.number(float(run.errors[epoch - 1, 0]))
            rows.append([plain_number(int(epoch), view.lang), Token("number", error)])
        yield Table(rows)

    def _inputs_and_targets(self) -> list[Quantity]:
        net = self.net
        return [*(net.out(0, i) for i in net.units(0)), *map(net.target, net.units(net.last))]

    def _by_row(self, by_row: dict[int, TraceValues], columns: list[Quantity]) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[self._say("export.doc.row"), *map(self.symbols, columns)]]
        for row, values in by_row.items():
            texts = (number_text(q, values(q), self.view) for q in columns)
            rows.append([str(row), *(Token("number", text) for text in texts)])
        return rows

    def _worked(self, chapter: str, values: TraceValues, explained: bool = True) -> str:
        key = chapter, explained
        return self._filled(
            key, lambda worked: worked.chapter(chapter, explained), values, self.view
        )

    def _filled(
        self,
        key: Hashable,
        blocks: Callable[[Worked], Iterable[Block]],
        values: RunValues,
        view: View,
    ) -> str:
        """Blocks are typeset once for each form of the equations; a pattern only fills them."""
        net = values.net if isinstance(values, TraceValues) else self.net
        if (key, net) not in self._templates:
            worked, markup = Worked(net, view, self.names), self.markup
            text = "".join(
                worked.slots.respell(
                    markup.write(block),
                    markup.in_equation if isinstance(block, Equation) else markup.in_table,
                )
                for block in blocks(worked)
            )
            self._templates[key, net] = text, worked.slots
        text, slots = self._templates[key, net]
        return filled(text, slots.fill(values))

    def _written(self, blocks: Iterable[Block]) -> Iterator[str]:
        return map(self.markup.write, blocks)

    def _say(self, key: str, **values: object) -> str:
        return say(key, self.view.lang, **values)
