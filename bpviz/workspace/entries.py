"""An entry of the sidebar's list: one experiment, where it came from, and the work done on it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.data.holdout import Holdout
from bpviz.data.reading.choices import Reading
from bpviz.engine.plan import Experiment, Plan, make_plan, resolve
from bpviz.engine.run import Run
from bpviz.explain.view import View
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape
from bpviz.player.address import Look
from bpviz.player.position import Position, is_same_step, nearest
from bpviz.workspace.bench import Bench
from bpviz.workspace.forms import CorrectionForm, PredictionForm, Upload
from bpviz.workspace.identity import identity, new_id, reading_identity

Weights = tuple[Floats, ...]
Origin = Literal[
    "built_in", "table", "file", "link", "typed", "homework", "exercise", "lesson", "trial"
]
LONGEST_NAME = 40


@dataclass(frozen=True)
class Source:
    """A table as it was brought, and how to read it."""

    name: str
    reading: Reading
    content: bytes | None = None  # a file or a paste,
    data: Dataset | None = None  # or else data that came another way
    target_last: bool = False  # the user was told to put it there, and need not be asked
    holdout: Holdout = field(default_factory=Holdout)
    test_file: Upload | None = None


@dataclass(frozen=True)
class Draft:
    """A table that does not read well yet."""

    source: Source
    problem: Message


@dataclass(eq=False)
class Trainee:
    """All that decides a run."""

    experiment: Experiment
    stopped: int = 0  # the epoch at which the user stopped it, if they did

    @property
    def identity(self) -> str:
        return self.linked_identity + reading_identity(self.experiment.data)

    @property
    def linked_identity(self) -> str:
        """Of as much of it as a link holds."""
        return f"{identity(self.experiment)}-{self.stopped}"


@dataclass(eq=False, kw_only=True)
class Entry(Trainee):
    origin: Origin
    name: str = ""  # of its file, or the number of its exercise, lesson or trial
    id: str = field(default_factory=new_id)  # a built-in set's or example's own entry has its name
    source: Source | None = None
    draft: Draft | None = None
    set_aside: Weights | None = None  # given weights that do not fit the network as it is now
    position: Position = field(default_factory=Position)
    sought: Position | None = None  # where the user was, while the run has no such step
    look: Look = field(default_factory=Look)
    picks: dict[str, str] = field(default_factory=dict)  # what its charts show, by select box
    study: Bench | None = None
    trial_of: str | None = None  # the entry whose study it is a trial of, until it is changed
    prediction: PredictionForm = field(default_factory=PredictionForm)
    correcting: CorrectionForm = field(default_factory=CorrectionForm)
    pattern: int = 1  # the one that is practised
    answered: str | None = None  # its identity when an answer was last typed for it

    def edit(self, experiment: Experiment) -> Plan:
        """Take up a changed experiment, or raise InputError and stay as it was.

        Given weights are used while they fit the network, and set aside while they do not.
        """
        given = experiment.weights or self.set_aside
        if experiment.weights:  # the hidden layers may have followed from them
            experiment = experiment.with_settings(hidden=resolve(experiment).hidden)
        plan = make_plan(replace(experiment, weights=None))
        if given and _shapes(given) == _shapes(plan.first_weights.matrices):
            plan, given = make_plan(replace(experiment, weights=given)), None
        if identity(plan.experiment) != identity(self.experiment):
            self.stopped, self.trial_of = 0, None
        self.experiment, self.set_aside = plan.experiment, given
        return plan

    def move(self, position: Position) -> None:
        self.position, self.sought = position, None

    def settle_in(self, run: Run, view: View) -> bool:
        """Stand as near as this run allows to where the user last went. True if that is news."""
        sought, before = self.sought or self.position, self.position
        self.position = nearest(sought, run, view)
        self.sought = None if is_same_step(sought, self.position) else sought
        return self.sought is not None and self.position != before

    def look_at(self, /, **changes: object) -> None:
        """None unsets a choice."""
        chosen = {**self.look.chosen, **changes}
        self.look = Look(**{name: value for name, value in chosen.items() if value is not None})

    def title(self, lang: str) -> str:
        if self.origin == "built_in":
            return say(f"datasets.title.{self.id}", lang)
        data, name = self.experiment.data, self.name[:LONGEST_NAME]
        size = f"{len(data)}×{len(data.input_names)}"
        if self.origin in ("table", "file"):
            return f"{name or data.spell(data.target_names[0], lang)[:LONGEST_NAME]} ({size})"
        if data.name:
            about = say(f"datasets.title.{data.name.partition(':')[0]}", lang)
        elif data.task == "given":
            ends = data.inputs.shape[1], data.targets.shape[1]
            about = network_shape((ends[0], *resolve(self.experiment).hidden, ends[1]))
        else:
            about = f"{data.spell(data.target_names[0], lang)[:LONGEST_NAME]} ({size})"
        return say(f"workspace.title.{self.origin}", lang, name=name, about=about)


def _shapes(weights: Weights) -> list[tuple[int, ...]]:
    return [matrix.shape for matrix in weights]
