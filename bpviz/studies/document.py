"""A study as a Word document. Its table is cut in two, the means and the trials, to fit A4."""

from collections.abc import Iterator, Sequence

from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Heading, Paragraph, Table, plain_text
from bpviz.locales import say
from bpviz.studies.analysis import Study, cautions
from bpviz.studies.measure import Measure
from bpviz.studies.tables import study_table, trials_table
from bpviz.studies.wording import description, measure_name, method, verdict

MOST_TRIALS = 30  # with more, only the workbook lists each trial
SHORT_NUMBER = 6  # letters; ten such trials fit across the page


def study_document(study: Study, measure: Measure, view: View) -> bytes:
    from bpviz.export.word import word_file  # Word's library is slow to load

    return word_file(_blocks(study, measure, view), view.lang)


def _blocks(study: Study, measure: Measure, view: View) -> Iterator[Block]:
    lang, found = view.lang, study.compare(measure)
    table = study_table(study.design, study.rows, measure, found, view)
    varied, trials = len(study.design.varied), study.design.trials

    def part(rows: Sequence[Sequence[Cell]], columns: slice) -> Table:
        """The varied settings share the first column, which a cut table repeats."""
        return Table([["; ".join(map(plain_text, row[:varied])), *row[columns]] for row in rows])

    yield Heading(say("studies.doc.title", lang), 0)
    yield Paragraph(description(study.design, lang))
    yield Heading(measure_name(measure, lang))
    yield part(table.texts(), slice(varied, None))
    yield Paragraph(" ".join(verdict(measure, found, view)))
    yield from map(Paragraph, cautions(study, measure, lang))
    if trials <= MOST_TRIALS:
        yield Heading(say("studies.doc.trials", lang))
        every = trials_table(study.design, study.rows, measure, view)
        each = part(every.rows, slice(varied, varied + trials))
        yield from each.cut(10) if each.longest_number() <= SHORT_NUMBER else each.fitted()
    yield Heading(say("studies.method_title", lang))
    yield Paragraph(method(study.design, lang))
