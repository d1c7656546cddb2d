"""Every sentence the user reads, in English and Indonesian.

The sentences live in the TOML files here, with the two languages side by side. A key starts with
its file's name: `errors.unknown_setting` is `unknown_setting` in `errors.toml`.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from bpviz.locales.numbers import plain_number

LANGUAGES = {"en": "English", "id": "Indonesia"}
UNNAMED_COLUMN = r"column (\d+)"  # what files and programs call a column that came without a name
_QUOTED_UNNAMED = re.compile(f"(?<=“){UNNAMED_COLUMN}(?=”)")


class Message:
    """A sentence whose language is not chosen yet. Its values may be messages too."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def text(self, lang: str = "en") -> str:
        return say(self.key, lang, **self.values)


def say(key: str, lang: str, /, **values: object) -> str:
    """The sentence `key` in `lang`, with its {placeholders} filled."""
    return _entry(key)[lang].format_map({name: _spell(v, lang) for name, v in values.items()})


def section(key: str, lang: str) -> dict[str, str]:
    """Every sentence under `key`, by its last name."""
    return {name: say(f"{key}.{name}", lang) for name in _entry(key)}


def built_in_word(word: str, lang: str) -> str:
    """A built-in data set's column or class name in `lang`."""
    return str(_catalogue("datasets")["word"].get(word, {}).get(lang, word))


def _spell(value: object, lang: str) -> str:
    if isinstance(value, Message):
        return value.text(lang)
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
