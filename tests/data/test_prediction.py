import csv
import json
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import bpviz
from bpviz.engine.plan import make_plan
from bpviz.explain.summary import report
from bpviz.sources.experiment_file import read_experiment, write_run
from bpviz.sources.link import Problems, read_link, write_link

TOWNS = ["Bogor", "Depok", "Bekasi"]
HOUSES = "id,area,town,price" + "".join(
    f"\n{n},{30 + n * 7 % 50}.5,{TOWNS[n % 3]},{(30.5 + n * 7 % 50) * 10 + 200 * (n % 3)}"
    for n in range(60)
)


@pytest.fixture
def run(read):
    return bpviz.train(read(HOUSES))


def test_answers_are_in_the_users_units_however_the_rows_come(run, saved):
    expected = bpviz.predict(run, [50.5, "Depok"])["price"][0]
    assert expected == pytest.approx(705, rel=0.02)
    for rows in (
        {"town": "depok ", "area": 50.5},
        pd.DataFrame({"price": [0], "Town": ["Depok"], "area": [50.5]}),
        saved("Kota baru\nTOWN;area\nDepok;50,5", "new.csv"),
        saved("50.5,Depok", "bare.csv"),
    ):
        assert bpviz.predict(run, rows)["price"].tolist() == [expected]
    forward = run.forward([50.5, 0, 0, 1])
    assert run.plan.patterns.target_scaling.invert(forward.y)[0] == expected


def test_every_row_gets_an_answer_or_a_reason(run, saved):
    new = saved("id,area,town\n7,500,Bogor\n8,,Bogor\n9,50,Jakarta\n10,50,Bogor", "new.csv")
    answers = bpviz.predict(run, new)
    assert answers["id"].tolist() == ["7", "8", "9", "10"]
    assert answers["price"].isna().tolist() == [False, True, True, False]
    for note, said in zip(
        answers["note"], ["Outside the training range: area", "missing", "Jakarta"], strict=False
    ):
        assert said in note
    assert answers["note"][3] == ""


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ({"size": 1, "town": "Bogor"}, "no column “area”"),
        ([1, 2, 3], "3 columns and no header"),
        (["big", "Bogor"], "must be a number"),
        ([[1, "Bogor"], [2]], "equal length"),
        ("nowhere.csv", "no file"),
        (None, "Give the rows"),
    ],
)
def test_rows_that_do_not_fit_are_refused(run, rows, cause):
    with pytest.raises(bpviz.InputError, match=cause):
        bpviz.predict(run, rows)


@pytest.mark.parametrize("chosen", [{}, {"decision": "threshold", "max_epochs": 20}])
@pytest.mark.parametrize("name", ["iris", "moons"])
def test_predicted_classes_agree_with_the_recognition_rate(name, chosen):
    run = bpviz.train(bpviz.load(name), bpviz.Settings(**chosen))
    named = bpviz.predict(run, run.data.inputs)[run.data.target_names[0]]
    right = named == np.array(run.data.classes)[run.data.labels]
    assert 100 * right.mean() == pytest.approx(run.scores["recognition_rate"]["all"])


def test_scores_of_several_targets_match_scikit_learn(read):
    run = bpviz.train(read(HOUSES, target="area,price", inputs="town,id"))
    test = run.plan.patterns.split.test
    rows = pd.DataFrame({"id": test, "town": [TOWNS[n % 3] for n in test]})
    answers, scores = bpviz.predict(run, rows), report(run)["by_target"]["test"]
    for k, name in enumerate(["area", "price"]):
        pair = run.data.targets[test, k], answers[name]
        assert scores[name] == pytest.approx(
            {
                "mse": metrics.mean_squared_error(*pair),
                "rmse": metrics.root_mean_squared_error(*pair),
                "mae": metrics.mean_absolute_error(*pair),
                "mape": 100 * metrics.mean_absolute_percentage_error(*pair),
                "r2": metrics.r2_score(*pair),
            }
        )


def test_a_saved_run_predicts_with_its_stored_weights(run):
    document, row = json.loads(write_run(run)), [50.5, "Depok"]
    again = read_experiment(json.dumps(document).encode())
    assert bpviz.predict(again, row).equals(bpviz.predict(run, row))

    document["final_weights"][-1][0][0] += 1  # the linear output's bias
    changed = read_experiment(json.dumps(document).encode())
    shift = run.plan.patterns.target_scaling.spread[0] / 2
    for source in (changed, bpviz.train(changed)):
        price = bpviz.predict(source, row)["price"][0]
        assert price == pytest.approx(bpviz.predict(run, row)["price"][0] + shift)
    assert make_plan(changed.with_settings(alpha=0.03)).saved_weights is None

    document["final_weights"][0].pop()
    with pytest.raises(bpviz.InputError, match="weights must be matrices"):
        bpviz.predict(read_experiment(json.dumps(document).encode()), row)


def test_a_stopped_run_is_saved_where_it_stopped():
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=7))
    longer = make_plan(run.plan.experiment.with_settings(max_epochs=500))
    stopped = replace(run, plan=longer, stop_reason="interrupted")
    again = bpviz.train(read_experiment(write_run(stopped).encode()))
    assert all(map(np.array_equal, again.weights, run.weights))


@pytest.mark.parametrize(
    "table",
    [
        "\n".join(HOUSES.splitlines()[:9]),
        "d,v" + "".join(f"\n2020-{m:02},{m * m}.5" for m in range(1, 13)),
    ],
)
def test_a_link_carries_text_inputs_and_series(read, table):
    experiment, problems = bpviz.Experiment(read(table)), Problems()
    linked = read_link(dict(parse_qsl(write_link(experiment, {}))), problems)
    assert not problems.messages
    assert (linked.data.features, linked.data.calendar) == (
        experiment.data.features,
        experiment.data.calendar,
    )
    assert all(map(np.array_equal, bpviz.train(linked).weights, bpviz.train(experiment).weights))


def test_command_line(cli, saved, tmp_path, run):
    kept, new = tmp_path / "run.json", saved("town,area\nDepok,50.5\nBogor,900", "new.csv")
    status, out, _ = cli("train", saved(HOUSES), "--json", "--save", kept)
    assert (status, json.loads(out)["data"]["target"]) == (0, "price")
    assert "“id” is left out" in " ".join(json.loads(out)["data"]["notes"])
    status, out, err = cli("predict", kept, new)
    prices = [float(row["price"]) for row in csv.DictReader(out.splitlines())]
    assert (status, prices) == (0, bpviz.predict(run, new)["price"].tolist())
    assert "outside the training range: 1" in err
    status, out, err = cli("predict", kept, new, "--ahead", 3, "--lang", "id")
    assert (status, out, "deret waktu" in err) == (2, "", True)


def test_a_forecast_continues_the_series_in_a_file(cli, saved):
    newer = saved("bulan;suhu" + "".join(f"\n2030-{m:02};2{m % 7},5" for m in range(12, 0, -1)))
    _, out, _ = cli("predict", "elnino", newer, "--ahead", 2)
    rows = list(csv.DictReader(out.splitlines()))
    assert [(row["period"], row["naive"]) for row in rows] == [
        ("2031-01", "25.5"),
        ("2031-02", "25.5"),
    ]


def test_a_row_of_units_is_no_new_row(saved):
    assert len(bpviz.predict("xor", saved("x1,x2\n(cm),(kg)\n0,1\n1,1\n0,0\n"))) == 3
    assert len(bpviz.predict("xor", saved("x1,x2\n-,NA\n0,1\n1,1\n0,0\n"))) == 4
    assert len(bpviz.predict("xor", saved("x1,x2\nN/A,N/A\n0,1\n1,1\n0,0\n"))) == 4
