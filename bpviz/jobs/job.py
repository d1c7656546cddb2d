"""Work in the background that goes on only while its owner waits for it."""

import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from bpviz.jobs.turns import SEATS, Kind, Turn, check_queue
from bpviz.jobs.visitors import VISITOR, give_way, stand_back

UNWATCHED_SECONDS = 4.0  # a job pauses when nobody has waited for it this long
STRETCH_SECONDS = 0.02  # of work, before it gives way to pages again

Strand = Iterator[object]  # one core's share of the work; it yields wherever it may pause

_THREADS = ThreadPoolExecutor(sum(SEATS.values()), thread_name_prefix="bpviz-job")


class Job:
    """It starts at the first `wait`. Each strand claims `memory` bytes during its turns."""

    def __init__(self, strands: Iterable[Strand], kind: Kind = "kernel", memory: int = 0) -> None:
        self._owner, self._kind, self._memory = VISITOR.get(), kind, memory
        self._paused, self._turns = list(strands), dict[Strand, Turn]()
        self._watched_until = 0.0
        self._failure: BaseException | None = None
        self._lock, self._over = threading.RLock(), threading.Event()

    @property
    def place(self) -> int:
        """In the queue, or 0 if it is at work."""
        with self._lock:
            return min((turn.place for turn in self._turns.values()), default=0)

    @property
    def is_over(self) -> bool:
        return self._over.is_set()

    def wait(self, seconds: float) -> bool:
        """Let it work for up to `seconds`. True once it has finished or been stopped."""
        stand_back()
        self.watch(seconds)
        over = self._over.wait(seconds)
        if self._failure:
            raise self._failure
        return over

    def watch(self, seconds: float) -> None:
        """`wait`, without the waiting. Raises InputError if the server is too busy to begin."""
        with self._lock:
            self._watched_until = time.monotonic() + seconds + UNWATCHED_SECONDS
            if self._paused and not self._turns:
                check_queue(self._owner)
            while self._paused:
                self._queue(self._paused.pop())

    def stop(self) -> None:
        with self._lock:
            self._over.set()
            self._paused.clear()

    def _is_wanted(self) -> bool:
        return not self.is_over and time.monotonic() < self._watched_until

    def _queue(self, strand: Strand) -> None:
        def begin(turn: Turn) -> None:
            _THREADS.submit(self._work, strand, turn)

        self._turns[strand] = Turn(self._owner, self._kind, self._memory, begin)

    def _work(self, strand: Strand, turn: Turn) -> None:
        has_more = False
        try:
            has_more = self._take(strand, turn)
        except BaseException as error:  # for the owner to raise; the executor would swallow it
            self._failure = error
            self.stop()
        with self._lock:
            del self._turns[strand]
            turn.end()
            if has_more and self._is_wanted():
                self._queue(strand)
            elif has_more and not self.is_over:
                self._paused.append(strand)
            elif not self._turns and not self._paused:
                self._over.set()

    def _take(self, strand: Strand, turn: Turn) -> bool:
        """Use one turn. False if that was the strand's last."""
        goes_on_until = 0.0
        while self._is_wanted():
            if time.thread_time() >= goes_on_until:
                give_way()
                goes_on_until = time.thread_time() + STRETCH_SECONDS
            if next(strand, StopIteration) is StopIteration:
                return False
            if turn.is_up:
                break
        return True
