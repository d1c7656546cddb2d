import csv
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.export.csv_json import csv_lines, history_csv
from bpviz.ui.charts import Chart, label
from bpviz.ui.train.pictures import packed
from tests.export.tools import AWKWARD_NAMES, libreoffice


@pytest.fixture(scope="module")
def run():
    return bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=3))


def read(content):
    return list(csv.reader(io.StringIO(content.decode(), newline="")))


def test_csv_and_json_hold_the_trace_bit_for_bit_in_any_language(run, tmp_path):
    expected = [row for trace in run.traces([2, 3], [4, 5]) for row in trace.rows()]
    for ending in ("csv", "json"):
        bpviz.save(run, tmp_path / f"a.{ending}", "2-3", range(4, 6), lang="id", decimals=1)
    objects = json.loads((tmp_path / "a.json").read_text())
    assert [tuple(row.values()) for row in objects] == expected
    header, *rows = read((tmp_path / "a.csv").read_bytes())
    assert header == list(objects[0])
    assert [float(row[-1]) for row in rows] == [row[-1] for row in expected]


def test_the_history_is_the_runs(run):
    table = pd.read_csv(io.BytesIO(b"".join(history_csv(run))))
    pd.testing.assert_frame_equal(table, run.history)


def test_a_spreadsheet_runs_no_name_but_still_reads_numbers(tmp_path):
    names = [*AWKWARD_NAMES, "+A1", "-A1", "@SUM(1)", " =1+1", "x\r=1+1"]
    (tmp_path / "a.csv").write_bytes(csv_lines([names, [-1.5, "-1"]]))
    (path,) = libreoffice([tmp_path / "a.csv"], "xlsx", tmp_path)
    header, numbers = openpyxl.load_workbook(path).active.iter_rows()
    assert {cell.data_type for cell in header} == {"s"}
    assert [cell.value.removeprefix("'") for cell in header[:-1]] == names[:-1]
    assert [cell.value for cell in numbers[:2]] == [-1.5, -1]


@given(st.text("=+-@'\",;\n\t a1"))
def test_text_changes_by_an_apostrophe_at_most(text):
    assert read(csv_lines([[text, 1]])) in ([[text, "1"]], [[f"'{text}", "1"]])


def test_a_charts_lines_and_heat_maps_become_rows():
    line = {"name": label("a_b & <100%>"), "x": np.array([1, 2]), "y": np.array([0.5, np.nan])}
    assert read(Chart("", [line]).as_csv())[1:] == [
        ["a_b & <100%>", "1", "0.5"],
        ["a_b & <100%>", "2", ""],
    ]
    heat = {"type": "heatmap", "x": ["=1+1", "b"], "y0": 5, "z": [[1, 2], [3, 4]]}
    rows = read(Chart("", [heat]).as_csv())
    assert rows[0] == ["series", "x", "y", "z"]
    assert [row[1:] for row in rows[1::3]] == [["'=1+1", "5", "1"], ["b", "6", "4"]]
    heat["z"] = packed(np.array([[1.0, 2], [3, 4.5]]))
    assert read(Chart("", [heat]).as_csv())[-1] == ["1", "b", "6", "4.5"]
