"""Lessons: predict, run, explain. Their words and their experiments are in `content/`.

A lesson's text holds no results. A placeholder such as {xor_epochs} is the fact `epochs` of the
trial `xor`, filled in from the run that the student has just seen.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.engine.train import as_experiment, train
from bpviz.explain.view import View
from bpviz.lessons.facts import fact_text
from bpviz.sources import load
from bpviz.sources.experiment_file import read_data

Text = Mapping[str, str]  # by language
SHEET = "sheet"  # the flowchart and the formulas, after the last lesson


@dataclass(frozen=True, eq=False)
class Trial:
    label: Text
    experiment: Experiment

    @cached_property
    def run(self) -> Run:
        return train(self.experiment, progress=False)


@dataclass(frozen=True, eq=False)
class Lesson:
    title: Text
    idea: Text
    question: Text
    choices: list[Text]
    right: int  # the place of the right choice, from 0
    trials: dict[str, Trial]
    figures: list[
        dict[str, Any]
    ]  # each has a `kind`, the `trials` that it draws, and maybe a `height`
    table: list[str]  # the facts that are listed for every trial
    explanation: Text
    challenge: Text
    opens: dict[str, str]  # the `trial` that the closing link opens, on which `page`

    def explain(self, view: View) -> str:
        def fact(found: re.Match[str]) -> str:
            return fact_text(found["fact"], self.trials[found["trial"]].run, view)

        return re.sub(r"{(?P<trial>[^_{}]+)_(?P<fact>\w+)}", fact, self.explanation[view.lang])


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in order: "1-neuron.toml" is "neuron". Everyone on a server shares their runs."""
    paths = sorted((files(__package__) / "content").iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".toml").partition("-")[2]: _read(path.read_text("utf-8"))
        for path in paths
        if path.name.endswith(".toml")
    }


def _read(text: str) -> Lesson:
    content = tomllib.loads(text)
    shared = content.pop("experiment")
    trials = {name: _trial(shared | own) for name, own in content.pop("trials").items()}
    return Lesson(**content, trials=trials)


def _trial(fields: dict[str, Any]) -> Trial:
    label, data = fields.pop("label"), fields.pop("data")
    source = load(data) if isinstance(data, str) else read_data(data)
    return Trial(label, as_experiment(source, Settings(**fields)))


def lesson_names() -> list[str]:
    """What the Lessons page offers, as an address names it."""
    return [*lessons(), SHEET]
