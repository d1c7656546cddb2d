"""The settings of a run. Each has one name, in Python, files, links and the command line."""

import math

from bpviz.engine.rules import UpdateRule
from bpviz.engine.rules.sgd import Sgd
from bpviz.fields import Choice, Choices, Interval, Layers, Number, Whole

ACTIVATIONS = ("sigmoid", "bipolar_sigmoid", "tanh", "relu", "linear")
MAX_EPOCHS = 1_000_000


class Settings(Choices):
    """`Settings(alpha=0.7, hidden=(3,))`. What is left unset may be filled in by the data set.

    The defaults are those of Kholis (2015), wherever the paper states one.
    """

    hidden = Layers((2,), most_layers=6, most_units=64)
    hidden_activation = Choice(*ACTIVATIONS)
    output_activation = Choice(*ACTIVATIONS, "softmax")
    loss = Choice("squared", "mse", "mae", "cross_entropy")
    alpha = Sgd.alpha
    momentum = Sgd.momentum
    init = Choice("nguyen_widrow", "random", "zeros")
    bias = Choice("trained", "frozen", "none")
    batch_size = Whole(1, 1, 100_000)
    order = Choice("shuffled", "given")
    scaling = Choice("minmax", "standard", "none")
    scale_range = Interval((0.0, 1.0))
    train_fraction = Number(0.7, 0, 1, "(]")
    max_epochs = Whole(10_000, 1, MAX_EPOCHS)
    target_error = Number(0.01, 0, math.inf)
    error_measure = Choice("mean", "sum", "running_sum")
    decision = Choice("largest", "threshold")
    seed = Whole(1, -(2**63), 2**63 - 1)
    l2 = Number(0.0, 0, math.inf)
    validation_fraction = Number(0.0, 0, 1, "[)")
    patience = Whole(0, 0, MAX_EPOCHS)

    @property
    def update_rule(self) -> type[UpdateRule]:
        return Sgd

    @property
    def class_levels(self) -> tuple[float, float]:
        """The targets that mean "not this class" and "this class"."""
        return (-1.0, 1.0) if self.output_activation in ("tanh", "bipolar_sigmoid") else (0.0, 1.0)

    @property
    def class_midpoint(self) -> float:
        """An output at or above this says "this class"."""
        return sum(self.class_levels) / 2
