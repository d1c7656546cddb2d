"""Ng's and Nielsen's steps, read back from the markup and worked again with NumPy."""

import csv
import json
import re
from itertools import takewhile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.data.dataset import Dataset, numbered
from bpviz.explain.steps import parse_step, step_name
from bpviz.explain.view import View
from bpviz.lessons.formulas import formulas
from bpviz.player.position import Position, is_same_step, nearest
from bpviz.player.scenes import Player
from bpviz.player.slots import filled
from bpviz.practice.feedback import equation_text
from bpviz.practice.marks import CREDITED
from tests.explain.test_equations import check_every_equation
from tests.player.test_scenes import IRIS, calculate, check_line, moved, on_screen, value_of, walk
from tests.strategies import experiments, matlab_experiments

pytestmark = pytest.mark.slow

PUBLISHED = json.loads(Path(__file__).with_name("ng.json").read_text("utf-8"))
NG = View(notation="ng", decimals=8)


def panel(player, position):
    return ElementTree.fromstring(on_screen(player, position)[2]["aside"].replace("&nbsp;", " "))


def numbers(figure):
    rows = ([td.text for td in tr if td.get("data-place")] for tr in figure.iter("tr"))
    return np.array([[calculate(text) for text in row] for row in rows if row])


def matrices(player, step, pattern=1):
    """By their symbols, the result last."""
    figures = panel(
        player, nearest(Position(1, pattern, parse_step(step)), player.run, player.view)
    )
    return {f.find(".//table").get("aria-label"): numbers(f) for f in figures.iter("figure")}


def one_step(x, t, weights, hidden):
    data = Dataset(x, t, "given", numbered("x", x.shape[1]), numbered("t", t.shape[1]))
    choices = bpviz.Settings(hidden=weights[0].shape[1], hidden_activation=hidden, batch_size="all")
    choices = choices.replace(loss="cross_entropy", scaling="none", order="given", train_fraction=1)
    return bpviz.train(data, choices.replace(max_epochs=1), weights)


def test_the_player_shows_the_gradients_of_ngs_planar_exercise():
    given_ = {name: np.array(value) for name, value in PUBLISHED["planar"]["inputs"].items()}
    weights = [np.hstack([given_[f"b{n}"], given_[f"W{n}"]]).T for n in (1, 2)]
    player = Player(one_step(given_["X"].T, given_["Y"].T, weights, "tanh"), NG)
    steps = {"dW1": "V_grad.1.-.-", "db1": "V_grad.1.0.-"}
    for name, step in (steps | {"dW2": "W_grad.2.-.-", "db2": "W_grad.2.0.-"}).items():
        shown = matrices(player, step)[f"{name[:2]}[{name[2]}]"]
        assert shown == pytest.approx(np.array(PUBLISHED["planar"]["published"][name]), abs=2e-8)


def test_and_the_cost_and_gradients_of_his_exercise_4():
    given_, published = PUBLISHED["ex4"]["inputs"], PUBLISHED["ex4"]["published"]
    weights = [np.array(given_[f"Theta{n}"]).T for n in (1, 2)]
    targets = np.eye(4)[np.array(given_["y"]) - 1]
    player = Player(one_step(np.array(given_["X"]), targets, weights, "sigmoid"), NG)
    assert matrices(player, "cost.2.-.-")["J"].item() == pytest.approx(published["J"], abs=5e-4)
    steps = "V_grad.1.0.-", "V_grad.1.-.-", "W_grad.2.0.-", "W_grad.2.-.-"
    unrolled = np.concatenate([[*matrices(player, s).values()][-1].T.ravel() for s in steps])
    assert unrolled == pytest.approx(published["grad"], abs=1e-6)


def worked_with_numpy(root):
    """The row of matrices as it stands on screen, unless it has an arrow or leaves cells out."""
    if any(td.get("class") == "gap" for td in root.iter("td")):
        return None
    code, names = "", {}
    for part in (part for term in root for part in term):
        if part.tag == "figure":
            names[name := f"m{len(names)}"] = np.asmatrix(numbers(part)).view(Shown)
            code += name
        elif part.tag == "math":
            code += f"({calculate(value_of(part))})"
        else:
            code += {"·": "*", "−": "-", "∗": "@", "⊙": "@", "∑": "~"}.get(part.text, part.text)
    left, is_equation, right = code.partition("=")
    return (eval(left, names), names[right]) if is_equation else None


class Shown(np.matrix):
    """* is the matrix product; here @ goes cell by cell, and ~ sums each row."""

    def __matmul__(self, other):
        assert self.shape == other.shape
        return np.multiply(self, other)

    def __invert__(self):
        return self.sum(1)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@settings(max_examples=25)
@given(experiments(3) | matlab_experiments(3), st.sampled_from(["ng", "nielsen"]))
def test_the_matrices_and_every_cells_sum_give_the_printed_result(experiment, notation):
    run = bpviz.train(experiment)
    player, checked = Player(run, View(notation=notation, decimals=10)), 0
    start = Position(run.epochs, 7 if run.settings.update_rule.by_epoch else 6)
    check_every_equation(run, start.epoch, start.pattern, [notation])
    frames = player.frames(player.pages(start))
    for scene in frames["scenes"].values():
        for step in frames["scripts"][scene["script"]]["steps"].values():
            if "cells" not in step:
                continue
            cells = step["cells"][0], step["cells"][-1]
            checked += sum(check_line(filled(cell["line"], scene["values"])) for cell in cells)
            markup = filled(step["aside"], scene["values"]).replace("&nbsp;", " ")
            if sides := worked_with_numpy(ElementTree.fromstring(markup)):
                assert np.broadcast_to(sides[0], sides[1].shape) == pytest.approx(
                    np.asarray(sides[1]), rel=1e-5, abs=1e-7
                )
    assert checked > 10


def test_a_cell_lights_its_row_and_its_column():
    player = Player(bpviz.train(IRIS, bpviz.Settings(batch_size=3, max_epochs=1)), NG)
    position = Position(step=parse_step("delta_in.1.-.-"))
    _, step, markup = on_screen(player, position)
    weights, deltas, _ = (
        np.array([[int(td.get("data-place")) for td in tr] for tr in table])
        for table in panel(player, position).iter("table")
    )
    assert sorted(step["cells"][5]["lit"]) == [*weights[1], *deltas[:, 2]]
    assert "2×3 · 3×3 → 2×3" in markup["lines"]
    assert "transpose" in markup["sentence"]


@pytest.mark.parametrize("optimizer", ["sgd", "traingd"])
def test_a_large_batch_shows_the_columns_around_the_pattern_and_the_mean_of_all(optimizer):
    choices = bpviz.Settings(optimizer=optimizer, hidden=9, batch_size="all", max_epochs=1)
    run = bpviz.train(IRIS, choices)
    player, traces = Player(run, NG), list(run.traces([1]))
    z, dz = np.array([t.z for t in traces]).T, -np.array([t.delta_k for t in traces]).T
    shown = matrices(player, "W_grad.2.-.-", pattern=18)
    assert shown["dZ[2]"] == pytest.approx(dz[:, 15:18], abs=1e-8)
    assert shown["dW[2]"] == pytest.approx((dz @ z.T / 105)[:, :3], abs=1e-8)
    assert matrices(player, "cost.2.-.-")["J"] == pytest.approx(np.mean([t.E for t in traces]))


def test_a_large_matrixs_dots_lead_to_every_unit_and_pattern():
    run = bpviz.train(IRIS, bpviz.Settings(hidden=10, batch_size=7, max_epochs=1))
    traces, position = list(run.traces([1], range(8, 15))), Position(1, 8, parse_step("z.1.-.-"))
    z = np.array([t.z for t in traces]).T

    def turns(player):
        return {td.get("data-turn") for td in panel(player, position).iter("td")} - {None}

    assert turns(Player(run, NG)) == {"1:4", "pattern:11"}
    later = Player(run, NG, turned_to=((1, 4),))
    assert turns(later) == {"1:3", "1:7", "pattern:11"}
    assert matrices(later, "z.1.-.-", 11)["A[1]"] == pytest.approx(z[3:6, 3:6], abs=1e-8)
    last = Player(run, NG, turned_to=((1, 10),))
    shown = matrices(last, "y_in.2.-.-", 8)
    assert shown["W[2]"] == pytest.approx(traces[0].W[8:].T, abs=1e-8)
    markup = on_screen(last, Position(1, 8, parse_step("y_in.2.-.-")))[2]
    assert "columns 8–10" in markup["aside"]
    assert check_line(markup["lines"][markup["lines"].rindex('<div class="line">') :])


def test_ng_goes_from_batch_to_batch_and_back():
    run = bpviz.train(bpviz.load("xor"), bpviz.Settings(batch_size=3, max_epochs=2))
    player = Player(run, NG)
    forward = list(takewhile(lambda at: at.epoch == 1, walk(player, Position())))
    assert list(dict.fromkeys(at.place for at in forward)) == [
        "pattern/1/1/",
        "pattern/1/4/",
        "stop/1/4/",
    ]
    assert [*walk(player, forward[-1], side=0)][: len(forward)] == forward[::-1]
    assert moved(player, Position(1, 2), "pattern", 1) == Position(1, 4)
    assert moved(player, Position(1, 4), "pattern", 0) == Position(1, 1)


def test_by_calculator_a_batchs_gradient_is_rounded_once_and_carried_on():
    run = bpviz.train(IRIS, bpviz.Settings(batch_size=5, max_epochs=1))
    player = Player(run, NG.replace(decimals=2, rounding="calculator"))
    dz, inputs, dw = matrices(player, "V_grad.1.-.-", 6).values()
    assert abs(dz @ inputs / 5 - dw).max() <= 0.005 + 1e-12
    new = matrices(player, "V_new.1.-.-", 6)["W[1] (new)"]
    assert (matrices(player, "z_in.1.-.-", 11)["W[1]"] == new).all()


@pytest.mark.parametrize(
    ("notation", "batch_size", "line", "step"),
    [
        ("setiawan", 1, "dE_dnet.2.-.3", "delta_k.2.-.3"),
        ("setiawan", 1, "dE_dout.1.-.2", "delta_in.1.-.2"),
        ("setiawan", 3, "V_grad_sum.1.2.1", "V_sum.1.-.-"),
        ("kholis", 1, "dE_dnet.1.-.1", "delta_j.1.-.1"),
        ("kholis", 3, "W_grad_mean.2.-.-", "W_sum.2.-.-"),
        ("nielsen", 1, "W_grad.2.0.1", "dW.2.0.-"),
        ("ng", 1, "z_in.1.-.2", "z_in.1.-.-"),
        ("ng", 3, "dV.1.-.-", "V_grad_mean.1.-.-"),
    ],
)
def test_a_link_takes_any_line_of_any_notation(notation, batch_size, line, step):
    run = bpviz.train(IRIS, bpviz.Settings(batch_size=batch_size, max_epochs=1))
    wanted = Position(step=parse_step(line))
    found = nearest(wanted, run, View(notation=notation))
    assert step_name(found.step) == step
    assert is_same_step(wanted, found)


@pytest.mark.parametrize("notation", ["setiawan", "ng", "nielsen"])
def test_csv_keeps_its_rows_adds_those_on_screen_and_passes_a_check(notation, tmp_path):
    run, file = bpviz.train(IRIS, bpviz.Settings(batch_size=3, max_epochs=1)), tmp_path / "a.csv"
    bpviz.save(run, file, 1, "1-3")
    usual = file.read_text().splitlines()
    bpviz.save(run, file, 1, "1-3", notation=notation)
    rows = file.read_text().splitlines()
    assert [row for row in rows if row in usual] == usual
    view = View(notation=notation)
    held = {view.number(float(row["value"])) for row in csv.DictReader(rows)}
    player = Player(run, view)
    for at in takewhile(lambda at: at.pattern == 3, walk(player, Position(1, 3))):
        results = re.findall('"result">.*?<mn>(.*?)</mn>', on_screen(player, at)[2]["lines"])
        assert held >= set(results), at
    assert {mark.verdict for mark in bpviz.check(run, file, notation)} <= set(CREDITED)


@pytest.mark.parametrize(
    ("notation", "line"),
    [
        ("ng", "Z[l] = W[l] A[l−1] + b[l]"),
        ("ng", "dZ[l] = W[l+1]ᵀ dZ[l+1] ∗ g′(Z[l])"),
        ("ng", "dW[l] = (1/m) dZ[l] A[l−1]ᵀ"),
        ("ng", "db[l] = (1/m) ∑dZ[l]"),
        ("nielsen", "δᴸ = ∇ₐC ⊙ σ′(zᴸ)"),
        ("nielsen", "δˡ = ((wˡ⁺¹)ᵀ δˡ⁺¹) ⊙ σ′(zˡ)"),
    ],
)
def test_the_formula_sheet_has_the_books_lines(notation, line):
    sheet = (each for lines in formulas(View(notation=notation)).values() for each in lines)
    assert line.replace(" ", "") in "".join(map(equation_text, sheet)).replace(" ", "")
