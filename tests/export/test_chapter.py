"""The results chapter, read back by other programs and checked from its own numbers."""

import io
import re
import zipfile
from dataclasses import replace
from functools import partial

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import bpviz
from bpviz.cli import main
from bpviz.explain.score_tables import actual_and_predicted
from bpviz.explain.view import View
from bpviz.export import render
from bpviz.export.blocks import Table
from bpviz.export.chapter import Chapter
from bpviz.export.csv_json import csv_lines, for_excel
from bpviz.export.results import results_document, results_workbook
from bpviz.export.selection import select
from bpviz.studies.chapter import study_chapter
from bpviz.studies.document import study_document
from tests.export.tools import AWKWARD_NAMES, awkward_run, libreoffice, pdf_text, wide_run

pytestmark = pytest.mark.slow

read_sheet = partial(pd.read_excel, engine="openpyxl")


def word(content):
    """The document's text, and its tables by caption. A table that was cut is joined again."""
    tables, lines = {}, []
    for part in docx.Document(io.BytesIO(content)).iter_inner_content():
        if isinstance(part, docx.table.Table):
            rows = [[cell.text for cell in row.cells] for row in part.rows]
            table, caption = pd.DataFrame(rows[1:], columns=rows[0]), lines[-1].partition(". ")[2]
            tables.setdefault(caption, {}).update(table.to_dict("list"))
        elif text := "".join(part._p.xpath(".//w:t/text()")):
            lines += [text] * (not text.endswith(("(continued)", "(lanjutan)")))
    return "\n".join(lines), {caption: pd.DataFrame(table) for caption, table in tables.items()}


def numbers(texts):
    return np.array([float(text.replace(",", "").replace("−", "-")) for text in texts])


def trained(name, **settings):
    return bpviz.train(bpviz.load(name), bpviz.Settings(**{"max_epochs": 3} | settings))


@pytest.fixture(scope="module")
def run():
    return trained("iris", hidden=3, max_epochs=25, validation_fraction=0.2, patience=3)


@pytest.fixture(scope="module")
def houses():
    data = bpviz.load("engel")
    return bpviz.train(replace(data, targets=data.targets * 2e6), bpviz.Settings(max_epochs=30))


def test_the_workbooks_weights_and_scaled_rows_give_its_predictions_and_scores(run):
    file = io.BytesIO(Chapter(run, View()).file(".xlsx"))
    scaled, answers = (read_sheet(file, name, header=1) for name in ("Scaled data", "Predictions"))
    weights = read_sheet(file, "Weights", header=None)
    signal = scaled.iloc[:, 2:6].to_numpy()
    for name, rows in (("V", 5), ("W", 4)):
        start = weights.index[weights[0] == f"Final weights {name}"][0] + 2
        matrix = weights.iloc[start : start + rows, 1:].to_numpy(float)
        signal = 1 / (1 + np.exp(-matrix[0] - signal @ matrix[1:]))
    actual, predicted, targets = answers["Target"], answers["Output"], scaled.iloc[:, 6:].to_numpy()
    assert [run.data.classes[n] for n in signal.argmax(axis=1)] == list(predicted)
    assert [run.data.classes[n] for n in targets.argmax(1)] == list(actual)

    test = answers["Part"] == "test"
    pair = actual[test], predicted[test]
    book = openpyxl.load_workbook(file)
    summary = {row[0]: row[1:] for row in book["Summary"].values}
    mse = metrics.mean_squared_error(targets[test], signal[test])
    accuracy = 100 * metrics.accuracy_score(*pair)
    assert summary["Test"][:2] == summary["4-3-3"][2:4] == pytest.approx((mse, accuracy))
    scores = metrics.precision_recall_fscore_support(*pair)[:3]
    expected = np.column_stack([metrics.confusion_matrix(*pair), *scores])
    assert np.allclose([summary[name][:6] for name in run.data.classes], expected)
    errors = read_sheet(file, "Chart 1", header=1)
    assert np.allclose(errors["test"], run.curves()["test_error"])
    assert len(book["Chart 1"]._charts[0].series) == 3


def test_the_printed_test_rows_give_the_printed_scores_and_regression_line(houses):
    text, tables = word(Chapter(houses, View()).file(".docx"))
    rows = tables["Target and output, test rows"]
    assert list(numbers(rows["Row"])) == list(houses.plan.patterns.split.test + 1)
    assert rows["Output"].is_unique and rows["Output"].str.fullmatch(r"\d+(,\d{3})+").all()
    target, output = numbers(rows["Target"]), numbers(rows["Output"])
    scores = next(t for name, t in tables.items() if name.startswith("Scores")).set_index("Part")
    expected = (
        metrics.root_mean_squared_error(target, output),
        100 * metrics.mean_absolute_percentage_error(target, output),
        metrics.r2_score(target, output),
    )
    assert numbers(scores.loc["Test", ["RMSE", "MAPE (%)", "R²"]]) == pytest.approx(expected, 1e-3)
    r, slope, sign, intercept = re.search(
        r"test rows\. R = (\S+); output ≈ (\S+) × target (.) (\S+)", text
    ).groups()
    line = stats.linregress(target, output)
    found = numbers([r, slope, sign + intercept])
    assert found == pytest.approx((line.rvalue, line.slope, line.intercept), 1e-3)
    assert not tables["The settings of the training"]["Setting"].str.contains("Decision").any()


def test_excel_has_room_for_every_amount(houses):
    sheet = openpyxl.load_workbook(io.BytesIO(Chapter(houses, View()).file(".xlsx")))["Predictions"]
    largest = max(sheet["C"][2:], key=lambda cell: cell.value)
    assert largest.number_format == "#,##0"
    assert sheet.column_dimensions["C"].width > len(f"{largest.value:,.0f}")


def test_the_command_writes_every_test_row_and_the_forecast_asked_for(tmp_path, capsys):
    path = tmp_path / "chapter.docx"
    flags = ["--max-epochs", "3", "--window", "6", "--ahead", "12", "--report"]
    with pytest.raises(SystemExit, match="0"):
        main(["train", "elnino", *flags, str(path)])
    text, tables = word(path.read_bytes())
    periods = list(tables["Target and output, test rows"]["Period"])
    assert len(periods) > 200 and "The first 10 of 726 rows are shown." in text
    assert periods == list(
        pd.period_range(end="2010-12", periods=len(periods), freq="M").astype(str)
    )
    assert len(tables["The forecast, 2011-01 to 2011-12"]) == 12
    with pytest.raises(SystemExit, match="2"):
        main(["train", "elnino", *flags, str(tmp_path / "chapter.pdf")])
    assert ".docx, .xlsx" in capsys.readouterr().err


def test_libreoffice_opens_it_with_numbered_captions_and_whole_words(tmp_path):
    names = ("Panjang_kelopak_bunga", "LEBAR_MAHKOTA", "Pendapatanperkapita", "MMMWWW")
    data = replace(bpviz.load("iris"), input_names=names, name=None)
    run, view = bpviz.train(data, bpviz.Settings(max_epochs=5, hidden=2)), View(lang="id")
    path = tmp_path / "chapter.docx"
    path.write_bytes(Chapter(run, view, worked=True).file(".docx"))
    text = pdf_text(libreoffice([path], "pdf", tmp_path)[0])
    assert "Matriks konfusi, data uji" in text and "Perhitungan manual" in text
    assert view.number(run.weights[1][0, 0]) in text
    for label in ("Tabel", "Gambar"):
        found = sorted(map(int, re.findall(rf"{label} (\d+)\. ", text)))
        assert found == list(range(1, len(found) + 1)) and len(found) >= 4
    assert set(names) <= set(text.rpartition("Data hasil normalisasi")[2].split())
    settings = zipfile.ZipFile(path).read("word/settings.xml").decode()
    assert re.search(r'"compatibilityMode"[^>]*w:val="15"', settings)


@pytest.mark.parametrize(
    "make",
    [
        wide_run,
        lambda: trained("elnino", optimizer="traingdx", hidden=2, train_fraction=0.97),
        lambda: trained("engel", bias="none", train_fraction=0.99),
        lambda: trained("iris", decision="threshold", max_epochs=1),
        lambda: trained("iris", init="zeros", bias="none", hidden_activation="relu"),
        lambda: trained("xor", max_epochs=2000, target_error=0),
        lambda: trained("elnino", alpha=50, hidden_activation="linear"),
        lambda: trained("iris", alpha=50, hidden_activation="linear", output_activation="linear"),
    ],
)
def test_every_kind_of_run(make):
    run = make()
    chapter = Chapter(run, View(lang="id", notation="setiawan"))
    text, tables = word(chapter.file(".docx"))
    assert len(tables) >= 7
    assert "NaN" not in text + "".join(table.to_csv() for table in tables.values())
    book = openpyxl.load_workbook(io.BytesIO(chapter._replace(worked=True).file(".xlsx")))
    assert ("Prediksi" in book) == (run.stop_reason != "diverged")
    assert "Langkah" in book


def test_a_study_has_a_row_an_architecture_and_reports_its_best_run_on_validation():
    settings = bpviz.Settings(optimizer="traingdx", max_epochs=30)
    vary = {"hidden": [2, 10], "window": [3, 12]}
    study = bpviz.study(bpviz.load("elnino", test_last=24), vary, 3, settings, progress=False)
    chapter = study_chapter(study, study.design.measure(), View(decimals=6))
    _, tables = word(chapter.file(".docx"))
    rows = tables["Each architecture's results, as means of 3 trials"].set_index("Architecture")
    assert list(rows.index) == ["3-2-1", "12-2-1", "3-10-1", "12-10-1"]

    def figures(run):
        t, y = run.data.targets[-24:], run.snapshot().outputs(run.data.inputs[-24:])
        scaled = map(run.plan.patterns.target_scaling.apply, (t, y))
        mape = 100 * metrics.mean_absolute_percentage_error(t, y)
        return metrics.mean_squared_error(*scaled), mape

    again = [figures(bpviz.train(trial.experiment)) for trial in study.rows[3].trials]
    printed = numbers(rows.loc["12-10-1", ["MSE, test", "MAPE, test (%)"]])
    assert printed == pytest.approx(np.mean(again, axis=0), rel=3e-3)
    least = min(trial.scores["rmse"]["validation"] for trial in study.compare().best.trials)
    assert chapter.run.scores["rmse"]["validation"] == pytest.approx(least, rel=0.05)
    assert len(tables["Target and output, test rows"]) == 24


@pytest.mark.parametrize("kept", [0, 1, None])
def test_folds_have_a_chapter_even_if_they_diverged_or_were_stopped(kept):
    settings = bpviz.Settings(max_epochs=5, hidden_activation="linear", output_activation="linear")
    data, vary = bpviz.load("iris"), {"alpha": [0.01, 50]}
    study = bpviz.study(data, vary, settings=settings, folds=3, progress=False)
    study = replace(study, rows=tuple(replace(row, trials=row.trials[:kept]) for row in study.rows))
    chapter = study_chapter(study, study.design.measure(), View())
    text, tables = word(chapter.file(".docx"))
    assert len(tables["Each architecture's results, as means of 3 folds"]) == 2
    assert chapter.run.settings.alpha == 0.01 and "NaN" not in text
    trials = read_sheet(io.BytesIO(chapter.file(".xlsx")), "Trials")
    assert len(trials) == len(study.trials)


def test_a_diverged_runs_summary_has_no_nan():
    run = trained("iris", alpha=3, hidden_activation="linear", output_activation="linear")
    text = b"".join(render(select(run, 1, 1, summary=True), ".md", View())).decode()
    assert run.stop_reason == "diverged"
    assert not re.search("NaN|∞", text.partition("How the training went")[2])


def test_names_stay_text():
    chapter = Chapter(awkward_run(), View())
    book = openpyxl.load_workbook(io.BytesIO(chapter.file(".xlsx")))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert [cell.value for cell in book["Scaled data"][2]][2:7] == list(AWKWARD_NAMES)
    _, tables = word(chapter.file(".docx"))
    assert list(tables["The numeric variables"]["Variable"]) == list(AWKWARD_NAMES)


@pytest.mark.parametrize("rounding", ["display", "calculator"])
def test_a_small_error_does_not_show_as_zero(rounding):
    run = trained("xor", alpha=2, momentum=0.9, target_error=1e-5, max_epochs=100_000)
    book = openpyxl.load_workbook(io.BytesIO(Chapter(run, View(rounding=rounding)).file(".xlsx")))
    _, _, first, *_, last = book["Chart 1"]["B"]
    assert (first.number_format, last.number_format) == ("0.0000", "0.00E+00")


@given(st.lists(st.text("aMw ", min_size=1, max_size=20), min_size=1, max_size=20))
def test_a_fitted_table_keeps_every_column_within_the_page(header):
    parts = list(Table([["key", *header]]).fitted())
    assert [name for part in parts for name in part.rows[0][1:]] == header
    assert all(sum(part.shares()) <= 1 + 1e-9 for part in parts)


@given(st.floats(1e4, 9e14), st.sampled_from([1, -1]))
def test_money_is_written_out(size, sign):
    text = View(lang="id").amount(sign * size)
    assert re.fullmatch(r"−?\d{1,3}(\.\d{3})+(,\d+)?", text)
    (read,) = numbers([text.replace(".", "").replace(",", ".")])
    assert read == pytest.approx(sign * size, abs=0.5001)


@given(st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=5))
def test_a_pages_csv_has_the_marks_of_its_language(values):
    content = csv_lines([["näme; 1.5", "value"], *(["a,b", value] for value in values)])
    for lang, marks in (("en", {}), ("id", {"sep": ";", "decimal": ","})):
        file = for_excel(content, lang)
        table = pd.read_csv(io.BytesIO(file), **marks)
        assert file.startswith(b"\xef\xbb\xbf")
        assert table.to_dict("list") == {
            "näme; 1.5": ["a,b"] * len(values),
            "value": pytest.approx(values, 1e-12),
        }


def test_report_and_the_functions_of_0_2_give_one_chapter(run, tmp_path):
    study, view = bpviz.study(run, {"hidden": [2, 3]}, trials=2), View(lang="id")
    earlier = {
        run: results_document(run, view),
        study: study_document(study, study.design.measure(part="validation"), view),
    }
    for results, content in earlier.items():
        bpviz.report(results, tmp_path / "bab.docx", lang="id")
        assert word((tmp_path / "bab.docx").read_bytes())[0] == word(content)[0]
    assert len(read_sheet(io.BytesIO(results_workbook(run, view)), "Prediksi", header=1)) == 150
    with pytest.raises(bpviz.InputError, match="train or study"):
        bpviz.report("iris", tmp_path / "bab.docx")


def test_the_chosen_networks_folds_are_listed_by_their_test_scores():
    settings = bpviz.Settings(max_epochs=5)
    study = bpviz.study("wine", {"hidden": [2, 4]}, settings=settings, folds=3, progress=False)
    _, tables = word(study_chapter(study, study.design.measure(), View()).file(".docx"))
    (folds,) = (table for name, table in tables.items() if name.startswith("Each fold of"))
    rates = [trial.scores["recognition_rate"]["test"] for trial in study.compare().best.trials]
    assert list(folds["Fold"]) == ["1", "2", "3", "Mean"]
    assert numbers(folds["Accuracy, test (%)"]) == pytest.approx([*rates, np.mean(rates)], abs=0.01)


def test_no_trial_is_picked_for_its_lucky_split():
    settings = bpviz.Settings(max_epochs=2)
    study = bpviz.study("engel", {"hidden": [2, 3]}, 6, settings, progress=False)
    best = study.compare().best.trials
    assert min(best, key=lambda trial: trial.scores["rmse"]["validation"]).number > 1
    assert study_chapter(study, study.design.measure(), View()).run.settings.seed == 1


def test_a_large_layer_is_worked_briefly_but_every_new_weight_is_there():
    run = trained("iris", hidden=12)
    content = Chapter(run, View(), worked=True).file(".docx")
    body = docx.Document(io.BytesIO(content)).element.body
    lines = body.xpath("./w:p[.//m:oMath]")
    assert len(lines) < 2 * sum(matrix.size for matrix in run.weights)  # one for Δ, one for w
    cells = set(body.xpath("./w:tbl//w:t/text()"))
    assert {View().number(weight) for weight in run.trace(1, 1).V_new.ravel()} <= cells


def test_excels_paragraphs_fit_a_screen_and_its_charts_show_money(houses):
    book = openpyxl.load_workbook(io.BytesIO(Chapter(houses, View()).file(".xlsx")))
    summary, axis = book["Summary"], book["Chart 2"]._charts[0].y_axis
    widths = {
        n: c.width for c in summary.column_dimensions.values() for n in range(c.min, c.max + 1)
    }
    columns = max(merged.max_col for merged in summary.merged_cells.ranges)
    assert sum(widths.get(n, 9) for n in range(1, columns + 1)) < 125
    assert axis.numFmt.formatCode == "#,##0"


def test_the_page_shows_the_test_rows_first():
    run = trained("elnino")
    assert set(actual_and_predicted(run, "en", 200)["part"]) == {"test"}
    assert actual_and_predicted(run, "en")["period"][0] == "1951-01"


def test_a_dated_table_is_drawn_over_its_dates_from_the_oldest():
    days, heat = pd.date_range("2022-01-01", periods=40).astype(str), np.arange(40) * 37 % 23 + 0.5
    table = pd.DataFrame({"Date": days, "Heat": heat, "Wind": heat**2 % 7, "Target": heat**1.5})
    run = bpviz.train(bpviz.load(table[::-1], test_last=10), bpviz.Settings(max_epochs=2))
    chapter = Chapter(run, View())
    drawn = read_sheet(io.BytesIO(chapter.file(".xlsx")), "Chart 4", header=1)
    assert list(drawn["Date"]) == list(days[-10:])
    assert list(drawn["Target"]) == pytest.approx(list(table["Target"][-10:]))
    parts = word(chapter.file(".docx"))[1]["The patterns in each part"].set_index("Part")
    assert parts.loc["Test", "Period"] == "2022-01-31 – 2022-02-09"
