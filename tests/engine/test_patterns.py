"""The split, the scaling and the targets."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import bpviz
from bpviz.data.scaling import Scaling
from bpviz.data.split import stratified_split
from bpviz.engine.patterns import prepare

IRIS = bpviz.load("iris")


@given(
    st.lists(st.integers(0, 4), min_size=1, max_size=60),
    st.floats(0.01, 1),
    st.floats(0, 0.99),
    st.integers(-5, 5),
)
def test_a_split_uses_each_row_once_and_trains_on_every_class(labels, train, validation, seed):
    labels = np.array(labels)
    split = stratified_split(labels, train, validation, seed)
    assert sorted(np.concatenate(split)) == list(range(len(labels)))
    assert set(labels[split.train]) == set(labels)
    np.testing.assert_array_equal(split.test, stratified_split(labels, train, 0, seed).test)


def test_iris_keeps_35_of_each_class():
    split = prepare(IRIS, bpviz.Settings()).split
    assert list(np.bincount(IRIS.labels[split.train])) == [35, 35, 35]


@pytest.mark.parametrize(
    ("method", "scaler"), [("minmax", MinMaxScaler((0.1, 0.9))), ("standard", StandardScaler())]
)
def test_scaling_is_scikit_learns_fitted_on_the_training_rows(method, scaler):
    patterns = prepare(IRIS, bpviz.Settings(scaling=method, scale_range=(0.1, 0.9)))
    expected = scaler.fit(IRIS.inputs[patterns.split.train]).transform(patterns.raw)
    np.testing.assert_allclose(patterns.x, expected, atol=1e-12)


@pytest.mark.parametrize("method", ["minmax", "standard", "none"])
def test_scaling_back_also_with_a_constant_column(method):
    rows = np.array([[0.1, 5], [0.1, -3], [0.1, 40]])
    scaling = Scaling.fit(rows, method, (-1, 1))
    np.testing.assert_allclose(scaling.invert(scaling.apply(rows)), rows)
    assert abs(scaling.apply(rows)[:, 0]).max() <= 1


@pytest.mark.parametrize(
    ("output", "targets"),
    [("sigmoid", [[0], [1]]), ("tanh", [[-1], [1]]), ("softmax", [[1, 0], [0, 1]])],
)
def test_two_classes(output, targets):
    patterns = prepare(
        bpviz.load("xor"), bpviz.Settings(output_activation=output, train_fraction=1)
    )
    assert patterns.t[:2].tolist() == targets
