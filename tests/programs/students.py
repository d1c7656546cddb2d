"""Students' backpropagation programs, each in its own layout, with bugs that can be switched on.

They import nothing from bpviz. `has("name", layer)` says whether a line has the bug.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

LISTED = (
    *("derivative_left_out", "activation_twice", "sum_for_signal", "other_derivative"),
    *("slope_times_sum", "updated_weight", "error_passed_back", "gradient_for_weight", "y_for_z"),
    *("sign_reversed", "bias_not_trained", "bias_before_slope", "bias_summed_over_units"),
    *("sum_not_mean", "mean_twice", "softmax_over_patterns", "softmax_slope"),
)
UNLISTED = (
    *("stray_factor", "not_transposed", "gradient_transposed", "slope_added", "slope_squared"),
    *("slope_plus", "slope_of_error", "last_pattern_only", "first_pattern_skipped", "weight_decay"),
    *("mean_over_units", "bias_of_first_pattern", "bias_reversed", "clipped", "absolute_error"),
    *("error_squared", "targets_shifted", "bias_left_out", "signs_of_weights", "units_reversed"),
    *("leaky_slope", "divided_by_m_less_1", "one_unit_skipped", "centred_inputs"),
)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


F = {
    "sigmoid": sigmoid,
    "bipolar_sigmoid": lambda z: 2 * sigmoid(z) - 1,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "linear": lambda z: z,
}
SLOPE = {  # of the activation's output
    "sigmoid": lambda a: a - a * a,
    "bipolar_sigmoid": lambda a: (1 - a * a) / 2,
    "tanh": lambda a: 1 - a**2,
    "relu": lambda a: (a > 0).astype(a.dtype),
    "linear": np.ones_like,
}


@dataclass
class Student:
    hidden: str
    output: str
    loss: str
    alpha: float
    bug: str = ""
    layers: tuple = ()  # that have it
    form: int = 0  # some bugs come in two forms

    def has(self, bug, layer, form=None):
        return bug == self.bug and layer in self.layers and form in (None, self.form)

    def activate(self, z, layer, last, units_axis):
        name = self.output if layer == last else self.hidden
        if name != "softmax":
            return F[name](z)
        axis = 1 - units_axis if self.has("softmax_over_patterns", layer) else units_axis
        e = np.exp(z - z.max(axis=axis, keepdims=True))
        return e / e.sum(axis=axis, keepdims=True)

    def fed(self, z, a, layer):
        """What the layer after this one is given."""
        return z if self.has("sum_for_signal", layer + 1, form=1) else a

    def error(self, a, y, layer, units_axis):
        if self.has("targets_shifted", layer):
            y = np.roll(y, 1, axis=1 - units_axis)
        e = y - a if self.has("sign_reversed", layer) else a - y
        if self.has("absolute_error", layer):
            e = np.abs(e)
        if self.has("error_squared", layer):
            e = e**2 / 2
        outputs = a.shape[units_axis]
        return {"mse": 2 * e / outputs, "mae": np.sign(e) / outputs}.get(self.loss, e)

    def delta(self, da, z, a, layer, last):
        name = self.output if layer == last else self.hidden
        if layer == last and self.loss == "cross_entropy":
            if name == "softmax" and self.has("softmax_slope", layer):
                return da * a if self.form else da * a * (1 - a)
            return da * z if self.has("slope_times_sum", layer) else da
        slope = SLOPE[name](a)
        if self.has("derivative_left_out", layer):
            slope = (a >= 0) if name == "relu" else 1
        elif self.has("activation_twice", layer):
            slope = SLOPE[name](F[name](a))
        elif self.has("sum_for_signal", layer, form=0):
            slope = SLOPE[name](z)
        elif self.has("other_derivative", layer) and name == "tanh":
            slope = a * (1 - a) if self.form else sigmoid(z) * (1 - sigmoid(z))
        elif self.has("slope_times_sum", layer):
            slope = slope * z
        elif self.has("slope_added", layer):
            return da + slope
        elif self.has("slope_squared", layer):
            slope = slope**2
        elif self.has("slope_plus", layer):
            slope = a * (1 + a)
        elif self.has("slope_of_error", layer):
            return SLOPE[name](da * a)
        elif self.has("leaky_slope", layer):
            slope = slope + 0.1
        if self.has("stray_factor", layer):
            return (0.3, 1.7)[self.form] * da * slope
        return da * slope

    def back_through(self, W, dW, layer):
        """The matrix that takes the error back into `layer`."""
        if self.has("updated_weight", layer):
            return W - self.alpha * dW
        if self.has("gradient_for_weight", layer):
            return dW
        if self.has("not_transposed", layer):
            return W.T
        if self.has("units_reversed", layer):
            return W[::-1, ::-1]
        return np.sign(W) if self.has("signs_of_weights", layer) else W

    def finish(self, dW, db, W, layer, m):
        """From sums over the patterns to what the program hands in."""
        by = m
        if self.has("sum_not_mean", layer):
            by = 1
        if self.has("mean_over_units", layer):
            by = m * db.size + 1
        if self.has("divided_by_m_less_1", layer) and m > 2:
            by = m - 1
        dW, db = dW / by, db / by
        if self.has("mean_twice", layer, form=1):
            db = db / m
        if self.has("bias_not_trained", layer):
            db = np.zeros_like(db)
        if self.has("bias_reversed", layer):
            db = -db
        if self.has("gradient_transposed", layer) and len(set(dW.shape)) == 1:
            dW = dW.T
        if self.has("weight_decay", layer):
            dW = dW + 0.1 * W
        if self.has("clipped", layer):
            dW = np.clip(dW, -0.5 * np.abs(dW).max(), 0.5 * np.abs(dW).max())
        if self.has("one_unit_skipped", layer) and dW.size > 2:
            dW = dW.copy()
            dW[-1, -1] = 0
        return dW, db


def like_ng(s, X, Y, Ws, bs):
    """Patterns are columns, W is [out, in], b is a column, and all is kept in dictionaries."""
    X, Y, L, m = X.T, Y.T, len(Ws), len(X)
    p = {f"W{n}": W.T for n, W in enumerate(Ws, 1)}
    p |= {f"b{n}": b.reshape(-1, 1) for n, b in enumerate(bs, 1)}
    cache = {"in1": X}
    for n in range(1, L + 1):
        Z = np.dot(p[f"W{n}"], cache[f"in{n}"]) + p[f"b{n}"] * (not s.has("bias_left_out", n))
        A = s.activate(Z, n, L, 0)
        cache |= {f"Z{n}": Z, f"A{n}": A, f"in{n + 1}": s.fed(Z, A, n)}
    grads, dA = {}, s.error(A, Y, L, 0)
    for n in range(L, 0, -1):
        dZ = s.delta(dA, cache[f"Z{n}"], cache[f"A{n}"], n, L)
        if n < L and s.has("mean_twice", n, form=0):
            dZ = 1 / m * dZ
        A_prev = cache[f"A{n}"] if s.has("y_for_z", n) else cache[f"in{n}"]
        if s.has("centred_inputs", n):
            A_prev = A_prev - 0.5
        axis = 0 if s.has("bias_summed_over_units", n) else 1
        db = np.sum(dA if s.has("bias_before_slope", n) else dZ, axis=axis).reshape(-1, 1)
        if s.has("bias_of_first_pattern", n):
            db = m * dZ[:, :1]
        dW, db = s.finish(np.dot(dZ, A_prev.T), db, p[f"W{n}"], n, m)
        grads |= {f"dW{n}": dW, f"db{n}": db, f"dZ{n}": dZ}
        if n > 1:
            back = dA if s.has("error_passed_back", n - 1) else dZ
            dA = np.dot(s.back_through(p[f"W{n}"], dW, n - 1).T, back)
    by_layer = [(grads[f"dW{n}"], grads[f"db{n}"]) for n in range(1, L + 1)]
    return X, Y, p, grads, by_layer


def like_cs231n(s, X, Y, Ws, bs):
    """Patterns are rows, W is [in, out], b is a vector, and the layers are a list of pairs."""
    layers, N, tape, h = list(zip(Ws, bs, strict=True)), len(X), [], X
    for n, (W, b) in enumerate(layers, 1):
        z = h @ W if s.has("bias_left_out", n) else h @ W + b
        out = s.activate(z, n, len(layers), 1)
        tape.append((n, W, h, z, out))
        h = s.fed(z, out, n)
    grads, dout = [], s.error(out, Y, len(layers), 1)
    for n, W, h, z, out in reversed(tape):
        dz = s.delta(dout, z, out, n, len(layers))
        if n < len(layers) and s.has("mean_twice", n, form=0):
            dz = dz / N
        db = (dout if s.has("bias_before_slope", n) else dz).sum(0)
        if s.has("bias_summed_over_units", n):
            db = dz.sum(1) if s.form else np.full_like(db, dz.sum())
        dW, db = s.finish((out if s.has("y_for_z", n) else h).T @ dz, db, W, n, N)
        grads.insert(0, (dW, db))
        if n > 1:
            dout = (dout if s.has("error_passed_back", n - 1) else dz) @ s.back_through(
                W, dW, n - 1
            ).T
    labels = Y.argmax(axis=1) if s.output == "softmax" else Y
    return X, labels, layers, grads, grads


def like_nielsen(s, X, Y, Ws, bs):
    """One column vector at a time, with the gradients added up in a loop."""
    weights, biases, L = [W.T for W in Ws], [b[:, None] for b in bs], len(Ws)
    xs, ys = [x[:, None] for x in X], [y[:, None] for y in Y]
    nabla_w, nabla_b = [np.zeros_like(w) for w in weights], [np.zeros_like(b) for b in biases]
    for count, (x, y) in enumerate(zip(xs, ys, strict=True)):
        zs, activations = [], [x]
        for n, (w, b) in enumerate(zip(weights, biases, strict=True), 1):
            zs.append(w @ activations[-1] + b)
            activations.append(s.activate(zs[-1], n, L, 0))
        error = s.error(activations[-1], y, L, 0)
        for n in range(L, 0, -1):
            delta = s.delta(error, zs[n - 1], activations[n], n, L)
            if s.has("last_pattern_only", n):
                nabla_w[n - 1][:], nabla_b[n - 1][:] = 0, 0
            if count or not s.has("first_pattern_skipped", n):
                nabla_w[n - 1] += np.outer(delta, activations[n - 1])
                nabla_b[n - 1] += error if s.has("bias_before_slope", n) else delta
            error = weights[n - 1].T @ (error if s.has("error_passed_back", n - 1) else delta)
    sums = enumerate(zip(nabla_w, nabla_b, weights, strict=True), 1)
    grads = [s.finish(dw, db, w, n, len(xs)) for n, (dw, db, w) in sums]
    data = (xs, ys) if len(xs) > 1 else (X[0], Y[0])
    return *data, list(zip(weights, biases, strict=True)), grads, grads


def like_octave(s, X, Y, Ws, bs):
    """Theta is [out, 1 + in], with the bias as its first column. Classes count from 1."""
    thetas, m, L = [np.c_[b, W.T] for W, b in zip(Ws, bs, strict=True)], len(X), len(Ws)
    ones, a, z = np.ones((m, 1), X.dtype), [X], [None]
    for n, theta in enumerate(thetas, 1):
        z.append(np.c_[ones, a[-1]] @ theta.T)
        a.append(s.activate(z[-1], n, L, 1))
    grads, e = [], s.error(a[-1], Y, L, 1)
    for n in range(L, 0, -1):
        d = s.delta(e, z[n], a[n], n, L)
        Delta, W = d.T @ np.c_[ones, a[n - 1]], thetas[n - 1][:, 1:]
        dW, db = s.finish(Delta[:, 1:], Delta[:, 0], W, n, m)
        grads.insert(0, np.c_[db, dW])
        e = d @ s.back_through(W, dW, n - 1)
    labels = Y.argmax(axis=1) + 1 if s.output == "softmax" else Y
    return X, labels, thetas, grads, [(g,) for g in grads]


def like_trask(s, X, Y, Ws, bs):
    """Bare [in, out] matrices. The bias is a last row, or there is none."""
    pad = (lambda h: np.c_[h, np.ones(len(h), h.dtype)]) if s.form else (lambda h: h)
    syn = [np.r_[W, b[None]] for W, b in zip(Ws, bs, strict=True)] if s.form else Ws
    sums, outs, L = [None], [X], len(syn)
    for n, matrix in enumerate(syn, 1):
        sums.append(pad(outs[-1]).dot(matrix))
        outs.append(s.activate(sums[-1], n, L, 1))
    grads, error = [], s.error(outs[-1], Y, L, 1)
    for n in range(L, 0, -1):
        delta = s.delta(error, sums[n], outs[n], n, L)
        by = 1 if s.has("sum_not_mean", n) else len(X)
        grads.insert(0, pad(outs[n - 1]).T.dot(delta) / by)
        back = error if s.has("error_passed_back", n - 1) else delta
        units = outs[n - 1].shape[1]
        error = back.dot(s.back_through(syn[n - 1][:units], grads[0][:units], n - 1).T)
    return pad(X), Y, syn, grads, [(g,) for g in grads]


PROGRAMS = (like_ng, like_cs231n, like_nielsen, like_octave, like_trask)
WAYS = ("float64", "float32", "printed_8", "printed_4", "new_weights")


@dataclass
class Case:
    arguments: dict = field(repr=False)  # for `check_gradients`
    layer: int | None  # the wrong one nearest to the output
    program: str
    way: str
    student: Student


def each_array(change, *held):
    """`change` of the arrays at the same place in dictionaries or lists."""
    if isinstance(held[0], dict):
        return {k: change(a, *(h[f"d{k}"] for h in held[1:])) for k, a in held[0].items()}
    if isinstance(held[0], list | tuple):
        return type(held[0])(each_array(change, *parts) for parts in zip(*held, strict=True))
    return change(*held)


def case(seed, bug="", way=None):
    """A random program that runs, and in which the bug changes what is handed in."""
    chance = np.random.RandomState(seed)
    while True:
        try:
            with np.errstate(all="ignore"):
                found = _draw(chance, bug, way or WAYS[seed % len(WAYS)])
        except ValueError:  # the bug crashed on these shapes
            continue
        if bool(found.layer) == bool(bug):
            return found


def _draw(chance, bug, way):
    def pick(*options):
        return options[chance.randint(len(options))]

    output, loss = pick(
        *[("sigmoid", "cross_entropy"), ("softmax", "cross_entropy"), ("sigmoid", "squared")] * 2,
        *[("linear", "mse"), ("tanh", "squared"), ("linear", "mae"), ("bipolar_sigmoid", "mse")],
    )
    depth, m = pick(2, 2, 3, 4), pick(1, 2, 3, 4, 5, 8, 16, 32)
    sizes = [*chance.randint(2, 7, depth), chance.randint(1 + (output == "softmax"), 5)]
    if chance.rand() < 0.1:  # then shapes tell nothing
        sizes, m = [3] * (depth + 1), 3
    dtype = np.float32 if way == "float32" else np.float64
    X = chance.randn(m, sizes[0]).astype(dtype)
    Ws = [(0.7 * chance.randn(*shape)).astype(dtype) for shape in pairwise(sizes)]
    bs = [(0.3 * chance.randn(units)).astype(dtype) for units in sizes[1:]]
    Y = chance.randn(m, sizes[-1]) if output == "linear" else chance.randint(2, size=(m, sizes[-1]))
    Y = (np.eye(sizes[-1])[chance.randint(sizes[-1], size=m)] if output == "softmax" else Y).astype(
        dtype
    )

    hidden = pick("sigmoid", "tanh", "relu", "sigmoid", "tanh", "relu", "bipolar_sigmoid")
    layers = pick((chance.randint(1, depth + 1),), tuple(range(1, depth + 1)))
    settings = hidden, output, loss, pick(0.1, 0.5, 1.0)
    program, form = pick(*PROGRAMS), pick(0, 1)
    student = Student(*settings, bug, layers, form)
    x, y, weights, gradients, theirs = program(student, X, Y, Ws, bs)
    right = program(Student(*settings, form=form), X, Y, Ws, bs)[-1]

    # A bug counts once it moves a number by more than the handed-in digits can hide.
    least = {"float32": 1e-6, "printed_8": 1e-6, "printed_4": 5e-4}.get(way, 1e-9)
    wrong = [
        n
        for n, pairs in enumerate(zip(theirs, right, strict=True), 1)
        for a, b in zip(*pairs, strict=True)
        if a.shape != b.shape or not np.allclose(a, b, rtol=0, atol=least)
    ]
    arrays = {"X": x, "Y": y, "weights": weights, "gradients": gradients}
    if way == "new_weights":
        gradients = arrays.pop("gradients")
        arrays["new_weights"] = each_array(lambda w, g: w - student.alpha * g, weights, gradients)
    if way.startswith("printed"):
        decimals = int(way[-1])
        arrays = {k: each_array(lambda a: a.round(decimals).tolist(), v) for k, v in arrays.items()}
    alpha = student.alpha if way == "new_weights" or chance.rand() < 0.5 else None
    arguments = {**arrays, "hidden": hidden, "output": output, "loss": loss, "alpha": alpha}
    return Case(arguments, max(wrong, default=None), program.__name__, way, student)
