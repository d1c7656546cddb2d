"""After any actions, with a save and restore anywhere, nothing is lost or put in another's place.

The test keeps its own record of what the user did, in plain lists and texts.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from bpviz.engine.plan import resolve
from bpviz.errors import InputError
from bpviz.player.position import Position
from bpviz.practice.exercises import Exercise, exercise
from bpviz.practice.homework import groups
from bpviz.sources.experiment_file import write_experiment
from bpviz.workspace import links, problems, tables
from bpviz.workspace.bench import Bench
from bpviz.workspace.entries import Entry
from bpviz.workspace.forms import Upload
from bpviz.workspace.saving import Saver
from bpviz.workspace.workspace import Workspace
from tests.workspace.tools import reloaded, table

pytestmark = pytest.mark.slow

LINES = ["z_in.1.-.1", "z.1.-.2", "y.2.-.1"]
CHANGES = [{"alpha": 0.35}, {"alpha": 0.6}, {"seed": 7}, {"momentum": 0.5}]
LINKS = ["data=xor&alpha=0.9", "data=xor&alpha=0.8", "data=mazur", "data=moons:0.2&seed=3"]
small = st.integers(0, 3)


def content(experiment):
    """All of an experiment, without the workspace's own idea of identity."""
    return write_experiment(experiment)


def rows_of(data):
    return data.inputs.tolist(), data.targets.tolist(), data.input_names, data.classes


@dataclass
class Record:
    """What one entry has to hold."""

    rows: object
    notes: list
    file: bytes | None
    weights: list | None
    chosen: dict = field(default_factory=dict)
    study: list | None = None


class Tab(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.work, self.saver = Workspace(), Saver()
        self.records, self.answers, self.pins, self.sheets = {}, {}, [], []
        self.boxes = {}
        links.follow(self.work, {})
        self.note_what_was_opened()

    def note_what_was_opened(self, expected=None):
        entry = self.work.entry
        experiment = entry.experiment
        assert expected is None or content(experiment) == content(expected)
        if entry.id not in self.records:
            weights = experiment.weights or entry.set_aside
            self.records[entry.id] = Record(
                rows_of(experiment.data),
                [note.text("id") for note in experiment.data.notes],
                entry.source and entry.source.content,
                weights and [matrix.tolist() for matrix in weights],
            )

    @rule(rows=st.sampled_from([12, 13, 14]), name=st.sampled_from(["a.csv", "b.csv"]))
    def upload(self, rows, name):
        tables.bring_file(self.work, Upload(name, table(rows)))
        assert len(self.work.experiment.data) == rows
        self.note_what_was_opened()

    @rule()
    def upload_a_bad_file(self):
        before = self.work.current
        tables.bring_file(self.work, Upload("bad.csv", b"a;k\n05.01;x\n04.09;y\n"))
        assert self.work.current == before and self.work.entry.draft

    @precondition(lambda self: self.work.entry.origin == "table" and not self.work.entry.draft)
    @rule(inputs=st.sampled_from([["a"], ["b"], ["a", "b"]]))
    def choose_inputs(self, inputs):
        record = self.records[self.work.current]
        tables.read_otherwise(self.work, inputs=inputs)
        data = self.work.experiment.data
        assert list(data.input_names) == inputs
        record.rows, record.notes = rows_of(data), [note.text("id") for note in data.notes]

    @rule()
    def save_and_open_as_a_file(self):
        before = self.work.experiment
        tables.bring_file(self.work, Upload("saved.json", content(before).encode()))
        self.note_what_was_opened(before)

    @rule(change=st.sampled_from([*CHANGES, {"hidden": (2,)}, {"hidden": (3,)}]))
    def change(self, change):
        self.work.change(**change)
        self.records[self.work.current].chosen |= change

    @rule()
    def change_to_the_impossible(self):
        with suppress(InputError):
            self.work.change(batch_size=5000)
            raise AssertionError("no data here has so many rows")

    @rule(data=st.data())
    def select(self, data):
        self.work.select(data.draw(st.sampled_from([*self.records, "xor", "iris", "mazur"])))
        self.note_what_was_opened()

    @rule(number=small)
    def type_weights(self, number):
        first = self.work.plan.first_weights.matrices
        weights = tuple(np.full(matrix.shape, number / 10) for matrix in first)
        typed = replace(self.work.experiment, weights=weights)
        self.work.open_typed(typed)
        self.note_what_was_opened(typed)

    @rule(link=st.sampled_from(LINKS))
    def follow_a_link(self, link):
        alone = Workspace()
        for work in (self.work, alone):
            links.follow(work, dict(parse_qsl(link)))
        self.note_what_was_opened(alone.experiment)

    @rule()
    def follow_its_own_address(self):
        before = self.work.current
        links.follow(self.work, dict(parse_qsl(links.address(self.work)[0])))
        assert (self.work.current, self.work.messages) == (before, [])

    @rule(number=st.integers(1, 2))
    def step_through_an_exercise(self, number):
        before, chosen = self.work.practice.homework, exercise(1, number).experiment
        self.work.open(Entry(chosen, origin="exercise", name=f"1.{number}"), Position())
        self.note_what_was_opened(chosen)
        assert self.work.practice.homework == before

    @rule(box=st.sampled_from(["alpha", "0_0_0"]), number=small)
    def begin_a_problem(self, box, number):
        self.work.practice.typing = problems.NEW
        problems.draft(self.work)[box] = self.boxes[box] = f"0,{number + 1}"

    @rule()
    def finish_the_problem(self):
        self.work.practice.typing = problems.NEW
        draft = problems.draft(self.work)
        keys = [b.key for group in groups(draft, self.work.view) for r in group.rows for b in r]
        for key in ("alpha", *keys):
            draft.setdefault(key, "0.5")
        problems.use_draft(self.work)
        assert problems.homework(self.work) is self.work.entry
        self.boxes = {}
        self.note_what_was_opened()

    @rule(line=st.sampled_from(LINES), number=small, which=st.sampled_from([0, 1, 2]))
    def answer(self, line, number, which):
        entry = None if which else self.work.entry
        problem = exercise(1, which) if which else Exercise(entry.experiment)
        problems.write_answer(problems.attempt(self.work, problem), entry, line, f"0,{number}")
        _, texts = self.answers.setdefault(content(problem.experiment), (problem, {}))
        texts[line] = f"0,{number}"

    @rule()
    def pin(self):
        self.work.pin()
        if content(self.work.experiment) not in self.pins and len(self.pins) < 6:
            self.pins.append(content(self.work.experiment))

    @rule()
    def run_a_study(self):
        entry, experiment = self.work.studied()
        entry.study = Bench(experiment, {"max_epochs": "2,3"}, 2)
        while entry.study.running(1):
            pass
        self.records[entry.id].study = entry.study.studies()[0].records()

    @precondition(lambda self: self.work.studied()[0].study)
    @rule(number=small)
    def open_a_trial(self, number):
        entry, _ = self.work.studied()
        trial = entry.study.studies()[0].trials[number]
        self.work.open_trial(entry.study, trial)
        self.note_what_was_opened(trial.experiment)
        assert self.work.studied() == (entry, entry.study.experiment)

    @rule(numbers=st.lists(small, max_size=2))
    def add_sheets(self, numbers):
        problems.add_sheets(self.work, [Upload("sheet.csv", bytes([n])) for n in numbers])
        self.sheets = list(dict.fromkeys([*self.sheets, *numbers]))

    @rule()
    def remove(self):
        del self.records[self.work.current]
        self.work.remove()
        self.note_what_was_opened()

    @rule()
    def reload(self):
        before = links.address(self.work), json.loads(self.saver.index(self.work))
        self.work, self.saver = reloaded(self.work, self.saver)
        assert (links.address(self.work), json.loads(self.saver.index(self.work))) == before

    @invariant()
    def every_entry_holds_what_was_put_in_it(self):
        assert self.work.entries.keys() == self.records.keys()
        for name, record in self.records.items():
            entry = self.work.entries[name]
            data, weights = entry.experiment.data, entry.experiment.weights or entry.set_aside
            assert rows_of(data) == record.rows
            assert [note.text("id") for note in data.notes] == record.notes
            assert (entry.source and entry.source.content) == record.file
            assert (weights and [matrix.tolist() for matrix in weights]) == record.weights
            assert record.chosen.items() <= resolve(entry.experiment).as_dict().items()
            assert (entry.study and entry.study.studies()[0].records()) == record.study

    @invariant()
    def every_problem_has_its_own_answers_and_no_others(self):
        shown = Exercise(self.work.experiment)
        for problem, texts in [*self.answers.values(), (shown, None)]:
            typed = texts or self.answers.get(content(shown.experiment), (shown, {}))[1]
            assert problems.attempt(self.work, problem).texts == typed

    @invariant()
    def pins_sheets_and_the_half_typed_problem_stay(self):
        assert [content(pin.experiment) for pin in self.work.pins.values()] == self.pins
        assert [sheet.content[0] for sheet in self.work.classroom.sheets] == self.sheets
        assert self.work.practice.drafts.get(problems.NEW, {}) == self.boxes


TestAnySequence = Tab.TestCase
TestAnySequence.settings = settings(max_examples=60, stateful_step_count=40)
