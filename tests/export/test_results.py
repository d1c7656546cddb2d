"""The results for a thesis, read back by other programs and checked from their own numbers."""

import io
from functools import partial

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from bpviz.export.result_tables import result_sections
from bpviz.export.results import results_document, results_workbook
from sklearn import metrics

import bpviz
from bpviz.explain.view import View
from bpviz.studies.document import study_document
from tests.export.tools import AWKWARD_NAMES, awkward_run, libreoffice, pdf_text, wide_run

read_sheet = partial(pd.read_excel, engine="openpyxl")


def word_tables(content):
    tables = docx.Document(io.BytesIO(content)).tables
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in tables]


@pytest.fixture(scope="module")
def run():
    settings = bpviz.Settings(hidden=3, max_epochs=25, validation_fraction=0.2, patience=3)
    return bpviz.train(bpviz.load("iris"), settings)


def test_the_workbooks_weights_and_scaled_rows_give_its_predictions_and_scores(run):
    file = io.BytesIO(results_workbook(run, View()))
    scaled, answers = (read_sheet(file, name, header=1) for name in ("Scaled data", "Predictions"))
    weights = read_sheet(file, "Weights", header=None).set_index(0)
    signal = scaled.iloc[:, 2:6].to_numpy()
    for matrix in (weights.iloc[2:7], weights.iloc[10:14]):
        matrix = matrix.to_numpy(float)
        signal = 1 / (1 + np.exp(-matrix[0] - signal @ matrix[1:]))
    actual, predicted = answers.iloc[:, 2], answers.iloc[:, 3]
    assert [run.data.classes[n] for n in signal.argmax(axis=1)] == list(predicted)
    assert [run.data.classes[n] for n in scaled.iloc[:, 6:].to_numpy().argmax(1)] == list(actual)

    test = answers["part"] == "test"
    pair = actual[test], predicted[test]
    book = openpyxl.load_workbook(file)
    summary = {row[0]: row[1:] for row in book["Summary"].values}
    assert summary["test"][0] == pytest.approx(100 * metrics.accuracy_score(*pair)) != 100
    scores = metrics.precision_recall_fscore_support(*pair)[:3]
    expected = np.column_stack([metrics.confusion_matrix(*pair), *scores])
    assert np.allclose([summary[name][:6] for name in run.data.classes], expected)
    errors = read_sheet(file, "Error", header=1)
    assert np.allclose(errors["test"], run.curves()["test_error"])
    assert len(book["Error"]._charts[0].series) == 3


def test_libreoffice_opens_both_documents(run, tmp_path):
    view = View(lang="id")
    study = bpviz.study(bpviz.load("iris"), {"alpha": [0.25, 0.5], "hidden": [2, 3]}, trials=3)
    contents = results_document(run, view), study_document(study, study.design.measure(), view)
    paths = [tmp_path / "results.docx", tmp_path / "study.docx"]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    results, report = map(pdf_text, libreoffice(paths, "pdf", tmp_path))
    assert "Matriks konfusi, data uji" in results and "Bobot akhir W" in results
    assert view.number(run.weights[1][0, 0]) in results
    assert "Rata-rata terbaik" in report

    means, trials = word_tables(contents[1])
    rates = study.to_frame().query("alpha == 0.25")["recognition_rate_test"].to_numpy()[:3]
    written = [f"{rate:.1f}".replace(".", ",") for rate in (*rates, rates.mean())]
    assert trials[1] == ["0,25; 2", *written[:3]]
    assert means[1][:2] == ["0,25; 2", written[3]]


def trained(name, **settings):
    return bpviz.train(bpviz.load(name), bpviz.Settings(**{"max_epochs": 3} | settings))


@pytest.mark.parametrize(
    "make",
    [
        wide_run,
        lambda: trained("elnino"),
        lambda: trained("engel", bias="none"),
        lambda: trained("iris", decision="threshold", max_epochs=1),
        lambda: trained("xor", max_epochs=20_000, target_error=0),
        lambda: trained("elnino", alpha=50, hidden_activation="linear"),
        lambda: trained("iris", alpha=50, hidden_activation="linear", output_activation="linear"),
    ],
)
def test_every_kind_of_run(make):
    run, view = make(), View(lang="id", notation="setiawan")
    assert len(word_tables(results_document(run, view))) >= 7
    answers = openpyxl.load_workbook(io.BytesIO(results_workbook(run, view)))["Prediksi"]
    assert len(answers._charts) == bool(run.data.window)


def test_names_stay_text():
    run = awkward_run()
    book = openpyxl.load_workbook(io.BytesIO(results_workbook(run, View())))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert [cell.value for cell in book["Scaled data"][2]][2:7] == list(AWKWARD_NAMES)
    scaling = word_tables(results_document(run, View()))[1]
    assert [row[0] for row in scaling[1:6]] == list(AWKWARD_NAMES)


def test_a_table_that_is_cut_short_says_so(run):
    sections = {section.name: section for section in result_sections(run, View(), 20, 90)}
    assert (sections["answers"].height, sections["scaled"].height) == (20, 10)
    assert sections["scaled"].sentences == ["The first 10 of 150 rows are shown."]


@pytest.mark.parametrize("rounding", ["display", "calculator"])
def test_a_small_error_does_not_show_as_zero(rounding):
    run = trained("xor", alpha=2, momentum=0.9, target_error=1e-5, max_epochs=100_000)
    book = openpyxl.load_workbook(io.BytesIO(results_workbook(run, View(rounding=rounding))))
    _, _, first, *_, last = book["Error"]["B"]
    assert (first.number_format, last.number_format) == ("0.0000", "0.00E+00")
