import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpviz import InputError, Settings
from bpviz.studies.varied_values import read_values


@pytest.mark.parametrize(
    "typed",
    [
        "0.1,0.2,0.3",
        " 0.1, 0.2, 0.3, ",
        "0.1 0.2\t0.3",
        "[0.1, 0.2, 0.3]",
        "0,1; 0,2; 0,3",
        "0,1;0,2;0,3",
        "0,1, 0,2, 0,3",
        "0,1 0,2 0,3",
        "0.1:0.3:0.1",
        "0.1 : 0.35 : 0.1",
        "0,1:0,3:0,1",
        "0.1,0.2:0.3:0.1",
        ".1,.2,3e-1",
        [0.1, 0.2, 0.3],
        np.array([0.1, 0.2, 0.3]),
    ],
)
def test_values_as_people_type_them(typed):
    assert read_values("alpha", typed) == (0.1, 0.2, 0.3)


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("hidden", "1:3,8x4", ((1,), (2,), (3,), (8, 4))),
        ("hidden", "2, 8 x 4", ((2,), (8, 4))),
        ("hidden", range(2, 4), ((2,), (3,))),
        ("batch_size", "1:9:4", (1, 5, 9)),
        ("alpha", "1,2", (1.0, 2.0)),
        ("momentum", "0,0.5", (0.0, 0.5)),
        ("hidden_activation", "Tanh, relu bipolar-sigmoid", ("tanh", "relu", "bipolar_sigmoid")),
        ("scale_range", "0:1,-1:1", ((0, 1), (-1, 1))),
        ("scale_range", "0:1; 0,1:0,9", ((0, 1), (0.1, 0.9))),
    ],
)
def test_every_kind_of_setting(name, typed, expected):
    assert read_values(name, typed) == expected


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("alpha", "", "no values"),
        ("alpha", [], "no values"),
        ("alpha", "0.9:0.1:0.1", "reversed"),
        ("alpha", "0.1:0.9:0", "above 0"),
        ("alpha", "0.1:0.1:0.9,0.2:0.3:0.9", "first:last:step"),
        ("alpha", "0.1:0.1:0.9", "first:last:step"),
        ("alpha", "0.1:0.9", "three numbers"),
        ("alpha", "0.1:0.9:1e-300", "limit of 200"),
        ("alpha", "0.1,0.10", "twice"),
        ("alpha", "0,1,0,2", "semicolons"),
        ("momentum", "0.5:1:0.1", "not including, 1"),
        ("hidden", "1:4:0.5", "whole numbers"),
        ("max_epochs", range(1, 10**9), "limit of 200"),
        ("alpah", "0.1", "Try: alpha"),
        ("seed", "1:3", "trials"),
    ],
)
def test_bad_values_name_their_cause(name, typed, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_values(name, typed)
    assert caught.value.message.text("id") != str(caught.value)


@given(st.integers(1, 500), st.integers(1, 50), st.integers(1, 100))
def test_a_range_gives_the_numbers_that_typing_them_would(first, steps, step):
    text = f"{first / 1000}:{(first + steps * step) / 1000}:{step / 1000}"
    assert read_values("alpha", text) == tuple((first + n * step) / 1000 for n in range(steps + 1))


@given(st.sampled_from(list(Settings.fields)), st.text("0123456789.,:; -ex", max_size=14))
def test_any_text_gives_valid_values_or_a_message(name, text):
    try:
        values = read_values(name, text)
    except InputError as error:
        assert name in str(error)
    else:
        assert all(Settings(**{name: value}).chosen[name] == value for value in values)


def test_a_split_may_be_written_as_theses_do():
    assert read_values("train_fraction", "70:30,80/20,90%") == (0.7, 0.8, 0.9)
    with pytest.raises(InputError, match="70:20"):
        read_values("train_fraction", "70:20")
