"""Bad input and limits, from Python and from the command line."""

import re
import subprocess
import sys

import pytest

import bpviz
from bpviz.explain.view import View
from bpviz.export import FORMATS, render
from bpviz.export.atomic_write import write_file
from bpviz.export.selection import select
from tests.strategies import random_data


@pytest.fixture(scope="module")
def run():
    return bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=300, target_error=0))


def command(*arguments):
    arguments = [sys.executable, "-m", "bpviz", "trace", *map(str, arguments)]
    return subprocess.run(arguments, capture_output=True, encoding="utf-8")


def test_an_unknown_ending_lists_the_known_ones(tmp_path):
    done = command("iris", "-o", tmp_path / "a.pdf")
    assert done.returncode == 2
    assert all(ending in done.stderr for ending in FORMATS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", [ending for ending in FORMATS if ending != ".svg"])
def test_too_much_is_refused_before_any_work_with_what_would_fit(run, ending):
    with pytest.raises(bpviz.InputError, match="patterns would fit") as refusal:
        render(select(run, "all", "all"), ending, View())
    fits = int(re.search(r"Up to ([\d,]+)", str(refusal.value))[1].replace(",", ""))
    render(select(run, f"1-{fits // 105}", "all"), ending, View())
    with pytest.raises(bpviz.InputError):
        render(select(run, f"1-{fits // 105 + 1}", "all"), ending, View())


def test_a_network_too_large_for_one_pattern_is_told_so(tmp_path):
    settings = bpviz.Settings(hidden=(64,) * 6, max_epochs=1)
    with pytest.raises(bpviz.InputError, match="fewer units"):
        bpviz.save(bpviz.train(random_data(1), settings), tmp_path / "a.docx", 1, 1)


@pytest.mark.parametrize("span", [0, 301, "5-2", "x", range(1, 9, 2), 1.5])
def test_a_bad_range_says_what_is_allowed(run, tmp_path, span):
    with pytest.raises(bpviz.InputError, match="300"):
        bpviz.save(run, tmp_path / "a.md", span)


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    (tmp_path / "a.docx").write_text("mine")
    with pytest.raises(bpviz.InputError, match="No space"):
        write_file(tmp_path / "a.docx", failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("summary", [False, True])
def test_the_command_writes_what_python_does(tmp_path, summary):
    """It trains no further than it must, which the document must not show."""
    flags = ["--epoch", "2", "--lang", "id", "--rounding", "calculator", *["--summary"] * summary]
    assert command("xor", *flags, "-o", tmp_path / "a.MD").returncode == 0
    run = bpviz.train(bpviz.load("xor"))
    bpviz.save(run, tmp_path / "b.md", 2, summary=summary, lang="id", rounding="calculator")
    assert (tmp_path / "a.MD").read_bytes() == (tmp_path / "b.md").read_bytes()
