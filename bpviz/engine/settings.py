"""The settings of a run. Each has one name, in Python, files, links and the command line."""

import math
from typing import dataclass_transform

from bpviz.engine.rules.adam import Adam
from bpviz.engine.rules.sgd import Sgd
from bpviz.engine.update_rule import RULES, UpdateRule
from bpviz.fields import Choice, Choices, Interval, Layers, Number, Whole, WholeOrAll

ACTIVATIONS = ("sigmoid", "bipolar_sigmoid", "tanh", "relu", "linear")
MATLAB_NAMES = {"logsig": "sigmoid", "tansig": "tanh", "purelin": "linear"}
MAX_EPOCHS = 1_000_000


@dataclass_transform(kw_only_default=True, eq_default=False)
class _TypedChoices(Choices):
    """Editors and type checkers take a subclass's annotated fields as its keyword arguments."""


class Settings(_TypedChoices):
    """How a network is built, trained and stopped. Read-only: `replace` gives a changed copy.

    The defaults are those of Kholis (2015), wherever the paper states one. A data set may fill in
    what is left unset, and `run.settings` has the outcome. A value may also be text, like "0,7".

    Parameters
    ----------
    hidden : int, tuple of int or str
        The units in each hidden layer: 3, (8, 4) or "8x4". Up to 6 layers of 128.
    hidden_activation : {"sigmoid", "bipolar_sigmoid", "tanh", "relu", "linear"}
        MATLAB's "logsig", "tansig" and "purelin" stand for "sigmoid", "tanh" and "linear".
    output_activation : the same, or "softmax", which brings the loss "cross_entropy"
    loss : {"squared", "mse", "mae", "cross_entropy"}
        "squared" is ½ Σ(t − y)².
    optimizer : str
        How gradients become a step. It brings its own defaults, and ignores the others' settings.
    alpha : float
        The learning rate α: above 0, up to 100.
    momentum : float
        μ: from 0, below 1.
    beta1 : float
        The share of the mean gradient that "adam" keeps at each update: from 0, below 1.
    beta2 : float
        Likewise for the mean squared gradient, in "adam" and "rmsprop".
    epsilon : float
        ε keeps those two from dividing by 0: above 0, up to 1.
    init : {"nguyen_widrow", "random", "zeros", "initnw"}
        How the first weights are made. "initnw" is MATLAB's Nguyen-Widrow.
    bias : {"trained", "frozen", "none"}
    batch_size : int or "all"
        How many patterns are averaged for one correction.
    order : {"shuffled", "given"}
        The order of the patterns in each epoch.
    scaling : {"minmax", "standard", "none"}
        Fitted on the training rows alone.
    scale_range : (float, float)
        The range that "minmax" maps to.
    train_fraction : float
        The share of the rows that are not test rows: above 0, up to 1.
    split : {"random", "in_order"}
        "in_order" tests on the last rows. It is the default for a series or a table in date order.
    max_epochs : int
        From 1 to 1,000,000.
    target_error : float
        Training stops once the error is below it.
    error_measure : {"mean", "sum", "running_sum"}
        E averaged or summed after the epoch, or summed while the epoch runs.
    decision : {"largest", "threshold"}
        The largest output names the class, or every output must be on its side of the midpoint.
    seed : int
        Decides the split, the first weights and the order.
    l2 : float
        λ: adds λ/2 · Σw² to what is minimised, biases left out.
    validation_fraction : float
        The share of the training rows set aside to watch for overfitting.
    patience : int
        Epochs without a better validation error before stopping; 0 is never.
    series_as : {"levels", "changes"}
        A series is learned as it stands, or less the last value of each window.
    min_grad : float
        MATLAB's training functions stop once the gradient is no longer than this.
    lr_inc : float
    lr_dec : float
    max_perf_inc : float
        These three adapt the rate of "traingda" and "traingdx", as in MATLAB.
    delta0 : float
    delt_inc : float
    delt_dec : float
    deltamax : float
        These four set the step sizes of "trainrp", as in MATLAB.
    damping : float
    damping_inc : float
    damping_dec : float
    damping_max : float
        These four are MATLAB's mu, mu_inc, mu_dec and mu_max, for "trainlm".

    Examples
    --------
    >>> settings = bpviz.Settings(alpha=0.7, hidden="8x4")
    >>> settings.replace(momentum=0.5)
    Settings(alpha=0.7, hidden=(8, 4), momentum=0.5)
    """

    hidden: Layers = Layers((2,), most_layers=6, most_units=128)
    hidden_activation: Choice = Choice(*ACTIVATIONS, aliases=MATLAB_NAMES)
    output_activation: Choice = Choice(*ACTIVATIONS, "softmax", aliases=MATLAB_NAMES)
    loss: Choice = Choice("squared", "mse", "mae", "cross_entropy")
    optimizer: Choice = Choice(Sgd.name, *sorted(RULES.keys() - {Sgd.name}))
    alpha: Number = Sgd.alpha
    momentum: Number = Sgd.momentum
    beta1: Number = Adam.beta1
    beta2: Number = Adam.beta2
    epsilon: Number = Adam.epsilon
    init: Choice = Choice("nguyen_widrow", "random", "zeros", "initnw")
    bias: Choice = Choice("trained", "frozen", "none")
    batch_size: WholeOrAll = WholeOrAll(1, 1, 100_000)
    order: Choice = Choice("shuffled", "given")
    scaling: Choice = Choice("minmax", "standard", "none")
    scale_range: Interval = Interval((0.0, 1.0))
    train_fraction: Number = Number(0.7, 0, 1, "(]")
    max_epochs: Whole = Whole(10_000, 1, MAX_EPOCHS)
    target_error: Number = Number(0.01, 0, math.inf)
    error_measure: Choice = Choice("mean", "sum", "running_sum")
    decision: Choice = Choice("largest", "threshold")
    seed: Whole = Whole(1, -(2**63), 2**63 - 1)
    l2: Number = Number(0.0, 0, math.inf)
    validation_fraction: Number = Number(0.0, 0, 1, "[)")
    patience: Whole = Whole(0, 0, MAX_EPOCHS)
    series_as: Choice = Choice("levels", "changes")
    split: Choice = Choice("random", "in_order")

    def in_use(self) -> list[str]:
        return list(filter(self.update_rule.uses, self.fields))

    def batch_of(self, patterns: int) -> int:
        """How many patterns make a batch, if there are so many to train on."""
        return patterns if self.batch_size == "all" else self.batch_size

    @property
    def in_order(self) -> bool:
        return self.split == "in_order"

    @property
    def update_rule(self) -> type[UpdateRule]:
        return RULES[self.optimizer]

    @property
    def class_levels(self) -> tuple[float, float]:
        """The targets that mean "not this class" and "this class"."""
        return (-1.0, 1.0) if self.output_activation in ("tanh", "bipolar_sigmoid") else (0.0, 1.0)

    @property
    def class_midpoint(self) -> float:
        """An output at or above this says "this class"."""
        return sum(self.class_levels) / 2


for _rule in RULES.values():  # a rule's settings need not be listed above
    Settings.add_fields({n: f for n, f in _rule.fields.items() if n not in Settings.fields})
