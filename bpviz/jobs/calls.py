"""One long call of a function, such as reading a file or writing one, as a job."""

import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from bpviz.errors import InputError
from bpviz.jobs import processes
from bpviz.jobs.job import Job, Strand
from bpviz.jobs.turns import Turn

T = TypeVar("T")

PROCESS_MEMORY = 400_000_000  # the claim of one call
MOST_MEMORY = 1_200_000_000  # the largest table's longest document takes far less
LIGHT_BYTES = 150_000  # a file of this size is read in a moment
LIGHT_NUMBERS = 20_000  # and so many numbers are written as plain text in one


class Call(Job, Generic[T]):
    """`work` is copied to another process, and its result back, unless it is `light`.

    It cannot pause. If its owner leaves, it ends, and it starts afresh if they return.
    """

    def __init__(self, work: Callable[[], T], light: bool = False) -> None:
        super().__init__([iter(())], "moment" if light else "process", PROCESS_MEMORY * (not light))
        self._function, self._results = work, list[T]()
        self.share = 0.0  # of the work that is done, as far as it tells

    @property
    def has_ended(self) -> bool:
        """With a result or an error, and not by `stop`."""
        return bool(self._results or self._failure)

    def result(self) -> T:
        if self._failure:
            raise self._failure
        return self._results[0]

    def _take(self, strand: Strand, turn: Turn) -> bool:
        if not self._is_wanted():
            return True
        try:
            if self._kind == "moment":
                self._results.append(self._function())
            else:
                self._results.append(processes.call(self._function, MOST_MEMORY, self._goes_on))
        except processes.GivenUp:
            self.share = 0.0
            return True
        except MemoryError:
            raise InputError("jobs.too_large") from None
        return False

    def _goes_on(self, share: float) -> bool:
        self.share = share
        return self._is_wanted()


_PREPARED: dict[object, float] = {}  # when


def prepare(load: Callable[[], None]) -> None:
    """Have a process `load` what it needs, so that a call that may soon follow begins at once."""
    now = time.monotonic()
    if load not in _PREPARED or now > _PREPARED[load] + processes.IDLE_SECONDS / 2:
        _PREPARED[load] = now
        with suppress(InputError):
            Call(load).watch(processes.IDLE_SECONDS)


class Unfinished(BaseException):
    """Wait for `call`, and then do again whatever raised this. No `except Exception` hides it."""

    def __init__(self, call: Call[Any], doing: str) -> None:
        self.call, self.doing = call, doing


# Those of the page that this thread draws, each with what it was given.
CALLS: ContextVar[list[tuple[object, Call[Any]]] | None] = ContextVar("CALLS", default=None)


def apart(doing: str, given: object, work: Callable[[], T], light: bool = False) -> T:
    """`work()`, which depends on `given` alone. `doing` is a key under `jobs.doing`.

    For a page, unless the work is `light`, this raises Unfinished until another process has done
    it. So the caller must have changed nothing yet.
    """
    calls = CALLS.get()
    if light or calls is None:
        return work()
    found: Call[T] | None = next((c for known, c in calls if known == (doing, given)), None)
    if found is None:
        found = Call(work)
        calls.append(((doing, given), found))
    if not found.has_ended:
        raise Unfinished(found, doing)
    return found.result()
