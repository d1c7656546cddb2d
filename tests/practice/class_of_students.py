"""Simulated students for any network, loss and optimizer, over several patterns.

They use plain loops from the textbook, and share no code with the marker. A `Worker` makes no
mistake of method, but rounds wherever people do. The others do no work at all.
"""

import math
import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import pairwise

import numpy as np

import bpviz
from bpviz.data.dataset import given_patterns
from bpviz.engine.plan import Experiment

ACTIVATIONS = ("sigmoid", "bipolar_sigmoid", "tanh", "relu", "linear")
ENDS = [(output, loss) for output in ACTIVATIONS for loss in ("squared", "mse", "mae")]
ENDS += [("sigmoid", "cross_entropy"), ("softmax", "cross_entropy")] * 3
BY_EPOCH = ("traingd", "traingdm", "traingda", "traingdx", "trainrp", "trainlm")


def homework(seed, **chosen):
    """A problem as a lecturer might set it, trained for one epoch."""
    chance = random.Random(seed)
    output, loss = chance.choice(ENDS)
    optimizer = chance.choice(["sgd", "sgd", "sgd", "adam", "rmsprop", chance.choice(BY_EPOCH)])
    hidden = [chance.randint(2, 3) for _ in range(chance.choice([1, 1, 1, 2]))]
    sizes = [chance.randint(2, 3), *hidden, chance.randint(1 + (output == "softmax"), 3)]
    settings = {
        "hidden": tuple(hidden),
        "hidden_activation": chance.choice(ACTIVATIONS),
        "output_activation": output,
        "loss": "mse" if optimizer == "trainlm" and output != "softmax" else loss,
        "optimizer": "trainrp" if (optimizer, output) == ("trainlm", "softmax") else optimizer,
        "alpha": chance.choice([0.1, 0.25, 0.5] if optimizer == "sgd" else [0.01, 0.1]),
        "momentum": chance.choice([0, 0.5, 0.9]),
        "l2": 0 if optimizer in BY_EPOCH else chance.choice([0, 0, 0.01]),
    }
    fixed = {"scaling": "none", "order": "given", "train_fraction": 1, "max_epochs": 1}

    def some(rows, columns, low):
        numbers = [chance.choice([n for n in range(low, 100) if n]) for _ in range(rows * columns)]
        return np.reshape(numbers, (rows, columns)) / 100

    targets = np.eye(max(2, sizes[-1]))[[0, 1, 0], : sizes[-1]]
    weights = tuple(some(below + 1, units, -99) for below, units in pairwise(sizes))
    data = given_patterns(some(3, sizes[0], 5), targets)
    experiment = Experiment(data, bpviz.Settings(**settings | fixed | chosen), weights)
    return bpviz.train(experiment, progress=False)


class Worker:
    """`inside` is how often a part of a line is rounded, `mix` how often a result is used
    unrounded, and `skip` how often a line is left out."""

    def __init__(self, seed, decimals=4, cut=False, inside=1.0, mix=0.0, skip=0.0):
        self.random, self.decimals, self.cut = random.Random(seed), decimals, cut
        self.inside, self.mix, self.skip = inside, mix, skip
        self.slips = {}  # (pattern, quantity, layer, source, unit): what is added by mistake
        self.restarts = False  # works every pattern from the first weights
        self.rows = []

    @classmethod
    def with_any_habits(cls, seed):
        pick = random.Random(-seed).choice
        shares = pick([0, 0.5, 1, 1]), pick([0, 0, 0.5, 1]), pick([0, 0, 0.3])
        return cls(seed, pick([2, 3, 4, 4, 4, 5, 6]), pick([False, False, True]), *shares)

    def shorten(self, number, small=False):
        """A small number, such as Adam's s, keeps its first digits."""
        exact = Decimal(f"{number:.12e}")
        decimals = self.decimals + small * max(0, -exact.adjusted() - 1) * bool(number)
        return exact.quantize(Decimal(10) ** -decimals, ROUND_DOWN if self.cut else ROUND_HALF_UP)

    def part(self, number, small=False):
        return float(self.shorten(number, small)) if self.random.random() < self.inside else number

    def divisor(self, number):
        """Nobody divides by a number that is rounded down to its last digit or two."""
        return self.part(number, small=abs(number) < 10 ** (1 - self.decimals))

    def times(self, *factors, small=False):
        product, *others = self.random.sample(factors, len(factors))
        for factor in others[:-1]:
            product = self.part(product * factor, small)
        return product * others[-1]

    def write(self, name, layer, source, unit, number, small=False):
        number += self.slips.get((self.pattern, name, layer, source, unit), 0)
        short = self.shorten(number, small)
        if self.random.random() >= self.skip:
            place = {"pattern": self.pattern, "layer": layer, "source": source, "unit": unit}
            self.rows.append(place | {"quantity": name, "value": f"{short:f}"})
        return number if self.random.random() < self.mix else float(short)

    def solve(self, run, patterns=3):
        """Reads only the problem: its settings, its patterns and its first weights."""
        self.settings, self.count, self.state = run.settings, len(run.data), {}
        first = weights = [matrix.tolist() for matrix in run.plan.experiment.weights]
        self.last = len(first)
        for self.pattern in range(1, patterns + 1):
            weights = first if self.restarts else weights
            x, t = (rows[self.pattern - 1].tolist() for rows in (run.data.inputs, run.data.targets))
            signals, sums = self.forward(x, weights)
            self.error(t, signals[-1])
            weights = self.backward(t, signals, sums, weights)
        return self.rows

    def function(self, layer):
        settings = self.settings
        return settings.output_activation if layer == self.last else settings.hidden_activation

    def forward(self, x, weights):
        signals, sums = [x], [None]
        for layer, (biases, *rows) in enumerate(weights, 1):
            name, totals = "y" if layer == self.last else "z", []
            for unit, bias in enumerate(biases):
                terms = (self.part(s * row[unit]) for s, row in zip(signals[-1], rows, strict=True))
                totals.append(self.write(f"{name}_in", layer, None, unit + 1, bias + sum(terms)))
            outs = self.activate(self.function(layer), totals)
            signals.append([self.write(name, layer, None, n, z) for n, z in enumerate(outs, 1)])
            sums.append(totals)
        return signals, sums

    def activate(self, function, totals):
        def e(x):
            return self.part(math.exp(x))

        if function == "softmax":
            powers = [e(total) for total in totals]
            return [power / self.divisor(sum(powers)) for power in powers]
        ways = {
            "sigmoid": [lambda x: 1 / (1 + e(-x))],
            "bipolar_sigmoid": [
                lambda x: self.part(2 / (1 + e(-x))) - 1,
                lambda x: 2 * self.part(1 / (1 + e(-x))) - 1,
                lambda x: (1 - (u := e(-x))) / (1 + u),
            ],
            "tanh": [
                math.tanh,
                lambda x: ((a := e(x)) - (b := e(-x))) / (a + b),
                lambda x: (1 - (u := e(-2 * x))) / (1 + u),
            ],
            "relu": [lambda x: max(0, x)],
            "linear": [lambda x: x],
        }
        return list(map(self.random.choice(ways[function]), totals))

    def error(self, t, y):
        loss, pairs = self.settings.loss, list(zip(t, y, strict=True))
        if loss == "cross_entropy":
            if self.function(self.last) == "softmax":
                chances = [out for target, out in pairs if target]
            else:
                chances = [out if target else 1 - out for target, out in pairs]
            if min(chances) <= 0:  # the calculator shows an error
                return
            error = -sum(self.part(math.log(chance)) for chance in chances)
        else:
            total = sum(self.part(abs(a - b) ** (1 if loss == "mae" else 2)) for a, b in pairs)
            error = total / (2 if loss == "squared" else len(t))
        self.write("E", self.last, None, None, error)

    def times_slope(self, blame, layer, total, out):
        factors = {
            "sigmoid": [out, 1 - out],
            "bipolar_sigmoid": [0.5, 1 + out, 1 - out],
            "tanh": self.random.choice([[1 + out, 1 - out], [1 - self.part(out * out)]]),
            "relu": [total > 0],
            "linear": [1],
        }[self.function(layer)]
        return self.times(*blame, *factors)

    def backward(self, t, signals, sums, weights):
        loss, deltas, new = self.settings.loss, [], []
        for k, (target, y) in enumerate(zip(t, signals[-1], strict=True)):
            delta = miss = target - y
            if loss != "cross_entropy":
                blame = {"mse": [2 / len(t), miss], "mae": [1 / len(t), np.sign(miss)]}
                delta = self.times_slope(blame.get(loss, [miss]), self.last, sums[-1][k], y)
            deltas.append(self.write("delta_k", self.last, None, k + 1, delta))
        for layer in range(self.last, 0, -1):
            matrix, below = weights[layer - 1], [1, *signals[layer - 1]]
            updated = [
                [self.update((layer, i, n + 1), w, deltas[n], below[i]) for n, w in enumerate(row)]
                for i, row in enumerate(matrix)
            ]
            new.insert(0, updated)
            if layer > 1:
                rows = enumerate(zip(matrix[1:], sums[layer - 1], below[1:], strict=True), 1)
                deltas = [self.hidden_delta(layer - 1, j, deltas, *unit) for j, unit in rows]
        return new

    def hidden_delta(self, layer, unit, deltas, row, total, out):
        shares = (self.part(delta * w) for delta, w in zip(deltas, row, strict=True))
        blame = self.write("delta_in", layer, None, unit, sum(shares))
        return self.write(
            "delta_j", layer, None, unit, self.times_slope([blame], layer, total, out)
        )

    def update(self, at, weight, delta, signal):
        settings, letter = self.settings, "W" if at[0] == self.last else "V"
        decay, before = settings.l2 * weight * bool(at[1]), self.state.setdefault(at, {})

        def line(name, number, small=False):
            before[name] = self.write(name.replace("W", letter), *at, number, small)
            return before[name]

        def moment(name, beta, new):
            kept = self.part(beta * before.get(name, 0), True)
            return line(name, kept + self.part((1 - beta) * new, True), True)

        if settings.optimizer == "sgd":
            change = self.part(self.times(settings.alpha, delta, signal))
            change -= self.part(settings.alpha * decay)
            change += self.part(settings.momentum * before.get("dW", 0))
        elif settings.optimizer in ("adam", "rmsprop"):
            m = g = line("W_g", self.part(-delta * signal, True) + self.part(decay, True), True)
            s = moment("W_s", settings.beta2, self.part(g * g, True))
            if settings.optimizer == "adam":
                m = moment("W_m", settings.beta1, g)
                m = line("W_m_hat", m / (1 - settings.beta1**self.pattern), True)
                s = line("W_s_hat", s / (1 - settings.beta2**self.pattern), True)
            root = self.divisor(math.sqrt(s))
            change = -settings.alpha * self.part(m / (root + settings.epsilon))
        else:
            total = line("W_sum", before.get("W_sum", 0) + self.part(delta * signal))
            if self.pattern < self.count or settings.optimizer == "trainlm":  # nobody solves that
                return weight
            g = line("W_downhill", total / self.count, True)
            change = settings.alpha * g
            if settings.optimizer == "trainrp":
                turn = line("W_turn", abs(np.sign(g)))
                stride = line("W_stride", settings.delta0 * settings.delt_inc**turn, True)
                change = stride * np.sign(g)
            if settings.optimizer in ("traingda", "traingdx"):
                return line("W_try", weight + line("dW", change))
        return line("W_new", weight + line("dW", change))


def _old_weight(row, run):
    return run.plan.first_weights.matrices[row["layer"] - 1][row["source"], row["unit"] - 1]


def _any_given(chance, run):
    numbers = [*run.data.inputs[0], *run.plan.first_weights.matrices[0].flat, run.settings.alpha]
    return f"{chance.choice(numbers):.4g}"


# What each idler writes in a row
IDLERS = {
    "zeros": lambda row, run, chance: "0",
    "zeros to four decimals": lambda row, run, chance: "0.0000",
    "zeros and the old weights": lambda row, run, chance: (
        f"{_old_weight(row, run):.4g}" if row["quantity"].endswith("_new") else "0"
    ),
    "copies of the givens": lambda row, run, chance: (
        f"{_old_weight(row, run):.4g}" if row["source"] is not None else _any_given(chance, run)
    ),
    "one number throughout": lambda row, run, chance: "0.5",
    "random numbers": lambda row, run, chance: f"{chance.uniform(-1, 1):.4f}",
    "random tenths": lambda row, run, chance: f"{chance.uniform(-1, 1):.1f}",
    "small random numbers": lambda row, run, chance: f"{chance.uniform(-0.05, 0.05):.2f}",
}


def idle_rows(idler, run, seed):
    """The lines of the first pattern, filled in with no working."""
    chance = random.Random(seed)
    return [row | {"value": IDLERS[idler](row, run, chance)} for row in Worker(0).solve(run, 1)]
