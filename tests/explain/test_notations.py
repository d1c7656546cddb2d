"""Siang's notation is one table over the δ rule, so its numbers are Kholis's."""

import re
import zipfile

import pytest

import bpviz
from bpviz.algebra.tree import Quantity
from bpviz.explain.steps import parse_step, step_name
from bpviz.explain.view import View
from bpviz.player.position import Position
from bpviz.player.scenes import Player
from bpviz.player.slots import filled
from bpviz.practice import exercise
from bpviz.practice.feedback import equation_text, remark, side_by_side
from bpviz.practice.statement import statement
from tests.practice.student import Student


@pytest.fixture(scope="module")
def run():
    return bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=1))


def shown(run, notation, name):
    """A step of the second pattern, and all the numbers of its scene."""
    step = parse_step(name)
    frames = Player(run, View(notation=notation, detail="weight")).frames([Position(1, 2, step)])
    [scene], [script] = frames["scenes"].values(), frames["scripts"].values()
    texts = script["steps"][step_name(step)]
    words = {part: filled(texts[part], scene["values"]) for part in ("spoken", "latex", "source")}
    return words, scene["values"]


@pytest.mark.parametrize(
    ("step", "symbol", "formula"),
    [
        ("z_in.1.-.2", "z_net₂", r"= {v_{j0}} + {\textstyle\sum}_{i}x_{i}\thinspace v_{ji}"),
        ("delta_in.1.-.2", "δ_net₂", r"_{k}\delta _{k}\thinspace w_{kj}"),
        ("dW.2.1.3", "Δw₃₁", r"\Delta w_{kj}"),
        ("V_new.1.0.2", "v₂₀ (new)", r"v_{j0} + \Delta v_{j0}"),
    ],
)
def test_the_player_has_its_symbols_and_kholiss_numbers(run, step, symbol, formula):
    (words, numbers), (his_words, his_numbers) = (shown(run, n, step) for n in ("siang", "kholis"))
    assert numbers == his_numbers
    assert words["spoken"] == f"{symbol} = {his_words['spoken'].split(' = ')[1]}"
    assert re.sub("[{}]", "", formula) in re.sub("[{}]", "", words["latex"])
    assert his_words["source"]
    assert not words["source"]


def test_a_document_has_its_symbols_and_kholiss_numbers(run, tmp_path):
    texts = {}
    for notation in ("siang", "kholis"):
        bpviz.save(run, tmp_path / "steps.md", pattern=2, notation=notation)
        texts[notation] = (tmp_path / "steps.md").read_text("utf-8")
    ours, his = texts.values()
    assert "The notation follows Siang." in ours
    assert r"z\_\mathrm{net}" in ours
    assert r"\mathrm{in}" not in ours
    assert "Kholis" not in ours
    assert set(re.findall(r"v_\{(\d\d)\}", ours)) == {f"{j}{i}" for j in "12" for i in "01234"}
    assert re.findall(r"\d\.\d{4}", ours) == re.findall(r"\d\.\d{4}", his)


@pytest.mark.parametrize(
    ("ending", "part", "ours", "his"),
    [
        (".docx", "word/document.xml", ">_net<", ">_in<"),
        (".xlsx", "xl/sharedStrings.xml", "z_netⱼ = vⱼ₀ + ∑ᵢxᵢ\u2009vⱼᵢ", "z_in"),
        (".tex", None, r"z\_\mathrm{net}", r"\mathrm{in}"),
    ],
)
def test_the_other_formats_have_its_symbols(run, tmp_path, ending, part, ours, his):
    file = tmp_path / f"steps{ending}"
    bpviz.save(run, file, pattern=2, notation="siang")
    text = (zipfile.Path(file, part) if part else file).read_text(encoding="utf-8")
    assert ours in text
    assert his not in text


def test_marking_names_a_mistake_in_its_symbols():
    task, view = exercise(2), View(notation="siang")
    assert "the unit it enters, then the unit it leaves" in statement(task, view).sentence
    sheet = Student(1, mistake="updated_weight", on="delta_in").solve(task)
    texts = {Quantity(*line): text for line, text in sheet.items()}
    marks, his_marks = task.mark(texts, "siang"), task.mark(texts, "kholis")
    assert [mark.as_dict() for mark in marks.values()] == [m.as_dict() for m in his_marks.values()]

    wrong = marks[Quantity("delta_in", 1, None, 1)]
    assert wrong.mistake == "updated_weight"
    theirs, right = (equation_text(line.equation) for line in side_by_side(wrong, view))
    assert theirs.startswith("δ_net₁ = δ₁ w₁₁ (new) + δ₂ w₂₁ (new) =")
    assert right.startswith("δ_net₁ = δ₁ w₁₁ + δ₂ w₂₁ =")
    assert "δ_net₁" in remark(marks[Quantity("delta_j", 1, None, 1)], "en")
