"""Settings that suit a table, where Kholis's suit Iris alone.

They follow from the table's size, from what the user chose, and for a series from its training
rows, so no test row can steer them. Each gives way to a choice that it would clash with.
"""

import math
from collections.abc import Mapping
from typing import Any

from bpviz.data.builtin import has_own_defaults
from bpviz.data.dataset import Dataset
from bpviz.data.series import series_values, wanders
from bpviz.data.split import FEWEST_TO_SPLIT, part_counts
from bpviz.engine.first_weights import count_weights
from bpviz.engine.settings import Settings

FEWEST_TO_VALIDATE = 30  # training rows; of fewer, a fifth is too few to tell when to stop
MANY_ROWS = 2000  # with more, an epoch has so many updates that each should be smaller
WORK_BUDGET = 10**9  # epochs × rows × weights: a few seconds
THESES_RANGE = (0.1, 0.9)
_BOUNDED = {"sigmoid": THESES_RANGE, "tanh": (-0.9, 0.9), "bipolar_sigmoid": (-0.9, 0.9)}


def suited(data: Dataset, choices: Settings) -> dict[str, Any]:
    chosen = choices.chosen
    if has_own_defaults(data):
        return dict(data.defaults)
    inputs, outputs = data.inputs.shape[1], len(data.classes or data.target_names)
    rule = _for_classes(data, chosen) if data.classes else _for_numbers(data, chosen)
    if len(data) < FEWEST_TO_SPLIT:
        rule |= {"train_fraction": 1, "order": "given"}
    if data.window or data.time_order:  # a random split would let the future in
        rule["split"] = "in_order"
    if "scale_range" in chosen:
        rule["scaling"] = "minmax"  # the only method that has a range
    settings = Settings(**{**rule, **data.defaults}) | choices
    weights = count_weights((inputs, *settings.hidden, outputs))
    rows = part_counts(data, settings.train_fraction, 0, settings.in_order)[0]
    can_validate = rows >= FEWEST_TO_VALIDATE
    if data.window and wanders(series_values(data)[: data.window + rows]):
        rule["series_as"] = "levels" if _expects_levels(settings) else "changes"
        # As levels it would validate on its newest rows, which it most needs to train on.
        can_validate &= chosen.get("series_as", rule["series_as"]) == "changes"
    rule |= _stopping(data, settings, weights, can_validate)
    return rule | dict(data.defaults)


def applies(name: str, data: Dataset) -> bool:
    """Whether a setting means anything for this data. If not, readers are not shown it."""
    void = {"series_as": not data.window, "split": data.window, "train_fraction": data.test_rows}
    return not void.get(name)


def _for_classes(data: Dataset, chosen: Mapping[str, Any]) -> dict[str, Any]:
    rule: dict[str, Any] = {"hidden": _hidden_units(data), "target_error": 0.001}
    if len(data) >= FEWEST_TO_SPLIT:
        rule["scaling"] = "standard"
    if {chosen.get("hidden_activation"), chosen.get("output_activation")} & {"relu", "linear"}:
        rule["alpha"] = 0.01
    return rule


def _for_numbers(data: Dataset, chosen: Mapping[str, Any]) -> dict[str, Any]:
    unset = "sigmoid" if chosen.get("loss") == "cross_entropy" else "linear"
    output = chosen.get("output_activation", unset)
    rule: dict[str, Any] = {
        "hidden": _hidden_units(data),
        "output_activation": output,
        "target_error": 0.00001,
    }
    if output == "linear":
        unbounded = chosen.get("hidden_activation") in ("relu", "linear")
        alpha = 0.005 if unbounded or len(data) > MANY_ROWS else 0.02
        return rule | {"hidden_activation": "tanh", "scale_range": (-1, 1), "alpha": alpha}
    # The targets have to lie where this output can reach them.
    return rule | {"scale_range": _BOUNDED.get(output, (0.1, 0.9))}


def _hidden_units(data: Dataset) -> int:
    inputs, outputs = data.inputs.shape[1], len(data.classes or data.target_names)
    return min(
        32, max(4 if len(data) < FEWEST_TO_SPLIT else 8, int(3 * math.sqrt(inputs * outputs)))
    )


def _expects_levels(settings: Settings) -> bool:
    """Who scales as the theses do, or not at all, will compare with a table of the values."""
    as_in_theses = settings.scaling == "minmax" and settings.scale_range == THESES_RANGE
    return as_in_theses or settings.scaling == "none"


def _stopping(
    data: Dataset, settings: Settings, weights: int, can_validate: bool
) -> dict[str, Any]:
    chosen, affordable = settings.chosen, max(5, WORK_BUDGET // (len(data) * weights))
    wanted = can_validate and chosen.get("patience") != 0
    fraction = chosen.get("validation_fraction", 0.2 if wanted or chosen.get("patience") else 0)
    train, validation, _ = part_counts(data, settings.train_fraction, fraction, settings.in_order)
    if validation and settings.batch_of(train) <= train:
        return {
            "validation_fraction": fraction,
            "patience": 50,
            "max_epochs": min(2000, affordable),
        }
    # Nothing watches for overfitting. A logic gate has nothing to overfit, and needs long.
    enough = 10_000 if len(data) < FEWEST_TO_SPLIT else 2000 if data.classes else 500
    return {"max_epochs": min(enough, affordable)}
