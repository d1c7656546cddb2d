"""What `import bpviz` offers to a person at a prompt, in an editor, or with a type checker."""

import doctest
import inspect
import re
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

import bpviz
from tests.harness import ROOT

NAMES = ["train", "load", "Run", "Trace", "Settings", "study", "check", "save", "predict"]
NAMES += ["check_gradients", "show", "from_matlab", "to_matlab", "report"]
DOCUMENTED = [bpviz, *(getattr(bpviz, name) for name in NAMES), bpviz.Run.trace, bpviz.Run.forward]


@pytest.mark.parametrize("thing", DOCUMENTED, ids=lambda thing: thing.__name__)
def test_the_docstrings_example_runs(thing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(thing.__doc__, {"bpviz": bpviz}, "", None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("Run", "Trace")])
def test_every_parameter_is_described(name):
    thing = getattr(bpviz, name)
    described = re.findall(r"^\*{0,2}(\w+)(?: : |$)", inspect.getdoc(thing), re.MULTILINE)
    assert set(inspect.signature(thing).parameters) <= set(described)


def test_settings_shows_its_fields_and_defaults():
    shown = inspect.signature(bpviz.Settings).parameters
    assert {name: field.default for name, field in shown.items()} == {
        name: getattr(bpviz.Settings(), name) for name in bpviz.Settings.fields
    }


def test_every_public_name_is_listed_without_its_slow_imports():
    code = "import sys, bpviz; print(*dir(bpviz)); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    names, modules = (set(line.split()) for line in printed.splitlines())
    assert set(NAMES) <= set(bpviz.__all__) <= names
    assert not modules & {"bpviz.export", "bpviz.practice", "bpviz.studies", "pandas", "streamlit"}


def test_the_wheel_says_that_it_is_typed(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    assert "bpviz/py.typed" in zipfile.ZipFile(wheel).namelist()
