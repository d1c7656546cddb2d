"""A study in words: its names, its numbers and its verdict."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from bpviz.algebra.quantities import SETTING_SYMBOLS
from bpviz.explain.preparation import row_label as period_label
from bpviz.explain.summary import IN_PERCENT, score_text
from bpviz.explain.view import View
from bpviz.fields import Interval, Layers
from bpviz.locales import say
from bpviz.locales.numbers import GROUPED, amount, plain_number, with_decimal_mark
from bpviz.studies.design import Design
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Comparison, Row, Trial
from bpviz.studies.significance import Spread
from bpviz.studies.varied_values import field_of

MARKS = {"max_epochs": "†", "diverged": "‡"}
MOST_NAMED = 12  # rows in one sentence; the table marks them all
MOST_PAIRS_NAMED = 3


def setting_name(name: str, lang: str) -> str:
    if name == "window":
        return say("studies.window", lang)
    return say(f"settings.label.{'units' if name == 'hidden' else name}", lang)


def short_name(name: str, lang: str) -> str:
    return SETTING_SYMBOLS.get(name) or setting_name(name, lang)


def setting_text(name: str, value: Any, lang: str) -> str:
    field = field_of(name)
    if name == "optimizer":  # its full name would crowd a table
        return str(value)
    if isinstance(value, str):
        return say(f"settings.option.{value}", lang)
    if isinstance(field, Interval):
        return " … ".join(plain_number(end, lang) for end in value)
    return field.write(value) if isinstance(field, Layers) else plain_number(value, lang)


def settings_text(values: dict[str, Any], lang: str) -> str:
    return " · ".join(
        f"{short_name(name, lang).lower()} = {setting_text(name, value, lang)}"
        for name, value in values.items()
    )


def row_label(row: Row, lang: str) -> str:
    return settings_text(dict(row.condition.values), lang)


def row_list(rows: Sequence[Row], lang: str) -> str:
    """As in α = 0.1; 0.3, with semicolons because a comma may be a decimal one."""
    if len(rows) > MOST_PAIRS_NAMED and len(rows[0].condition.values) > 1:
        return say("studies.verdict.in_table", lang, count=len(rows))
    labels = [row_label(row, lang) for row in rows[:MOST_NAMED]]
    if rows and len(rows[0].condition.values) == 1:
        labels[1:] = [label.partition(" = ")[2] for label in labels[1:]]
    if len(rows) > MOST_NAMED:
        labels.append(say("studies.verdict.more", lang, count=len(rows) - MOST_NAMED))
    return "; ".join(labels)


def score_name(score: str, lang: str) -> str:
    return say("studies.column.epochs" if score == "epochs" else f"run.score.{score}", lang)


def measure_name(measure: Measure, lang: str) -> str:
    name = score_name(measure.score, lang)
    name += " (%)" if measure.score in IN_PERCENT else ""
    return f"{name}, {say(f'studies.part.{measure.part}', lang)}" if measure.part else name


def value_text(measure: Measure, value: float, view: View) -> str:
    if math.isnan(value):
        return "–"
    if measure.score == "epochs":
        return plain_number(int(value) if value.is_integer() else round(value, 1), view.lang)
    if measure.score == "seconds":
        return with_decimal_mark(f"{value:.{4 if value < 0.1 else 2}f}", view.lang)
    if abs(value) >= GROUPED and measure.score not in IN_PERCENT:  # its decimals would be noise
        return amount(value, view.decimals, view.lang, places=0)
    return score_text(measure.score, value, view)


def cell_text(measure: Measure, value: float, view: View) -> str:
    """Without the % sign, which a table has in its title."""
    return value_text(measure, value, view).removesuffix("%")


def interval_text(measure: Measure, spread: Spread, view: View) -> str:
    if math.isnan(spread.low):
        return "–"
    return f"{cell_text(measure, spread.low, view)} … {cell_text(measure, spread.high, view)}"


def verdict(measure: Measure, found: Comparison, view: View) -> list[str]:
    """Which settings cannot be told apart from the best, in plain words."""
    lang, sentences = view.lang, []
    if found.best and not found.p:
        spread = found.best.spread(measure)
        mean, low, high = (value_text(measure, x, view) for x in (spread.mean, *spread[2:]))
        sentences.append(say("studies.verdict.alone", lang, mean=mean, low=low, high=high))
    elif found.best:
        sentences.append(_winner(measure, found.best, view))
        if not found.worse:
            sentences.append(say("studies.verdict.all_tied", lang))
        elif not found.tied:
            sentences.append(say("studies.verdict.none_tied", lang))
        else:
            sentences.append(say("studies.verdict.tied", lang, rows=row_list(found.tied, lang)))
            sentences.append(say("studies.verdict.worse", lang, rows=row_list(found.worse, lang)))
        sentences += _seeming_contradictions(measure, found, view)
    else:
        sentences.append(say("studies.verdict.too_few", lang))
    if found.broken:
        sentences.append(say("studies.verdict.broken", lang, rows=row_list(found.broken, lang)))
    return sentences


def _winner(measure: Measure, best: Row, view: View) -> str:
    facts = {"best": row_label(best, view.lang), "mean": _mean_text(measure, best, view)}
    if measure.part == "validation" and best.condition.scored_rows["test"]:
        test = _mean_text(measure.on_test_rows, best, view)
        return say("studies.verdict.picked", view.lang, test=test, **facts)
    return say("studies.verdict.best", view.lang, **facts)


def _seeming_contradictions(measure: Measure, found: Comparison, view: View) -> list[str]:
    """Why a row that looks worse than another is not called so, or one that looks better lost."""
    assert found.best
    lang, sentences = view.lang, []
    if found.unsteady:
        rows = row_list(found.unsteady, lang)
        sentences.append(say("studies.verdict.unsteady", lang, rows=rows))
    if measure.part == "validation":
        test = measure.on_test_rows
        top = max([found.best, *found.p], key=lambda row: row.merit(test))
        mean = _mean_text(test, top, view)
        if found.best.condition.scored_rows["test"] and mean != _mean_text(test, found.best, view):
            row = row_label(top, lang)
            sentences.append(say("studies.verdict.better_on_test", lang, row=row, mean=mean))
    return sentences


def _mean_text(measure: Measure, row: Row, view: View) -> str:
    return value_text(measure, row.spread(measure).mean, view)


def trials_title(design: Design, measure: Measure, lang: str) -> str:
    key = "studies.each_fold" if design.has_folds else "studies.each_trial"
    return say(key, lang, measure=measure_name(measure, lang))


def method(design: Design, lang: str) -> str:
    """How the rows were shared out and compared."""
    sentences = [say("studies.how.trials", lang)]
    if design.has_folds:
        kind = "forward" if design.conditions[0].settings.in_order else "stratified"
        sentences = [say(f"studies.how.{kind}", lang, count=design.trials)]
        sentences.append(say("studies.how.overlap", lang))
    if "window" in design.varied:
        sentences.append(say("studies.how.windows", lang))
    if len(design.conditions) > 1:
        sentences.append(say("studies.method", lang))
    return " ".join([*sentences, say("studies.how.spread", lang)])


def _test_rows(design: Design, lang: str) -> str:
    """A sentence to add, if every trial has the same test rows."""
    data = design.conditions[0].experiment.data
    if design.has_folds or not data.test_rows or "train_fraction" in design.varied:
        return ""
    first, last = (period_label(data, int(row)) for row in data.chosen_test[[0, -1]])
    key = "studies.test_periods" if data.window else "studies.test_rows"
    return " " + say(key, lang, count=len(data.chosen_test), first=first, last=last)


def mark_notes(trials: Sequence[Trial], lang: str) -> list[str]:
    counts = Counter(trial.stop_reason for trial in trials)
    return [
        f"{mark} {say(f'studies.note.{reason}', lang, count=counts[reason], total=len(trials))}"
        for reason, mark in MARKS.items()
        if counts[reason]
    ]


def description(design: Design, lang: str) -> str:
    """The data, the seeds, and the settings that all trials share."""
    data = design.experiment.data
    by_min_max = any(condition.settings.scaling == "minmax" for condition in design.conditions)
    shared = {
        name: value
        for name, value in design.fixed_settings.items()
        if (name != "decision" or data.classes) and (name != "scale_range" or by_min_max)
    }
    return say(
        "studies.shared_if_used" if "optimizer" in design.varied else "studies.shared",
        lang,
        data=say(f"datasets.title.{(data.name or 'own').partition(':')[0]}", lang),
        rows=len(data) + data.window,
        first=str(design.seeds[0]),
        last=str(design.seeds[-1]),
        settings=settings_text(shared, lang),
    ) + _test_rows(design, lang)
