"""The server's memory: settings that a whole class needs, and uploads that Streamlit would hold."""

import ctypes
import gc
import platform
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from bpviz.errors import InputError
from bpviz.sources.experiment_file import MAX_FILE_BYTES
from bpviz.workspace.forms import Upload

M_MMAP_THRESHOLD = -3  # glibc's name and number for the option


def tune_process() -> None:
    # Otherwise the server holds an upload above 1 MB in a temporary file while it arrives.
    MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread's heap keeps the room that a large table once took.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**19)


def free_memory() -> None:
    """That of visitors who have left. Streamlit forgets them only when the next one comes."""
    manager: Any = Runtime.instance()._session_mgr
    manager._session_storage._cache.expire()
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def take_uploads(sent: Any) -> list[Upload]:
    """An uploader's files. Streamlit is made to let go of them, as it never would."""
    files = sent if isinstance(sent, list) else [sent] * (sent is not None)
    if not all(isinstance(file, UploadedFile) for file in files):
        raise InputError("workspace.upload_lost")
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return [Upload(file.name, file.getvalue()) for file in files]
