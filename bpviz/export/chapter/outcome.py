"""The chapter's second half: the training, the scores, every test row and the forecast."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.compact import rows_of
from bpviz.data.dataset import headed
from bpviz.engine.predictor import Predictor, class_places
from bpviz.engine.run import Run
from bpviz.engine.scores import Scores, judged_part
from bpviz.explain.boxes import as_text
from bpviz.explain.fit import network_mse
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.preparation import row_label
from bpviz.explain.score_tables import score_rows
from bpviz.explain.summary import (
    IN_PERCENT,
    forecast_rows,
    headline_score,
    naive_sentence,
    score_text,
    stop_sentence,
    zeros_sentence,
)
from bpviz.explain.symbols import Symbols
from bpviz.export import pictures
from bpviz.export.blocks import Block, Paragraph
from bpviz.export.chapter import figures
from bpviz.export.chapter.parts import Columns, Room, Section, Voice, capital
from bpviz.insight.confusion import class_scores, confusion_matrix
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape

Headed = list[tuple[str, Sequence[Any]]]


def sections(
    run: Run, voice: Voice, room: Room, ahead: int | None, preface: str
) -> Iterator[Section]:
    """A study's `preface` says which of its runs this is."""
    say, predictor = voice.say, Predictor(run.plan, run.weights)
    training = voice.text(preface, stop_sentence(run, voice.view))
    if run.stop_reason == "diverged":
        training += voice.text(say("chapter.diverged"))
    else:
        row = {say("chapter.column.architecture"): [network_shape(run.plan.sizes)]}
        columns = architecture_columns([(run.epochs, network_mse(predictor), run.scores)], voice)
        training.append(voice.table(say("chapter.table.architecture"), {**row, **columns}))
        training += voice.text(say("chapter.network_scale") * (not preface))
    if run.settings.loss == "squared" and run.settings.error_measure == "mean":
        training += voice.text(say("chapter.half_mse"))
    training += filter(None, [pictures.error_curve(run, voice.view)])
    yield Section(say("chapter.heading.training"), training)
    if run.stop_reason == "diverged":
        return
    scores = [*_scores(run, predictor, voice), *figures.of_the_fit(predictor, voice)]
    yield Section(say("chapter.scores"), scores)
    answers = _answers(run, predictor, voice, room)
    yield Section(say("chapter.answers"), answers, say("chapter.sheet.answers"))
    if run.data.window:
        yield Section(say("chapter.heading.forecast"), _forecast(predictor, ahead, voice))


def architecture_columns(
    rows: Sequence[tuple[float, Mapping[str, float | None], Scores]], voice: Voice
) -> Columns:
    """From each row's epochs, `network_mse` and scores: what theses set beside an architecture."""
    say, (epochs, errors, scores) = voice.say, zip(*rows, strict=True)
    name = "mape" if any("mape" in own for own in scores) else "recognition_rate"
    tested = any(of_parts.get("test") is not None for own in scores for of_parts in own.values())
    parts = ["train", *["test"] * tested]
    columns: dict[str, Sequence[Any]] = {say("studies.column.epochs"): epochs}
    for part in parts:
        title = say("chapter.column.mse", part=Message(f"run.part.{part}"))
        columns[title] = [own.get(part) for own in errors]
    title = say(f"chapter.column.{name}", part=Message(f"run.part.{parts[-1]}"))
    return columns | {title: [own.get(name, {}).get(parts[-1]) for own in scores]}


def appendix(run: Run, voice: Voice, room: Room) -> Iterator[Section]:
    say, net = voice.say, NetworkShape.of(run.plan)
    blocks: list[Block] = []
    for key, weights in (("first", run.plan.first_weights.matrices), ("final", run.weights)):
        for layer, matrix in enumerate(weights, start=1):
            shown = max(1, room.cells // matrix.shape[1])
            name, columns = _weights(net, matrix[:shown], layer, voice)
            blocks.append(voice.table(say(f"chapter.table.{key}_weights", matrix=name), columns))
            blocks += voice.cut_short(shown, len(matrix))
    yield Section(say("chapter.sheet.weights"), blocks, say("chapter.sheet.weights"))
    if net.before_scaling(0):
        shown = room.rows_of(2 + run.plan.sizes[0] + run.plan.sizes[-1])
        title = say("chapter.table.scaled")
        table = voice.table(title, _scaled(run, voice, shown))
        more = voice.cut_short(shown, len(run.data))
        yield Section(title, [table, *more], say("chapter.sheet.scaled"))


def confusion_table(predictor: Predictor, lang: str) -> Columns:
    """One row an actual class, on the rows that the run is judged by."""
    data, plan = predictor.data, predictor.plan
    classes = [data.spell(name, lang) for name in data.classes or ()]
    rows = plan.patterns.rows[plan.patterns.part(judged_part(plan))]
    answered = class_places(predictor.outputs(rows_of(data.inputs, rows)), plan.settings)
    counts = confusion_matrix(data.labels[rows], answered, len(classes))
    answers = classes + [say("train.undecided", lang)] * bool(counts[:, -1].any())
    columns: Headed = [(say("train.actual", lang), classes)]
    columns += zip(answers, counts.T.tolist(), strict=False)
    for name, values in class_scores(counts)._asdict().items():
        shares = [None if math.isnan(value) else value for value in values.tolist()]
        columns.append((say(f"train.{name}", lang), shares))
    return headed(columns)


def _scores(run: Run, predictor: Predictor, voice: Voice) -> Iterator[Block]:
    say, lang, part = voice.say, voice.lang, judged_part(run.plan)
    on, name = Message(f"studies.part.{part}"), headline_score(run)
    found = {score: score_text(score, run.scores[score][part], voice.view) for score in run.scores}
    told = say(f"chapter.result.{name}", part=on, **found)
    yield from voice.text(told, naive_sentence(run, lang), zeros_sentence(run, lang))
    rows = score_rows(run, lang)
    errors = {say(f"run.part.{part}"): mse for part, mse in network_mse(predictor).items()}
    columns: dict[str, Sequence[Any]] = {
        capital(say("data.part")): [capital(row) if row in errors else row for row in rows],
        say("chapter.column.network_mse"): [errors.get(row) for row in rows],
    }
    for score in run.scores:
        title = say(f"run.score.{score}") + " (%)" * (score in IN_PERCENT)
        columns[title] = [scores[score] for scores in rows.values()]
    yield voice.table(say(f"chapter.table.scores_{name}"), columns)
    if run.data.classes:
        yield Paragraph(say("train.read.confusion"), leads=True)
        yield voice.table(say("chapter.confusion", part=on), confusion_table(predictor, lang))


def _answers(run: Run, predictor: Predictor, voice: Voice, room: Room) -> list[Block]:
    data, say, lang = run.data, voice.say, voice.lang
    part, patterns = "all" if room.every_part else judged_part(run.plan), run.plan.patterns
    rows = np.sort(patterns.rows[patterns.part(part)])
    count, shown = len(rows), room.test_cells // (4 + 4 * run.plan.sizes[-1])
    rows = rows[:shown]
    outputs = predictor.outputs(rows_of(data.inputs, rows))
    columns = _leading(run, rows, voice, room.every_part)
    if data.classes:
        names = {n: data.spell(name, lang) for n, name in enumerate(data.classes)}
        actual, answered = data.labels[rows], class_places(outputs, run.settings)
        undecided = say("train.undecided")
        columns += [
            (say("data.target"), [names[n] for n in actual.tolist()]),
            (say("chapter.column.output"), [names.get(n, undecided) for n in answered.tolist()]),
            (
                say("chapter.column.largest") if outputs.shape[1] > 1 else "y",
                outputs.max(1).tolist(),
            ),
            (
                say("chapter.column.verdict"),
                [say("chapter.right" if same else "chapter.wrong") for same in actual == answered],
            ),
        ]
    for k, name in enumerate(() if data.classes else data.target_names):
        target, output = data.targets[rows, k], outputs[:, k]
        with np.errstate(all="ignore"):  # a target of 0 has no percentage
            shares = 100 * abs((target - output) / target)
        own = f"{data.spell(name, lang)}: " * (len(data.target_names) > 1)
        columns += [
            (own + say("data.target"), target.tolist()),
            (own + say("chapter.column.output"), output.tolist()),
            (own + say("chapter.column.miss"), (target - output).tolist()),
            (own + say("chapter.column.miss_share"), shares.tolist()),
        ]
    caption = say("chapter.table.answers", part=Message(f"studies.part.{part}"))
    return [voice.table(caption, headed(columns)), *voice.cut_short(shown, count)]


def _forecast(predictor: Predictor, ahead: int | None, voice: Voice) -> list[Block]:
    say = voice.say
    periods, coming, naive = zip(*forecast_rows(predictor, ahead), strict=True)
    told = say("chapter.forecast", count=len(periods), naive=voice.view.amount(naive[0]))
    columns = {capital(say("data.period")): periods, capital(say("data.forecast")): coming}
    caption = say("chapter.table.forecast", first=periods[0], last=periods[-1])
    picture = figures.forecast(predictor.data, np.array(coming), voice)
    return [Paragraph(told, leads=True), voice.table(caption, columns), picture]


def _leading(run: Run, rows: Ints, voice: Voice, with_part: bool) -> Headed:
    """By what the user knows each of these rows."""
    data, say = run.data, voice.say
    labels = [row_label(data, row) if data.window else row + 1 for row in rows.tolist()]
    columns: Headed = [(capital(say("data.period" if data.window else "data.row")), labels)]
    known_by = data.known_by(rows, voice.lang)
    # A count of the patterns would be taken for the sheet's rows, which the notes go by.
    columns = [*columns * (bool(data.window) or not known_by), *known_by]
    if with_part:
        parts = np.empty(len(data), object)
        for part, own in run.plan.patterns.split._asdict().items():
            parts[own] = say(f"run.part.{part}")
        columns.append((capital(say("data.part")), parts[rows].tolist()))
    return columns


def _weights(net: NetworkShape, matrix: Floats, layer: int, voice: Voice) -> tuple[str, Columns]:
    symbols, first = Symbols(net, voice.view), int(net.bias == "none")
    name = as_text(symbols(net.weight(layer, None, None)))
    sources = ["bias", *(as_text(symbols(net.out(layer - 1, n))) for n in net.units(layer - 1))]
    return name, {name: sources[first : len(matrix)]} | {
        as_text(symbols(net.out(layer, unit))): weights[first:].tolist()
        for unit, weights in enumerate(matrix.T, start=1)
    }


def _scaled(run: Run, voice: Voice, most: int) -> Columns:
    """As the network sees the rows, but in the data's own order."""
    data, patterns = run.data, run.plan.patterns
    places = np.argsort(patterns.rows)[:most]
    names = [data.spell(name, voice.lang) for name in data.input_names]
    outputs, target = patterns.t.shape[1], voice.say("data.target")
    names += [f"{target} {k}" if outputs > 1 else target for k in range(1, outputs + 1)]
    numbers = np.hstack([patterns.x[places], patterns.t[places]]).T.tolist()
    leading = _leading(run, patterns.rows[places], voice, with_part=True)
    return headed([*leading, *zip(names, numbers, strict=True)])
