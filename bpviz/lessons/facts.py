"""What a lesson may quote from a run."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import median_low

import numpy as np

from bpviz.engine.run import Run
from bpviz.engine.train import train
from bpviz.explain.summary import headline_score, score_text, told_apart
from bpviz.explain.view import View
from bpviz.locales.numbers import plain_number, round_half_up

SEEDS = range(1, 21)
NUDGE = 0.001
NUDGE_DECIMALS = 8  # the change in E begins at about the sixth


def nudged_error(run: Run, nudge: float) -> float:
    """The first pattern's E, with `nudge` added to v₁₁."""
    weights = [matrix.copy() for matrix in run.plan.first_weights.matrices]
    weights[0][1, 0] += nudge  # row 0 is the bias
    return train(run.plan.experiment, weights=weights, progress=False).trace().E


def _score(run: Run, part: str) -> float:
    score = run.scores[headline_score(run)][part]
    assert score is not None, f"the lesson's run has no {part} rows"
    return score


@lru_cache(maxsize=16)
def _median_epochs(run: Run) -> int:
    experiments = (run.plan.experiment.with_settings(seed=seed) for seed in SEEDS)
    return median_low(train(experiment, progress=False).epochs for experiment in experiments)


def _answer(run: Run) -> float:
    return float(run.forward(len(run.data)).y[0])


def _scaled_back(run: Run, y: float) -> float:
    return float(run.plan.patterns.target_scaling.invert(np.array([y]))[0])


def _system_products(run: Run) -> int:
    """For one half of JᵀJ, which is symmetric. J has a row for each pattern and output."""
    weights = run.plan.weight_count
    return run.patterns_per_epoch * run.plan.sizes[-1] * weights * (weights + 1) // 2


FACTS: dict[str, Callable[[Run], float]] = {
    "epochs": lambda run: run.epochs,
    "median_epochs": _median_epochs,
    "updates": lambda run: run.epochs * math.ceil(run.patterns_per_epoch / run.plan.batch_size),
    "forward_products": lambda run: run.patterns_per_epoch * run.plan.weight_count,
    "system_products": _system_products,
    "error": lambda run: run.error,
    "train": lambda run: _score(run, "train"),
    "test": lambda run: _score(run, "test"),
    "different_units": lambda run: np.unique(run.weights[0], axis=1).shape[1],
    # The last row of a numeric target, scaled and scaled back
    "answer": _answer,
    "real_answer": lambda run: _scaled_back(run, _answer(run)),
    "target": lambda run: int(run.data.targets[-1, 0]),
    "least": lambda run: int(run.data.targets[run.plan.patterns.split.train].min()),
    "most": lambda run: int(run.data.targets[run.plan.patterns.split.train].max()),
    # The first pattern, and its weight v₁₁
    "x": lambda run: run.trace().x[0],
    "delta": lambda run: run.trace().delta_j[0],
    "E": lambda run: run.trace().E,
    "nudged_E": lambda run: nudged_error(run, NUDGE),
    "measured_slope": lambda run: (nudged_error(run, NUDGE) - run.trace().E) / NUDGE,
    "chain_slope": lambda run: -run.trace().delta_j[0] * run.trace().x[0],
}


def fact_text(name: str, run: Run, view: View) -> str:
    value = FACTS[name](run)
    if name in ("train", "test") and run.data.classes:
        return score_text("recognition_rate", value, view)
    if isinstance(value, int) or name == "x":
        return plain_number(value, view.lang)
    if name == "error":
        return told_apart(value, run.settings.target_error, view)
    if name == "real_answer":  # from y as it is printed, so that a calculator gives the same
        return view.number(_scaled_back(run, float(round_half_up(_answer(run), view.decimals))))
    if name in ("E", "nudged_E"):
        return view.replace(decimals=NUDGE_DECIMALS).number(value)
    if name in ("delta", "measured_slope", "chain_slope"):
        return view.replace(decimals=NUDGE_DECIMALS // 2).number(value)
    return view.number(value)
