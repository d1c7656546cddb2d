import numpy as np
import pytest

import bpviz
from bpviz import InputError, Settings


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("alpha", "0,7", 0.7),
        ("alpha", np.float32(0.5), 0.5),
        ("target_error", "1e-3", 0.001),
        ("hidden", "8x4", (8, 4)),
        ("hidden", 3, (3,)),
        ("max_epochs", 1e4, 10_000),
        ("init", "Nguyen-Widrow", "nguyen_widrow"),
        ("scale_range", "0.1,0.9", (0.1, 0.9)),
        ("scale_range", "0,1; 0,9", (0.1, 0.9)),
        ("scale_range", "-1 1", (-1, 1)),
    ],
)
def test_values_as_people_give_them(name, given, value):
    assert getattr(Settings(**{name: given}), name) == value


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("alpha", 0, "above 0, up to 100"),
        ("alpha", float("nan"), "above 0"),
        ("alpha", True, "above 0"),
        ("alpha", 10**400, "above 0"),
        ("momentum", 1, "not including, 1"),
        ("hidden", (1,) * 7, "1 to 6 layers"),
        ("hidden", "129", "1 to 128 units"),
        ("max_epochs", "10.000", "digits alone"),
        ("loss", "hinge", "squared, mse, mae, cross_entropy"),
        ("scale_range", "0,1,0,9", "a low and a high"),
        ("seed", None, "whole number"),
    ],
)
def test_a_bad_value_names_the_field_and_what_is_allowed(name, value, allowed):
    with pytest.raises(InputError, match=f"^{name} must be .*{allowed}"):
        Settings(**{name: value})


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match=r"“momentun”.*momentum"):
        Settings(momentun=0.5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"output_activation": "softmax", "loss": "mse"}, "loss must be cross_entropy"),
        ({"output_activation": "tanh", "loss": "cross_entropy"}, "sigmoid or softmax"),
        ({"batch_size": 106}, "from 1 to 105"),
        ({"patience": 5, "validation_fraction": 0}, "validation_fraction must be above 0"),
        ({"hidden": "64x64x64", "max_epochs": 10**6}, "Set max_epochs to 75,"),
    ],
)
def test_settings_that_clash_are_refused_before_training(settings, message):
    with pytest.raises(InputError, match=message):
        bpviz.train(bpviz.load("iris"), Settings(**settings))


def test_what_the_user_sets_wins_over_the_datas_defaults():
    xor = bpviz.load("xor")
    assert bpviz.train(xor).settings.train_fraction == 1
    assert bpviz.train(xor, Settings(train_fraction=0.7)).patterns_per_epoch == 2
