import io
import json
import signal
import subprocess
import sys

import pandas as pd
import pytest

import bpviz
from tests.harness import ROOT


def test_train_json(cli):
    status, out, _ = cli(
        "train", "iris", "--alpha", "0,7", "--hidden", "3x2", "--scale-range", "-1,1", "--json"
    )
    settings = bpviz.Settings(alpha=0.7, hidden=(3, 2), scale_range=(-1, 1))
    run, report = bpviz.train(bpviz.load("iris"), settings), json.loads(out)
    assert (status, report["epochs"], report["error"]) == (0, run.epochs, run.error)
    assert report["weights"] == [matrix.tolist() for matrix in run.weights]
    assert list(report["recognition_rate"]) == ["train", "test", "all"]
    assert report["data"]["classes"] == ["setosa", "versicolor", "virginica"]


def test_a_diverged_run_is_still_json(cli):
    _, out, _ = cli("train", "hmkcode", "--alpha", "50", "--max-epochs", "99", "--json")
    report = json.loads(out, parse_constant=pytest.fail)
    assert (report["stop_reason"], report["error"]) == ("diverged", None)


def test_train_in_indonesian_with_its_history(cli, tmp_path):
    _, out, _ = cli("train", "iris", "--lang", "id", "--history", tmp_path / "h.csv")
    assert "0,0099 < 0,01" in out
    history = pd.read_csv(tmp_path / "h.csv")
    assert history.equals(bpviz.train(bpviz.load("iris")).history)


@pytest.mark.parametrize(
    ("flags", "patterns"), [("", 1), ("--epoch 3", 105), ("--epoch 2-4 --pattern 17", 3)]
)
def test_trace_prints_the_trace_table(cli, flags, patterns):
    table = pd.read_csv(io.StringIO(cli("trace", "iris", *flags.split())[1]))
    groups = list(table.groupby(["epoch", "pattern"]))
    (epoch, pattern), last = groups[-1]
    expected = bpviz.train(bpviz.load("iris")).trace(epoch, pattern).to_frame()
    assert len(groups) == patterns
    assert list(last["value"]) == list(expected["value"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train iris --momentum 1", "momentum must be a number from 0 up to"),
        ("train iris --momentum 1 --lang id", "momentum harus"),
        ("train no-such-file.json", "neither a file nor a built-in name"),
        ("train iris --colour red", "--colour"),
        ("trace iris --epoch 76", "epoch must be a number from 1 to 75"),
        ("trace iris --epoch all --target-error 0", "patterns would fit"),
        ("trace iris -o no/such/folder/a.csv", "cannot be written"),
    ],
)
def test_bad_input_is_one_message_and_exit_2(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


def test_a_long_run_shows_progress_and_stops_cleanly_on_ctrl_c():
    flags = ["--hidden", "20x20", "--max-epochs", "1000000", "--target-error", "0", "--json"]
    command = [sys.executable, "-m", "bpviz", "train", "iris", *flags]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert b"/1000000" in process.stderr.read1()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, json.loads(out)["stop_reason"]) == (130, "interrupted")
    assert b"Traceback" not in err


def test_the_library_does_not_import_streamlit():
    code = "import bpviz, sys; bpviz.train(bpviz.load('xor')); print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
