"""The pages without a browser, on experiments at the edges."""

import json
import re

import pytest

from bpviz.player.address import Look
from bpviz.workspace.links import address
from tests.harness import ROOT
from tests.ui.tools import app, widget, work_of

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


@pytest.mark.parametrize("query", EDGES)
def test_the_player_and_every_picture(query):
    test = app(query)
    assert not test.exception and not test.error
    test = app(query, "train")
    for picture in Look.picture.options:
        work_of(test).entry.look_at(picture=picture)
        test.run()
        assert not test.exception and not test.error, picture
        assert len(test.get("plotly_chart")) == 2


def test_given_weights_come_back_with_their_hidden_size():
    work = work_of(app("data=mazur"))
    given = work.experiment.weights
    work.change(hidden=3)
    work.change(alpha=0.1)
    assert work.experiment.weights is None
    work.change(hidden=2)
    assert work.experiment.weights is given


def test_new_data_keeps_what_the_user_changed_and_brings_its_own_defaults():
    test = app("alpha=0.7&train_fraction=0.7")
    widget(test.selectbox, "Data").select("XOR").run()
    settings = work_of(test).plan.settings
    assert (settings.alpha, settings.train_fraction) == (0.7, 1)


def test_there_is_room_for_six_pins():
    test = app(page="train")
    for seed in range(2, 8):
        widget(test.button, "Pin").click().run()
        work_of(test).change(seed=seed)
        test.run()
    assert widget(test.button, "Pin").disabled
    assert len(work_of(test).pins) == 6


@pytest.mark.parametrize(
    ("data", "change"),
    [
        ("engel", {"output_activation": "sigmoid"}),
        ("wine", {"scale_range": "0.1; 0.9"}),
        ("iris", {"output_activation": "softmax"}),
    ],
)
def test_a_refresh_does_not_change_what_the_next_click_does(data, change):
    fresh = work_of(app(f"data={data}&momentum=0.5"))
    linked = work_of(app(address(fresh)[0]))
    fresh.change(**change)
    linked.change(**change)
    assert linked.plan.settings == fresh.plan.settings


@pytest.mark.parametrize("broken", ["bpviz.ui.summary._scores", "bpviz.ui.train.rewind._caption"])
def test_a_page_that_fails_leaves_the_sidebar_and_the_work(monkeypatch, caplog, broken):
    test = app("alpha=0.7&lang=id", "train")
    with monkeypatch.context() as patch:
        patch.setattr(broken, lambda *_: 1 / 0)
        widget(test.select_slider, "Momentum μ").set_value("0,5").run()
    assert not test.exception and "Pekerjaan Anda aman" in test.error[0].value
    assert "ZeroDivisionError" in caplog.text
    assert [slider.value for slider in test.select_slider] == ["0,7", "0,5", "2"]
    assert not test.run().error


def test_an_action_that_fails_changes_no_other_setting(monkeypatch):
    test = app("alpha=0.7")
    monkeypatch.setattr("bpviz.workspace.workspace.load", lambda name: 1 / 0)
    widget(test.selectbox, "Data").select("XOR").run()
    assert not test.exception and "Your work is safe" in test.error[0].value
    assert widget(test.selectbox, "Data").value == "Iris flowers"
    assert test.select_slider[0].value == "0.7"


def test_pages_draw_no_widget_of_their_own():
    """One that is not bound could send a stale value back."""
    widgets = (
        "button|checkbox|data_editor|dialog|download_button|file_uploader|form|fragment|multiselect"
        "|number_input|popover|radio|segmented_control|select_slider|selectbox|slider|text_area"
        "|text_input|toggle"
    )
    files = [*(ROOT / "bpviz" / "ui").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    using = {
        file.name for file in files if re.search(rf"\bst\.({widgets})\b", file.read_text("utf-8"))
    }
    assert using == {"widgets.py", "frame.py"}


def test_the_ring_on_a_best_epoch_is_not_called_the_stop():
    test = app("data=xor&optimizer=trainrp&delta0=2&max_epochs=3", "train")
    run = test.session_state["bpviz"].runs.finished[work_of(test).entry.identity]
    assert run.kept_epoch < run.epochs and run.stop_reason == "max_epochs"
    names = [t.get("name") for t in json.loads(test.get("plotly_chart")[0].proto.spec)["data"]]
    assert "weights kept" in names and "stop" not in names
