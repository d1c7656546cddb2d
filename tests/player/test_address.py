from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.algebra.tree import Quantity
from bpviz.engine.plan import resolve
from bpviz.explain.view import View
from bpviz.player.address import Look, Moment, read_address, write_address
from bpviz.player.position import Position
from tests.strategies import UNUSUAL_SETTINGS, assert_same_run, experiments

UNUSUAL = Moment(
    bpviz.Experiment(bpviz.load("moons:0.25"), UNUSUAL_SETTINGS),
    Position(3, 17, Quantity("dV", 2, 0, 4)),
    View(lang="id", notation="setiawan", decimals=6, detail="weight"),
    Look(picture="surface", rewind=2),
)


def opened(query):
    moment, problems = read_address(dict(parse_qsl(query, keep_blank_values=True)))
    return moment, " ".join(problem.text() for problem in problems)


def test_every_setting_the_position_and_the_view_make_the_round_trip():
    defaults = bpviz.Settings().as_dict()
    usual = {name for name, value in UNUSUAL_SETTINGS.as_dict().items() if value == defaults[name]}
    assert usual == {"series_as", "optimizer"}  # test_forecasts and test_optimizers have those
    moment, problems = opened(write_address(UNUSUAL)[0])
    assert not problems
    assert moment[1:] == UNUSUAL[1:]
    assert_same_run(moment.experiment, UNUSUAL.experiment)


@given(experiments())
def test_small_inline_data_travels_in_the_link(experiment):
    query, fits = write_address(Moment(experiment, Position(), View()))
    moment, problems = opened(query)
    assert fits and not problems
    assert_same_run(moment.experiment, experiment)


def test_given_weights_travel_too():
    query, _ = write_address(Moment(bpviz.load("fausett-xor-bipolar"), Position(), View()))
    assert bpviz.train(opened(query)[0].experiment).epochs == 387


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("momentum=2", "momentum must be"),
        ("alhpa=0.1", "“alhpa”"),
        ("data=irs", "data must be"),
        ("data=moons:7", "noise must be"),
        ("epoch=x", "epoch must be"),
        ("step=7", "step must name"),
        ("lang=fr", "lang must be"),
        ("batch_size=900", "batch_size must be from 1 to 105"),
        ("output_activation=tanh&loss=cross_entropy", "sigmoid or softmax"),
        ("weights=[[[1]],[[1]]]", "weights must be matrices"),
        ("weights=[[[1", "not valid JSON"),
    ],
)
def test_a_bad_value_is_named_and_the_rest_is_kept(bad, named):
    moment, problems = opened(f"{bad}&alpha=0,7&pattern=5&utm_source=chat")
    assert named in problems and "utm" not in problems
    assert (resolve(moment.experiment).alpha, moment.position.pattern) == (0.7, 5)


def test_a_newer_format_says_so():
    assert "newer bpviz" in opened("format=2&alpha=0.7")[1]


def test_a_link_cut_anywhere_in_its_settings_never_opens_in_silence():
    query = write_address(UNUSUAL)[0]
    for end in range(query.index("hidden_activation") + 1, query.index("&epoch=")):
        assert opened(query[:end])[1], query[:end]


@given(
    st.dictionaries(
        st.sampled_from(["data", "weights", "step", "inputs", "row", "hidden", "self"]),
        st.text(max_size=8),
    )
)
def test_any_link_opens_an_experiment_that_runs(fields):
    moment, _ = read_address(fields)
    assert bpviz.train(moment.experiment, bpviz.Settings(max_epochs=1)).epochs == 1
