import re
import tomllib
from pathlib import Path

import pytest

from bpviz import locales
from bpviz.locales.numbers import parse_number, plain_number, rounded_number
from bpviz.sources.link import Problems
from tests.locales.families import NEVER_ASKED, built_in_words, family
from tests.locales.keys_in_code import ANY, Code

FOLDER = Path(locales.__file__).parent


def entries(table, path):
    if any(isinstance(value, str) for value in table.values()):
        yield path, table
    else:
        for name, inner in table.items():
            yield from entries(inner, f"{path}.{name}")


SENTENCES = {
    key: entry
    for file in FOLDER.glob("*.toml")
    for key, entry in entries(tomllib.loads(file.read_text("utf-8")), file.stem)
}


def test_every_sentence_is_in_both_languages_with_the_same_blanks():
    for key, entry in SENTENCES.items():
        assert set(entry) == {"en", "id"}, key
        english, indonesian = (set(re.findall(r"{(\w+)}", entry[lang])) for lang in ("en", "id"))
        assert english == indonesian, key


@pytest.fixture(scope="module")
def reachable():
    """Every key that the code can ask for, with a place where it does."""
    code = Code()
    keys = code.keys() | {Problems.sentence: "link.py"}  # a default, which no call names
    for pattern in [key for key in keys if ANY in key]:
        place = keys.pop(pattern)
        keys |= dict.fromkeys(family(pattern, place), place)
    for name, place in code.keys(["section"]).items():
        keys |= {f"{name}.{last}": place for last in locales.section(name, "en")}
    return {key: place for key, place in keys.items() if key not in NEVER_ASKED}


def test_every_key_in_the_code_has_a_sentence(reachable):
    assert len(reachable) > 900
    assert {key: place for key, place in reachable.items() if key not in SENTENCES} == {}


def test_every_sentence_is_used(reachable):
    words = {f"datasets.word.{word}" for word in built_in_words()}
    assert sorted(SENTENCES.keys() - reachable.keys() - words) == []


def test_keys_are_followed_through_the_code(tmp_path):
    file = tmp_path / "page.py"
    file.write_text(
        """
from bpviz.locales import LANGUAGES, say

def heading(name, plural):
    return say(f"a.{name}{'s' * plural}", "en")

def page(run):
    for size, _ in {"small": 1, "large": 2}.items():
        heading(size, run.epochs > 1)
    key = "b.long" if run.epochs else f"b.{run.stop_reason}"
    return say(key, "en"), [say(f"c.{lang}", lang) for lang in LANGUAGES]
"""
    )
    found = {"a.small", "a.smalls", "a.large", "a.larges", "b.long", "b.*", "c.en", "c.id"}
    assert Code([file]).keys().keys() == found


@pytest.mark.parametrize(
    ("value", "decimals", "english"),
    [
        (0.123456, 4, "0.1235"),
        (-0.5, 2, "−0.50"),
        (0.125, 2, "0.13"),
        (0.37749999999999995, 3, "0.378"),
        (0.0000123, 4, "1.23×10⁻⁵"),
        (-0.004, 2, "−4.0×10⁻³"),
        (0.04, 1, "4.0×10⁻²"),
        (-0.0, 4, "0"),
        (3e200, 4, "3.00×10²⁰⁰"),
        (float("-inf"), 4, "−∞"),
    ],
)
def test_rounding_and_tiny_numbers(value, decimals, english):
    assert rounded_number(value, decimals, "en") == english
    assert rounded_number(value, decimals, "id") == english.replace(".", ",")


def test_counts_and_typed_numbers():
    assert [plain_number(n, "id") for n in (0.25, 2891, 10_000)] == ["0,25", "2891", "10.000"]
    assert [parse_number(text) for text in ("−0,5", "1e-3", "1,2.3", "nan")] == [
        -0.5,
        0.001,
        None,
        None,
    ]


def test_a_million_digits_and_a_letter_are_refused_without_a_hang():
    assert parse_number("0" * 10**6 + "x") is None
