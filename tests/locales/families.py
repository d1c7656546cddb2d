"""What can stand for the * in a key that reading the code does not settle."""

from dataclasses import replace
from functools import cache
from typing import get_args
from unittest.mock import patch

import numpy as np

import bpviz
from bpviz import locales
from bpviz.algebra.quantities import SETTING_SYMBOLS
from bpviz.data.builtin import BUILT_IN
from bpviz.data.reading.text_files import SEPARATORS
from bpviz.data.split import Split
from bpviz.engine.update_rule import RULES
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import Columns, NetworkShape, ScalingForm
from bpviz.explain.sentences import sentence
from bpviz.explain.steps import cells, chapter_steps, shown_steps
from bpviz.explain.symbols import Symbols
from bpviz.explain.typeset import work_out
from bpviz.explain.view import View
from bpviz.export import FORMATS
from bpviz.fields import Choice
from bpviz.insight.confusion import class_scores
from bpviz.lessons import lessons
from bpviz.practice.exercises import LEVELS
from bpviz.practice.feedback import Tutor
from bpviz.practice.homework import WAYS
from bpviz.practice.marks import CREDITED, FIRST_WEIGHTS, SLIP
from bpviz.practice.method import Method
from bpviz.practice.mistakes import MISTAKES
from bpviz.practice.programs.bugs import NAMES
from bpviz.sources.examples import EXAMPLES
from bpviz.workspace.entries import Origin
from bpviz.workspace.tables import ROLES

SETTINGS = bpviz.Settings.fields
CHOICES = {name: field.options for name, field in SETTINGS.items() if isinstance(field, Choice)}
STOPS = ("target_error", "max_epochs", "diverged", "early_stopping", "interrupted")
STOPS += ("min_grad", "damping_max")
VERDICTS = (*CREDITED, "wrong", "no_working", "unanswered", "unreadable")
DATA_SETS = (*BUILT_IN, *EXAMPLES, "own")

FAMILIES = {
    "chapter.result.*": ("recognition_rate", "rmse"),
    "chapter.table.scores_*": ("recognition_rate", "rmse"),
    "chapter.scaling.*": CHOICES["scaling"],
    "code.fix.*": MISTAKES.keys() & NAMES,
    "code.layout.*": (
        *("patterns_rows", "patterns_columns", "weights_in_out", "weights_out_in"),
        *("bias_separate", "bias_none", "bias_first", "bias_last"),
        *("targets_given", "targets_from_0", "targets_from_1"),
        *("unrolled_by_columns", "unrolled_by_rows", "stepped"),
    ),
    "code.output_if.*": ("averaged", "summed"),
    "code.right_if.*": ("averaged", "summed"),
    "code.loss.*": ("same", "half", "whole", "mean", "half_mean", "per_output"),
    "data.*": ("target", "sheet", "header_row", "decimal_mark", "date_order"),
    "data.role.*": (*ROLES, "time"),
    "data.row_is.*": ("header", "data", "skipped", "incomplete"),
    "data.baseline.*": ("naive", "majority", "mean"),
    "data.series_as.*": CHOICES["series_as"],
    "data.split.*": ("classes", "numbers", "series", "dated", "in_order", "chosen"),
    "data.scaling.*": CHOICES["scaling"],
    "datasets.credit.*": DATA_SETS,
    "datasets.title.*": DATA_SETS,
    "export.doc.rounding_*": View.rounding.options,
    "export.format.*": [ending[1:] for ending in FORMATS],
    "holdout.way.*": ("share", "last", "from", "file", "saved"),
    "jobs.doing.*": ("reading", "checking", "gradients", "marking", "predicting"),
    "lessons.fact.*": {fact for lesson in lessons().values() for fact in lesson.table},
    "lessons.sheet.note.*": View.notation.options,
    "paper.claim.*": (
        *("alpha_epochs", "alpha_rate", "alpha_best", "momentum_rate", "momentum_best"),
        *("hidden_epochs", "hidden_error", "hidden_rate", "hidden_best", "learns"),
    ),
    "paper.verdict.*": ("supported", "partly", "unsupported", "contradicted"),
    "player.heading.*": ("weights", "stop", "predict"),
    "player.test.*": ("error", "reached", "epoch", "min_grad", "damping", "patience", "rose"),
    "player.verdict.*": STOPS,
    "practice.advice.*": (*MISTAKES, *NAMES, SLIP, FIRST_WEIGHTS),
    "practice.mistake.*": (*MISTAKES, *NAMES, SLIP, FIRST_WEIGHTS, "several", "unexplained"),
    "practice.page.help_*": range(4),
    "practice.page.level_*": (*LEVELS, "own"),
    "share.type.as_*": WAYS,
    "practice.remark.*": set(VERDICTS) - {"wrong"},
    "practice.verdict.*": VERDICTS,
    "reading.separator.*": range(len(SEPARATORS)),
    "reading.skipped.*": ("note", "total", "sums", "whole", "below", "hidden", "chosen", "counts"),
    "reading.target.*": ("name", "labels", "sorted", "market", "weather", "last", "unclear"),
    "reading.why.*": (
        *("id", "date", "empty", "mostly_empty", "constant", "names"),
        *("chosen", "series", "hidden", "copy", "gappy"),
    ),
    "run.measure.*": CHOICES["error_measure"],
    "run.part.*": (*Split._fields, "all"),
    "run.score.*": ("recognition_rate", "mse", "rmse", "mae", "mape", "r2"),
    "run.stop.*": (*STOPS, "reached"),
    "settings.help.*": SETTINGS,
    "settings.label.*": SETTINGS,
    "settings.notation.*": View.notation.options,
    "settings.option.*": {"all", *(option for options in CHOICES.values() for option in options)},
    "steps.setting.*": SETTING_SYMBOLS,
    "steps.phase.*": (
        "weights",
        "scaling",
        "forward",
        "error",
        "backward",
        "update",
        "stop",
        "jacobian",
    ),
    "studies.column.*": (
        "seconds",
        "epochs",
        "recognition_rate",
        "mean",
        "sd",
        "interval",
        "standing",
        "validation",
        "test",
    ),
    "studies.fixed.*": ("no_series", "folds", "test_rows"),
    "studies.part.*": Split._fields,
    "train.*": class_scores(np.eye(2, dtype=int))._fields,
    "train.pick.*": ("across", "up", "target", "layer", "units", "part"),
    "train.stop.*": STOPS,
    "workspace.title.*": set(get_args(Origin)) - {"built_in", "table", "file"},
}
# Keys that the code could put together, but for a condition that the reading does not follow
NEVER_ASKED = {"data.task"}


def family(pattern, place):
    if pattern in FAMILIES:
        return [pattern.replace("*", str(part)) for part in FAMILIES[pattern]]
    explained = pattern.startswith(("steps.", "practice.hint."))
    assert explained, f"{place}: say in FAMILIES what the * of {pattern} can be"
    return keys_of_the_steps()


def built_in_words():
    for name in BUILT_IN:
        data = bpviz.load(name)
        yield from (*data.input_names, *data.target_names, *(data.classes or ()))


def shapes():
    """One network, and others that between them have every option that picks a sentence."""
    settings = bpviz.Settings(max_epochs=1, l2=0.1, scale_range=(0.1, 0.9))
    net = NetworkShape.of(bpviz.train(bpviz.load("engel"), settings).plan)
    for name in ("hidden_activation", "loss", "bias", "init", "error_measure"):
        yield from (replace(net, **{name: option}) for option in CHOICES[name])
    for method in CHOICES["scaling"]:
        scaling = ScalingForm(method, (False, True), stretched=True)
        yield replace(net, sizes=(2, 2, 2, 1), input_scaling=scaling)
        varying = ScalingForm(method, (False,), stretched=True)
        yield replace(net, as_changes=True, input_scaling=varying, target_scaling=varying)
    yield replace(net, loss="cross_entropy", output_activation="softmax", saturated=True)
    yield from (replace(net, init="given"), replace(net, state=()))
    yield from (replace(net, batched=True, ends_batch=ends) for ends in (False, True))
    yield replace(net, batched=True, columns=Columns(2, range(1, 3)))
    for name in ("rmsprop", "adam"):
        yield replace(net, optimizer=name, state=RULES[name].carries)
    for name, rule in RULES.items():
        if rule.by_epoch:
            own = replace(net, optimizer=name, state=rule.carries, batched=True, has_l2=False)
            cases = [(), ("first", "restarted"), ("restarted", "fell"), ("rejected",)]
            yield from (replace(own, case=case) for case in cases)


@cache
def keys_of_the_steps():
    """Which sentence a step gets depends on much, so every step is said, and the keys are noted."""
    nets = list(shapes())
    views = [View(notation=n) for n in View.notation.options if n != "siang"]  # the δ rule's words
    views.append(View(detail="weight"))
    with patch.object(locales, "_entry", wraps=locales._entry) as look_up:
        for net, view in ((net, view) for net in nets for view in views):
            worked, method = equations(net, view.notation), Method(net, view.notation)
            for chapter in ("weights", "scaling", "pattern", "stop"):
                for step, _ in shown_steps(chapter, net, view):
                    sentence(step, net, view)
                for step, _ in chapter_steps(chapter, net, view):
                    result = worked.result(cells(step, net)[-1])
                    work_out(result, worked, Symbols(net, view), lambda *_: "0")
            for _, line in method.lines():
                Tutor(method, None, view).hint(line)
    return {call.args[0] for call in look_up.call_args_list}
