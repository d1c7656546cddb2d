"""The tables of a thesis's results chapter, in their usual order, before any rounding."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bpviz.data.dataset import headed
from bpviz.engine.predictor import Predictor, class_places
from bpviz.engine.run import Run
from bpviz.engine.scores import judged_part
from bpviz.explain.boxes import as_text
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.preparation import leading_columns, scaling_table, series_sentence, split_table
from bpviz.explain.score_tables import actual_and_predicted, score_rows
from bpviz.explain.summary import (
    IN_PERCENT,
    data_sentence,
    forecast_rows,
    naive_sentence,
    stop_sentence,
    zeros_sentence,
)
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.export import descriptions
from bpviz.insight.confusion import class_scores, confusion_matrix
from bpviz.insight.thinning import thin
from bpviz.locales import say
from bpviz.locales.numbers import network_shape

Columns = Mapping[str, Sequence[Any]]
CURVE_BUCKETS = 2_500  # so that up to 10,000 epochs are given whole


class Section(NamedTuple):
    name: str
    sheet: str  # in a workbook, the short sections share one
    title: str
    sentences: list[str]
    columns: Columns

    @property
    def height(self) -> int:
        return max(map(len, self.columns.values()), default=0)


def result_sections(run: Run, view: View, most_rows: int, most_cells: int) -> Iterator[Section]:
    """A table that is past the limits is cut short, and says so."""
    data, plan, lang = run.data, run.plan, view.lang

    def words(key: str, **values: object) -> str:
        return say(f"chapter.{key}", lang, **values)

    def section(name: str, sheet: str, columns: Columns, *said: str | None, **more: str) -> Section:
        return Section(name, sheet, words(name, **more), list(filter(None, said)), columns)

    def fitting(rows: int, width: int) -> tuple[int, str | None]:
        shown = max(1, min(most_rows, most_cells // width))
        return shown, say("data.first_rows", lang, shown=shown, rows=rows) if rows > shown else None

    notes = [data_sentence(data, lang), *(note.text(lang) for note in data.notes)]
    yield section("data", "summary", split_table(plan, lang), *notes)
    yield section("scaling", "summary", scaling_table(plan, lang), series_sentence(plan, lang))
    settings = descriptions.settings_in_words(run, view)
    chosen = {
        say("export.doc.setting", lang): [
            descriptions.setting_name(name, view) for name in settings
        ],
        say("export.doc.value", lang): list(settings.values()),
    }
    yield section("network", "summary", chosen, shape=network_shape(run.plan.sizes))
    outcome = stop_sentence(run, view), naive_sentence(run, lang), zeros_sentence(run, lang)
    yield section("scores", "summary", _scores(run, lang), *outcome)

    curves = _curves(run, lang)
    thinned = len(next(iter(curves.values()))) < run.epochs
    yield section("curve", "curve", curves, words("thinned") if thinned else None)
    answers = run.stop_reason != "diverged"
    if data.classes and answers:
        part = say(f"studies.part.{judged_part(plan)}", lang)
        how = say("train.read.confusion", lang)
        yield section("confusion", "summary", confusion_table(run, lang), how, part=part)
    if data.window and answers:
        names = (say(f"data.{key}", lang) for key in ("period", "forecast", "naive"))
        coming = zip(*forecast_rows(Predictor.of(run), None), strict=True)
        yield section("forecast", "summary", dict(zip(names, coming, strict=True)))

    for layer, matrix in enumerate(run.weights, start=1):
        shown, cut = fitting(len(matrix), matrix.shape[1])
        name, columns = _weights(run, view, layer, shown)
        yield section("weights", "weights", columns, cut, matrix=name)
    shown, cut = fitting(len(data), 2 + 2 * len(data.target_names))
    yield section("answers", "answers", actual_and_predicted(run, lang, shown), cut)
    if NetworkShape.of(plan).before_scaling(0):
        shown, cut = fitting(len(data), 2 + plan.sizes[0] + plan.sizes[-1])
        yield section("scaled", "scaled", _scaled(run, view, shown), cut)


def confusion_table(run: Run, lang: str) -> dict[str, list[Any]]:
    """One row an actual class, on the rows that the run is judged by."""
    data, patterns = run.data, run.plan.patterns
    rows = patterns.rows[patterns.part(judged_part(run.plan))]
    classes = [data.spell(name, lang) for name in data.classes or ()]
    outputs = Predictor(run.plan, run.weights).outputs(data.inputs[rows])
    counts = confusion_matrix(data.labels[rows], class_places(outputs, run.settings), len(classes))
    answers = classes + [say("train.undecided", lang)] * bool(counts[:, -1].any())
    columns: list[tuple[str, list[Any]]] = [(say("train.actual", lang), classes)]
    columns += zip(answers, counts.T.tolist(), strict=False)
    for name, values in class_scores(counts)._asdict().items():
        shares = [None if math.isnan(value) else value for value in values.tolist()]
        columns.append((say(f"train.{name}", lang), shares))
    return headed(columns)


def _scores(run: Run, lang: str) -> Columns:
    rows = score_rows(run, lang)
    return {" ": list(rows)} | {
        say(f"run.score.{name}", lang) + " (%)" * (name in IN_PERCENT): [
            scores[name] for scores in rows.values()
        ]
        for name in run.scores
    }


def _curves(run: Run, lang: str) -> Columns:
    curves = descriptions.error_curves(run)
    kept = thin(curves["train"], CURVE_BUCKETS)
    return {say("chart.epoch", lang): (kept + 1).tolist()} | {
        say(f"run.part.{part}", lang): curve[kept].tolist() for part, curve in curves.items()
    }


def _weights(run: Run, view: View, layer: int, most: int) -> tuple[str, Columns]:
    net = NetworkShape.of(run.plan)
    symbols, first = Symbols(net, view), int(net.bias == "none")
    name = as_text(symbols(net.weight(layer, None, None)))
    sources = ["bias", *(as_text(symbols(net.out(layer - 1, n))) for n in net.units(layer - 1))]
    return name, {name: sources[first:most]} | {
        as_text(symbols(net.out(layer, unit))): weights[first:most].tolist()
        for unit, weights in enumerate(run.weights[layer - 1].T, start=1)
    }


def _scaled(run: Run, view: View, most: int) -> Columns:
    """As the network sees the rows, but in the data's own order."""
    data, patterns, lang = run.data, run.plan.patterns, view.lang
    places = np.argsort(patterns.rows)[:most]
    names = [data.spell(name, lang) for name in data.input_names]
    names += [f"t{k}" for k in range(1, patterns.t.shape[1] + 1)]
    numbers = np.hstack([patterns.x[places], patterns.t[places]]).T.tolist()
    return headed([*leading_columns(run.plan, most, lang), *zip(names, numbers, strict=True)])
