"""The one form for a problem: its texts, and the experiment that they describe.

A draft holds only what was typed. All else shows the problem in use, as that is now.
"""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS, given_patterns
from bpviz.data.matlab_weights import from_matlab, to_matlab
from bpviz.engine.first_weights import count_weights
from bpviz.engine.plan import Experiment, Plan, make_plan, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.update_rule import UpdateRule
from bpviz.errors import InputError, quoted
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.view import View
from bpviz.export.descriptions import setting_name
from bpviz.fields import Whole
from bpviz.locales.numbers import network_shape, parse_number, with_decimal_mark
from bpviz.practice.exercises import MOST_PATTERNS, MOST_WEIGHTS
from bpviz.practice.typed_layers import blocks, join_blocks, read_layer
from bpviz.practice.typed_tables import INPUTS, TARGETS, Grid, Group, box_groups, table_key
from bpviz.sources.typed import read_typed, typed_weights, with_typed_patterns, write_typed

MOST_SHOWN_ROWS = 200
PATTERNS = Whole(1, 1, MOST_PATTERNS).named("patterns")
CHOICES = ("hidden_activation", "output_activation", "bias", "loss")
AS_TYPED = {"scaling": "none", "order": "given", "train_fraction": 1}
WAYS = BOXES, MATRICES, LAYERS, MATLAB = "boxes", "matrices", "layers", "matlab"

# By a setting's name, a box's or a table's key, "shape", "patterns", "way" or MATLAB.
# "own_patterns" is empty while the patterns stay those of the data.
Texts = Mapping[str, str]


def setting_names(texts: Texts) -> tuple[str, ...]:
    """Those that the form asks for. The optimizer's own are typed as numbers."""
    rule = _rule(texts)
    return "optimizer", *_numbers(texts), *CHOICES, *["batch_size"] * (not rule.by_epoch)


def _numbers(texts: Texts) -> list[str]:
    """`min_grad` only says when to stop, so it changes no line of a hand calculation."""
    rule = _rule(texts)
    return [name for name in rule.fields if name != "min_grad"] + ["l2"] * (not rule.by_epoch)


def _rule(texts: Texts) -> type[UpdateRule]:
    return Settings(optimizer=texts.get("optimizer", Settings.optimizer.default)).update_rule


def _written(settings: Settings, lang: str) -> dict[str, str]:
    texts = {name: str(getattr(settings, name)) for name in setting_names(settings.as_text())}
    return {name: with_decimal_mark(text.removesuffix(".0"), lang) for name, text in texts.items()}


def blank(texts: Texts, lang: str = "en") -> dict[str, str]:
    """What a new problem starts with. Every slide gives α, so that is empty."""
    rule = _rule(texts)
    usual = _written(Settings(optimizer=rule.name, momentum=0).replace(**rule.defaults), lang)
    return usual | {"shape": "2-2-1", "patterns": "1", "own_patterns": "yes", "alpha": ""}


def shown(typed: Texts, over: Plan | None, lang: str) -> dict[str, str]:
    """All the form's texts. The old problem's numbers go only where they still mean the same."""
    old = write_homework(over, lang, typed.get("bias")) if over else {}
    if over and typed.get("optimizer", old["optimizer"]) != old["optimizer"]:
        stale = {*_numbers(old), "batch_size"} - {"l2"}
        old = {name: text for name, text in old.items() if name not in stale}
    texts = blank({**old, **typed}, lang) | old
    if typed.get("output_activation") == "softmax":
        texts["loss"] = "cross_entropy"
    elif "output_activation" in typed and old.get("output_activation") == "softmax":
        texts["loss"] = Settings.loss.default
    with suppress(InputError):  # the form says so once it comes to the tables
        sizes = sizes_of({**texts, **typed})
        if over and sizes != over.sizes:
            gone = [MATLAB, *map(table_key, range(1, len(over.sizes)))]
            if not keeps_its_ends(sizes, over):
                gone += [table_key(INPUTS), table_key(TARGETS)]
                texts["patterns"], typed = "1", {**typed, "own_patterns": "yes"}
            texts = {name: text for name, text in texts.items() if name not in gone}
    return {**texts, **typed}


def keeps_its_ends(sizes: tuple[int, ...], plan: Plan) -> bool:
    return (sizes[0], sizes[-1]) == (plan.sizes[0], plan.sizes[-1])


def write_homework(plan: Plan, lang: str, bias: str | None = None) -> dict[str, str]:
    """The texts from which `read_homework` makes this problem. Drawn weights get four decimals."""
    first, data = plan.first_weights, plan.experiment.data
    texts = _written(plan.settings, lang) | {"shape": network_shape(plan.sizes)}
    texts["own_patterns"] = ""
    if data.task == "given" and len(data) <= MOST_SHOWN_ROWS:
        texts["own_patterns"] = "yes" if _is_as_typed(plan.settings) else ""
        texts[table_key(INPUTS)] = write_typed(data.inputs[:], lang)
        texts[table_key(TARGETS)] = write_typed(data.targets, lang)
        texts["patterns"] = str(len(data))
    weights = [m if first.method == "given" else m.round(4) for m in first.matrices]
    texts |= _weight_texts(weights, (bias or plan.settings.bias) != "none", lang)
    return texts | {MATLAB: to_matlab(first.matrices)}


def _weight_texts(weights: Sequence[Floats], with_bias: bool, lang: str) -> dict[str, str]:
    layers = enumerate(weights, start=1)
    return {table_key(n): write_typed(matrix[1 - with_bias :], lang) for n, matrix in layers}


def is_homework(experiment: Experiment) -> bool:
    """Whether the boxes hold all of it, so that it may well be a problem from a slide."""
    data, weights = experiment.data, experiment.weights
    if data.task != "given" or weights is None:
        return False
    small = len(data) <= MOST_PATTERNS and sum(matrix.size for matrix in weights) <= MOST_WEIGHTS
    return small and _is_as_typed(resolve(experiment))


def _is_as_typed(settings: Settings) -> bool:
    return settings == settings.replace(**AS_TYPED)


def sizes_of(texts: Texts) -> tuple[int, ...]:
    parts = re.split(r"[-–−x×:;,.\s]+", texts["shape"].strip().lower())
    if len(parts) < 3 or not all(re.fullmatch(r"[1-9][0-9]{0,3}", part) for part in parts):
        raise InputError("practice.homework.bad_shape", shape=quoted(texts["shape"]))
    inputs, *hidden, outputs = map(int, parts)
    if inputs > MAX_INPUTS or outputs > MAX_OUTPUTS:
        raise InputError("practice.homework.too_wide", inputs=MAX_INPUTS, outputs=MAX_OUTPUTS)
    return inputs, *Settings(hidden=hidden).hidden, outputs


def fits_boxes(texts: Texts) -> bool:
    many = bool(texts["own_patterns"]) and int(texts["patterns"]) > MOST_PATTERNS
    return not many and count_weights(sizes_of(texts)) <= MOST_WEIGHTS


def way_of(texts: Texts) -> str:
    way = texts.get("way", BOXES)
    return MATRICES if way == BOXES and not fits_boxes(texts) else way


def ways_for(texts: Texts, notation: str) -> list[str]:
    """Matrices are offered as the notation writes them, and in the way that is being used."""
    unusual = MATRICES if NOTATIONS[notation].derivation.in_matrices else LAYERS
    ways = WAYS if fits_boxes(texts) else WAYS[1:]
    return [way for way in ways if way != unusual or way == way_of(texts)]


def grids(texts: Texts) -> list[Grid]:
    """The patterns' two tables, if they are typed, and one for each layer's weights."""
    sizes, rows, top = sizes_of(texts), range(int(texts["patterns"])), int(texts["bias"] == "none")
    found = [Grid(INPUTS, "x", rows, sizes[0]), Grid(TARGETS, "t", rows, sizes[-1])]
    found = found if texts["own_patterns"] else []
    for layer, (sources, units) in enumerate(pairwise(sizes), start=1):
        name = "W" if layer == len(sizes) - 1 else "V" if len(sizes) == 3 else f"V{layer}"
        found.append(Grid(layer, name, range(top, sources + 1), units))
    return found


def _layers(texts: Texts) -> list[Grid]:
    return [grid for grid in grids(texts) if grid.table > 0]


def groups(texts: Texts, view: View) -> list[Group]:
    """The boxes to fill."""
    texts = {**blank(texts), **texts}
    sizes = sizes_of(texts)
    data = given_patterns(np.zeros((1, sizes[0])), np.zeros((1, sizes[-1])))
    settings = Settings(hidden=sizes[1:-1], bias=texts["bias"], **AS_TYPED)
    net = NetworkShape.of(make_plan(Experiment(data, settings)))
    return box_groups(net, PATTERNS.check(texts["patterns"]) if texts["own_patterns"] else 0, view)


def box_texts(texts: Texts) -> dict[str, str]:
    return {key: text for grid in grids(texts) for key, text in grid.boxes(texts).items()}


def change_way(typed: dict[str, str], over: Plan | None, lang: str, way: str) -> None:
    """What was typed in one way goes along to the next, as far as it can be read."""
    texts = shown(typed, over, lang)
    with suppress(InputError):
        if way_of(texts) == BOXES:
            for grid in grids(texts):
                grid.join_boxes(typed, texts)
        elif way_of(texts) == LAYERS:
            for grid in _layers(texts):
                join_blocks(grid, typed, texts)
        elif way_of(texts) == MATLAB and MATLAB in typed:
            weights = from_matlab(typed[MATLAB])
            typed["shape"] = network_shape([len(weights[0]) - 1, *(m.shape[1] for m in weights)])
            typed |= _weight_texts(weights, texts["bias"] != "none", lang)
            del typed[MATLAB]
        texts = shown(typed, over, lang)
        is_changed = any(table_key(grid.table) in typed for grid in _layers(texts))
        if way == MATLAB and is_changed and (matrices := _pasted_weights(texts)):
            typed[MATLAB] = to_matlab(matrices)
    typed["way"] = way


def read_homework(texts: Texts, view: View, over: Experiment | None = None) -> Experiment:
    """Raises InputError, which names the first box or row that is empty or not a number."""
    texts = {**blank(texts), **texts}
    sizes, settings = sizes_of(texts), _settings(texts, view)
    patterns, weights = (_from_boxes if way_of(texts) == BOXES else _from_matrices)(texts, view)
    settings["hidden"] = [matrix.shape[1] for matrix in weights[:-1]] if weights else sizes[1:-1]
    if patterns:
        data = given_patterns(*patterns)
        old = Experiment(over.data, over.settings) if over else Experiment(data)
        if resolve(old).optimizer == texts["optimizer"]:  # what the form does not show stays
            old = replace(old, settings=resolve(old))
        experiment = with_typed_patterns(old.with_settings(**settings), *patterns)
    else:
        assert over, "a new problem has its own patterns"
        experiment = _changed(Experiment(over.data, over.settings), settings)
    return make_plan(replace(experiment, weights=weights)).experiment


def _settings(texts: Texts, view: View) -> dict[str, object]:
    found: dict[str, object] = {"batch_size": "all", "l2": 0}  # for a rule that has no choice
    found |= {name: texts[name] for name in setting_names(texts)}
    for name in _numbers(texts):
        found[name] = _number(texts[name], setting_name(name, view), math.inf)
    return found


def _changed(old: Experiment, settings: Mapping[str, object]) -> Experiment:
    """A setting that stays as it was goes on following the data and the optimizer, if it can."""
    wanted, before = old.with_settings(**settings), resolve(old)
    changes = {
        n: v for n, v in settings.items() if getattr(wanted.settings, n) != getattr(before, n)
    }
    loose = old.with_settings(**changes)
    return loose if resolve(loose) == resolve(wanted) else wanted


_Tables = tuple[list[Floats], tuple[Floats, ...] | None]  # the patterns, and the weights


def _from_boxes(texts: Texts, view: View) -> _Tables:
    boxes = box_texts(texts)
    tables = {grid.table: np.zeros((grid.rows.stop, grid.width)) for grid in grids(texts)}
    for title, rows in groups(texts, view):
        for box in (box for row in rows for box in row):
            name = box.label if box.table > 0 else f"{title}, {box.label}"
            tables[box.table][box.row, box.column] = _number(boxes[box.key], name)
    patterns = [tables.pop(table) for table in (INPUTS, TARGETS) if table in tables]
    return patterns, tuple(tables.values())


def _from_matrices(texts: Texts, view: View) -> _Tables:
    patterns = [read_typed(g.name, g.text(texts), g.width) for g in grids(texts) if g.table <= 0]
    if way_of(texts) == LAYERS:
        if not any(block.text(texts).strip() for g in _layers(texts) for block in blocks(g)):
            return patterns, None
        return patterns, tuple(read_layer(grid, texts, view.notation) for grid in _layers(texts))
    if way_of(texts) == MATRICES:
        return patterns, _pasted_weights(texts)
    return patterns, from_matlab(texts[MATLAB]) if texts.get(MATLAB, "").strip() else None


def _pasted_weights(texts: Texts) -> tuple[Floats, ...] | None:
    matrices = {grid.name: grid.text(texts) for grid in _layers(texts)}
    return typed_weights(matrices, sizes_of(texts), texts["bias"] != "none")


def _number(text: str, name: str, largest: float = 1e9) -> float:
    if not text.strip():
        raise InputError("practice.homework.empty", name=name)
    number = parse_number(text)
    if number is None or not abs(number) <= largest:
        raise InputError("practice.homework.not_a_number", name=name, text=quoted(text))
    return number
