"""Whose work it is, and whether anyone's page is waiting for Python just now."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ACTIVE_SECONDS = 10
PATIENCE_SECONDS = 0.1  # under an endless stream of pages, heavy work still creeps on
# Python draws one page at a time anyway. Many at once only slow each other, so they wait in line,
# but for so long at most: those that are being drawn may be slow ones.
PAGES_AT_ONCE, LINE_SECONDS = 2, 1.0


class Visitor:
    served = 0.0  # when their last turn ended


PROGRAM = Visitor()  # the command line, or a user's own Python
VISITOR = ContextVar("VISITOR", default=PROGRAM)

_CHANGE = threading.Condition()
_LINE = threading.Semaphore(PAGES_AT_ONCE)
_DRAWING: dict[int, bool] = {}  # by thread, whether the line let it in
_LATEST: dict[Visitor, float] = {}  # the last two who drew a page, and when


@contextmanager
def drawing() -> Iterator[None]:
    """This thread draws a page, and so comes before all heavy work."""
    stand_back()
    is_let_in = _LINE.acquire(timeout=LINE_SECONDS)
    with _CHANGE:
        _DRAWING[threading.get_ident()] = is_let_in
        _LATEST.pop(VISITOR.get(), None)
        _LATEST[VISITOR.get()] = time.monotonic()
        if len(_LATEST) > 2:
            del _LATEST[next(iter(_LATEST))]
    try:
        yield
    finally:
        stand_back()


def stand_back() -> None:
    """A page that waits for heavy work, or does some, no longer comes first."""
    with _CHANGE:
        if _DRAWING.pop(threading.get_ident(), False):
            _LINE.release()
        if not _DRAWING:
            _CHANGE.notify_all()


def give_way() -> None:
    with _CHANGE:
        _CHANGE.wait_for(lambda: not _DRAWING, PATIENCE_SECONDS)


def others_are_active(visitor: Visitor) -> bool:
    since = time.monotonic() - ACTIVE_SECONDS
    with _CHANGE:
        return any(at > since for other, at in _LATEST.items() if other is not visitor)
