"""Every sentence the user reads, in English and Indonesian.

The sentences live in the TOML files here, with the two languages side by side. A key starts with
its file's name: `errors.unknown_setting` is `unknown_setting` in `errors.toml`.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from bpviz.locales.numbers import plain_number
from bpviz.locales.plurals import singular

LANGUAGES = {"en": "English", "id": "Indonesia"}
UNNAMED_COLUMN = r"column (\d+)"  # what files and programs call a column that came without a name
_QUOTED_UNNAMED = re.compile(f"(?<=“){UNNAMED_COLUMN}(?=”)")
# In a sentence, a setting or an option is a name with a _ in it, or a plain word in `backticks`.
_SETTING = re.compile(r"`[a-z][a-z0-9]*`|(?<![\w{-])[a-z]+(?:_[a-z]+)+(?![\w}])")
_NAME_BLANKS = {"name", "loss", "activation"}  # the blanks that may hold one


class Message:
    """A sentence whose language is not chosen yet. Its values may be messages too."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def text(self, lang: str = "en") -> str:
        """It names a setting as Python, files and the command line do."""
        return _filled(self.key, lang, self.values, on_page=False)

    def on_page(self, lang: str) -> str:
        """It names a setting, and its options, as the page labels them."""
        return _filled(self.key, lang, self.values, on_page=True)


def say(key: str, lang: str, /, **values: object) -> str:
    """The sentence `key` in `lang`, with its {placeholders} filled."""
    return _filled(key, lang, values, on_page=False)


def section(key: str, lang: str) -> dict[str, str]:
    """Every sentence under `key`, by its last name."""
    return {name: say(f"{key}.{name}", lang) for name in _entry(key)}


def built_in_word(word: str, lang: str) -> str:
    """A built-in data set's column or class name in `lang`."""
    return str(_catalogue("datasets")["word"].get(word, {}).get(lang, word))


def _filled(key: str, lang: str, values: Mapping[str, object], on_page: bool) -> str:
    sentence = _entry(key)[lang]
    spelt = {name: _spell(value, lang, on_page) for name, value in values.items()}
    if on_page:
        sentence = _SETTING.sub(lambda found: _labelled(found[0].strip("`"), lang), sentence)
        spelt |= {name: _labelled(spelt[name], lang) for name in _NAME_BLANKS & spelt.keys()}
    elif "`" in sentence:
        sentence = _SETTING.sub(lambda found: found[0].strip("`"), sentence)
    if lang == "en" and "1" in spelt.values():  # Indonesian nouns have no plural
        sentence = singular(sentence, {name for name, text in spelt.items() if text == "1"})
    return sentence.format_map(spelt)


def _labelled(name: str, lang: str) -> str:
    settings = _catalogue("settings")
    label = settings["label"].get(name) or settings["option"].get(name)
    return f"“{label[lang]}”" if label else name


def _spell(value: object, lang: str, on_page: bool) -> str:
    if isinstance(value, Message):
        return _filled(value.key, lang, value.values, on_page)
    if isinstance(value, int | float):
        return plain_number(value, lang)
    return _QUOTED_UNNAMED.sub(
        lambda found: say("reading.unnamed_column", lang, number=found[1]), str(value)
    )


@cache
def _entry(key: str) -> dict[str, str]:
    file, *path = key.split(".")
    entry = _catalogue(file)
    for name in path:
        entry = entry[name]
    return entry


@cache
def _catalogue(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
