"""The values that a setting is varied over: a list, a range, or text that holds either."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from bpviz.data.series import WINDOW
from bpviz.engine.settings import Settings
from bpviz.errors import InputError, quoted
from bpviz.fields import Field, Interval, Layers, Number, Whole, WholeOrAll, finite_number

MAX_COMBINATIONS = 200

# As a list, "0,1:0,9:0,1" would hold a step of 0, so its commas can only be decimal ones.
_RANGE_WITH_DECIMAL_COMMAS = re.compile(r"\d+(,\d+)?:(\d+(,\d+)?:0,\d+|\d+,\d+:\d+(,\d+)?)")


def field_of(name: str) -> Field[Any]:
    """A study can vary any setting, and a series' window."""
    return WINDOW if name == "window" else Settings.field(name)


def read_values(name: str, given: object) -> tuple[Any, ...]:
    """`given` is text such as "0.1,0.5" or "0.1:0.9:0.1", or a list of the values themselves."""
    field = field_of(name)
    if name == "split" and re.search(r"\d", str(given)):
        raise InputError("studies.error.split_as_shares")
    if name == "seed":
        raise InputError("studies.error.seed")
    if not isinstance(given, str):
        return _checked(field, given if isinstance(given, Iterable) else [given])
    items = _split(field, given)
    try:
        return _checked(field, (value for item in items for value in _expand(field, item)))
    except InputError as error:
        if isinstance(field, Number) and "0" in items and re.search(r"\b0,\d+(,|$)", given):
            raise InputError("studies.error.decimal_commas", problem=error.message) from None
        raise


def _checked(field: Field[Any], items: Iterable[object]) -> tuple[Any, ...]:
    name = field.name
    values: list[Any] = []
    for item in items:
        value = field.check(item)
        if value in values:
            raise InputError("studies.error.repeated_value", name=name, value=field.write(value))
        if len(values) == MAX_COMBINATIONS:
            raise InputError("studies.error.too_many_values", name=name, most=MAX_COMBINATIONS)
        values.append(value)
    if not values:
        raise InputError("studies.error.no_values", name=name)
    return tuple(values)


def _split(field: Field[Any], text: str) -> list[str]:
    """Commas separate the values, unless semicolons or spaces do: then 0,1 is a number."""
    text = re.sub(r"\s*([:x×])\s*(?=[-−\d.])", r"\1", text.strip().strip("[]"))
    takes_decimals = isinstance(field, Number | Interval) and "." not in text
    if takes_decimals and _RANGE_WITH_DECIMAL_COMMAS.fullmatch(text):
        return [text]
    separated_otherwise = takes_decimals and re.search(r"[;\s]", text)
    items = re.split(r"[;\s]+" if separated_otherwise else r"[,;\s]+", text)
    return [item.strip(",") for item in items if item.strip(",")]


def _training_share(item: str) -> float | None:
    """As theses write a split: 70:30, 70/30 or 70%."""
    found = re.fullmatch(r"(\d{1,3})(?:[:/](\d{1,2})|%)", item)
    adds_up = found and (not found[2] or int(found[1]) + int(found[2]) == 100)
    return int(found[1]) / 100 if found and adds_up else None


def _expand(field: Field[Any], item: str) -> Iterable[object]:
    """A range is first:last:step, and includes `last` if a step lands on it."""
    if field.name == "train_fraction" and (share := _training_share(item)):
        return [share]
    if ":" not in item or not isinstance(field, Number | Whole | WholeOrAll | Layers):
        return [item]
    parts = item.split(":")
    if len(parts) == 2 and not isinstance(field, Number):
        parts.append("1")
    numbers = [finite_number(part) for part in parts]
    where = {"name": field.name, "range": quoted(item)}
    if len(numbers) != 3 or None in numbers:
        raise InputError("studies.error.not_a_range", **where)
    if not isinstance(field, Number) and not all(re.fullmatch(r"[+-]?\d+", p) for p in parts):
        raise InputError("studies.error.whole_range", **where)
    # In binary 0.1 + 2 × 0.1 is not 0.3, and the trial would differ from one typed by hand.
    first, last, step = (Decimal(repr(number)) for number in numbers)
    if last < first:
        raise InputError("studies.error.reversed_range", **where)
    if step <= 0:
        raise InputError("studies.error.step", **where)
    if first < last < first + step or first == last < step:  # as with MATLAB's first:step:last
        raise InputError("studies.error.long_step", **where)
    count = int((last - first) / step) + 1
    if count > MAX_COMBINATIONS:
        raise InputError("studies.error.too_many_values", name=field.name, most=MAX_COMBINATIONS)
    kind = float if isinstance(field, Number) else int
    return [kind(first + n * step) for n in range(count)]
