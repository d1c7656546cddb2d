"""The kernel needs a float for every input. Large tables share one bounded room for those."""

import threading
import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

from bpviz.arrays import Floats
from bpviz.data.compact import Compact
from bpviz.data.dataset import Dataset

MOST_BYTES = 360_000_000
WORKING_BYTES = 20  # for each number of a table in use: its float, and what is worked out from it

_LOCK = threading.Lock()
_ARRAYS: WeakKeyDictionary[object, dict[str, Floats]] = WeakKeyDictionary()  # the latest is last
_USED: WeakKeyDictionary[object, float] = WeakKeyDictionary()  # when


def room_for(data: Dataset) -> int:
    """The bytes that work on this data needs for a while, or 0 if that is not worth counting."""
    return WORKING_BYTES * data.numbers if isinstance(data.inputs, Compact) else 0


def laid_out(owner: object, name: str, nbytes: int, make: Callable[[], Floats]) -> Floats:
    """`make()`, which is kept for `owner` until others need its room."""
    with _LOCK:
        own = _ARRAYS[owner] = _ARRAYS.pop(owner, {})
        _USED[owner] = time.monotonic()
        if name in own:
            return own[name]
        for other in list(_ARRAYS):
            held = sum(array.nbytes for arrays in _ARRAYS.values() for array in arrays.values())
            if other is not owner and held + nbytes > MOST_BYTES:
                del _ARRAYS[other]
    made = make()
    with _LOCK:
        return own.setdefault(name, made)


def clear_unused(seconds: float) -> None:
    with _LOCK:
        for owner in [owner for owner in _ARRAYS if _USED[owner] < time.monotonic() - seconds]:
            del _ARRAYS[owner]
