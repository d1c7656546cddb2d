"""A study's trials, and what they add up to under one measure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.learner import Learner
from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.engine.scores import Scores, score
from bpviz.studies.design import Condition, Design
from bpviz.studies.measure import Measure
from bpviz.studies.significance import FEWEST_ROUNDS, RISK, Spread, pair_p_values, spread

if TYPE_CHECKING:
    import pandas as pd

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
        learner = run.learner_after(run.kept_epoch)
        outcome = (run.epochs, run.stop_reason, run.error, score(learner))
        return cls(condition, number, seconds, *outcome, _unstable(run, learner))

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
            "seed": self.seed,
            "seconds": self.seconds,
            "epochs": self.epochs,
            "stop_reason": self.stop_reason,
            "error": self.error if math.isfinite(self.error) else None,
            **self.scores,
        }


def _unstable(run: Run, trained: Learner) -> bool:
    if run.stop_reason in ("target_error", "diverged"):
        return run.stop_reason == "diverged"
    after, _ = trained.evaluate("train")
    run.seek(trained, 0)
    before, _ = trained.evaluate("train")
    return not after <= RUNAWAY * before


@dataclass(frozen=True, eq=False)
class Row:
    """A condition and its finished trials."""

    condition: Condition
    trials: tuple[Trial, ...]

    def values(self, measure: Measure) -> Floats:
        return np.array([trial.value(measure) for trial in self.trials])

    def spread(self, measure: Measure) -> Spread:
        return spread(self.values(measure), *measure.bounds)

    def count(self, stop_reason: str) -> int:
        return sum(trial.stop_reason == stop_reason for trial in self.trials)


class Comparison(NamedTuple):
    best: Row | None  # None with fewer than two rows or two rounds to compare
    tied: list[Row]  # cannot be told apart from the best
    worse: list[Row]
    broken: list[Row]  # a trial is unstable or has no score, so a mean says little
    p: Mapping[Row, float]  # against the best, corrected


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    design: Design
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, design: Design, finished: Mapping[tuple[Condition, int], Trial]) -> "Study":
        numbers = range(1, design.trials + 1)
        rows = (
            Row(c, tuple(finished[c, n] for n in numbers if (c, n) in finished))
            for c in design.conditions
        )
        return cls(design, tuple(rows))

    @cached_property
    def trials(self) -> list[Trial]:
        return [trial for row in self.rows for trial in row.trials]

    @property
    def stopped(self) -> bool:
        return len(self.trials) < self.design.runs

    @cached_property
    def rounds(self) -> set[int]:
        """The trial numbers that every condition has finished."""
        return set.intersection(*({trial.number for trial in row.trials} for row in self.rows))

    def paired(self, measure: Measure) -> Floats:
        """[row, round]"""
        return np.array(
            [[t.value(measure) for t in row.trials if t.number in self.rounds] for row in self.rows]
        )

    def compare(self, measure: Measure | None = None) -> Comparison:
        """The row with the best mean, and which of the others can be told apart from it."""
        measure = measure or self.design.measure()
        sound = [
            not any(t.unstable for t in row.trials) and bool(np.isfinite(row.values(measure)).all())
            for row in self.rows
        ]
        rows = [row for row, is_sound in zip(self.rows, sound, strict=True) if is_sound]
        broken = [row for row in self.rows if row not in rows]
        if len(rows) < 2 or len(self.rounds) < FEWEST_ROUNDS:
            return Comparison(None, [], [], broken, {})
        table = self.paired(measure)[sound]
        means = np.array([float(f"{mean:.12g}") for mean in table.mean(axis=1)])  # ties stay ties
        best = int(means.argmax() if measure.higher_is_better else means.argmin())
        p_values = pair_p_values(table, self._grain(measure))[best].tolist()
        p = {row: p for row, p in zip(rows, p_values, strict=True) if row is not rows[best]}
        tied, worse = [r for r in p if p[r] >= RISK], [r for r in p if p[r] < RISK]
        return Comparison(rows[best], tied, worse, broken, p)

    def records(self) -> list[dict[str, Any]]:
        return [trial.record() for trial in self.trials]

    def to_frame(self) -> "pd.DataFrame":
        """One row a trial, with the columns of the CSV file."""
        import pandas as pd  # slow to import, and training does not need it

        from bpviz.studies.spreadsheets import flatten

        return pd.DataFrame(map(flatten, self.records()))

    def __repr__(self) -> str:
        """The table and the verdict, as `bpviz study` prints them."""
        from bpviz.explain.view import View
        from bpviz.studies.kholis_report import study_lines

        return "\n".join(study_lines(self, self.design.measure(), View()))

    def _grain(self, measure: Measure) -> float:
        if measure.score == "recognition_rate":
            return 100 / min(row.condition.scored_rows[measure.part] for row in self.rows)
        return 1.0 if measure.score == "epochs" else 0.0
