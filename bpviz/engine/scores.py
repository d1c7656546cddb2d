"""How well a network does: the recognition rate, or errors in the target's own units."""

import math

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.learner import Learner

Scores = dict[str, dict[str, float | None]]  # [score][part]; None where it has no value


def score(learner: Learner) -> Scores:
    data, patterns = learner.plan.experiment.data, learner.plan.patterns
    parts = ["train", *(["validation"] if len(patterns.split.validation) else []), "test", "all"]
    if data.classes:
        return {"recognition_rate": {part: _recognition_rate(learner, part) for part in parts}}

    actual = data.targets[patterns.rows]
    with np.errstate(all="ignore"):  # a diverged run's last finite weights may still overflow
        predicted = patterns.target_scaling.invert(learner.answers(patterns.x))
        by_part = {
            part: numeric_scores(actual[patterns.part(part)], predicted[patterns.part(part)])
            for part in parts
        }
    return {name: {part: by_part[part][name] for part in parts} for name in by_part["all"]}


def numeric_scores(actual: Floats, predicted: Floats) -> dict[str, float | None]:
    """MAPE is in percent and leaves out targets of 0. R² is the mean over the targets."""
    scores = dict.fromkeys(("mse", "rmse", "mae", "mape", "r2"), math.nan)
    if len(actual):
        miss = actual - predicted
        scores["mse"] = float(np.mean(miss**2))
        scores["rmse"] = math.sqrt(scores["mse"])
        scores["mae"] = float(np.mean(np.abs(miss)))
        if actual.any():
            scores["mape"] = float(100 * np.mean(np.abs(miss[actual != 0] / actual[actual != 0])))
        if np.ptp(actual, axis=0).all():
            scores["r2"] = float(np.mean(1 - np.mean(miss**2, axis=0) / actual.var(axis=0)))
    return {name: value if math.isfinite(value) else None for name, value in scores.items()}


def _recognition_rate(learner: Learner, part: str) -> float | None:
    patterns = learner.plan.patterns
    rows = len(patterns.rows[patterns.part(part)])
    return 100 * learner.evaluate(part)[1] / rows if rows else None
