"""Levels or changes, the baselines, diverged runs, and what the first releases' files mean."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import root_mean_squared_error

import bpviz
from benchmarks.forecasts import MUST, median_ratio, noise_alone, rising_walk, season_with_noise
from bpviz.algebra.tree import Quantity, evaluate
from bpviz.data.series import windowed
from bpviz.engine.plan import loosened, resolve
from bpviz.explain.calculator import Reckoner
from bpviz.explain.equations import equations
from bpviz.explain.summary import report, report_lines
from bpviz.explain.values import TraceValues, number_text
from bpviz.explain.view import View
from bpviz.sources.experiment_file import read_experiment, write_experiment, write_run
from bpviz.sources.link import Problems, looks_cut_short, read_link, write_link
from tests.explain.test_equations import check_every_equation

# Release 0.2.0 wrote or read each of these, and trained it to the epochs and error beside it.
RELEASED = json.loads(Path(__file__).with_name("written_by_0_2_0.json").read_text())
PRICES = rising_walk(np.random.RandomState(0)).round(2)
SCALINGS = ("minmax", "standard", "none")


def trained(values, window=None, **chosen):
    return bpviz.train(windowed(values, "price", window), bpviz.Settings(**chosen))


def opened(case):
    if "file" in case:
        return read_experiment(case["file"].encode())
    problems = Problems()
    experiment = read_link(dict(parse_qsl(case["link"])), problems)
    assert not problems.messages
    return experiment


@pytest.mark.parametrize("kind", MUST)
def test_the_defaults_come_near_the_naive_forecast_or_beat_it(kind):
    assert median_ratio(kind, seeds=11) <= MUST[kind]


@pytest.mark.parametrize(
    ("values", "chosen", "expected"),
    [
        (PRICES, {}, "changes"),
        (PRICES * 1e-170, {}, "changes"),
        (season_with_noise(np.random.RandomState(0)), {}, "levels"),
        (np.full(50, 7.0), {}, "levels"),
        (PRICES, {"scale_range": (0.1, 0.9)}, "levels"),
        (PRICES, {"output_activation": "sigmoid"}, "levels"),
        (PRICES, {"scaling": "none"}, "levels"),
        (PRICES, {"scale_range": (0.1, 0.9), "series_as": "changes"}, "changes"),
    ],
)
def test_levels_or_changes(values, chosen, expected):
    experiment = bpviz.Experiment(windowed(values, "v"), bpviz.Settings(**chosen))
    assert resolve(experiment).series_as == expected


@settings(max_examples=25)
@given(st.sampled_from(list(MUST)), st.integers(0, 1000), st.sampled_from([0, 50, 1e4]))
def test_the_test_rows_steer_nothing(kind, seed, slope):
    values = kind(np.random.RandomState(seed))
    run = trained(values)
    count = len(run.plan.patterns.split.test)
    other = trained(np.concatenate([values[:-count], slope * np.arange(count)]))
    assert (other.settings, other.epochs, other.error) == (run.settings, run.epochs, run.error)
    assert other.scores["rmse"]["test"] != run.scores["rmse"]["test"]


def test_only_a_series_has_changes():
    with pytest.raises(bpviz.InputError, match="Only a series"):
        bpviz.train(bpviz.load("iris"), bpviz.Settings(series_as="changes"))


def test_a_forecast_of_changes_goes_on_past_the_training_range():
    line = 1000 + 5.0 * np.arange(80)
    forecast = bpviz.predict(trained(line), ahead=3)
    assert forecast["price"].tolist() == pytest.approx([1400, 1405, 1410], abs=1)
    assert forecast["note"][0] == ""


@pytest.mark.parametrize("scaling", SCALINGS)
def test_the_equations_of_changes_give_the_kernels_numbers(scaling):
    run = trained(PRICES, 3, scaling=scaling, series_as="changes", max_epochs=2)
    values = TraceValues(run, run.trace(2, 5))
    told, row = equations(values.net, "kholis"), values.trace.row - 1
    target = values(Quantity("change", 2, None, 1))
    assert target == pytest.approx(PRICES[row + 3] - PRICES[row + 2])
    assert evaluate(told.define(Quantity("change", 0, None, 3)), values) == 0
    assert check_every_equation(run, 2, 5) >= {"change", "x", "t", "y_real"}


def test_a_change_has_no_binary_noise_and_is_never_rounded():
    values = 15000 + np.round(np.arange(60) * 0.013 + np.arange(60) % 3 * 0.001, 3)
    run, view = trained(values, 2, order="given"), View(rounding="calculator", decimals=2)
    by_hand, change = Reckoner(run, view).at(run.trace()), Quantity("change", 0, None, 1)
    assert number_text(change, by_hand(change), view) == "−0.014"


@pytest.mark.parametrize("scaling", SCALINGS)
def test_a_hand_calculation_of_changes_is_marked(scaling):
    run = trained(PRICES, 3, scaling=scaling, series_as="changes", max_epochs=1, hidden=2)
    table = run.trace().to_frame()
    table = table[table.quantity.isin(["x", "t", "z_in", "z", "y", "delta_k", "dV", "V_new"])]
    marks = bpviz.check(run, table.assign(value=table.value.map("{:.4f}".format)))
    assert {mark.verdict for mark in marks} == {"correct"}
    as_it_stands = {"layer": 0, "quantity": "x", "unit": 1, "value": f"{run.trace().raw[0]:.4f}"}
    assert bpviz.check(run, [as_it_stands])[0].mistake == "unscaled_inputs"


@pytest.mark.parametrize(
    ("values", "chosen", "words"),
    [
        (PRICES, {"series_as": "levels"}, "does not beat the naive"),
        (noise_alone(np.random.RandomState(0)), {}, "the network beats the naive"),
        (PRICES, {"train_fraction": 1}, "no test rows"),
    ],
)
def test_reports_say_whether_the_naive_forecast_is_beaten(values, chosen, words, tmp_path):
    run = trained(values, **chosen)
    [verdict] = [line for line in report_lines(run, View()) if words in line]
    assert "window" not in verdict
    bpviz.save(run, tmp_path / "steps.md", 1, 1, True)
    assert words in (tmp_path / "steps.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["wine", "engel"])
def test_the_baselines_are_scikit_learns(name):
    run = bpviz.train(bpviz.load(name), bpviz.Settings(max_epochs=1))
    (train, _, test), x, t = run.plan.patterns.split, run.data.inputs, run.data.targets[:, 0]
    baseline, lines = report(run)["baseline"], "\n".join(report_lines(run, View()))
    if run.data.classes:
        rate = 100 * DummyClassifier().fit(x[train], t[train]).score(x[test], t[test])
        assert baseline["recognition_rate"]["test"] == pytest.approx(rate)
        assert f"{rate:.1f}%" in lines
    else:
        guess = DummyRegressor().fit(x[train], t[train]).predict(x[test])
        assert baseline["rmse"]["test"] == pytest.approx(root_mean_squared_error(t[test], guess))
        assert "Always the mean" in lines


def test_a_diverged_run_predicts_nothing():
    run = trained(PRICES, 3, alpha=90, hidden_activation="linear")
    assert run.stop_reason == "diverged"
    files = [read_experiment(text.encode()) for text in (write_run(run), *RELEASED["diverged"])]
    assert [file.saved is None for file in files] == [True, False, False]
    for source in (run, *files):
        with pytest.raises(bpviz.InputError, match="diverged"):
            bpviz.predict(source)
    with pytest.raises(bpviz.InputError, match="diverged"):
        run.forward([1, 2, 3])
    assert report(run)["forecast"] == []
    assert not any(line.startswith("Forecast") for line in report_lines(run, View()))


@pytest.mark.parametrize("case", RELEASED["runs"], ids=range(len(RELEASED["runs"])))
def test_released_files_and_links_give_the_same_runs(case):
    for experiment in (opened(case), loosened(opened(case))):
        run = bpviz.train(experiment)
        assert (run.epochs, run.error) == (case["epochs"], pytest.approx(case["error"], rel=1e-9))


def test_todays_files_and_links_keep_the_choice():
    experiment = bpviz.Experiment(windowed(PRICES[:100], "price"))
    assert resolve(experiment).series_as == "changes"
    for case in ({"file": write_experiment(experiment)}, {"link": write_link(experiment, {})}):
        assert resolve(loosened(opened(case))) == resolve(experiment)


def test_a_cut_link_of_any_release_is_noticed():
    for link in (RELEASED["runs"][2]["link"], write_link(opened(RELEASED["runs"][2]), {})):
        fields = parse_qsl(link)
        assert all(looks_cut_short(dict(fields[:count])) for count in range(4, len(fields) + 1))
        assert not looks_cut_short(dict([*fields, ("epoch", "1")]))
