"""Messages count rightly, and name a field as their reader sees it."""

import re

import pytest

import bpviz
from bpviz.locales import Message, say
from tests.locales.test_locales import SENTENCES


def with_every_blank(key, value):
    return Message(key, **dict.fromkeys(re.findall(r"{(\w+)[:}]", SENTENCES[key]["en"]), value))


def test_no_sentence_has_one_of_many_things():
    things = r"\b1 (more |training )?(number|row|column|input|epoch|trial|value|cell|pattern)s\b"
    assert [key for key in SENTENCES if re.search(things, with_every_blank(key, 1).text())] == []


def test_a_count_of_one():
    row = {"name": "V", "row": 2, "count": 1, "width": 3}
    assert "has 1 number, but" in say("errors.ragged", "en", **row)
    assert "has 2 numbers, but" in say("errors.ragged", "en", **row | {"count": 2})
    dropped = say("reading.dropped", "en", count=1, rows=5, columns="a", lines=3)
    assert dropped.startswith("1 of 5 rows is left out")


@pytest.mark.parametrize("lang", ["en", "id"])
def test_no_refusal_on_the_page_has_a_settings_name_in_code(lang):
    names = "|".join(name for name in bpviz.Settings.fields if "_" in name or name == "l2")
    refusals = [
        key for key in SENTENCES if key.startswith(("errors.", "studies.error.", "holdout."))
    ]
    texts = {key: with_every_blank(key, 2).on_page(lang) for key in refusals}
    assert [key for key, text in texts.items() if re.search(rf"`[a-z]|\b({names})\b", text)] == []


def test_the_page_has_the_label_and_python_the_name():
    with pytest.raises(bpviz.InputError, match=r"^validation_fraction must be") as refusal:
        bpviz.Settings(validation_fraction=2)
    assert refusal.value.message.on_page("en").startswith("“Validation share” must be")
    assert say("errors.softmax_loss", "en", loss="mse").startswith("loss must be cross_entropy")
