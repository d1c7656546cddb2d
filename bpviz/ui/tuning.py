"""Settings of the server's process that a whole class needs and one visitor does not."""

import ctypes
import platform

from starlette.formparsers import MultiPartParser

from bpviz.sources.experiment_file import MAX_FILE_BYTES

M_MMAP_THRESHOLD = -3  # glibc's name and number for the option


def tune_process() -> None:
    # Otherwise the server holds an upload above 1 MB in a temporary file while it arrives.
    MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread's heap keeps the room that a large table once took.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**19)
