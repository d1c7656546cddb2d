"""How the command ends when it is interrupted, or its output has nowhere to go."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130  # exit statuses


@contextmanager
def quitting_on_ctrl_c() -> Iterator[None]:
    """For while there is nothing to save. Imports turn a KeyboardInterrupt into other errors."""
    previous = signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return on_windows or isinstance(error, BrokenPipeError)


def drop_unwritten_output() -> None:
    """Or Python would try again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
