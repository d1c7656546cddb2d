"""Numbers that other people printed."""

import csv
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

import bpviz

PUBLISHED = Path(__file__).parents[1] / "published"


@pytest.mark.parametrize("name", ["mazur", "han-kamber", "hagan", "hmkcode", "cross-entropy"])
def test_worked_example_to_one_unit_in_the_last_printed_digit(name):
    trace = bpviz.train(bpviz.load(name)).trace(1, 1)
    ours = {tuple("" if c is None else str(c) for c in row[:-1]): row[-1] for row in trace.rows()}
    _, *printed = csv.reader((PUBLISHED / f"{name}.published.csv").read_text().splitlines())
    assert len(printed) >= 10
    for *where, value in printed:
        last_digit = 10.0 ** Decimal(value).as_tuple().exponent
        assert ours[tuple(where)] == pytest.approx(float(value), abs=last_digit), where


def test_mazur_error_after_one_update_uses_the_old_weights_in_delta_in():
    run = bpviz.train(bpviz.load("mazur"), bpviz.Settings(error_measure="sum"))
    assert run.error == pytest.approx(0.2910277737, abs=1e-10)


@pytest.mark.parametrize(("name", "epochs"), [("binary", 2891), ("bipolar", 387)])
def test_fausett_xor_stops_at_the_known_epoch(name, epochs):
    run = bpviz.train(bpviz.load(f"fausett-xor-{name}"))
    assert (run.epochs, run.stop_reason) == (epochs, "target_error")


def test_iris_has_fishers_values():
    ours, theirs = bpviz.load("iris"), load_iris()
    np.testing.assert_array_equal(ours.inputs, theirs.data)
    np.testing.assert_array_equal(ours.labels, theirs.target)
