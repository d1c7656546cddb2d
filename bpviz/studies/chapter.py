"""What a study adds to the results chapter, and the one run that the rest of it is about."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.engine.scores import Scores
from bpviz.engine.train import train
from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Heading, Number, Paragraph, Picture, Table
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
from bpviz.studies.outcomes import Comparison, Row, Trial
from bpviz.studies.spreadsheets import trial_rows
from bpviz.studies.tables import study_table, trials_table

MOST_TRIALS = 30  # with more, only the workbook lists each trial
MOST_ROWS_DRAWN = 36
IN_THE_NAME = ("hidden", "window")  # an architecture's name, such as 12-10-1, tells these
RESCALING = {"window", "series_as", "scaling", "scale_range", "output_activation"}


def study_chapter(
    study: Study, measure: Measure, view: View, trained: Callable[[Experiment], Run] = train
) -> Chapter:
    design, voice, found = study.design, Voice(view), study.compare(measure)
    row = found.best or next((row for row in study.rows if row not in found.broken), study.rows[0])
    experiment, which = _reported(study, row, measure)
    run = trained(experiment)
    keys, shape = _keys(study, run, voice), network_shape(run.plan.sizes)
    varied = [name for name, values in design.varied.items() if len(values) > 1]
    heading = "validated" if design.has_folds and not varied else "heading"
    blocks = [*_comparison(study, measure, found, keys, voice), *_trials_of(row, shape, voice)]
    asides = [
        voice.say("chapter.study.shown") * bool(varied),
        voice.say("chapter.study.shown_folds") * design.has_folds,
    ]
    chosen, label = "best" if found.p else "only", wording.row_label(row, view.lang)
    preface = voice.say(f"chapter.study.{chosen}", row=label, shape=shape)
    compared = Compared(
        comparison=Section(voice.say(f"chapter.study.{heading}"), blocks),
        appendix=_every_trial(study, measure, keys, voice),
        trials=_records(study, voice),
        varied=(*varied, *["seed"] * (not design.has_folds)),
        aside=" ".join(filter(None, asides)),
        preface=f"{preface} {which.text(view.lang)}",
    )
    return Chapter(run, view, compared=compared)


def _every_trial(
    study: Study, measure: Measure, keys: dict[str, list[str]], voice: Voice
) -> list[Section]:
    design = study.design
    if len(study.rows) == 1 or design.trials > MOST_TRIALS:
        return []
    title = wording.trials_title(design, measure, voice.lang)
    table = _keyed(trials_table(design, study.rows, measure, voice.view), study, keys, title)
    return [Section(voice.say(f"studies.{_repeats(study.rows[0])}"), [table])]


def _records(study: Study, voice: Voice) -> Section:
    header, *records = trial_rows(study)
    table = Table([list(map(str, header)), *([*map(_stored, cells)] for cells in records)])
    return Section("", [table] * bool(records), voice.say("studies.trials"))


def _repeats(row: Row) -> str:
    return "folds" if row.condition.folds else "trials"


def _reported(study: Study, row: Row, measure: Measure) -> tuple[Experiment, Message]:
    """One run of `row`, picked without a look at any test row."""
    data = row.condition.experiment.data
    if study.design.has_folds:
        apart = "apart" if data.test_rows else "shared"
        return row.condition.experiment, Message(f"chapter.study.after_folds_{apart}")
    if not (data.test_rows or row.condition.settings.in_order):
        # The best on validation would be the one that drew easy rows there, and hard ones to test.
        return row.condition.trial(1), Message("chapter.study.own_splits")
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
    caption = say(f"chapter.study.means_of_{_repeats(study.rows[0])}", count=design.trials)
    means = architecture_columns([_means(row.trials) for row in study.rows], voice)
    yield voice.table(caption, {**keys, **means}, keys=len(keys))
    rescaled = design.varied.keys() & RESCALING and not design.experiment.data.classes
    yield from voice.text(
        say("chapter.network_scale"), say("chapter.study.scales") * bool(rescaled)
    )

    yield Heading(say("chapter.study.verdict"), 2)
    yield Paragraph(" ".join(wording.verdict(measure, found, voice.view)))
    yield from map(Paragraph, cautions(study, measure, lang, advise=False))
    table = study_table(design, study.rows, measure, found, voice.view, narrow=True)
    name = wording.measure_name(measure, lang)
    yield _keyed(table, study, keys, say("chapter.study.compared_by", measure=name))
    yield from _intervals(study, measure, found, keys, voice)


def _trials_of(row: Row, shape: str, voice: Voice) -> Iterator[Block]:
    """Each fold or trial of the chosen row, and their mean."""
    if not 1 < len(row.trials) <= MOST_TRIALS:
        return
    names = [*(str(trial.number) for trial in row.trials), voice.say("studies.column.mean")]
    figures = [*(_means([trial]) for trial in row.trials), _means(row.trials)]
    columns = {voice.say(f"chapter.study.one_of_{_repeats(row)}"): names}
    caption = voice.say(f"chapter.study.{_repeats(row)}_of_chosen", shape=shape)
    yield voice.table(caption, {**columns, **architecture_columns(figures, voice)})


def _means(trials: Sequence[Trial]) -> tuple[float, dict[str, float | None], Scores]:
    def mean(each: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
        """By part. If one trial has no value, the row has none."""
        parts = {part: [own.get(part) for own in each] for some in each for part in some}
        known = {part: [v for v in values if v is not None] for part, values in parts.items()}
        return {part: fmean(v) if len(v) == len(each) else None for part, v in known.items()}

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
