"""A finished run. It keeps its curves and some checkpoints, and replays everything else."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from bpviz.arrays import Counts, Floats
from bpviz.data.dataset import Dataset
from bpviz.engine.epoch_rule import EpochRule
from bpviz.engine.network import Checkpoint, Network
from bpviz.engine.plan import Plan
from bpviz.engine.scores import Scores, score
from bpviz.engine.settings import Settings
from bpviz.engine.snapshot import Snapshot
from bpviz.engine.trace import Trace, trace_pattern
from bpviz.errors import InputError
from bpviz.fields import bad_value, whole_number
from bpviz.locales import Message
from bpviz.shown import ShownInNotebooks

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Run(ShownInNotebooks):
    """A finished training, as `bpviz.train` returns it. Any moment of it can be replayed.

    Attributes
    ----------
    epochs : int
        How many epochs ran.
    stop_reason : {"target_error", "max_epochs", "diverged", "early_stopping", "interrupted"}
        MATLAB's training functions may also stop for "min_grad" or "damping_max".
    error : float
        The training error at the end.
    weights : tuple of arrays of shape (units below + 1, units)
        The final weights: one matrix a layer, with the bias as row 0.
    scores : dict
        By score, then by part: `scores["recognition_rate"]["test"]`, or `scores["rmse"]["all"]`.
    history : DataFrame
        One row an epoch, with each part's error and recognition rate. MATLAB's training functions
        add `gradient_norm` and, if they adapt, `learning_rate` or `damping`, and `rejected`.
    errors : array of shape (epochs, 3)
        The training, validation and test error after each epoch.
    settings : Settings
        Every setting as it was resolved.

    Examples
    --------
    >>> run = bpviz.train(bpviz.load("iris"))
    >>> run.epochs, run.scores["recognition_rate"]["all"]
    (75, 98.0)
    >>> [matrix.shape for matrix in run.weights]
    [(5, 2), (3, 3)]
    """

    plan: Plan = field(repr=False)
    stop_reason: str
    errors: Floats = field(repr=False)  # [epoch from 0, part]: train, validation, test
    recognised: Counts = field(repr=False)  # likewise
    of_steps: Floats = field(repr=False)  # [epoch from 0]: an `EpochRule`'s rate, ‖g‖, rejections
    best_epoch: int = field(
        repr=False
    )  # by the validation error, or an `EpochRule`'s by training's
    checkpoints: tuple[Checkpoint, ...] = field(repr=False)
    _known: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def data(self) -> Dataset:
        return self.plan.experiment.data

    @property
    def settings(self) -> Settings:
        return self.plan.settings

    @property
    def epochs(self) -> int:
        """How many epochs ran. A diverged run overflowed in the last of them."""
        return len(self.errors)

    @property
    def patterns_per_epoch(self) -> int:
        return len(self.plan.patterns.split.train)

    @property
    def kept_epoch(self) -> int:
        """The epoch whose weights the run ends with; 0 stands for the first weights."""
        if self.stop_reason == "early_stopping" or self.settings.update_rule.by_epoch:
            return self.best_epoch
        return self.epochs - 1 if self.stop_reason == "diverged" else self.epochs

    @property
    def error(self) -> float:
        """The training error of the kept epoch, or the one that overflowed."""
        epoch = self.epochs if self.stop_reason == "diverged" else self.kept_epoch
        return float(self.errors[epoch - 1, 0]) if epoch else self.first_error("train")

    def first_error(self, part: str) -> float:
        """That of the first weights, before any epoch."""
        return self._once(f"first {part} error", lambda: self.snapshot(0).error(part))

    @property
    def weights(self) -> tuple[Floats, ...]:
        """The final weights: one matrix a layer, with the bias as row 0."""
        return self._once("weights", lambda: tuple(w.copy() for w in self.snapshot().weights))

    @property
    def scores(self) -> Scores:
        """Each score of the final weights, by part: `scores["recognition_rate"]["test"]`."""
        return self._once("scores", lambda: score(self.snapshot()))

    def _once(self, name: str, work_out: Callable[[], T]) -> T:
        # In Python 3.11 all runs would share one `cached_property` lock, and wait for the slowest.
        if name not in self._known:
            self._known[name] = work_out()
        found: T = self._known[name]
        return found

    def curves(self) -> dict[str, Floats]:
        """The columns of `history`, less `epoch`. A part without rows has none."""
        errors, rates = {}, {}
        for part, (name, rows) in enumerate(self.plan.patterns.split._asdict().items()):
            if len(rows):
                prefix = "" if name == "train" else f"{name}_"
                errors[f"{prefix}error"] = self.errors[:, part]
                rate = 100 * self.recognised[:, part] / len(rows)
                if self.stop_reason == "diverged":
                    rate[-1] = np.nan
                rates[f"{prefix}recognition_rate"] = rate
        return (errors | rates if self.data.classes else errors) | self._step_curves()

    def _step_curves(self) -> dict[str, Floats]:
        """As they stand after each epoch. `rejected` counts the epoch's failed tries."""
        rule = self.settings.update_rule
        if not issubclass(rule, EpochRule):
            return {}
        rate, norm, rejected = self.of_steps.T
        if not rule.adapts:
            return {"gradient_norm": norm}
        return {rule.adapts: rate, "gradient_norm": norm, "rejected": rejected.astype(np.int64)}

    @property
    def history(self) -> "pd.DataFrame":
        """One row an epoch."""
        import pandas as pd  # slow to import, and training does not need it

        return pd.DataFrame({"epoch": np.arange(1, self.epochs + 1), **self.curves()})

    def trace(self, epoch: int = 1, pattern: int = 1) -> Trace:
        """Every number of one pattern, exactly as it trained.

        Parameters
        ----------
        epoch : int, default 1
            From 1 to `epochs`.
        pattern : int, default 1
            Its place in that epoch's order, from 1 to `patterns_per_epoch`.

        Examples
        --------
        >>> trace = bpviz.train(bpviz.load("iris")).trace(epoch=1, pattern=2)
        >>> trace.row  # of the data set
        145
        """
        return next(self.traces([epoch], [pattern]))

    def traces(
        self, epochs: Iterable[int], patterns: Iterable[int] | None = None
    ) -> Iterator[Trace]:
        """The traces of `patterns` (all by default) in each of `epochs`, replayed in one pass."""
        per_epoch = self.patterns_per_epoch
        wanted = range(1, per_epoch + 1) if patterns is None else patterns
        places = sorted({_within("pattern", pattern, 1, per_epoch) - 1 for pattern in wanted})
        network = Network(self.plan)
        for epoch in epochs:
            self._seek(network, _within("epoch", epoch, 1, self.epochs) - 1)
            network.arrange_next_epoch()
            start = network.checkpoint()
            done = 0
            for place in places:
                if place > done:
                    network.train_patterns(done, place)
                yield replace(trace_pattern(network, place), run=self)
                done = place + 1
            network.restore(start)

    def summed_error(self, epoch: int, patterns: range) -> float:
        """The sum of these patterns' E, each as it was when the pattern trained."""
        network = Network(self.plan)
        self._seek(network, epoch - 1)
        network.arrange_next_epoch()
        if patterns[0] > 1:
            network.train_patterns(0, patterns[0] - 1)
        return network.train_patterns(patterns[0] - 1, patterns[-1])

    def forward(self, row: int | Sequence[float], epoch: int | None = None) -> Trace:
        """Feed one row through the network, and give its `Trace`. The run learns nothing from it.

        Parameters
        ----------
        row : int, or array of shape (inputs,)
            A row of the data set, from 1, or new inputs in the user's units.
        epoch : int, optional
            Use the weights at the end of this epoch, and not the final ones. A diverged run
            takes new inputs only with an epoch.

        Examples
        --------
        >>> bpviz.train(bpviz.load("iris")).forward([5.1, 3.5, 1.4, 0.2]).y.round()
        array([1., 0., 0.])
        """
        if epoch is None and self.stop_reason == "diverged" and not isinstance(row, int):
            raise InputError("data.diverged")
        epoch = self.kept_epoch if epoch is None else epoch
        patterns, saved = self.plan.patterns, None
        if isinstance(row, int):
            number = _within("row", row, 1, len(self.data))
            alone = patterns.only(np.flatnonzero(patterns.rows == number - 1))
        else:
            # A saved run answers new rows with the weights in its file, on any machine.
            alone = patterns.new(row)
            saved = self.plan.saved_weights if epoch == self.kept_epoch else None
        network = Network(replace(self.plan, patterns=alone))
        network.set_weights(saved or self.snapshot(epoch).weights)
        return replace(trace_pattern(network, 0, may_end_epoch=False), epoch=epoch)

    def snapshot(self, epoch: int | None = None) -> Snapshot:
        """The network at the end of `epoch`: by default the final one, and for 0 the first."""
        return next(self.snapshots([self.kept_epoch if epoch is None else epoch]))

    def snapshots(self, epochs: Iterable[int]) -> Iterator[Snapshot]:
        """The network at the end of each of `epochs`, replayed in one pass if they rise."""
        network = None
        for wanted in epochs:
            epoch = _within("epoch", wanted, 0, self.epochs)
            saved_at, weights, _ = self._checkpoint_for(epoch)
            if saved_at != epoch:
                network = network or Network(self.plan)
                self._seek(network, epoch)
                weights = network.weights()
            yield Snapshot(self.plan, weights)

    def _checkpoint_for(self, epoch: int) -> Checkpoint:
        return self.checkpoints[bisect_right(self.checkpoints, epoch, key=lambda c: c.epoch) - 1]

    def _seek(self, network: Network, epoch: int) -> None:
        """Move a network to the end of `epoch`, from where it is or from a nearer checkpoint."""
        nearest = self._checkpoint_for(epoch)
        if not nearest.epoch <= network.epochs_done <= epoch:
            network.restore(nearest)
        network.replay_to(epoch)


def _within(name: str, value: object, low: int, high: int) -> int:
    number = whole_number(value)
    if number is None or not low <= number <= high:
        raise bad_value(name, Message("errors.allowed.whole", low=low, high=high), value)
    return number
