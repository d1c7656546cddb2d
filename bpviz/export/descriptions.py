"""Titles, settings and column names that several formats use to describe a run."""

from bpviz.algebra.quantities import SETTING_SYMBOLS
from bpviz.algebra.tree import Quantity
from bpviz.arrays import Floats
from bpviz.engine.defaults import applies
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.summary import network_sentence
from bpviz.explain.values import TraceValues
from bpviz.explain.view import View
from bpviz.export.selection import Selection
from bpviz.locales import say
from bpviz.locales.numbers import plain_number
from bpviz.player.scenes import pattern_heading, row_heading

_NETWORK = ("hidden_activation", "output_activation", "loss")
_TRAINING = ("init", "bias", "batch_size", "order", "scaling", "train_fraction", "seed")
_IF_USED = ("l2", "validation_fraction", "patience")
_STOPPING = ("max_epochs", "target_error", "error_measure")


def error_curves(run: Run) -> dict[str, Floats]:
    """The error of each epoch, for each part of the data that has rows."""
    curves = run.curves()
    names = {"train": "error", "test": "test_error", "validation": "validation_error"}
    return {part: curves[name] for part, name in names.items() if name in curves}


def columns(net: NetworkShape) -> list[Quantity]:
    """The inputs, and then the targets."""
    return [*(net.out(0, i) for i in net.units(0)), *map(net.target, net.units(net.last))]


def pattern_title(values: TraceValues, view: View) -> str:
    trace, lang = values.trace, view.lang
    if values.net.columns.size > 1:
        return f"{say('export.span.epoch', lang, a=trace.epoch)}, {pattern_heading(values, lang)}"
    row = row_heading(values.run.data, trace.row, lang)
    return say("export.doc.pattern", lang, epoch=trace.epoch, pattern=trace.pattern, row=row)


def introduction(selection: Selection, view: View) -> str:
    lang = view.lang
    network = network_sentence(selection.run, lang)
    notation = say("export.doc.notation", lang, source=NOTATIONS[view.notation].source)
    return f"{selection.describe(lang)}. {network}. {notation}"


def rounding_note(view: View) -> str:
    return say(f"export.doc.rounding_{view.rounding}", view.lang, decimals=view.decimals)


def setting_name(name: str, view: View) -> str:
    """One that stands in the equations is named with the notation's symbol."""
    if name not in SETTING_SYMBOLS:
        return say(f"settings.label.{name}", view.lang)
    symbol = NOTATIONS[view.notation].symbols.get(name, SETTING_SYMBOLS[name])
    return say(f"steps.setting.{name}", view.lang, symbol=symbol)


def settings_in_words(run: Run, view: View) -> dict[str, str]:
    """Each setting's value as text. Those that are switched off are left out."""
    settings, lang = run.settings, view.lang
    texts = {}
    used = (name for name in _IF_USED if getattr(settings, name))
    rule = settings.update_rule
    learning = ["optimizer"] * (settings.optimizer != Settings.optimizer.default) + [*rule.fields]
    learning += ["series_as"] * bool(run.data.window)
    learning += ["split"] * settings.in_order
    names = (*_NETWORK, *learning, *_TRAINING, *used, *_STOPPING)
    for name in (name for name in names if rule.uses(name) and applies(name, run.data)):
        value = getattr(settings, name)
        if isinstance(value, str):
            texts[name] = say(f"settings.option.{value}", lang)
        else:
            texts[name] = str(value) if name == "seed" else plain_number(value, lang)
    if run.plan.first_weights.method == "given":
        texts["init"] = say("export.doc.given", lang)
    if settings.scaling == "minmax":
        low, high = (plain_number(end, lang) for end in settings.scale_range)
        texts["scaling"] += f" [{low}; {high}]"
    return texts
