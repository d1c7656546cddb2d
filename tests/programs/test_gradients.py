import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import bpviz
from bpviz.practice import mistakes
from bpviz.practice.programs import bugs
from bpviz.practice.programs.code import line_of
from tests.programs import students
from tests.programs.scoring import shares

HERE = Path(__file__).parent
PYTORCH = json.loads((HERE / "pytorch.json").read_text())["cases"]


def published(name, wrong=False):
    file = json.loads((HERE / f"{name}.json").read_text())
    given, numbers = file["inputs"], (file["real_wrong_answer"] if wrong else file)["published"]
    settings = {key: file[key] for key in ("hidden", "output", "loss")}
    targets = given.get("Y", given.get("y"))
    return {"X": given["X"], "Y": targets, "weights": given, "gradients": numbers, **settings}


def network(sizes=(4, 5, 3), m=6, settings=("tanh", "sigmoid", "squared"), bug="", layers=(1,)):
    """The arguments of a check of one program, with rows as patterns."""
    chance = np.random.RandomState(1)
    X, Y = chance.randn(m, sizes[0]), chance.randint(2, size=(m, sizes[-1]))
    if settings[1] == "softmax":
        Y = np.eye(sizes[-1])[Y.argmax(axis=1)]
    Ws = [chance.randn(a, b) / a**0.5 for a, b in pairwise(sizes)]
    student = students.Student(*settings, 0.5, bug, layers)
    given = students.like_cs231n(student, X, Y, Ws, [chance.randn(n) for n in sizes[1:]])[:4]
    names = ("X", "Y", "weights", "gradients", "hidden", "output", "loss")
    return dict(zip(names, (*given, *settings), strict=True))


def said(found, lang="en"):
    return " ".join(found.text(lang).split())


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("ng-planar", ("columns", "out_in", "separate", "given", "")),
        ("ng-ml-ex4", ("rows", "out_in", "first", "from_1", "by_columns")),
        ("cs231n-two-layer", ("rows", "in_out", "separate", "from_0", "")),
    ],
)
def test_published_gradients_pass_as_they_stand(name, layout):
    found = bpviz.check_gradients(**published(name))
    assert (found.ok, found.layer, found.mistakes, found.layout) == (True, None, (), layout)


def test_a_real_learners_mistake_is_named_with_both_lines():
    found = bpviz.check_gradients(**published("ng-planar", wrong=True))
    assert (found.ok, bool(found), found.layer) == (False, False, 1)
    assert found.mistakes == ("slope_times_sum",)
    assert re.search(r"(dZ1 = .*) \* Z1  # Your line\n +\1  # The right line\n", str(found))
    assert "patterns are columns; W is [out, in]" in said(found)
    assert "Baris Anda" in said(found, "id") and "0,01618" in said(found, "id")


def test_a_mistake_of_1e_8_is_seen_in_64_bits():
    given = published("ng-planar")
    X, Y, p = np.array(given["X"]), np.array(given["Y"]), given["weights"]
    Ws, bs = [np.array(p[f"W{n}"]).T for n in "12"], [np.zeros(4), np.zeros(1)]
    student = students.Student("tanh", "sigmoid", "cross_entropy", 1, "activation_twice", (1,))
    given["gradients"] = students.like_ng(student, X.T, Y.T, Ws, bs)[3]
    assert bpviz.check_gradients(**given).mistakes == ("activation_twice",)


@pytest.mark.parametrize("recorded", PYTORCH, ids=lambda c: f"{c['hidden']}-{c['output']}")
def test_pytorchs_gradients_pass_in_32_bits(recorded):
    def as_listed(name, how):
        return [how(np.float32(array)) for array in recorded[name].values()]

    assert bpviz.check_gradients(**recorded).ok
    for how in (np.asarray, lambda a: a.round(4), lambda a: np.char.mod("%.4e", a).astype(float)):
        listed = {name: as_listed(name, how) for name in ("weights", "gradients")}
        assert bpviz.check_gradients(**recorded | listed).ok
    off = as_listed("gradients", lambda a: a * np.float32(1.001))
    assert not bpviz.check_gradients(
        **recorded | {"gradients": off, "weights": as_listed("weights", np.asarray)}
    ).ok


def test_large_inputs_printed_to_four_digits_are_not_blamed():
    given = network()
    X, (W, b) = 100 * given["X"], given["weights"][0]
    given |= {"X": X, "weights": [(W / 100, b), given["weights"][1]]}
    given["gradients"][0] = 100 * given["gradients"][0][0], given["gradients"][0][1]
    for name in ("X", "weights", "gradients"):
        given[name] = students.each_array(
            lambda a: np.char.mod("%.4g", a).astype(float), given[name]
        )
    assert bpviz.check_gradients(**given).ok


def test_simulated_students():
    """A small sample. `python -m benchmarks programs` takes a large one."""
    found = shares(right=100, each=5)
    assert found["blamed"] == 0
    assert found["located"] >= 98 and found["named"] >= 95 and found["misnamed"] <= 5


def test_the_names_are_those_of_the_reports_and_shared_with_hand_marking():
    assert set(bugs.NAMES) - set(bugs.RARE) == {*students.LISTED, "half"}
    used = {change for _, _, change in bugs.BUGS}
    for name in ("derivative_left_out", "activation_twice", "sum_for_signal", "updated_weight"):
        assert mistakes.MISTAKES[name][1] in used


@pytest.mark.parametrize("seed", range(0, 200, 5))
def test_the_printed_lines_are_a_program_in_the_students_layout(seed):
    """Run as NumPy, "your line" among the right lines gives the student's own gradients."""
    found = bpviz.check_gradients(**students.case(seed, students.LISTED[seed // 5 % 10]).arguments)
    search, layout = found._search, found.layout
    program, fit = search.program, search.fits[0]

    def signals(rows):
        return rows if layout.patterns == "rows" else rows.T

    def matrix(in_out):
        return in_out if layout.weights == "in_out" else in_out.T

    names = {"np": np, "m": program.count, "alpha": fit.alpha, **students.F}
    names |= {"X": signals(program.X.value), "Y": signals(program.Y.value)}
    for n, (W, b) in enumerate(program.layers, 1):
        names |= {f"W{n}": matrix(W.value), f"b{n}": signals(b.value) if b else 0}
        names[f"n{n}"] = W.shape[1]
    lines = [
        line_of(*line, layout) for line in {**search.lines.right, **fit.suspect.changes}.items()
    ]
    lines = [line for line in lines if fit.suspect.name == "updated_weight" or "_new =" not in line]
    forward = [line for line in lines if line[0] in "ZA"]
    backward = sorted(
        set(lines) - set(forward), key=lambda s: (-int(re.search(r"\d", s)[0]), lines.index(s))
    )
    with np.errstate(all="ignore"):
        exec("\n".join(forward + backward), names)
    theirs = matrix(program.results[found.layer - 1].W.value)
    assert np.allclose(names[f"dW{found.layer}"], theirs, atol=1e-9)


@pytest.mark.parametrize(
    ("factor", "names", "words"),
    [
        (6, ("sum_not_mean",), "with the ½, summed over the patterns"),
        (2, ("half",), "right for the loss Σ(t − y)², without the ½"),
        (12, (), "without the ½, summed over the patterns"),
        (2 / 3, (), "right for the mean of (t − y)² over the outputs"),
        (0.5, (), "the same constant factor, 0.5"),
        (3.7, (), "the same constant factor, 3.7"),
    ],
)
def test_other_conventions_are_told_so(factor, names, words):
    given = network()
    given["gradients"] = students.each_array(lambda g: factor * g, given["gradients"])
    found = bpviz.check_gradients(**given)
    assert found.mistakes == names and words in said(found)


@pytest.mark.parametrize(
    ("bug", "words"),
    [
        ("stray_factor", "dW1, db1: every number is off by the same constant factor, 0.3"),
        ("gradient_transposed", "dW1 is the transpose"),
        ("bias_reversed", "The bias alone is wrong"),
        ("weight_decay", "plus 0.1 times the weights"),
        ("not_transposed", "would give the same numbers: The weights are transposed"),
        ("one_unit_skipped", "1 of 16 numbers is off"),
    ],
)
def test_an_unknown_mistake_is_located_and_described(bug, words):
    found = bpviz.check_gradients(**network((4, 4, 4), bug=bug))
    assert (found.layer, found.mistakes) == (1, ())
    assert words in said(found) and said(found, "id") != said(found)


@pytest.mark.parametrize("factor", [2, 6, 12, -1, -6])
def test_a_mistake_behind_another_convention_is_named_too(factor):
    given = network(bug="updated_weight")
    given["gradients"] = students.each_array(lambda g: factor * g, given["gradients"])
    found = bpviz.check_gradients(**given)
    assert found.layer == 2 and "layer 1 is still wrong" in said(found)
    assert "(updated_weight)" in said(found) and f"rate of {0.5 / abs(factor):.3g}" in said(found)


def test_a_name_must_leave_the_right_layers_right():
    """Without the output's slope, dW1 would be the same, but dW2 would not."""
    found = bpviz.check_gradients(**network(bug="error_passed_back"))
    assert found.mistakes == ("error_passed_back",)


def test_a_pattern_of_zeros_on_relus_corner_does_not_hide_a_name():
    X, Y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[5], [1], [1], [0]])
    W1, W2 = np.array([[0.5, -0.3], [0.2, 0.8]]) / 3, np.array([[0.7], [-0.4]]) / 3
    A1 = np.maximum(X @ W1, 0)
    dZ2 = (A1 @ W2 - Y) / 4
    dZ1 = dZ2 @ W2.T * (A1 > 0) / 4
    weights = [(W1, [0, 0]), (W2, [0])]
    gradients = [(X.T @ dZ1, dZ1.sum(0)), (A1.T @ dZ2, dZ2.sum(0))]
    found = bpviz.check_gradients(X, Y, weights, gradients, hidden="relu", output="linear")
    assert found.mistakes == ("mean_twice",)


def test_new_weights_that_cannot_show_the_step_are_told_so():
    given = network() | {"gradients": None, "alpha": 1e-4}
    assert "W.copy()" in said(bpviz.check_gradients(**given, new_weights=given["weights"]))
    given["weights"] = printed = students.each_array(lambda w: w.round(4), given["weights"])
    found = bpviz.check_gradients(**given, new_weights=printed)
    assert found.ok and "dW1, dW2 came with so few digits" in said(found)
    assert "so few digits" not in said(bpviz.check_gradients(**published("ng-planar")))


def test_a_name_must_explain_every_number_of_the_layer():
    given = network(bug="derivative_left_out")
    assert bpviz.check_gradients(**given).mistakes == ("derivative_left_out",)
    given["gradients"][0][0][2, 3] *= 1.01
    found = bpviz.check_gradients(**given)
    assert (found.layer, found.mistakes) == (1, ())


def test_the_learning_rate_of_an_early_update_is_found():
    found = bpviz.check_gradients(**network(bug="updated_weight"))
    assert found.mistakes == ("updated_weight",) and "learning rate of 0.5" in said(found)


def test_another_setting_and_nan_are_told():
    given = network()
    assert 'right for hidden="tanh"' in said(bpviz.check_gradients(**given | {"hidden": "relu"}))
    given["gradients"][1][0][0, 0] = np.nan
    found = bpviz.check_gradients(**given)
    assert (found.layer, found.mistakes) == (2, ()) and "NaN" in said(found)


@pytest.mark.parametrize(("bug", "words"), [("", "gradients are"), ("y_for_z", "But it is")])
def test_settings_that_were_all_left_at_their_defaults_are_suggested(bug, words):
    given = network((4, 4, 3), settings=("relu", "softmax", "cross_entropy"), bug=bug)
    found = bpviz.check_gradients(*[*given.values()][:4])
    settings = 'hidden="relu", output="softmax", loss="cross_entropy"'
    assert f"{words} right for {settings}" in said(found)


def test_a_courses_mnist_network_in_32_bits():
    chance = np.random.RandomState(2)
    X, Y = np.float32(chance.rand(100, 784)), np.float32(np.eye(10)[chance.randint(10, size=100)])
    Ws = [np.float32(0.05 * chance.randn(*shape)) for shape in ((784, 64), (64, 10))]
    for bug in ("", "derivative_left_out"):
        student = students.Student("relu", "softmax", "cross_entropy", 1, bug, (1,))
        given = students.like_ng(student, X, Y, Ws, [W[0] for W in Ws])[:4]
        found = bpviz.check_gradients(*given, hidden="relu", output="softmax")
        assert (found.ok, found.mistakes) == (not bug, (bug,) * bool(bug))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"X": np.ones((6, 7))}, r"X \(6, 7\), Y \(6, 3\), W1 \(4, 5\).*Expected.*W1 \(7, 5\)"),
        ({"Y": np.ones((5, 3))}, r"Expected.*Y \(6, 3\)"),
        ({"gradients": [(np.ones((4, 5)), np.ones(5))]}, "fit no layout"),
        (
            {"gradients": [(np.ones((3, 5)), np.ones(5)), (np.ones((5, 3)), np.ones(3))]},
            r"dW1 \(3, 5\).*weights fit each other.*dW1 \(4, 5\)",
        ),
        ({"X": [[1, 2], [3]]}, "X must be an array of numbers"),
        ({"X": "__import__('os')"}, "X must be an array of numbers"),
        ({"X": [np.nan] * 4}, "X holds NaN"),
        ({"weights": {"first": [[1]]}}, "named like W1"),
        ({"weights": 3}, "must be a list"),
        ({"gradients": None}, "either the gradients"),
        ({"gradients": None, "new_weights": [[1]]}, "together with alpha"),
        ({"output": "softmax"}, "Softmax needs cross_entropy"),
        ({"hidden": "gelu"}, "hidden_activation"),
        ({"X": np.broadcast_to(0.0, (10**6, 784))}, "at most 50,000,000 numbers"),
    ],
)
def test_bad_input_gets_its_cause(change, words):
    with pytest.raises(bpviz.InputError, match=words):
        bpviz.check_gradients(**network() | change)
