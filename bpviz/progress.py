"""A progress bar for long loops. Only the command line turns it on; pages have their own."""

import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 1.0  # a shorter command shows no bar
_SHOW_FROM: ContextVar[float | None] = ContextVar("_SHOW_FROM", default=None)


@contextmanager
def progress_shown() -> Iterator[None]:
    token = _SHOW_FROM.set(time.monotonic() + QUIET_SECONDS)
    try:
        yield
    finally:
        _SHOW_FROM.reset(token)


def counted(items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
    """The same items. Their bar goes to standard error, if that is a terminal."""
    show_from = _SHOW_FROM.get()
    total = len(items) if isinstance(items, Sized) else total
    if show_from is None or total == 1:
        return iter(items)
    from tqdm import tqdm

    delay = max(0.0, show_from - time.monotonic())
    return iter(tqdm(items, total=total, unit=unit, delay=delay, leave=False, disable=None))
