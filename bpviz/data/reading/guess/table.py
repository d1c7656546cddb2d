"""The guesses about a grid, in their order, each followed by the plain reading of it."""

from collections.abc import Collection
from dataclasses import replace

from bpviz.data.dataset import MAX_ROWS, distinct_names
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.description import Format, lines_in, spans
from bpviz.data.reading.grid import Grid
from bpviz.data.reading.guess.formats import guess_formats
from bpviz.data.reading.guess.layout import Found, find_layout, with_skipped
from bpviz.data.reading.guess.totals import total_rows
from bpviz.data.reading.table import Table, read_table, written_columns
from bpviz.errors import InputError, some
from bpviz.locales import Message

LONG_TABLE, END_ROWS = 5000, 200


def guess_table(
    grid: Grid, reading: Reading, expected: Collection[str] = (), nominal: Collection[str] = ()
) -> Table:
    """`expected` are likely column names, and `nominal` those of columns known to hold labels."""
    found = find_layout(grid, reading, expected)
    if grid.bare:
        return _with_formats(grid, found, reading, nominal)
    kept = set(lines_in(reading.keep_rows or "").tolist())
    if len(lines := lines_in(found.layout.data_rows)) > LONG_TABLE:
        # Its end shows a row called "Total", which spares reading all of it twice.
        end = replace(found.layout, data_rows=spans(lines[-END_ROWS:]))
        foot = _with_formats(grid, found._replace(layout=end), reading, nominal)
        named = {int(foot.lines[row]) for row, why in total_rows(foot).items() if why == "total"}
        last = dict.fromkeys((named - kept) & {int(lines[-1])}, "total")
        found = found._replace(layout=with_skipped(found.layout, last))
    table = _with_formats(grid, found, reading, nominal)
    verdicts = {int(table.lines[row]): why for row, why in total_rows(table).items()}
    verdicts = {line: why for line, why in verdicts.items() if line not in kept}
    totals = {line: why for line, why in verdicts.items() if why != "doubtful"}
    if 0 < len(totals) < len(table):  # without the word "Total", a column may be of another type
        del table
        found = found._replace(layout=with_skipped(found.layout, totals))
        table = _with_formats(grid, found, reading, nominal)
    if len(table) > MAX_ROWS:
        raise InputError("reading.too_many_rows", most=MAX_ROWS)
    if doubtful := sorted(verdicts.keys() - totals.keys()):
        note = Message("reading.like_a_total", lines=some(doubtful))
        table = replace(table, notes=(note, *table.notes))
    return table


def _with_formats(grid: Grid, found: Found, reading: Reading, nominal: Collection[str]) -> Table:
    names = distinct_names(name or f"column {n}" for n, name in enumerate(found.names, start=1))
    named = [Format(place, name, bool(found.names[place])) for place, name in enumerate(names)]
    written = written_columns(grid, found.layout, len(names))
    commas = grid.separator == "," or bool(grid.names) or grid.bare
    formats = guess_formats(written, named, reading, (*nominal, *grid.nominal), commas)
    if found.class_names and set(written[-1].counts) <= {*map(str, range(len(found.class_names)))}:
        formats[-1] = replace(formats[-1], class_names=found.class_names)
    return read_table(grid, found.layout, formats, written)
