"""Every part of the Data page, for every kind of data, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from tests.harness import ROOT
from tests.ui.tools import widget, work_of


def page(**query):
    app = AppTest.from_file(str(ROOT / "pages" / "data.py"), default_timeout=60)
    app.query_params.update(query)
    return app.run()


@pytest.mark.parametrize("name", ["xor", "wine", "engel", "elnino", "mazur"])
def test_each_part_shows_a_table_or_an_answer(name):
    app = page(data=name, lang="id")
    for part in ("table", "preparing", "results", "predict"):
        work_of(app).data.part = part
        app.run()
        assert not app.exception
        assert not app.error
        assert app.dataframe or app.metric


def test_choices_change_the_experiment_and_a_bad_one_keeps_it():
    app = page()
    state = work_of(app)
    widget(app.selectbox, "Target").set_value("petal width").run()
    widget(app.multiselect, "More targets").set_value(["petal length"]).run()
    data = state.experiment.data
    assert data.target_names == ("petal width", "petal length")
    assert data.input_names[-1] == "species=virginica"

    widget(app.multiselect, "Inputs").set_value([]).run()
    assert app.error
    assert state.experiment.data is data

    state.data.part = "preparing"
    widget(app.run().selectbox, "Scaling").set_value("min-max, 0.1 to 0.9").run()
    patterns = state.plan.patterns
    trained = patterns.t[patterns.part("train")]
    assert (trained.min(), trained.max()) == pytest.approx((0.1, 0.9))


@pytest.mark.parametrize(
    ("lang", "own", "other"), [("id", "1,500", "1.500"), ("en", "1.500", "1,500")]
)
def test_a_typed_thousands_mark_is_never_a_decimal_mark(lang, own, other):
    app = page(data="engel", lang=lang)
    work_of(app).data.part = "predict"
    app.run().main.text_input[0].set_value(other).run()
    assert "1500" in app.error[0].value
    assert not app.metric
    answer = app.main.text_input[0].set_value(own).run().metric[0].value
    for same in ("1.5", "1,5"):
        assert app.main.text_input[0].set_value(same).run().metric[0].value == answer
