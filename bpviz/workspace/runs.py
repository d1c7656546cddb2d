"""The runs of the entry in use and of the pins. They are not saved, but trained again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bpviz.engine.laid_out import room_for
from bpviz.engine.plan import Plan, make_plan
from bpviz.engine.run import Run
from bpviz.engine.training import Training
from bpviz.jobs.job import Job
from bpviz.workspace.entries import Trainee
from bpviz.workspace.workspace import Workspace


class UnderWay(NamedTuple):
    plan: Plan
    training: Training
    job: Job


class Runs:
    def __init__(self) -> None:
        self.finished: dict[str, Run] = {}  # by identity
        self.under_way: dict[str, UnderWay] = {}

    @property
    def nbytes(self) -> int:
        """Roughly: their curves and checkpoints."""
        return sum(
            3 * run.errors.nbytes // 2 + 24 * run.plan.weight_count * len(run.checkpoints)
            for run in list(self.finished.values())
        )

    @property
    def work(self) -> int:
        """That it would take to train them all again."""
        return sum(run.epochs * run.plan.epoch_work for run in list(self.finished.values()))

    def begun(self, trainee: Trainee, workspace: Workspace) -> UnderWay:
        """Goes on where it was left. A run that the user stopped ends at that epoch again."""
        if trainee.identity not in self.under_way:
            wanted = {other.identity for other in (workspace.entry, *workspace.pins.values())}
            self.finished = {name: run for name, run in self.finished.items() if name in wanted}
            for name in self.under_way.keys() - wanted:
                self.under_way.pop(name).job.stop()
            plan = workspace.plan if trainee is workspace.entry else make_plan(trainee.experiment)
            last = min(trainee.stopped or plan.settings.max_epochs, plan.settings.max_epochs)
            training = Training(replace(plan, settings=plan.settings.replace(max_epochs=last)))
            job = Job([_steps(training)], memory=room_for(plan.experiment.data))
            self.under_way[trainee.identity] = UnderWay(plan, training, job)
        return self.under_way[trainee.identity]

    def keep(self, trainee: Trainee) -> Run:
        """The run as far as it has come, which is where the trainee stops from now on."""
        plan, training, job = self.under_way.pop(trainee.identity)
        job.stop()
        if not training.epochs:  # it was stopped in the queue, and a run has at least one
            training.advance()
        run = training.run()
        cut_short = run.stop_reason == "max_epochs" and run.epochs < plan.settings.max_epochs
        run = replace(run, plan=plan, stop_reason="interrupted" if cut_short else run.stop_reason)
        trainee.stopped = run.epochs if run.stop_reason == "interrupted" else 0
        self.finished[trainee.identity] = run
        return run


def _steps(training: Training) -> Iterator[None]:
    while not training.stop_reason:
        training.advance()
        yield
