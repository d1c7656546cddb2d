import csv
import json

import openpyxl
import pytest


def test_json_has_what_train_prints_for_each_trial(cli):
    _, out, _ = cli("study", "iris", "--vary", "alpha=0.1:0.3:0.1", "--trials", 2, "--json")
    *_, last = trials = json.loads(out)
    assert [(t["alpha"], t["trial"]) for t in trials] == [
        (alpha, n) for alpha in (0.1, 0.2, 0.3) for n in (1, 2)
    ]
    alone = json.loads(cli("train", "iris", "--alpha", 0.3, "--seed", last["seed"], "--json")[1])
    for key in ("epochs", "stop_reason", "error", "recognition_rate"):
        assert last[key] == alone[key]


def test_the_paper_in_indonesian_and_as_a_workbook(cli, tmp_path):
    path = tmp_path / "paper.xlsx"
    status, out, _ = cli("study", "--paper", "--trials", 2, "--lang", "id", "-o", path)
    assert status == 0 and "213,6" in out and "Kesimpulan 4" in out
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Ringkasan", "Tabel 1", "Tabel 2", "Tabel 3", "Ulangan"]
    assert [row[0] for row in book["Ulangan"].values] == ["table", *[1] * 18, *[2] * 18, *[3] * 8]


def test_csv_and_excel_hold_the_same_numbers(cli, tmp_path):
    study = ("study", "iris", "--vary", "hidden=1,3x2", "--trials", 3, "--max-epochs", 50)
    for name in ("study.csv", "study.xlsx"):
        assert cli(*study, "-o", tmp_path / name)[0] == 0
    rows = list(csv.DictReader((tmp_path / "study.csv").read_text().splitlines()))
    assert [row["hidden"] for row in rows] == ["1"] * 3 + ["3x2"] * 3
    rates = [float(row["recognition_rate_test"]) for row in rows[:3]]
    first = openpyxl.load_workbook(tmp_path / "study.xlsx")["Summary"]
    first = [row for row in first if row[0].value == "4-1-3"][-1]  # the appendix has each trial
    assert [cell.value for cell in first[1:5]] == pytest.approx([*rates, sum(rates) / 3])
    assert first[1].number_format == '0.0"†"'


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Give a source"),
        ("iris", "Give a source"),
        ("iris --paper", "takes no SOURCE"),
        ("--paper --alpha 0.5", "cannot be changed"),
        ("iris --vary alpha", "NAME=VALUES"),
        ("iris --vary alpha=", "no values"),
        ("iris --vary alpha=1 --vary alpha=2", "twice"),
        ("iris --vary alpha=0.9:0.1:0.1 --lang id", "terbalik"),
        ("iris --vary alpha=1,2 --score rmse", "recognition_rate, epochs"),
        ("xor --vary alpha=1,2 --part test", "train, all"),
        ("iris --vary alpha=1,2 --workers 0", "workers"),
        ("iris --vary alpha=1,2 -o study.pdf", ".csv, .xlsx"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, cause):
    status, out, err = cli("study", *arguments.split())
    assert (status, out) == (2, "") and cause in err and err.count("\n") == 1


def test_it_says_why_training_rows_are_scored_when_only_one_setting_has_no_test_rows(cli):
    _, out, _ = cli("study", "iris", "--vary", "train_fraction=0.5,1", "--trials", 2)
    assert "At least one setting holds out no rows" in out
