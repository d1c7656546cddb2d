import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.sources.experiment_file import read_experiment, write_experiment
from tests.strategies import UNUSUAL_SETTINGS, assert_same_run, experiments

GOOD = {
    "format": 1,
    "data": {"inputs": [[0, 1], [1, 0]], "targets": [[1], [0]]},
    "settings": {"hidden": [1], "max_epochs": 2},
    "weights": [[[0.1], [0.2], [0.3]], [[0.4], [0.5]]],
}


def run_of(document):
    return bpviz.train(read_experiment(json.dumps(document).encode()))


@given(experiments())
def test_a_file_reopens_the_same_run(experiment):
    assert_same_run(read_experiment(write_experiment(experiment).encode()), experiment)


def test_every_setting_is_written_and_read():
    text = write_experiment(bpviz.Experiment(bpviz.load("iris"), UNUSUAL_SETTINGS))
    assert read_experiment(text.encode()).settings.chosen == UNUSUAL_SETTINGS.as_dict()
    bare = json.loads(write_experiment(bpviz.Experiment(bpviz.load("iris"))))
    assert list(bare["settings"]) == bpviz.Settings().in_use()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_notepad_saves_it(encoding):
    content = json.dumps(GOOD, indent=1).replace("\n", "\r\n").encode(encoding)
    np.testing.assert_array_equal(read_experiment(content).weights[1], [[0.4], [0.5]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2 by a newer bpviz"),
        ({"format": "one"}, "format must be 1"),
        ({"data": "irs"}, "data must be one of iris"),
        ({"data": 5}, "data must be a built-in name"),
        ({"data": {"inputs": [[1]]}}, "needs the field data.targets"),
        ({"data": {"inputs": [[1], [1, 2]], "targets": [0, 1]}}, "data.inputs: row 2 has 2"),
        ({"data": {"inputs": [[1], [None]], "targets": [0, 1]}}, "data.inputs: row 2, column 1"),
        ({"data": {"inputs": [[1], [2]], "targets": [0]}}, "2 rows and targets has 1"),
        ({"settings": {"alpha": -1}}, "alpha must be a number above 0"),
        ({"settings": []}, "settings must be a JSON object"),
        ({"setings": {}}, "no field “setings”"),
        ({"weights": [[[0], [1]], [[0], [1]]]}, "matrices of 3×1, 2×1 for a 2-1-1 network"),
        ({"weights": [[[0], [1], [float("nan")]], [[0], [1]]]}, r"weights\[0\]: row 3, column 1"),
    ],
)
def test_damage_is_named(change, message):
    with pytest.raises(bpviz.InputError, match=message):
        run_of(GOOD | change)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 1,\n"data" "iris"}', "line 2"),
        (b"", "line 1"),
        (b"\xff\xfe\x00", "not an experiment file"),
        (b"[" * 100_000, "not an experiment file"),
        (b'{"format": 1, "data": "xor", "data": "iris"}', "given twice"),
    ],
    ids=range(5),
)
def test_what_is_not_an_experiment(content, message):
    with pytest.raises(bpviz.InputError, match=message):
        read_experiment(content)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=8,
)
PLACES = [
    *((key,) for key in (*GOOD, "final_weights")),
    *(("data", key) for key in ("inputs", "targets", "task", "classes", "input_names", "window")),
    *(("settings", name) for name in bpviz.Settings.fields if name != "max_epochs"),
]


@pytest.mark.parametrize("place", PLACES, ids=".".join)
@settings(max_examples=25)
@given(junk=JUNK)
def test_junk_gives_a_run_or_a_message(place, junk):
    document = json.loads(json.dumps(GOOD))
    (document[place[0]] if len(place) > 1 else document)[place[-1]] = junk
    try:
        assert run_of(document).epochs >= 1
    except bpviz.InputError as error:
        assert error.message.text("id") != str(error)


def test_a_table_written_in_blocks_is_the_json_of_the_whole():
    inputs = np.random.default_rng(0).normal(size=(7001, 3))
    data = bpviz.Dataset(inputs, inputs[:, :1] ** 2, "given", ("x1", "x2", "x3"), ("t1",))
    whole = {"inputs": inputs.tolist(), "targets": data.targets.tolist()}
    assert json.dumps(whole) in write_experiment(bpviz.Experiment(data))


@pytest.mark.parametrize(("item", "cause"), [("[],", "more lists"), ("0,", "list of 400,001")])
def test_a_list_far_past_the_limit_is_refused(item, cause):
    text = '{"format": 1, "data": {"targets": [1], "inputs": [' + item * 400_000 + "0]}}"
    with pytest.raises(bpviz.InputError, match=cause):
        read_experiment(text.encode())
