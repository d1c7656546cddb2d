"""A study as a Word document. Its table is cut in two, the means and the trials, to fit A4."""

from collections.abc import Iterator, Sequence

from bpviz.explain.boxes import Token
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Heading, Paragraph, Table
from bpviz.locales import say
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Study
from bpviz.studies.tables import study_table
from bpviz.studies.wording import cautions, description, measure_name, verdict

MOST_TRIALS = 30  # more are for the workbook
SHORT_NUMBER = 6  # letters; ten such trials fit across the page


def study_document(study: Study, measure: Measure, view: View) -> bytes:
    from bpviz.export.word import word_file  # Word's library is slow to load

    return word_file(_blocks(study, measure, view), view.lang)


def _blocks(study: Study, measure: Measure, view: View) -> Iterator[Block]:
    lang, found = view.lang, study.compare(measure)
    table = study_table(study, measure, found, view)
    varied, trials = len(study.design.varied), study.design.trials

    def part(columns: Sequence[int]) -> Table:
        """The varied settings share the first column, which a cut table repeats."""
        rows: list[list[Cell]] = [
            ["; ".join(row[:varied]), *(row[column] for column in columns)]
            for row in (table.header, *table.texts())
        ]
        return Table(rows)

    yield Heading(say("studies.doc.title", lang), 0)
    yield Paragraph(description(study, lang))
    yield Heading(measure_name(measure, lang))
    yield part(range(varied + trials, len(table.header)))
    yield Paragraph(" ".join(verdict(measure, found, view)))
    yield from map(Paragraph, cautions(study, measure, lang))
    if trials <= MOST_TRIALS:
        yield Heading(say("studies.doc.trials", lang))
        each = part(range(varied, varied + trials))
        header, *body = each.rows
        numbers = [[row[0], *(Token("number", str(cell)) for cell in row[1:])] for row in body]
        short = all(len(str(cell)) <= SHORT_NUMBER for row in body for cell in row[1:])
        whole = Table([header, *numbers])
        yield from whole.cut(10) if short else whole.fitted()
    yield Heading(say("studies.method_title", lang))
    yield Paragraph(say("studies.method", lang))
