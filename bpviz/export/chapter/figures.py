"""Output against target, the regression plot and the forecast."""

from collections.abc import Iterator

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.compact import rows_of
from bpviz.data.dataset import Dataset
from bpviz.data.holdout import dates_in_order
from bpviz.data.series import period_labels, series_values
from bpviz.data.split import oldest_first
from bpviz.engine.predictor import UNDECIDED, Predictor, class_places
from bpviz.explain.fit import fitted_line
from bpviz.export.blocks import Block, Picture
from bpviz.export.chapter.parts import Voice, capital
from bpviz.export.drawing import INK, MINUS, PLUS
from bpviz.export.plots import Axis, Marks, Plot, Series, drawn
from bpviz.locales import Message

MOST_TARGETS = 4  # that get figures of their own
MOST_MARKED = 80  # points; on a longer line, marks would hide it
GREY = "#77797f"


def of_the_fit(predictor: Predictor, voice: Voice) -> Iterator[Block]:
    data, patterns, split = predictor.data, predictor.plan.patterns, predictor.plan.patterns.split
    yield from voice.text(voice.say("chapter.read_figures"), leads=True)
    for part, rows in (("train", split.train), ("test", split.test)):
        if not len(rows):
            continue
        rows = oldest_first(data, rows)
        outputs, on = predictor.outputs(rows_of(data.inputs, rows)), Message(f"studies.part.{part}")
        if data.classes:
            targets = patterns.t[np.argsort(patterns.rows)[rows]]
            if part == "test" or not len(split.test):
                yield _classes(
                    data, rows, class_places(outputs, predictor.plan.settings), on, voice
                )
                yield from _regression(targets.ravel(), outputs.ravel(), on, voice)
            continue
        for k, name in enumerate(data.target_names[:MOST_TARGETS]):
            name, targets = data.spell(name, voice.lang), data.targets[rows, k]
            about = Message("chapter.of_target", name=name, part=on)
            yield _over_rows(data, rows, targets, outputs[:, k], name, about, voice)
            yield from _regression(targets, outputs[:, k], about, voice)
    if len(data.target_names) > MOST_TARGETS:
        yield from voice.text(voice.say("chapter.first_targets", count=MOST_TARGETS))


def forecast(data: Dataset, coming: Floats, voice: Voice) -> Picture:
    values, say = series_values(data), voice.say
    places = np.arange(len(values) + len(coming), dtype=float)
    start, end = max(0, len(values) - max(36, 3 * len(coming))), len(values)
    joined = np.concatenate([values[-1:], coming])
    marks: Marks = "rings" if len(places) - start <= MOST_MARKED else None
    series = [
        Series(capital(say("data.actual")), places[start:end], values[start:]),
        Series(capital(say("data.forecast")), places[end - 1 :], joined, MINUS, "dashed", marks),
    ]
    name = data.spell(data.target_names[0], voice.lang)
    plot = Plot(_periods(data, len(places), voice), Axis(name), series)
    return Picture(drawn(plot, voice.lang), say("chapter.figure.forecast", name=name), plot)


def _over_rows(
    data: Dataset,
    rows: Ints,
    targets: Floats,
    outputs: Floats,
    name: str,
    about: Message,
    voice: Voice,
) -> Picture:
    say, few = voice.say, len(rows) <= MOST_MARKED
    across, places = Axis(say("chapter.axis.pattern"), "whole"), np.arange(1.0, len(rows) + 1)
    if data.window:
        across, places = _periods(data, len(data) + data.window, voice), rows + float(data.window)
    elif dates := dates_in_order(data, rows):
        across, places = Axis(say("chapter.axis.date"), names=dates), places - 1
    series = [
        Series(say("data.target"), places, targets, INK, "solid", "rings" if few else None),
        Series(
            say("chapter.column.output"),
            places,
            outputs,
            MINUS,
            "dashed",
            "crosses" if few else None,
        ),
    ]
    plot = Plot(across, Axis(name), series)
    return Picture(drawn(plot, voice.lang), say("chapter.figure.over_rows", about=about), plot)


def _classes(data: Dataset, rows: Ints, answered: Ints, on: Message, voice: Voice) -> Picture:
    say, places = voice.say, np.arange(1.0, len(rows) + 1)
    names = [*(data.spell(name, voice.lang) for name in data.classes or ()), say("train.undecided")]
    heights = np.where(answered == UNDECIDED, len(names) - 1.0, answered)
    series = [
        Series(say("data.target"), places, data.labels[rows].astype(float), INK, None, "rings"),
        Series(say("chapter.column.output"), places, heights, MINUS, None, "crosses"),
    ]
    plot = Plot(Axis(say("chapter.axis.pattern"), "whole"), Axis("", names=names), series)
    drawing = drawn(plot, voice.lang, height=max(150, 60 + 13 * min(len(names), 40)))
    return Picture(drawing, say("chapter.figure.over_rows", about=on))


def _regression(targets: Floats, outputs: Floats, about: Message, voice: Voice) -> list[Block]:
    if not (line := fitted_line(targets, outputs)):
        return []
    say, view, ends = voice.say, voice.view, np.array([targets.min(), targets.max()])
    series = [
        Series(say("chapter.axis.patterns"), targets, outputs, PLUS, None, "rings"),
        Series(say("chapter.axis.fitted"), ends, line.slope * ends + line.intercept),
        Series(say("chapter.axis.perfect"), ends, ends, GREY, "dotted"),
    ]
    plot = Plot(Axis(say("data.target")), Axis(say("chapter.column.output")), series)
    caption = say(
        "chapter.figure.regression",
        about=about,
        r="–" if line.r is None else view.number(line.r),
        slope=view.number(line.slope),
        intercept=f"{'−' if line.intercept < 0 else '+'} {view.amount(abs(line.intercept))}",
    )
    return [Picture(drawn(plot, voice.lang), caption, plot)]


def _periods(data: Dataset, count: int, voice: Voice) -> Axis:
    return Axis(capital(voice.say("data.period")), names=period_labels(data.calendar, 0, count))
