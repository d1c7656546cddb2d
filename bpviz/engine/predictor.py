"""A trained network at work: inputs in the user's units in, answers in the user's units out."""

from functools import cached_property

import numpy as np

from bpviz.arrays import Bools, Floats, Ints
from bpviz.data.compact import blocks, rows_of
from bpviz.data.dataset import Dataset
from bpviz.data.series import changes
from bpviz.engine.plan import Plan
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.engine.snapshot import Snapshot
from bpviz.errors import InputError
from bpviz.fields import Whole

AHEAD = Whole(1, 1, 1000).named("ahead")
UNDECIDED = -1


class Predictor(Snapshot):
    @classmethod
    def of(cls, run: Run) -> "Predictor":
        """A saved run answers with its stored weights, whatever training gives today."""
        if saved := cls.saved(run.plan):
            return saved
        if run.stop_reason == "diverged":
            raise InputError("data.diverged")
        return cls(run.plan, run.plan.saved_weights or run.weights)

    @classmethod
    def saved(cls, plan: Plan) -> "Predictor | None":
        """A saved run, if its weights have learnt something. If not, only training can tell why.

        Releases up to 0.2.0 saved a diverged run's last finite weights, with no mark.
        """
        if not plan.saved_weights:
            return None
        saved = cls(plan, plan.saved_weights)
        at_first = saved.evaluate("train", plan.first_weights.matrices)[0]
        return saved if saved.evaluate("train")[0] < at_first else None

    @property
    def data(self) -> Dataset:
        return self.plan.experiment.data

    @cached_property
    def training_range(self) -> tuple[Floats, Floats]:
        patterns = self.plan.patterns
        learnt = map(self._as_learnt, blocks(rows_of(patterns.raw, patterns.part("train"))))
        seen = np.vstack([(some.min(axis=0), some.max(axis=0)) for some in learnt])
        if window := self.data.window:  # every place in the window holds the same quantity
            return np.full(window, seen.min()), np.full(window, seen.max())
        return seen.min(axis=0), seen.max(axis=0)

    def outside(self, inputs: Floats) -> Bools:
        """[row, input]: where the network is asked about values unlike any that it trained on."""
        low, high = self.training_range
        learnt = self._as_learnt(inputs)
        return (learnt < low) | (learnt > high)

    def _as_learnt(self, inputs: Floats) -> Floats:
        return changes(inputs, inputs) if self.plan.patterns.as_changes else inputs

    def forecast(self, series: Floats, ahead: int | None = None) -> Floats:
        """Each forecast joins the window for the next one. By default, one window ahead."""
        window = self.data.window
        values = np.concatenate([series[-window:], np.empty(ahead or window)])
        for place in range(window, len(values)):
            values[place] = self.outputs(values[None, place - window : place])[0, 0]
        return values[window:]


def checked_ahead(ahead: object, data: Dataset) -> int | None:
    if ahead is None:
        return None
    if not data.window:
        raise InputError("data.ahead_needs_series")
    return AHEAD.check(ahead)


def class_places(outputs: Floats, settings: Settings) -> Ints:
    """Each row's place in the classes, by the rule that the recognition rate uses."""
    fires = outputs >= settings.class_midpoint
    places = fires[:, 0].astype(np.int64) if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    if settings.decision == "threshold" and outputs.shape[1] > 1:
        places[fires.sum(axis=1) != 1] = UNDECIDED
    return places
