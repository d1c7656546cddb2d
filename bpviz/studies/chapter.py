"""What a study adds to the results chapter, and the one run that the rest of it is about."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.engine.train import train
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Heading, Number, Paragraph, Picture, Table, plain_text
from bpviz.export.chapter import Chapter, Compared
from bpviz.export.chapter.outcome import architecture_columns
from bpviz.export.chapter.parts import Section, Voice
from bpviz.export.drawing import INK, MINUS
from bpviz.export.plots import Axis, Plot, Series, drawn
from bpviz.locales import Message
from bpviz.locales.numbers import network_shape
from bpviz.studies import wording
from bpviz.studies.analysis import Study, cautions
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Comparison, Row
from bpviz.studies.spreadsheets import trial_rows
from bpviz.studies.tables import study_table, trials_table

MOST_TRIALS = 30  # with more, only the workbook lists each trial
MOST_ROWS_DRAWN = 36
IN_THE_NAME = ("hidden", "window")  # an architecture's name, such as 12-10-1, tells these


def study_chapter(
    study: Study, measure: Measure, view: View, trained: Callable[[Experiment], Run] = train
) -> Chapter:
    voice, found = Voice(view), study.compare(measure)
    row = found.best or next((row for row in study.rows if row not in found.broken), study.rows[0])
    experiment, which = _reported(study, row, measure)
    run = trained(experiment)
    keys = _keys(study, run, voice)
    label = wording.row_label(row, view.lang)
    chosen = "best" if found.p else "only"
    preface = voice.say(f"chapter.study.{chosen}", row=label, shape=network_shape(run.plan.sizes))
    blocks = [*_comparison(study, measure, found, keys, voice)]
    each = trials_table(study.design, study.rows, measure, view)
    each = _keyed(each, study, keys, wording.trials_title(study.design, measure, view.lang))
    if study.design.trials <= MOST_TRIALS:
        blocks.append(each)
    header, *records = trial_rows(study)
    every = Table([list(map(str, header)), *([*map(_stored, cells)] for cells in records)])
    seed = ["seed"] * (not study.design.has_folds)
    compared = Compared(
        Section(voice.say("chapter.study.heading"), blocks),
        Section("", [every] * bool(records), voice.say("studies.trials")),
        (*(name for name, values in study.design.varied.items() if len(values) > 1), *seed),
        f"{preface} {which.text(view.lang)}",
    )
    return Chapter(run, view, compared=compared)


def _reported(study: Study, row: Row, measure: Measure) -> tuple[Experiment, Message]:
    """One run of `row`, picked without a look at any test row."""
    if study.design.has_folds:
        apart = "apart" if study.design.experiment.data.test_rows else "shared"
        return row.condition.experiment, Message(f"chapter.study.after_folds_{apart}")
    score = study.design.score_names[0] if measure.score == "epochs" else measure.score
    watched = Measure(score, "validation")
    scored = [t for t in row.trials if not t.unstable and math.isfinite(t.value(watched))]
    if not scored:
        return row.condition.trial(1), Message("chapter.study.first_trial")
    trial = (max if watched.higher_is_better else min)(scored, key=lambda t: t.value(watched))
    return trial.experiment, Message("chapter.study.best_trial", number=trial.number)


def _keys(study: Study, run: Run, voice: Voice) -> dict[str, list[str]]:
    """The columns that name each row: its architecture, and what else is varied."""
    inputs, *_, outputs = run.plan.sizes
    conditions = [row.condition for row in study.rows]
    shapes = [(c.values.get("window", inputs), *c.settings.hidden, outputs) for c in conditions]
    return {voice.say("chapter.column.architecture"): list(map(network_shape, shapes))} | {
        wording.short_name(name, voice.lang): [
            wording.setting_text(name, c.values[name], voice.lang) for c in conditions
        ]
        for name in study.design.varied
        if name not in IN_THE_NAME
    }


def _keyed(table: Table, study: Study, keys: Mapping[str, list[str]], caption: str) -> Table:
    """One of the study's tables, with `keys` in place of its first columns."""
    leading = [tuple(keys), *zip(*keys.values(), strict=True)]
    rest = (cells[len(study.design.varied) :] for cells in table.rows)
    rows = [[*key, *cells] for key, cells in zip(leading, rest, strict=True)]
    return Table(rows, caption=caption, keys=len(keys))


def _comparison(
    study: Study, measure: Measure, found: Comparison, keys: dict[str, list[str]], voice: Voice
) -> Iterator[Block]:
    design, say, lang = study.design, voice.say, voice.lang
    varied = [
        f"{wording.setting_name(name, lang)}: "
        + "; ".join(wording.setting_text(name, value, lang) for value in values)
        for name, values in design.varied.items()
        if len(values) > 1
    ]
    if varied:
        yield Paragraph(say("chapter.study.varied", count=len(study.rows)), leads=True)
        yield from (Paragraph(text, listed=True) for text in varied)
    yield Paragraph(wording.method(design, lang))
    repeats = "folds" if design.has_folds else "trials"
    caption = say(f"chapter.study.means_of_{repeats}", count=design.trials)
    means = architecture_columns([_means(row) for row in study.rows], voice)
    yield voice.table(caption, {**keys, **means}, keys=len(keys))
    yield Paragraph(say("chapter.network_scale"))

    yield Heading(say("chapter.study.verdict"), 2)
    yield Paragraph(" ".join(wording.verdict(measure, found, voice.view)))
    yield from map(Paragraph, cautions(study, measure, lang))
    table = study_table(design, study.rows, measure, found, voice.view)
    costs = say("studies.column.epochs"), say("studies.column.seconds")
    stop = next(n for n, title in enumerate(table.rows[0]) if plain_text(title) in costs)
    table = Table([cells[:stop] for cells in table.rows])
    name = wording.measure_name(measure, lang)
    yield _keyed(table, study, keys, say("chapter.study.compared_by", measure=name))
    yield from _intervals(study, measure, found, keys, voice)


def _means(row: Row) -> tuple[float, dict[str, float | None], dict[str, dict[str, float | None]]]:
    def mean(each: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
        """By part. If one trial has no value, the row has none."""
        parts = {part: [own.get(part) for own in each] for some in each for part in some}
        known = {part: [v for v in values if v is not None] for part, values in parts.items()}
        return {part: fmean(v) if len(v) == len(each) else None for part, v in known.items()}

    trials = row.trials
    names = trials[0].scores if trials else ()
    scores = {name: mean([trial.scores[name] for trial in trials]) for name in names}
    epochs = round(fmean(trial.epochs for trial in trials)) if trials else math.nan
    return epochs, mean([trial.network_mse for trial in trials]), scores


def _intervals(
    study: Study, measure: Measure, found: Comparison, keys: dict[str, list[str]], voice: Voice
) -> Iterator[Picture]:
    """A line for each row's 95% interval, from the top down."""
    (_, shapes), *others = keys.items()
    names = {
        row: " · ".join([shapes[n], *(values[n] for _, values in others)])
        for n, row in enumerate(study.rows)
    }
    rows = [row for row in reversed(study.rows) if row is found.best or row in found.p]
    if not 2 <= len(rows) <= MOST_ROWS_DRAWN:
        return
    spreads, places = [row.spread(measure) for row in rows], np.arange(len(rows), dtype=float)
    series = [
        Series("", np.array([spread.low, spread.high]), np.full(2, place))
        for place, spread in zip(places, spreads, strict=True)
    ]
    means = np.array([spread.mean for spread in spreads])
    series.append(Series(voice.say("studies.chart.mean"), means, places, INK, None, "rings"))
    if measure.part == "validation" and "test" in study.design.parts:
        tests = np.array([row.spread(measure.on_test_rows).mean for row in rows])
        series.append(
            Series(voice.say("chapter.study.test_mean"), tests, places, MINUS, None, "crosses")
        )
    across = Axis(wording.measure_name(Measure(measure.score), voice.lang))
    plot = Plot(across, Axis("", names=[names[row] for row in rows]), series)
    name = wording.measure_name(measure, voice.lang)
    caption = voice.say("chapter.study.figure", measure=name, rows=" · ".join(keys))
    yield Picture(drawn(plot, voice.lang, height=70 + 14 * len(rows)), caption)


def _stored(value: object) -> Cell:
    if isinstance(value, int | float):
        return Number(f"{value:.8g}", value)
    return "" if value is None else str(value)
