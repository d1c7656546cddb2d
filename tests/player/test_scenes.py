"""What the browser is sent, read back as the browser would."""

import re
from dataclasses import replace
from html import unescape
from itertools import takewhile
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.explain.steps import parse_step, step_name
from bpviz.explain.view import View
from bpviz.player.address import read_position
from bpviz.player.position import Position, is_same_step, nearest
from bpviz.player.scenes import Player, spell_position
from tests.strategies import MATLAB_RULES, experiments, matlab_experiments, random_data

pytestmark = pytest.mark.slow

IRIS = bpviz.load("iris")


def on_screen(player, position):
    frames = player.frames([position])
    [scene], [script] = frames["scenes"].values(), frames["scripts"].values()
    step = script["steps"][step_name(position.step)]
    markup = {part: step[part] for part in ("sentence", "lines", "aside")} | {
        "diagram": script["diagram"]
    }
    filled = {
        part: re.sub("\ue000(\\d+)\ue001", lambda n: scene["values"][int(n[1])], text)
        for part, text in markup.items()
    }
    return scene, step, filled


def moved(player, position, stride, side):
    scene, step, _ = on_screen(player, position)
    within = step["moves"].get(stride, (None, None))[side]
    onward = spell_position(position) | {"step": within} if within else scene["moves"][stride][side]
    return onward and read_position(onward | {"step": onward["step"] or step_name(position.step)})


def walk(player, position, stride="number", side=1):
    while position:
        yield position
        position = moved(player, position, stride, side)


def value_of(node):
    """Reads printed MathML as a person would, and writes it as Python."""
    parts = [value_of(child) for child in node]
    match node.tag:
        case "mfrac":
            return f"(({parts[0]})/({parts[1]}))"
        case "msup":
            return f"(({parts[0]})**({parts[1]}))"
        case "msqrt":
            return f"(({''.join(parts)})**0.5)"
        case "mrow" if parts[:1] == ["["]:  # 1 if it is true
            return f"(({parts[1]})*1)"
        case "munder":
            return parts[0]
        case "mrow" if parts[:1] == ["|"]:
            return f"abs({parts[1]})"
    return (node.text or "") + "".join(parts)


def calculate(side):
    raised = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−[];", "-0123456789-(),")
    text = re.sub(r"\s", "", side.replace("×10", "E").translate(raised))
    text = re.sub(r"(?<=[\d)])(?=[(a-z])|(?<=\))(?=\d)", "*", text)
    names = {"e": np.e, "ln": np.log, "tanh": np.tanh, "sign": np.sign}
    return eval(text, names)


@settings(max_examples=40)
@given(experiments(most_units=3), st.sampled_from(View.notation.options))
def test_each_printed_line_gives_its_printed_result(experiment, notation):
    player = Player(bpviz.train(experiment), View(notation=notation, decimals=10))
    first = nearest(Position(step=parse_step("beta.1.-.-")), player.run, player.view)
    starts = [first, Position(2, 7, parse_step("scale.0.-.1"))]
    checked = 0
    for start in starts:
        for position in walk(player, start):
            if position.epoch > 2 or (start is first and position.chapter != "weights"):
                break
            checked += check_line(on_screen(player, position)[2]["lines"])
    assert checked > 5


@settings(max_examples=40)
@given(matlab_experiments(most_units=3), st.sampled_from(View.notation.options))
def test_so_does_each_line_at_an_epochs_end(experiment, notation):
    player = Player(bpviz.train(experiment), View(notation=notation, decimals=10))
    for epoch in range(1, player.run.epochs + 1):
        steps = takewhile(lambda at: at.chapter == "pattern", walk(player, Position(epoch, 7)))
        assert sum(check_line(on_screen(player, at)[2]["lines"]) for at in steps) > 5


@pytest.mark.parametrize("optimizer", MATLAB_RULES)
def test_only_the_last_pattern_takes_the_step_and_one_link_goes_there(optimizer):
    run = bpviz.train(bpviz.load("xor"), bpviz.Settings(optimizer=optimizer, max_epochs=2))
    player = Player(run, View())
    forward = list(walk(player, Position()))
    assert list(walk(player, forward[-1], side=0))[: len(forward)] == forward[::-1]
    assert {at.pattern for at in forward if at.step.name == "W_new"} == {4}

    end = read_position(on_screen(player, Position(1, 2))[0]["links"]["epoch_end"])
    before = forward[forward.index(end) - 1]
    assert on_screen(player, end)[1]["phase"] == "update" != on_screen(player, before)[1]["phase"]
    assert moved(player, end, "pattern", 1) == replace(end, epoch=2)
    assert nearest(replace(end, pattern=1), run, View()) in forward


def check_line(lines):
    line = ElementTree.fromstring(f"<p>{lines.replace('&nbsp;', ' ')}</p>")[-1]
    if "given" in line.get("class"):
        return 0
    _, *sides, result = "".join(map(value_of, line.iter("math"))).split("=")
    for side in sides:
        assert calculate(side) == pytest.approx(calculate(result), rel=1e-5, abs=1e-7), side
    return len(sides)


def test_a_long_sum_shows_what_the_hidden_terms_add_up_to():
    run = bpviz.train(IRIS, bpviz.Settings(hidden=(30, 20), max_epochs=1))
    lines = on_screen(Player(run, View(decimals=8)), Position(step=parse_step("z_in.2.-.20")))[2][
        "lines"
    ]
    assert "22&nbsp;more" in lines or "22 more" in lines
    assert check_line(lines) == 1


@pytest.mark.parametrize("view", [View(), View(lang="id", notation="setiawan", detail="weight")])
def test_back_undoes_forward_through_a_whole_run(view):
    run = bpviz.train(bpviz.load("xor"), bpviz.Settings(hidden=9, max_epochs=2, batch_size=3))
    player = Player(run, view)
    forward = list(walk(player, Position(2, 4)))
    start = Position(1, 4)
    forward = [p for p, _ in zip(walk(player, start), range(len(forward) + 9), strict=False)]
    backward = [p for p, _ in zip(walk(player, forward[-1], side=0), forward, strict=False)]
    assert backward == forward[::-1]
    assert len(set(forward)) == len(forward)
    assert [p.chapter for p in forward].count("stop") == 1


def test_a_value_not_yet_computed_is_not_shown():
    player = Player(bpviz.train(IRIS), View())
    labels = on_screen(player, Position(step=parse_step("z.1.-.1")))[1]["labels"]
    shown = {label for label in labels if not label.startswith(("x", "idle"))}
    assert shown == {"z.1.-.1", "z_in.1.-.2"}


def test_only_what_the_step_uses_is_lit():
    step = on_screen(
        Player(bpviz.train(IRIS), View()), Position(step=parse_step("delta_in.1.-.2"))
    )[1]
    assert step["lit"] == ["u1.2", "u2.1", "u2.2", "u2.3", "w2.2.1", "w2.2.2", "w2.2.3"]


def test_names_stay_text():
    name = "<img src=x>\ue0000\ue001"
    data = replace(random_data(1, inputs=1), input_names=(name,))
    player = Player(bpviz.train(data, bpviz.Settings(max_epochs=1)), View())
    filled = on_screen(player, Position(step=parse_step("scale.0.-.1")))[2]
    for part in ("sentence", "aside", "diagram"):
        assert "<img" not in filled[part] and name in unescape(filled[part])


@pytest.mark.parametrize(
    ("settings", "wanted", "found", "same"),
    [
        ({}, "z.1.-.5", "z.1.-.2", False),
        ({}, "z.2.-.1", "z.1.-.1", False),
        ({"hidden": "2x2"}, "dW.2.-.-", "dW.3.-.-", True),
        ({}, "dV.1.2.1", "dV.1.-.-", True),
        ({}, "slope.2.-.3", "delta_k.2.-.3", False),
        ({}, "delta_in.2.-.1", "delta_k.2.-.1", False),
        ({"init": "zeros"}, "norm.1.-.1", "V_first.1.-.-", False),
    ],
)
def test_the_nearest_step(settings, wanted, found, same):
    position = Position(step=parse_step(wanted))
    near = nearest(position, bpviz.train(IRIS, bpviz.Settings(max_epochs=1, **settings)), View())
    assert (step_name(near.step), is_same_step(position, near)) == (found, same)
