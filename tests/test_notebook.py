"""What a notebook shows, and the sources that it hands in."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import bpviz
from tests.harness import ROOT

IRIS = bpviz.load("iris")
SPECIES = [IRIS.classes[n] for n in IRIS.labels]
FRAME = pd.DataFrame(IRIS.inputs, columns=IRIS.input_names).assign(species=SPECIES)
BRIEF = bpviz.Settings(max_epochs=2, hidden=3)


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=None, startup_timeout=600).execute(cwd=ROOT)
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    run, trace, other, study, check = (cell.outputs[-1].data["text/html"] for cell in cells)
    assert "Recognition rate" in run and "<polyline" in run
    assert trace.startswith("<iframe") and "Epoch 3, pattern 17" in trace
    assert "lang=&quot;id&quot;" in other
    assert "<table" in study and "other_derivative" in check


def test_a_users_names_stay_text():
    frame = pd.DataFrame(np.random.RandomState(1).rand(30, 3), columns=["a", "b", '"><i>$x$'])
    run = bpviz.train(bpviz.load(frame, target=list(frame.columns[1:])), BRIEF)
    assert "&lt;i&gt;" in run._repr_html_()
    for shown in (run, run.trace(), run.forward(1)):
        assert "<i>" not in shown._repr_html_()


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.astype({"species": "category"}),
        (IRIS.inputs, IRIS.labels),
        (IRIS.inputs.tolist(), SPECIES),
        (IRIS.inputs, np.eye(3)[IRIS.labels]),
        (FRAME.iloc[:, :4], FRAME["species"].set_axis(range(150, 0, -1))),
    ],
    ids=range(6),
)
def test_frames_and_pairs_are_read_as_the_built_in_set_is(source):
    data = bpviz.load(source)
    assert np.array_equal(data.inputs, IRIS.inputs) and np.array_equal(data.labels, IRIS.labels)


def test_every_column_of_x_is_an_input_and_choices_hold():
    X, y = np.c_[np.arange(1, 31), np.random.RandomState(1).rand(30)], np.arange(30) % 3
    assert np.array_equal(bpviz.load((X, y)).inputs, X)
    assert bpviz.load((X, y), task="numbers").classes is None
    assert len(bpviz.load((X, y), test_last=4).chosen_test) == 4
    xor = bpviz.load(([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]))
    assert bpviz.train(xor, BRIEF).patterns_per_epoch == 4


def test_a_dated_series_keeps_its_dates():
    days = pd.date_range("2020-01-01", periods=40, freq="MS")
    series = pd.Series(np.sin(np.arange(40)) + 5, days, name="rain")
    data = bpviz.load(series, window=3)
    assert (data.window, len(data), data.calendar.day(40).isoformat()) == (3, 37, "2023-05-01")


@pytest.mark.parametrize("kind", ["name", "path", "data", "run", "frame", "pair"])
def test_every_function_takes_every_source(kind, tmp_path):
    FRAME.to_csv(tmp_path / "iris.csv", index=False)
    sources = {"name": "iris", "path": tmp_path / "iris.csv", "data": IRIS, "frame": FRAME}
    source = (sources | {"run": bpviz.train(IRIS), "pair": (IRIS.inputs, SPECIES)})[kind]
    same = sources["data" if kind in ("name", "data", "run") else "path"]  # each has its defaults
    assert bpviz.train(source, BRIEF).error == bpviz.train(bpviz.load(same), BRIEF).error
    assert len(bpviz.study(source, {"alpha": [0.1, 0.2]}, 2, BRIEF).trials) == 4
    assert "setosa" in bpviz.predict(source, [5.1, 3.5, 1.4, 0.2]).iloc[0].tolist()
    first = bpviz.train(source).trace().to_frame()
    assert {mark.verdict for mark in bpviz.check(source, first)} == {"correct"}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (3, "of type “int”"),
        (pd.DataFrame(), "at least one row"),
        ((np.ones((3, 2, 2)), [1, 2, 3]), "one row a pattern"),
        ((IRIS.inputs.T, IRIS.labels), "150"),
    ],
    ids=range(4),
)
def test_what_is_no_source_gets_its_cause(source, words):
    with pytest.raises(bpviz.InputError, match=words):
        bpviz.load(source)
