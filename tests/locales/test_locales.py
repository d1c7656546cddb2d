import re
import tomllib
from pathlib import Path

import pytest

from bpviz import locales
from bpviz.locales.numbers import parse_number, plain_number, rounded_number

FOLDER = Path(locales.__file__).parent
PACKAGE = FOLDER.parent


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


def test_every_key_in_the_code_has_a_sentence():
    files = [*PACKAGE.rglob("*.py"), *(PACKAGE.parent / "pages").glob("*.py")]
    call = r"""\b(?:t|say|Message|InputError)\(\s*["']([\w.]+)["']"""
    used = {key for file in files for key in re.findall(call, file.read_text("utf-8"))}
    assert len(used) > 100
    assert not used - SENTENCES.keys()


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
