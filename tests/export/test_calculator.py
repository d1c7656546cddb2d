"""In calculator mode, a printed line redone from its printed numbers gives its printed result."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.algebra.tree import Quantity
from bpviz.explain.calculator import MOST_CARRIED, Reckoner, rounded
from bpviz.explain.view import View
from bpviz.export import render
from bpviz.export.selection import select
from bpviz.player.position import Position
from bpviz.player.scenes import Player
from bpviz.player.slots import filled
from tests.export.tools import pdf_text, pdflatex, wide_run
from tests.strategies import experiments, matlab_experiments

pytestmark = pytest.mark.slow

ON_PAPER = {
    "D": Decimal,
    "min": min,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "sqrt": Decimal.sqrt,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "sign": lambda x: Decimal((x > 0) - (x < 0)),
}
GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
TO_PYTHON = [
    (r"\\(thinspace|quad) (\{\})?|&|\\cr|\\(left|right)(?=[()\[\]])", ""),
    (r"_\{\\text\{[a-z\d ]+\}\}", ""),
    (r"\\times 10\^\{(-?\d+)\}", r"e\1"),
    (r"\\left\\vert", "abs("),
    (r"\\right\\vert", ")"),
    (r"\\text\{, \}", ","),
    (r"\\text\{ / \[\}", "/("),
    (r"\\text\{(min|max|sign)\}", r"\1"),
    (r"\\underbrace|\\(?=ln|tanh|sqrt)", ""),
    (r"(?<![\d.])e\^", "exp"),
    (r"\\frac" + GROUP + GROUP, r"((\1)/(\2))"),
    (r"\^", "**"),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"\s", ""),
    (r"\d+(\.\d+)?(e-?\d+)?", r"D('\g<0>')"),
    (r"\)(?=[(a-zD])", ")*"),
]


def printed_lines(markdown, symbol=""):
    """Each worked line's first side with numbers, and its result."""
    formulas = re.findall(r"\\begin\{aligned\}\n(.*?)\n\\end", markdown, re.S)
    text = "\n".join(formula for formula in formulas if not formula.startswith("&"))
    for chain in re.split(r"\n(?!&)", text):
        sides = chain.replace("\\cr", "").replace("&", "").split(" = ")
        is_general = re.search(r"_\{[ijk]", sides[0])
        wanted = re.search(symbol, sides[0]) and not is_general
        result = re.sub(r"\\times 10\^\{(-\d+)\}", r"e\1", sides[-1]).strip()
        if len(sides) > 2 and wanted and re.fullmatch(r"-?[\d.]+(e-\d+)?", result):
            is_moment = bool(re.match(r"\s*\{?(\\hat\{[ms]\}|[dgms])\[", sides[0]))
            yield sides[1], Decimal(result), is_moment


def on_paper(side, decimals, significant):
    """Worked in decimal arithmetic, from the printed text alone."""
    for pattern, replacement in TO_PYTHON:
        side = re.sub(pattern, replacement, side)
    with localcontext(prec=50):
        exact = Decimal(eval(side, dict(ON_PAPER)))
        decimals += max(0, -exact.adjusted() - 1) if significant and exact else 0
        exact = round(exact, decimals + 9)  # a calculator's digits end too
        return exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def misprints(run, pattern, view):
    markdown = b"".join(render(select(run, 1, pattern), ".md", view)).decode()
    lines = list(printed_lines(markdown))
    assert len(lines) > 10
    return [
        (side, result)
        for side, result, is_moment in lines
        if on_paper(side, view.decimals, is_moment) != result
    ]


@settings(max_examples=40)
@given(experiments(most_units=3), st.sampled_from(View.notation.options), st.integers(2, 6))
def test_every_printed_line_can_be_redone(experiment, notation, decimals):
    view = View(rounding="calculator", notation=notation, decimals=decimals)
    assert misprints(bpviz.train(experiment), "1-4", view) == []


@settings(max_examples=40)
@given(matlab_experiments(3), st.sampled_from(View.notation.options), st.integers(2, 6))
def test_so_can_those_of_an_epochs_end(experiment, notation, decimals):
    """Errors and rates are printed to so many digits, and not decimals, so they are left out."""
    run, view = bpviz.train(experiment), View(rounding="calculator", notation=notation)
    view = view.replace(decimals=decimals)
    markdown = b"".join(render(select(run, min(2, run.epochs), 7), ".md", view)).decode()
    of_weights = list(printed_lines(markdown, r"[vwbWV]\}*_"))
    assert len(of_weights) > 3
    assert [line for line in of_weights if on_paper(line[0], decimals, line[2]) != line[1]] == []


def test_without_it_some_lines_cannot():
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=1))
    assert misprints(run, "1-10", View(decimals=3))
    assert misprints(run, "1-10", View(decimals=3, rounding="calculator")) == []


def test_columns_of_any_size_can_be_scaled_by_hand():
    view = View(rounding="calculator", decimals=3)
    assert misprints(wide_run(scaling="standard"), 1, view) == []


def test_a_tie_goes_up_whatever_binary_makes_of_it():
    assert rounded(0.5 * 0.0123 - 0.2 * 0.03, 4) == 0.0002
    assert rounded(-0.125, 2) == -0.13


@pytest.mark.parametrize("notation", View.notation.options)
def test_new_weights_are_carried_to_the_next_pattern_and_epoch(notation):
    run = bpviz.train(bpviz.load("xor"), bpviz.Settings(max_epochs=3))
    reckoner = Reckoner(run, View(rounding="calculator", decimals=2, notation=notation))
    patterns = [reckoner.at(trace) for trace in run.traces([1, 2, 3])]
    weights = [Quantity("V", 1, source, unit) for source in range(3) for unit in (1, 2)]
    for before, after in pairwise(patterns):
        assert [after(q) for q in weights] == [before(q.renamed("V_new")) for q in weights]
    in_an_export = [values for values, _ in reckoner.along(run.traces([2, 3]))]
    assert [in_an_export[-1](q) for q in weights] == [patterns[-1](q) for q in weights]


def test_the_player_labels_the_mode_and_leaves_the_stopping_test_alone():
    run = bpviz.train(bpviz.load("iris"))
    assert 2 * run.patterns_per_epoch * run.plan.weight_count > MOST_CARRIED

    def scene(position, rounding="calculator"):
        (found,) = Player(run, View(rounding=rounding)).frames([position])["scenes"].values()
        return found

    assert scene(Position(1, 5))["heading"].endswith("calculator mode")
    assert scene(Position(3, 5))["heading"].endswith("from the trained weights")
    assert "calculator" not in scene(Position(1, 5), "display")["heading"]
    stop = Position(2, run.patterns_per_epoch, Quantity("error"))
    assert scene(stop) == scene(stop, "display")


def test_every_step_of_the_player_is_copied_as_latex_that_compiles(tmp_path):
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=2))
    steps = []
    for view in (View(lang="id"), View(notation="setiawan", rounding="calculator")):
        player = Player(run, view)
        places = [Position(2, 3, Quantity(name)) for name in ("x", "scale", "W_first", "error")]
        frames = player.frames(page for place in places for page in player.pages(place))
        for scene in frames["scenes"].values():
            for step in frames["scripts"][scene["script"]]["steps"].values():
                steps.append(filled(step["latex"], scene["values"]))
    assert len(steps) > 70
    assert all(step.startswith(r"\begin{align*}") and step.isascii() for step in steps)
    start = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "a.tex").write_text(start + "\n\n".join(steps) + r"\end{document}")
    assert f"{run.trace(2, 3).E:.4f}".replace(".", ",") in pdf_text(pdflatex(tmp_path / "a.tex")[0])
