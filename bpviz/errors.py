"""The one exception for bad input, whatever interface it came through."""

from collections.abc import Collection
from functools import partial

from bpviz.locales import Message


class InputError(ValueError):
    """Something the user can put right. `str()` is English; `message.text(lang)` translates."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.message = Message(key, **values)
        super().__init__(self.message.text())

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can come back from another process."""
        return partial(type(self), self.message.key, **self.message.values), ()


def quoted(value: object) -> str:
    """What the user gave, cut short enough to stand in a message."""
    text = " ".join(str(value).encode(errors="replace").decode().splitlines())
    return f"“{text if len(text) <= 60 else text[:57] + '…'}”"


def some(items: Collection[object], most: int = 6) -> str:
    """A list for a message, cut short."""
    return ", ".join(map(str, list(items)[:most])) + (", …" if len(items) > most else "")
