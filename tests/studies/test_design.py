"""Folds, windows, three varied things, and which rows pick the winner."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit
from sklearn.preprocessing import StandardScaler

import bpviz
from bpviz import Experiment, InputError, Settings
from bpviz.data.holdout import with_last
from bpviz.data.series import series_values, windowed
from bpviz.engine.plan import make_plan
from bpviz.explain.view import View
from bpviz.studies.analysis import Study
from bpviz.studies.design import make_design
from bpviz.studies.measure import Measure
from bpviz.studies.offers import offered, taken_values
from bpviz.studies.outcomes import Row, Trial
from bpviz.studies.significance import pair_p_values
from bpviz.studies.tables import study_table
from bpviz.studies.wording import verdict

IRIS, WINE = bpviz.load("iris"), bpviz.load("wine")
VALUES = series_values(bpviz.load("elnino"))[:120]
SERIES = windowed(VALUES, "sea", 12)
SHORT = Settings(max_epochs=15)


def answers(trial, part="test"):
    run = bpviz.train(trial.experiment)
    rows = getattr(run.plan.patterns.split, part)
    return run, rows, run.snapshot().outputs(run.data.inputs[rows])


def test_folds_are_shared_out_scaled_and_scored_as_by_scikit_learn():
    study = bpviz.study(WINE, settings=SHORT, folds=10)
    tested, counts = [], []
    for trial in study.trials:
        run, rows, outputs = answers(trial)
        accuracy = metrics.accuracy_score(WINE.labels[rows], outputs.argmax(axis=1))
        assert trial.scores["recognition_rate"]["test"] == pytest.approx(100 * accuracy)
        patterns = run.plan.patterns
        scaler = StandardScaler().fit(WINE.inputs[patterns.split.train])
        np.testing.assert_allclose(patterns.x, scaler.transform(patterns.raw), atol=1e-12)
        tested += rows.tolist()
        counts.append(np.bincount(WINE.labels[rows]).tolist())
    assert sorted(tested) == list(range(len(WINE)))
    theirs = StratifiedKFold(10).split(WINE.inputs, WINE.labels)
    assert counts == [np.bincount(WINE.labels[rows]).tolist() for _, rows in theirs]
    assert study.design.measure().part == "test" and "The mean is" in repr(study)


def test_a_series_has_scikit_learns_forward_folds_and_its_scores():
    study = bpviz.study(SERIES, settings=SHORT, folds=4)
    for trial, (past, test) in zip(
        study.trials, TimeSeriesSplit(4).split(SERIES.inputs), strict=True
    ):
        run, rows, outputs = answers(trial)
        assert np.array_equal(np.concatenate(run.plan.patterns.split[:2]), past)
        assert np.array_equal(rows, test)
        pair = SERIES.targets[test], outputs
        assert {name: parts["test"] for name, parts in trial.scores.items()} == pytest.approx(
            {
                "mse": metrics.mean_squared_error(*pair),
                "rmse": metrics.root_mean_squared_error(*pair),
                "mae": metrics.mean_absolute_error(*pair),
                "mape": 100 * metrics.mean_absolute_percentage_error(*pair),
                "r2": metrics.r2_score(*pair),
            }
        )


def test_folds_that_train_side_by_side_equal_their_runs_alone():
    for data in (WINE, SERIES):
        study = bpviz.study(data, {"alpha": "0.01:0.06:0.01"}, settings=SHORT, folds=4, workers=1)
        for trial in study.trials:
            assert bpviz.train(trial.experiment).scores == trial.scores


@pytest.mark.parametrize("folds", [None, 3])
@pytest.mark.parametrize("data", [SERIES, with_last(SERIES, 24)], ids=["share", "last"])
def test_windows_are_scored_on_the_same_periods(data, folds):
    study = bpviz.study(data, {"window": [2, 12, 20]}, 2, SHORT, folds=folds)
    for trials in zip(*(row.trials for row in study.rows), strict=True):
        runs = [answers(trial) for trial in trials]
        assert [run.plan.sizes[0] for run, *_ in runs] == [2, 12, 20]
        assert len({(*(rows + run.data.window).tolist(),) for run, rows, _ in runs}) == 1
        run, rows, outputs = answers(trials[0], "validation")
        shared = len(answers(trials[2], "validation")[1])
        assert shared < len(rows)
        theirs = metrics.mean_squared_error(run.data.targets[rows][-shared:], outputs[-shared:])
        assert trials[0].scores["mse"]["validation"] == pytest.approx(theirs)


@pytest.mark.parametrize("folds", [None, 3])
def test_no_test_value_changes_the_weights_or_the_winner(folds):
    wild = np.concatenate([VALUES[:-24], 1000 - 30 * VALUES[-24:]])
    flipped = np.concatenate([WINE.targets[:-30], WINE.targets[-30:] - 1])
    far = np.concatenate([WINE.inputs[:-30], -9 * WINE.inputs[-30:]])
    for count, vary, *both in (
        (24, {"window": [3, 12], "hidden": [2, 6]}, SERIES, windowed(wild, "sea", 12)),
        (30, {"hidden": [1, 2, 6]}, WINE, replace(WINE, inputs=far, targets=flipped)),
    ):
        ours, theirs = (bpviz.study(with_last(d, count), vary, 3, SHORT, folds=folds) for d in both)
        assert ours.compare().best.condition.values == theirs.compare().best.condition.values
        assert list(ours.compare().p.values()) == list(theirs.compare().p.values())
        for pair in zip(ours.trials[::4], theirs.trials[::4], strict=True):
            one, other = (bpviz.train(trial.experiment) for trial in pair)
            assert all(map(np.array_equal, one.weights, other.weights))
            assert (one.scores == other.scores) == bool(folds)  # the chosen rows are in no fold


def scored(validation, test):
    design = make_design(Experiment(WINE), {"hidden": f"1:{len(test)}"}, len(validation[0]))

    def trial(condition, number, rate, on_test):
        scores = {"recognition_rate": {"validation": rate, "test": on_test}}
        return Trial(condition, number, 0, 1, "target_error", 0, scores)

    rows = (
        Row(c, tuple(trial(c, n, rate, on_test) for n, rate in enumerate(rates, start=1)))
        for c, rates, on_test in zip(design.conditions, validation, test, strict=True)
    )
    return Study(design, tuple(rows))


def test_the_verdict_explains_what_would_read_as_a_contradiction():
    study = scored([[95, 96, 94, 95], [90, 91, 89, 91], [99, 60, 97, 70]], test=[91, 93, 80])
    measure, found = study.design.measure(), study.compare()
    assert (found.best, found.worse, found.tied) == (
        study.rows[0],
        [study.rows[1]],
        [study.rows[2]],
    )
    words = " ".join(verdict(measure, found, View()))
    assert "95.0%, with hidden units = 1, which scores 91.0% on the test rows" in words
    assert "too unevenly from trial to trial to be sure: hidden units = 3." in words
    assert "hidden units = 2 does better (93.0%)" in words
    table = study_table(study.design, study.rows, measure, found, View()).texts()
    assert table[1][:4] == ["1", "best mean", "95.0", "91.0"]
    assert [row[1] for row in table[2:]] == ["worse", "too uneven to tell"]
    plain = scored([[95, 96, 94, 95], [90, 91, 89, 91], [99, 90, 97, 92]], test=[91, 90, 80])
    assert len(verdict(measure, plain.compare(), View())) == 3


def test_the_overlap_test_is_nadeau_and_bengios():
    table = np.random.default_rng(1).normal(size=(2, 10))
    gaps = table[0] - table[1]
    t = gaps.mean() / np.sqrt((1 / 10 + 15 / 135) * gaps.var(ddof=1))
    assert pair_p_values(table, overlap=1 / 9)[0, 1] == pytest.approx(2 * stats.t.sf(abs(t), 9))
    assert make_design(Experiment(IRIS), {}, folds=10).conditions[0].overlap(
        "test"
    ) == pytest.approx(1 / 9)


def test_folds_claim_a_difference_between_equal_learners_in_5_percent_or_fewer():
    """Each takes the nearest neighbour in an input of its own, and all inputs tell as much."""
    labels, rng, studies = np.arange(100) % 2, np.random.default_rng(1), 300
    data = bpviz.Dataset(
        np.zeros((100, 1)), labels[:, None] * 1.0, "classes", ("x",), ("t",), ("a", "b")
    )
    design = make_design(Experiment(data, Settings(patience=0)), {"hidden": "1:3"}, folds=10)
    tests = [fold.chosen_test for fold in design.conditions[0].folds]

    def row(condition):
        x, trials = labels + rng.normal(size=100), []
        for number, test in enumerate(tests, start=1):
            train = np.delete(np.arange(100), test)
            nearest = train[abs(x[test, None] - x[train]).argmin(axis=1)]
            scores = {"recognition_rate": {"test": 100 * (labels[nearest] == labels[test]).mean()}}
            trials.append(Trial(condition, number, 0, 1, "max_epochs", 0, scores))
        return Row(condition, tuple(trials))

    found = [Study(design, tuple(map(row, design.conditions))) for _ in range(studies)]
    assert sum(bool(study.compare().worse) for study in found) <= 0.05 * studies
    rate = Measure("recognition_rate", "test")
    unwidened = sum(pair_p_values(study.paired(rate)).min() < 0.05 for study in found)
    assert unwidened > 0.05 * studies


def test_three_things_vary_and_each_panel_has_one_value_of_the_third(cli):
    vary = {"hidden": "2,3", "alpha": "0.1,0.5", "train_fraction": "0.6,0.8"}
    study = bpviz.study(IRIS, vary, 2, SHORT)
    for share, panel in study.panels().items():
        assert [row.condition.scored_rows["train"] for row in panel.rows] == [150 * share] * 4
    flags = ("--vary", "window=3,6", "--folds", 2, "--max-epochs", 2, "--json")
    records = json.loads(cli("study", "elnino", *flags)[1])
    assert [(r["window"], r["fold"]) for r in records] == [(3, 1), (3, 2), (6, 1), (6, 2)]


@pytest.mark.parametrize(
    ("data", "vary", "folds", "cause"),
    [
        (IRIS, {"window": "2,3"}, None, "Only a series"),
        (SERIES, {"window": "2,119"}, None, "With window=119"),
        (IRIS, {"split": "70:30,80:20"}, None, "vary train_fraction"),
        (IRIS, {"train_fraction": "0.5,0.8"}, 5, "folds decide"),
        (with_last(IRIS, 9), {"train_fraction": "0.5,0.8"}, None, "already chosen"),
        (IRIS, None, 1, "folds must be"),
        (IRIS, None, 151, "The most is 150"),
        (SERIES, None, 108, "The most is 107"),
    ],
)
def test_a_design_that_cannot_be_run_is_refused(data, vary, folds, cause):
    with pytest.raises(InputError, match=cause):
        bpviz.study(data, vary, folds=folds)


@pytest.mark.parametrize("optimizer", ["sgd", "traingdx", "trainlm"])
def test_only_what_can_be_varied_is_offered(optimizer):
    for data in (IRIS, with_last(SERIES, 24)):
        plan = make_plan(Experiment(data, Settings(optimizer=optimizer, max_epochs=50)))
        names = offered(plan, [optimizer], has_folds=False)
        assert ({"batch_size", "l2"} <= {*names}) == (optimizer == "sgd")
        assert ("window" in names) == bool(data.window)
        for name in names:
            values = [
                v
                for v in taken_values(name, plan, [optimizer])
                if v not in ("softmax", "cross_entropy")
            ]
            assert len(make_design(plan.experiment, {name: values}).conditions) > 1
