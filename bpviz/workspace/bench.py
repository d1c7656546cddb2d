"""A study, with the settings that it ran with and its trials' outcomes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bpviz.engine.plan import Experiment
from bpviz.engine.scores import Scores
from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.studies.analysis import Study
from bpviz.studies.conditions import settings_among
from bpviz.studies.design import Design, make_design
from bpviz.studies.kholis_2015 import paper_designs
from bpviz.studies.outcomes import Trial
from bpviz.studies.runner import Job
from bpviz.studies.varied_values import read_values
from bpviz.workspace.identity import identity


class Place(NamedTuple):
    """Where a trial stands among a bench's studies."""

    study: int
    row: int
    number: int


class Outcome(NamedTuple):
    """A `Trial`, with its place for its condition."""

    place: Place
    seconds: float
    epochs: int
    stop_reason: str
    error: float
    scores: Scores
    unstable: bool
    network_mse: dict[str, float | None] = {}  # noqa: RUF012  a study kept by 0.2.0 has none


Outcomes = tuple[Outcome, ...]


@dataclass(eq=False)
class Bench:
    experiment: Experiment | None  # None for Kholis's paper
    asked: dict[str, str]  # the values of each varied setting, or how the paper is read
    trials: int
    as_folds: bool = False
    outcomes: Outcomes | None = None  # None until it has finished or been stopped
    problem: Message | None = None
    picked: Place | None = None
    # Not saved, since they follow from the above.
    _designs: list[Design] = field(default_factory=list, init=False)
    _studies: list[Study] = field(default_factory=list, init=False)
    _job: Job | None = field(default=None, init=False)

    def designs(self) -> list[Design]:
        """Raises InputError if the study cannot be run."""
        if not self._designs:
            folds = self.trials if self.as_folds else None
            self._designs = (
                [make_design(self.experiment, self.asked, self.trials, folds)]
                if self.experiment
                else paper_designs(self.asked, self.trials)
            )
        return self._designs

    @property
    def work(self) -> int:
        return sum(design.work for design in self.designs())

    def in_place_of(self, old: "Bench | None") -> "Bench":
        if old:
            old.stop()
        return self

    def running(self, seconds: float) -> Job | None:
        """Let it work for up to `seconds`. Its job, unless it has ended."""
        if self.outcomes is not None:
            return None
        job = self._job = self._job or Job(self.designs())
        try:
            if not job.wait(seconds):
                return job
        except InputError as error:
            if not job.is_over:  # the server is busy, and the study waits for another try
                raise
            self.problem = error.message  # one seed's split does not suit the settings
        self.stop()
        return None

    def stop(self) -> None:
        if job := self._job:
            job.stop()
            self.outcomes = tuple(
                _outcome(Place(n, line, trial.number), trial)
                for n, study in enumerate(job.studies())
                for line, row in enumerate(study.rows)
                for trial in row.trials
            )
            self._job, self._studies = None, []

    def studies(self) -> list[Study]:
        if not self._studies:
            designs, finished = self.designs(), {}
            for (study, row, number), *outcome in self.outcomes or ():
                condition = designs[study].conditions[row]
                finished[condition, number] = Trial(condition, number, *outcome)  # type: ignore[arg-type]
            self._studies = [Study.of(design, finished) for design in designs]
        return self._studies

    def is_of(
        self, experiment: Experiment, asked: dict[str, str], trials: int, as_folds: bool
    ) -> bool:
        """Whether that study would be this one again."""
        design = self.designs()[0]
        try:
            varied = [(name, read_values(name, text)) for name, text in asked.items()]
        except InputError:
            return False
        first = settings_among(design.conditions[0].values) if self.asked else {}
        ours, theirs = (identity(e.with_settings(**first)) for e in (design.experiment, experiment))
        was_varied = list(design.varied.items()) if self.asked else []
        return (varied, trials, as_folds, theirs) == (was_varied, self.trials, self.as_folds, ours)


def _outcome(place: Place, trial: Trial) -> Outcome:
    return Outcome(place, *(getattr(trial, name) for name in Outcome._fields[1:]))
