"""A program of its own: calls each function that arrives on standard input, and answers.

It imports little, so that it starts at once. It ends when its parent does.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from bpviz.progress import progress_told


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    if sys.platform != "win32":
        os.nice(10)
    questions, answers = _own(0, "rb"), _own(1, "wb")
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[questions, requests], daemon=True).start()

    def say(message: object) -> None:
        answers.write(pickle.dumps(message))
        answers.flush()

    while True:
        try:
            with progress_told(say):
                say((False, pickle.loads(requests.get())()))
        except BaseException as error:  # a parser's panic is no Exception
            say((True, _portable(error)))


def _own(stream: int, mode: str) -> BinaryIO:
    """A `print` must not end up among the answers. And on Windows, no library could be loaded
    while a thread reads standard input."""
    copy = os.dup(stream)
    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    return os.fdopen(copy, mode)  # type: ignore[return-value]


def _listen(questions: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    with suppress(Exception):
        while True:
            requests.put(pickle.load(questions))
    os._exit(0)


def _portable(error: BaseException) -> Exception:
    where = "".join(traceback.format_exception(error))
    with suppress(Exception):
        if isinstance(copy := pickle.loads(pickle.dumps(error)), Exception):
            copy.add_note(where)
            return copy
    return RuntimeError(where)


if __name__ == "__main__":
    serve()
