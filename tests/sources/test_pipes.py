import os
import subprocess
import sys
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


def test_predict_trains_on_the_whole_of_a_piped_table(tmp_path):
    table, rows = tmp_path / "table.csv", tmp_path / "rows.csv"
    table.write_text("a,b,y\n" + "".join(f"{n % 13},{n % 7},{n % 13 * 2.5}\n" for n in range(2000)))
    rows.write_text("a,b\n3,4\n")

    def predict(source):
        command = [sys.executable, "-m", "bpviz", "predict", source, rows, "--max-epochs", "2"]
        return subprocess.check_output(command, input=table.read_bytes())

    assert predict("/dev/stdin") == predict(table)
