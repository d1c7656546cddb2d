"""One visitor's experiment, run, position and view. Every page reads and changes this."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from bpviz.arrays import Floats
from bpviz.engine.plan import Experiment, Plan, loosened, make_plan
from bpviz.engine.run import Run
from bpviz.engine.training import Training
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.locales import Message, say
from bpviz.player.address import Look, Moment, read_address
from bpviz.player.position import Position
from bpviz.sources.experiment_file import read_experiment


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass
class Session:
    plan: Plan
    view: View
    position: Position
    look: Look
    problems: list[Message]  # shown at the top of every page until the next good change
    training: Training | None = None
    run: Run | None = None  # of `plan`; ask `bpviz.ui.progress.current_run` for it
    run_id: str = ""
    id: str = field(default_factory=new_id)
    jump_id: str = field(default_factory=new_id)  # changes when Python, not the player, moves
    set_aside: tuple[Floats, ...] | None = None  # given weights that the network has outgrown
    kept: dict[str, Any] = field(default_factory=dict)  # each page's own things, by page

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiment

    @property
    def moment(self) -> Moment:
        return Moment(self.experiment, self.position, self.view, self.look)

    def open(self, experiment: Experiment, position: Position | None = None) -> bool:
        """Take up an experiment. If it cannot run, say why and keep the last good one."""
        try:
            self.plan = make_plan(experiment)
        except InputError as error:
            self.problems = [error.message]
            return False
        self.problems, self.training, self.run, self.set_aside = [], None, None, None
        if position:
            self.jump(position)
            self.look_at(rewind=None)
        return True

    def open_file(self, content: bytes) -> None:
        """Raises InputError, for the caller to show beside its uploader."""
        self.open(make_plan(loosened(read_experiment(content))).experiment, Position())

    def change(self, /, **changes: object) -> bool:
        """Change some settings and keep the position."""
        try:
            experiment = self.experiment.with_settings(**changes)
        except InputError as error:
            self.problems = [error.message]
            return False
        given = self.experiment.weights or self.set_aside
        if given is None or "hidden" not in changes:
            set_aside = self.set_aside
        elif experiment.settings.hidden == tuple(matrix.shape[1] for matrix in given[:-1]):
            experiment, set_aside = replace(experiment, weights=given), None
        else:
            experiment, set_aside = replace(experiment, weights=None), given
        if opened := self.open(experiment):
            self.set_aside = set_aside
        return opened

    def jump(self, position: Position) -> None:
        self.position, self.jump_id = position, new_id()

    def look_at(self, /, **changes: object) -> None:
        """None unsets a choice."""
        chosen = {**self.look.chosen, **changes}
        self.look = Look(**{name: value for name, value in chosen.items() if value is not None})

    def keep(self, run: Run) -> None:
        if run.plan is self.plan:  # a slider may have moved on while this one trained
            self.run, self.run_id, self.training = run, new_id(), None


def session() -> Session:
    """The address is read once, when the visitor arrives. From then on it is only written."""
    if "bpviz" not in st.session_state:
        (experiment, position, view, look), problems = read_address(st.query_params.to_dict())
        if "lang" not in view.chosen and (st.context.locale or "").startswith("id"):
            view = view.replace(lang="id")
        plan = make_plan(loosened(experiment))
        st.session_state["bpviz"] = Session(plan, view, position, look, problems)
    found: Session = st.session_state["bpviz"]
    return found


def t(key: str, /, **values: object) -> str:
    """A sentence in the visitor's language."""
    return say(key, session().view.lang, **values)
