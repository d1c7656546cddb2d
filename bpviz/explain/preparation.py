"""What was done to the data before training, as tables for a reader."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bpviz.arrays import Ints
from bpviz.data.dataset import Dataset, headed
from bpviz.data.scaling import Scaling
from bpviz.data.series import period_labels
from bpviz.engine.defaults import applies
from bpviz.engine.plan import Plan
from bpviz.engine.settings import Settings
from bpviz.errors import quoted, some
from bpviz.locales import say
from bpviz.locales.numbers import MINUS, int_if_whole, plain_number

Columns = dict[str, list[str]]
DIGITS = 8  # enough to repeat the scaling on a calculator


def short_number(value: float, lang: str) -> str:
    return plain_number(float(f"{value:.{DIGITS}g}"), lang)


def formula(scaling: Scaling, column: int, letter: str, lang: str) -> str:
    """The scaled value, with this column's own numbers."""
    if scaling.method == "none":
        return f"{letter}′ = {letter}"
    origin, spread = float(scaling.origin[column]), float(scaling.spread[column])
    divisor = short_number(spread, lang)
    if scaling.method == "minmax" and not scaling.constant[column]:
        divisor = _less(short_number(origin + spread, lang), origin, lang)
    text = f"{_less(letter, origin, lang)} / {divisor}"
    if scaling.high - scaling.low != 1:
        text = f"{short_number(scaling.high - scaling.low, lang)} × {text}"
    return f"{letter}′ = " + (
        f"{short_number(scaling.low, lang)} + {text}" if scaling.low else text
    )


def formula_back(scaling: Scaling, column: int, lang: str) -> str:
    """The output y′ in the target's own units."""
    text = _less("y′", scaling.low, lang) if scaling.low else "y′"
    if scaling.high - scaling.low != 1:
        text += f" / {short_number(scaling.high - scaling.low, lang)}"
    origin, spread = (short_number(part[column], lang) for part in (scaling.origin, scaling.spread))
    return f"y = {origin} + {text} × {spread}"


def _less(text: str, number: float, lang: str) -> str:
    return f"({text} {'+' if number < 0 else MINUS} {short_number(abs(number), lang)})"


def scaling_table(plan: Plan, lang: str) -> Columns:
    data, patterns = plan.experiment.data, plan.patterns
    targets = [data.spell(name, lang) for name in data.target_names]
    inputs = targets if data.window else [data.spell(name, lang) for name in data.input_names]
    rows = [(name, formula(patterns.input_scaling, n, "x", lang)) for n, name in enumerate(inputs)]
    if patterns.as_changes:
        rows = _as_changes(plan, targets[0], lang)
    elif patterns.target_scaling.method != "none":
        for k, name in enumerate(targets):
            there = formula(patterns.target_scaling, k, "t", lang)
            back = formula_back(patterns.target_scaling, k, lang)
            rows.append((say("data.as_target", lang, name=name), there))
            rows.append((say("data.scaled_back", lang, name=name), back))
    for place, name in enumerate(data.classes or ()):
        code = patterns.only(np.flatnonzero(data.labels[patterns.rows] == place)[:1]).t.ravel()
        written = ("; " if lang == "id" else ", ").join(short_number(value, lang) for value in code)
        rows.append((say("data.as_class", lang, name=data.spell(name, lang)), f"t = ({written})"))
    return _columns(rows, ("data.column", "data.formula"), lang)


def _as_changes(plan: Plan, name: str, lang: str) -> list[tuple[str, str]]:
    scaling, last = plan.patterns.target_scaling, say("data.last_value", lang)
    back = "y′" if scaling.method == "none" else formula_back(scaling, 0, lang).partition("= ")[2]
    return [
        (say("data.as_change", lang, name=name), f"d = x {MINUS} {last}"),
        (say("data.change_scaled", lang), formula(scaling, 0, "d", lang)),
        (say("data.scaled_back", lang, name=name), f"y = {back} + {last}"),
    ]


def series_sentence(plan: Plan, lang: str) -> str | None:
    window = plan.experiment.data.window
    return say(f"data.series_as.{plan.settings.series_as}", lang) if window else None


def split_sentences(plan: Plan, lang: str) -> list[str]:
    """How the rows were shared out, and any class that this left with nothing to learn from."""
    data, split = plan.experiment.data, plan.patterns.split
    kind = "classes" if data.classes else "numbers"
    if plan.settings.in_order:
        kind = "series" if data.window else "dated" if data.time_order else "in_order"
    kind = "chosen" if data.test_rows else kind
    sentences = [say(f"data.split.{kind}", lang, count=len(split.test))]
    if len(split.validation):
        sentences.append(say("data.split.validation", lang))
    unseen = np.setdiff1d(data.labels, data.labels[split.train]).tolist()
    if data.classes and unseen:
        names = some([quoted(data.spell(data.classes[place], lang)) for place in unseen])
        sentences.append(say("data.split.unseen", lang, classes=names))
    return sentences


def split_table(plan: Plan, lang: str) -> Columns:
    """The rows in each part: by class, or for a series with the periods that they span."""
    data = plan.experiment.data
    classes = [data.spell(name, lang) for name in data.classes or ()]
    heads = [*classes, say("data.rows", lang), *[say("data.period", lang)] * bool(data.window)]
    table = {" ": heads}
    for part, rows in plan.patterns.split._asdict().items():
        if len(rows):
            counts = np.bincount(data.labels[rows], minlength=len(classes))[: len(classes)].tolist()
            cells = [plain_number(count, lang) for count in (*counts, len(rows))]
            if data.window:
                cells.append(" – ".join(row_label(data, int(row)) for row in rows[[0, -1]]))
            table[say(f"run.part.{part}", lang)] = cells
    return table


def row_label(data: Dataset, row: int) -> str:
    """A row, from 0, by its number, or by the period of its target."""
    return period_labels(data.calendar, row + data.window, row + data.window + 1)[0]


def settings_table(plan: Plan, lang: str) -> Columns:
    """The settings that differ from Kholis's, and who decided them."""
    rows, usual, rule = [], Settings(), plan.settings.update_rule
    of_rule = {*rule.defaults, *rule.defaults_under(plan.settings)}
    for name in plan.settings.in_use():
        differs = getattr(plan.settings, name) != getattr(usual, name)
        if differs and applies(name, plan.experiment.data):
            source = "you" if name in plan.experiment.settings.chosen else "data"
            source = "optimizer" if source == "data" and name in of_rule else source
            values = (_setting(settings, name, lang) for settings in (plan.settings, usual))
            rows.append(
                (say(f"settings.label.{name}", lang), *values, say(f"data.by.{source}", lang))
            )
    return _columns(rows, ("data.setting", "data.in_use", "data.usual", "data.set_by"), lang)


def _setting(settings: Settings, name: str, lang: str) -> str:
    value = getattr(settings, name)
    if isinstance(value, str):
        return say(f"settings.option.{value}", lang)
    parts = value if isinstance(value, tuple) else (value,)
    return ("x" if name == "hidden" else " … ").join(plain_number(part, lang) for part in parts)


def patterns_table(plan: Plan, most: int, lang: str) -> Columns:
    """The first rows in the user's units, each with the part that it belongs to."""
    data = plan.experiment.data
    columns = leading_columns(plan, np.arange(len(data))[:most], lang)
    for feature in data.features:
        block = data.inputs[:most, feature.inputs]
        if feature.categories:
            cells = [feature.categories[n] for n in block.argmax(axis=1)]
        else:
            cells = [plain_number(int_if_whole(value), lang) for value in block[:, 0].tolist()]
        columns.append((data.spell(feature.name, lang), cells))
    for name, values in zip(data.target_names, data.targets[:most].T.tolist(), strict=True):
        cells = [
            data.spell(data.classes[int(value)], lang)
            if data.classes
            else plain_number(int_if_whole(value), lang)
            for value in values
        ]
        columns.append((data.spell(name, lang), cells))
    return headed(columns)


def leading_columns(plan: Plan, rows: Ints, lang: str) -> list[tuple[str, list[Any]]]:
    """Each row's number or period, and its part."""
    data = plan.experiment.data
    parts = np.empty(len(data), object)
    for part, own in plan.patterns.split._asdict().items():
        parts[own] = say(f"run.part.{part}", lang)
    labels = [row_label(data, row) for row in rows.tolist()]
    return [
        (say("data.period" if data.window else "data.row", lang), labels),
        *data.known_by(rows, lang),
        (say("data.part", lang), list(parts[rows])),
    ]


def _columns(rows: Sequence[Sequence[str]], keys: Sequence[str], lang: str) -> Columns:
    return {say(key, lang): [row[n] for row in rows] for n, key in enumerate(keys)}
