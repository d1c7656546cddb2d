"""A study's trials, and what they add up to under one measure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.engine.scores import Scores, numeric_scores, score
from bpviz.engine.snapshot import Snapshot
from bpviz.studies.conditions import Condition
from bpviz.studies.measure import Measure
from bpviz.studies.significance import Spread, spread

# A trial that ends with this many times its untrained error has blown up. Its huge score would
# widen the spread so much that a t-test could not tell its row from the best.
RUNAWAY = 100


@dataclass(frozen=True, eq=False)
class Trial:
    """The outcome alone. The run itself can be had again from `experiment`, bit for bit."""

    condition: Condition = field(repr=False)
    number: int  # from 1
    seconds: float
    epochs: int
    stop_reason: str
    error: float
    scores: Scores
    unstable: bool = False  # it diverged, or was well on its way when it stopped

    @classmethod
    def of(cls, condition: Condition, number: int, run: Run, seconds: float) -> "Trial":
        trained = run.snapshot()
        outcome = (run.epochs, run.stop_reason, run.error, _scores(condition, trained))
        return cls(condition, number, seconds, *outcome, _unstable(run, trained))

    @property
    def experiment(self) -> Experiment:
        return self.condition.trial(self.number)

    @property
    def seed(self) -> int:
        return self.condition.seed + self.number - 1

    def value(self, measure: Measure) -> float:
        """NaN where there is none, as when the outputs overflowed."""
        if not measure.part:
            return float(getattr(self, measure.score))
        value = self.scores[measure.score].get(measure.part)
        return math.nan if value is None else value

    def record(self) -> dict[str, Any]:
        """What `bpviz study --json` prints. JSON has no NaN or ∞, so those become null."""
        return {
            **self.condition.values,
            "trial": self.number,
            **({"fold": self.number} if self.condition.folds else {}),
            "seed": self.seed,
            "seconds": self.seconds,
            "epochs": self.epochs,
            "stop_reason": self.stop_reason,
            "error": self.error if math.isfinite(self.error) else None,
            **self.scores,
        }


def _scores(condition: Condition, trained: Snapshot) -> Scores:
    """A shorter window has a few more validation periods. All are scored on the same ones."""
    scores, plan = score(trained), trained.plan
    if condition.lead and len(rows := condition.shared_validation(plan.patterns.split)):
        data = plan.experiment.data
        shared = numeric_scores(data.targets[rows], trained.outputs(data.inputs[rows]))
        return {name: parts | {"validation": shared[name]} for name, parts in scores.items()}
    return scores


def _unstable(run: Run, trained: Snapshot) -> bool:
    if run.stop_reason in ("target_error", "diverged"):
        return run.stop_reason == "diverged"
    after, _ = trained.evaluate("train")
    before, _ = trained.evaluate("train", run.plan.first_weights.matrices)
    return not after <= RUNAWAY * before


@dataclass(frozen=True, eq=False)
class Row:
    """A condition and its finished trials."""

    condition: Condition
    trials: tuple[Trial, ...]

    def values(self, measure: Measure) -> Floats:
        return np.array([trial.value(measure) for trial in self.trials])

    def spread(self, measure: Measure) -> Spread:
        return spread(self.values(measure), *measure.bounds, self.condition.overlap(measure.part))

    def merit(self, measure: Measure) -> float:
        """The mean, signed so that more is better."""
        mean = self.spread(measure).mean
        return -math.inf if math.isnan(mean) else mean if measure.higher_is_better else -mean

    def count(self, stop_reason: str) -> int:
        return sum(trial.stop_reason == stop_reason for trial in self.trials)


class Comparison(NamedTuple):
    best: Row | None  # None if too few rows or rounds are sound to compare
    tied: list[Row]  # cannot be told apart from the best
    worse: list[Row]
    broken: list[Row]  # a trial is unstable or has no score, so a mean says little
    p: Mapping[Row, float]  # against the best, corrected
    unsteady: Sequence[Row] = ()  # tied, though with as poor a mean as one that is worse
