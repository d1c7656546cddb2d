import os
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from bpviz.sources import read_file


@pytest.mark.parametrize("size", [0, 10])  # Linux says 0, and macOS what has arrived so far
def test_a_pipe_is_read_to_its_end(tmp_path, monkeypatch, size):
    pipe, content = tmp_path / "pipe", b"1,2\n" * 1000
    os.mkfifo(pipe)
    status = SimpleNamespace(st_mode=pipe.stat().st_mode, st_size=size)
    threading.Thread(target=pipe.write_bytes, args=[content]).start()
    with monkeypatch.context() as patched:
        patched.setattr(Path, "stat", lambda *_, **__: status)
        found = read_file(pipe, 10**6)
    assert found == content
