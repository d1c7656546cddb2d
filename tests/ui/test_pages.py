"""The pages without a browser, on experiments at the edges."""

from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

import bpviz
from bpviz.player.address import Look, write_address
from tests.harness import ROOT
from tests.strategies import random_data

EDGES = [
    "hidden=1&max_epochs=1",
    "data=mazur",
    "data=hagan&lang=id",
    "data=curve&max_epochs=40&validation_fraction=0.2&patience=2",
    "hidden_activation=relu&output_activation=linear&alpha=5&hidden=13x2",
    "hidden_activation=linear&output_activation=linear&alpha=0.47&momentum=0.5",
    "init=zeros&bias=none&decision=threshold&max_epochs=9&notation=setiawan&target_error=0",
    'data={"inputs":[[1],[2]],"targets":[0,1],"task":"classes","classes":["a","a"]}&max_epochs=3',
]


def app(query="", page=None):
    test = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    test.query_params.update(parse_qsl(query))
    test.run()
    if page:
        test.switch_page(f"pages/{page}.py").run()
    return test


@pytest.mark.parametrize("query", EDGES)
def test_the_player_and_every_picture(query):
    test = app(query)
    assert not test.exception and not test.error
    test.switch_page("pages/train.py")
    for picture in Look.picture.options:
        test.session_state["bpviz"].look_at(picture=picture)
        test.run()
        assert not test.exception, picture
        assert len(test.get("plotly_chart")) == 2


def test_given_weights_come_back_with_their_hidden_size():
    state = app("data=mazur").session_state["bpviz"]
    given = state.experiment.weights
    assert state.change(hidden=3) and state.change(alpha=0.1)
    assert state.experiment.weights is None
    assert state.change(hidden=2)
    assert state.experiment.weights is given


def test_new_data_keeps_what_the_user_changed_and_brings_its_own_defaults():
    test = app("alpha=0.7&train_fraction=0.7")
    test.selectbox(key="data_en").select("xor").run()
    settings = test.session_state["bpviz"].run.settings
    assert (settings.alpha, settings.train_fraction) == (0.7, 1)


def test_there_is_room_for_six_pins():
    test = app(page="train")

    def pin():
        return next(button for button in test.button if button.label == "Pin")

    for seed in range(2, 8):
        pin().click().run()
        test.session_state["bpviz"].change(seed=seed)
        test.run()
    assert pin().disabled
    assert len(test.session_state["bpviz"].kept["pins"]) == 6


@pytest.mark.parametrize(
    ("data", "change"),
    [
        ("engel", {"output_activation": "sigmoid"}),
        ("wine", {"scale_range": "0.1; 0.9"}),
        ("iris", {"output_activation": "softmax"}),
    ],
)
def test_a_refresh_does_not_change_what_the_next_click_does(data, change):
    fresh = app(f"data={data}&momentum=0.5").session_state["bpviz"]
    refreshed = app(write_address(fresh.moment)[0]).session_state["bpviz"]
    assert fresh.change(**change) and refreshed.change(**change)
    assert refreshed.plan.settings == fresh.plan.settings


def test_own_data_stays_in_the_list_after_other_experiments():
    test = app()
    state, table = test.session_state["bpviz"], random_data(0, rows=20)
    for data in (table, *(random_data(seed, task="given") for seed in range(1, 8))):
        state.open(bpviz.Experiment(data, bpviz.Settings(max_epochs=1)))
        test.run()
    test.selectbox(key="data_en").select(next(iter(state.kept["own"]))).run()
    assert state.experiment.data is table
