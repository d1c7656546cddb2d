"""The manual's examples run, in order, and its links lead somewhere."""

import glob
import re
import shlex
import zipfile
from pathlib import Path
from urllib.parse import parse_qsl

import pandas as pd
import pytest

import bpviz
from bpviz.player.address import read_address
from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The files that the examples suppose the reader has."""
    monkeypatch.chdir(tmp_path)
    iris = bpviz.load("iris")
    flowers = pd.DataFrame(iris.inputs, columns=iris.input_names)
    flowers.head().to_csv("new_flowers.csv", index=False)
    flowers["species"] = [iris.classes[n] for n in iris.labels]
    flowers.to_excel("flowers.xlsx", index=False)


def run_line(line, cli):
    words = shlex.split(line)
    assert not {"#", ">", "&&"} & set(words), f"{line}: not the same in zsh, PowerShell and cmd"
    if words[:3] == ["python", "-m", "zipfile"]:
        zipfile.main(words[3:])
    elif words[:1] == ["bpviz"] and words[1:] and not words[1].startswith("-"):  # not the server
        status, _, err = cli(*(name for word in words[1:] for name in glob.glob(word) or [word]))  # noqa: PTH207
        assert status == 0, f"{line}: {err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, readers_folder, cli):
    text, names = page.read_text("utf-8"), {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        elif language == "json":
            Path("example.json").write_text(code)
            assert bpviz.train(bpviz.load("example.json")).epochs
        elif language == "sh":
            for line in code.splitlines():
                run_line(line, cli)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_lecture_on_momentum_goes_as_written():
    text = (ROOT / "docs" / "lecturers.md").read_text("utf-8")
    moment, problems = read_address(dict(parse_qsl(re.search(r"`/\?(.*?)`", text)[1])))
    assert not problems
    slow, fast, wild = (
        bpviz.train(moment.experiment.with_settings(momentum=mu)) for mu in (0.2, 0.7, 0.99)
    )
    assert f"in {fast.epochs} epochs instead of {slow.epochs}" in text
    assert wild.stop_reason == "max_epochs"
    study = bpviz.study(moment.experiment.data, {"momentum": "0.1:0.9:0.1"})
    assert not study.compare(study.design.measure()).worse
    assert not study.compare(study.design.measure("epochs")).tied
