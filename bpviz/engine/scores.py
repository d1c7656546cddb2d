"""How well a network does: the recognition rate, or errors in the target's own units."""

import math

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.compact import rows_of
from bpviz.data.scaling import squarable_unit
from bpviz.engine.plan import Plan
from bpviz.engine.snapshot import Snapshot

Scores = dict[str, dict[str, float | None]]  # [score][part]; None where it has no value


def score(snapshot: Snapshot) -> Scores:
    data, patterns = snapshot.plan.experiment.data, snapshot.plan.patterns
    parts = ["train", *(["validation"] if len(patterns.split.validation) else []), "test", "all"]
    if data.classes:
        return {"recognition_rate": {part: _recognition_rate(snapshot, part) for part in parts}}

    actual, predicted = data.targets[patterns.rows], snapshot.outputs(patterns.raw)
    by_part = {
        part: numeric_scores(actual[patterns.part(part)], predicted[patterns.part(part)])
        for part in parts
    }
    return {name: {part: by_part[part][name] for part in parts} for name in by_part["all"]}


@np.errstate(all="ignore")  # a diverged run's answers may be huge
def numeric_scores(actual: Floats, predicted: Floats) -> dict[str, float | None]:
    """MAPE is in percent and leaves out targets of 0. R² is the mean over the targets."""
    scores = dict.fromkeys(("mse", "rmse", "mae", "mape", "r2"), math.nan)
    if len(actual):
        miss = actual - predicted
        distances, nonzero, unit = abs(miss), actual != 0, squarable_unit(abs(actual).max(axis=0))
        largest = float(unit.max())
        mean_square = _mean((miss / largest) ** 2)
        scores["mse"] = mean_square * largest * largest
        scores["rmse"] = math.sqrt(mean_square) * largest
        scores["mae"] = _mean(distances)
        if nonzero.any():
            scores["mape"] = 100 * _mean(distances[nonzero] / abs(actual[nonzero]))
        if (actual != actual[0]).any(axis=0).all():
            spread, squares = (actual - actual.sum(axis=0) / len(actual)) / unit, (miss / unit) ** 2
            scores["r2"] = _mean(1 - squares.sum(axis=0) / (spread * spread).sum(axis=0))
    return {name: value if math.isfinite(value) else None for name, value in scores.items()}


def baseline(plan: Plan) -> str | None:
    """The guess that a network has to beat. A textbook's own targets have none."""
    data = plan.experiment.data
    return "naive" if data.window else {"classes": "majority", "numbers": "mean"}.get(data.task)


def naive_scores(plan: Plan, part: str) -> dict[str, float | None]:
    """The scores of the `baseline`: the last value, or the training rows' usual class or mean."""
    data, patterns = plan.experiment.data, plan.patterns
    rows, train = patterns.rows[patterns.part(part)], patterns.split.train
    if data.classes:
        right = data.labels[rows] == np.bincount(data.labels[train]).argmax()
        return {"recognition_rate": 100 * int(right.sum()) / len(rows) if len(rows) else None}
    guess = data.inputs[rows, -1:] if data.window else data.targets[train].mean(axis=0)
    return numeric_scores(data.targets[rows], guess)


def scores_by_target(snapshot: Snapshot, part: str) -> dict[str, dict[str, float | None]]:
    """Targets in different units have no meaningful MSE in common."""
    data, patterns = snapshot.plan.experiment.data, snapshot.plan.patterns
    actual = data.targets[patterns.rows[patterns.part(part)]]
    predicted = snapshot.outputs(rows_of(patterns.raw, patterns.part(part)))
    return {
        name: numeric_scores(actual[:, [k]], predicted[:, [k]])
        for k, name in enumerate(data.target_names)
    }


def judged_part(plan: Plan) -> str:
    return "test" if len(plan.patterns.split.test) else "train"


def _mean(values: Floats) -> float:
    """`np.mean` costs five times as much on few values, which slows a study of short runs."""
    return float(values.sum()) / values.size


def _recognition_rate(snapshot: Snapshot, part: str) -> float | None:
    patterns = snapshot.plan.patterns
    rows = len(patterns.rows[patterns.part(part)])
    return 100 * snapshot.evaluate(part)[1] / rows if rows else None
