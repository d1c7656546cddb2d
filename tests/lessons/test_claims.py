"""Everything that a lesson says about a run."""

import re
from decimal import Decimal
from string import Formatter
from urllib.parse import parse_qsl

import numpy as np
import pytest

import bpviz
from bpviz.explain.view import View
from bpviz.lessons import lessons
from bpviz.lessons.facts import FACTS, fact_text
from bpviz.sources.link import Problems, read_link, write_link


def runs(name):
    return [trial.run for trial in lessons()[name].trials.values()]


def fact(name, run):
    return FACTS[name](run)


def right_choice(name):
    lesson = lessons()[name]
    return lesson.choices[lesson.right]["en"]


def hidden_signals(run):
    return run.snapshot(run.epochs).answers(run.plan.patterns.x, layer=1)


def output_sums(run, points):
    hidden = run.snapshot(run.epochs).answers(points, layer=1)
    return (run.weights[1][0] + hidden @ run.weights[1][1:])[:, 0]


def share_that_bends(run):
    """Of many short strokes across the plane, those along which y_in is not straight."""
    points = np.random.RandomState(0).uniform(-1, 1, (500, 2))
    before, at, after = (output_sums(run, points + step) for step in (-0.01, 0, 0.01))
    return np.mean(np.abs(before + after - 2 * at) > 1e-10)


def test_one_neuron_learns_dogs_and_lions_but_xor_needs_a_layer():
    animals, one, layer = runs("neuron")
    assert animals.plan.sizes[1] == one.plan.sizes[1] == 1
    assert fact("train", animals) == fact("train", layer) == 100
    assert fact("train", one) < 100
    assert one.stop_reason == "max_epochs"
    assert right_choice("neuron") == "Only dogs and lions"


def test_raw_inputs_saturate_and_scaled_answers_scale_back():
    raw, scaled = runs("scaling")
    table = np.hstack([raw.data.inputs, raw.data.targets])
    assert (table.min(0).tolist(), table.max(0).tolist()) == ([10, 200, 250], [50, 400, 650])
    z = hidden_signals(raw)
    assert raw.settings.hidden_activation == "sigmoid"
    assert (z * (1 - z)).max() < 0.001
    assert np.ptp(raw.snapshot(raw.epochs).answers(raw.plan.patterns.x)) < 0.5
    assert fact("test", raw) > 4 * fact("test", scaled)
    least, most, y = (fact(name, scaled) for name in ("least", "most", "answer"))
    assert fact("real_answer", scaled) == pytest.approx(least + y * (most - least))
    assert fact("real_answer", scaled) == pytest.approx(fact("target", scaled), rel=0.05)
    assert right_choice("scaling") == "Far worse"


def test_without_activation_the_border_is_straight():
    linear, sigmoid, tanh, relu = runs("activation")
    assert linear.plan.sizes[1] == 6
    assert share_that_bends(linear) == 0
    assert 0 < share_that_bends(relu) < 0.2  # straight pieces
    assert share_that_bends(tanh) > 0.95
    assert 40 <= fact("test", linear) <= 60
    assert min(fact("test", run) for run in (sigmoid, tanh, relu)) >= 95
    assert right_choice("activation") == "One straight line"


def test_a_stricter_target_does_not_help_the_test_flowers():
    loose, usual, strict = runs("error")
    assert (usual.patterns_per_epoch, len(usual.data)) == (105, 150)
    assert {run.stop_reason for run in (loose, usual, strict)} == {"target_error"}
    assert fact("train", loose) < fact("train", usual) == 100
    assert fact("test", loose) < fact("test", usual)
    assert fact("test", strict) <= fact("test", usual)
    assert strict.curves()["test_error"][-1] > usual.curves()["test_error"][-1]
    assert right_choice("error") == "It does not rise at all"


def test_a_nudge_measures_the_slope_that_delta_gives():
    (net,) = runs("chain-rule")
    assert fact("delta", net) < 0
    assert fact("x", net) == 1
    assert fact("nudged_E", net) > fact("E", net)
    shown = {fact_text(name, net, View()) for name in ("measured_slope", "chain_slope")}
    assert len(shown) == 1
    assert net.trace().dV[1, 0] == pytest.approx(-net.settings.alpha * fact("chain_slope", net))
    assert right_choice("chain-rule") == "It rises"


def test_momentum_is_quickest_and_a_huge_rate_saturates():
    small, medium, rolling, huge, *_ = runs("learning-rate")
    for run in (medium, rolling, huge):
        assert np.array_equal(run.trace().V, small.trace().V)
    assert {run.stop_reason for run in (small, medium, rolling)} == {"target_error"}
    assert rolling.epochs < medium.epochs < small.epochs < huge.epochs
    assert huge.stop_reason == "max_epochs"
    y = huge.snapshot(huge.epochs).answers(huge.plan.patterns.x)
    assert np.median(y * (1 - y)) < 0.01
    assert right_choice("learning-rate") == "α = 0.5 with μ = 0.9"


def test_one_start_is_stuck_where_another_solves_xor():
    *_, stuck, lucky = runs("learning-rate")
    assert stuck.settings.replace(seed=lucky.settings.seed).as_dict() == lucky.settings.as_dict()
    assert stuck.plan.sizes[1] == 2
    assert (lucky.stop_reason, fact("train", lucky)) == ("target_error", 100)
    longer = bpviz.train(stuck.plan.experiment.with_settings(max_epochs=20 * stuck.epochs))
    assert longer.error == pytest.approx(stuck.error, rel=0.01)
    assert fact("train", longer) < 100


def test_zeros_keep_the_units_alike_and_nguyen_widrow_is_quicker():
    zeros, random, scaled = runs("first-weights")
    assert zeros.plan.sizes[1] == fact("different_units", random) == 4
    assert fact("different_units", zeros) == 1
    assert np.abs(zeros.weights[0]).max() > 0.1
    assert fact("train", zeros) < 100
    assert random.stop_reason == scaled.stop_reason == "target_error"
    assert fact("median_epochs", scaled) < fact("median_epochs", random) < zeros.epochs
    assert right_choice("first-weights") == "All four learn the very same thing"


def test_too_few_units_underfit_and_too_many_overfit():
    few, enough, many = runs("overfitting")
    assert (few.patterns_per_epoch, len(few.data), few.data.name) == (18, 30, "curve:0.2")
    assert fact("train", few) > 1.3 * fact("train", enough)
    assert fact("train", many) < 0.2 / 2
    assert fact("test", many) > 3 * fact("train", many)
    assert min(fact("test", few), fact("test", many)) > 1.3 * fact("test", enough)
    assert right_choice("overfitting") == "2 hidden units"


@pytest.mark.parametrize("name", lessons())
def test_both_languages_quote_the_same_facts(name):
    lesson = lessons()[name]
    english, indonesian = (
        sorted(field for _, field, _, _ in Formatter().parse(lesson.explanation[lang]) if field)
        for lang in ("en", "id")
    )
    assert english == indonesian != []
    assert "{" not in lesson.explain(View(lang="id"))
    texts = [lesson.title, lesson.idea, lesson.question, lesson.challenge, *lesson.choices]
    texts += [trial.label for trial in lesson.trials.values()]
    assert all(text.keys() == {"en", "id"} for text in texts)


@pytest.mark.parametrize("name", lessons())
def test_the_closing_link_opens_the_run_that_was_shown(name):
    lesson, problems = lessons()[name], Problems()
    trial = lesson.trials[lesson.opens["trial"]]
    opened = read_link(dict(parse_qsl(write_link(trial.experiment, {}))), problems)
    assert not problems.messages
    assert np.array_equal(bpviz.train(opened).errors, trial.run.errors, equal_nan=True)


def test_the_fewest_epochs_are_neither_the_fewest_updates_nor_the_least_arithmetic():
    sgd, adam, traingdx, trainlm = race = runs("optimizers")
    for run in race:
        assert run.stop_reason == "target_error" and run.settings.loss == "mse"
        np.testing.assert_array_equal(run.snapshot(0).weights[0], sgd.snapshot(0).weights[0])
    for measure in ("epochs", "median_epochs"):
        assert min(race, key=lambda run: fact(measure, run)) is trainlm
    assert right_choice("optimizers") == "trainlm"
    assert traingdx.epochs > sgd.epochs and fact("updates", traingdx) < fact("updates", sgd) / 10
    assert fact("updates", adam) == 105 * adam.epochs
    assert fact("system_products", trainlm) > 10 * fact("forward_products", trainlm)


@pytest.mark.parametrize("lang", ["en", "id"])
@pytest.mark.parametrize("decimals", [2, 3, 4, 6, 8])
def test_a_calculator_gives_every_printed_line(lang, decimals):
    def printed(lesson):
        text = lessons()[lesson].explain(View(lang=lang, decimals=decimals)).replace("−", "-")
        return re.sub(r"(?<=\d),(?=\d)", ".", text) if lang == "id" else text

    number = r"(-?\d+(?:\.\d+)?)"
    line = re.search(
        rf"{number} \+ {number} × \({number} - {number}\) = {number}", printed("scaling")
    )
    least, y, most, least_again, result = map(Decimal, line.groups())
    assert least + y * (most - least_again) == result

    figures = re.findall(r"-?0\.\d+", printed("chain-rule"))
    before, after, slope, delta, by_chain = map(Decimal, figures)
    assert round((after - before) / Decimal("0.001"), 4) == slope == -delta == by_chain


def test_the_printed_counts_multiply_out():
    sgd, *_, trainlm = runs("optimizers")
    assert fact("updates", sgd) == sgd.epochs * 105
    weights = sum(matrix.size for matrix in trainlm.weights)
    assert fact("forward_products", trainlm) == 105 * weights
    assert fact("system_products", trainlm) == 105 * 3 * sum(range(weights + 1))
