"""The chapter in Excel: numbers at full precision, and charts that the user can restyle."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

from bpviz.explain.view import View
from bpviz.export.blocks import Block, Heading, Picture
from bpviz.export.chapter.parts import Section, Voice
from bpviz.export.drawing import RULE
from bpviz.export.excel import Book
from bpviz.export.plots import Axis, Plot, Series
from bpviz.export.selection import Selection
from bpviz.export.steps_workbook import add_steps
from bpviz.export.styled_sheet import StyledSheet
from bpviz.insight.ticks import even_ticks
from bpviz.locales.numbers import GROUPED, WRITTEN_OUT

DASHES = {"solid": "solid", "dashed": "dash", "dotted": "round_dot"}
MARKERS = {"rings": "circle", "crosses": "x", None: "none"}


def chapter_workbook(sections: Sequence[Section], worked: Selection | None, view: View) -> bytes:
    book, voice = Book(), Voice(view)
    sheets: dict[str, list[Block]] = {}
    charts: list[tuple[str, Plot]] = []
    for section in sections:
        name = section.sheet or voice.say("chapter.sheet.summary")
        charts += [(b.caption, b.plot) for b in section.blocks if isinstance(b, Picture) and b.plot]
        rest = [b for b in section.blocks if not (isinstance(b, Picture) and b.plot)]
        sheets.setdefault(name, []).extend([Heading(section.title)] * (not section.sheet) + rest)
    for name, blocks in sheets.items():
        StyledSheet(book, name, view).add_blocks(blocks)
    for number, (caption, plot) in zip(count(1), charts):
        sheet = StyledSheet(book, voice.say("chapter.sheet.chart", number=number), view)
        _chart(sheet, caption, plot, voice)
    if worked:
        add_steps(book, worked, view)
    return book.finish()


def _chart(sheet: StyledSheet, caption: str, plot: Plot, voice: Voice) -> None:
    """The plot's numbers, and an Excel chart of them."""
    columns = [_by_place(series) for series in plot.series]
    places, names = sorted({place for column in columns for place in column}), plot.across.names
    numbers: dict[str, Any] = {
        plot.across.title: [names[int(x)] if names else x for x, _ in places]
    }
    for series, column in zip(plot.series, columns, strict=True):
        numbers[series.name] = [column.get(place, "") for place in places]
    sheet.add_blocks([voice.table(caption, numbers)])
    name, header, last = sheet.cells.name, 1, len(places) + 1
    kind = {"type": "line"} if names else {"type": "scatter", "subtype": "straight_with_markers"}
    chart = sheet.workbook.add_chart(kind)
    for place, series in enumerate(plot.series, start=1):
        ink = {"color": series.colour}
        chart.add_series(
            {
                "name": [name, header, place],
                "categories": [name, header + 1, 0, last, 0],
                "values": [name, header + 1, place, last, place],
                "line": ink | {"width": 1.5, "dash_type": DASHES[series.line]}
                if series.line
                else {"none": True},
                "marker": {"type": MARKERS[series.marks], "border": ink, "fill": {"none": True}},
            }
        )
    chart.show_blanks_as("span")
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_x_axis(_axis(plot.across, [x for x, _ in places]))
    chart.set_y_axis(_axis(plot.up, [y for column in columns for y in column.values()]))
    sheet.cells.insert_chart(header + 1, len(numbers) + 1, chart, {"x_scale": 1.4, "y_scale": 1.4})


def _by_place(series: Series) -> dict[tuple[float, int], float]:
    """Each y by its x, and by how often that x has come up before."""
    seen: Counter[float] = Counter()
    found = {}
    for x, y in zip(series.xs.tolist(), series.ys.tolist(), strict=True):
        if math.isfinite(y):
            found[x, seen[x]] = y
            seen[x] += 1
    return found


def _axis(axis: Axis, values: Sequence[float]) -> dict[str, object]:
    # XlsxWriter takes a title such as "Sheet!A1" for a reference.
    look = {"name": axis.title.replace("!", ""), "label_position": "low", "crossing": "min"}
    grid = {"visible": not axis.names, "line": {"color": RULE}}
    plain: dict[str, object] = {**look, "major_gridlines": grid, "num_format": "General"}
    if axis.scale == "log":
        return plain | {"log_base": 10}
    largest = max(map(abs, values), default=math.inf)
    if axis.names or largest >= WRITTEN_OUT:
        return plain
    # Excel's own axis would start at 0, which flattens a series, and show money as 2E+09.
    ticks = even_ticks(min(values), max(values), least_step=axis.scale == "whole")
    ends = {"min": ticks[0], "max": ticks[-1], "major_unit": ticks[1] - ticks[0]}
    return plain | ends | ({"num_format": "#,##0"} if largest >= GROUPED else {})
