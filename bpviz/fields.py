"""Named values with limits. Each reads a Python value or typed text, or says what it allows."""

import contextlib
import math
import re
from collections.abc import Container, Mapping
from difflib import get_close_matches
from inspect import Parameter, Signature
from numbers import Integral, Real
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, overload

from bpviz.errors import InputError, quoted
from bpviz.locales import Message
from bpviz.locales.numbers import parse_number

T = TypeVar("T")


class Field(Generic[T]):
    """One attribute of a `Choices` class: its default, and how a value is checked."""

    allowed: Message

    def __init__(self, default: T) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, choices: None, owner: type) -> Self: ...
    @overload
    def __get__(self, choices: "Choices", owner: type) -> T: ...
    def __get__(self, choices: "Choices | None", owner: type) -> Self | T:
        return self if choices is None else choices.chosen.get(self.name, self.default)

    def __set__(self, choices: "Choices", value: object) -> None:
        raise AttributeError(f"{self.name} is read-only; use .replace({self.name}=...)")

    def named(self, name: str) -> Self:
        """For a field that stands alone, outside a `Choices` class."""
        self.name = name
        return self

    def check(self, value: object) -> T:
        accepted = self.read(value)
        if accepted is None:
            raise bad_value(self.name, self.allowed, value)
        return accepted

    def read(self, value: object) -> T | None:
        """The value in its standard form, or None if it is not allowed."""
        raise NotImplementedError

    def write(self, value: T) -> str:
        """Text that `read` turns back into exactly this value."""
        return str(value)


class Choice(Field[str]):
    """One of a few names. The first is the default, and `aliases` are other names for some."""

    def __init__(self, *options: str, aliases: Mapping[str, str] | None = None) -> None:
        super().__init__(options[0])
        self.options, self.aliases = options, aliases or {}
        self.allowed = Message("errors.allowed.one_of", options=", ".join(options))

    def read(self, value: object) -> str | None:
        name = value.strip().lower().replace("-", "_") if isinstance(value, str) else ""
        return name if name in self.options else self.aliases.get(name)


class Number(Field[float]):
    """A number in an interval. `ends` has its brackets: "(]" leaves out `low` and takes `high`."""

    def __init__(self, default: float, low: float, high: float, ends: str = "[]") -> None:
        super().__init__(default)
        self.low, self.high, self.ends = low, high, ends
        kind = {"[]": "between", "(]": "above", "[)": "below"}[ends]
        self.allowed = Message(
            f"errors.allowed.{'at_least' if high == math.inf else kind}", low=low, high=high
        )

    def read(self, value: object) -> float | None:
        number = finite_number(value)
        if number is None or not self.low <= number <= self.high:
            return None
        left_out = {"(]": self.low, "[)": self.high}.get(self.ends)
        return None if number == left_out else number

    def write(self, value: float) -> str:
        return repr(value).removesuffix(".0")


class Whole(Field[int]):
    def __init__(self, default: int, low: int, high: int) -> None:
        super().__init__(default)
        self.low, self.high = low, high
        self.allowed = Message("errors.allowed.whole", low=str(low), high=str(high))

    def read(self, value: object) -> int | None:
        number = whole_number(value)
        return number if number is not None and self.low <= number <= self.high else None


class WholeOrAll(Field[int | Literal["all"]]):
    """A count, or "all" for as many as there turn out to be."""

    def __init__(self, default: int, low: int, high: int) -> None:
        super().__init__(default)
        self.count = Whole(default, low, high)
        self.allowed = Message("errors.allowed.or_all", allowed=self.count.allowed)

    def read(self, value: object) -> int | Literal["all"] | None:
        is_all = isinstance(value, str) and value.strip().lower() == "all"
        return "all" if is_all else self.count.read(value)


class Layers(Field[tuple[int, ...]]):
    """Units in each layer: 3, (8, 4) or "8x4"."""

    def __init__(self, default: tuple[int, ...], most_layers: int, most_units: int) -> None:
        super().__init__(default)
        self.most_layers, self.most_units = most_layers, most_units
        self.allowed = Message("errors.allowed.layers", layers=most_layers, units=most_units)

    def read(self, value: object) -> tuple[int, ...] | None:
        if isinstance(value, str):
            value = re.split(r"[x×]", value.lower())
        parts = value if isinstance(value, list | tuple) else [value]
        sizes = tuple(whole_number(part) or 0 for part in parts)
        fits = 1 <= len(sizes) <= self.most_layers and all(1 <= n <= self.most_units for n in sizes)
        return sizes if fits else None

    def write(self, value: tuple[int, ...]) -> str:
        return "x".join(map(str, value))


class Interval(Field[tuple[float, float]]):
    """A low and a high number: (0.1, 0.9), "0.1,0.9", or with decimal commas "0,1; 0,9"."""

    allowed = Message("errors.allowed.interval")

    def read(self, value: object) -> tuple[float, float] | None:
        if isinstance(value, str):
            text = value.strip("()[] ")
            parts = re.split(r"\s*[;:]\s*|,?\s+", text)
            value = parts if len(parts) > 1 else text.split(",")
        if not isinstance(value, list | tuple) or len(value) != 2:
            return None
        low, high = map(finite_number, value)
        if low is None or high is None or not -1000 <= low < high <= 1000:
            return None
        return low, high

    def write(self, value: tuple[float, float]) -> str:
        return ",".join(repr(end).removesuffix(".0") for end in value)


class Choices:
    """A read-only group of fields that remembers which of them were chosen."""

    fields: ClassVar[dict[str, Field[Any]]] = {}
    __signature__: ClassVar[Signature]  # what `help` and notebooks show

    def __init_subclass__(cls) -> None:
        own = {n: f for n, f in vars(cls).items() if isinstance(f, Field)}
        cls.fields = {n: f for n, f in cls.fields.items() if n not in own}  # so as to reorder them
        cls.add_fields(own)

    @classmethod
    def add_fields(cls, fields: dict[str, Field[Any]]) -> None:
        for name, field in fields.items():
            setattr(cls, name, field)
        cls.fields = cls.fields | fields
        cls.__signature__ = Signature(
            [Parameter(n, Parameter.KEYWORD_ONLY, default=f.default) for n, f in cls.fields.items()]
        )

    def __init__(self, /, **chosen: object) -> None:
        self.chosen: Mapping[str, Any] = {
            name: self.field(name).check(value) for name, value in chosen.items()
        }

    @classmethod
    def field(cls, name: str) -> Field[Any]:
        if name in cls.fields:
            return cls.fields[name]
        known = get_close_matches(name, cls.fields) or cls.fields
        raise InputError("errors.unknown_setting", name=quoted(name), known=", ".join(known))

    def replace(self, /, **changes: object) -> Self:
        return self | type(self)(**changes)

    def __or__(self, other: Self) -> Self:
        """As with dictionaries: what `other` has chosen wins."""
        both = type(self)()
        both.chosen = {**self.chosen, **other.chosen}
        return both

    def only(self, names: Container[str]) -> Self:
        """A copy in which every other field is unset."""
        some = type(self)()
        some.chosen = {name: value for name, value in self.chosen.items() if name in names}
        return some

    def in_use(self) -> list[str]:
        """The fields that play a part. The others are neither written nor compared."""
        return list(self.fields)

    def as_dict(self) -> dict[str, Any]:
        """Every value in use, chosen or not."""
        return {name: getattr(self, name) for name in self.in_use()}

    def as_text(self) -> dict[str, str]:
        return {name: self.fields[name].write(value) for name, value in self.as_dict().items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict().values()))

    def __repr__(self) -> str:
        chosen = ", ".join(f"{name}={value!r}" for name, value in self.chosen.items())
        return f"{type(self).__name__}({chosen})"


def bad_value(name: str, allowed: Message, value: object) -> InputError:
    return InputError("errors.bad_value", name=name, allowed=allowed, value=quoted(value))


def finite_number(value: object) -> float | None:
    number = None
    if isinstance(value, str):
        number = parse_number(value)
    elif isinstance(value, Real) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError):
            number = float(value)
    return number if number is not None and math.isfinite(number) else None


def whole_number(value: object) -> int | None:
    if isinstance(value, str):
        # Digits only: "10.000" is ten in English and ten thousand in Indonesian.
        return int(value) if re.fullmatch(r"\s*[+-]?[0-9]{1,20}\s*", value) else None
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return int(value) if isinstance(value, float) and value.is_integer() else None
