"""A study in words: its names, its numbers and its verdict."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from bpviz.algebra.quantities import SETTING_SYMBOLS
from bpviz.engine.settings import Settings
from bpviz.explain.summary import IN_PERCENT, score_text
from bpviz.explain.view import View
from bpviz.fields import Interval, Layers
from bpviz.locales import say
from bpviz.locales.numbers import plain_number, with_decimal_mark
from bpviz.studies.design import Design
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Comparison, Row, Trial
from bpviz.studies.significance import Spread

MARKS = {"max_epochs": "†", "diverged": "‡"}
MOST_NAMED = 12  # rows in one sentence; the table marks them all
MOST_PAIRS_NAMED = 3


def setting_name(name: str, lang: str) -> str:
    return say(f"settings.label.{'units' if name == 'hidden' else name}", lang)


def short_name(name: str, lang: str) -> str:
    return SETTING_SYMBOLS.get(name) or setting_name(name, lang)


def setting_text(name: str, value: Any, lang: str) -> str:
    field = Settings.fields[name]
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
    if len(rows) > MOST_PAIRS_NAMED and len(rows[0].condition.values) == 2:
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
    if found.best:
        best = row_label(found.best, lang)
        mean = value_text(measure, found.best.spread(measure).mean, view)
        sentences.append(say("studies.verdict.best", lang, best=best, mean=mean))
        if not found.worse:
            sentences.append(say("studies.verdict.all_tied", lang))
        elif not found.tied:
            sentences.append(say("studies.verdict.none_tied", lang))
        else:
            sentences.append(say("studies.verdict.tied", lang, rows=row_list(found.tied, lang)))
            sentences.append(say("studies.verdict.worse", lang, rows=row_list(found.worse, lang)))
    else:
        sentences.append(say("studies.verdict.too_few", lang))
    if found.broken:
        sentences.append(say("studies.verdict.broken", lang, rows=row_list(found.broken, lang)))
    return sentences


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
    return say(
        "studies.shared_if_used" if "optimizer" in design.varied else "studies.shared",
        lang,
        data=say(f"datasets.title.{(data.name or 'own').partition(':')[0]}", lang),
        rows=len(data),
        first=str(design.seeds[0]),
        last=str(design.seeds[-1]),
        settings=settings_text(design.fixed_settings, lang),
    )
