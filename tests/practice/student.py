"""A simulated student: plain loops from the textbook, sharing no code with the marker.

Lines are named (quantity, layer, source, unit), as in the trace table.
"""

import math
import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

F = {
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "bipolar_sigmoid": lambda x: 2 / (1 + math.exp(-x)) - 1,
    "tanh": math.tanh,
}
SLOPE = {
    "sigmoid": lambda y: y * (1 - y),
    "bipolar_sigmoid": lambda y: (1 + y) * (1 - y) / 2,
    "tanh": lambda y: 1 - y * y,
}

# mistake: (the lowest level that allows it, the quantities on which it can be made)
MISTAKES = {
    "updated_weight": (1, ["delta_in"]),
    "sign_reversed": (1, ["delta_k"]),
    "derivative_left_out": (1, ["delta_k", "delta_j"]),
    "activation_twice": (1, ["delta_k", "delta_j"]),
    "other_derivative": (1, ["delta_k", "delta_j"]),
    "other_activation": (1, ["z", "y"]),
    "exponent_sign": (1, ["y"]),
    "bias_forgotten": (1, ["z_in", "y_in"]),
    "sum_for_signal": (1, ["y_in", "dW", "delta_j"]),
    "z_for_x": (1, ["dV"]),
    "y_for_z": (1, ["dW", "delta_j"]),
    "transposed": (1, ["z_in"]),
    "alpha_left_out": (1, ["dW", "dV"]),
    "momentum_left_out": (3, ["dW", "dV"]),
    "momentum_on_weight": (3, ["dW", "dV"]),
    "update_reversed": (1, ["W_new", "V_new"]),
    "one_output_only": (2, ["delta_in"]),
    "half": (1, ["E", "delta_k"]),
    "unscaled_inputs": (3, ["x", "z_in"]),
}
# Those that only Adam's lines allow
MOMENT_MISTAKES = {
    "gradient_reversed": ["W_g", "V_g"],
    "shares_swapped": ["W_m", "V_m", "W_s"],
    "square_left_out": ["W_s"],
    "correction_left_out": ["W_m_hat", "V_s_hat", "dW"],
    "root_left_out": ["dW", "dV"],
    "rounded_to_zero": ["dW", "dV"],
}


class Student:
    """`mix` is how often an unrounded figure is used, and `skip` how often a line is left out."""

    def __init__(self, seed, decimals=4, cut=False, mix=0.0, skip=0.0, mistake=None, on=None):
        self.inside = False  # whether the sigmoid's exponential and each product are rounded too
        self.random = random.Random(seed)
        self.decimals, self.cut, self.mix, self.skip = decimals, cut, mix, skip
        self.mistake, self.on = mistake, on
        self.sheet, self.blundered = {}, []

    def shorten(self, number):
        way = ROUND_DOWN if self.cut else ROUND_HALF_UP
        return Decimal(f"{number:.13f}").quantize(Decimal(10) ** -self.decimals, way)

    def part(self, number):
        return float(self.shorten(number)) if self.inside else number

    def activate(self, function, x):
        if function == "tanh":
            return F[function](x)
        return F[function](-math.log(self.part(math.exp(-x))))

    def write(self, line, right, **slips):
        """Notes a line down, and gives a function that fetches its figure again."""
        number = right
        if line[0] == self.on and self.mistake in slips:
            number = slips[self.mistake]
            self.blundered.append(line)
        short = self.shorten(number)
        if self.random.random() >= self.skip:
            self.sheet[line] = f"{short:f}"
        return lambda: number if self.random.random() < self.mix else float(short)

    def solve(self, exercise):
        """Reads only what the exercise prints: the given numbers, to four decimals."""
        trace, settings = exercise.key.trace, exercise.run.settings
        weights = [layer.weights.round(4).tolist() for layer in trace.layers]
        previous = [layer.previous_change.round(4).tolist() for layer in trace.layers]
        raw, columns = trace.raw.tolist(), exercise.experiment.data.inputs.T.tolist()
        x = [lambda value=value: value for value in raw]
        if settings.scaling == "minmax":
            x = [
                self.write(("x", 0, None, i), (r - min(c)) / (max(c) - min(c)), unscaled_inputs=r)
                for i, (r, c) in enumerate(zip(raw, columns, strict=True), 1)
            ]
        self.work(settings, x, raw, trace.t.tolist(), weights, previous)
        return self.sheet

    def work(self, settings, x, raw, t, weights, previous):
        """One pattern. Gives the new weights and their changes, as they were written."""
        (V, W), hidden, output = weights, settings.hidden_activation, settings.output_activation
        z_in, z = self.forward("z", 1, x, V, hidden, unscaled_inputs=raw)
        _, y = self.forward("y", 2, z, W, output, sum_for_signal=[s() for s in z_in])
        squares = sum((target - out()) ** 2 for target, out in zip(t, y, strict=True))
        self.write(("E", 2, None, None), squares / 2, half=squares)

        delta_k = []
        for k, target in enumerate(t):
            miss, out = target - y[k](), y[k]()
            right = miss * self.part(SLOPE[output](out))
            slips = self.slope_slips(miss, out, output)
            line = ("delta_k", 2, None, k + 1)
            delta_k.append(self.write(line, right, sign_reversed=-right, half=2 * right, **slips))
        others = {"sum_for_signal": lambda j, k: z_in[j](), "y_for_z": lambda j, k: y[k]()}
        dW, W_new = self.update("W", 2, settings, delta_k, z, W, previous[1], others)

        delta_j = []
        for j in range(len(z)):
            terms = [delta() * W[j + 1][k] for k, delta in enumerate(delta_k)]
            updated = sum(delta() * W_new[j + 1][k] for k, delta in enumerate(delta_k))
            blame = self.write(
                ("delta_in", 1, None, j + 1),
                sum(terms),
                updated_weight=updated,
                one_output_only=terms[0],
            )()
            out = z[j]()
            delta_j.append(
                self.write(
                    ("delta_j", 1, None, j + 1),
                    blame * self.part(SLOPE[hidden](out)),
                    sum_for_signal=blame * SLOPE[hidden](z_in[j]()),
                    y_for_z=blame * SLOPE[hidden](y[min(j, len(y) - 1)]()),
                    **self.slope_slips(blame, out, hidden),
                )
            )
        others = {"z_for_x": lambda i, j: z[j]()}
        dV, V_new = self.update("V", 1, settings, delta_j, x, V, previous[0], others)
        return [V_new, W_new], [dV, dW]

    def forward(self, name, layer, signals, matrix, function, **other_signals):
        sums, outs = [], []
        for unit in range(len(matrix[0])):
            column, figures = [row[unit] for row in matrix], [signal() for signal in signals]
            slips = {m: column[0] + dot(s, column[1:]) for m, s in other_signals.items()}
            slips["bias_forgotten"] = dot(figures, column[1:])
            if len(matrix) - 1 == len(matrix[0]):
                slips["transposed"] = column[0] + dot(figures, matrix[unit + 1])
            right = column[0] + sum(
                self.part(s * w) for s, w in zip(figures, column[1:], strict=True)
            )
            sums.append(self.write((f"{name}_in", layer, None, unit + 1), right, **slips))
            total = sums[-1]()
            other = F["tanh" if function == "sigmoid" else "sigmoid"](total)
            slips = {"other_activation": other, "exponent_sign": self.activate(function, -total)}
            out = self.activate(function, total)
            outs.append(self.write((name, layer, None, unit + 1), out, **slips))
        return sums, outs

    def slope_slips(self, blame, out, function):
        other = self.random.choice([name for name in SLOPE if name != function])
        return {
            "derivative_left_out": blame,
            "activation_twice": blame * self.part(SLOPE[function](self.activate(function, out))),
            "other_derivative": blame * self.part(SLOPE[other](out)),
        }

    def update(self, name, layer, settings, deltas, signals, matrix, previous, other_signals):
        alpha, mu = settings.alpha, settings.momentum
        changes, new = [[] for _ in matrix], [[] for _ in matrix]
        for source, row in enumerate(matrix):
            for unit, weight in enumerate(row):
                delta, push = deltas[unit](), mu * previous[source][unit]
                signal = signals[source - 1]() if source else 1
                slips = {
                    "alpha_left_out": self.part(delta * signal) + self.part(push),
                    "momentum_left_out": self.part(alpha * delta) * signal,
                    "momentum_on_weight": alpha * delta * signal + mu * weight,
                }
                for mistake, other in other_signals.items() if source else ():
                    slips[mistake] = alpha * delta * other(source - 1, unit) + push
                at = layer, source, unit + 1
                change = self.write((f"d{name}", *at), alpha * delta * signal + push, **slips)()
                after = self.write(
                    (f"{name}_new", *at), weight + change, update_reversed=weight - change
                )
                changes[source].append(change)
                new[source].append(after())
        return changes, new


class AdamStudent(Student):
    """Keeps as many significant digits of a moment as decimals of the rest."""

    def solve(self, exercise):
        self.trace = exercise.key.trace
        return super().solve(exercise)

    def small(self, line, right, **slips):
        decimals, number = self.decimals, slips.get(self.mistake, right)
        number = number if line[0] == self.on else right
        self.decimals += max(0, -Decimal(number).adjusted() - 1)
        fetch = self.write(line, right, **slips)
        self.decimals = decimals
        return fetch()

    def shorten(self, number):
        way = ROUND_DOWN if self.cut else ROUND_HALF_UP
        return Decimal(f"{number:.12e}").quantize(Decimal(10) ** -self.decimals, way)

    def update(self, name, layer, settings, deltas, signals, matrix, previous, other_signals):
        alpha, b1, b2, eps = settings.alpha, settings.beta1, settings.beta2, settings.epsilon
        before, n = self.trace.layers[layer - 1].previous_state, self.trace.pattern
        changes, new = [[] for _ in matrix], [[] for _ in matrix]
        for source, row in enumerate(matrix):
            for unit, weight in enumerate(row):
                at = layer, source, unit + 1
                m, s = (float(f"{before[moment][source, unit]:.3e}") for moment in "ms")
                push = deltas[unit]() * (signals[source - 1]() if source else 1)
                g = self.small((f"{name}_g", *at), -push, gradient_reversed=push)
                swapped = (1 - b1) * m + b1 * g
                m = self.small((f"{name}_m", *at), b1 * m + (1 - b1) * g, shares_swapped=swapped)
                s = self.small(
                    (f"{name}_s", *at),
                    b2 * s + (1 - b2) * g * g,
                    shares_swapped=(1 - b2) * s + b2 * g * g,
                    square_left_out=b2 * s + (1 - b2) * g,
                )
                m_hat = self.small((f"{name}_m_hat", *at), m / (1 - b1**n), correction_left_out=m)
                s_hat = self.small((f"{name}_s_hat", *at), s / (1 - b2**n), correction_left_out=s)
                change = 0
                if s_hat >= 0:  # or the calculator shows an error, and the student gives up
                    change = self.write(
                        (f"d{name}", *at),
                        -alpha * m_hat / (math.sqrt(s_hat) + eps),
                        correction_left_out=-alpha * m / (math.sqrt(s) + eps),
                        root_left_out=-alpha * m_hat / (s_hat + eps),
                        rounded_to_zero=-alpha * m_hat / eps,
                    )()
                    self.write((f"{name}_new", *at), weight + change)
                changes[source].append(change)
                new[source].append(weight + change)
        return changes, new


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))
