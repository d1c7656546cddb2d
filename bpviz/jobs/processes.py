"""Processes of low priority that call a function for us, and can be ended at any moment.

The standard library's process pool will not do: it cannot end a call that has begun, and on
Windows it runs the user's own script again in every process.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from bpviz.jobs.turns import SEATS

T = TypeVar("T")

WATCH_SECONDS = 0.05
IDLE_SECONDS = 300
MOST_IDLE_MEMORY = 350_000_000
_PROGRAM = [sys.executable, "-P", "-m", "bpviz.jobs.child"]
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)  # elsewhere it lowers its own

_AT_ONCE = threading.Semaphore(SEATS["process"] + 1)  # a small workbook is read without a turn
_LOCK = threading.Lock()
_IDLE: list["_Process"] = []


class GivenUp(Exception):
    """The caller no longer wanted the result."""


def call(work: Callable[[], T], most_memory: int, goes_on: Callable[[float], bool]) -> T:
    """`goes_on` is told the share that is done, many times a second.

    Raises MemoryError if the process grows by more than `most_memory` bytes, or aborts.
    """
    import cloudpickle  # unlike pickle, it can copy a lambda

    request = cloudpickle.dumps(work)
    with _AT_ONCE:
        with _LOCK:
            process = _IDLE.pop() if _IDLE else _Process()
        try:
            has_failed, answer = process.ask(request, most_memory, goes_on)
        except BaseException:
            process.end()
            raise
        _keep(process)
    if has_failed:
        raise answer
    result: T = answer
    return result


def _keep(process: "_Process") -> None:
    """For the next call. Those that have loaded the most are the quickest to begin."""
    process.idle_memory = process.memory()
    if process.idle_memory > MOST_IDLE_MEMORY:
        process.end()
        return
    with _LOCK:
        _IDLE[:] = sorted([*_IDLE, process], key=lambda idle: idle.idle_memory)
        spare = _IDLE.pop(0) if len(_IDLE) > SEATS["process"] else None
        process.timer = threading.Timer(IDLE_SECONDS, _retire, [process])
        process.timer.daemon = True
        process.timer.start()
    if spare:
        spare.end()


def _retire(process: "_Process") -> None:
    with _LOCK:
        if process not in _IDLE:
            return
        _IDLE.remove(process)
    process.end()


class _Process:
    def __init__(self) -> None:
        self.idle_memory = 0
        self.timer: threading.Timer | None = None
        self._said: SimpleQueue[Any] = SimpleQueue()
        self._child = subprocess.Popen(
            _PROGRAM,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            creationflags=_LOW_PRIORITY,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, request: bytes, most_memory: int, goes_on: Callable[[float], bool]) -> Any:
        assert self._child.stdin
        if self.timer:
            self.timer.cancel()
        with suppress(OSError, ValueError):  # it has stopped, as `_listen` will say
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
        share = 0.0
        while goes_on(share):
            with suppress(Empty):
                said = self._said.get(timeout=WATCH_SECONDS)
                if said is None:  # it has aborted
                    raise MemoryError
                if not isinstance(said, float):
                    return said
                share = said
            if self.memory() > self.idle_memory + most_memory:
                raise MemoryError
        raise GivenUp

    def memory(self) -> int:
        import psutil  # slow to import

        with suppress(psutil.Error):
            return sum(member.memory_info().rss for member in self._family())
        return 0

    def end(self) -> None:
        import psutil

        assert self._child.stdin
        with _LOCK:
            _IDLE[:] = [idle for idle in _IDLE if idle is not self]
        if self.timer:
            self.timer.cancel()
        with suppress(psutil.Error):
            for member in self._family():
                member.kill()
        with suppress(OSError):
            self._child.stdin.close()
        self._child.wait()

    def _family(self) -> list[Any]:
        """On Windows, the Python of a virtual environment only starts the real one."""
        import psutil

        if self._child.poll() is not None:
            return []
        first = psutil.Process(self._child.pid)
        return [*first.children(), first] if sys.platform == "win32" else [first]

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe, suppress(Exception):
            while True:
                self._said.put(pickle.load(pipe))
        self._said.put(None)
        self.end()
