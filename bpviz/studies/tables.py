"""A study's tables, laid out once for the page, the terminal, Word and Excel."""

from collections.abc import Sequence

from bpviz.explain.view import View
from bpviz.export.blocks import Cell, Number, Table
from bpviz.locales import say
from bpviz.locales.numbers import plain_number
from bpviz.studies.design import Design
from bpviz.studies.kholis_2015 import RECOGNITION, Published
from bpviz.studies.measure import EPOCHS, SECONDS, Measure
from bpviz.studies.outcomes import Comparison, Row
from bpviz.studies.wording import MARKS, cell_text, interval_text, setting_text, short_name


def study_table(
    design: Design,
    rows: Sequence[Row],
    measure: Measure,
    found: Comparison,
    view: View,
    narrow: bool = False,
) -> Table:
    """Each row's verdict and mean. A mean on the validation rows has the test rows' beside it.

    A `narrow` one is for an A4 page, where another table has the epochs.
    """
    lang = view.lang
    reasons = [reason for reason in MARKS if any(row.count(reason) for row in rows)]
    costs = [] if narrow else [SECONDS] if measure == EPOCHS else [EPOCHS, SECONDS]
    has_test = measure.part == "validation" and "test" in design.parts
    means = {"validation": measure, "test": measure.on_test_rows} if has_test else {"mean": measure}
    ranked = len(rows) > 1
    header = [
        *(short_name(name, lang) for name in design.varied),
        *_columns(lang, "standing") * ranked,
        *_columns(lang, *means, "sd", "interval", *(cost.score for cost in costs)),
        *(MARKS[reason] for reason in reasons),
    ]
    if has_test:  # they could be taken for the test score's
        for name in _columns(lang, "sd", "interval"):
            header[header.index(name)] = say("studies.column.of_validation", lang, name=name)
    body = [
        [
            *_settings(row, lang),
            *[say(f"studies.standing.{standing(row, found)}", lang)] * ranked,
            *(_cell(mean, row.spread(mean).mean, view) for mean in means.values()),
            _cell(measure, row.spread(measure).sd, view),
            interval_text(measure, row.spread(measure), view),
            *(_cell(cost, row.spread(cost).mean, view) for cost in costs),
            *(Number(str(row.count(reason)), row.count(reason)) for reason in reasons),
        ]
        for row in rows
    ]
    return Table([header, *body])


def trials_table(design: Design, rows: Sequence[Row], measure: Measure, view: View) -> Table:
    """Kholis's layout: each trial, then their mean."""
    lang, numbers = view.lang, range(1, design.trials + 1)
    varied = (short_name(name, lang) for name in design.varied)
    body = []
    for row in rows:
        trials = {
            t.number: _cell(measure, t.value(measure), view, MARKS.get(t.stop_reason, ""))
            for t in row.trials
        }
        mean = _cell(measure, row.spread(measure).mean, view)
        body.append([*_settings(row, lang), *(trials.get(n, "") for n in numbers), mean])
    return Table([[*varied, *map(str, numbers), *_columns(lang, "mean")], *body])


def standing(row: Row, found: Comparison) -> str:
    if row is found.best:
        return "best"
    if row in found.unsteady:
        return "unsteady"
    if row in found.p:
        return "tied" if row in found.tied else "worse"
    return "untested"


def published_table(printed: Sequence[Published], view: View) -> Table:
    header = [
        short_name(printed[0].parameter, view.lang),
        *map(str, range(1, len(printed[0].trials) + 1)),
        *_columns(view.lang, "mean", "seconds", "epochs"),
    ]
    rows = [
        [
            _setting(row.parameter, row.value, view.lang),
            *(_cell(RECOGNITION, rate, view) for rate in (*row.trials, row.recognition_rate)),
            _cell(SECONDS, row.seconds, view),
            _cell(EPOCHS, row.epochs, view),
        ]
        for row in printed
    ]
    return Table([header, *rows])


def beside_table(
    rows: Sequence[Row],
    printed: Sequence[Published],
    view: View,
    measures: Sequence[Measure] = (RECOGNITION, EPOCHS, SECONDS),
) -> Table:
    """Each published mean, with this run's beside it."""
    lang = view.lang
    header = [short_name(printed[0].parameter, lang)]
    for measure in measures:
        name = say(f"studies.column.{measure.score}", lang)
        header += [f"{name}: {say(f'paper.{side}', lang)}" for side in ("printed", "here")]
    body = []
    for row, theirs in zip(rows, printed, strict=True):
        cells = [_setting(theirs.parameter, theirs.value, lang)]
        for measure in measures:
            marks = "".join(m for why, m in MARKS.items() if row.count(why) and measure == EPOCHS)
            cells.append(_cell(measure, getattr(theirs, measure.score), view))
            cells.append(_cell(measure, row.spread(measure).mean, view, marks))
        body.append(cells)
    return Table([header, *body])


def _columns(lang: str, *names: str) -> list[str]:
    return [say(f"studies.column.{name}", lang) for name in names]


def _cell(measure: Measure, value: float, view: View, mark: str = "") -> Cell:
    return Number.written(cell_text(measure, value, view), value, view.lang, mark)


def _settings(row: Row, lang: str) -> list[Cell]:
    return [_setting(name, value, lang) for name, value in row.condition.values.items()]


def _setting(name: str, value: object, lang: str) -> Cell:
    if isinstance(value, tuple) and len(value) == 1:
        value = value[0]  # one hidden layer is a plain number
    if isinstance(value, int | float):
        return Number(plain_number(value, lang), value)
    return setting_text(name, value, lang)
