"""The progress of long loops: a bar for the command line, or a share for a page that waits."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 1.0  # a shorter command shows no bar
_SHOW_FROM: ContextVar[float | None] = ContextVar("_SHOW_FROM", default=None)
TELL_SECONDS = 0.2
_TELL: ContextVar[Callable[[float], None] | None] = ContextVar("_TELL", default=None)


@contextmanager
def progress_shown() -> Iterator[None]:
    token = _SHOW_FROM.set(time.monotonic() + QUIET_SECONDS)
    try:
        yield
    finally:
        _SHOW_FROM.reset(token)


@contextmanager
def progress_told(tell: Callable[[float], None]) -> Iterator[None]:
    token = _TELL.set(tell)
    try:
        yield
    finally:
        _TELL.reset(token)


def counted(items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
    """The same items. Their bar goes to standard error, if that is a terminal."""
    show_from = _SHOW_FROM.get()
    total = len(items) if isinstance(items, Sized) else total
    if (tell := _TELL.get()) and total and total > 1:
        return _telling(items, total, tell)
    if show_from is None or total == 1:
        return iter(items)
    from tqdm import tqdm

    delay = max(0.0, show_from - time.monotonic())
    return iter(tqdm(items, total=total, unit=unit, delay=delay, leave=False, disable=None))


def _telling(items: Iterable[T], total: int, tell: Callable[[float], None]) -> Iterator[T]:
    told = 0.0
    for done, item in enumerate(items):
        if time.monotonic() > told + TELL_SECONDS:
            tell(min(1.0, done / total))
            told = time.monotonic()
        yield item
